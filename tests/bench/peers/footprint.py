"""Time to ready and idle memory on a new store, beside NATS, and a restart with a deep queue."""

import os
import sys
import time

from orders import make_orders
from servers import FLOWS, Server

from .stage import Stage
from .table import Row

FLOW = FLOWS / "xml-transform.flow.xml"
QUEUED = 1_000_000

ROWS = [
    Row("Time to ready", "ready", ["ready"], "ms", 1, less_is_better=True),
    Row("Idle memory", "memory", ["memory"], "MiB", 1, less_is_better=True),
    Row(f"Restart after a kill, with {QUEUED:,} queued", "restart", [], "s", 1,
        less_is_better=True),
]


def record_start(stage: Stage, side: str, server: Server) -> None:
    stage.table.record("ready", side, server.seconds_to_start * 1000)
    time.sleep(0.5)
    stage.table.record("memory", side, server.mebibytes("VmRSS"))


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
    os.sync()
    for _ in range(stage.rounds):
        with stage.site() as site, site.running(FLOW) as server:
            record_start(stage, "Weir", server)
        with stage.nats() as (server, _url):
            record_start(stage, "NATS", server)
    restart(stage)
    stage.table.rows += ROWS
