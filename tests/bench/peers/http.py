"""HTTP in, a JSON transform and a reply, beside nginx with LuaJIT and Node-RED."""

import contextlib
import os
import shutil
from collections.abc import Iterator

from orders import make_orders
from servers import FLOWS, free_port, serving
from wrk import make_load

from .stage import HERE, Stage
from .table import Row

CLIENTS = 32

# wrk takes part of the processors, so either number of nginx's workers may be the faster.
WORKERS = [1, 2]

ROWS = [Row("HTTP in, transform JSON, reply", "http", ["http"], "a second", 1.5)]


@contextlib.contextmanager
def weir(stage: Stage) -> Iterator[str]:
    with stage.site() as site:
        for name in "weir.xml", "transform.flow.xml":
            shutil.copy(FLOWS / "http" / name, site.project)
        with site.running(site.project) as server:
            yield server.url


@contextlib.contextmanager
def nginx(stage: Stage, workers: int) -> Iterator[str]:
    port = free_port()
    with stage.scratch(f"nginx-{workers}") as folder:
        settings = (HERE / "nginx.conf").read_text()
        (folder / "nginx.conf").write_text(
            settings.replace("PORT", str(port)).replace("WORKERS", str(workers)))
        with serving(["/usr/sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"],
                     "start worker process"):
            yield f"http://127.0.0.1:{port}"


@contextlib.contextmanager
def node_red(stage: Stage) -> Iterator[str]:
    with (stage.node_red_home() as home,
          serving([stage.node_modules / ".bin" / "node-red", "--userDir", home, "--settings",
                   home / "settings.json", "--port", str(free_port())], "Started flows") as server):
        yield server.url


def compare(stage: Stage) -> None:
    [order] = make_orders(1, 4)
    servers = {"Weir": weir(stage), "Node-RED": node_red(stage),
               **{f"nginx, {count} worker{'s' * (count > 1)}": nginx(stage, count)
                  for count in WORKERS}}
    with contextlib.ExitStack() as stack:
        loads = {side: make_load(f"{stack.enter_context(server)}/transform", stage.folder,
                                 order.json, order.transformed_json)
                 for side, server in servers.items()}
        for load in loads.values():
            load.run(CLIENTS, seconds=1)  # warms the compilers
        os.sync()
        for _ in range(stage.rounds):
            for side, load in loads.items():
                stage.table.record("http", side, load.run(CLIENTS).rate)
    stage.table.rows += ROWS
