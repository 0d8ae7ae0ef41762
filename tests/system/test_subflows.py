"""Subflows: properties, nesting, terminals, and errors that give the path of calls."""

import pytest

from driver import DEAD, outputs, wires

INPUT = '<MQInput name="in" queue="IN"/>'


def subflow(weir, name, nodes, wiring):
    weir.write(f"{name}.subflow.xml", f"<subflow>\n{nodes}\n{wires(wiring)}</subflow>")


def write_tagger(weir):
    subflow(weir, "Tag", """<property name="text"/><property name="end" default="${text}!"/>
        <Input/><Compute name="c">Root.BLOB = Root.BLOB .. Config.text .. Config["end"]</Compute>
        <Output/>""", "in > c > out")


def test_each_call_has_its_own_properties(weir):
    write_tagger(weir)
    weir.flow(INPUT + '<Tag name="a" text="a"/><Tag name="b" text="b" end="."/>' + outputs("OUT"),
              "in > a > b > OUT")
    weir.put("IN", "x")
    weir.run()
    assert weir.bodies("OUT") == ["xaa!b."]


def test_subflows_nest_and_pass_properties_on(weir):
    write_tagger(weir)
    subflow(weir, "Send", """<property name="to"/><Input/><Tag name="t" text="${to}" end=""/>
        <MQOutput name="o" queue="${to}"/>""", "in > t > o")
    weir.flow(INPUT + '<Send name="a" to="A"/><Send name="b" to="B"/>', "in > a, in > b")
    weir.put("IN", "x")
    weir.run()
    assert (weir.bodies("A"), weir.bodies("B")) == (["xA"], ["xB"])


def test_a_property_is_never_read_as_code_or_expanded_twice(weir):
    write_tagger(weir)
    weir.flow(INPUT + '<Tag name="a" text="&quot;$${HOME}" end=""/>' + outputs("OUT"),
              "in > a > OUT")
    weir.put("IN", "x")
    weir.run()
    assert weir.bodies("OUT") == ['x"${HOME}']


def test_inputs_and_outputs_have_names(weir):
    subflow(weir, "Cross", """<Input name="a"/><Input name="b"/><Output name="x"/>
        <Output name="y"/><Output name="z" optional="true"/>""", "a > y, b > x, a > z")
    weir.flow(INPUT + '<MQInput name="in2" queue="IN2"/><Cross name="c"/>' + outputs("X", "Y") +
              '<wire from="in" to="c.a"/><wire from="in2" to="c.b"/>', "c.x > X, c.y > Y")
    weir.put("IN", "1")
    weir.put("IN2", "2")
    weir.run()
    assert (weir.bodies("X"), weir.bodies("Y"), weir.depth(DEAD)) == (["2"], ["1"], 0)


def test_an_unwired_output_loses_no_message(weir):
    subflow(weir, "Pass", "<Input/><Output/>", "in > out")
    weir.flow(INPUT + '<Pass name="p"/>', "in > p")
    weir.put("IN", "x")
    weir.run()
    assert "'p.out'" in weir.only(DEAD).cause


def test_a_calls_failure_terminal_takes_errors_from_inside_but_not_beyond(weir):
    subflow(weir, "Risky", """<Input/><MQOutput name="copy" queue="COPY"/><Output/>
        <Compute name="c">if Root.BLOB == "inside" then error("no") end</Compute>""",
            "in > copy > c > out")
    weir.flow(INPUT + '<Risky name="r"/><Throw name="t" text="beyond"/>'
              '<Compute name="why">Root.BLOB = Error.Node</Compute>' + outputs("FAILED"),
              "in > r > t, r.failure > why > FAILED")
    weir.put_lines("IN", ["inside", "outside"])
    weir.run()
    assert weir.bodies("FAILED") == ["r/c"]
    assert (weir.only(DEAD).body, weir.depth("COPY")) == ("outside", 0)


def test_a_subflow_sees_the_error_that_its_caller_caught(weir):
    subflow(weir, "Report", """<Input/><Compute name="c">Root.BLOB = Error.Text</Compute>
        <MQOutput name="o" queue="ERRORS"/>""", "in > c > o")
    weir.flow(INPUT + '<Throw name="t" text="boom"/><Report name="r"/>', "in > t, in.catch > r")
    weir.put("IN", "x")
    weir.run()
    assert weir.bodies("ERRORS") == ["boom"]


def test_a_problem_names_its_file_and_the_path_of_calls(weir):
    subflow(weir, "Inner", '<Input/>\n<MQOutput name="o" qeue="Q"/>', "in > o")
    subflow(weir, "Outer", '<Input/><Inner name="i"/>', "in > i")
    weir.flow(INPUT + '\n\n\n<Outer name="o"/>', "in > o")
    line = next(x for x in weir("check", ".", status=1).err.splitlines() if "qeue" in x)
    assert "Inner.subflow.xml:3" in line
    assert line.index("Outer.subflow.xml:2") < line.index("test.flow.xml:4")


@pytest.mark.parametrize("calls", [{"A": "A"}, {"A": "B", "B": "A"}])
def test_recursion_is_a_load_error(weir, calls):
    for name, called in calls.items():
        subflow(weir, name, f'<Input/><{called} name="next"/>', "in > next")
    weir.flow(INPUT + '<A name="a"/>', "in > a")
    assert "subflow 'A' would contain itself" in weir("check", ".", status=1).err


def test_calls_that_multiply_are_refused_quickly(weir):
    for level in range(40):
        subflow(weir, f"L{level}", f'<Input/><L{level + 1} name="a"/><L{level + 1} name="b"/>',
                "in > a, in > b")
    subflow(weir, "L40", '<Input/><Discard name="d"/>', "in > d")
    weir.flow(INPUT + '<L0 name="a"/>', "in > a")
    problems = weir("check", ".", status=1).err
    assert "more than 10000 nodes" in problems
    assert len(problems.splitlines()) < 5


@pytest.mark.parametrize("call, expected", [
    ('<Tag name="a"/>', "needs the attribute 'text'"),
    ('<Tag name="a" text="a" edn="b"/>', "'end'"),
    ('<Tga name="a" text="a"/>', "'Tag'"),
])
def test_a_call_is_checked_like_any_node(weir, call, expected):
    write_tagger(weir)
    weir.flow(INPUT + call + outputs("OUT"), "in > a > OUT")
    assert expected in weir("check", ".", status=1).err


def test_a_subflow_cannot_take_a_node_types_name(weir):
    subflow(weir, "Compute", "<Input/><Output/>", "in > out")
    weir.flow(INPUT + outputs("OUT"), "in > OUT")
    assert "there is already a node type 'Compute'" in weir("check", ".", status=1).err


def test_a_single_flow_file_finds_the_subflows_beside_it(weir):
    write_tagger(weir)
    weir.flow(INPUT + '<Tag name="a" text="a"/>' + outputs("OUT"), "in > a > OUT")
    weir.put("IN", "x")
    weir("run", "test.flow.xml", "--until-idle")
    assert weir.bodies("OUT") == ["xaa!"]
