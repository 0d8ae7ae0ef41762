"""JSON and CSV in flows: Parse, MQGet, and bad bodies."""

import pytest

from driver import DEAD, outputs


def source(domain):
    return f'<MQInput name="in" queue="IN" domain="{domain}"/>'


@pytest.mark.parametrize("domain, test, good, bad, cause", [
    ("XML", "Root.XML.a > 1", "<a>2</a >", "<a>\n<b></a>", "XML line 2"),
    ("JSON", "Root.JSON.a > 1", '{ "a": 2.0 }\n', '{"a":\n2,}', "JSON line 2, column 3"),
    ("CSV", "Root.CSV.Row.a > 1", "\ufeffa;b\r\n2;3", "a,b\n1,2\n3", "CSV line 3, column 2"),
])
def test_parse_checks_a_body_and_leaves_its_bytes(weir, domain, test, good, bad, cause):
    weir.flow(source("BLOB") + f'<Parse name="parse" domain="{domain}"/>'
              f'<Filter name="large" test="{test}"/>'
              '<Compute name="why">Root.Properties.why = Error.Text</Compute>'
              + outputs("OUT", "BAD"),
              "in > parse > large, large.true > OUT, parse.failure > why > BAD")
    weir.put("IN", good)
    weir.put("IN", bad)
    weir.run()
    assert weir.bodies("OUT") == [good]
    assert weir.only("BAD").body == bad
    assert cause in weir.only("BAD").properties["why"]


def test_parse_reads_what_a_script_wrote(weir):
    weir.flow(source("JSON") + '<Compute name="unwrap">Root.BLOB = Root.JSON.payload</Compute>'
              '<Parse name="parse" domain="CSV"/>'
              '<Compute name="convert">Root.JSON = Root.CSV</Compute>' + outputs("OUT"),
              "in > unwrap > parse > convert > OUT")
    weir.put("IN", r'{"payload": "a,b\n1,2"}', Priority=7)
    weir.run()
    assert weir.only("OUT").body == '[{"a":"1","b":"2"}]'
    assert weir.only("OUT").mqmd["Priority"] == 7


def test_a_bad_body_is_a_dead_letter_with_its_place(weir):
    weir.flow(source("JSON") + '<Compute name="edit">Root.JSON.n = Root.JSON.n + 1</Compute>'
              + outputs("OUT"), "in > edit > OUT")
    weir.put_lines("IN", ['{"n":1.50}', '{"n":01}', '{"n":2}'])
    weir.run()
    assert weir.bodies("OUT") == ['{"n":2.50}', '{"n":3}']
    assert weir.only(DEAD).body == '{"n":01}'
    assert "JSON line 1, column 7" in weir.only(DEAD).cause


@pytest.mark.parametrize("domain, body, settings, fetched, expected", [
    ("JSON", "{}", 'location="Root.JSON.a.b" dataType="String"', ['"x"'],
     r'{"a":{"b":"\"x\""}}'),
    ("JSON", "{}", 'location="Root.JSON.a"', ["AB"], '{"a":"4142"}'),
    ("JSON", '{"a":[]}', 'location="Root.JSON.a" domain="JSON"', ["[1e2]"], '{"a":[[1e2]]}'),
    ("JSON", "{}", 'location="Root.JSON.a" domain="JSON" command="-QTY 2"', ["[1]", "[2]"],
     '{"a":[[1],[2]]}'),
    ("JSON", "{}", 'location="Root.JSON.a" domain="XML"', ['<c id="1"/>'],
     '{"a":{"c":{"@id":"1"}}}'),
    ("JSON", "{}", 'location="Root.JSON.a" domain="CSV"', ["k\n1"], '{"a":[{"k":"1"}]}'),
    ("XML", "<r/>", 'location="Root.XML.r.a" domain="JSON"', ['{"k":[1,2]}'],
     "<r><a><k>1</k><k>2</k></a></r>"),
    ("XML", "<r/>", 'location="Root.XML.r.a" domain="CSV"', ["k\n1"],
     "<r><a><Row><k>1</k></Row></a></r>"),
    ("CSV", "a,b\n1,2\n", 'location="Root.CSV.Row" domain="CSV"', ["b;a\n4;3\n6;5"],
     "a,b\n1,2\n3,4\n5,6\n"),
    ("CSV", "a,b\n1,2\n", 'location="Root.CSV.Row" domain="JSON"', ['{"b":4}'], "a,b\n1,2\n,4\n"),
    ("CSV", "a\n1\n2\n", 'location="Root.CSV.Row[2].b" dataType="String"', ["=x"],
     "a,b\n1,\n2,'=x\n"),
])
def test_mqget_inserts(weir, domain, body, settings, fetched, expected):
    weir.flow(source(domain) + f'<MQGet name="get" queue="SIDE" {settings}/>'
              + outputs("OUT", "NONE"), "in > get > OUT, get.nomessage > NONE")
    for each in fetched:
        weir.put("SIDE", each)
    weir.put("IN", body)
    weir.run()
    assert weir.bodies("OUT") == [expected]


def test_eval_takes_the_domain_from_the_extension(weir):
    weir.write("prices.csv", "Prices\t\r\nSku\tPrice\r\nA\t1.10\r\nB\t2.20\r\n".encode("utf-16"))
    weir.write("order.json", '{"lines": [{"qty": 3}]}')
    total = "Root.CSV.Row.Price + Root.CSV.Row[2].Price"
    assert weir("eval", total, "prices.csv").out == "3.30\n"
    assert weir("eval", "Root.JSON.lines", "order.json").out == '[{"qty": 3}]\n'
