"""What Collect costs for each message with few keys open, and with many."""

import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

JOBS = ["collect-keys"]

FLOW = Path(__file__).parent / "flows" / "collect.flow.xml"
OPEN_KEYS = [100, 100_000]
MESSAGES = 800_000


def parts(open_keys: int) -> str:
    """Sets of two. Each run of first parts opens that many keys, and the next run closes them."""
    runs = (range(start, start + open_keys) for start in range(0, MESSAGES // 2, open_keys))
    return "".join(f"<P><K>{key}</K></P>\n" for run in runs for _ in range(2) for key in run)


def time_one(weir: Path, store: Path, open_keys: int) -> float:
    data = ["--data", str(store)]
    subprocess.run([weir, "put", "IN", "--lines", "--create", *data], input=parts(open_keys),
                   text=True, check=True)
    start = time.perf_counter()
    subprocess.run([weir, "run", FLOW, "--until-idle", *data], check=True)
    seconds = time.perf_counter() - start
    output = subprocess.check_output([weir, "get", "OUT", "--all", "--lines", *data], text=True)
    expected = [f"<Collection>{f'<P><K>{key}</K></P>' * 2}</Collection>"
                for key in range(MESSAGES // 2)]
    if output.splitlines() != expected:
        sys.exit("collect-keys: the output is wrong")
    shutil.rmtree(store)
    return seconds * 1e6 / MESSAGES


def run(weir: Path, store: Path, rounds: int) -> None:
    costs = [[time_one(weir, store, keys) for keys in OPEN_KEYS] for _ in range(rounds)]
    few, many = (statistics.median(column) for column in zip(*costs))
    print(f"\nMicroseconds for each of {MESSAGES:,} messages through Collect, in sets of two")
    print(f"{OPEN_KEYS[0]:,} open keys {few:.1f}, {OPEN_KEYS[1]:,} open keys {many:.1f}, "
          f"ratio {many / few:.2f}")
