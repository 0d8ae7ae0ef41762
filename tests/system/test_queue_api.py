"""The queue side of the admin API."""

import base64
import json
import random
import time
import urllib.parse

import pytest
from admin_site import AdminSite
from driver import DEAD, hex_id, outputs, wait_until

MIB = 1024 * 1024


def serve(weir):
    weir.flow('<MQInput name="in" queue="IN"/>' + outputs("OUT"), "in > OUT")
    return AdminSite(weir)


@pytest.fixture
def site(weir):
    return serve(weir)


def path(queue, rest):
    return f"/api/queues/{urllib.parse.quote(queue, safe='')}/{rest}"


def queues(site, query=""):
    return {queue["name"]: queue for queue in site.get("/api/queues" + query).json["queues"]}


def page(site, queue, query=""):
    return site.get(path(queue, "messages" + query)).json


def detail(site, queue, query=""):
    token = page(site, queue)["messages"][-1]["token"]
    return site.get(path(queue, f"messages/{token}{query}")).json


def put_json(weir, queue, messages):
    weir("put", queue, "--create", "--json", stdin="\n".join(map(json.dumps, messages)))


def milliseconds():
    return time.monotonic() * 1000


def test_the_list_is_that_of_the_command(weir, site):
    weir.put("A/B%C", "x")
    listed, printed = queues(site), weir.queues()
    for queue in [*listed.values(), *printed.values()]:
        assert queue.pop("oldestAgeMilliseconds") == 0 or queue["depth"] == 1
    assert listed == printed and listed["A/B%C"]["depth"] == 1
    assert weir("queues").out.split("\n")[0].split()[-1] == "OLDEST"


def test_oldest_age_counts_from_arrival_through_priorities_and_restarts(weir):
    before = milliseconds()
    weir.put("Q", "old", Priority=1, PutDate="19990101", PutTime="00000000")
    after = milliseconds()
    site = serve(weir)
    before_second = milliseconds()
    weir.put("Q", "new", Priority=9)
    site.server.kill()
    site = serve(weir)
    rounding = 5

    least = milliseconds() - after
    age = queues(site)["Q"]["oldestAgeMilliseconds"]
    assert least - rounding <= age <= milliseconds() - before + rounding
    weir("get", "Q", "--match", "Priority=1")
    assert weir.queues()["Q"]["oldestAgeMilliseconds"] <= milliseconds() - before_second + rounding
    weir("get", "Q")
    assert queues(site)["Q"]["oldestAgeMilliseconds"] == 0


def test_history_begins_with_the_depth_at_the_start(weir):
    weir.put_lines("A/B", "abc")
    site = serve(weir)
    history = site.get(path("A/B", "history")).json
    assert set(history["depths"]) == {3} and history["intervalMilliseconds"] == 5000
    assert abs(history["endTime"] - time.time() * 1000) < 60_000
    assert set(queues(site, "?history=true")["A/B"]["recentDepths"]) == {3}
    assert "recentDepths" not in queues(site)["A/B"]
    site.get(path("NONE", "history"), status=404)


def test_pages_and_tokens_agree_with_a_browse_after_scattered_gets(weir):
    chance = random.Random(6)
    put_json(weir, "Q", [
        {"MQMD": {"Priority": chance.choice([0, 0, 4, 9]), "CorrelId": chance.choice("abc")},
         "body": str(number)} for number in range(12_000)])
    site = serve(weir)
    gone = page(site, "Q", "?limit=1000")["next"]
    weir("get", "Q", "--all", "--match", "CorrelId=a")
    weir("get", "Q", "--count", 3000)
    found = [page(site, "Q", f"?limit=700&after={gone}")]
    while "next" in found[-1]:
        found.append(page(site, "Q", f"?limit=700&after={found[-1]['next']}"))
    messages = [message for each in found for message in each["messages"]]
    assert [message["preview"] for message in messages] == weir.bodies("Q")
    for message in chance.sample(messages, 30):
        shown = site.get(path("Q", f"messages/{message['token']}")).json
        assert shown["text"] == message["preview"]
    site.get(path("Q", f"messages/{gone}"), status=404)


def test_a_full_last_page_has_no_next(weir, site):
    weir.put_lines("Q", "ab")
    assert "next" not in page(site, "Q", "?limit=2") and "next" in page(site, "Q", "?limit=1")
    assert page(site, "OUT") == {"messages": []}


