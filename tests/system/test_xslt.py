"""The XSLT node."""

import pytest

from driver import DEAD, outputs
from loopback import untouched_url

TEXT = '<xsl:output method="text"/>'


def stylesheet(content):
    return ('<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" '
            'xmlns:exsl="http://exslt.org/common" xmlns:str="http://exslt.org/strings" '
            f'extension-element-prefixes="exsl str">\n{content}</xsl:stylesheet>')


def root(content):
    return f'<xsl:template match="/">{content}</xsl:template>'


def value(expression):
    return f'<xsl:value-of select="{expression}"/>'


def transforming(weir, content, parameters="", before="Local.a = 1", after="Local.a = 1",
                 instances=1):
    weir.write("my xsl/t.xsl", stylesheet(content))
    weir.flow(f'<MQInput name="in" queue="IN" domain="XML" instances="{instances}"/>'
              f'<Compute name="before">{before}</Compute><Compute name="after">{after}</Compute>'
              f'<XSLT name="x" stylesheet="my xsl/t.xsl">{parameters}</XSLT>' + outputs("OUT"),
              "in > before > x > after > OUT")


def failure_of(weir, body="<A/>"):
    """The cause. Nothing but Weir's own log may have been printed."""
    weir.put("IN", body)
    result = weir("run", ".", "--until-idle")
    assert result.out == "" and all(line[:4].isdigit() for line in result.err.splitlines())
    dead = weir.only(DEAD)
    assert dead.body == body
    return dead.cause


def test_the_edited_body_is_transformed_and_the_headers_stay(weir):
    transforming(weir, '<xsl:output omit-xml-declaration="yes" indent="no"/>'
                 + root(f"<B>{value('A/n')}{value('A/m')}</B>"),
                 before='Root.XML.A.m = "!"', after="Root.Properties.seen = Root.XML.B")
    weir.put("IN", "<A><n>é&lt;</n></A>".encode("cp500"), CodedCharSetId=500, Priority=4,
             **{"Properties.p": "v"})
    weir.run()
    message = weir.only("OUT")
    assert message.body == "<B>é&lt;!</B>"
    assert message.properties == {"p": "v", "seen": "é<!"}
    assert (message.mqmd["CodedCharSetId"], message.mqmd["Priority"]) == (1208, 4)


@pytest.mark.parametrize("output, domain, ccsid, codec, expected", [
    ('encoding="iso-8859-1"', "XML", 819, "latin-1", "<p>é</p>"),
    ('encoding="UTF-16"', "XML", 1200, "utf-16", "<p>é</p>"),
    ('encoding="IBM037"', "XML", 37, "cp037", "<p>é</p>"),
    ('method="text"', "BLOB", 1208, "utf-8", "é"),
    ('method="text" encoding="IBM500"', "BLOB", 500, "cp500", "é"),
    ('method="html" encoding="windows-1252"', "BLOB", 1252, "cp1252", "<p>é</p>"),
])
def test_output_gives_the_domain_and_character_set(weir, output, domain, ccsid, codec, expected):
    transforming(weir, f"<xsl:output {output}/>" + root(f"<p>{value('A')}</p>"),
                 after=f"assert(Root.{domain})")
    weir.put("IN", "<A>é</A>")
    weir.run()
    message = weir.only("OUT")
    body = message.body.encode() if isinstance(message.body, str) else message.body
    assert body.decode(codec).splitlines()[-1] == expected
    assert message.mqmd["CodedCharSetId"] == ccsid


def test_parameters_stay_text(weir):
    transforming(weir, TEXT + '<xsl:param name="p"/><xsl:param name="q"/>'
                 '<xsl:param name="r" select="7"/>' + root(value("concat($p, $q, $r)")),
                 '<param name="p" value="{Root.XML.A}"/><param name="q">|</param>')
    texts = ["1 + 1", "\"' or /A or '", ""]
    weir.put_lines("IN", [f"<A>{text}</A>" for text in texts])
    weir.run()
    assert weir.bodies("OUT") == [text + "|7" for text in texts]


def test_a_parameter_without_a_value_fails(weir):
    transforming(weir, TEXT + '<xsl:param name="p"/>', '<param name="p" value="{Root.XML.A.B}"/>')
    assert "the parameter 'p'" in failure_of(weir)


def test_imports_lookup_files_and_exslt_on_several_instances(weir):
    weir.write("my xsl/lib/codes.xml", '<codes><c k="a">1</c><c k="b">2</c></codes>')
    weir.write("my xsl/lib/part.xsl", stylesheet(TEXT + root(
        value("document( 'codes.xml')//c[@k = string(str:tokenize(current()/A)[2])]")
        + value("count(document('')//xsl:template)") + value("A/@n"))))
    transforming(weir, '<xsl:import href="lib/part.xsl"/>', instances=4)
    weir.put_lines("IN", [f'<A n="{n}">a b</A>' for n in range(1000)])
    weir.run()
    assert sorted(weir.bodies("OUT")) == sorted(f"21{n}" for n in range(1000))


