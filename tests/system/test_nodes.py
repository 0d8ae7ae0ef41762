"""The nodes other than MQGet, when all goes well."""

import time

import pytest

from driver import DEAD, hex_id, outputs

INPUT = '<MQInput name="in" queue="IN" domain="XML"/>'


def test_an_unedited_message_leaves_as_it_came(weir):
    body = b"\xef\xbb\xbf<?xml version='1.0'?>\r\n<A  b = '1' ><![CDATA[x]]>&#x41;</A>"
    weir.flow(INPUT + '<Filter name="f" test="Root.XML.A == \'xA\'"/>' + outputs("OUT"),
              "in > f.true > OUT")
    weir.put("IN", body, Priority=4, ReplyToQ="R", **{"Properties.p": "v"})
    before = weir("browse", "IN", "--json").out
    weir.run()
    assert weir("browse", "OUT", "--json").out == before


def test_wires_run_in_order_and_no_branch_sees_anothers_edits(weir):
    def branch(name):
        return (f'<Compute name="{name}">Root.XML.A.{name} = Local.v or "none"\n'
                f'Local.v = "{name}"\n'
                f'Root.MQMD.Priority = Root.MQMD.Priority + 1\n'
                f'Environment.order = (Environment.order or "") .. "{name}"\n'
                'Root.Properties.order = Environment.order</Compute>')
    weir.flow(INPUT + branch("x") + branch("y") + outputs("OUT"), "in > y > OUT, in > x > OUT")
    weir.put("IN", "<A/>")
    weir.run()
    assert [(m.body, m.properties["order"], m.mqmd["Priority"]) for m in weir.browse("OUT")] == [
        ("<A><y>none</y></A>", "y", 1), ("<A><x>none</x></A>", "yx", 1)]


@pytest.mark.parametrize("match, expected", [
    ("first", {"BIG": ["20", "15"], "EVEN": ["4"], "REST": ["3"]}),
    ("ALL", {"BIG": ["20", "15"], "EVEN": ["20", "4"], "REST": ["3"]}),
])
def test_route(weir, match, expected):
    weir.flow(f"""<MQInput name="in" queue="IN"/><Route name="r" match="{match}">
        <when terminal="big" test="Root.BLOB > 18"/>
        <when terminal="even">Root.BLOB % 2 == 0</when>
        <when terminal="big"><![CDATA[ 10 < Root.BLOB ]]></when></Route>""" + outputs(*expected),
              "in > r, r.big > BIG, r.even > EVEN, r.default > REST")
    weir.put_lines("IN", ["20", "15", "4", "3"])
    weir.run()
    assert {queue: weir.bodies(queue) for queue in expected} == expected


def test_filter_sends_nil_to_false(weir):
    weir.flow(INPUT + '<Filter name="f" test="Root.XML.A.B and Root.XML.A.B.C == 1"/>'
              + outputs("YES", "NO"), "in > f, f.true > YES, f.false > NO")
    weir.put_lines("IN", ["<A><B><C>1</C></B></A>", "<A><B><C>2</C></B></A>", "<A/>"])
    weir.run()
    assert (weir.depth("YES"), weir.depth("NO")) == (1, 2)


def test_compute_propagates_now_and_can_send_nothing_more(weir):
    weir.flow(INPUT + """<Compute name="split" terminals="line last">
        for sku in InputRoot.XML.A.Sku:each() do
            Root.XML = {Line = sku}
            propagate("line")
        end
        propagate("last")
        return false</Compute>
        <Compute name="mark">Root.XML.Line = Root.XML.Line .. "!"</Compute>"""
              + outputs("LINES", "LAST", "OUT"),
              "in > split > OUT, split.line > mark > LINES, split.last > LAST")
    weir.put("IN", "<A><Sku>x</Sku><Sku>y</Sku></A>")
    weir.run()
    assert weir.bodies("LINES") == ["<Line>x!</Line>", "<Line>y!</Line>"]
    assert (weir.bodies("LAST"), weir.bodies("OUT")) == (["<Line>y</Line>"], [])


def test_a_script_file_can_require_the_projects_own(weir):
    weir.write("lib/tax.lua",
               "return {gross = function(net) return round(net * Config.RATE, 2) end}")
    weir.write("main.lua",
               '\ufefflocal tax = require "lib.tax"\r\nRoot.XML.A = tax.gross(Root.XML.A)')
    weir.flow(INPUT + '<Compute name="c" script="main.lua"/>' + outputs("OUT"), "in > c > OUT")
    weir.environment["RATE"] = "1.19"
    weir.put("IN", "<A>19.99</A>")
    weir.run()
    assert weir.bodies("OUT") == ["<A>23.79</A>"]


def test_declared_prefixes_match_exactly(weir):
    weir.flow(INPUT + """<Compute name="c">Root.Properties.id = Root.XML.A["b:Id"]</Compute>"""
              + outputs("OUT"), "in > c > OUT", attributes='xmlns:b="urn:b"')
    weir.put("IN", '<A><Id xmlns="urn:a">a</Id><x:Id xmlns:x="urn:b">b</x:Id></A>')
    weir.run()
    assert weir.only("OUT").properties == {"id": "b"}


def test_trace_writes_one_line_whatever_the_message_holds(weir):
    weir.flow(INPUT + '<Trace name="t" text="{{got}} {Root.XML.A} {Root.XML.A.No}"/>', "in > t")
    weir.put("IN", "<A>one\nforged line</A>", MsgId="m")
    [line] = weir.run().splitlines()
    assert line.endswith(
        f"info flow=test node=t message={hex_id('m')}: {{got}} one\\nforged line nil")


