"""Groups, segments, conversion, reports and adapter commands, as flows meet them."""

import struct

import pytest

from driver import DEAD, hex_id, outputs, wait_until

IN_GROUP, LAST_IN_GROUP, SEGMENT, LAST_SEGMENT = 8, 16, 2, 4


def member(weir, queue, group, sequence, body=None, last=False, **fields):
    weir.put(queue, body or f"{group}{sequence}", GroupId=group, MsgSeqNumber=sequence,
             MsgFlags=LAST_IN_GROUP if last else IN_GROUP, **fields)


def segment(weir, queue, offset, body, last=False, **fields):
    weir.put(queue, body, GroupId="S", Offset=offset, MsgFlags=LAST_SEGMENT if last else SEGMENT,
             **fields)


def input_flow(weir, attributes, script="", wiring=""):
    weir.flow(f'<MQInput name="in" {attributes}/><Compute name="c">{script or "return"}</Compute>'
              + outputs("OUT", "FAILED"), "in > c > OUT," + wiring)


def get_flow(weir, attributes, location="Root.XML.A.D"):
    weir.flow('<MQInput name="in" queue="IN" domain="XML"/>'
              f'<MQGet name="get" location="{location}" dataType="String" {attributes}/>'
              + outputs("OUT", "NONE", "FAILED"),
              "in > get > OUT, get.nomessage > NONE, get.failure > FAILED")
    weir.put("IN", "<A/>")


def fetched(*texts):
    return ["<A>" + "".join(f"<D>{text}</D>" for text in texts) + "</A>"]


def put_shuffled_groups(weir, queue="IN"):
    weir.put(queue, "first")
    member(weir, queue, "Y", 1)
    member(weir, queue, "Z", 2, last=True)
    member(weir, queue, "Y", 2, last=True)
    member(weir, queue, "Z", 1)
    weir.put(queue, "last")


@pytest.mark.parametrize("attributes, order", [
    ("", "first Y1 Z2 Y2 Z1 last"),
    ('logicalOrder="true"', "first Y1 Y2 Z1 Z2 last"),
    ('allMessagesAvailable="true"', "first Y1 Y2 Z1 Z2 last"),
    ('commitByGroup="true"', "first Y1 Y2 Z1 Z2 last"),
    ('groupId="Z"', "Z2 Z1"),
    ('command="-GRP Z"', "Z1 Z2"),
    ('command="-grp"', "Y1 Y2"),
    ('command="-XGRP"', "first last"),
    ('command="-GRP2"', "first Y1Y2 Z1Z2 last"),
])
def test_the_order_in_which_an_input_takes_groups(weir, attributes, order):
    input_flow(weir, f'queue="IN" {attributes}')
    put_shuffled_groups(weir)
    weir.run()
    assert weir.bodies("OUT") == order.split()


@pytest.mark.parametrize("attributes", ['allMessagesAvailable="true"', 'commitByGroup="true"'])
def test_an_incomplete_group_is_held_back_and_others_flow(weir, attributes):
    input_flow(weir, f'queue="IN" {attributes}')
    member(weir, "IN", "G", 1)
    member(weir, "IN", "G", 3, last=True)
    weir.put("IN", "plain")
    server = weir.start()
    assert weir("get", "OUT", "--wait", "30s").out == "plain"
    member(weir, "IN", "G", 2)
    assert weir("get", "OUT", "--count", "3", "--wait", "30s").out == "G1G2G3"
    server.stop()


def test_a_group_in_logical_order_is_resumed_after_a_kill(weir):
    input_flow(weir, 'queue="IN" logicalOrder="true"')
    member(weir, "IN", "G", 1)
    server = weir.start()
    assert weir("get", "OUT", "--wait", "30s").out == "G1"
    server.kill()
    member(weir, "IN", "G", 3, last=True)
    member(weir, "IN", "G", 2)
    weir.run()
    assert weir.bodies("OUT") == ["G2", "G3"]


@pytest.mark.parametrize("wiring, where", [("", DEAD), ("in.failure > FAILED", "FAILED")])
def test_a_group_that_commits_as_one_fails_as_one(weir, wiring, where):
    input_flow(weir, 'queue="IN" commitByGroup="true"', 'assert(Root.BLOB ~= "Y2", "bad")', wiring)
    put_shuffled_groups(weir)
    weir.run()
    assert weir.bodies("OUT") == ["first", "Z1", "Z2", "last"]
    assert [(m.body, m.mqmd["GroupId"]) for m in weir.browse(where)] == [
        ("Y1", hex_id("Y")), ("Y2", hex_id("Y"))]


@pytest.mark.parametrize("attributes, bodies", [
    ("", ["<A>x", "</A>"]),
    ('completeMessage="true"', ["<A>x</A>"]),
    ('command="-CMSG"', ["<A>x</A>"]),
    ('command="-ALLSEG"', ["<A>x", "</A>"]),
])
def test_segments(weir, attributes, bodies):
    input_flow(weir, f'queue="IN" {attributes}')
    segment(weir, "IN", 0, "<A>x")
    weir.run()
    assert weir.depth("IN") == (1 if attributes else 0)
    segment(weir, "IN", 4, "</A>", last=True)
    weir.run()
    assert weir.bodies("OUT") == bodies


