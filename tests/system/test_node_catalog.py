"""weir nodes, and the files that are generated with it."""

import json
import pathlib

import pytest

from driver import DEAD, outputs

PROJECT = pathlib.Path(__file__).parents[2]


@pytest.mark.parametrize("option, name", [
    ("--markdown", "node-reference.md"), ("--xsd", "flow.xsd")])
def test_generated_docs_are_current(weir, option, name):
    weir.environment.pop("WEIR_NODE_PATH", None)
    is_current = weir("nodes", option).out == (PROJECT / "docs" / name).read_text()
    assert is_current, f"docs/{name} is stale: run ./dev docs, and commit the result"


def test_the_list_has_built_in_types_and_modules(weir):
    rows = dict(line.split(maxsplit=1) for line in weir("nodes").out.splitlines())
    assert rows["Discard"] == "Drops the message on purpose." and "XSLT" in rows
    assert list(rows) == sorted(rows, key=str.lower)


@pytest.mark.parametrize("name, present, absent", [
    ("MQInput", ["catch (output; may be unwired)", "failure (output; may be unwired)",
                 "instances (integer, 1 to 256; default 1)",
                 "queue (queue; required without command)"], "(input)"),
    ("Route", ["in (input)", "default (output)", "match (choice: first or all; default first)",
               "Each <when>:", "test (test; required; may be the element's text)"], "catch"),
])
def test_one_type_is_shown_in_full(weir, name, present, absent):
    text = weir("nodes", name).out
    assert [part for part in present if part not in text] == [] and absent not in text


def test_json_has_the_descriptor(weir):
    route = json.loads(weir("nodes", "Route", "--json").out)
    assert [terminal["name"] for terminal in route["terminals"]] == ["default", "failure"]
    assert route["properties"][0]["choices"] == ["first", "all"]
    assert route["children"][0]["properties"][1]["mayBeText"] is True


def test_wrong_usage(weir):
    assert "did you mean 'MQGet'?" in weir("nodes", "mqgte", status=1).err
    assert "nowhere" in weir("nodes", "--project", "nowhere", status=1).err
    assert "only one of" in weir("nodes", "--xsd", "--json", status=2).err


def test_a_broken_plugin_is_reported_and_hides_nothing(weir):
    weir.write("project/nodes/broken.so", "not a library")
    result = weir("nodes", "--project", "project", status=1)
    assert "broken.so" in result.err and "MQInput" in result.out


def refusals(weir, files):
    """Why the schema refuses each of the files that it does, as Weir's own Validate says."""
    weir.write("flow.xsd", weir("nodes", "--xsd").out)
    weir.flow('<MQInput name="in" queue="IN"/><Validate name="v" schema="flow.xsd"/>'
              + outputs("OUT"), "in > v > OUT")
    for content in files:
        weir.put("IN", content)
    weir.run()
    causes = [message.cause for message in weir.browse(DEAD)]
    assert len(causes) + weir.depth("OUT") == len(files) > 0
    return causes


def test_the_schema_accepts_every_sample(weir):
    files = [path.read_bytes() for path in PROJECT.glob("samples/**/*flow.xml")]
    assert refusals(weir, files) == []


def test_the_schema_accepts_variables_any_case_and_subflows(weir):
    assert refusals(weir, ["""
        <flow scriptTimeLimit="${T}s" scriptMemoryLimit="1.5 mib"
              xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
              xsi:noNamespaceSchemaLocation="flow.xsd">
          <MQInput name="a" command="-QN q" domain="xmlnsc" instances="${N:-1}" transaction="NO"/>
          <MQGet name="b" queue="Q" location="Root" wait="Unlimited" browse="${B}" domain="${D}"
                 dataType="${file:type}">
          </MQGet>
          <audit name="call" level="3"/>
          <Route name="r"><when terminal="t">true</when></Route>
          <wire from="a" to="b"/>
        </flow>""", """
        <subflow name="audit">
          <property name="level" default="1" help="How much"/>
          <Input/><Output name="done" optional="Yes"/><Compute name="c">return</Compute>
        </subflow>"""]) == []


def test_the_schema_refuses_mistakes(weir):
    mistakes = {
        '<MQInput name="a" qeueu="Q"/>': "qeueu", "<Discard/>": "'name' is required",
        '<Route name="r" match="some"/>': "some", '<Route name="r"><wen/></Route>': "wen",
        '<MQGet name="g" location="Root" wait="10"/>': "'10'", '<wire from="a"/>': "'to'",
        '<Discard name="d">text</Discard>': "Discard"}
    causes = refusals(weir, [f"<flow>{mistake}</flow>" for mistake in mistakes])
    assert [word in cause for word, cause in zip(mistakes.values(), causes)] == [True] * 7
