"""A failed allocation gives an error that says so, and no crash, hang, leak, loss or wrong result.

A sample of each scenario's allocations is tried. WEIR_ALLOCATIONS can be "all", or "17,230"."""

import pytest

from allocations import NAMES_MEMORY, Starved, build_allocator, check_ending, sweep
from driver import DEAD, PATIENCE, outputs
from http_site import Site

LINES = ["first", "second " * 2000, "third"]
FOREVER = 2 ** 62

pytestmark = pytest.mark.parametrize("failures", [1, FOREVER], ids=["once", "from_then_on"])


@pytest.fixture(scope="module")
def preload(tmp_path_factory):
    return build_allocator(tmp_path_factory.mktemp("allocator"))


@pytest.fixture
def starved(weir, preload):
    return Starved(weir, preload)


def test_a_put_to_a_new_store(weir, starved, failures):
    def put():
        result = starved.attempt("put", "Q", "--create", "--lines", "--set=Properties.a=b",
                                 stdin="\n".join(LINES))
        weir.put("Q", "last")
        *kept, last = weir.browse("Q")
        assert last.body == "last"
        assert [(message.body, message.properties) for message in kept] == [
            (line, {"a": "b"}) for line in LINES[:len(kept)]]
        assert len(kept) == len(LINES) or result.returncode != 0

    sweep(starved, put, failures, sample=20)


def test_a_get(weir, starved, failures):
    weir.put_lines("Q", LINES)

    def get():
        result = starved.attempt("get", "Q", "--all", "--lines")
        printed = result.out.splitlines()
        left = LINES if starved.left_store_alone else weir.bodies("Q")
        assert printed == LINES[:len(printed)]
        assert left == LINES[len(LINES) - len(left):]
        assert len(printed) + len(left) >= len(LINES)
        assert not left or result.returncode != 0

    sweep(starved, get, failures, sample=20)


def run_flows(weir, starved, expected):
    """A message may become a dead letter, for want of memory. It must then pass when requeued."""
    if starved.attempt("run", ".", "--until-idle").returncode != 0:
        if starved.left_store_alone:
            return
        weir.run()
    queues = weir.queues()
    if queues[DEAD]["depth"] > 0:
        for message in weir.browse(DEAD):
            assert NAMES_MEMORY.search(message.cause), message.cause
        weir("requeue", DEAD, "--all")
        weir.run()
        queues = weir.queues()
    assert [name for name in ("IN", "LINES", DEAD) if queues.get(name, {}).get("depth")] == []
    assert sorted(weir.bodies("OUT"), key=len) == expected


def test_flows_with_xml_json_lua_and_state(weir, starved, failures):
    weir.flow("""<MQInput name="in" queue="IN" domain="XML"/>
        <Deduplicate name="once" key="Root.XML.Order.Id"/>
        <Split name="lines" path="Root.XML.Order.Line"/>
        <Compute name="convert">
          local line = InputRoot.XML.Line
          Root.JSON = {sku = line["@sku"] .. "!", total = line.Qty * line.Price}
          Root.Properties.lines = Local.Split.Count
        </Compute>""" + outputs("LINES"), "in > once > lines > convert > LINES", "split")
    weir.flow("""<MQInput name="in" queue="LINES" domain="JSON"/>
        <Filter name="priced" test="Root.JSON.total > 0"/><Discard name="free"/>
        <Compute name="mark">Root.JSON.sku = string.upper(Root.JSON.sku .. "")</Compute>
        <Collect name="set" key="Root.Properties.lines" count="Root.Properties.lines"/>
        """ + outputs("OUT"), "in > priced, priced.true > mark > set > OUT, set.timeout > OUT, "
              "priced.false > free", "collect")
    line = '<Line sku="é"><Qty>2</Qty><Price>1.25</Price></Line>'
    weir.put_lines("IN", [f'<Order xmlns:a="urn:a"><Id>{count}</Id><a:B/>{line * count}</Order>'
                          for count in (1, 2, 1)])
    item = '{"sku":"é!","total":2.50}'
    expected = [f"[{item}]", f"[{item},{item}]"]
    sweep(starved, lambda: run_flows(weir, starved, expected), failures, sample=40)


def test_a_schema_and_a_stylesheet(weir, starved, failures):
    weir.write("a.xsd", '<schema xmlns="http://www.w3.org/2001/XMLSchema">'
               '<element name="A" type="integer"/></schema>')
    weir.write("a.xsl", """<x:transform version="1.0"
        xmlns:x="http://www.w3.org/1999/XSL/Transform">
        <x:output omit-xml-declaration="yes"/>
        <x:template match="A"><B n="{. + 1}">is <x:value-of select="."/></B></x:template>
        </x:transform>""")
    weir.flow('<MQInput name="in" queue="IN" domain="XML"/><Validate name="v" schema="a.xsd"/>'
              '<XSLT name="x" stylesheet="a.xsl"/>' + outputs("OUT"), "in > v > x > OUT")
    weir.put("IN", "<A>1</A>")
    sweep(starved, lambda: run_flows(weir, starved, ['<B n="2">is 1</B>\n']), failures, sample=20)


def test_a_server_at_work(weir, starved, failures, tmp_path_factory):
    """It starts with enough memory, and then takes a request, a deploy, a put and a stop."""
    timeout = "500ms" if failures == FOREVER else "30s"  # the flow retries while memory is short
    weir.flow(f'<HTTPInput name="in" path="/:id" domain="JSON" timeout="{timeout}"/>'
              '<HTTPReply name="reply"/>'
              '<Compute name="c">Root.JSON.id = Root.HTTP.Params.id</Compute>' + outputs("OUT"),
              "in > c > OUT, c > reply")
    added = tmp_path_factory.mktemp("later") / "added.flow.xml"
    added.write_text('<flow name="added"><MQInput name="in" queue="MORE"/><Discard name="end"/>'
                     '<wire from="in" to="end"/></flow>')
    answer = '{"a":1,"id":"x"}'

    def ask(site):
        try:
            response = site.ask("/x", '{"a":1}')
        except ConnectionError:
            return False
        assert response.status >= 500 or (response.status, response.text) == (200, answer)
        return response.status == 200

    def serve():
        with starved.spared():
            site = Site(starved)
        was_answered = ask(site)
        was_put = weir("put", "Q", "--create", stdin="sent", status=(0, 1)).returncode == 0
        was_deployed = weir("deploy", added, status=(0, 1)).returncode == 0
        if not starved.stack_path.exists():
            assert was_put and was_deployed and (was_answered or failures == FOREVER)
        site.server.process.terminate()
        check_ending(site.server.process.wait(PATIENCE), site.server.log)
        assert weir.bodies("OUT") in ([[answer]] if was_answered else [[], [answer]])
        weir.put("Q", "last")
        assert weir.bodies("Q") in [["sent", "last"]] + ([] if was_put else [["last"]])

    sweep(starved, serve, failures, sample=20)
