"""Flows from queue to queue, beside the brokers' moves and Node-RED in memory.

Each side has its server running and its backlog stored before the clock starts.
"""

import json
import os
import subprocess
import sys
import time
import xml.etree.ElementTree as ElementTree
from collections.abc import Iterable

from orders import FLOW_JOBS, Order, make_orders
from servers import FLOWS, Site, free_port

from .stage import RABBITMQ_QUEUES, Stage, nats_server
from .table import Row

# Passing a message through is mostly work under the queue manager's lock, which a second instance
# only contends for.
INSTANCES = {"pass-through": 1, "xml-route": 2, "xml-transform": 2, "json-transform": 2,
             "mqget-enrich": 2}

LINES_IN_100_KIB = {"xml-transform": 740, "json-transform": 1080}
LARGE_ORDERS = 2000

# Node-RED is too slow for a whole backlog. It runs through its share twice, and the first warms it.
NODE_RED_SHARES = {"xml-transform": 40, "json-transform": 4}

MOVE = ["move"]
ROWS = [
    Row("Pass through", "pass-through", MOVE, "a second", 10),
    Row("Pass through, each sync 5 ms longer", "pass-through, slow sync", MOVE, "a second", 10),
    Row("Route by an XML field", "xml-route", MOVE, "a second", 3),
    Row("Transform XML", "xml-transform", MOVE, "a second", 2),
    Row("Transform XML", "xml-transform", ["xml-transform"], "a second", 20),
    Row("Transform JSON", "json-transform", ["json-transform"], "a second", 4),
    Row("Enrich by MQGet on CorrelId", "mqget-enrich", MOVE, "a second", 2),
    Row("Transform XML of 100 KiB", "large xml-transform", ["large xml-transform"], "a second", 15),
    Row("Transform JSON of 100 KiB", "large json-transform", ["large json-transform"],
        "a second", 2),
]


def put_keyed(site: Site, queue: str, bodies: Iterable[str]) -> None:
    lines = (json.dumps({"MQMD": {"CorrelId": str(number)}, "body": body})
             for number, body in enumerate(bodies))
    site("put", queue, "--json", "--create", given="\n".join(lines))


def fill(site: Site, job: str, orders: list[Order]) -> None:
    bodies = map(FLOW_JOBS[job].given, orders)
    if job == "mqget-enrich":
        put_keyed(site, "IN", bodies)
        put_keyed(site, "SIDE", (order.customer for order in orders))
    else:
        site("put", "IN", "--lines", "--create", given="\n".join(bodies))


def weir_rate(stage: Stage, job: str, orders: list[Order], **variables: str) -> float:
    flow = (FLOWS / f"{job}.flow.xml").read_text()
    with stage.site(**variables) as site:
        (site.project / "job.flow.xml").write_text(
            flow.replace("<MQInput ", f'<MQInput instances="{INSTANCES[job]}" '))
        with site.running(site.project):
            site("stop", "--all")
            fill(site, job, orders)
            os.sync()
            command = [str(stage.weir.with_name("bench_client")), "weir", "move", str(len(orders))]
            with subprocess.Popen(command, env=site.environment, stdout=subprocess.PIPE) as watcher:
                lines = iter(watcher.stdout or ())
                next(lines)
                start = time.monotonic()
                site("start", "--all")
                seconds = float(next(lines)) - start
            outputs = site("get", "OUT", "--all", "--lines").splitlines()
    if sorted(outputs) != sorted(map(FLOW_JOBS[job].expected, orders)):
        sys.exit(f"{job}: Weir's output is wrong")
    return len(orders) / seconds


def meaning(body: str) -> object:
    """Node-RED spells XML and numbers its own way, and may reorder a header."""
    if body.startswith("{"):
        return json.loads(body)
    return sorted((element.tag, sorted(element.items()),
                   str(float(element.text or 0)) if element.tag.endswith("Total")
                   else element.text or "") for element in ElementTree.fromstring(body).iter())


def node_red_rate(stage: Stage, job: str, orders: list[Order]) -> float:
    orders = orders[:len(orders) // NODE_RED_SHARES[job]]
    with stage.node_red_home() as home:
        (home / "in").write_text("\n".join(map(FLOW_JOBS[job].given, orders)))
        seconds = subprocess.check_output(
            ["node", home / "in_memory.js", job], cwd=home,
            env={**os.environ, "NODE_PATH": str(stage.node_modules)})
        outputs = (home / "out").read_text().splitlines()
    expected = map(FLOW_JOBS[job].expected, orders)
    if any(meaning(got) != meaning(wanted) for got, wanted in zip(outputs, expected, strict=True)):
        sys.exit(f"{job}: Node-RED's output is wrong")
    return len(orders) / float(seconds)


def move_on_brokers(stage: Stage) -> None:
    port = free_port()
    with stage.scratch("nats") as folder, nats_server(folder, port):
        [rate] = stage.broker_client(f"nats://127.0.0.1:{port}", "nats", "move", stage.messages)
    stage.table.record("move", "NATS", rate)
    for kind in RABBITMQ_QUEUES:
        stage.rabbitmq.declare("IN", "OUT", kind=kind)
        [rate] = stage.broker_client(stage.rabbitmq.url, "rabbitmq", "move", stage.messages // 4)
        stage.table.record("move", f"RabbitMQ, {kind}", rate)
    stage.rabbitmq.declare("IN", "OUT", kind="classic")  # which is quiet while idle


def compare(stage: Stage) -> None:
    record = stage.table.record
    usual = make_orders(stage.messages, 4)
    large = {job: make_orders(LARGE_ORDERS, lines) for job, lines in LINES_IN_100_KIB.items()}
    slow_sync = str(stage.weir.with_name("libslow_sync.so"))
    for _ in range(stage.rounds):
        record("pass-through", "Weir", weir_rate(stage, "pass-through", usual))
        record("pass-through, slow sync", "Weir",
               weir_rate(stage, "pass-through", usual, LD_PRELOAD=slow_sync))
        move_on_brokers(stage)
        for job in "xml-route", "mqget-enrich":
            record(job, "Weir", weir_rate(stage, job, usual))
        for job, large_orders in large.items():
            for name, orders in (job, usual), (f"large {job}", large_orders):
                record(name, "Weir", weir_rate(stage, job, orders))
                record(name, "Node-RED", node_red_rate(stage, job, orders))
    stage.table.rows += ROWS
