"""HTTP requests to a durable queue, and beside a crowd of idle connections."""

import contextlib
import resource
import shutil
import socket
import statistics
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from orders import make_orders
from servers import FLOWS, Site
from wrk import make_load

JOBS = ["http-enqueue", "http-idle"]

PROJECT = FLOWS / "http"
IDLE_CONNECTIONS = 1000


def enqueue_once(weir: Path, folder: Path, clients: int) -> float:
    [order] = make_orders(1, 4)
    site = Site(weir, folder)
    with site.running(PROJECT) as server:
        result = make_load(f"{server.url}/enqueue", folder, order.json, order.json).run(clients)
    kept = site("get", "OUT", "--all", "--lines").splitlines()
    unacknowledged = len(kept) - 1 - result.requests
    if set(kept) != {order.json} or not 0 <= unacknowledged <= clients:
        sys.exit("http-enqueue: the queue does not hold what was acknowledged")
    shutil.rmtree(folder / "store")
    return result.rate


def enqueue(weir: Path, folder: Path, rounds: int) -> None:
    pairs = [[enqueue_once(weir, folder, clients) for clients in (1, 64)] for _ in range(rounds)]
    one, many = (statistics.median(column) for column in zip(*pairs))
    print("\nHTTP to a durable queue, one instance: synced requests a second")
    print(f"1 client {one:,.0f}, 64 clients {many:,.0f}, ratio {many / one:.1f}")


@contextlib.contextmanager
def crowd(url: str) -> Iterator[None]:
    """Half of the connections are silent, and half send a byte of their body each second."""
    address = "127.0.0.1", int(url.rpartition(":")[2])
    connections = [socket.create_connection(address) for _ in range(IDLE_CONNECTIONS)]
    slow = connections[::2]
    for connection in slow:
        connection.sendall(b"POST /transform HTTP/1.1\r\nHost: a\r\nContent-Length: 999\r\n\r\n")
    done = threading.Event()

    def trickle() -> None:
        while True:
            for connection in slow:
                if done.wait(1 / len(slow)):
                    return
                connection.sendall(b" ")

    trickling = threading.Thread(target=trickle)
    trickling.start()
    try:
        yield
    finally:
        done.set()
        trickling.join()
        for connection in connections:
            connection.close()


def idle(weir: Path, folder: Path, rounds: int) -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    [order] = make_orders(1, 4)
    alone, crowded = [], []
    with Site(weir, folder).running(PROJECT) as server:
        load = make_load(f"{server.url}/transform", folder, order.json, order.transformed_json)
        for _ in range(rounds):
            alone.append(load.run(1))
            with crowd(server.url):
                crowded.append(load.run(1))
    print("\nMicroseconds for one client's JSON transform")
    for name, results in ("alone", alone), (f"beside {IDLE_CONNECTIONS:,} idle or slow", crowded):
        print(f"{name:26} median {statistics.median(each.median for each in results):,.0f}, "
              f"p99 {statistics.median(each.p99 for each in results):,.0f}")


def run(job: str, weir: Path, folder: Path, rounds: int) -> None:
    (enqueue if job == "http-enqueue" else idle)(weir, folder, rounds)
