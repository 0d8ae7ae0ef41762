"""instances with orderBy: parallel across keys, and in order within one."""

import random
import time

from driver import DEAD, outputs, wait_until

INPUT = '<MQInput name="in" queue="IN" domain="XML" instances="4" orderBy="Root.XML.M.K"/>'


def put_numbered(weir, count, keys):
    chance = random.Random(count)
    sent = [f"<M><K>{chance.randrange(keys)}</K><N>{n}</N></M>" for n in range(count)]
    weir.put_lines("IN", sent)
    return sent


def by_key(bodies):
    return sorted(bodies, key=lambda body: body.split("</K>")[0])


def test_order_within_a_key_holds_through_retries(weir):
    weir.flow(INPUT + '<Compute name="c">assert(Root.XML.M.N % 7 > 0 or '
              'Root.MQMD.BackoutCount == 2)</Compute>' + outputs("OUT"), "in > c > OUT")
    sent = put_numbered(weir, 3000, keys=5)
    weir.run()
    assert by_key(weir.bodies("OUT")) == by_key(sent)


def test_order_within_a_key_holds_through_stops_and_kills(weir):
    weir.flow(INPUT + outputs("OUT"), "in > OUT")
    sent = put_numbered(weir, 30000, keys=3)
    for turn in range(6):
        server = weir.start()
        time.sleep(0.01)
        (server.kill if turn % 2 else server.stop)()
    weir.run()
    assert by_key(weir.bodies("OUT")) == by_key(sent)


def test_one_key_waits_while_others_go_on(weir):
    weir.flow(INPUT + """<Filter name="f" test="Root.XML.M.Slow:exists()"/>
        <MQGet name="g" queue="GO" wait="1m" location="Local.go"/>""" + outputs("OUT"),
              "in > f.true > g > OUT, f.false > OUT")
    slow, behind, other = "<M><K>a</K><Slow/></M>", "<M><K>a</K></M>", "<M><K>b</K></M>"
    weir.put_lines("IN", [slow, behind, other])
    server = weir.start()
    wait_until(lambda: weir.depth("OUT") > 0)
    assert weir.bodies("OUT") == [other]
    weir.put("GO", "now")
    wait_until(lambda: weir.depth("OUT") == 3)
    server.stop()
    assert weir.bodies("OUT") == [other, slow, behind]


def test_a_poison_message_is_set_aside_and_its_key_goes_on(weir):
    weir.flow(INPUT + '<Compute name="c">assert(Root.XML.M.N ~= 1)</Compute>' + outputs("OUT"),
              "in > c > OUT")
    sent = put_numbered(weir, 4, keys=1)
    weir.put("IN", "<M>")
    weir.run()
    assert weir.bodies("OUT") == [sent[0], sent[2], sent[3]]
    assert sorted(weir.bodies(DEAD)) == sorted([sent[1], "<M>"])
