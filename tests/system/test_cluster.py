"""Remote and cluster queues: where a put goes."""

import json

import pytest

from admin_site import AdminSite
from cluster_site import numbered
from driver import DEAD, wait_until

QUEUE = '<queue name="q1"/>'
UNUSED = '<connection name="B" url="http://127.0.0.1:1" token="t"/>'


def cluster(b, c, attributes="", more=""):
    return (f'{b.connection()}{c.connection()}<clusterQueue name="q1" {attributes}>'
            '<instance queueManager="B" weight="75"/><instance queueManager="C" weight="25"/>'
            f'{more}</clusterQueue>')


def pass_through(member, output):
    member.flow(f'<MQInput name="in" queue="IN"/><MQOutput name="out" {output}/>', "in > out")


@pytest.fixture
def trio(members):
    a, b, c = members
    return a, b.serve(QUEUE), c.serve(QUEUE)


@pytest.mark.parametrize("default, output, shares", [
    ("", 'queue="q1"', [(100, 0), (0, 100)]),
    ('bind="notFixed"', 'command="-QMN A -QN q1 -CQMN"', [(75, 25)]),
    ('bind="notFixed"', 'queue="q1" bind="onOpen"', [(100, 0), (0, 100)]),
    ('bind="onOpen"', 'queue="q1" bind="notFixed"', [(75, 25)]),
    ('bind="notFixed"', 'command="-QN q1 -CQMN C"', [(0, 100)]),
])
def test_the_node_or_else_the_queue_says_how_puts_bind(trio, default, output, shares):
    a, b, c = trio
    a.configure(cluster(b, c, default))
    pass_through(a, output)
    a.put_lines("IN", numbered(100))
    a.run()
    at_b, at_c = b.bodies("q1"), c.bodies("q1")
    assert (len(at_b), len(at_c)) in shares
    assert at_b == [body for body in numbered(100) if body not in at_c]
    assert "q1" not in a.queues()


def test_a_group_goes_whole_to_one_instance(trio):
    a, b, c = trio
    a.configure(cluster(b, c))
    pass_through(a, 'queue="q1" bind="onGroup"')
    for number in 1, 2, 3:
        lines = [json.dumps({"body": str(group), "MQMD": {
            "GroupId": f"{group + 1:048x}", "MsgSeqNumber": number,
            "MsgFlags": 16 if number == 3 else 8}}) for group in range(40)]
        a("put", "IN", "--create", "--json", stdin="\n".join(lines))
        a.run()
    at_b, at_c = b.bodies("q1"), c.bodies("q1")
    assert len(at_b) > len(at_c) > 0 and len(at_b + at_c) == 120
    assert not set(at_b) & set(at_c)


def test_segments_stay_together(trio):
    a, b, c = trio
    a.configure(cluster(b, c, 'bind="notFixed"'))
    a.run()
    a("put", "--command", "-QN q1 -PKT 16", stdin="x" * 160)
    a.run()
    whole = b if b.depth("q1") else c
    assert whole("get", "--command", "-QN q1 -CMSG").out.strip() == "x" * 160


@pytest.mark.parametrize("prefers, local", [("true", 150), ("false", 50)])
def test_a_local_instance_is_preferred_and_can_be_read(trio, prefers, local):
    a, b, c = trio
    a.serve(cluster(b, c, f'bind="notFixed" preferLocal="{prefers}"',
                    '<instance queueManager="A"/>'))
    a.put_lines("q1", numbered(150))
    assert len(a.bodies("q1")) == local
    a("put", "--command", "-QN q1 -CQMN A", stdin="here")
    assert a.bodies("q1")[-1] == "here"


def test_an_instance_that_is_down_is_passed_over_unless_pinned(trio):
    a, b, c = trio
    a.configure(cluster(b, c, 'bind="notFixed"'))
    a.run()
    b.server.stop()
    a.put_lines("q1", numbered(40))
    assert a.depth("WEIR.XMIT.B") == 30
    a("put", "--command", "-QN q1 -CQMN B", stdin="pinned")
    assert "cannot connect" in a.run(status=1)
    assert sorted(c.bodies("q1")) == sorted(numbered(40))
    a.serve().await_state(b, "down")
    a.put_lines("q1", numbered(40, 40))
    c.await_depth("q1", 80)
    b.serve()
    a.await_sent(b)
    assert b.bodies("q1") == ["pinned"]
    a.put_lines("q1", numbered(40))
    a.await_sent(b, c)
    assert b.depth("q1") > 20


