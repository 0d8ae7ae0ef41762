"""weir mqsc."""

import os
import pty
import re
import subprocess

import pytest

from driver import DEAD, wait_until

SCRIPT = """\
* Café orders; it's a comment +
define qlocal (orders.in) +
*  ALTDATE(2020-01-01) +
       descr('Café; it''s +
       mine -
 now') ,  maxdepth( 7 ) +

       REPLACE;  * the end
DEF QA('Mixed.Case') TARGQ(ORDERS.IN); DIS Q(*) DESCR MAXDEPTH TARGET
"""

DUMP = """\
DEFINE QLOCAL('DUMPED') +
   ACCTQ(QMGR) BOQNAME(' ') BOTHRESH(0) CLCHNAME(' ') CLUSNL(' ') CLUSTER(' ') CLWLPRTY(0) +
   CLWLRANK(0) CLWLUSEQ(QMGR) CUSTOM(' ') DEFBIND(OPEN) DEFPRTY(0) DEFPSIST(NO) DEFPRESP(SYNC) +
*  CURDEPTH(0) +
   DEFREADA(NO) DEFSOPT(SHARED) DESCR(' ') DISTL(NO) GET(ENABLED) HARDENBO IMGRCOVQ(QMGR) +
   INITQ(' ') MAXDEPTH(5000) MAXMSGL(4194304) MAXFSIZE(DEFAULT) MONQ(QMGR) MSGDLVSQ(PRIORITY) +
   NOTRIGGER NPMCLASS(NORMAL) PROCESS(' ') PUT(ENABLED) PROPCTL(COMPAT) QDEPTHHI(80) +
   QDEPTHLO(20) QDPHIEV(DISABLED) QDPLOEV(DISABLED) QDPMAXEV(ENABLED) QSVCIEV(NONE) +
   QSVCINT(999999999) RETINTVL(999999999) SCOPE(QMGR) SHARE STATQ(QMGR) STREAMQ(' ') +
   STRMQOS(BESTEF) TRIGDATA(' ') TRIGDPTH(1) TRIGMPRI(0) TRIGTYPE(FIRST) USAGE(NORMAL) +
   REPLACE
"""


def mqsc(weir, script, *options, status=0):
    return weir("mqsc", *options, stdin=script, status=status)


def display(weir, what):
    """The attributes of each object shown."""
    objects = re.split(r"AMQ\d+I.*", mqsc(weir, "DISPLAY " + what).out)[1:]
    return [dict(re.findall(r"(\w+)\((.*?)\)", text)) for text in objects]


def names(weir, what):
    return [queue["QUEUE"] for queue in display(weir, what)]


@pytest.mark.parametrize("saved", [
    SCRIPT.encode(),
    SCRIPT.replace("\n", "\r\n").encode("utf-8-sig"),
    SCRIPT.replace("\n", "  \r\n").encode("utf-16"),
    SCRIPT.replace("\n", "\r").encode("latin-1") + b"\x1a",
], ids=["plain", "BOM and CRLF", "UTF-16", "Latin-1 and CR"])
def test_scripts_as_people_write_and_save_them(weir, saved):
    weir.write("site.mqsc", saved)
    result = weir("mqsc", "site.mqsc")
    assert "DESCR(Café; it's mine  now)" in result.out and "MAXDEPTH(7)" in result.out
    assert result.out.endswith("3 commands: 3 done, 0 not fully supported, 0 failed.\n")
    assert weir.queues()["Mixed.Case"]["target"] == "ORDERS.IN"


def test_every_attribute_is_kept(weir):
    attributes = {
        "BOQNAME": "BAD", "BOTHRESH": "5", "DEFPRTY": "4", "DEFPSIST": "NO", "DEFSOPT": "EXCL",
        "DESCR": "TEXT", "GET": "DISABLED", "MAXDEPTH": "9", "MAXMSGL": "100", "MSGDLVSQ": "FIFO",
        "PROPCTL": "FORCE", "PUT": "DISABLED"}
    mqsc(weir, "DEF QL(A) NOSHARE " + " ".join(f"{k}({v})" for k, v in attributes.items()))
    mqsc(weir, "DEF QL(B) LIKE(A) MAXDEPTH(1); ALTER QL(A) DEFPRTY(9)")
    assert display(weir, "QL(B)")[0].items() >= {**attributes, "MAXDEPTH": "1"}.items()
    assert display(weir, "QL(A)")[0].items() >= {**attributes, "DEFPRTY": "9"}.items()
    assert "NOSHARE" in mqsc(weir, "DIS QL(B) SHARE").out


