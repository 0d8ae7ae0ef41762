"""The server's life: stopping, idling, being killed, and sharing the store with commands."""

import json
import pathlib
import random
import signal
import subprocess
import time

from driver import DEAD, hex_id, outputs, wait_until

PASS_THROUGH = '<MQInput name="in" queue="IN"/>' + outputs("OUT")


def waiting_flow(weir, wait, attributes=""):
    weir.flow(f'<MQInput name="in" queue="IN" {attributes}/>'
              f'<MQGet name="get" queue="SIDE" location="Root" wait="{wait}"/>'
              + outputs("OUT", "NONE"), "in > get > OUT, get.nomessage > NONE")
    weir.put("IN", "waiting")
    server = weir.start()
    wait_until(lambda: weir.queues()["SIDE"]["readers"] == 1)
    return server


def test_sigterm_finishes_the_work_in_flight(weir):
    server = waiting_flow(weir, "1m")
    server.process.terminate()
    wait_until(lambda: "stopping" in server.log)
    weir.put("SIDE", "just in time")
    server.stop()
    assert (weir.bodies("IN"), weir.bodies("OUT")) == ([], ["just in time"])


def test_sigterm_rolls_back_a_long_wait_uncounted(weir):
    waiting_flow(weir, "unlimited").stop()
    assert weir.only("IN").mqmd["BackoutCount"] == 0
    assert weir.bodies("NONE") == weir.bodies(DEAD) == []


def test_sigterm_keeps_a_waiting_message_that_cannot_be_rolled_back(weir):
    waiting_flow(weir, "unlimited", 'transaction="no"').stop()
    assert "stopped" in weir.only(DEAD).cause


def test_sigterm_under_load_leaves_no_request_unanswered(weir):
    weir.flow('<MQInput name="in" queue="IN"/>'
              '<MQOutput name="ask" queue="ASK" request="true" replyToQueue="BACK"/>'
              '<MQGet name="get" queue="BACK" correlId="{Root.MQMD.MsgId}" location="Local.x"'
              ' wait="1m"/>' + outputs("OUT"), "in > ask > get > OUT", name="ask")
    weir.flow('<MQInput name="in" queue="ASK"/><MQReply name="reply"/>', "in > reply",
              name="answer")
    weir.put_lines("IN", map(str, range(50000)))
    weir.start().stop()
    queues = weir.queues()
    assert queues["IN"]["depth"] + queues["OUT"]["depth"] == 50000
    assert queues["ASK"]["depth"] == queues["BACK"]["depth"] == 0


def context_switches(process):
    return sum(int(line.split()[1])
               for status in pathlib.Path(f"/proc/{process.pid}/task").glob("*/status")
               for line in status.read_text().splitlines() if "ctxt_switches" in line)


def test_an_idle_server_never_wakes(weir):
    weir.flow(PASS_THROUGH + '<Compute name="c">Root.BLOB = "x"</Compute>', "in > c > OUT")
    server = weir.start()
    weir.put("IN", "warm up")
    weir("get", "OUT", "--wait", "30s")

    def quiet_for_a_second():
        before = context_switches(server.process)
        time.sleep(1.1)
        return context_switches(server.process) == before

    wait_until(quiet_for_a_second)
    server.stop()


def test_a_non_persistent_message_survives_a_stop_but_not_a_crash(weir):
    weir.settings("")
    weir.put("Q", "volatile", Persistence=0)
    weir.put("Q", "durable")
    weir.start().stop()
    assert weir.bodies("Q") == ["volatile", "durable"]
    weir.start().kill()
    assert weir.bodies("Q") == ["durable"]


def test_a_second_server_is_refused(weir):
    weir.settings("")
    server = weir.start()
    assert f"already running on it, as process {server.process.pid}" in weir.run(status=1)
    server.stop()


def test_a_waiting_command_follows_the_store_from_holder_to_holder(weir):
    weir.flow(PASS_THROUGH, "in > OUT")
    weir.run()
    getter = weir.spawn("get", "OUT", "--count", "3", "--wait", "1m", stdout=subprocess.PIPE)
    weir.put("OUT", "1")
    server = weir.start()
    weir.put("IN", "2")
    wait_until(lambda: all(q["depth"] + q["inFlight"] == 0 for q in weir.queues().values()))
    server.stop()
    weir.put("OUT", "3")
    assert (getter.communicate(timeout=60)[0], getter.returncode) == (b"123", 0)


def test_a_browse_keeps_its_place_across_a_handover(weir):
    weir.settings("")
    bodies = [f"{n:01000}" for n in range(3000)]
    weir.put_lines("Q", bodies)
    browser = weir.spawn("browse", "Q", "--all", "--lines", stdout=subprocess.PIPE)
    start = browser.stdout.readline()
    weir.run()
    assert (start + browser.stdout.read()).decode().split() == bodies


def test_a_killed_client_is_backed_out(weir):
    weir.put("Q", "x" * (1 << 20))
    getter = weir.spawn("get", "Q", stdout=subprocess.PIPE)
    getter.stdout.read(1)
    getter.kill()
    wait_until(lambda: weir.depth("Q") == 1)
    assert weir.only("Q").mqmd["BackoutCount"] == 1