def test_a_new_group_begins_at_an_instance_that_is_up(trio):
    a, b, c = trio
    b.server.stop()
    a.serve(cluster(b, c, 'bind="onGroup"')).await_state(b, "down")
    a("put", "q1", "--lines", "--set=MsgFlags=24", stdin="\n".join(numbered(40)))
    c.await_depth("q1", 40)


def test_a_message_arrives_as_it_was_put(members):
    a, b, _ = members
    b.serve('<queue name="ORDERS"/>')
    a.serve(b.connection() + '<remoteQueue name="OUT" queueManager="B" queue="ORDERS"/>')
    a("mqsc", stdin="DEFINE QALIAS(ALIAS) TARGET(OUT)")
    a.put("ALIAS", b"\xff\0", MsgId="m", CorrelId="c", Priority=7, Expiry=6000,
          **{"Properties.colour": "red"})
    b.await_depth("ORDERS", 1)
    message = b.only("ORDERS")
    assert (message.body, message.properties) == (b"\xff\0", {"colour": "red"})
    assert (message.mqmd["MsgId"][:4], message.mqmd["Priority"]) == ("6d00", 7)
    assert 0 < message.mqmd["Expiry"] <= 6000
    assert "OUT is a queue of B, so it cannot be read" in a("get", "OUT", status=1).err


def test_replies_and_reports_find_their_way_back(members):
    a, b, _ = members
    a.serve('<queue name="BACK"/>')
    b.flow('<MQInput name="in" queue="ASK"/><MQReply name="reply"/>', "in > reply")
    b.serve(a.connection())
    a.configure(b.connection() + '<queue name="BACK"/><remoteQueue name="ASK" queueManager="B"/>')
    a("deploy", ".")
    arrival_and_delivery = 0x100 | 0x800
    a.put("ASK", "question", ReplyToQ="BACK", Report=arrival_and_delivery)
    a.await_depth("BACK", 3)
    a.await_sent(b)
    assert [(each.mqmd["Feedback"], each.mqmd["PutApplName"] or each.body)
            for each in a.browse("BACK")] == [(259, "B"), (260, "B"), (0, "question")]


def test_a_request_between_namesakes_is_not_answered_to_the_wrong_one(members):
    a, b, _ = members
    b.serve(QUEUE)
    a.name = "B"
    a.serve(b.connection().replace('"B"', '"far"') + '<remoteQueue name="q1" queueManager="far"/>')
    a.put("q1", "request", ReplyToQ="BACK")
    a.put("q1", "datagram")
    b.await_depth("q1", 1)
    assert "both queue managers are named B" in b.only(DEAD).cause


def test_a_node_puts_straight_on_another_weir(members):
    a, b, _ = members
    b.serve(QUEUE)
    a.configure(b.connection())
    pass_through(a, 'connection="B" queue="{Root.Properties.to}"')
    for queue in "q1", "q2", "q1":
        a.put("IN", queue, **{"Properties.to": queue})
    a.run()
    assert b.bodies("q1") == ["q1", "q1"] and b.bodies(DEAD) == []
    assert "on B: there is no queue 'q2'" in a.only(DEAD).cause
    a.write("token", "wrong")
    a.put("IN", "waits", **{"Properties.to": "q1"})
    assert "refused the token" in a.run(status=1)
    assert a.bodies("IN") == ["waits"]


def test_a_dead_letter_of_a_connection_is_requeued_through_it(members):
    a, b, _ = members
    a.serve(b.serve(QUEUE).connection())
    a.put(DEAD, "again", **{"Properties.weir.sourceQueue": "q1", "Properties.weir.connection": "B"})
    a("requeue", DEAD, "--all")
    b.await_depth("q1", 1)
    assert b.only("q1").properties == {}


