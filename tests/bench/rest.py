"""Puts and gets over the REST paths, beside puts through HTTPInput."""

import json
import re
import shutil
import statistics
import sys
from pathlib import Path

from servers import FLOWS, Site
from wrk import Load

JOBS = ["rest"]

SIZES = [1024, 10 * 1024]
CLIENTS = [1, 16]
SECONDS = 1
MESSAGING = "/ibmmq/rest/v3/messaging/qmgr/{manager}/queue/OUT/message"


def make_loads(site: Site, log: str, body: str) -> dict[str, Load]:
    """The gets come last, and take what the others have put."""
    listener, admin = (re.findall(rf"{words} (http://[\d.:]+)", log)[0]
                       for words in ("listening on", "API are at"))
    token = (site.store / "admin.token").read_text().strip()
    headers = f"Authorization: Bearer {token}", "ibm-mq-rest-csrf-token: 1"
    message, envelope, nothing = (site.project / name for name in ("body", "envelope", "nothing"))
    message.write_text(body)
    envelope.write_text(json.dumps({"body": body}))
    nothing.touch()
    manager = json.loads(site("status", "--json"))["queueManager"]
    messaging = admin + MESSAGING.format(manager=manager)
    return {
        "HTTPInput put": Load(f"{listener}/enqueue", message, message),
        "queue API put": Load(f"{admin}/api/queues/OUT/messages", envelope, None, "POST", 201,
                              headers),
        "messaging put": Load(messaging, message, nothing, "POST", 201, headers),
        "messaging get": Load(messaging, nothing, message, "DELETE", 200, headers),
    }


def measure(site: Site, size: int, clients: int) -> dict[str, float]:
    body = json.dumps("x" * (size - 2))
    with site.running(FLOWS / "http", "--http", "0") as server:
        results = {title: load.run(clients, SECONDS)
                   for title, load in make_loads(site, server.log, body).items()}
    *puts, gets = (result.requests for result in results.values())
    left = site("get", "OUT", "--all", "--lines").splitlines()
    unanswered = len(left) - (sum(puts) - gets)
    if set(left) != {body} or not -clients <= unanswered <= clients * len(puts):
        sys.exit("rest: the queue does not hold what was put and not got")
    shutil.rmtree(site.store)
    return {title: result.rate for title, result in results.items()}


def run(job: str, weir: Path, folder: Path, rounds: int) -> None:
    site = Site(weir, folder)
    columns = {f"{size // 1024} KiB x {clients}": [measure(site, size, clients)
                                                   for _ in range(rounds)]
               for size in SIZES for clients in CLIENTS}
    print("\nPersistent messages a second over HTTP, by size and number of clients")
    print(f"{'':16}" + "".join(f"{heading:>14}" for heading in columns))
    for title in next(iter(columns.values()))[0]:
        print(f"{title:16}" + "".join(f"{statistics.median(each[title] for each in runs):>14,.0f}"
                                      for runs in columns.values()))
