"""Node types that *.node.lua files define."""

import os
import pathlib
import time

import pytest

from driver import DEAD, outputs, wait_until

FILE = "nodes/mine.node.lua"
SOURCE = '<MQInput name="in" queue="IN" domain="XML"/>'

COUNTER = """return {
  name = "Counter",
  properties = {to = {type = "integer", required = true}},
  receive = function(node, last)
    local number = (last or 0) + 1
    if number > node.to then return false end
    Root.XML = {N = number}
    return number
  end,
}"""


def define(weir, body, fields=""):
    """The body starts on line 3."""
    weir.write(FILE, f'return {{name = "Mine", {fields}\nprocess = function(node)\n{body}\nend}}')


def send(weir, attributes="", terminals=("out",), bodies=("<A><B>7</B></A>",), limits=""):
    queues = [terminal.upper() for terminal in terminals]
    wiring = ", ".join(f"mine.{terminal} > {terminal.upper()}" for terminal in terminals)
    weir.flow(f'{SOURCE}<Mine name="mine" {attributes}/>{outputs(*queues)}',
              f"in > mine, {wiring}", attributes=limits)
    weir.put_lines("IN", bodies)
    return weir.run()


@pytest.mark.parametrize("declared, written, test", [
    ("", "007", 'node.p == "007" and type(node.p) == "string"'),
    ('type = "number"', "0.10", 'tostring(node.p * 3) == "0.30"'),
    ('type = "integer"', "-5", 'node.p == -5 and math.type(node.p) == "integer"'),
    ('type = "boolean"', "No", "rawequal(node.p, false)"),
    ('type = "duration"', "2s", "node.p == 2000"),
    ('type = "size"', "1KiB", "node.p == 1024"),
    ('choices = {"up", "Down"}', "DOWN", 'node.p == "Down"'),
    ('type = "template"', "id-{Root.XML.A.B}", 'node.p == "id-7"'),
    ('type = "expression"', "Root.XML.A.B + 1", "node.p == 8"),
    ('type = "test"', "Root.XML.A.B == 7", "rawequal(node.p, true)"),
    ('type = "number", default = 0.19', None, 'tostring(node.p) == "0.19"'),
    ('type = "boolean", default = false', None, "rawequal(node.p, false)"),
    ('type = "duration", default = "1m"', None, "node.p == 60000"),
    ('type = "duration"', None, "node.p == nil"),
    ('type = "expression"', None, "node.p == nil"),
])
def test_a_property_reaches_the_function_with_its_type(weir, declared, written, test):
    define(weir, f"Root.XML = {{Holds = {test}}}", f"properties = {{p = {{{declared}}}}},")
    send(weir, "" if written is None else f'p="{written}"')
    assert weir.bodies("OUT") == ["<Holds>true</Holds>"]


def test_each_expression_keeps_its_own_value(weir):
    define(weir, "Root.XML = {R = node.a .. node.b}",
           'properties = {a = {type = "expression"}, b = {type = "expression"}},')
    send(weir, """a="'first'" b="'second'" """)
    assert weir.bodies("OUT") == ["<R>firstsecond</R>"]


@pytest.mark.parametrize("declared, attribute, problem", [
    ("required = true", "", "<Mine> needs the attribute 'p'"),
    ('type = "integer", maximum = 9, minimum = 1', 'p="10"', "'10' is not from 1 to 9"),
    ('type = "integer", default = "x"', "", "the node type's default for p: 'x' is not a whole"),
    ('type = "number"', 'p="1,5"', "p must be a number"),
    ('choices = {"a", "b"}', 'p="c"', "'c' is not a or b"),
])
def test_a_bad_setting_stops_the_load(weir, declared, attribute, problem):
    define(weir, "", f"properties = {{p = {{{declared}}}}},")
    weir.flow(f'{SOURCE}<Mine name="mine" {attribute}/>', "in > mine")
    error = weir("check", status=1).err
    assert error.startswith("test.flow.xml:1: ") and problem in error