def test_a_client_that_is_killed_while_it_waits_takes_nothing(weir):
    weir.flow(PASS_THROUGH, "in > OUT")
    server = weir.start()
    getter = weir.spawn("get", "OUT", "--wait", "1m")
    wait_until(lambda: weir.queues()["OUT"]["readers"] == 1)
    getter.kill()
    wait_until(lambda: weir.queues()["OUT"]["readers"] == 0)
    weir.put("OUT", "later")
    assert weir.only("OUT").mqmd["BackoutCount"] == 0
    server.stop()


def test_a_client_that_is_killed_halfway_through_sending_puts_nothing(weir):
    weir.flow(PASS_THROUGH, "in > OUT")
    server = weir.start()
    putter = weir.spawn("put", "OUT", "--lines", stdin=subprocess.PIPE, bufsize=0)
    putter.stdin.write(b"whole\n")
    wait_until(lambda: weir.bodies("OUT") == ["whole"])
    server.process.send_signal(signal.SIGSTOP)
    putter.stdin.write(b"x" * (8 << 20) + b"\n")  # more than a socket holds
    waits_in = pathlib.Path(f"/proc/{putter.pid}/wchan")
    wait_until(lambda: "send" in waits_in.read_text())
    putter.kill()
    putter.wait()
    server.process.send_signal(signal.SIGCONT)
    weir.put("OUT", "next")
    server.stop()
    assert weir.bodies("OUT") == ["whole", "next"]


def test_forty_commands_race_a_server_to_make_the_store(weir):
    weir.flow(PASS_THROUGH, "in > OUT")
    putters = []
    for n in range(40):
        if n == 20:
            server = weir.start(ready=False)
        weir.write(f"{n}.txt", str(n))
        putters.append(weir.spawn("put", "IN", "--create", f"{n}.txt"))
    assert [putter.wait(60) for putter in putters] == [0] * 40
    wait_until(lambda: weir.depth("OUT") == 40)
    server.stop()
    assert sorted(map(int, weir.bodies("OUT"))) == list(range(40))


def test_commands_and_servers_can_start_in_any_order(weir):
    weir.flow(PASS_THROUGH, "in > OUT")
    weir.shell("""
        for writer in 1 2 3 4; do
            (for n in $(seq 15); do echo $writer-$n | weir put IN --lines --create; done) &
            writers+=($!)
        done
        for n in $(seq 8); do weir run . --until-idle; done
        for pid in "${writers[@]}"; do wait "$pid"; done""")
    weir.run()
    delivered = weir.bodies("OUT")
    for writer in "1234":
        assert [b for b in delivered if b[0] == writer] == [f"{writer}-{n}" for n in range(1, 16)]


def test_twenty_kills_under_load_lose_and_duplicate_nothing(weir):
    weir.flow('<MQInput name="in" queue="IN" domain="XML"/>'
              '<MQGet name="get" queue="SIDE" location="Root.XML.A.Data" dataType="String"'
              ' selectByCorrelId="true"/>' + outputs("MIDDLE", "COPY"),
              "in > get > MIDDLE > COPY", name="enrich")
    weir.flow('<MQInput name="in" queue="MIDDLE" domain="XML"/>'
              '<Compute name="c">Root.XML.A.Twice = Root.XML.A.Data * 2</Compute>'
              + outputs("OUT"), "in > c > OUT", name="double")
    chance = random.Random(2)
    total = kills_under_load = 0
    while kills_under_load < 20:
        assert total < 2_000_000, "the kills keep missing the load"
        if total == 0 or weir.depth("IN") < 4000:
            for queue, body in (("SIDE", "{}"), ("IN", "<A><Id>{}</Id></A>")):
                lines = (json.dumps({"MQMD": {"CorrelId": str(n)}, "body": body.format(n)})
                         for n in range(total, total + 8000))
                weir("put", queue, "--json", "--create", stdin="\n".join(lines))
            total += 8000
        server = weir.start()
        time.sleep(chance.uniform(0, 0.02))
        server.kill()
        kills_under_load += weir.depth("IN") > 0
    weir.run()

    def lines(queue):
        return weir("get", queue, "--all", "--lines").out.splitlines()

    enriched = [f"<A><Id>{n}</Id><Data>{n}</Data></A>" for n in range(total)]
    assert lines("COPY") == enriched
    assert lines("OUT") == [body.replace("</A>", f"<Twice>{2 * n}</Twice></A>")
                            for n, body in enumerate(enriched)]
    assert all(queue["depth"] == 0 for queue in weir.queues().values())


def test_an_acknowledged_put_survives_a_kill(weir):
    weir.flow(PASS_THROUGH, "in > OUT")
    for n in range(5):
        server = weir.start()
        weir.put("IN", str(n), MsgId=n)
        server.kill()
    weir.run()
    assert [m.mqmd["MsgId"] for m in weir.browse("OUT")] == [hex_id(str(n)) for n in range(5)]
