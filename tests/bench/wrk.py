"""HTTP load from wrk, which runs on the same processors and checks every reply."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from servers import FLOWS

SECONDS = 3


@dataclass(frozen=True)
class Result:
    requests: int
    rate: float
    median: float  # microseconds
    p99: float


@dataclass(frozen=True)
class Load:
    """One request to repeat, and the reply that it must get."""
    url: str
    request: Path
    reply: Path | None  # None if each is different
    method: str = "POST"
    status: int = 200
    headers: tuple[str, ...] = ()

    def run(self, clients: int, seconds: int = SECONDS) -> Result:
        output = subprocess.check_output(
            ["wrk", "-t1", f"-c{clients}", f"-d{seconds}s", "--timeout", "10s",
             *(f"-H{header}" for header in self.headers),
             "-s", FLOWS / "http" / "check.lua", self.url, "--", self.method, self.request,
             str(self.status), *([self.reply] if self.reply else [])],
            text=True)
        requests, wrong, duration, median, p99 = map(int, output.splitlines()[-1].split())
        if wrong > 0 or requests == 0:
            sys.exit(f"{self.url}: {wrong} of {requests} replies were wrong")
        return Result(requests, requests * 1e6 / duration, median, p99)


def make_load(url: str, folder: Path, request: str, expected: str) -> Load:
    """Servers may spell numbers differently, so each must repeat its own first right reply."""
    reply = folder / f"reply-{urlsplit(url).port}.json"
    load = Load(url, folder / "request.json", reply)
    load.request.write_text(request)
    subprocess.run(["curl", "-fsS", "--noproxy", "*", "--json", f"@{load.request}",
                    "-o", reply, url], check=True)
    if json.loads(reply.read_text()) != json.loads(expected):
        sys.exit(f"{url}: the reply is wrong")
    return load
