"""Files and bodies as people save them give the clean result, or an error that names the cause."""

import codecs
import os
import subprocess

import pytest

from driver import DEAD, Weir, outputs

WAYS = {
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16LE": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}
FILES = {
    "my values.env": "# a note\nNAME=Zoë\nOTHER=1\n",
    "my script.lua": '-- a note\nRoot.JSON = {Config.NAME, "é"}\n',
    "weir.xml": '<weir>\n<!-- é -->\n<queue name="OUT" maxDepth="7"/>\n</weir>\n',
}
BODIES = {
    "XML": ("<A>\n<name>Zoë</name>\n</A>\n", "A.name"),
    "JSON": ('{\n"name": "Zoë"}\n', "name"),
    "CSV": ("name,age\nZoë,1\n", "Row[1].name"),
}


def run_project(weir, status=0):
    weir.flow('<MQInput name="in" queue="IN"/><Compute name="c" script="my script.lua"/>'
              + outputs("OUT"), "in > c > OUT")
    weir.put("IN", "")
    return weir("run", ".", "--until-idle", "--vars", "my values.env", status=status).err


def read_name(weir, domain, bodies):
    script = f"Root.JSON = {{tostring(InputRoot.{domain}.{BODIES[domain][1]})}}"
    weir.flow(f'<MQInput name="in" queue="IN" domain="{domain}"/>'
              f'<Compute name="c">{script}</Compute>' + outputs("OUT"), "in > c > OUT")
    for body in bodies:
        weir.put("IN", body)
    weir.run()
    return weir.bodies("OUT")


@pytest.mark.parametrize("way", WAYS)
def test_a_project_reads_alike(weir, way):
    weir.environment["LC_ALL"] = "C"
    for name, text in FILES.items():
        weir.write(name, WAYS[way](text))
    run_project(weir)
    assert weir.bodies("OUT") == ['["Zoë","é"]']
    assert "MAXDEPTH(7)" in weir("mqsc", stdin="DISPLAY QLOCAL(OUT) MAXDEPTH").out


@pytest.mark.parametrize("name, codec, cause", [
    *((name, "latin-1", "UTF-8") for name in FILES),
    ("my values.env", "utf-16-le", "UTF-16"),
    ("my script.lua", "utf-16-le", "UTF-16"),
])
def test_a_file_in_an_unmarked_encoding_is_named(weir, name, codec, cause):
    for each, text in FILES.items():
        weir.write(each, text.encode(codec if each == name else "utf-8"))
    log = run_project(weir, status=1)
    assert f"{name}:" in log and cause in log


@pytest.mark.parametrize("domain", BODIES)
def test_a_body_reads_alike(weir, domain):
    text = BODIES[domain][0]
    saved = [text.encode("utf-16-le"), *(save(text) for save in WAYS.values())]
    assert read_name(weir, domain, saved) == ['["Zoë"]'] * len(saved)


@pytest.mark.parametrize("domain", BODIES)
def test_a_body_in_unmarked_latin_1_is_kept_with_the_cause(weir, domain):
    body = BODIES[domain][0].encode("latin-1")
    assert read_name(weir, domain, [body]) == []
    letter = weir.only(DEAD)
    assert letter.body == body and "line 2" in letter.cause and "UTF-8" in letter.cause


@pytest.fixture(scope="module")
def turkish(tmp_path_factory):
    """The variables for a locale with a decimal comma, in which i is not the small form of I."""
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", folder / "tr_TR"], check=True)
    variables = {"LOCPATH": str(folder), "LC_ALL": "tr_TR"}
    point = subprocess.check_output(["locale", "decimal_point"], env={**os.environ, **variables})
    assert point == b",\n"
    return variables


def test_a_project_runs_alike_in_another_locale_and_an_odd_folder(weir, turkish):
    odd = Weir(weir.program, weir.folder / "Işık's files (100%) #1")
    odd.environment.update(turkish, TZ="TRT-3")
    odd.write("my types.xsd", """<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
        <xs:simpleType name="price"><xs:restriction base="xs:double"><xs:minInclusive value="1.25"/>
        </xs:restriction></xs:simpleType></xs:schema>""")
    odd.write("my order.xsd", """<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
        <xs:include schemaLocation="my%20types.xsd"/><xs:element name="A" type="price"/>
        </xs:schema>""")
    odd.write("my rate.xml", "<rate>0.5</rate>")
    odd.write("my sheet.xsl", """<B xsl:version="1.0"
        xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
        ><xsl:value-of select="A * document('my%20rate.xml')"/></B>""")
    odd.flow("""<FileInput name="in" directory="in box" pattern="*.INI" domain="XML"/>
        <Validate name="v" schema="my order.xsd"/><XSLT name="x" stylesheet="my sheet.xsl"/>
        <Compute name="c">local b = InputRoot.XML.B
            Root.JSON = {b + 0.5, math.sqrt(2.25), ("%.2f"):format(b), ("Iié"):upper(),
                         ("Ii"):lower(), weir.date("%a %b %H", 0)}</Compute>"""
             + outputs("LIST"), "in > v > x > c > LIST")
    odd.write("in box/price list.ini", "<A>1.5</A>")
    odd.write("my script.mqsc", "define qlocal(list) maxdepth(7)\ndisplay qlocal(list) maxdepth")
    assert "QUEUE(LIST)" in odd("mqsc", "my script.mqsc").out
    log = odd("run", odd.folder, "--until-idle").err
    assert odd.bodies("LIST") == ['[1.25,1.5,"0.75","IIé","ii","Thu Jan 00"]'], log
