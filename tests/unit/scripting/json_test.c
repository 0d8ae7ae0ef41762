/* Paths into JSON, and arrays in Local. */
#include "fixture.h"

#define WITH_J "local J = Root.JSON; "
#define SAMPLE                                                                             \
    "{\"big\":9007199254740993,\"e\":1e2,\"none\":null,\"list\":[1,null],\"zip\":\"012\"," \
    "\"m\":[[1,2],[],[{\"a\":true}]],\"o\":{\"@k\":1,\"o:p\":2,\"\":3},\"d\":1,\"d\":2}"

static const example reads[] = {
    {"return J.big + 1", "9007199254740994"},
    {"return J.e == 100 and math.type(J.e)", "decimal"},
    {"return type(J.zip) .. J.zip", "string012"},
    {"return J.none == nil and J.none == null and J.none:exists()", "true"},
    {"local s = '' for v in J.list:each() do s = s .. tostring(v) end return s", "1null"},
    {"local s = '' for v in J.zip:each() do s = s .. v end return s", "012"},
    {"local n = 0 for _ in J.m[2]:each() do n = n + 1 end return n", "0"},
    {"local s = '' for row in J.m:each() do s = s .. #row .. row:count() end return s", "220011"},
    {"return #J.list .. J.list:count() .. J.no:count() .. J.o:count() .. #J.zip", "22013"},
    {"return #J.o", "!has no length"},
    {"return J.m[1][2] .. tostring(J.m[3][1].a) .. J.m[1][2]:count()", "2true1"},
    {"return J.m[4] or J.m[2][1] or J.list.a or J.list[''] or J.zip[2]", "nil"},
    {"return J.list[2]:exists() and not J.list[3]:exists()", "true"},
    {"return J.m[J.d][J.list[1]] .. J.zip[1]", "1012"},
    {"return J.o['@k'] .. J.o['o:p'] .. J.o['']", "123"},
    {"return J.d .. J.d[2] .. J.d:count()", "122"},
    {"return J.m[3][1]:name() .. tostring(J.m[3])", "m[{\"a\":true}]"},
    {"local n = 0 for _, v in ipairs(J.m[1]) do n = n + v end return n", "3"},
    {"J.m[3][1].a.b = 1", "!Root.JSON.m[3][1].a: this is a string, number or boolean"},
    {"return Root.XML", "!the body is Root.JSON"},
    {"Local.J = J return Local.J.o['@k'] .. Local.J.o['o:p'] .. #Local.J.m[1]", "122"},
    {"Local.L = {} Local.L:append('a') return #Local.L .. tostring(Local.L)", "1[\"a\"]"},
    {"Local.L:append(1) Local.L:append(2) Local.L = {3} return Local.L:count() .. Local.L[1]",
     "13"},
    {"Local.T = {} Local.T.a = 1 return Local.T.a", "1"},
    {"return weir.parse('[1,[2]]', 'JSON')[2][1] + weir.parse(' 5 ', 'JSON'):value()", "7"},
};

START_TEST(a_path_reads_what_it_says) {
    load_body("JSON", SAMPLE);
    assert_edit(WITH_J, reads[_i]);
}
END_TEST

#define SMALL(a, more) "{\"a\":" a ",\"n\":1.50e1,\"s\":\"\\u00e9\\/\"" more "}"

/* What each makes of SMALL("[1,2]", ""). */
static const example edits[] = {
    {"J.c = J.n", SMALL("[1,2]", ",\"c\":1.50e1")},
    {"J.c = '5' J.d = '5.10' + 0", SMALL("[1,2]", ",\"c\":\"5\",\"d\":5.10")},
    {"J.c = '\"\\\\\\n\\1\\0'", SMALL("[1,2]", ",\"c\":\"\\\"\\\\\\n\\u0001\\u0000\"")},
    {"J.c = '\\255' J['\"'] = 0.1 + 0.2", SMALL("[1,2]", ",\"c\":\"ff\",\"\\\"\":0.3")},
    {"J['\\255'] = 1", "!must be UTF-8"},
    {"J.a = {{}, object(), null, false, {x = {1}}}", SMALL("[[],{},null,false,{\"x\":[1]}]", "")},
    {"J.a[1] = nil", SMALL("[2]", "")},
    {"J.a[#J.a + 1] = 3 J.a[1] = {0}", SMALL("[[0],2,3]", "")},
    {"J.a[4] = 1", "!Root.JSON.a: cannot create [4]"},
    {"J.a.x = 1", "!Root.JSON.a: this is an array"},
    {"J.a = {} J.a.x = 1", SMALL("{\"x\":1}", "")},
    {"J.a:append({3}) J.a[3]:append(4) J.a[1]:append(5)", SMALL("[1,2,[3,4],5]", "")},
    {"J.a:append().x = 1 J.a[3]:node():append(6)", SMALL("[1,2,{\"x\":1},6]", "")},
    {"J.a = {x = 1} J.a.y = J.a", SMALL("{\"x\":1,\"y\":{\"x\":1}}", "")},
    {"J.a:append(J.a)", SMALL("[1,2,[1,2]]", "")},
    {"J.a = {J.a[2], J.a}", SMALL("[2,[1,2]]", "")},
    {"J.a = 'x' J.a:append('y')", SMALL("[\"x\",\"y\"]", "")},
    {"J.a = null J.a[1] = 1", SMALL("[1]", "")},
    {"J.c:append(1)", SMALL("[1,2]", ",\"c\":[1]")},
    {"J.c[1][1].x = 1", SMALL("[1,2]", ",\"c\":[[{\"x\":1}]]")},
    {"J.c = J.a J.a[1] = 0", SMALL("[0,2]", ",\"c\":[1,2]")},
    {"Root.JSON = {id = J.a[1], tags = {}}", "{\"id\":1,\"tags\":[]}"},
    {"Root.JSON = J.a Root.JSON[3] = 3 Root.JSON:append(4)", "[1,2,3,4]"},
    {"Root.JSON = nil Root.JSON:append('a')", "[\"a\"]"},
    {"Root.JSON = '{}'", "\"{}\""},
    {"Root.JSON = null", "null"},
    {"J.a = nil Root.JSON = InputRoot.JSON", SMALL("[1,2]", "")},
    {"Local.T = {one = {1}, none = {}} Root.JSON = Local.T", "{\"one\":[1],\"none\":[]}"},
};

START_TEST(an_assignment_edits_the_body) {
    load_body("JSON", SMALL("[1,2]", ""));
    assert_edit(WITH_J, edits[_i]);
}
END_TEST

START_TEST(many_items_take_linear_time) {
    load_body("JSON", "{}");
    assert_edit(WITH_J,
                (example){"for i = 1, 100000 do J.a:append(i) end "
                          "J.b = {} for i = 1, #J.a do J.b[#J.b + 1] = J.a[i] end "
                          "local sum = 0 for v in J.b:each() do sum = sum + v end return sum",
                          "5000050000"});
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, a_path_reads_what_it_says, reads);
    add_examples(tests, an_assignment_edits_the_body, edits);
    tcase_add_test(tests, many_items_take_linear_time);
}
