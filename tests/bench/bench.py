"""Durable queue-to-queue throughput: how fast `weir run --until-idle` drains a backlog.

The time is that of the whole process, with its start, recovery, last sync and stop. Weir runs with
its defaults. Every output is compared with what the job should give.
"""

import argparse
import functools
import json
import multiprocessing
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import admin
import amqp_flow
import cluster
import collect
import database
import deploy
import files
import flow_tests
import http_input
import http_request
import large
import mq_connector
import mqi
import peers
import rest
import tracing
import wide
from orders import FLOW_JOBS, Order, make_orders
from servers import FLOWS


@dataclass
class Bench:
    weir: Path
    folder: Path
    orders: list[Order]
    rates: dict[str, list[float]] = field(default_factory=dict)

    def command(self, store: str, *arguments: str) -> list[str]:
        return [str(self.weir), *arguments, "--data", str(self.folder / store)]

    def timed(self, name: str, command: list[str], output: Path | None = None) -> None:
        os.sync()
        with open(output or os.devnull, "wb") as destination:
            start = time.perf_counter()
            subprocess.run(command, stdout=destination, check=True)
            seconds = time.perf_counter() - start
        self.rates.setdefault(name, []).append(len(self.orders) / seconds)

    def write(self, name: str, lines: Iterable[str]) -> str:
        with (self.folder / name).open("w") as file:
            file.writelines(line + "\n" for line in lines)
        return str(self.folder / name)

    def put_keyed(self, queue: str, orders: list[Order], body: Callable[[Order], str]) -> None:
        lines = (json.dumps({"MQMD": {"CorrelId": str(order.number)}, "body": body(order)})
                 for order in orders)
        put = self.command("keyed", "put", queue, self.write("keyed.jsonl", lines))
        subprocess.run([*put, "--json", "--create"], check=True)

    def make_backlogs(self, jobs: list[str]) -> None:
        lines = self.write("orders.txt", (order.xml for order in self.orders))
        self.timed("weir put --lines",
                   self.command("plain", "put", "IN", lines, "--lines", "--create"))
        if "json-transform" in jobs:
            lines = self.write("orders.txt", (order.json for order in self.orders))
            subprocess.run(self.command("json", "put", "IN", lines, "--lines", "--create"),
                           check=True)
        if "mqget-enrich" in jobs:
            self.put_keyed("IN", self.orders, lambda order: order.xml)
            self.put_keyed("SIDE", self.orders, lambda order: order.customer)

    def run(self, job: str) -> None:
        backlog = {"mqget-enrich": "keyed", "json-transform": "json"}.get(job, "plain")
        shutil.copytree(self.folder / backlog, self.folder / "run")
        flow = str(FLOWS / f"{job}.flow.xml")
        self.timed(job, self.command("run", "run", flow, "--until-idle"))
        output = self.folder / "output.txt"
        self.timed("weir get --all", self.command("run", "get", "OUT", "--all", "--lines"), output)
        if output.read_text().splitlines() != list(map(FLOW_JOBS[job].expected, self.orders)):
            sys.exit(f"{job}: the output is wrong")
        shutil.rmtree(self.folder / "run")

    def report(self) -> None:
        size = statistics.mean(len(order.xml) for order in self.orders)
        print(f"{len(self.orders):,} persistent orders of {size:,.0f} bytes, in messages a second")
        print(f"{'':18}{'median':>10}{'lowest':>10}{'highest':>10}")
        for name in sorted(self.rates, key=lambda name: name not in FLOW_JOBS):
            rates = self.rates[name]
            figures = statistics.median(rates), min(rates), max(rates)
            print(f"{name:18}" + "".join(f"{figure:>10,.0f}" for figure in figures))


def run_apart(run: Callable[..., None], *arguments: object) -> None:
    """In a fresh process, as Linux counts a parent's size into the peak memory of its child."""
    sys.stdout.flush()
    process = multiprocessing.get_context("spawn").Process(target=run, args=arguments)
    process.start()
    process.join()
    if process.exitcode != 0:
        sys.exit(1)


def main() -> None:
    modules = [large, collect, mqi, http_input, http_request, rest, files, database, deploy, admin,
               amqp_flow, mq_connector, cluster, flow_tests, tracing]
    other_jobs = {job: module.run for module in modules for job in module.JOBS}
    all_jobs = [*FLOW_JOBS, *other_jobs, "wide"]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--weir", type=Path, required=True, help="the program to measure")
    parser.add_argument("--scratch", required=True, help="a folder on the disk to measure")
    parser.add_argument("--messages", type=int, default=200_000, help="the size of the backlog")
    parser.add_argument("--lines", type=int, default=4, help="lines in each order")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each job, interleaved")
    parser.add_argument("--job", action="append", choices=all_jobs, help="run only this job")
    parser.add_argument("--peers", nargs="*", choices=peers.GROUPS, metavar="GROUP",
                        help=f"compare with peers instead, in all or some of {list(peers.GROUPS)}")
    parser.add_argument("--xml-folder", type=Path, metavar="FOLDER",
                        help="XML files in UTF-8 for the job 'wide' to measure as well")
    options = parser.parse_args()
    other_jobs["wide"] = functools.partial(wide.run, xml_folder=options.xml_folder)
    jobs = options.job or all_jobs
    flow_jobs = [job for job in jobs if job in FLOW_JOBS]

    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        if options.peers is not None:
            peers.run(options.weir.resolve(), Path(folder).resolve(), options.rounds,
                      options.messages, options.peers)
            return
        if flow_jobs:
            bench = Bench(options.weir, Path(folder), make_orders(options.messages, options.lines))
            bench.make_backlogs(flow_jobs)
            for _ in range(options.rounds):
                for job in flow_jobs:
                    bench.run(job)
            bench.report()
        for job in jobs:
            if job in other_jobs:
                run_apart(other_jobs[job], job, options.weir.resolve(),
                          Path(folder).resolve() / job, options.rounds)


if __name__ == "__main__":
    main()
