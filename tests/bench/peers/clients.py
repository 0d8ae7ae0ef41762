"""Clients that wait for each message to be confirmed, beside RabbitMQ."""

import os
from collections.abc import Callable

from .stage import HERE, RABBITMQ_QUEUES, Stage
from .table import Row

MESSAGES = {1: 4000, 16: 24_000}  # by the number of clients
REQUESTS = 3000

ROWS = [
    *(Row(f"{call.title()}, one at a time, {clients} client{'s' * (clients > 1)}",
          f"{call} {clients}", [f"{call} {clients}"], "a second", 2)
      for call in ("put", "get") for clients in MESSAGES),
    *(Row(f"Request and reply, {figure}", figure, [figure], "µs", 0.5, less_is_better=True)
      for figure in ("median", "p99")),
]


def measure(stage: Stage, side: str, client: Callable[..., list[float]]) -> None:
    for clients, count in MESSAGES.items():
        for call, rate in zip(["put", "get"], client("put-get", count, clients, 1), strict=True):
            stage.table.record(f"{call} {clients}", side, rate)
    for figure, duration in zip(["median", "p99"], client("request", REQUESTS), strict=True):
        stage.table.record(figure, side, duration)


def compare(stage: Stage) -> None:
    def rabbitmq_client(*arguments: object) -> list[float]:
        return stage.broker_client(stage.rabbitmq.url, "rabbitmq", *arguments)

    for _ in range(stage.rounds):
        with stage.site() as site, site.running(HERE / "responder"):
            os.sync()
            measure(stage, "Weir", site.client)
        for kind in reversed(RABBITMQ_QUEUES):
            stage.rabbitmq.declare("FLOW", "REQUESTS", "REPLIES", kind=kind)
            measure(stage, f"RabbitMQ, {kind}", rabbitmq_client)
    stage.table.rows += ROWS
