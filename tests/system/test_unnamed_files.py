"""No message, schema or stylesheet has Weir open a file or URL that the project did not name."""

import contextlib
import ctypes
import os

import pytest

from driver import DEAD, outputs
from loopback import untouched_url

IN_OPEN = 0x20
XI = 'xmlns:xi="http://www.w3.org/2001/XInclude"'
XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'

# Each has a {} for a file or a URL.
PASSING = [
    '<!DOCTYPE A SYSTEM "{}"><A/>',
    '<!DOCTYPE A PUBLIC "-//Weir//Test" "{}"><A/>',
    '<!DOCTYPE A [<!ENTITY unused SYSTEM "{}">]><A/>',
    '<!DOCTYPE A [<!NOTATION n SYSTEM "n"><!ENTITY e SYSTEM "{}" NDATA n>]><A/>',
    f'<A {XI}><xi:include href="{{}}" parse="text"/></A>',
    f'<A {XSI} xsi:noNamespaceSchemaLocation="{{}}"/>',
    f'<A {XSI} xsi:schemaLocation="urn:b {{}}"><B xmlns="urn:b"/></A>',
    '<?xml-stylesheet type="text/xsl" href="{}"?><A/>',
    '<?oasis-xml-catalog catalog="{}"?><!DOCTYPE A SYSTEM "a.dtd"><A/>',
]
REFUSED = [
    '<!DOCTYPE A [<!ENTITY e SYSTEM "{}">]><A>&e;</A>',
    '<!DOCTYPE A [<!ENTITY e SYSTEM "{}"><!ENTITY f "&e;">]><A>&f;</A>',
    '<!DOCTYPE A [<!ENTITY e SYSTEM "{}">]><A b="&e;"/>',
    '<!DOCTYPE A [<!ENTITY % e SYSTEM "{}">%e;]><A/>',
]


def schema(content):
    return f'<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">{content}</xs:schema>'


def stylesheet(content):
    return ('<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">'
            f"{content}</xsl:stylesheet>")


def copying(expression):
    return stylesheet(f'<xsl:template match="/"><R><xsl:copy-of select="{expression}"/></R>'
                      "</xsl:template>")


@contextlib.contextmanager
def unopened(folder):
    """The kernel tells of each open in the folder, and must tell only of this function's own."""
    libc = ctypes.CDLL(None)
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
        assert libc.inotify_add_watch(events.fileno(), bytes(folder), IN_OPEN) > 0
        yield
        assert events.read(4096) is None, "something was opened"
        (folder / "secret.xml").read_text()
        assert b"secret.xml" in events.read(4096)


@pytest.fixture
def targets(weir):
    """Ways to name a file or a port, and a system catalog that leads there. All must stay shut."""
    secret = weir.folder / "private/secret.xml"
    weir.write(secret, "<secret/>")
    weir.write("private/catalog", f"""<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
        <rewriteSystem systemIdStartString="" rewritePrefix="{secret}"/></catalog>""")
    weir.environment["XML_CATALOG_FILES"] = str(secret.with_name("catalog"))
    with unopened(secret.parent), untouched_url() as url:
        yield [str(secret), "private/secret.xml", secret.as_uri(), url, url.replace("http", "ftp")]


def write_flow(weir, node):
    weir.settings('<queue name="IN" backoutThreshold="1"/>')
    weir.flow('<MQInput name="in" queue="IN"/>' + node + outputs("OUT"), "in > n > OUT")


@pytest.mark.parametrize("node", [
    '<Parse name="n" domain="XML"/>',
    '<Compute name="n">weir.parse(tostring(Root.BLOB), "XML")</Compute>',
    '<Validate name="n" schema="a.xsd"/>',
    '<XSLT name="n" stylesheet="t.xsl"/>',
], ids=["Parse", "Lua", "Validate", "XSLT"])
def test_a_message_opens_nothing(weir, targets, node):
    weir.write("a.xsd", schema('<xs:element name="A"/>'))
    weir.write("t.xsl", copying("."))
    write_flow(weir, node)
    passing, refused = ([body.format(target) for body in bodies for target in targets]
                        for bodies in (PASSING, REFUSED))
    weir.put_lines("IN", passing + refused)
    weir.run()
    assert (weir.depth("OUT"), weir.bodies(DEAD)) == (len(passing), refused)


@pytest.mark.parametrize("expression", [
    "document(A)", "document(string(A))", "document(A/@xml:base)", "document('secret.xml', A)",
    "document(concat('', A))",
])
def test_a_message_cannot_steer_document(weir, targets, expression):
    weir.write("secret.xml", "<named/>")
    weir.write("t.xsl", copying(expression))
    write_flow(weir, '<XSLT name="n" stylesheet="t.xsl"/>')
    weir.put_lines("IN", [f'<A xml:base="{target}">{target}</A>' for target in targets])
    weir.run()
    causes = [letter.cause for letter in weir.browse(DEAD)]
    assert ["reads only files that" in cause for cause in causes] == [True] * len(targets)


@pytest.mark.parametrize("name, content", [
    ("a.xsd", schema('<xs:include schemaLocation="{}"/>')),
    ("a.xsd", schema('<xs:redefine schemaLocation="{}"/>')),
    ("a.xsd", schema('<xs:import namespace="urn:b" schemaLocation="{}"/>')),
    ("a.xsd", '<!DOCTYPE s [<!ENTITY e SYSTEM "{}">]>' + schema("&e;")),
    ("t.xsl", stylesheet('<xsl:include href="{}"/>')),
    ("t.xsl", stylesheet('<xsl:import href="{}"/>')),
    ("t.xsl", '<!DOCTYPE s SYSTEM "{}">' + stylesheet("")),
    ("t.xsl", '<!DOCTYPE s [<!ENTITY e SYSTEM "{}">]>' + stylesheet("&e;")),
], ids=["include", "redefine", "import", "schema entity", "xsl:include", "xsl:import", "DTD",
        "stylesheet entity"])
def test_what_a_project_names_is_not_sought_in_a_catalog_or_on_a_network(weir, targets, name,
                                                                         content):
    write_flow(weir, '<Validate name="n" schema="a.xsd"/>' if name == "a.xsd"
               else '<XSLT name="n" stylesheet="t.xsl"/>')
    for target in "absent.xml", targets[-2], targets[-2].upper(), targets[-1]:
        weir.write(name, content.format(target))
        assert "cannot read" in weir("check", status=1).err
