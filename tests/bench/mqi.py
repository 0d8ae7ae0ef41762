"""Runs the MQI benchmarks of mqi/, which are built beside `weir`, against a server of their own."""

import os
import subprocess
import sys
from pathlib import Path

JOBS = ["mqi-throughput", "mqi-selection"]

SETTINGS = Path(__file__).parent / "mqi"


def run(job: str, weir: Path, store: Path, rounds: int) -> None:
    environment = {**os.environ, "WEIR_DATA": str(store)}
    print(flush=True)
    with subprocess.Popen([weir, "run", SETTINGS], env=environment, stderr=subprocess.PIPE,
                          text=True) as server:
        try:
            if not any("ready" in line for line in server.stderr or ()):
                sys.exit(f"{job}: the server did not start")
            subprocess.run([weir.with_name("mqi_bench"), job, str(rounds)], env=environment,
                           check=True)
        finally:
            server.terminate()