def test_a_message_goes_to_the_log(weir):
    transforming(weir, TEXT + root(f"<xsl:message>got {value('A')}</xsl:message>done"))
    weir.put("IN", "<A>a\nb</A>")
    [line] = [line for line in weir.run().splitlines() if "got" in line]
    assert line[:4].isdigit() and line.endswith("got a\\nb")
    assert weir.bodies("OUT") == ["done"]


RECURSE = '<xsl:call-template name="r"/>'
HALVE = ('<xsl:call-template name="r"><xsl:with-param name="n" select="$n - 1"/>'
         "</xsl:call-template>")
FAILURES = {
    "terminate": (root(f'<xsl:message terminate="yes">no {value("name(*)")}</xsl:message>'),
                  "Thrown", "t.xsl:2: no A"),
    "variable": (root(f"<B>{value('$missing')}</B>"), "Script", "t.xsl:2: Variable 'missing'"),
    "function": (root(f"<B>{value('nothing()')}</B>"), "Script", "nothing"),
    "endless": (f'<xsl:template match="/" name="r">{RECURSE}</xsl:template>', "Limit", "recursion"),
    "exponential": ('<xsl:template match="/" name="r"><xsl:param name="n" select="60"/>'
                    f'<xsl:if test="$n">{HALVE}{HALVE}</xsl:if></xsl:template>', "Limit", "limit"),
    "two roots": (root("<B/><B/>"), "Parse", "the stylesheet's result"),
    "no result": (root(""), "Parse", "the stylesheet's result"),
    "unwritable": ('<xsl:output method="text" encoding="ISO-8859-1"/>' + root("€"),
                   "Invalid", "cannot be written in CCSID 819"),
    "lookup": (root("<B>" + value("document('no.xml')") + "</B>"), "Script", "no.xml"),
}


@pytest.mark.parametrize("name", FAILURES)
def test_a_failure_has_its_code_and_cause(weir, name):
    content, code, cause = FAILURES[name]
    weir.write("t.xsl", stylesheet(content))
    weir.flow('<MQInput name="in" queue="IN"/><XSLT name="x" stylesheet="t.xsl"/>'
              '<Compute name="why">Root.Properties.code = Error.Code\n'
              "Root.Properties.text = Error.Text</Compute>" + outputs("OUT", "BAD"),
              "in > x > OUT, x.failure > why > BAD")
    weir.put("IN", "<A/>")
    result = weir("run", ".", "--until-idle")
    assert result.out == "" and all(line[:4].isdigit() for line in result.err.splitlines())
    failed = weir.only("BAD")
    assert failed.body == "<A/>" and cause in failed.properties["text"]
    assert failed.properties["code"] == code


@pytest.mark.parametrize("expression", ["document(A)", "document(concat('', A))"])
def test_a_message_cannot_choose_a_file(weir, expression):
    weir.write("secret.xml", "<s>hidden</s>")
    transforming(weir, TEXT + root(value(expression)))
    assert "reads only files that" in failure_of(weir, f"<A>{weir.folder}/secret.xml</A>")


def test_a_stylesheet_writes_no_file(weir):
    transforming(weir, root(f'<B/><exsl:document href="{weir.folder}/made"><C/></exsl:document>'))
    assert "refused" in failure_of(weir)
    assert not (weir.folder / "made").exists()


def test_a_stylesheet_reaches_no_network(weir):
    with untouched_url() as url:
        transforming(weir, f'<xsl:import href="{url}"/>')
        assert "nothing is fetched from a network" in weir("check", status=1).err
        transforming(weir, TEXT + root(value(f"document('{url}')")))
        assert "nothing is fetched from a network" in failure_of(weir)


@pytest.mark.parametrize("content, parameters, expected", [
    ("\n" + root(value("1 +")), "", "t.xsl:3: "),
    ("<xsl:template>", "", "t.xsl:2: "),
    (root("<xsl:valu-of/>"), "", "valu-of"),
    ('<xsl:include href="no.xsl"/>', "", "no.xsl"),
    ('<xsl:output encoding="klingon"/>', "", "'klingon'"),
    ('<xsl:param name="rate"/>', '<param name="rat" value="1"/>', "did you mean 'rate'?"),
    ('<xsl:param name="p"/>', '<param name="p" value="1"/>' * 2, "given twice"),
])
def test_check_reports_a_bad_stylesheet(weir, content, parameters, expected):
    transforming(weir, content, parameters)
    [line] = weir("check", status=1).err.splitlines()
    assert "test.flow.xml:1: XSLT 'x': " in line and expected in line


def test_libxslt_is_loaded_only_by_a_flow_that_uses_it(weir):
    def is_loaded():
        server = weir.start()
        with open(f"/proc/{server.process.pid}/maps") as maps:
            found = "libxslt.so" in maps.read()
        server.stop()
        return found
    weir.flow('<MQInput name="in" queue="IN"/>' + outputs("OUT"), "in > OUT")
    assert not is_loaded()
    transforming(weir, TEXT)
    assert is_loaded()
