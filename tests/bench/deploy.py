"""What a deploy does to running flows, how fast many flows load, and what counting costs."""

import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import callgrind
from orders import make_orders
from servers import FLOWS, Site

JOBS = ["deploy-pause", "deploy-many", "counters"]

DEPLOYS = 20
MANY = 500
BACKLOG = 100_000

# One message goes round for ever. It keeps the number of its laps, and the longest time that one
# took.
CIRCLE = """<flow>
  <MQInput name="in" queue="{queue}"/>
  <Compute name="lap"><![CDATA[ -- {version}
    local now, P = weir.now(), Root.Properties
    P.longest = math.max(P.longest or 0, now - (P.last or now))
    P.last = now
    P.laps = (P.laps or 0) + 1
  ]]></Compute>
  <MQOutput name="out" queue="{queue}"/>
  <wire from="in" to="lap"/><wire from="lap" to="out"/>
</flow>"""


def write_circle(site: Site, name: str, version: int) -> None:
    (site.project / f"{name}.flow.xml").write_text(CIRCLE.format(queue=name, version=version))


def longest_laps(site: Site, deploys: bool) -> list[float]:
    """In milliseconds, for the changed flow and the other."""
    names = ["changed", "other"]
    for name in names:
        write_circle(site, name, 0)
        site("put", name, "--create", given="x")
    with site.running(site.project):
        for version in range(1, DEPLOYS + 1):
            write_circle(site, "changed", version)
            outcome = json.loads(site("deploy", site.project, "--json",
                                      *([] if deploys else ["--dry-run"])))
            if (outcome["changed"], outcome["unchanged"]) != (["changed"], ["other"]):
                sys.exit("deploy-pause: the wrong flows were swapped")
            time.sleep(0.05)
    found = [json.loads(site("get", name, "--all", "--json"))["Properties"] for name in names]
    return [float(properties["longest"]) for properties in found]


def measure_pause(site: Site, rounds: int) -> None:
    print(f"\nThe longest gap in a busy flow's work during {DEPLOYS} deploys, in ms")
    print(f"{'':18}{'changed':>10}{'other':>10}")
    runs = [[longest_laps(site, deploys) for deploys in (False, True)] for _ in range(rounds)]
    for title, results in zip(["dry runs", "deploys"], zip(*runs)):
        changed, other = map(statistics.median, zip(*results))
        print(f"{title:18}{changed:>10.0f}{other:>10.0f}")


def measure_many(site: Site, rounds: int) -> None:
    flow = re.sub(r'<flow name="[^"]*"', "<flow", (FLOWS / "xml-transform.flow.xml").read_text())
    times: dict[str, list[float]] = {"run, until ready": [], "deploy all": [], "deploy one": []}

    def write(count: int, version: int) -> None:
        for number in range(count):
            text = flow.replace('"IN"', f'"IN.{number}"').replace("<flow", "\n" * version + "<flow")
            (site.project / f"f{number}.flow.xml").write_text(text)

    for _ in range(rounds):
        write(MANY, 0)
        start = time.perf_counter()
        with site.running(site.project):
            times["run, until ready"].append(time.perf_counter() - start)
            for version, (title, count) in enumerate([("deploy all", MANY), ("deploy one", 1)], 1):
                write(count, version)
                start = time.perf_counter()
                changed = json.loads(site("deploy", site.project, "--json"))["changed"]
                times[title].append(time.perf_counter() - start)
                if len(changed) != count:
                    sys.exit("deploy-many: the wrong flows were swapped")
    print(f"\nSeconds for a project of {MANY} flows")
    for title, seconds in times.items():
        print(f"{title:18}{statistics.median(seconds):>10.2f}")


def measure_counters(site: Site) -> None:
    """Runs differ by more than counting costs, so this counts the worker's instructions."""
    orders = [order.xml for order in make_orders(BACKLOG, 4)]
    site("put", "IN", "--lines", "--create", given="\n".join(orders))
    profile = site.project / "profile"
    subprocess.run([*callgrind.counting(profile), site.weir, "run",
                    FLOWS / "pass-through.flow.xml", "--until-idle"],
                   env=site.environment, check=True)
    if site("get", "OUT", "--all", "--lines").splitlines() != orders:
        sys.exit("counters: the output is wrong")
    whole, counting = callgrind.read_counts(profile, r"meter\.[ch]")
    print(f"\nCounting and timing take {counting / BACKLOG:.0f} of the {whole / BACKLOG:,.0f} "
          f"instructions that a worker spends on passing a message through: {counting / whole:.1%}")


def run(job: str, weir: Path, folder: Path, rounds: int) -> None:
    site = Site(weir, folder)
    if job == "counters":
        measure_counters(site)
    else:
        (measure_pause if job == "deploy-pause" else measure_many)(site, rounds)