def test_the_result_and_propagate_choose_terminals(weir):
    define(weir, """
        if Root.XML.A == "drop" then return false end
        if Root.XML.A == "both" then propagate("side") end
        if Root.XML.A == "side" then return "side" end""",
           'terminals = {side = "Some.", out = "Others.", spare = {mayBeUnwired = true}},')
    log = send(weir, terminals=("out", "side"),
               bodies=[f"<A>{word}</A>" for word in ("drop", "both", "side", "plain")])
    assert weir.bodies("OUT") == ["<A>both</A>", "<A>plain</A>"]
    assert weir.bodies("SIDE") == ["<A>both</A>", "<A>side</A>"]
    assert log == ""


@pytest.mark.parametrize("body, cause", [
    ("\nerror('no good')", ":4: no good"),
    ("local x = Root.XML.A.Missing > 1", ":3: "),
    ("local x = node.rte", ":3: Mine has no property 'rte'; did you mean 'rate'?"),
    ("return 'sid'", ":2: Mine has no terminal 'sid'; did you mean 'side'?"),
    ("", ":2: Mine has no terminal 'out', so process must return"),
    ("return 5", ":2: process must return a terminal's name, false or nothing"),
    ("return {}", ":2: a node's function cannot return a table"),
    ("while true do end", ":3: the script ran for longer than its time limit of 50ms"),
    ("local s = ('x'):rep(1 << 23)", "memory limit of 2MiB"),
])
def test_an_error_has_its_file_and_line_and_loses_nothing(weir, body, cause):
    define(weir, body, 'terminals = {side = ""}, properties = {rate = {}},')
    send(weir, terminals=("side",), limits='scriptTimeLimit="50ms" scriptMemoryLimit="2MiB"')
    letter = weir.only(DEAD)
    assert letter.body == "<A><B>7</B></A>"
    assert letter.cause.startswith(FILE) and cause in letter.cause


def test_nothing_is_carried_between_messages(weir):
    weir.write("lib/tax.lua", "return {rate = 2}")
    weir.write(FILE, """local tax = require("lib.tax")
        local calls = 0
        local function count(node)
          calls, total, node.step = calls + 1, (total or 0) + 1, node.step + 1
          Root.XML.A = table.concat({calls, total, node.step, tax.rate}, " ")
        end
        return {process = count, name = "Mine",
                properties = {step = {type = "integer", default = 0}}}""")
    send(weir, bodies=["<A/>", "<A/>"])
    assert weir.bodies("OUT") == ["<A>1 1 1 2</A>"] * 2


def test_a_file_saved_on_windows_works_alike(weir):
    text = '\ufeffreturn {\r\nname = "Mine",\r\nprocess = function()\r\nerror("x") end}\r\n'
    weir.write("nodes/Mine.Node.LUA", text.encode("utf-16-le"))
    send(weir)
    assert weir.only(DEAD).cause == "nodes/Mine.Node.LUA:4: x"


def table(fields):
    return f'\nreturn {{name = "Mine", process = print,\n{fields}}}'


@pytest.mark.parametrize("source, problem", [
    ("", ": a node's file must end by returning its table"),
    ("local node = {process = print}\nreturn node", ": a node's file must end by returning"),
    ('\nreturn {name = "Mine"}', ":2: a node's file must end by returning"),
    ("\n\nreturn {", ":3: unexpected symbol"),
    ("\nerror('early')" + table(""), ":2: early"),
    ("local f = io.open" + table(""), ":1: 'io' is not available to scripts"),
    ("return {process = print}", ": a node type has no name"),
    ('return {name = "Route", process = print}', ": there is already a node type 'Route', built"),
    ('return {name = "Mine", process = 1}', ":1: the node: process must be a function"),
    (table("receive = print"), ":2: a node has one function"),
    (table("propertys = {}"), ":2: the node: there is no field 'propertys'; did you mean 'prop"),
    (table('terminals = {"a"}'), ":2: terminals are given by name"),
    (table('terminals = {failure = ""}'), ": node type 'Mine': the terminal 'failure' is Weir's"),
    (table('properties = {p = "text"}'), ":2: properties.p: it must be a table, not the text"),
    (table('properties = {p = {type = "integr"}}'), ":2: properties.p: there is no type 'integr'"),
    (table('properties = {p = {type = "choice"}}'), ": node type 'Mine': property 'p': it needs"),
    (table("properties = {p = {default = {}}}"), ":2: properties.p: default must be a plain"),
    (table("properties = {p = {maximum = 3}}"), ":2: properties.p: only an integer or a size"),
    (table("properties = {name = {}}"), ": node type 'Mine': property 'name': every node has"),
    (table("properties = {" + "".join(f"p{n} = {{}}," for n in range(65)) + "}"),
     ":2: a node can have at most 64 properties"),
    ('return {name = "Mine", receive = print, terminals = {a = ""}}', ":1: an input has the one"),
], ids=lambda value: value[-30:])
def test_a_faulty_file_is_a_load_error(weir, source, problem):
    weir.write(FILE, source)
    weir.flow(SOURCE)
    assert weir("check", status=1).err.startswith(FILE + problem)


