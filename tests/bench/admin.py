"""How fast the admin API pages through queues, and what that costs a busy flow."""

import contextlib
import http.client
import json
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deploy import CIRCLE
from servers import Site

JOBS = ["admin-paging"]

DEPTH = 1_000_000
PAGE = 50
LARGE_COUNT = 10
LARGE_SIZE = 50_000_000
QUEUES = 1000
SECONDS = 1.0


class Client:
    def __init__(self, port: int, token: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.headers = {"Authorization": f"Bearer {token}"}

    def get(self, target: str) -> Any:
        self.connection.request("GET", target, headers=self.headers)
        response = self.connection.getresponse()
        if response.status != 200:
            sys.exit(f"{target} gave {response.status}")
        return json.loads(response.read())


@contextlib.contextmanager
def serving(site: Site) -> Iterator[Client]:
    with site.running(site.project, "--http", "0") as server:
        token = (site.store / "admin.token").read_text().strip()
        yield Client(int(server.url.rpartition(":")[2]), token)


def body_of(number: int) -> str:
    return f"{number:0200}"


def fill(site: Site) -> None:
    names = [f"Q{number}" for number in range(QUEUES)]
    site("mqsc", given="".join(f"DEFINE QLOCAL({name})\n" for name in names) +
         f"DEFINE QLOCAL(DEEP) MAXDEPTH({DEPTH})\nDEFINE QLOCAL(LARGE) MAXMSGL({LARGE_SIZE})")
    site("put", "DEEP", "--lines", given="\n".join(map(body_of, range(DEPTH))))
    for number in range(LARGE_COUNT):
        site("put", "LARGE", given=body_of(number).ljust(LARGE_SIZE))
    site("put", "circle", "--create", given="x")
    (site.project / "circle.flow.xml").write_text(CIRCLE.format(queue="circle", version=0))


def page_while_busy(client: Client, target: str | None, expected: list[str]) -> list[float]:
    """The flow's messages a second, and the mean time of a request in milliseconds."""
    before = client.get("/api/flows/circle")["messages"]
    start = time.perf_counter()
    count = 0
    while time.perf_counter() < start + SECONDS:
        count += 1
        if not target:
            time.sleep(SECONDS)
            continue
        [items] = [value for value in client.get(target).values() if isinstance(value, list)]
        if [item.get("preview") or item["name"] for item in items] != expected:
            sys.exit(f"admin-paging: {target} gave the wrong page")
    seconds = time.perf_counter() - start
    laps = client.get("/api/flows/circle")["messages"] - before
    return [laps / seconds, 1000 * seconds / count if target else 0]


def measure_paging(site: Site, rounds: int) -> None:
    fill(site)
    with serving(site) as client:
        deep = f"/api/queues/DEEP/messages?limit={PAGE}"
        # The messages were put together, so their tokens are consecutive.
        last = int(client.get(deep)["messages"][0]["token"]) + DEPTH - 1
        names = [json.loads(line)["name"] for line in site("queues", "--json").splitlines()]
        cases: dict[str, tuple[str | None, list[str]]] = {
            "no requests": (None, []),
            "first page": (deep, list(map(body_of, range(PAGE)))),
            "last page": (f"{deep}&after={last - PAGE}",
                          list(map(body_of, range(DEPTH - PAGE, DEPTH)))),
            "50 MB bodies": ("/api/queues/LARGE/messages", list(map(body_of, range(LARGE_COUNT)))),
            f"{QUEUES:,} queues": ("/api/queues?history=true", names),
        }
        runs = [[page_while_busy(client, *case) for case in cases.values()] for _ in range(rounds)]
    print(f"\nA busy flow while one client pages without pause; the queue is {DEPTH:,} deep")
    print(f"{'':18}{'messages/s':>12}{'ms a page':>12}")
    for title, results in zip(cases, zip(*runs)):
        rate, latency = map(statistics.median, zip(*results))
        print(f"{title:18}{rate:>12,.0f}" + (f"{latency:>12.2f}" if latency else ""))


def run(job: str, weir: Path, folder: Path, rounds: int) -> None:
    measure_paging(Site(weir, folder), rounds)
