"""A pass-through flow on the IBM MQ connector, beside bare MQI programs that do the same. The queue
manager is a second Weir, so this shows what the connector costs, and nothing about IBM's."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from servers import Site

JOBS = ["mq-connector"]

# Instances or programs, bytes in a body, and messages.
CASES = [(1, 1024, 4000), (8, 1024, 16000), (1, 1024 * 1024, 200)]

Command = list[str | Path]


def write_project(weir: Path, folder: Path, instances: int) -> Command:
    library = weir.resolve().parents[1] / "lib/weir/mqm/lib64/libmqm_r.so"
    (folder / "weir.xml").write_text(
        f'<weir><connection name="mq" url="mq://" library="{library}" default="true"/></weir>')
    (folder / "relay.flow.xml").write_text(
        f'<flow name="relay"><MQInput name="in" queue="IN" instances="{instances}"/>'
        '<MQOutput name="out" queue="OUT"/><wire from="in" to="out"/></flow>')
    return [weir, "run", folder, "--until-idle", "--data", folder / "store"]


def rate_of(commands: list[Command], weir: Path, far: Path, bodies: list[str]) -> float:
    """Starting and stopping count too."""
    environment = {**os.environ, "WEIR_DATA": str(far / "store")}
    subprocess.run([weir, "put", "IN", "--lines"], input="\n".join(bodies), text=True, check=True,
                   env=environment)
    start = time.perf_counter()
    processes = [subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
                 for command in commands]
    if any([process.wait() for process in processes]):
        sys.exit("mq-connector: a relay failed")
    seconds = time.perf_counter() - start
    output = subprocess.check_output([weir, "get", "OUT", "--all", "--lines"], text=True,
                                     env=environment)
    if sorted(output.splitlines()) != bodies:
        sys.exit("mq-connector: the output is wrong")
    return len(bodies) / seconds


def measure(weir: Path, near: Path, far: Path, rounds: int) -> None:
    print("\nPersistent messages a second, with one MQCMIT each (median)")
    print(f"{'instances':>9}{'bytes':>10}{'flow':>10}{'bare MQI':>10}{'ratio':>8}")
    for instances, size, count in CASES:
        bodies = [f"{number:08}".ljust(size, "x") for number in range(count)]
        bare: Command = [weir.with_name("mqi_bench"), "relay"]
        sides = [[write_project(weir, near, instances)], [bare] * instances]
        rates = [[rate_of(side, weir, far, bodies) for side in sides] for _ in range(rounds)]
        ours, theirs = (statistics.median(column) for column in zip(*rates))
        print(f"{instances:9}{size:10}{ours:10.0f}{theirs:10.0f}{ours / theirs:8.2f}")


def run(job: str, weir: Path, folder: Path, rounds: int) -> None:
    near, far = folder / "near", folder / "far"
    near.mkdir(parents=True)
    far.mkdir()
    (far / "weir.xml").write_text('<weir><queue name="IN"/><queue name="OUT"/></weir>')
    with Site(weir, far).running(far):
        measure(weir, near, far, rounds)
    shutil.rmtree(folder)
