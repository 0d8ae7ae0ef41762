"""Collect, Deduplicate, Delay and Timer: state that commits with the message."""

import random
import time

import pytest

from driver import DEAD, outputs, wait_until

INPUT = '<MQInput name="in" queue="IN" domain="XML"/>'
STATE = "WEIR.STATE.test.n"


def part(key, number):
    return f'<P k="{key}">{number}</P>'


def collection(key, numbers):
    return "<Collection>" + "".join(part(key, n) for n in numbers) + "</Collection>"


def collect_flow(weir, settings, source=INPUT):
    weir.flow(source + f'<Collect name="n" key="Root.XML.P[\'@k\']" {settings}/>' +
              outputs("OUT", "LATE"), "in > n > OUT, n.timeout > LATE")


def test_collect_gathers_by_key_across_runs(weir):
    collect_flow(weir, 'count="3"')
    weir.put_lines("IN", [part("a", 1), part("b", 1), part("a", 2)])
    weir.run()
    assert weir.depth("OUT") == 0
    weir.put_lines("IN", [part("b", 2), part("b", 3), part("a", 3)])
    weir.run()
    assert weir.bodies("OUT") == [collection("b", [1, 2, 3]), collection("a", [1, 2, 3])]
    assert weir.depth(STATE) == 0


def test_collect_ends_a_set_by_a_test_and_keeps_the_firsts_headers(weir):
    weir.flow(INPUT + """<Compute name="c">Local.first = Root.XML.P</Compute>
        <Collect name="n" key="Root.XML.P['@k']" until="Root.XML.P == 'end'" root="All"/>
        <Compute name="d">Root.Properties.seen =
            Local.first .. Local.Collect.Key .. Local.Collect.Count</Compute>""" + outputs("OUT"),
              "in > c > n > d > OUT")
    weir.put("IN", part("a", "x"), ReplyToQ="FIRST")
    weir.put("IN", part("a", "end"), ReplyToQ="SECOND")
    weir.run()
    whole = weir.only("OUT")
    assert whole.body == '<All><P k="a">x</P><P k="a">end</P></All>'
    assert (whole.mqmd["ReplyToQ"], whole.properties["seen"]) == ("FIRST", "xa2")


def test_an_incomplete_set_times_out_even_after_a_kill(weir):
    collect_flow(weir, 'count="3" timeout="1s"')
    server = weir.start()
    weir.put_lines("IN", [part("a", 1), part("a", 2)])
    wait_until(lambda: weir.depth("IN") == 0)
    server.kill()
    server = weir.start()
    wait_until(lambda: weir.depth("LATE") > 0)
    server.stop()
    assert (weir.bodies("LATE"), weir.depth(STATE)) == ([collection("a", [1, 2])], 0)


def test_a_part_that_does_not_parse_fails_alone(weir):
    weir.flow(INPUT + '<Collect name="n" count="2"/>' + outputs("OUT"), "in > n > OUT")
    weir.put_lines("IN", [part("a", 1), "<P>", part("a", 2)])
    weir.run()
    assert (weir.bodies("OUT"), weir.bodies(DEAD)) == ([collection("a", [1, 2])], ["<P>"])


def test_a_failure_beyond_collect_leaves_the_earlier_parts_in_it(weir):
    def flow(script):
        weir.flow(INPUT + f'<Collect name="n" count="2"/><Compute name="c">{script}</Compute>' +
                  outputs("OUT"), "in > n > c > OUT")
    flow('error("not yet")')
    weir.put_lines("IN", [part("a", 1), part("a", 2)])
    weir.run()
    assert weir.bodies(DEAD) == [part("a", 2)]
    flow("Local.fixed = true")
    weir("requeue", DEAD, "--all")
    weir.run()
    assert weir.bodies("OUT") == [collection("a", [1, 2])]


def test_parts_that_time_out_with_nowhere_to_go_become_dead_letters_that_can_be_requeued(weir):
    def flow(timeout):
        weir.flow(INPUT + f'<Collect name="n" count="3" timeout="{timeout}"/>' + outputs("OUT"),
                  "in > n > OUT")
    flow("300ms")
    weir.put_lines("IN", [part("a", 1), part("a", 2)])
    server = weir.start()
    wait_until(lambda: weir.depth(DEAD) == 2)
    server.stop()
    assert "n.timeout" in weir.browse(DEAD)[0].cause
    flow("1h")
    weir("requeue", DEAD, "--all")
    weir.run()
    weir.put("IN", part("a", 3))
    weir.run()
    assert (weir.bodies("OUT"), weir.depth(STATE)) == ([collection("a", [1, 2, 3])], 0)


