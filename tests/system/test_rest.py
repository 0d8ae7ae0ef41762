"""IBM's messaging REST paths."""

import concurrent.futures
import json
import socket
import struct

import pytest
from admin_site import AdminSite, Answer
from driver import hex_id, outputs, wait_until

USUAL = {"ibm-mq-rest-csrf-token": "", "Content-Type": "text/plain"}


@pytest.fixture
def site(weir):
    weir.flow('<MQInput name="in" queue="IN"/>' + outputs("Q"), "in > Q")
    site = AdminSite(weir)
    site.manager = site.get("/api/status").json["queueManager"]
    return site


def path(site, rest="message", queue="Q", version=3):
    return f"/ibmmq/rest/v{version}/messaging/qmgr/{site.manager}/queue/{queue}/{rest}"


def put(site, body, headers=None, status=201, **place):
    return site.post(path(site, **place), body, headers={**USUAL, **(headers or {})}, status=status)


def get(site, query="", status=200, **place):
    return site.request("DELETE", path(site, "message" + query, **place), headers=USUAL,
                        status=status)


def state(site):
    [queue] = [each for each in site.get("/api/queues").json["queues"] if each["name"] == "Q"]
    return queue["depth"], queue["inFlight"], queue["readers"]


def begin_waiting(site):
    connection = site.send("DELETE", path(site, "message?wait=50000"), headers=USUAL)
    wait_until(lambda: state(site) == (0, 0, 1))
    return connection


@pytest.mark.parametrize("version, prefix", [(1, ""), (2, ""), (3, "ID:")])
def test_put_list_browse_and_get(weir, site, version, prefix):
    correlation = prefix + hex_id("C")
    put(site, "first", version=version)
    made = put(site, "é", version=version, headers={
        "ibm-mq-md-correlationId": correlation, "ibm-mq-md-expiry": "600000",
        "ibm-mq-md-persistence": "nonPersistent", "ibm-mq-md-replyTo": "R@OTHER",
    }).headers["ibm-mq-md-messageId"]
    first, second = weir.browse("Q")
    assert first.mqmd["Persistence"] == 1 and made == prefix + second.mqmd["MsgId"]

    assert site.get(path(site, "messagelist", version=version)).json["messages"] == [
        {"messageId": prefix + first.mqmd["MsgId"], "format": "MQSTR"},
        {"messageId": made, "correlationId": correlation, "format": "MQSTR"}]
    assert len(site.get(path(site, "messagelist?limit=1", version=version)).json["messages"]) == 1
    assert site.get(path(site, f"message?messageId={made}", version=version)).text == "é"

    got = get(site, f"?correlationId={correlation}", version=version)
    assert got.text == "é" and got.headers["Content-Type"] == "text/plain;charset=utf-8"
    assert [got.headers[f"ibm-mq-md-{name}"] for name in
            ["messageId", "correlationId", "persistence", "replyTo", "priority"]] == [
        made, correlation, "nonPersistent", "R@OTHER", "0" if prefix else None]
    assert 500_000 < int(got.headers["ibm-mq-md-expiry"]) <= 600_000
    assert get(site, version=version).headers["ibm-mq-md-expiry"] == "unlimited"
    assert get(site, "?wait=1", status=204, version=version).body == b""
    wait_until(lambda: state(site) == (0, 0, 0))


def test_an_applications_own_correlation_id(site):
    ids = ["order-1", "x" * 24 + "a", "x" * 24 + "b", "x" * 24]
    for each in ids:
        put(site, each, {"ibm-mq-md-correlationId": each})
    for each in reversed(ids):
        got = get(site, f"?correlationId={each}")
        assert got.text == got.headers["ibm-mq-md-correlationId"] == each
        assert "ibm-mq-usr" not in got.headers


def test_properties_from_repeated_headers(weir, site):
    given = ['s;"a,b;c";string', "t;true;boolean, b;-128;byte", "n;5;long,f;+.10;float"]
    connection = site.connect()
    connection.putrequest("POST", path(site))
    for name, value in [*USUAL.items(), ("Authorization", f"Bearer {site.token}"),
                        ("ibm-mq-md-priority", "7"), *(("ibm-mq-usr", each) for each in given)]:
        connection.putheader(name, value)
    connection.endheaders()
    assert connection.getresponse().status == 201
    assert weir.only("Q").properties == {"s": "a,b;c", "t": True, "b": -128, "n": 5, "f": 0.1}
    got = get(site).headers
    assert got["ibm-mq-md-priority"] == "7"
    assert got["ibm-mq-usr"] == 's;"a,b;c";string,t;true;boolean,b;-128;byte,n;5;long,f;0.1;float'


def test_text_from_a_message_stays_inside_its_header(weir, site):
    properties = {"a;b,c": '";string,x;"\r\nSet-Cookie: 1\\'}
    weir("put", "Q", "--json", stdin=json.dumps(
        {"MQMD": {"ReplyToQ": "R\r\nSet-Cookie: 2"}, "Properties": properties, "body": ""}))
    got = get(site).headers
    assert "Set-Cookie" not in got
    put(site, "", {"ibm-mq-usr": got["ibm-mq-usr"]})
    assert weir.only("Q").properties == properties


