"""The Validate node."""

import pytest

from driver import DEAD, outputs
from loopback import untouched_url

ORDER = """<xs:element name="Order"><xs:complexType><xs:sequence>
  <xs:element name="Name" minOccurs="0"><xs:simpleType><xs:restriction base="xs:string">
    <xs:enumeration value="Zoë &amp; Co"/></xs:restriction></xs:simpleType></xs:element>
  <xs:element name="Qty" maxOccurs="unbounded"><xs:complexType><xs:simpleContent>
    <xs:extension base="xs:positiveInteger"><xs:attribute name="id" type="xs:ID"/></xs:extension>
  </xs:simpleContent></xs:complexType></xs:element>
</xs:sequence></xs:complexType></xs:element>"""

VALID = "<Order><Name>Zoë &amp; Co</Name><Qty>1</Qty></Order>"


def schema(content, attributes=""):
    return (f'<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" {attributes}>\n'
            f"{content}</xs:schema>")


def validating(weir, content=ORDER, script="Local.a = 1", source='domain="XML"'):
    weir.write("order.xsd", schema(content))
    weir.flow(f'<MQInput name="in" queue="IN" {source}/><Compute name="c">{script}</Compute>'
              '<Validate name="v" schema="order.xsd"/>' + outputs("OUT"), "in > c > v > OUT")


@pytest.mark.parametrize("domain", ["XML", "BLOB"])
def test_a_valid_message_passes_unchanged_in_any_encoding(weir, domain):
    validating(weir, source=f'domain="{domain}"')
    declared = '<?xml version="1.0" encoding="{}"?>\r\n' + VALID
    bodies = [
        (VALID.encode("utf-8-sig"), 1208), (VALID.encode("utf-16"), 1208),
        (declared.format("ISO-8859-1").encode("latin-1"), 1208), (VALID.encode("cp500"), 500),
        (declared.format("IBM037").encode("cp037"), 1208),
        ('<!DOCTYPE Order [<!ENTITY n "Zoë &amp; Co">]><Order><Name>&n;</Name><Qty>1</Qty></Order>'
         .encode(), 1208)]
    for body, ccsid in bodies:
        weir.put("IN", body, CodedCharSetId=ccsid)
    weir.run()
    assert [body.encode() if isinstance(body, str) else body for body in weir.bodies("OUT")] == [
        body for body, _ in bodies]


@pytest.mark.parametrize("body, place, reason", [
    ("<Order>\r\n  <Qty>0</Qty\n></Order>", "line 2, column 3", "'0' is not a valid value"),
    ("<Order><Name>Zoë &amp; Co</Name><Qt/></Order>", "line 1, column 33", "Expected is ( Qty )"),
    ("<Order><Qty>x</Qty><Qty>y</Qty><Qty>z</Qty></Order>", "line 1, column 8", "(and 2 more)"),
    ('<Order><Qty id="a">1</Qty><Qty id="a">1</Qty></Order>', "line 1, column 27", "xs:ID"),
    ("<Other/>", "line 1, column 1", "No matching global declaration"),
    ("<Order>" + "<Qty>1</Qty>\n" * 70000 + "<Qty/></Order>", "line 70001, column 1", "'Qty'"),
    ("<Order>\n<Qty>", "line 2, column", "ends inside 'Qty'"),
], ids=["value", "element", "several", "id", "root", "far", "malformed"])
def test_an_invalid_message_fails_with_its_place_and_reason(weir, body, place, reason):
    validating(weir)
    weir.put("IN", body)
    weir.put("IN", VALID)
    weir.run()
    dead = weir.only(DEAD)
    assert dead.body == body and f"XML {place}" in dead.cause and reason in dead.cause
    assert weir.bodies("OUT") == [VALID]


def test_white_space_around_a_value_is_allowed(weir):
    values = {"int": "5", "unsignedByte": "5", "decimal": "1.5", "double": "1e3", "boolean": "true",
              "date": "2026-03-14", "dateTime": "2026-03-14T09:26:53Z", "duration": "P1D"}
    validating(weir, "".join(
        f'<xs:element name="{kind}" type="xs:{kind}"/><xs:element name="derived-{kind}">'
        f'<xs:simpleType><xs:restriction base="xs:{kind}"/></xs:simpleType></xs:element>'
        for kind in values))
    bodies = [f"<{prefix}{kind}> {value}\t</{prefix}{kind}>"
              for kind, value in values.items() for prefix in ("", "derived-")]
    weir.put_lines("IN", bodies + ["<int> 5 5 </int>"])
    weir.run()
    assert weir.bodies("OUT") == bodies


