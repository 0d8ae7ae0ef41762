/* Assignments to the trees. */
#include "fixture.h"

#include <stdio.h>

#define SMALL "<a xmlns=\"urn:o\"><b c=\"1\">x</b><b>y</b><d><e>z</e></d></a>"
#define A(content) "<a xmlns=\"urn:o\">" content "</a>"
#define B1 "<b c=\"1\">x</b>"
#define B2 "<b>y</b>"
#define D "<d><e>z</e></d>"

/* What each makes of SMALL, whose root is A. */
static const example edits[] = {
    {"A.New.Deep.Field = 'x'", A(B1 B2 D "<New><Deep><Field>x</Field></Deep></New>")},
    {"A.b = 'n'", A("<b c=\"1\">n</b>" B2 D)},
    {"A.b[2] = 1 < 2", A(B1 "<b>true</b>" D)},
    {"A.b[3] = '1.50' * 2", A(B1 B2 "<b>3.00</b>" D)},
    {"A.b[4] = 1", "!cannot create b[4], since there is no b[3]"},
    {"A.n[1].m = 0.1 + 0.2", A(B1 B2 D "<n><m>0.3</m></n>")},
    {"A.b['@c'] = 2 A.d['@f'] = '<&>'",
     A("<b c=\"2\">x</b>" B2 "<d f=\"&lt;&amp;&gt;\"><e>z</e></d>")},
    {"A.d = '<e/>'", A(B1 B2 "<d>&lt;e/&gt;</d>")},
    {"A.d = '\\255\\0'", A(B1 B2 "<d>ff00</d>")},
    {"A.b = nil", A(B2 D)},
    {"A.b[2] = nil A.b['@c'] = nil", A("<b>x</b>" D)},
    {"A.b = A.Missing", A(B2 D)},
    {"A.No.Such = nil A.No.Such = A.Missing A.b[7] = nil", SMALL},
    {"A.n.m = A.n:exists()", A(B1 B2 D "<n><m>false</m></n>")},
    {"A.Copy = A.b", A(B1 B2 D "<Copy c=\"1\">x</Copy>")},
    {"A.Copy = A.d A.Copy.e = 'w'", A(B1 B2 D "<Copy><e>w</e></Copy>")},
    {"A.Copy = (A.b)", A(B1 B2 D "<Copy>x</Copy>")},
    {"local t = {A} pairs(t) t[1].Copy = t[1].b", A(B1 B2 D "<Copy c=\"1\">x</Copy>")},
    {"local t = {A} pairs(t) t.v = A.b A.Copy = t.v", A(B1 B2 D "<Copy>x</Copy>")},
    {"A.b[1], A.b[2] = A.b[2], A.b[1]", A("<b c=\"1\">y</b><b>x</b>" D)},
    {"A.b:append('c')", A(B1 B2 "<b>c</b>" D)},
    {"A.b:append(A.Missing)", SMALL},
    {"A.b:append({1, 2})", A(B1 B2 "<b>1</b><b>2</b>" D)},
    {"local d = A.d:append() d.e = 1", A(B1 B2 D "<d><e>1</e></d>")},
    {"A.n.m:append(A.d)", A(B1 B2 D "<n><m><e>z</e></m></n>")},
    {"local d = A.d A.b = 1 d.e = 2", A("<b c=\"1\">1</b>" B2 "<d><e>2</e></d>")},
    {"for _ in A.b:each() do A.b = nil end", A(D)},

    {"A.d = {z = 1, ['@y'] = 2, a = {q = 3, p = 4}}",
     A(B1 B2 "<d y=\"2\"><z>1</z><a><q>3</q><p>4</p></a></d>")},
    {"local t = {z = 1, y = nil} t.c = 2 t.b = 3 A.d = t",
     A(B1 B2 "<d><z>1</z><b>3</b><c>2</c></d>")},
    {"local k = 'm' A.d = {z = 1, [k] = 2; a = 3,}", A(B1 B2 "<d><z>1</z><m>2</m><a>3</a></d>")},
    {"local function f(t) return t end A.d = f{z = 1, a = 2}", A(B1 B2 "<d><z>1</z><a>2</a></d>")},
    {"A.b = {n = 1}", A("<b><n>1</n></b>" B2 D)},
    {"A.d = {'5', ['@u'] = 'kg'}", A(B1 B2 "<d u=\"kg\">5</d>")},
    {"A.b = {1, {x = 2}, 3}", A("<b>1</b><b><x>2</x></b><b>3</b>" D)},
    {"A.b = {A.b[2]:node(), A.b:node()}", A(B2 B1 D)},
    {"A.b = {}", A(D)},
    {"A.d = object()", A(B1 B2 "<d></d>")},
    {"A.d = null", A(B1 B2 "<d></d>")},
    {"A.d = {old = A.d, f = A.d.e:node()}", A(B1 B2 "<d><old><e>z</e></old><f>z</f></d>")},
    {"Root.XML = {out = {id = A.b['@c'], tag = {'p', 'q'}}}",
     "<out><id>1</id><tag>p</tag><tag>q</tag></out>"},
    {"Root.XML = nil Root.XML.r.s = InputRoot.XML.a.d.e .. ''", "<r><s>z</s></r>"},
    {"A.b = nil Root.XML = InputRoot.XML", SMALL},
    {"Root.BLOB = 'plain ' .. A.b", "plain x"},
    {"Root.XML = weir.parse('<p>1</p>', 'XML')", "<p>1</p>"},

    {"Root.XML.other = 1", "!second root"},
    {"A['no good'] = 1", "!not a valid XML name"},
    {"A.d = print", "!cannot write a function to Root.XML.a.d"},
    {"A.d = 1 / 0", "!beyond the range"},
    {"A.d = {1, nil, 3}", "!gap"},
    {"A.d = {1, 2, x = 3}", "!both names and a list"},
    {"A.d = {[true] = 1}", "!has true as a key"},
    {"A.d = {{1, 2}}", "!cannot hold a list"},
    {"local t = {} t.t = t A.d = t", "!contains itself"},
    {"InputRoot.XML.a.b = 1", "!InputRoot is read-only"},
    {"local d = InputRoot.XML.a.d d.e = nil", "!InputRoot is read-only"},
    {"for _, b in InputRoot.XML.a.b:each() do b:append() end", "!InputRoot is read-only"},
    {"Root:append()", "!Root cannot have a namesake"},
    {"Root = InputRoot", "!starts as a copy of InputRoot"},
};