def test_what_is_left_out_is_safe(weir):
    mqsc(weir, "DEF QL(A) LIKE(SYSTEM.DEFAULT.LOCAL.QUEUE); DEF QM(M); DEF QM(P) DEFTYPE(PERMDYN)")
    local, temporary, permanent = (display(weir, f"Q({name})")[0] for name in "AMP")
    assert (local["DEFPSIST"], local["MAXDEPTH"]) == ("YES", "10000000")
    assert (temporary["DEFTYPE"], temporary["DEFPSIST"]) == ("TEMPDYN", "NO")
    assert (permanent["DEFTYPE"], permanent["DEFPSIST"]) == ("PERMDYN", "YES")


def test_replace_keeps_messages_and_resets_attributes(weir):
    mqsc(weir, "DEF QL(A) MAXDEPTH(1); DEF QA(B) TARGET(A)")
    weir.put("B", "kept")
    assert "2053" in weir("put", "A", status=1).err
    assert "AMQ8150E" in mqsc(weir, "DEF QL(A) NOREPLACE", status=1).err
    assert "A is a QLOCAL" in mqsc(weir, "DEF QA(A) REPLACE", status=1).err
    mqsc(weir, "DEF QL(A) REPLACE")
    assert (weir.bodies("A"), weir.queues()["A"]["maxDepth"]) == (["kept"], 10_000_000)


def test_messages_go_only_by_clear_or_purge(weir):
    weir.put("A", "1")
    weir.put("B", "2")
    assert "needs PURGE" in mqsc(weir, "DELETE QL(A)", status=1).err
    mqsc(weir, "DELETE QL(A) PURGE(NO); DELETE QA(A) PURGE; DELETE QL(A) PURGE NOPURGE", status=1)
    assert weir.bodies("A") == ["1"]
    mqsc(weir, "CLEAR QL(A); DELETE QL(A); DELETE QL(B) PURGE; DELETE QL(B) IGNSTATE(YES)")
    assert list(weir.queues()) == [DEAD]


def test_a_queue_in_use_shows_it_and_stays(weir):
    mqsc(weir, "DEF QL(A)")
    weir.settings("")
    server = weir.start()
    getter = weir.spawn("get", "A", "--wait", "1m", stdout=subprocess.PIPE)
    wait_until(lambda: display(weir, "QSTATUS(A)")[0]["IPPROCS"] == "1")
    assert mqsc(weir, "CLEAR QL(A); DELETE QL(A)", status=1).err.count("AMQ8148E") == 2
    weir.put("A", "x")
    assert getter.communicate(timeout=60)[0] == b"x"
    server.stop()


def test_display_selects(weir):
    mqsc(weir, "DEF QL(A.1) DESCR('pay me'); DEF QL(A.2) PUT(DISABLED); DEF QA(A.3); DEF QL(B)")
    weir.put("B", "x")
    assert names(weir, "QUEUE(A*)") == ["A.1", "A.2", "A.3"]
    assert names(weir, "QL(a*)") == ["A.1", "A.2"]
    assert names(weir, "Q(*) TYPE(QALIAS)") == ["A.3"]
    assert names(weir, "Q(*) WHERE(DESCR LK 'pay*')") == ["A.1"]
    assert names(weir, "Q(*) WHERE(put eq disabled)") == ["A.2"]
    assert display(weir, "Q(*) WHERE(CURDEPTH GT 0)") == [
        {"QUEUE": "B", "TYPE": "QLOCAL", "CURDEPTH": "1"}]
    assert display(weir, "QS(B)") == [
        {"QUEUE": "B", "TYPE": "QUEUE", "CURDEPTH": "1", "IPPROCS": "0", "OPPROCS": "0",
         "UNCOM": "NO"}]
    assert display(weir, "QMGR")[0]["DEADQ"] == DEAD


def test_a_dump_at_its_defaults_needs_no_remark(weir):
    result = mqsc(weir, DUMP + f"ALTER QMGR DEADQ('{DEAD}') CHLAUTH(DISABLED)")
    assert result.err == "" and weir.queues()["DUMPED"]["maxDepth"] == 5000