def test_instances_share_the_work_and_each_message_is_handled_once(weir):
    weir.flow('<MQInput name="in" queue="IN" domain="XML" instances="4"/>'
              '<Compute name="c">Root.BLOB = Root.XML.A</Compute>' + outputs("OUT"), "in > c > OUT")
    weir.put_lines("IN", [f"<A>{n}</A>" for n in range(5000)])
    weir.run()
    assert sorted(map(int, weir.bodies("OUT"))) == list(range(5000))


def test_an_input_can_select_by_id(weir):
    weir.flow('<MQInput name="in" queue="IN" correlId="mine"/>' + outputs("OUT"), "in > OUT")
    weir.put("IN", "theirs", CorrelId="other")
    weir.put("IN", "ours", CorrelId="mine")
    weir.run()
    assert (weir.bodies("IN"), weir.bodies("OUT")) == (["theirs"], ["ours"])


@pytest.mark.parametrize("attributes, incoming, field, expected", [
    ("", 0, "Persistence", 0),
    ('persistence="yes"', 0, "Persistence", 1),
    ('persistence="no"', 1, "Persistence", 0),
    ('persistence="queue"', 0, "Persistence", 1),
    ('replyToQueue="BACK"', 1, "ReplyToQ", "BACK"),
    ('replyToQueue="BACK"', 1, "ReplyToQMgr", "QM1"),
    ('expiry="unlimited"', 1, "Expiry", -1),
    ("", 1, "MsgId", hex_id("m")),
])
def test_output_settings(weir, attributes, incoming, field, expected):
    weir.flow(INPUT + f'<MQOutput name="out" queue="OUT" {attributes}/>', "in > out")
    weir.put("IN", "<A/>", Persistence=incoming, MsgId="m", Expiry="1h")
    weir.run()
    assert weir.only("OUT").mqmd[field] == expected


def test_a_request_goes_at_once_with_a_new_id_that_the_flow_can_see(weir):
    weir.settings('<queue name="IN" backoutThreshold="1"/>')
    weir.flow(INPUT + '<MQOutput name="ask" queue="ASK" request="true" replyToQueue="BACK"/>'
              '<Throw name="undo" text="{weir.hex(Root.MQMD.MsgId)}"/>', "in > ask > undo")
    weir.put("IN", "<A/>", MsgId="m")
    weir.run()
    request = weir.only("ASK").mqmd
    assert request["MsgType"] == 1 and request["MsgId"] != hex_id("m")
    assert weir.only(DEAD).cause.endswith(request["MsgId"])


@pytest.mark.parametrize("report, keeps_msg_id, correl_id", [
    (0, False, "m"), (0x40, False, "c"), (0x80, True, "m"), (0xC0, True, "c")])
def test_a_reply_sets_its_ids_as_the_report_asks(weir, report, keeps_msg_id, correl_id):
    weir.settings('<queueManager name="HOME"/><queue name="BACK"/>')
    weir.flow(INPUT + '<MQReply name="reply"/>', "in > reply")
    weir.put("IN", "<A/>", MsgType=1, ReplyToQ="BACK", MsgId="m", CorrelId="c", Report=report)
    weir.run()
    reply = weir.only("BACK").mqmd
    assert (reply["MsgId"] == hex_id("m"), reply["CorrelId"]) == (keeps_msg_id, hex_id(correl_id))
    assert (reply["MsgType"], reply["Report"], reply["ReplyToQ"]) == (2, 0, "")


@pytest.mark.parametrize("fields, reason", [
    ({}, "2027"), ({"ReplyToQ": "NOWHERE"}, "2085"),
    ({"ReplyToQ": "IN", "ReplyToQMgr": "FAR"}, "2087"),
])
def test_a_reply_with_nowhere_to_go_is_a_dead_letter(weir, fields, reason):
    weir.flow(INPUT + '<MQReply name="reply"/>', "in > reply")
    weir.put("IN", "<A/>", **fields)
    weir.run()
    assert reason in weir.only(DEAD).cause


def test_expiry_counts_down_inside_the_flow_and_the_remainder_is_passed_on(weir):
    weir.settings('<queue name="BACK"/>')
    weir.flow(INPUT + '<Compute name="before">Local.at = Root.MQMD.Expiry</Compute>'
              '<MQGet name="pause" queue="EMPTY" location="Local.x" wait="500ms"/>'
              '<Compute name="after">Root.Properties = {a = Local.at, b = Root.MQMD.Expiry}'
              '</Compute><MQReply name="reply"/>', "in > before > pause.nomessage > after > reply")
    weir.put("IN", "<A/>", Expiry=6000, ReplyToQ="BACK")
    weir.run()
    reply = weir.only("BACK")
    assert 6000 >= reply.properties["a"] >= reply.properties["b"] + 4
    assert reply.properties["b"] >= reply.mqmd["Expiry"] > 5000


def test_an_expired_message_is_never_delivered(weir):
    weir.flow(INPUT + outputs("OUT"), "in > OUT")
    weir.put("IN", "<A/>", Expiry=1)
    time.sleep(0.15)
    weir.run()
    assert weir.bodies("OUT") == weir.bodies("IN") == weir.bodies(DEAD) == []


def test_an_expiry_of_zero_is_refused(weir):
    weir.flow(INPUT + '<Compute name="c">Root.MQMD.Expiry = 0</Compute>' + outputs("OUT"),
              "in > c > OUT")
    assert "2013" in weir("put", "IN", "--create", "--set", "Expiry=0", status=1).err
    weir.put("IN", "<A/>")
    weir.run()
    assert "2013" in weir.only(DEAD).cause