@pytest.mark.parametrize("is_cached", [True, False])
def test_large_bodies_are_cut_between_characters(weir, is_cached):
    body = "€" * MIB
    site = serve(weir) if is_cached else None
    weir.put("Q", body)
    site = site or serve(weir)
    [summary] = page(site, "Q")["messages"]
    assert (summary["length"], summary["preview"]) == (3 * MIB, body[:66])
    shown = detail(site, "Q")
    assert base64.b64decode(shown["bodyBase64"]) == body.encode()[:MIB]
    assert shown["isCut"] and shown["text"] == body[:MIB // 3]
    weir.put("Q", "[" + " " * 8 * MIB + "]")
    assert "over 8 MiB" in detail(site, "Q")["treeError"]


def test_a_body_is_shown_in_its_domain(weir, site):
    weir.put("Q", '<a xmlns="u" id="1"><b>é</b><b x="y"/></a>'.encode("cp500"), CodedCharSetId=500)
    shown = detail(site, "Q")
    assert shown["domain"] == "XML" and "é" in shown["text"] and not shown["isCut"]
    assert shown["tree"]["children"] == [{"name": "a", "children": [
        {"name": "@id", "value": "1"}, {"name": "b", "value": "é"},
        {"name": "b", "children": [{"name": "@x", "value": "y"}]}]}]
    assert "tree" not in detail(site, "Q", "?domain=json")

    weir.put("Q", '\ufeff {"n":[1.50,null]}')
    assert detail(site, "Q")["tree"] == {"name": "JSON", "children": [{"name": "n", "children": [
        {"name": "[1]", "value": "1.50"}, {"name": "[2]", "value": "null"}]}]}

    weir.put("Q", "id,name\r\n7,Ann\r\n")
    shown = detail(site, "Q")
    assert shown["domain"] == "CSV"
    assert {"name": "name", "value": "Ann"} in shown["tree"]["children"][0]["children"]

    weir.put("Q", b"\xff\x00")
    shown = detail(site, "Q")
    assert (shown["domain"], shown["bodyBase64"]) == ("BLOB", "/wA=") and "text" not in shown

    weir.put("Q", "<a>")
    assert detail(site, "Q")["treeError"]


def test_a_tree_is_bounded(weir, site):
    weir.put("Q", json.dumps(list(range(6000))))
    tree = detail(site, "Q")["tree"]
    assert tree["isCut"] and len(tree["children"]) == 4999
    weir.put("Q", "[" * 200 + "]" * 200)
    tree = detail(site, "Q")["tree"]
    for _ in range(50):
        [tree] = tree["children"]
    assert tree == {"name": "[1]", "isCut": True}


def test_a_put_reaches_a_flow_and_survives_a_crash(weir, site):
    message = {"MQMD": {"CorrelId": "C"}, "Properties": {"n": 1}, "body": "hi"}
    made = site.post(path("IN", "messages"), json.dumps(message), status=201).json
    site.server.kill()
    weir.run()
    got = weir.only("OUT")
    assert (got.body, got.properties, got.mqmd["Format"]) == ("hi", {"n": 1}, "MQSTR")
    assert (got.mqmd["MsgId"], got.mqmd["CorrelId"]) == (made["MsgId"], hex_id("C"))


def test_requeue_by_token_and_all(weir, site):
    cause = {"weir.sourceQueue": "IN", "weir.cause": "x"}
    put_json(weir, DEAD, [{"Properties": cause, "body": body} for body in "abcd"])
    weir.put(DEAD, "stray")
    tokens = [message["token"] for message in page(site, DEAD)["messages"]]
    chosen = path(DEAD, f"requeue?token={tokens[2]}&token={tokens[0]}")
    assert site.post(chosen).json == {"requeued": 2}
    assert site.post(chosen).json == {"requeued": 0}
    refusal = site.post(path(DEAD, "requeue?all=true"), status=400).json["error"]
    assert "requeued 2" in refusal and "left 1" in refusal and "to=" in refusal
    site.post(path(DEAD, "requeue?all=true&to=NONE"), status=404)
    site.post(path(DEAD, "requeue?all=true&to=SYSTEM.DEFAULT.MODEL.QUEUE"), status=400)
    assert site.post(path(DEAD, f"requeue?token={tokens[4]}&to=IN")).json == {"requeued": 1}
    wait_until(lambda: weir.depth("OUT") == 5)
    assert weir.bodies("OUT") == ["c", "a", "b", "d", "stray"] and weir.depth(DEAD) == 0
    assert not any(message.properties for message in weir.browse("OUT"))


def test_bad_requests_name_their_cause(weir, site):
    weir.put("Q", "x")
    token = page(site, "Q")["messages"][0]["token"]
    for method, queue, rest, body, status, cause in [
        ("GET", "OUTT", "messages", None, 404, "did you mean 'OUT'"),
        ("GET", "Q", "messages?limit=0", None, 400, "limit"),
        ("GET", "Q", "messages?after=x", None, 400, "after"),
        ("GET", "Q", "messages/x", None, 400, "token"),
        ("GET", "Q", f"messages/{token}?domain=YAML", None, 400, "YAML"),
        ("POST", "Q", "messages", '{"MQMD":{"Prority":1},"body":""}', 400, "Priority"),
        ("POST", "SYSTEM.DEFAULT.MODEL.QUEUE", "messages", '{"body":""}', 400, "model"),
        ("POST", "Q", "requeue", None, 400, "all=true"),
    ]:
        assert cause in site.request(method, path(queue, rest), body, status=status).json["error"]
    assert weir.bodies("Q") == ["x"]


@pytest.mark.parametrize("persistence", [0, 1])
def test_a_token_from_before_a_crash_names_no_later_message(weir, persistence):
    weir.flow('<MQInput name="in" queue="IN"/><Throw name="no"/>', "in > no")
    site = AdminSite(weir)
    weir.put("Q", "old", Persistence=persistence)
    [old] = site.get("/api/queues/Q/messages").json["messages"]
    weir("get", "Q")
    site.server.kill()

    site = AdminSite(weir)
    weir.put("Q", "new")
    site.get(f"/api/queues/Q/messages/{old['token']}", status=404)
    site.post(f"/api/queues/Q/requeue?to=IN&token={old['token']}", status=None)
    assert weir.bodies("Q") == ["new"]
