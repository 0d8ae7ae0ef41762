"""Many shapes of message and flow, each at its usual size and at ten times that.

Every size of a case gets about the same work in all, so the time for each unit should stay level:
its growth from the size before is 1.0, and near 10 where the cost is quadratic. The time is that of
the whole process, with its start and stop. Every output is checked.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from servers import Site
from wide_cases import FAMILIES, Case, Family, folder_family

MOST_MESSAGES = 40_000
LINE_COUNTS = [20_000, 200_000]


@dataclass(frozen=True)
class Cost:
    """In nanoseconds for each unit."""
    time: float
    processor: float


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(site: Site, units: int, *arguments: str | Path) -> tuple[Cost, bytes]:
    """The cost of a command, and what it printed."""
    printed = site.project.parent / "printed"
    os.sync()
    with printed.open("wb") as output:
        start, used = time.perf_counter(), processor_seconds()
        subprocess.run([site.weir, *arguments], env=site.environment, stdout=output, check=True)
        seconds, used = time.perf_counter() - start, processor_seconds() - used
    return Cost(seconds * 1e9 / units, used * 1e9 / units), printed.read_bytes()


def write_project(site: Site, case: Case) -> None:
    (site.project / "wide.flow.xml").write_text(
        f'<flow name="wide"><MQInput name="in" queue="IN" domain="{case.domain}"/>'
        f'<MQOutput name="out" queue="OUT"/>{case.nodes}</flow>')
    queues = "".join(f'<queue name="{name}"/>' for name in case.queues)
    (site.project / "weir.xml").write_text(f"<weir>{queues}</weir>")


def measure_flow(weir: Path, folder: Path, family: Family, size: int) -> Cost:
    case = family.make(size)
    units = len("".join(case.given).encode()) if family.unit == "byte" else size
    repeats = min(max(round(family.work / units), 1), MOST_MESSAGES)
    site = Site(weir, folder)
    write_project(site, case)
    lines = "".join(json.dumps({"body": body}) + "\n" for body in case.given)
    site("put", "IN", "--json", "--create", given=lines * repeats)
    cost, _ = timed(site, units * repeats, "run", site.project, "--until-idle")
    _, output = timed(site, 1, "get", "OUT", "--all")
    if output != "".join(case.expected).encode() * repeats:
        sys.exit(f"wide: the output for {family.name} at {size:,} is wrong")
    shutil.rmtree(folder)
    return cost


def measure_commands(weir: Path, folder: Path, count: int) -> tuple[Cost, Cost]:
    site = Site(weir, folder)
    lines = folder / "lines.txt"
    lines.write_text("".join(f"{number:0100}\n" for number in range(count)))
    put, _ = timed(site, count, "put", "IN", lines, "--lines", "--create")
    get, output = timed(site, count, "get", "IN", "--all", "--lines")
    if output != lines.read_bytes():
        sys.exit(f"wide: the {count:,} lines that were put did not come back")
    shutil.rmtree(folder)
    return put, get


def report(name: str, unit: str, sizes: Sequence[int], rounds: Sequence[Sequence[Cost]]) -> None:
    before = 0.0
    for size, costs in zip(sizes, zip(*rounds)):
        median = statistics.median(cost.time for cost in costs)
        processor = statistics.median(cost.processor for cost in costs)
        growth = f"{median / before:.2f}" if before else ""
        print(f"{'' if before else name:24}{size:>12,}{median:>12,.1f}{processor:>12,.1f}"
              f"  {unit:10}{growth:>7}".rstrip(), flush=True)
        before = median


def run(job: str, weir: Path, folder: Path, rounds: int, xml_folder: Path | None) -> None:
    families = [*FAMILIES, *([folder_family(xml_folder)] if xml_folder else [])]
    print(f"\n{job:24}{'size':>12}{'ns':>12}{'ns of CPU':>12}  {'for each':10}{'growth':>7}")
    for family in families:
        costs = [[measure_flow(weir, folder, family, size) for size in family.sizes]
                 for _ in range(rounds)]
        report(family.name, family.unit, family.sizes, costs)
    pairs = [[measure_commands(weir, folder, count) for count in LINE_COUNTS]
             for _ in range(rounds)]
    for place, name in enumerate(["weir put --lines", "weir get --all"]):
        report(name, "message", LINE_COUNTS, [[pair[place] for pair in row] for row in pairs])
    if not xml_folder:
        print("No files of your own were measured: --xml-folder was not given.")