def test_segments_that_cannot_be_joined_do_not_block_the_input(weir):
    input_flow(weir, 'queue="IN" completeMessage="true"')
    segment(weir, "IN", 0, "one")
    segment(weir, "IN", 3, "two", last=True, CodedCharSetId=819)
    weir.put("IN", "next")
    weir.run()
    assert (weir.bodies("OUT"), weir.bodies("IN")) == (["next"], ["two"])
    assert "2243" in weir.only(DEAD).cause


def test_an_output_can_segment_and_an_input_join_again(weir):
    weir.flow('<MQInput name="in" queue="IN"/><MQOutput name="out" command="-QN PARTS -PKT 4"/>',
              "in > out")
    weir.put("IN", "0123456789", **{"Properties.kept": "yes"})
    weir.run()
    assert weir.bodies("PARTS") == ["0123", "4567", "89"]
    input_flow(weir, 'command="-QN PARTS -CMSG"')
    weir.run()
    whole = weir.only("OUT")
    assert (whole.body, whole.properties) == ("0123456789", {"kept": "yes"})


@pytest.mark.parametrize("attributes", ["", 'ccsid="1208"', 'command="-CVT -CCSID 819"'])
@pytest.mark.parametrize("ccsid, codec", [(37, "cp037"), (500, "cp500"), (1208, "utf-8")])
def test_an_ebcdic_xml_message_routes_like_a_utf8_one(weir, attributes, ccsid, codec):
    weir.flow(f'<MQInput name="in" queue="IN" domain="XML" {attributes}/>'
              '<Filter name="f" test="Root.XML.A.B == \'[Größe!]\'"/>' + outputs("OUT"),
              "in > f.true > OUT")
    weir.put("IN", "<A>\n<B>[Größe!]</B></A>".encode(codec), CodedCharSetId=ccsid)
    weir.run()
    expected = 1208 if "1208" in attributes else 819 if attributes else ccsid
    assert weir.only("OUT").mqmd["CodedCharSetId"] == expected


def test_a_dead_letter_is_the_message_as_it_was_before_conversion(weir):
    input_flow(weir, 'queue="IN" ccsid="1208"', 'assert(Root.BLOB ~= "bad")')
    weir.put("IN", "bad".encode("cp500"), CodedCharSetId=500)
    weir.put("IN", b"\xff", CodedCharSetId=500, Format="")
    weir.put("IN", "good".encode("cp500"), CodedCharSetId=500)
    weir.run()
    failed, binary = weir.browse(DEAD)
    assert (failed.body, failed.mqmd["CodedCharSetId"]) == ("bad".encode("cp500"), 500)
    assert binary.body == b"\xff" and "2110" in binary.cause
    assert weir.bodies("OUT") == ["good"]


def test_a_jms_style_message_shows_its_properties_and_its_body(weir):
    folders = [b"<jms><Dst>queue:///IN</Dst></jms>", b'<usr><tries dt="i4">2</tries></usr>']
    data = b"".join(struct.pack("<i", len(f) + -len(f) % 4) + f + b" " * (-len(f) % 4)
                    for f in folders)
    header = struct.pack("<4s4i8s2i", b"RFH ", 2, 36 + len(data), 546, 1208, b"MQSTR   ", 0, 1208)
    input_flow(weir, 'queue="IN" domain="XML"',
               'Root.XML.A.B = Root.Properties["jms.Dst"] .. Root.Properties.tries + 1')
    weir.put("IN", header + data + b"<A/>", Format="MQHRF2")
    weir.run()
    out = weir.only("OUT")
    assert (out.body, out.mqmd["Format"]) == ("<A><B>queue:///IN3</B></A>", "MQSTR")
    assert out.properties == {"jms.Dst": "queue:///IN", "tries": 2}


def test_a_delivery_report_commits_with_the_flow(weir):
    weir.settings('<queue name="REPORTS"/>')
    weir.flow('<MQInput name="in" queue="IN"/><Compute name="c">'
              'assert(Root.MQMD.BackoutCount == 2)</Compute><Discard name="d"/>', "in > c > d")
    weir.put("IN", "x", Report="MQRO_COD", ReplyToQ="REPORTS", MsgId="m")
    weir.run()
    report = weir.only("REPORTS").mqmd
    assert (report["Feedback"], report["CorrelId"]) == (260, hex_id("m"))


def test_an_unread_queue_is_swept_and_its_expiry_reported(weir):
    weir.settings('<queue name="UNREAD"/>')
    input_flow(weir, 'queue="REPORTS"')
    server = weir.start()
    getter = weir.spawn("get", "OUT", "--wait", "30s", stdout=-1)
    weir.put("UNREAD", "late", Expiry=3, Report="MQRO_EXPIRATION_WITH_DATA", ReplyToQ="REPORTS")
    assert getter.communicate(timeout=60)[0] == b"late"
    server.stop()


