"""The queue commands, which work alike with and without a running server, and weir eval."""

import json
import os
import struct
import subprocess

import pytest

from driver import DEAD, hex_id

COMMANDS = ["run", "put", "get", "browse", "requeue", "queues", "mqsc", "check", "eval"]


@pytest.fixture(params=["alone", "with a server"])
def cli(request, weir):
    weir.settings('<queue name="Q"/><queue name="R"/><queue name="SMALL" maxDepth="2"/>')
    server = weir.start()
    if request.param == "alone":
        server.stop()
    yield weir
    if request.param != "alone":
        server.stop()


def test_bodies_come_back_as_stored(cli):
    bodies = [bytes(range(256)), b"", b"text\r\n", os.urandom(5 << 20)]
    for number, body in enumerate(bodies):
        cli.write(f"file {number}", body)
    cli("put", "Q", *(f"file {number}" for number in range(len(bodies))))
    assert cli("browse", "Q").stdout == bodies[0]
    assert [cli("get", "Q").stdout for _ in bodies] == bodies
    assert "2033" in cli("get", "Q", status=3).err


def test_lines_as_people_save_them(cli):
    cli("put", "Q", "--lines", stdin="\ufeffone\r\n\r\ntwo\n three")
    assert cli("get", "Q", "--count", "2", "--lines").out == "one\ntwo\n"
    assert cli("get", "Q", "--count", "5", "--lines").out == " three\n"
    assert "UTF-16" in cli("put", "Q", "--lines", stdin="a\nb".encode("utf-16"), status=1).err


def test_json_is_dump_and_restore(cli):
    cli.put("Q", b"\xff\x00", Priority=3, CorrelId="c", ReplyToQ="R", Persistence=0)
    properties = {"s": "é\u0000\"", "i": -5, "f": 1.5, "b": True, "n": None, "x": {"hex": "00ff"}}
    cli("put", "Q", "--json", stdin=json.dumps({"Properties": properties, "body": "💶"}) + "\n \n{}")
    dump = cli("get", "Q", "--all", "--json").out
    first, second, third = map(json.loads, dump.splitlines())
    assert (first["bodyBase64"], first["MQMD"]["CorrelId"]) == ("/wA=", hex_id("c"))
    assert (second["Properties"], second["body"], third["body"]) == (properties, "💶", "")
    assert (first["MQMD"]["Format"], second["MQMD"]["Format"]) == ("", "MQSTR")
    cli("put", "R", "--json", stdin=dump)
    assert cli("browse", "R", "--all", "--json").out == dump


@pytest.mark.parametrize("line, text", [
    ('{"body": "x"', "not valid JSON"),
    ('{"Body": "x"}', "did you mean 'body'"),
    ('{"body": {"a": 1}}', "'body' cannot be an object"),
    ('{"body": "\\ud800"}', "surrogate"),
    ('{"bodyBase64": "?"}', "not valid base64"),
    ('{"MQMD": {"Priorty": 1}}', "did you mean 'Priority'"),
    ("[]", "a JSON object"),
])
def test_a_bad_json_line_is_named_and_those_before_it_are_put(weir, line, text):
    lines = f'{{"body":"ok"}}\n{line}\n{{}}'
    errors = weir("put", "Q", "--json", "--create", stdin=lines, status=1).err
    assert "after putting 1 message" in errors and "line 2" in errors and text in errors
    assert weir.bodies("Q") == ["ok"]


def test_match(cli):
    cli.put("Q", "a", CorrelId="x", Priority=1)
    cli.put("Q", "b", CorrelId="x", **{"Properties.kind": "wanted"})
    cli.put("Q", "c", **{"Properties.kind": "wanted"})
    assert cli("browse", "Q", "--all", "--match", "CorrelId=" + hex_id("x")).out == "ab"
    assert cli("browse", "Q", "--all", "--match", "CorrelId=").out == "c"
    assert cli("browse", "Q", "--all", "--match", "Priority=0").out == "bc"
    assert cli("get", "Q", "--match", "Properties.kind=wanted", "--match", "CorrelId=x").out == "b"
    cli("get", "Q", "--match", "CorrelId=y", status=3)
    assert cli.bodies("Q") == ["a", "c"]


def test_put_infers_format_and_flags_only_where_they_are_left_out(weir):
    weir.put("Q", b"\xc1\xc2", CodedCharSetId=37)
    weir.put("Q", b"\xc1\xc2", CodedCharSetId=37, Format="")
    weir.put("Q", "a", GroupId="g")
    weir.put("Q", "b", GroupId="g", MsgSeqNumber=2, MsgFlags="MQMF_LAST_MSG_IN_GROUP")
    weir("put", "Q", "--json", stdin='{"MQMD": {"GroupId": "h", "CodedCharSetId": 819}}')
    descriptors = [message.mqmd for message in weir.browse("Q")]
    assert [(each["Format"], each["GroupId"], each["MsgFlags"]) for each in descriptors] == [
        ("MQSTR", hex_id(""), 0), ("", hex_id(""), 0), ("MQSTR", hex_id("g"), 8),
        ("MQSTR", hex_id("g"), 24), ("MQSTR", hex_id("h"), 8)]
    assert weir("get", "Q", "--all", "--match", "GroupId=g").out == "ab"


