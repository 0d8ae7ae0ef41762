"""What the comparisons share: the peers, started when first needed, and the table."""

import contextlib
import functools
import importlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from servers import Server, Site, run_client, serving

from .table import Table

sys.path.append(str(Path(__file__).parents[2] / "system" / "rabbitmq"))

HERE = Path(__file__).parent
NPM_PREFIX = HERE.parents[2] / "build" / "peers"

# Either may be the faster, so both run.
RABBITMQ_QUEUES = ["classic", "quorum"]


def nats_server(folder: Path, port: int) -> contextlib.AbstractContextManager[Server]:
    return serving(["/usr/sbin/nats-server", "-a", "127.0.0.1", "-p", str(port), "-js",
                    "-sd", folder], "Server is ready")


class Stage(contextlib.ExitStack):
    def __init__(self, weir: Path, folder: Path, rounds: int, messages: int) -> None:
        super().__init__()
        self.weir = weir
        self.folder = folder
        self.rounds = rounds
        self.messages = messages
        self.table = Table()

    @contextlib.contextmanager
    def scratch(self, name: str) -> Iterator[Path]:
        folder = self.folder / name
        folder.mkdir()
        yield folder
        shutil.rmtree(folder)

    @contextlib.contextmanager
    def site(self, **variables: str) -> Iterator[Site]:
        with self.scratch("weir") as folder:
            yield Site(self.weir, folder, **variables)

    def broker_client(self, url: str, *arguments: object) -> list[float]:
        os.sync()
        return run_client(self.weir, {"BROKER_URL": url}, *arguments)

    @functools.cached_property
    def rabbitmq(self) -> Any:
        return self.enter_context(
            importlib.import_module("rabbitmq_server").scratch_broker(self.folder))

    @functools.cached_property
    def node_modules(self) -> Path:
        if not (NPM_PREFIX / "node_modules" / "node-red").exists():
            subprocess.run(["npm", "install", "--prefix", NPM_PREFIX, "--ignore-scripts",
                            "--no-audit", "--no-fund", "--loglevel=error", "node-red@4"],
                           check=True)
        return NPM_PREFIX / "node_modules"

    @contextlib.contextmanager
    def node_red_home(self) -> Iterator[Path]:
        with self.scratch("node-red") as folder:
            yield shutil.copytree(HERE / "node-red", folder, dirs_exist_ok=True)
