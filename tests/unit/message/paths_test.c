/* The paths that flow files hold. */
#include "message/fixture.h"

static const weir_path *compile(const char *text) {
    return weir_path_compile(weir_span_of(text), prefixes, &scratch, &error);
}

static const struct {
    const char *text;
    const char *cause;
} malformed[] = {
    {"", "must start with Root"},
    {"root.XML.A", "did you mean 'Root'"},
    {"Root.XLM.A", "did you mean 'XML'"},
    {"Root.MQMD.MsgID", "did you mean 'MsgId'"},
    {"Root.XML.", "expected a name at the end"},
    {"Root.XML..A", "expected a name at '.A'"},
    {"Root.XML.A B", "at ' B'"},
    {"Root.XML.A[0]", "a position from 1"},
    {"Root.XML.A[x]", "a position from 1"},
    {"Root.XML.A[1", "a position from 1"},
    {"Root[1]", "expected .name"},
    {"Local[\"open", "expected \"]"},
    {"Root.XML.q:A", "does not declare the prefix of 'q:A'"},
};

START_TEST(a_malformed_path_says_why) {
    assert_fails(compile(malformed[_i].text), malformed[_i].cause);
}
END_TEST

static const struct {
    const char *text;
    bool appendable;
} locations[] = {
    {"Root.XML.A.Data", true},
    {"Root.XML.A[2].@k", true},
    {"Root.BLOB", true},
    {"Root.BLOB.Data", true},
    {"Local.a", true},
    {"Environment.a.b", true},
    {"Root", false},
    {"Root.XML", false},
    {"Root.MQMD.MsgId", false},
    {"Local", false},
    {"Root.Properties.a", false},
    {"Root.XML.A.Data[1]", false},
};

START_TEST(only_some_locations_take_a_new_field) {
    const weir_path *path = compile(locations[_i].text);
    assert_ok(path);
    ck_assert(weir_path_check_appendable(path, &error) == locations[_i].appendable);
    ck_assert(weir_path_is_root(path) == (strcmp(weir_path_text(path), "Root") == 0));
}
END_TEST

START_TEST(steps_take_every_spelling) {
    load_xml("<a-b xmlns='urn:o'><c.d k='1'/><c.d k='2'/><é>3</é></a-b>");
    assert_text(" Root.XML.o:a-b[1][\"c.d\"][2].@k ", "2");
    assert_text("Root['XML'].a-b.é", "3");
    assert_span(weir_field_name(append("Local[\"say \\\"]\"]")), "say \"]");
}
END_TEST

START_TEST(a_parent_is_created_only_at_the_next_position) {
    load_xml("<r><a/></r>");
    append("Root.XML.r.a[2].b");
    append("Root.XML.r.a[2].b");
    weir_field field;
    assert_fails(weir_path_append(compile("Root.XML.r.a[4].b"), message, &field, &error),
                 "Root.XML.r: cannot create a[4], since there is no a[3]");
    assert_fails(weir_path_append(compile("Root.XML.A.Data"), message, &field, &error),
                 "Root.XML: 'A' would be a second root, beside 'r'");
    assert_body("<r><a/><a><b/><b/></a></r>");
}
END_TEST

START_TEST(an_item_of_the_body_is_not_taken_for_the_whole) {
    load_bytes("JSON", WEIR_SPAN("[1,2]"), 0);
    assert_fails(weir_path_assign(compile("Root.JSON[2]"), message, at("Root.JSON[1]"), &error),
                 "Root.JSON[2] cannot end in a position");
    assert_fails(weir_path_check_assignable(compile("Root.CSV[1]"), &error), "end in a position");
    assert_body("[1,2]");
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_loop_test(tests, a_malformed_path_says_why, 0, WEIR_COUNT(malformed));
    tcase_add_loop_test(tests, only_some_locations_take_a_new_field, 0, WEIR_COUNT(locations));
    tcase_add_test(tests, steps_take_every_spelling);
    tcase_add_test(tests, a_parent_is_created_only_at_the_next_position);
    tcase_add_test(tests, an_item_of_the_body_is_not_taken_for_the_whole);
}
