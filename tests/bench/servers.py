"""Starting Weir and its peers, on loopback in scratch folders."""

import contextlib
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

FLOWS = Path(__file__).parent / "flows"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[str]
    log: str  # until it was ready
    seconds_to_start: float

    @property
    def url(self) -> str:
        return str(re.findall(r"http://127\.0\.0\.1:\d+", self.log)[0])

    def mebibytes(self, field: str) -> float:
        """VmRSS is its memory now, and VmHWM its peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+) kB", status)[0]) / 1024


@contextlib.contextmanager
def serving(command: Command, ready: str,
            environment: Mapping[str, str] | None = None) -> Iterator[Server]:
    """Runs a server, from when a line of its output has `ready`."""
    start = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True) as process:
        try:
            log = ""
            for line in process.stdout or ():
                log += line
                if ready in line:
                    break
            else:
                sys.exit(f"{command[0]} did not start:\n{log}")
            yield Server(process, log, time.perf_counter() - start)
        finally:
            process.terminate()
            process.communicate()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Site:
    """A project folder and a store, and the commands on them."""

    def __init__(self, weir: Path, folder: Path, **variables: str) -> None:
        self.weir = weir
        self.project = folder / "project"
        self.project.mkdir(parents=True, exist_ok=True)
        self.store = folder / "store"
        self.environment = {**os.environ, "WEIR_DATA": str(self.store), **variables}

    def __call__(self, *arguments: str | Path, given: str = "") -> str:
        return subprocess.run([self.weir, *arguments], input=given, env=self.environment, text=True,
                              check=True, stdout=subprocess.PIPE).stdout

    def running(self, *arguments: str | Path) -> contextlib.AbstractContextManager[Server]:
        return serving([self.weir, "run", *arguments], "ready", self.environment)

    def client(self, *arguments: object) -> list[float]:
        return run_client(self.weir, self.environment, "weir", *arguments)


def run_client(weir: Path, environment: Mapping[str, str], *arguments: object) -> list[float]:
    """The figures of a job in clients/."""
    command = [str(part) for part in (weir.with_name("bench_client"), *arguments)]
    return [float(word) for word in subprocess.check_output(command, env=environment).split()]