def test_groups_segments_and_ebcdic_survive_dump_and_restore(weir):
    weir.put("Q", b"\xc1\x15", CodedCharSetId=37, GroupId="g", MsgSeqNumber=7)
    weir("put", "--command", "-QN Q -PKT 16", stdin="x" * 40)
    dump = weir("get", "Q", "--all", "--json").out
    weir("put", "R", "--json", "--create", stdin=dump)
    assert len(dump.splitlines()) == 4
    assert weir("browse", "R", "--all", "--json").out == dump


def test_reports_are_not_counted_as_messages_put_or_got(cli):
    reports = ["--set", f"Report={0x100 | 0x800}", "--set", "ReplyToQ=R"]
    errors = cli("put", "SMALL", "--lines", *reports, stdin="1\n2\n3\n", status=1).err
    assert "after putting 2 messages" in errors
    assert cli("get", "SMALL", "--all").out == "12"
    assert [m.mqmd["Feedback"] for m in cli.browse("R")] == [259, 259, 260, 260]
    assert cli.depth("SMALL") == 0


def test_an_rfh2_becomes_properties(weir):
    folder = b"<usr><n dt='i4'>7</n></usr> "
    fixed = struct.pack(">4s4i8s3i", b"RFH ", 2, 40 + len(folder), 273, 1208, b"MQSTR   ", 0, 1208,
                        len(folder))
    weir.put("Q", fixed + folder + b"text", Format="MQHRF2", Encoding=273)
    assert (weir.only("Q").properties, weir.only("Q").body) == ({"n": 7}, "text")
    assert "2334" in weir("put", "Q", "--set", "Format=MQHRF2", stdin="text", status=1).err


def test_get_waits(cli):
    cli("get", "Q", "--wait", "50ms", status=3)
    getter = cli.spawn("get", "Q", "--wait", "1m", "--count", "2", stdout=subprocess.PIPE)
    cli.put("Q", "one")
    cli.put("Q", "two")
    assert (getter.communicate(timeout=60)[0], getter.returncode) == (b"onetwo", 0)


def test_an_unknown_queue_is_refused_with_the_nearest(cli):
    for command in ("put", "get", "browse"):
        errors = cli(command, "SMAL", status=1).err
        assert "2085" in errors and "did you mean 'SMALL'" in errors
    assert "SMAL" not in cli.queues()


def test_a_put_that_is_cut_short_says_how_far_it_got(cli):
    errors = cli("put", "SMALL", "--lines", stdin="1\n2\n3\n", status=1).err
    assert "after putting 2 messages" in errors and "2053" in errors
    assert cli.bodies("SMALL") == ["1", "2"]


def test_a_missing_file_stops_a_put_before_it_starts(cli):
    cli.write("there", "x")
    assert "cannot read missing" in cli("put", "Q", "there", "missing", status=1).err
    assert cli.bodies("Q") == []


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_a_message_that_cannot_be_written_out_stays(cli, redirection):
    cli.put("Q", "kept")
    cli.shell(f"weir get Q {redirection}", status=1)
    assert (cli.only("Q").body, cli.only("Q").mqmd["BackoutCount"]) == ("kept", 0)


def test_a_pipe_that_closes_on_a_get_loses_none_that_was_not_written(cli):
    bodies = [f"{n:0200000}" for n in range(5)]
    cli.put_lines("Q", bodies)
    getter = cli.spawn("get", "Q", "--all", "--lines", stdout=subprocess.PIPE,
                       stderr=subprocess.PIPE, pipesize=4096)
    assert getter.stdout.readline().decode() == bodies[0] + "\n"
    getter.stdout.close()
    assert "Broken pipe" in getter.stderr.read().decode() and getter.wait() == 1
    left = cli.browse("Q")
    assert [each.body for each in left] in (bodies, bodies[1:])
    assert {each.mqmd["BackoutCount"] for each in left} == {0}


def test_a_get_can_be_piped_into_a_put(cli):
    bodies = [f"{n:0500}" for n in range(5000)]
    cli.put_lines("Q", bodies)
    cli.shell("weir get Q --all --json | weir put R --json")
    assert (cli.bodies("Q"), cli.bodies("R")) == ([], bodies)


def test_queues_lists_depths(cli):
    cli.put_lines("Q", ["1", "2"])
    rows = [line.split()[:2] for line in cli("queues").out.splitlines()]
    assert rows == [["QUEUE", "DEPTH"], ["Q", "2"], ["R", "0"], ["SMALL", "0"], [DEAD, "0"]]


