"""One large body in each domain: many siblings in Lua, and a streaming Split.

The time runs from the start of `weir run` until its answer is read, and the memory is that
process's peak. Every answer is checked.
"""

import os
import shutil
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from servers import FLOWS, Site

JOBS = ["siblings", "split-stream"]

MIB = 1024 * 1024
LARGEST_BODY = 100 * MIB


@dataclass(frozen=True)
class Format:
    domain: str
    path: str
    start: str
    line: str
    separator: str
    end: str

    def body(self, count: int) -> str:
        return self.start + self.separator.join([self.line] * count) + self.end

    @property
    def most_lines(self) -> int:
        return (LARGEST_BODY - len(self.start + self.end)) // len(self.line + self.separator)


FORMATS = [
    Format("XML", "Root.XML.Batch.Line", '<Batch xmlns="urn:example:orders">',
           "<Line><Sku>SKU-140891</Sku><Name>Brass hinge, pair</Name><Qty>3</Qty>"
           "<Price>12.50</Price></Line>", "\n", "</Batch>"),
    Format("JSON", "Root.JSON.Line", '{"Line":[',
           '{"Sku":"SKU-140891","Name":"Brass hinge, pair","Qty":3,"Price":12.50}', ",\n", "]}"),
    Format("CSV", "Root.CSV.Row", "Sku,Name,Qty,Price\r\n",
           'SKU-140891,"Brass hinge, pair",3,12.50', "\r\n", "\r\n"),
]


def measure(job: str, weir: Path, folder: Path, form: Format, count: int) -> tuple[float, float]:
    """The seconds, and the peak in MiB beyond the body."""
    site = Site(weir, folder, DOMAIN=form.domain, PARTS=form.path)
    body = form.body(count)
    site("put", "IN", "--create", given=body)
    os.sync()
    start = time.perf_counter()
    with site.running(FLOWS / f"{job}.flow.xml") as server:
        answer = site("get", "OUT", "--wait", "120s")
        seconds = time.perf_counter() - start
        peak = server.mebibytes("VmHWM")
    shutil.rmtree(folder)
    if answer.strip() != (f"{2 * count} {6 * count}" if job == "siblings" else str(count)):
        sys.exit(f"{job}: the output for {form.domain} is wrong")
    return seconds, peak - len(body) / MIB


def run(job: str, weir: Path, folder: Path, rounds: int) -> None:
    print(f"\n{job:18}{'lines':>10}{'seconds':>10}{'lines/s':>12}{'MiB beyond body':>18}")
    for form in FORMATS:
        for count in [100_000, 1_000_000] if job == "siblings" else [form.most_lines]:
            runs = [measure(job, weir, folder, form, count) for _ in range(rounds)]
            seconds = statistics.median(seconds for seconds, _ in runs)
            peak = max(peak for _, peak in runs)
            print(f"{form.domain:18}{count:>10,}{seconds:>10.3f}{count / seconds:>12,.0f}"
                  f"{peak:>18.1f}", flush=True)