def test_a_set_can_be_made_and_ended_within_one_unit_of_work(weir):
    weir.flow(INPUT + """<Compute name="c">for i = 1, 2000 do Root.XML.P = i propagate("out") end
        return false</Compute><Collect name="n" count="1000"/>""" + outputs("OUT"),
              "in > c > n > OUT")
    weir.put("IN", part("a", 0))
    weir.run()
    assert weir.bodies("OUT") == [collection("a", range(1, 1001)),
                                  collection("a", range(1001, 2001))]
    assert weir.depth(STATE) == 0


def test_instances_and_kills_never_lose_or_repeat_a_part(weir):
    collect_flow(weir, 'count="5"', '<MQInput name="in" queue="IN" domain="XML" instances="4"/>')
    chance = random.Random(4)
    parts = [part(key, n) for key in range(4000) for n in range(5)]
    chance.shuffle(parts)
    weir.put_lines("IN", parts)
    for _ in range(5):
        server = weir.start()
        time.sleep(chance.uniform(0, 0.05))
        server.kill()
    weir.run()
    wholes = [body[len("<Collection>"):-len("</Collection>")] for body in weir.bodies("OUT")]
    assert len(wholes) == 4000
    assert sorted("".join(wholes).replace("><", ">\n<").splitlines()) == sorted(parts)
    assert weir.depth(STATE) == 0


def test_instances_that_lock_keys_in_opposite_orders_both_finish(weir):
    weir.flow("""<MQInput name="in" queue="IN" instances="4"/>
        <Compute name="c">for key in tostring(Root.BLOB):gmatch(".") do
            Local.key = key propagate("out") end return false</Compute>
        <Collect name="n" key="Local.key" count="2"/>""" + outputs("OUT"), "in > c > n > OUT")
    weir.put_lines("IN", ["abc", "cba", "bca", "acb"] * 500)
    weir.run()
    assert (weir.depth("OUT"), weir.depth(DEAD), weir.depth(STATE)) == (3000, 0, 0)


def test_at_its_limit_a_node_makes_messages_wait(weir):
    weir.flow(INPUT + '<Delay name="n" for="20ms" limit="2"/>' + outputs("OUT"), "in > n > OUT")
    parts = [part("a", n) for n in range(6)]
    weir.put_lines("IN", parts)
    server = weir.start()
    wait_until(lambda: weir.depth("OUT") == 6)
    server.stop()
    assert (weir.bodies("OUT"), weir.queues()[STATE]["maxDepth"]) == (parts, 2)


def test_deduplicate_remembers_keys_across_runs(weir):
    weir.flow(INPUT + '<Deduplicate name="n" key="Root.XML.P"/>' + outputs("OUT", "AGAIN"),
              "in > n > OUT, n.duplicate > AGAIN")
    weir.put_lines("IN", [part("a", 1), part("b", 1)])
    weir.run()
    weir.put_lines("IN", [part("c", 1), part("d", 2)])
    weir.run()
    assert weir.bodies("OUT") == [part("a", 1), part("d", 2)]
    assert weir.bodies("AGAIN") == [part("b", 1), part("c", 1)]


def test_a_message_that_was_rolled_back_is_no_duplicate_of_itself(weir):
    weir.flow(INPUT + '<Deduplicate name="n"/><Compute name="c">'
              'assert(Root.MQMD.BackoutCount > 0)</Compute>' + outputs("OUT"), "in > n > c > OUT")
    weir.put("IN", "<A/>")
    weir.run()
    assert weir.bodies("OUT") == ["<A/>"]


def test_deduplicate_forgets_a_key_after_its_window(weir):
    weir.flow(INPUT + '<Deduplicate name="n" key="Root.XML.A" window="100ms"/>' + outputs("OUT"),
              "in > n > OUT")
    server = weir.start()
    for count in (1, 2):
        weir.put("IN", "<A>same</A>")
        wait_until(lambda: weir.depth("OUT") == count and weir.depth(STATE) == 0)
    server.stop()


def test_a_missing_or_empty_key_is_an_error_and_not_a_duplicate(weir):
    weir.flow(INPUT + '<Deduplicate name="n" key="Root.XML.A.Id"/>' + outputs("OUT"),
              "in > n > OUT")
    keyless = ["<A>1</A>", "<A>2</A>", "<A><Id/>3</A>", "<A><Id> </Id>4</A>"]
    weir.put_lines("IN", keyless)
    weir.run()
    assert weir.bodies(DEAD) == keyless


def test_an_id_that_was_never_set_is_no_key(weir):
    weir.flow(INPUT + '<Deduplicate name="n" key="Root.MQMD.CorrelId"/>' + outputs("OUT"),
              "in > n > OUT")
    weir.put("IN", "<A/>")
    weir.run()
    assert "the key is empty" in weir.only(DEAD).cause