def test_queues_shows_aliases_and_leaves_out_models(weir):
    weir("mqsc", stdin="DEF QL(Q) DESCR('mine') PUT(DISABLED); DEF QA(A) TARGET(Q); DEF QM(M)")
    queues = weir.queues()
    assert list(queues) == ["A", "Q", DEAD]
    assert (queues["A"]["type"], queues["A"]["target"]) == ("alias", "Q")
    assert (queues["Q"]["description"], queues["Q"]["putInhibited"]) == ("mine", True)
    assert weir("queues").out.splitlines()[1].split() == ["A", "alias", "of", "Q"]


def dead_letter(weir, body, source, **fields):
    letter = {"weir.sourceQueue": source, "weir.cause": "why", "weir.flow": body, "own": "kept"}
    weir.put(DEAD, body, **{f"Properties.{k}": v for k, v in letter.items()}, **fields)


def test_requeue_returns_letters_to_their_sources(cli):
    dead_letter(cli, "a", "Q", MsgId="m")
    dead_letter(cli, "b", "R")
    dead_letter(cli, "c", "Q")
    assert cli("requeue", DEAD, "--all", "--dry-run").out == (
        "would requeue 2 messages to Q\nwould requeue 1 message to R\n")
    assert cli("requeue", DEAD, "--match", "MsgId=m").out == "requeued 1 message to Q\n"
    assert (cli.only("Q").properties, cli.only("Q").mqmd["MsgId"]) == ({"own": "kept"}, hex_id("m"))
    cli("requeue", DEAD, "--all", "--to", "R")
    assert cli.bodies("R") == ["b", "c"]
    cli("requeue", DEAD, "--all", status=3)


def test_requeue_leaves_what_it_cannot_move_and_says_so(cli):
    cli.put(DEAD, "no source")
    for body in "abc":
        dead_letter(cli, body, "SMALL")
    assert "2053" in cli("requeue", DEAD, "--all", status=1).err
    assert (cli.bodies("SMALL"), cli.bodies(DEAD)) == (["a", "b"], ["no source", "c"])
    cli("get", "SMALL")
    assert "--to" in cli("requeue", DEAD, "--all", status=1).err
    assert cli.bodies(DEAD) == ["no source"]


def test_the_store_can_be_anywhere(weir):
    deep = "long name " * 12 + "/x"
    weir("--data", deep, "put", "Q", "--create", stdin="found")
    assert weir("get", "Q", f"--data={deep}").out == "found"
    assert (weir.folder / deep / "store.db").stat().st_mode & 0o007 == 0
    assert "no store" in weir("get", "Q", status=1).err
    assert not weir.data.exists()


def test_a_file_that_is_no_store_is_refused_untouched(weir):
    weir.write("store/store.db", "precious " * 100)
    assert "not a database" in weir("queues", status=1).err
    assert (weir.data / "store.db").read_text() == "precious " * 100


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(weir, command):
    assert f"Example:\n  weir {command} " in weir(command, "--help").out
    assert f"\n  {command} " in weir("--help").out


@pytest.mark.parametrize("arguments, text", [
    ("", "Usage"),
    ("brwose Q", "did you mean 'browse'"),
    ("get", "needs QUEUE"),
    ("get Q R", "unexpected argument 'R'"),
    ("get Q --line", "did you mean '--lines'"),
    ("get Q --all --count 2", "not both"),
    ("get Q --count 0", "--count"),
    ("get Q --wait 5", "with a unit"),
    ("get Q --match CorelId=1", "did you mean 'CorrelId'"),
    ("put Q --set Priority=high", "not a whole number"),
    ("requeue Q", "--all or --match"),
])
def test_wrong_usage_exits_with_2(weir, arguments, text):
    result = weir(*arguments.split(), status=2)
    assert text in result.err and result.out == ""


@pytest.mark.parametrize("lua, printed", [
    ("Root.XML.A.Amt * 3", "59.97"),
    ("Root.XML.A.Amt > 9", "true"),
    ("Root.XML.A.No", "nil"),
    ("Root.XML.A", "<A><Amt>19.99</Amt></A>"),
    ("local A = Root.XML.A; return A.Amt:count()", "1"),
    ("Root.XML.A.New = '<'", "<A><Amt>19.99</Amt><New>&lt;</New></A>"),
])
def test_eval(weir, lua, printed):
    weir.write("a.xml", "<A><Amt>19.99</Amt></A>")
    assert weir("eval", lua, "a.xml").out == printed + "\n"


def test_eval_errors_and_options(weir):
    weir.write("a.xml", "<A/>")
    assert "did you mean 'Root'" in weir("eval", "root.XML", "a.xml", status=1).err
    assert "Root.XML.A.No" in weir("eval", "Root.XML.A.No > 1", "a.xml", status=1).err
    assert weir("eval", "#Root.BLOB", "-", "--domain", "BLOB", stdin="four").out == "4\n"
    shown = weir("eval", "Root.XML.A.B == 1", "--show-lua").out
    assert '"XML"' in shown and "Root.XML.A.B == 1" not in shown
