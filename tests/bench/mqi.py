"""The MQI library: units of work from one client and from many, and gets on crowded queues."""

import statistics
import subprocess
from pathlib import Path

from servers import Site

JOBS = ["mqi-batches", "mqi-selection"]

SETTINGS = Path(__file__).parent / "mqi"
BATCH = 100


def measure_batches(site: Site, rounds: int) -> None:
    print(f"Persistent messages of 1 KiB a second, in units of work of {BATCH}")
    for clients in 1, 16:
        runs = [site.client("put-get", 64_000, clients, BATCH) for _ in range(rounds)]
        puts, gets = map(statistics.median, zip(*runs))
        print(f"{clients:2} clients: MQPUT {puts:,.0f}, MQGET {gets:,.0f}")


def run(job: str, weir: Path, folder: Path, rounds: int) -> None:
    site = Site(weir, folder)
    print(flush=True)
    with site.running(SETTINGS):
        if job == "mqi-batches":
            measure_batches(site, rounds)
        else:
            subprocess.run([weir.with_name("mqi_bench"), "selection", str(rounds)],
                           env=site.environment, check=True)
