"""Memory, descriptors and disk under backlogs, long runs and the largest message.

Sanitizers change these figures, so the file is named for pytest to be told of it. WEIR_SOAK=full
gives the sizes that docs/guarantees.md states; without it the first two are cut to suit CI.
"""

import filecmp
import os
import re
import subprocess
from pathlib import Path

from driver import DEAD, outputs, wait_until

MIB = 2 ** 20
IS_FULL = os.environ.get("WEIR_SOAK") == "full"
BACKLOG = 2 ** 21 if IS_FULL else 2 ** 18
ROUNDS = 100 if IS_FULL else 20
ROUND = 100_000 if IS_FULL else 10_000

MOVE = '<MQInput name="in" queue="IN"/>' + outputs("OUT")

# A name that was never seen is read, and another written. One message in 500 fails, in two ways.
RENAME = """
    <MQInput name="in" queue="{domain}" domain="{domain}"/>
    <Compute name="rename"><![CDATA[
        local order = {root}
        local number = tostring(order.Number)
        assert(tostring(order["n" .. number]) == "new", "bad order " .. number)
        order["m" .. number] = {version}
    ]]></Compute>
    <MQOutput name="OUT" queue="OUT"/>"""
ROOTS = {"XML": "Root.XML.Order", "JSON": "Root.JSON"}
BODIES = {"XML": '<Order a{0}="x"><Number>{0}</Number><n{0}>{1}</n{0}></Order>',
          "JSON": '{{"Number":{0},"n{0}":"{1}"}}'}


def define_queues(attributes):
    return "".join(f'<queue name="{name}" {attributes}/>' for name in ("IN", "OUT"))


def memory(server, field):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) * 1024


def peak_of_command(weir, *arguments, **options):
    """Linux counts this process's size into its child's, so it can only come out too high."""
    process = weir.spawn(*arguments, **options)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss * 1024


def report(title, figures):
    sizes = (f"{name} {size / MIB:.0f} MiB" for name, size in figures.items())
    print(f"\n{title}:", ", ".join(sizes))


def test_a_backlog_runs_in_under_128_mib(weir):
    sent, got = weir.folder / "sent", weir.folder / "got"
    with sent.open("w") as file:
        file.writelines(f"{number:01024}\n" for number in range(BACKLOG))
    weir.settings(define_queues('maxDepth="999999999"'))
    weir.flow('<MQInput name="in" queue="IDLE"/>')
    server = weir.start()
    peaks = {"put": peak_of_command(weir, "put", "IN", sent, "--lines")}
    peaks["server as it filled"] = memory(server, "VmHWM")
    server.stop()

    weir.flow(MOVE, "in > OUT")
    server = weir.start()
    wait_until(lambda: weir.depth("OUT") == BACKLOG)
    with got.open("w") as file:
        peaks["get"] = peak_of_command(weir, "get", "OUT", "--all", "--lines", stdout=file)
    peaks["server as it drained"] = memory(server, "VmHWM")
    server.stop()

    report(f"{BACKLOG:,} messages of 1 KiB", peaks)
    assert filecmp.cmp(sent, got, shallow=False)
    assert max(peaks.values()) < 128 * MIB, peaks


def test_the_largest_message_passes_in_under_three_times_its_size(weir):
    sent, got = weir.folder / "sent", weir.folder / "got"
    with sent.open("wb") as file:
        file.writelines(os.urandom(MIB) for _ in range(100))
    weir.settings(define_queues('maxMessageLength="100MiB"'))
    weir.flow(MOVE, "in > OUT")
    server = weir.start()
    peaks = {"put": peak_of_command(weir, "put", "IN", sent)}
    with got.open("w") as file:
        peaks["get"] = peak_of_command(weir, "get", "OUT", "--wait", "60s", stdout=file)
    peaks["server"] = memory(server, "VmHWM")
    server.stop()

    report("A message of 100 MiB", peaks)
    assert filecmp.cmp(sent, got, shallow=False)
    assert max(peaks.values()) < 300 * MIB, peaks


def write_flows(weir, version):
    for domain, root in ROOTS.items():
        nodes = RENAME.format(domain=domain, root=root, version=version)
        weir.flow(nodes, "in > rename > OUT", name=domain)


def new_body(domain, number):
    body = BODIES[domain].format(number, "old" if number % 1000 == 0 else "new")
    return body[:-1] if number % 1000 == 1 else body


def count_and_clear(weir, queue):
    getter = weir.spawn("get", queue, "--all", "--lines", stdout=subprocess.PIPE)
    count = sum(1 for _ in getter.stdout)
    assert getter.wait() == 0
    return count


def run_round(weir, round_number):
    share = ROUND // len(ROOTS)
    for domain in ROOTS:
        numbers = range(round_number * share, (round_number + 1) * share)
        weir.put_lines(domain, (new_body(domain, number) for number in numbers))
    write_flows(weir, round_number + 1)
    weir("deploy", ".")
    wait_until(lambda: all(weir.depth(domain) == 0 for domain in ROOTS))
    failures = ROUND // 500
    assert count_and_clear(weir, DEAD) == failures
    assert count_and_clear(weir, "OUT") == ROUND - failures


def test_new_names_errors_and_deploys_leave_nothing_behind(weir):
    write_flows(weir, 0)
    server = weir.start()
    samples = []
    for round_number in range(ROUNDS):
        run_round(weir, round_number)
        samples.append({
            "memory": memory(server, "VmRSS"),
            "store": sum(path.stat().st_size for path in weir.data.glob("store.db*")),
            "descriptors": len(os.listdir(f"/proc/{server.process.pid}/fd")),
        })
    server.stop()

    # The least of each stretch, as a leak raises the floor, and work in progress does not.
    fifth = ROUNDS // 5
    early, late = ({name: min(sample[name] for sample in stretch) for name in samples[0]}
                   for stretch in (samples[fifth:2 * fifth], samples[-fifth:]))
    print(f"\n{ROUNDS * ROUND:,} messages: early {early}, late {late}")
    assert late["descriptors"] <= early["descriptors"]
    assert late["memory"] < early["memory"] + 6 * MIB
    assert late["store"] < early["store"] + 6 * MIB