def test_delay_keeps_the_message_its_local_and_its_time_through_a_kill(weir):
    weir.flow(INPUT + """<Compute name="c">Local.note = "kept"</Compute><Delay name="n" for="1s"/>
        <Compute name="d">Root.Properties.note = Local.note</Compute>""" + outputs("OUT"),
              "in > c > n > d > OUT")
    server = weir.start()
    began = time.monotonic()
    weir.put("IN", "<A/>", Priority=7)
    wait_until(lambda: weir.depth("IN") == 0)
    server.kill()
    server = weir.start()
    wait_until(lambda: weir.depth("OUT") > 0)
    assert time.monotonic() - began >= 0.99
    server.stop()
    later = weir.only("OUT")
    assert (later.body, later.mqmd["Priority"], later.properties) == ("<A/>", 7, {"note": "kept"})


def test_a_failure_after_a_delay_is_retried_and_then_set_aside(weir):
    weir.flow(INPUT + '<Delay name="n" for="0"/><Throw name="t" text="late"/>', "in > n > t")
    weir.put("IN", "<A/>")
    log = weir.run()
    assert "attempt 1 of" in log
    assert (weir.only(DEAD).body, weir.depth(STATE)) == ("<A/>", 0)


def timer_flow(weir, every, script="Root.BLOB = tostring(Local.Timer.Count)"):
    weir.flow(f'<Timer name="n" every="{every}"/><Compute name="c">{script}</Compute>' +
              outputs("OUT"), "n > c > OUT")


def test_timer_numbers_its_ticks_without_gaps_through_a_kill(weir):
    timer_flow(weir, "20ms")
    for count in (3, 6):
        server = weir.start()
        wait_until(lambda: weir.depth("OUT") >= count)
        server.kill()
    ticks = weir.bodies("OUT")
    assert len(ticks) >= 3
    assert ticks == [str(n + 1) for n in range(len(ticks))]


def test_a_restart_does_not_reset_a_timer_but_a_new_interval_does(weir):
    for every, ticks in (("1h", ["1"]), ("1h", ["1"]), ("2h", ["1", "2"])):
        timer_flow(weir, every)
        weir.run()
        assert weir.bodies("OUT") == ticks


def test_a_tick_that_fails_for_good_does_not_end_the_schedule(weir):
    timer_flow(weir, "20ms", "assert(Local.Timer.Count > 1)")
    server = weir.start()
    wait_until(lambda: weir.depth("OUT") > 0)
    server.stop()
    assert "assertion failed" in weir.only(DEAD).cause


@pytest.mark.parametrize("node, expected", [
    ('<Collect name="n"/>', "it needs count, until or timeout"),
    ('<Deduplicate name="n" window="0"/>', "window must be from 1ms to 1000d"),
    ('<Delay name="n"/>', "needs the attribute 'for'"),
])
def test_settings_are_checked(weir, node, expected):
    weir.flow(INPUT + node + outputs("OUT"), "in > n > OUT")
    assert expected in weir("check", ".", status=1).err


def test_a_message_that_expires_in_a_delay_is_discarded_and_reported(weir):
    weir.flow(INPUT + """<Compute name="c">
            if Root.XML.Brief:exists() then Root.MQMD.Expiry = 1 end</Compute>
        <Delay name="n" for="300ms"/><Trace name="log" text="left the delay"/>""" + outputs("OUT"),
              "in > c > n > log > OUT")
    weir("mqsc", stdin="DEFINE QLOCAL(REPORTS)")
    weir.put("IN", "<Brief>1</Brief>")
    weir.put("IN", "<Brief>2</Brief>", Report="MQRO_EXPIRATION_WITH_FULL_DATA", ReplyToQ="REPORTS",
             MsgFlags="MQMF_LAST_MSG_IN_GROUP")
    weir.put("IN", "<Lasting/>", Expiry="1h")
    server = weir.start()
    wait_until(lambda: weir.depth("OUT") == weir.depth("REPORTS") == 1)
    report = weir.only("REPORTS")
    assert (report.body, report.mqmd["Feedback"]) == ("<Brief>2</Brief>", 258)
    assert 35000 < weir.only("OUT").mqmd["Expiry"] <= 35997
    state = weir.queues()["WEIR.STATE.test.n"]
    assert state["depth"] + state["inFlight"] == weir.depth(DEAD) == 0
    server.stop()
    assert server.log.count("left the delay") == 1


@pytest.mark.parametrize("last, least, most", [(-1, -1, -1), (36000, 35000, 36000)])
def test_a_part_that_expires_does_not_take_its_set_with_it(weir, last, least, most):
    weir.flow(INPUT + """<Compute name="c">
            if Root.XML.Brief:exists() then Root.MQMD.Expiry = 1 end</Compute>
        <Collect name="n" count="2"/>""" + outputs("OUT"), "in > c > n > OUT")
    weir.put("IN", "<Brief/>")
    weir.run()
    weir.put("IN", "<Lasting/>", Expiry=last)
    weir.run()
    whole = weir.only("OUT")
    assert whole.body == "<Collection><Brief/><Lasting/></Collection>"
    assert least <= whole.mqmd["Expiry"] <= most
