"""What an HTTP client is told, and when: commits, syncs, errors, timeouts, stops and kills."""

import http.client
import pathlib
import re
import socket
import struct
import subprocess
import threading
import time

import pytest

from driver import DEAD, outputs, wait_until
from http_site import Call, Site, read, replying

REPLY = '<HTTPReply name="reply"/>'
SAY = '<Compute name="say">weir.log("ran " .. Root.BLOB)</Compute>'


def listening(attributes=""):
    return f'<HTTPInput name="in" path="/" {attributes}/>'


def gated(weir, attributes=""):
    """Each request holds its instance until there is a message on GATE."""
    weir.flow(listening(attributes) + SAY + REPLY + outputs("OUT") +
              '<MQGet name="gate" queue="GATE" wait="1m" location="Local.Gate"/>'
              '<Discard name="no"/>',
              "in > say > gate > OUT > reply, gate.nomessage > no")


def bridged(weir, attributes=""):
    """Requests go to ASKED, and what is put on ANSWERS replies."""
    weir.flow(listening(attributes) + outputs("ASKED"), "in > ASKED", "ask")
    weir.flow('<MQInput name="in" queue="ANSWERS"/>' + REPLY, "in > reply", "answer")


def asked_ids(weir, count):
    wait_until(lambda: weir.depth("ASKED") == count)
    return {message.body: message.mqmd["MsgId"] for message in weir.browse("ASKED")}


def test_no_reply_precedes_the_sync_and_clients_share_it(weir):
    source = pathlib.Path(__file__).parent / "plugins" / "held_sync.c"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", weir.folder / "held.so"], check=True)
    weir.environment["LD_PRELOAD"] = str(weir.folder / "held.so")
    weir.environment["ASAN_OPTIONS"] += ":verify_asan_link_order=0"
    weir.flow(listening() + outputs("OUT") + REPLY + SAY + '<Discard name="end"/>',
              "in > reply > OUT > say > end")
    site = Site(weir)
    assert site.ask("/", "first").status == 200

    weir.write("hold", "")
    weir.write("syncs", "")
    calls = [site.send(str(number)) for number in range(64)]
    site.await_log("ran ", 65)
    site.catch_up()
    assert not any(call.is_answered for call in calls)
    (weir.folder / "hold").unlink()
    assert [call.response().text for call in calls] == [str(number) for number in range(64)]
    assert 1 <= len((weir.folder / "syncs").read_text()) <= 4
    site.server.stop()


def test_a_kill_loses_no_acknowledged_request(weir):
    weir.flow(listening('instances="2"') + outputs("OUT") + REPLY, "in > OUT > reply")
    site = Site(weir)
    acknowledged = []

    def keep_asking(client):
        connection = site.connect()
        try:
            for number in range(100_000):
                connection.request("POST", "/", f"{client}-{number}")
                acknowledged.append(read(connection.getresponse()).text)
        except (OSError, http.client.HTTPException):
            pass

    clients = [threading.Thread(target=keep_asking, args=(client,)) for client in range(8)]
    for client in clients:
        client.start()
    wait_until(lambda: len(acknowledged) > 500)
    site.server.kill()
    for client in clients:
        client.join()
    kept = weir.bodies("OUT")
    assert set(acknowledged) <= set(kept) and len(kept) == len(set(kept))


def test_an_uncaught_error_undoes_the_put_and_the_reply(weir):
    weir.flow(listening() + outputs("OUT") + REPLY + '<Compute name="c">error("inner")</Compute>',
              "in > OUT > reply > c")
    site = Site(weir)
    failed = site.ask("/", "a")
    request_id = re.fullmatch(r"request (\w{48}) failed, and was rolled back\n", failed.text)[1]
    assert failed.status == 500
    assert any(request_id in line and "inner" in line for line in site.server.log.splitlines())
    assert weir.depth("OUT") == weir.depth(DEAD) == 0
    site.server.stop()


def test_the_first_reply_that_is_not_undone_wins(weir):
    replies = "".join(f'<HTTPReply name="r{code}" status="{code}"/>' for code in (201, 202, 203))
    weir.flow(listening() + replies + '<TryCatch name="t"/><Compute name="c">error("x")</Compute>',
              "in > t, t.try > r201 > c, t.catch > r202 > r203")
    site = Site(weir)
    assert site.ask().status == 202
    site.server.stop()
    assert re.findall(r"the (\d+) reply .* was dropped", site.server.log) == ["203"]


def test_a_full_queue_gets_503(weir):
    weir.flow(listening() + outputs("OUT") + REPLY, "in > OUT > reply")
    site = Site(weir, settings='<queue name="OUT" maxDepth="1"/>')
    assert site.ask("/", "a").status == 200
    refused = site.ask("/", "b")
    assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
    assert "OUT" not in refused.text
    assert weir("get", "OUT").out == "a"
    assert site.ask("/", "c").status == 200
    site.server.stop()


