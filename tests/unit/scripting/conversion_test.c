/* Assigning a field of one domain to another. */
#include "fixture.h"

#define TO_JSON "Root.JSON = Root.XML"
#define TO_XML "local J = Root.JSON:node() Root.XML = {r = ''} Root.XML.r = J"

static const struct {
    const char *domain;
    const char *body;
    example edit;
} conversions[] = {
    {"XML",
     "<r xmlns='urn:o' id='7'> <a>1</a> <b/> <a c='x'>2</a><!--c--> <d><e>3</e></d> </r>",
     {TO_JSON, "{\"r\":{\"@id\":\"7\",\"a\":[\"1\",{\"@c\":\"x\",\"#text\":\"2\"}],\"b\":\"\","
               "\"d\":{\"e\":\"3\"}}}"}},
    {"XML",
     "<p>one <b>two</b> three</p>",
     {TO_JSON, "{\"p\":{\"#text\":\"one  three\",\"b\":\"two\"}}"}},
    {"XML",
     "<r xmlns:p='urn:p' p:k='1' k='2' p:j='3'/>",
     {TO_JSON, "{\"r\":{\"@p:k\":\"1\",\"@k\":\"2\",\"@j\":\"3\"}}"}},
    {"XML",
     "<r><a>1</a></r>",
     {"local r = Root.XML.r:node() Root.JSON = {a = {}} for a in r.a:each() do Root.JSON.a:append(a) end",
      "{\"a\":[\"1\"]}"}},
    {"JSON",
     "{\"r\":{\"a\":[1e2,true],\"@id\":7,\"n\":null,\"e\":[],\"o\":{},\"one\":[\"<\"]}}",
     {"Root.XML = Root.JSON", "<r id=\"7\"><a>1e2</a><a>true</a><n/><o/><one>&lt;</one></r>"}},
    {"JSON",
     "[[1,2],{\"m\":[[3]]}]",
     {TO_XML,
      "<r><Item><Item>1</Item><Item>2</Item></Item><Item><m><Item>3</Item></m></Item></r>"}},
    {"JSON",
     "{\"a b\":1,\"1\":2,\"\":3,\"@xmlns\":\"u\",\"@o\":{},\"p:q\":4}",
     {TO_XML, "<r _x0078_mlns=\"u\"><a_x0020_b>1</a_x0020_b><_x0031_>2</_x0031_><_>3</_>"
              "<_x0040_o/><p_x003A_q>4</p_x003A_q></r>"}},
    {"JSON",
     "{\"#text\":\"t\",\"a\":{\"@u\":\"kg\",\"#text\":5}}",
     {TO_XML, "<r>t<a u=\"kg\">5</a></r>"}},
    {"JSON", "{\"@a\":1,\"@a\":2}", {TO_XML, "!a second attribute '@a'"}},
    {"JSON", "{\"a\":\"\\u0000\"}", {TO_XML, "!cannot hold the character U+0000"}},
    {"JSON", "{\"a\":1,\"b\":2}", {"Root.XML = Root.JSON", "!second root"}},
    {"JSON", "{\"a\":[1]}", {"Root.XML = Root.JSON", "!a list cannot be an XML document"}},
    {"XML",
     "<r xmlns='urn:o'><t>old</t><z/></r>",
     {"local J = weir.parse('{\"l\":[1,{\"a\":2}]}', 'JSON') Root.XML.r.t = J.l Root.XML.r.z = J",
      "<r xmlns='urn:o'><t>1</t><t><a>2</a></t><z><l>1</l><l><a>2</a></l></z></r>"}},
    {"CSV", "a,b c\n1,\n", {"Root.JSON = Root.CSV", "[{\"a\":\"1\",\"b c\":\"\"}]"}},
    {"CSV",
     "a,b c\n1,2\n",
     {"Root.XML = {T = Root.CSV}", "<T><Row><a>1</a><b_x0020_c>2</b_x0020_c></Row></T>"}},
    {"CSV", "a\n1\n", {"Root.XML = Root.CSV", "!a list cannot be an XML document"}},
    {"CSV", "a\n1\n", {"return weir.serialize(Root.CSV, 'XML')", "<CSV><Row><a>1</a></Row></CSV>"}},
    {"CSV", "a,b\n1,2\n", {"Local.T = Root.CSV Root.CSV = Local.T", "a,b\r\n1,2\r\n"}},
    {"JSON",
     "[{\"a\":-1.50,\"b\":{\"c\":null}},{\"d\":\"=x\",\"a\":true}]",
     {"Root.CSV = Root.JSON", "a,b.c,d\r\n-1.50,,\r\ntrue,,'=x\r\n"}},
    {"JSON", "{\"a\":1,\"b\":2}", {"Root.CSV = Root.JSON", "a,b\r\n1,2\r\n"}},
    {"JSON", "{\"rows\":[{\"a\":1}]}", {"Root.CSV = Root.JSON", "a\r\n1\r\n"}},
    {"JSON", "[{\"a\":[1]}]", {"Root.CSV = Root.JSON", "!'a' is a list"}},
    {"JSON", "[1]", {"Root.CSV = Root.JSON", "!cannot be a single value"}},
    {"XML",
     "<L>\n<l no='1'><p c='EUR'>5</p></l>\n<l no='2'/></L>",
     {"Root.CSV = Root.XML", "no,p,p.c\r\n1,5,EUR\r\n2,,\r\n"}},
    {"XML", "<r><a>1</a><b>2</b><a>3</a></r>", {"Root.CSV = Root.XML", "!'a' is a list"}},
    {"JSON", " \"a\" ", {"Root.BLOB = Root.JSON:node()", " \"a\" "}},
    {"JSON", "{\"o\":{}}", {"Root.BLOB = Root.JSON.o", "{}"}},
    {"JSON", "{\"l\":[]}", {"Root.Properties.p = Root.JSON.l", "!this holds one value"}},
    {"JSON",
     "{}",
     {"Root.JSON.h = Root.MQMD return Root.JSON.h.MsgId:byte() .. Root.JSON.h.Expiry", "105-1"}},
};

START_TEST(an_assignment_converts) {
    load_body(conversions[_i].domain, conversions[_i].body);
    assert_edit("", conversions[_i].edit);
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, an_assignment_converts, conversions);
}