def test_a_deploy_reroutes_running_flows_and_strands_nothing(members):
    a, b, _ = members
    b.serve(QUEUE)
    pass_through(a, 'queue="q1"')
    a.serve().put("IN", "local")
    a.await_depth("q1", 1)
    a.configure(b.connection() + '<remoteQueue name="q1" queueManager="B"/>')
    a("deploy", ".")
    a.put("IN", "remote")
    a.await_depth("IN", 0)
    wait_until(lambda: a.status()["forward-to-B"]["messages"] == 1)
    assert "goes only with its <connection>" in a("undeploy", "forward-to-B", status=1).err
    a("stop", "forward-to-B")
    a.put("q1", "waiting")
    a.configure("")
    assert "WEIR.XMIT.B holds 1 message" in a("deploy", ".", status=1).err
    a("stop", "test")
    a("requeue", "WEIR.XMIT.B", "--all", "--to", "IN")
    a("deploy", ".")
    a("start", "test")
    a.await_depth("q1", 2)
    assert "WEIR.XMIT.B" not in a.queues()
    assert (a.bodies("q1"), b.bodies("q1")) == (["local", "waiting"], ["remote"])


INSTANCE = '<instance queueManager="B"/>'


@pytest.mark.parametrize("elements, problem", [
    (f'<clusterQueue name="IN">{INSTANCE}</clusterQueue>', "IN has no local instance"),
    ('<remoteQueue name="IN" queueManager="B"/>', "IN is a queue of B"),
    ('<clusterQueue name="q1"/>', "needs an <instance>"),
    (f'<clusterQueue name="q1">{INSTANCE * 2}</clusterQueue>', "instance on B already"),
    ('<clusterQueue name="q1"><instance queueManager="B" weight="0"/></clusterQueue>', "weight"),
    ('<remoteQueue name="q1" queueManager="X"/>', "no <connection> named 'X'"),
    ('<remoteQueue name="q1" queueManager="B"/>' + QUEUE, "q1 is a <queue> too"),
    ('<connection name="X" url="http://weir.example" token="t"/>', "only by https"),
])
def test_mistakes_stop_the_load(weir, elements, problem):
    weir.settings(elements + UNUSED)
    pass_through(weir, 'queue="OUT"')
    assert problem in weir("check", ".", status=1).err


def test_an_unknown_cluster_queue_manager_stops_the_start(weir):
    pass_through(weir, 'command="-QN q1 -CQMN X"')
    assert "-CQMN names 'X'" in weir.run(status=1)


def test_a_connection_is_not_mistaken_for_its_local_namesake(weir):
    weir.settings(UNUSED.replace('"B"', '"QM1"'))
    pass_through(weir, 'command="-QN q1 -CQMN QM1"')
    assert "both a <connection>" in weir.run(status=1)
    weir.put(DEAD, "", **{"Properties.weir.sourceQueue": DEAD, "Properties.weir.connection": "QM1"})
    assert "this queue manager's name too" in weir("requeue", DEAD, "--all", status=1).err


def test_another_weir_is_reached_by_verified_tls(members):
    a, b, _ = members
    b.shell("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
            "-subj /CN=B -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out b.pem")
    b.configure(QUEUE)
    far = AdminSite(b, "--http-certificate=b.pem", "--http-key=key.pem")
    route = ('<remoteQueue name="q1" queueManager="B"/>'
             f'<connection name="B" url="{far.url}" token="${{file:{far.token_file}}}" ')
    a.configure(route + "/>")
    a.run()
    a.put("q1", "secret")
    assert "cannot trust" in a.run(status=1)
    a.configure(route + 'caFile="../B/b.pem"/>')
    a.run()
    assert b.bodies("q1") == ["secret"]


def test_a_forwarder_is_not_counted_as_a_flow(weir):
    weir.settings(UNUSED + '<remoteQueue name="FAR" queueManager="B"/>')
    pass_through(weir, 'queue="FAR"')
    assert "running 1 flow on" in weir.start().log
    assert "WEIR.XMIT.B" in weir.queues()