@pytest.mark.parametrize("attributes, texts, left", [
    ('command="-QN SIDE -QTY 2"', ["first", "Y1"], 4),
    ('command="-QN SIDE -GRP Z -QTY 5"', ["Z1", "Z2"], 4),
    ('command="-QN SIDE -GRP -QTY S"', ["Y1", "Y2"], 4),
    ('command="-QN SIDE -GRP Z"', ["Z1"], 5),
    ('command="-QN SIDE -GRP Z -ALLMSG -QTY S"', ["Z1", "Z2"], 4),
    ('command="-QN SIDE -GRP2 -QTY 3"', ["first", "Y1Y2", "Z1Z2"], 1),
    ('command="-XGRP -QTY S" queue="SIDE" browse="true"', ["first", "last"], 6),
    ('queue="SIDE" groupId="{\'Y\'}"', ["Y1"], 5),
])
def test_mqget_adds_a_namesake_for_each_message(weir, attributes, texts, left):
    get_flow(weir, attributes)
    put_shuffled_groups(weir, "SIDE")
    weir.run()
    assert (weir.bodies("OUT"), weir.depth("SIDE")) == (fetched(*texts), left)


def test_if_one_of_several_cannot_be_inserted_they_all_stay(weir):
    get_flow(weir, 'command="-QN SIDE -QTY 3" transaction="no"')
    weir.put_lines("SIDE", ["good", "bad \x01", "unseen"])
    weir.run()
    assert weir.bodies("FAILED") == ["<A/>"]
    assert [m.mqmd["BackoutCount"] for m in weir.browse("SIDE")] == [0, 1, 0]


def test_the_error_queue_takes_what_an_input_gives_up_on(weir):
    input_flow(weir, 'command="-QMN QM1 -QN IN -EQN ERRORS"', 'error("no")')
    weir.put("IN", "x")
    weir.run()
    assert (weir.only("ERRORS").body, weir.bodies(DEAD)) == ("x", [])


def test_an_outputs_command_labels_messages_and_diverts_those_refused(weir):
    weir.settings('<queue name="OUT" maxMessageLength="5B"/>')
    weir.flow('<MQInput name="in" queue="IN"/><MQOutput name="out" command=\'-QN OUT -EQN ERRORS '
              '-CID "a ""b""" -FORMAT OWN -CCSID 819 -EXPIRY 6000\'/>', "in > out")
    weir.put_lines("IN", ["short", "too long"])
    weir.run()
    out = weir.only("OUT").mqmd
    assert (out["CorrelId"], out["Format"], out["CodedCharSetId"]) == (hex_id('a "b"'), "OWN", 819)
    assert 5000 < out["Expiry"] <= 6000
    assert "2030" in weir.only("ERRORS").cause


@pytest.mark.parametrize("node, text", [
    ('<MQInput name="n" queue="A" command="-QN B"/>', "-QN contradicts the attribute 'queue'"),
    ('<MQInput name="n" command="-CMSG"/>', "needs the attribute 'queue', or -QN"),
    ('<MQInput name="n" command="-QN A -QTY 2"/>', "leave out -QTY"),
    ('<MQInput name="n" command="-QN A -HDR"/>', "-HDR"),
    ('<MQInput name="n" command="-QN A -CMSG" completeMessage="false"/>', "contradicts"),
    ('<MQInput name="n" command="-QN A -CID x" correlId="y"/>', "contradicts"),
    ('<MQInput name="n" command="-QN A -CVT" ccsid="819"/>', "contradicts"),
    ('<MQInput name="n" queue="A" ccsid="4242"/>', "not a known character set"),
    ('<MQInput name="n" queue="A" commitByGroup="true" transaction="no"/>', "cannot go with"),
    ('<MQGet name="n" command="-QN A -LSN 5" wait="1s" location="Root"/>', "contradicts"),
    ('<MQGet name="n" command="-QN A -QTY 2" location="Root"/>', "takes one message"),
    ('<MQOutput name="n" command="-QN A -EXPIRY 10" expiry="2s"/>', "contradicts"),
    ('<MQOutput name="n" command="-QN A -GRP g"/>', "-GRP"),
    ('<MQReply name="n" command="-QN A"/>', "leave out -QN"),
])
def test_a_command_at_odds_with_its_node_is_a_load_error(weir, node, text):
    weir.flow('<MQInput name="in" queue="IN"/>' + node)
    assert text in weir("check", status=1).err


def test_another_queue_managers_name_stops_the_start(weir):
    input_flow(weir, 'command="-QMN FAR -QN IN"')
    assert "2058" in weir.run(status=1)


def test_a_disabled_queue_holds_a_flow_up_and_dead_letters_nothing(weir):
    weir("mqsc", stdin="DEFINE QLOCAL(REAL) PUT(DISABLED)\nDEFINE QALIAS(OUT) TARGET(REAL)")
    input_flow(weir, 'queue="IN"')
    weir.put("IN", "x")
    server = weir.start()
    wait_until(lambda: "2051" in server.log)
    weir("mqsc", stdin="ALTER QLOCAL(REAL) PUT(ENABLED)")
    assert weir("get", "REAL", "--wait", "30s").out == "x"
    server.stop()
