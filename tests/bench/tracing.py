"""What tracing costs a worker, off and on: in instructions, as runs differ by more than that."""

import subprocess
import sys
from pathlib import Path

import callgrind
from orders import make_orders
from servers import FLOWS, Site

JOBS = ["tracing"]

MESSAGES = 2_000
FLOW = "pass-through"


def count_instructions(site: Site, options: list[str] | None) -> tuple[float, float]:
    """For each message: in all, and in the engine's tests for an observer."""
    orders = [order.xml for order in make_orders(MESSAGES, 4)]
    profile = site.project / "profile"
    with subprocess.Popen(
            [*callgrind.counting(profile), site.weir, "run", FLOWS / f"{FLOW}.flow.xml"],
            env=site.environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            if not any("ready" in line for line in server.stderr or ()):
                sys.exit("tracing: the server did not start")
            pass_through(site, orders, options)
        finally:
            server.terminate()
            server.communicate()
    whole, tests = callgrind.read_counts(profile, r"observation\.h")
    return whole / MESSAGES, tests / MESSAGES


def send(site: Site, orders: list[str]) -> None:
    site("put", "IN", "--lines", given="\n".join(orders))
    arrived = site("get", "OUT", "--lines", f"--count={len(orders)}", "--wait=5m")
    if arrived.splitlines() != orders:
        sys.exit("tracing: the output is wrong")


def pass_through(site: Site, orders: list[str], options: list[str] | None) -> None:
    if options is None:
        send(site, orders)
        return
    wanted = MESSAGES // 100 if "--sample=100" in options else MESSAGES
    shown = site.project / "shown"
    with shown.open("w") as out, subprocess.Popen(
            [site.weir, "trace", FLOW, "--json", "--rate=1000000", f"--count={wanted}", *options],
            env=site.environment, stdout=out, stderr=subprocess.PIPE, text=True) as reader:
        try:
            if not any("tracing" in line for line in reader.stderr or ()):
                sys.exit("tracing: the trace did not start")
            send(site, orders)
            reader.wait(60)
        finally:
            reader.terminate()
    if shown.read_text().count('"outcome":"committed"') != wanted:
        sys.exit("tracing: the trace is wrong")


def run(job: str, weir: Path, folder: Path, rounds: int) -> None:
    site = Site(weir, folder)
    whole, tests = count_instructions(site, None)
    print("\nInstructions that a worker spends on passing a message through")
    print(f"{'tracing off':22}{whole:>10,.0f}, of which {tests:.0f} look for an observer: "
          f"{tests / whole:.1%}")
    ways: dict[str, list[str]] = {
        "one in 100 traced": ["--sample=100"],
        "all traced": [],
        "all recorded": ["--record", str(folder / "recording")],
    }
    for title, options in ways.items():
        print(f"{title:22}{count_instructions(site, options)[0]:>10,.0f}")
