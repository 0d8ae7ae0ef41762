"""Counts a worker's instructions, for costs that are smaller than the noise between runs."""

import re
import subprocess
import sys
from pathlib import Path


def counting(profile: Path) -> list[str]:
    """What goes before a command. Link-time optimization may give the function's name a suffix."""
    return ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={profile}",
            "--toggle-collect=run_worker", "--toggle-collect=run_worker.lto_priv.?"]


def read_counts(profile: Path, files: str) -> tuple[int, int]:
    """In all, and in the source files whose names match a pattern."""
    report = subprocess.check_output(
        ["callgrind_annotate", "--threshold=100", "--auto=no", profile], text=True)
    rows = [(int(match[1].replace(",", "")), match[2])
            for match in re.finditer(r"^ *([\d,]+) \(.*?%\) +(.*)$", report, re.MULTILINE)]
    part = sum(count for count, place in rows if re.search(f"/{files}:", place))
    if part == 0:
        sys.exit(f"Callgrind counted nothing in {files}; has the build no line numbers?")
    return next(count for count, place in rows if "TOTALS" in place), part