def test_facets_hold_for_a_padded_value(weir):
    validating(weir, '<xs:element name="n"><xs:simpleType><xs:restriction base="xs:int">'
               '<xs:maxInclusive value="5"/></xs:restriction></xs:simpleType></xs:element>')
    weir.put_lines("IN", ["<n> 5 </n>", "<n> 6 </n>"])
    weir.run()
    assert weir.bodies("OUT") == ["<n> 5 </n>"] and "maxInclusive" in weir.only(DEAD).cause


def test_edits_are_what_is_validated(weir):
    validating(weir, script="Root.XML.Order.Qty = 1 - Root.XML.Order.Qty")
    weir.put_lines("IN", ["<Order><Qty>0</Qty></Order>", "<Order><Qty>1</Qty></Order>"])
    weir.run()
    assert weir.bodies("OUT") == ["<Order><Qty>1</Qty></Order>"]
    assert "'0' is not a valid value" in weir.only(DEAD).cause


def test_instances_validate_at_once(weir):
    validating(weir, source='domain="XML" instances="4"')
    weir.put_lines("IN", [f'<Order><Qty id="i{n}">{n % 100}</Qty></Order>' for n in range(6000)])
    weir.run()
    assert (weir.depth("OUT"), weir.depth(DEAD)) == (5940, 60)


def test_a_schema_includes_and_imports_local_files(weir):
    weir.write("my schémas/order.xsd", schema(
        '<xs:include schemaLocation="parts/body.xsd"/>'
        '<xs:import namespace="urn:t" schemaLocation="parts/types.xsd"/>'))
    weir.write("my schémas/parts/body.xsd",
               schema('<xs:element name="Code" type="t:code"/><!-- é -->', 'xmlns:t="urn:t"')
               .replace("\n", '<xs:import namespace="urn:t"/>\r\n').encode("utf-16"))
    weir.write("my schémas/parts/types.xsd", schema(
        '<xs:simpleType name="code"><xs:restriction base="xs:int"/></xs:simpleType>',
        'targetNamespace="urn:t"'))
    weir.flow('<MQInput name="in" queue="IN"/><Validate name="v" schema="my schémas/order.xsd"/>'
              + outputs("OUT"), "in > v > OUT")
    weir.put_lines("IN", ["<Code>1</Code>", "<Code>x</Code>"])
    weir.run()
    assert weir.bodies("OUT") == ["<Code>1</Code>"]
    assert "{urn:t}code" in weir.only(DEAD).cause


@pytest.mark.parametrize("content, place, reason", [
    ('\n<xs:element name="A" type="xs:strng"/>', "order.xsd:3: ", "strng"),
    ("<xs:element>", "order.xsd:2: ", "mismatch"),
    ('<xs:include schemaLocation="part.xsd"/>', "part.xsd:2: ", "'name' is required"),
    ('<xs:import namespace="urn:x" schemaLocation="no.xsd"/>', "order.xsd:2: ", "no.xsd"),
])
def test_check_reports_a_bad_schema_with_file_and_line(weir, content, place, reason):
    validating(weir, content)
    weir.write("part.xsd", schema("<xs:element/>"))
    [line] = weir("check", status=1).err.splitlines()
    assert "test.flow.xml:1: Validate 'v': " in line and place in line and reason in line


def test_check_reports_a_missing_schema(weir):
    validating(weir)
    (weir.folder / "order.xsd").unlink()
    [line] = weir("check", status=1).err.splitlines()
    assert "cannot read" in line and "order.xsd" in line


def test_a_schema_fetches_nothing(weir):
    with untouched_url() as url:
        validating(weir, f'<xs:import namespace="urn:x" schemaLocation="{url}"/>' + ORDER)
        assert "nothing is fetched from a network" in weir("check", status=1).err


def test_a_message_loads_nothing_and_has_the_parsers_limits(weir):
    validating(weir)
    weir.write("one.txt", "1")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with untouched_url() as url:
        weir.put_lines("IN", [
            f'<!DOCTYPE Order SYSTEM "{url}"><Order xsi:noNamespaceSchemaLocation="{url}" '
            'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><Qty>1</Qty></Order>',
            '<!DOCTYPE Order [<!ENTITY e SYSTEM "one.txt">]><Order><Qty>&e;</Qty></Order>',
            f'<!DOCTYPE Order [<!ENTITY e0 "1">{laughs}]><Order><Qty>&e9;</Qty></Order>',
            "<Order>" * 10001 + "</Order>" * 10001])
        weir.run()
    assert weir.depth("OUT") == 1
    external, expanding, deep = weir.browse(DEAD)
    assert "never read" in external.cause
    assert "entit" in expanding.cause
    assert "nest more than" in deep.cause