START_TEST(an_assignment_edits_the_body) {
    char script[256];
    snprintf(script, sizeof script, "local A = Root.XML.a; %s", edits[_i].lua);
    load_xml(SMALL);
    assert_outcome(edits[_i].lua, run(WEIR_SOURCE_SCRIPT, script) ? body() : NULL,
                   edits[_i].expected);
}
END_TEST

static const example typed[] = {
    {"O.E.Field = 'x' return O.E['o:Field']", "x"},
    {"O.Qty = 6 return O.Qty .. InputRoot.XML.Order.Qty", "65"},
    {"Local.N = 5 return math.type(Local.N)", "integer"},
    {"Local.N = O.Amt * 10 return math.type(Local.N) .. Local.N", "decimal199.90"},
    {"Environment.N = 2.5 return math.type(Environment.N) .. Environment.N", "decimal2.5"},
    {"Local.T = '007' return type(Local.T) .. Local.T", "string007"},
    {"Root.Properties.ok = false return type(Root.Properties.ok)", "boolean"},
    {"Local.X = null return Local.X == nil and Local.X == null and Local.X:exists()", "true"},
    {"Local.L = {1, null, false} local s = '' for v in Local.L:each() do s = s .. tostring(v) end return s",
     "1nullfalse"},
    {"Local.Kept = O.Amt return Local.Kept['@Ccy']", "EUR"},
    {"Local.T = {b = 1, a = {2, 3}} return Local.T", "<T><b>1</b><a>2</a><a>3</a></T>"},
    {"Root.MQMD.Priority = O.Qty + 1 return Root.MQMD.Priority", "6"},
    {"Root.MQMD.CorrelId = Root.MQMD.MsgId return Root.MQMD.CorrelId == Root.MQMD.MsgId", "true"},
    {"Root.MQMD.CorrelId = ('\\255'):rep(24) return #Root.MQMD.CorrelId", "24"},
    {"Root.MQMD = {Priority = 3} return Root.MQMD.Priority .. Root.MQMD.MsgId:byte()", "30"},
    {"Root.MQMD.CodedCharSetId = 1200 Root.BLOB = 'a\\0' Root.BLOB = Root.BLOB .. '' return #Root.BLOB",
     "2"},
    {"Root.MQMD.Expiry = 0", "!Expiry"},
};

START_TEST(a_value_keeps_its_type) {
    assert_script(typed[_i]);
}
END_TEST

START_TEST(a_malformed_body_is_replaced_without_being_parsed) {
    load_xml("<broken");
    assert_ok(run(WEIR_SOURCE_SCRIPT, "Root.XML = {fixed = 1}"));
    ck_assert_str_eq(body(), "<fixed>1</fixed>");
}
END_TEST

START_TEST(many_siblings_take_linear_time) {
    assert_script((example){"for i = 1, 100000 do O.Row:append(i) end local sum = 0 "
                            "for i = 1, O.Row:count() do sum = sum + O.Row[i] end "
                            "for value in O.Row:each() do sum = sum + value end return sum",
                            "10000100000"});
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, an_assignment_edits_the_body, edits);
    add_examples(tests, a_value_keeps_its_type, typed);
    tcase_add_test(tests, a_malformed_body_is_replaced_without_being_parsed);
    tcase_add_test(tests, many_siblings_take_linear_time);
}