def test_character_sets_and_encoded_names(weir, site):
    weir.put("A/B%", "é".encode("cp500"), CodedCharSetId=500)
    put(site, b"\xfc", {"Content-Type": 'Text/XML; charset="ISO-8859-1"'}, queue="A%2FB%25")
    assert [get(site, queue="A%2FB%25").text for _ in range(2)] == ["é", "ü"]


def test_a_message_that_cannot_be_sent_stays(weir, site):
    weir.put("Q", b"\xff")
    assert get(site, status=501).json["error"][0]["reasonCode"] == 2110
    assert weir.only("Q").mqmd["BackoutCount"] == 0
    weir.put("LONG", "x", **{"Properties.p": "x" * 40_000})
    assert "properties" in get(site, queue="LONG", status=501).json["error"][0]["message"]
    assert get(site, queue="LONG", version=2).text == "x"


def test_refusals(weir, site):
    weir("mqsc", stdin="DEFINE QLOCAL(SHUT) PUT(DISABLED) GET(DISABLED)\n"
                       "DEFINE QLOCAL(FULL) MAXDEPTH(0)")
    for headers, status, cause in [
        ({"ibm-mq-rest-csrf-token": None}, 401, "csrf"),
        ({"Content-Type": "image/png"}, 415, "Content-Type"),
        ({"ibm-mq-md-expiry": "-1"}, 400, "expiry"),
        ({"ibm-mq-md-priority": "10"}, 400, "priority"),
        ({"ibm-mq-md-persistence": "yes"}, 400, "persistence"),
        ({"ibm-mq-md-correlationId": "ID:12"}, 400, "48"),
        ({"ibm-mq-md-replyTo": "a b"}, 400, "replyTo"),
        ({"ibm-mq-usr": "a;128;byte"}, 400, "does not fit"),
        ({"ibm-mq-usr": "a;1"}, 400, "name;value;type"),
    ]:
        assert cause in put(site, "x", headers, status).json["error"][0]["message"]
    put(site, b"\xff", status=415)
    put(site, "x", version=4, status=404)
    for queue, status, reason in [("NONE", 404, 2085), ("SHUT", 405, 2051), ("FULL", 500, 2053)]:
        [error] = put(site, "x", queue=queue, status=status).json["error"]
        assert (error["type"], error["completionCode"], error["reasonCode"]) == ("rest", 2, reason)
    get(site, queue="SHUT", status=405)
    assert put(site, "x", queue="SHUT", status=405).headers["Allow"] == "DELETE, GET"
    for target, allowed in [(path(site, "message", "SHUT"), "POST, DELETE, GET"),
                            ("/api/status", "GET"), ("/metrics", "GET")]:
        assert site.request("PUT", target, status=405).headers["Allow"] == allowed
    assert site.get(path(site, "messagelist", "SHUT")).json == {"messages": []}
    site.manager = "OTHER"
    assert put(site, "x", status=404).json["error"][0]["reasonCode"] == 2058
    assert weir.depth("Q") == 0


def test_a_waiting_get_takes_what_a_flow_puts(site):
    connection = begin_waiting(site)
    put(site, "x", queue="IN")
    assert Answer(connection.getresponse()).text == "x"


def test_a_client_that_leaves_while_it_waits_takes_nothing(weir, site):
    begin_waiting(site).close()
    wait_until(lambda: state(site) == (0, 0, 0))
    begin_waiting(site).close()
    put(site, "x")
    wait_until(lambda: state(site) == (1, 0, 0))
    assert weir.only("Q").mqmd["BackoutCount"] == 0


@pytest.mark.parametrize("who_leaves", ["client", "server"])
def test_a_reply_that_breaks_off_takes_nothing(weir, site, who_leaves):
    weir("mqsc", stdin="ALTER QLOCAL(Q) MAXMSGL(104857600)")
    body = "x" * 24_000_000  # more than the sockets can hold
    put(site, body)
    connection = site.send("DELETE", path(site), headers=USUAL)
    assert connection.sock.recv(12) == b"HTTP/1.1 200"
    assert state(site) == (0, 1, 0)
    if who_leaves == "server":
        site.server.kill()
    else:
        connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        connection.close()
        wait_until(lambda: state(site) == (1, 0, 0))
    assert weir("get", "Q").out == body


def test_a_stop_ends_a_wait(site):
    connection = begin_waiting(site)
    site.server.stop()
    assert connection.getresponse().status == 503


def test_competing_clients_get_each_message_once(weir, site):
    bodies = [str(number) for number in range(200)]
    weir.put_lines("Q", bodies)
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(lambda _: get(site).text, bodies), key=int) == bodies
    site.server.stop()
    assert weir.depth("Q") == 0