def test_the_node_path_is_searched_and_a_file_counts_once(weir):
    weir.write("shared/counter.node.lua", COUNTER)
    define(weir, "")
    weir.environment["WEIR_NODE_PATH"] = f"missing::shared:{weir.folder}/nodes"
    weir.flow(f'<Counter name="c" to="1"/><Mine name="m"/>{outputs("OUT")}', "c > m > OUT")
    weir.run()
    assert weir.bodies("OUT") == ["<N>1</N>"]


def count_to(weir, last, middle="", attributes=""):
    weir.write("nodes/counter.node.lua", COUNTER)
    weir.flow(f'<Counter name="c" to="{last}" {attributes}/>{outputs("OUT")}'
              f'<Compute name="m">local n = Root.XML.N {middle}</Compute>', "c > m > OUT")


def numbers(*values):
    return [f"<N>{value}</N>" for value in values]


def test_an_input_goes_on_from_its_position(weir):
    for last in 3, 3, 5:
        count_to(weir, last, attributes='poll="1h"')
        weir.run()
        assert weir.bodies("OUT") == numbers(*range(1, last + 1))


def test_an_input_makes_each_message_once_through_a_kill(weir):
    count_to(weir, 3000, "for _ = 1, 50000 do end")
    server = weir.start()
    wait_until(lambda: weir.depth("OUT") > 0)
    server.kill()
    assert weir.depth("OUT") < 3000
    weir.run()
    assert weir.bodies("OUT") == numbers(*range(1, 3001))


def test_an_inputs_failed_message_is_a_dead_letter_that_can_be_requeued(weir):
    count_to(weir, 3, "assert(n ~= 2, 'unlucky')")
    weir.run()
    assert weir.bodies("OUT") == numbers(1, 3)
    letter = weir.only(DEAD)
    assert letter.body == "<N>2</N>" and "unlucky" in letter.cause
    count_to(weir, 3)
    weir("requeue", DEAD, "--all")
    weir.run()
    assert weir.bodies("OUT") == numbers(1, 3, 2)


def define_input(weir, body, poll):
    weir.write(FILE, f'return {{name = "Mine",\nreceive = function(node, last)\n{body}\nend}}')
    weir.flow(f'<Mine name="mine" poll="{poll}"/>{outputs("OUT")}', "mine > OUT")


@pytest.mark.parametrize("body, line, cause", [
    ("error('broken')", 3, "broken"),
    ("Root.BLOB = 'x'", 2, "receive must return the message's position, or false"),
    ("propagate()", 3, "there are no terminals to propagate to here"),
])
def test_a_failing_input_is_blocked_with_the_cause(weir, body, line, cause):
    define_input(weir, body, "1s")
    assert f"{FILE}:{line}: flow 'test' is blocked at 'mine': {cause}" in weir.run(status=1)
    assert weir.depth("OUT") == 0


def processor_seconds(server):
    fields = pathlib.Path(f"/proc/{server.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


@pytest.mark.parametrize("body", ["return false", "error('broken')"])
def test_an_input_with_nothing_rests_and_stops_at_once(weir, body):
    define_input(weir, body, "1h")
    server = weir.start()
    before = processor_seconds(server)
    time.sleep(0.6)
    assert processor_seconds(server) - before < 0.15
    server.stop()


def test_an_input_looks_again_after_its_poll(weir):
    define_input(weir, "print('looked') return false", "20ms")
    server = weir.start()
    wait_until(lambda: server.log.count("looked") >= 3)
    server.stop()
    define_input(weir, "return false", "0ms")
    assert "poll cannot be 0" in weir("check", status=1).err