def test_another_flow_replies_in_any_order_and_no_instance_is_held(weir):
    bridged(weir)
    site = Site(weir)
    calls = {body: site.send(body) for body in "abc"}
    ids = asked_ids(weir, 3)
    for body in "cab":
        assert not calls[body].is_answered
        weir.put("ANSWERS", body.upper(), CorrelId=ids[body])
        assert calls[body].response().text == body.upper()
    site.server.stop()


def test_a_late_reply_is_logged_and_its_flow_goes_on(weir):
    bridged(weir, 'timeout="500ms"')
    site = Site(weir)
    timed_out = site.ask("/", "a")
    request_id = asked_ids(weir, 1)["a"]
    assert timed_out.status == 504 and request_id in timed_out.text
    weir.put("ANSWERS", "late", CorrelId=request_id)
    site.await_log(f"the 200 reply to request {request_id} was dropped")
    assert weir.depth("ANSWERS") == weir.depth(DEAD) == 0

    weir.put("ANSWERS", "to no one")
    wait_until(lambda: weir.depth(DEAD) == 1)
    assert "there is no request to reply to" in weir.only(DEAD).cause
    site.server.stop()


def test_a_request_that_timed_out_while_waiting_never_runs(weir):
    gated(weir, 'timeout="500ms"')
    site = Site(weir)
    running = site.send("first")
    site.await_log("ran first")
    waiting = site.ask("/", "second")
    assert waiting.status == 504 and "nothing was done" in waiting.text
    assert "its outcome is unknown" in running.response().text
    weir.put_lines("GATE", ["1", "2", "3"])
    site.send("third")
    wait_until(lambda: weir.depth("OUT") == 2)
    assert weir.bodies("OUT") == ["first", "third"]
    site.server.stop()


def reset(call):
    call.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    call.socket.close()


def test_a_request_runs_even_if_its_client_has_gone(weir):
    gated(weir)
    site = Site(weir)
    call = site.send("a")
    site.await_log("ran a")
    reset(call)
    weir.put("GATE", "1")
    site.await_log("was dropped: the client has gone")
    assert weir.bodies("OUT") == ["a"]
    site.server.stop()


def test_so_does_one_whose_client_goes_before_its_connection_is_suspended(weir):
    """A reset that overtakes the reading of its request leaves nothing to run."""
    gated(weir)
    site = Site(weir)
    count = 40
    for step in range(count):
        call = site.send("a")
        time.sleep(step * 0.00005)
        reset(call)
    site.catch_up()
    weir.put_lines("GATE", ["1"] * (count + 1))
    assert site.ask("/", "last").status == 200
    *ran, last = weir.bodies("OUT")
    assert set(ran) == {"a"} and last == "last"
    site.await_log("was dropped: the client has gone")
    site.server.stop()


@pytest.mark.parametrize("attributes, listener", [
    ('maxWaiting="1"', ""),
    ('maxBodySize="40KiB"', 'maxBufferedSize="64KiB"'),
])
def test_waiting_requests_are_bounded(weir, attributes, listener):
    gated(weir, attributes)
    site = Site(weir, listener)
    body = "x" * 25_000
    calls = [site.send(body)]
    site.await_log("ran x")
    calls.append(site.send(body))
    for _ in range(3):
        site.catch_up()
    assert site.ask("/", body).status == 503
    weir.put_lines("GATE", ["1", "2", "3"])
    assert [call.response().status for call in calls] == [200, 200]
    assert site.ask("/", body).status == 200
    site.server.stop()


def test_slow_clients_hold_up_no_one(weir):
    replying(weir)
    site = Site(weir)
    slow = [Call(site.port, "POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 2", b"a")
            for _ in range(200)]
    unread = site.send("x" * 10_000_000)
    assert site.ask("/", "quick").text == "quick"
    for call in slow:
        call.socket.sendall(b"b")
    assert {call.response().text for call in slow} == {"ab"}
    assert len(unread.response().body) == 10_000_000
    site.server.stop()


def test_a_stop_answers_the_running_and_the_waiting(weir):
    gated(weir)
    site = Site(weir)
    running = site.send("first")
    site.await_log("ran first")
    waiting = site.send("second")
    site.catch_up()
    site.server.stop()
    assert (running.response().status, waiting.response().status) == (503, 503)
    assert weir.depth("OUT") == 0 and "ran second" not in site.server.log


def test_a_stop_waits_a_moment_for_replies_from_another_flow(weir):
    bridged(weir)
    site = Site(weir)
    answered, unanswered = site.send("a"), site.send("b")
    ids = asked_ids(weir, 2)
    site.server.process.terminate()
    site.await_log("stopping")
    weir.put("ANSWERS", "just in time", CorrelId=ids["a"])
    assert answered.response().text == "just in time"
    assert site.ask("/", "c").status == 503
    assert unanswered.response().status == 504
    assert site.server.process.wait() == 0
