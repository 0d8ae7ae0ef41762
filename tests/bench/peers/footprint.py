"""Time to ready and idle memory, beside NATS, and a restart with a deep queue."""

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Callable

from orders import make_orders
from servers import FLOWS, Server, free_port

from .stage import Stage, nats_server
from .table import Row

FLOW = FLOWS / "xml-transform.flow.xml"
QUEUED = 1_000_000
STARTS_IN_ROUND = 3

ROWS = [
    Row("Time to ready", "ready", ["ready"], "ms", 1, less_is_better=True),
    Row("The first time, making its store", "first", ["first"], "ms", 1, less_is_better=True),
    Row("Idle memory", "memory", ["memory"], "MiB", 1, less_is_better=True),
    Row(f"Restart after a kill, with {QUEUED:,} queued", "restart", [], "s", 1,
        less_is_better=True),
]


def start_twice(stage: Stage, side: str,
                start: Callable[[], contextlib.AbstractContextManager[Server]]) -> None:
    for job in "first", "ready":
        os.sync()
        with start() as server:
            stage.table.record(job, side, server.seconds_to_start * 1000)
            time.sleep(0.3)
            memory = server.mebibytes("VmRSS")
    stage.table.record("memory", side, memory)


def restart(stage: Stage) -> None:
    orders = make_orders(1000, 4)
    tenth = "\n".join(order.xml for order in orders * (QUEUED // 10 // len(orders)))
    with stage.site() as site:
        with site.running(FLOW) as server:
            for _ in range(10):
                site("put", "DEEP", "--lines", "--create", given=tenth)
            server.process.kill()
        for _ in range(stage.rounds):
            with site.running(FLOW) as server:
                stage.table.record("restart", "Weir", server.seconds_to_start)
                if f"CURDEPTH({QUEUED})" not in site("mqsc", given="DISPLAY QLOCAL(DEEP) CURDEPTH"):
                    sys.exit("restart: messages are missing")
                server.process.kill()


def compare(stage: Stage) -> None:
    for _ in range(stage.rounds * STARTS_IN_ROUND):
        with stage.site() as site, stage.scratch("nats") as folder:
            shutil.copy(FLOW, site.project)
            start_twice(stage, "Weir", lambda: site.running(site.project))
            start_twice(stage, "NATS", lambda: nats_server(folder, free_port()))
    restart(stage)
    stage.table.rows += ROWS