def test_what_is_not_supported_is_named_and_the_rest_is_done(weir):
    script = """DEFINE CHANNEL(C) CHLTYPE(SDR) CONNAME('host(1414)')
        START LISTENER(L)
        SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(CONNECT,INQ)
        DEFINE QREMOTE(R) RNAME(X)
        DEFINE QLOCAL(T) TRIGGER INITQ(I) CLUSTER(C) REPLACE
        DEFINE QALIAS(P) TARGET(T) TARGTYPE(TOPIC)
        ALTER QMGR DEADQ(MINE) MAXHANDS(5)
        ALTER QLOCAL(SYSTEM.DEFAULT.LOCAL.QUEUE) DEFPSIST(NO)
        DEFINE QLOCAL(U) MONQ(HIGH) REPLACE"""
    result = mqsc(weir, script, status=1)
    for line, text in [(1, "CHANNEL(C)"), (2, "LISTENER(L)"), (3, "AUTHREC"), (4, "QREMOTE(R)"),
                       (5, "TRIGGER"), (5, "INITQ(I)"), (5, "CLUSTER(C)"), (6, "TOPIC"),
                       (7, "DEADQ(MINE)"), (7, "MAXHANDS"), (8, "LIKE"), (9, "MONQ(HIGH)")]:
        assert re.search(f"standard input:{line}: .*{re.escape(text)}", result.err)
    assert "9 commands: 1 done, 8 not fully supported, 0 failed." in result.out
    assert list(weir.queues()) == [DEAD, "T", "U"]
    assert "CHANNEL(C)" in mqsc(weir, script, "--skip-unsupported").err
    mqsc(weir, "DEFINE QLOCAL(T)", "--skip-unsupported", status=1)


@pytest.mark.parametrize("command, text", [
    ("DEFNE QL(A)", "did you mean 'DEFINE'"),
    ("DEFINE QLOKAL(A)", "did you mean 'QLOCAL'"),
    ("DEFINE", "needs an object"),
    ("DEFINE QL", "needs a value"),
    ("DEFINE QL('A B')", "cannot be a queue's name"),
    ("MAXDEPTH(5)", "lack a final +"),
    ("DEF QL(A) MAXDEPHT(1)", "did you mean 'MAXDEPTH'"),
    ("DEF QL(A) MAXDEPTH(1) MAXDEPTH(2)", "given twice"),
    ("DEF QL(A) MAXDEPTH(many)", "whole number"),
    ("DEF QL(A) DEFPRTY(10)", "from 0 to 9"),
    ("DEF QL(A) PUT(OFF)", "ENABLED or DISABLED"),
    ("DEF QL(A) SHARE NOSHARE", "cannot go with"),
    ("DEF QL(A) DESCR('open)", "quote after DESCR"),
    ("DEF QL(A) DESCR(two words)", "single quotes"),
    ("DEF QL(A) DESCR('" + "x" * 65 + "')", "can have 64"),
    ("DEF QL(A) CURDEPTH(1)", "cannot be set"),
    ("DEF QA(A) MAXDEPTH(1)", "not an attribute of a QALIAS"),
    ("DEF QM(A) DEFTYPE(PREDEFINED)", "TEMPDYN or PERMDYN"),
    ("DEF QL(A) LIKE(NONE)", "AMQ8147E"),
    ("ALTER QL(A)", "AMQ8147E"),
    ("CLEAR QA(A)", "no command CLEAR QALIAS"),
    ("DIS Q(A*)", "AMQ8147E"),
    ("DIS Q(*) WHERE(CURDEPTH > 0)", "WHERE takes"),
])
def test_a_bad_command_is_named_and_the_next_is_run(weir, command, text):
    result = mqsc(weir, f"* first\n{command}\nDEF QL(NEXT)", status=1)
    assert "standard input:2: " in result.err and text in result.err
    assert list(weir.queues()) == ["NEXT", DEAD]


def test_where_a_script_ends(weir):
    mqsc(weir, "DEF QL(A)\nend\nDEF QL(B)")
    assert "was not run" in mqsc(weir, "DEF QL(C) +\n", status=1).err
    assert "zero bytes" in mqsc(weir, "DEF QL(D)".encode("utf-16-le"), status=1).err
    assert "cannot read missing" in weir("mqsc", "missing", status=1).err
    assert list(weir.queues()) == ["A", DEAD]


def test_a_terminal_is_answered_line_by_line(weir):
    keyboard, terminal = pty.openpty()
    process = weir.spawn("mqsc", stdin=terminal, stdout=subprocess.PIPE)
    os.write(keyboard, b"DEF QL(A) +\nMAXDEPTH(1)\n")
    assert process.stdout.readline().startswith(b"AMQ8006I")
    os.write(keyboard, b"END\n")
    assert process.wait(60) == 0
    os.close(keyboard)
    os.close(terminal)
