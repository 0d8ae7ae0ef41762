"""Aggregate: scatter and gather."""

import json
import random
import time

from driver import DEAD, outputs, wait_until

STATE = "WEIR.STATE.test.n"


def write_flow(weir, timeout="1h", before_stock="Local.unused = true"):
    weir.flow(f"""<MQInput name="in" queue="IN" domain="XML" instances="2"/>
        <MQInput name="replies" queue="REPLIES" domain="XML" instances="2"/>
        <Aggregate name="n" timeout="{timeout}"/>
        <MQOutput name="price" queue="PRICE" request="true" replyToQueue="REPLIES"/>
        <Compute name="check">{before_stock}</Compute><Discard name="skip"/>
        <MQOutput name="stock" queue="STOCK" request="true" replyToQueue="REPLIES"/>
        <Compute name="all">Root.XML.Q["@got"] = Local.Aggregate.Received
            Root.XML.Q["@price"] = Local.Replies.price.R
            Root.XML.Q["@stock"] = Local.Replies.stock.R</Compute>
        <wire from="replies" to="n.reply"/>""" + outputs("OUT", "UNKNOWN"),
              "in > n.request > price, n.request > check > stock, check.failure > skip, "
              "n > all > OUT, n.timeout > all, n.unknown > UNKNOWN")


def reply(weir, request, text):
    weir.put("REPLIES", f"<R>{text}</R>", CorrelId=request.mqmd["MsgId"])


def begin(weir, **settings):
    write_flow(weir, **settings)
    weir.put("IN", "<Q/>", ReplyToQ="CALLER")
    weir.run()


def test_the_message_goes_on_with_its_replies_in_any_order(weir):
    begin(weir)
    reply(weir, weir.only("STOCK"), "5")
    reply(weir, weir.only("PRICE"), "9.50")
    weir.run()
    done = weir.only("OUT")
    assert (done.body, done.mqmd["ReplyToQ"]) == ('<Q got="2" price="9.50" stock="5"/>', "CALLER")
    assert weir.depth(STATE) == 0


def test_killed_halfway_it_completes_exactly_once(weir):
    begin(weir)
    server = weir.start()
    reply(weir, weir.only("PRICE"), "1")
    wait_until(lambda: weir.depth("REPLIES") == 0)
    server.kill()
    reply(weir, weir.only("STOCK"), "2")
    weir.run()
    weir.run()
    assert weir.bodies("OUT") == ['<Q got="2" price="1" stock="2"/>']
    assert (weir.depth("PRICE"), weir.depth("STOCK"), weir.depth(STATE)) == (1, 1, 0)


def test_many_aggregations_survive_kills_at_any_moment(weir):
    write_flow(weir)
    for service in ("PRICE", "STOCK"):
        weir.flow(f"""<MQInput name="in" queue="{service}" domain="XML"/><MQReply name="r"/>
            <Compute name="c">Root.XML = {{R = tostring(Root.XML.Q)}}</Compute>""",
                  "in > c > r", name=service)
    weir.put_lines("IN", [f"<Q>{n}</Q>" for n in range(5000)])
    chance = random.Random(7)
    for _ in range(6):
        server = weir.start()
        time.sleep(chance.uniform(0, 0.06))
        server.kill()
    weir.run()
    assert sorted(weir.bodies("OUT")) == sorted(
        f'<Q got="2" price="{n}" stock="{n}">{n}</Q>' for n in range(5000))
    assert [weir.depth(queue) for queue in (STATE, "UNKNOWN", DEAD)] == [0, 0, 0]


def test_a_timeout_has_the_replies_so_far_and_a_late_reply_is_unknown(weir):
    write_flow(weir, timeout="1s")
    weir.flow('<MQInput name="in" queue="PRICE" domain="XML"/><MQReply name="r"/>'
              '<Compute name="c">Root.XML = {R = 1}</Compute>', "in > c > r", name="price")
    server = weir.start()
    weir.put("IN", "<Q/>")
    wait_until(lambda: weir.depth("OUT") > 0)
    reply(weir, weir.only("STOCK"), "late")
    wait_until(lambda: weir.depth("UNKNOWN") > 0)
    server.stop()
    assert (weir.bodies("OUT"), weir.depth(STATE)) == (['<Q got="1" price="1"/>'], 0)


def test_a_repeated_or_foreign_reply_is_unknown(weir):
    begin(weir)
    reply(weir, weir.only("PRICE"), "same")
    reply(weir, weir.only("PRICE"), "same")
    weir.put("REPLIES", "<R>foreign</R>")
    weir.run()
    assert sorted(weir.bodies("UNKNOWN")) == ["<R>foreign</R>", "<R>same</R>"]
    assert weir.depth("OUT") == 0


def test_only_requests_that_were_sent_are_awaited(weir):
    begin(weir, before_stock='error("no stock service")')
    reply(weir, weir.only("PRICE"), "1")
    weir.run()
    assert weir.bodies("OUT") == ['<Q got="1" price="1"/>']


def test_no_request_leaves_if_the_message_fails(weir):
    weir.flow("""<MQInput name="in" queue="IN"/><Aggregate name="n"/><Throw name="t" text="no"/>
        <MQOutput name="ask" queue="ASK" request="true" replyToQueue="REPLIES"/>""",
              "in > n.request > ask > t")
    weir.put("IN", "x")
    weir.run()
    assert [weir.depth(queue) for queue in ("ASK", STATE, DEAD)] == [0, 0, 1]


def test_a_reply_that_does_not_parse_leaves_its_request_open(weir):
    begin(weir)
    bad = {"MQMD": {"CorrelId": weir.only("PRICE").mqmd["MsgId"]}, "body": "<R>"}
    weir("put", "REPLIES", "--json", stdin=json.dumps(bad))
    weir.run()
    reply(weir, weir.only("PRICE"), "1")
    reply(weir, weir.only("STOCK"), "2")
    weir.run()
    assert (weir.bodies(DEAD), weir.depth("OUT")) == (["<R>"], 1)
