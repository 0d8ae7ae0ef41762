/* Reading and writing JSON. */
#include "message/fixture.h"

static void load_json(const char *text) {
    load_bytes("JSON", weir_span_of(text), 0);
}

static const char *const malformed[][2] = {
    {" \n", "line 2, column 1: the document is empty"},
    {"{\"é\": [1,\r\n  2", "line 2, column 4: the document ends early"},
    {"[1, ]", "line 1, column 5: a comma cannot come before"},
    {"{\"é\" 1}", "line 1, column 6"},
    {"[01]", "line 1, column 3"},
    {"[\n\"a\tb\"]", "line 2, column 3: invalid character inside string"},
    {"{'a':1}", "column 2: a string must be in double quotes"},
    {"[NaN]", "column 2: NaN and Infinity"},
    {"// c\n1", "column 1: JSON has no comments"},
    {"[1] [2]", "column 5: there is more after"},
    {"[1] \"open", "column 5: there is more after"},
    {"[1,\f2]", "column 4: a form feed"},
    {"1\v", "column 2: there is more after"},
    {"[\"a\\uD83D\"]", "column 4: a \\u escape is half"},
    {"{\"\\uDE00\":1}", "column 3: a \\u escape is half"},
    {"[\"\xC0\xAF\"]", "column 3: the byte 0xc0 is not UTF-8"},
};

START_TEST(an_error_gives_its_line_and_column) {
    load_json(malformed[_i][0]);
    assert_fails(try_find("Root.JSON"), malformed[_i][1]);
    ck_assert_str_eq(error.code, WEIR_ERROR_PARSE);
}
END_TEST

START_TEST(escapes_are_read) {
    load_json("{\"\\u0061\\n\":\"\\uD83D\\uDE00\\\\uD83D\\u0000\"}");
    assert_bytes(weir_field_value(at("Root.JSON[\"a\n\"]")).span, "😀\\uD83D\0");
}
END_TEST

START_TEST(nesting_is_limited) {
    load_json(formatted("%s%s", repeated("[", 10000), repeated("]", 10000)));
    copy("Local.Deep", at("Root.JSON"));
    copy("Root.JSON", at("Local.Deep"));
    ck_assert_uint_eq(saved_body().length, 20000);
    load_json(repeated("[", 10001));
    assert_fails(try_find("Root.JSON"), "column 10001: arrays and objects nest more than 10000");
    ck_assert_str_eq(error.code, WEIR_ERROR_LIMIT);
}
END_TEST

START_TEST(an_edit_keeps_all_other_spelling) {
    load_json(
        "\xEF\xBB\xBF {\n  \"\\u0061\" : [ 1.0 , -0,\"x\" ],\n  \"b\": { },\n  \"c\": 1E2\n}\n");
    set("Root.JSON.d", "new");
    assert_ok(weir_field_set(at("Root.JSON.a[3]"), weir_boolean_value(true), &error));
    assert_body("\xEF\xBB\xBF {\n  \"\\u0061\" : [ 1.0 , -0,true ],\n  \"b\": { },\n  \"c\": 1E2,\n"
                "  \"d\": \"new\"\n}\n");
    drop("Root.JSON.a");
    drop("Root.JSON.d");
    assert_body("\xEF\xBB\xBF {\n  \"b\": { },\n  \"c\": 1E2\n}\n");
}
END_TEST

START_TEST(a_fork_leaves_its_parent_as_it_was) {
    load_json("[1,2]");
    enter_fork();
    drop("Root.JSON[1]");
    ck_assert_uint_eq(weir_field_item_count(at("Root.JSON")), 1);
    leave_fork();
    ck_assert_uint_eq(weir_field_item_count(at("Root.JSON")), 2);
    assert_body("[1,2]");
}
END_TEST

START_TEST(an_encoding_is_kept_and_what_it_lacks_is_escaped) {
    load_bytes("JSON", WEIR_SPAN("{\"a\":\"\xE9\"}"), 819);
    assert_text("Root.JSON.a", "é");
    set("Root.JSON.b", "ü€😀");
    assert_body("{\"a\":\"\xE9\",\"b\":\"\xFC\\u20ac\\ud83d\\ude00\"}");
    load_bytes("JSON", WEIR_SPAN("\xFF\xFE[\0]\0"), 0);
    assert_ok(weir_field_append(at("Root.JSON"), WEIR_ITEMS, &(weir_field){0}, &error));
    assert_bytes(saved_body(), "\xFF\xFE[\0{\0}\0]\0");
    load_bytes("JSON", WEIR_SPAN("\0[\0\x31\0]"), 0);
    assert_text("Root.JSON[1]", "1");
    set("Root.MQMD.CodedCharSetId", "37");
    assert_body("\xBA\xF1\xBB");
}
END_TEST

START_TEST(only_numerals_are_numbers) {
    load_json("{}");
    weir_value number = {.kind = WEIR_VALUE_NUMBER, .span = WEIR_SPAN("nan")};
    assert_fails(weir_field_set(target("Root.JSON.n"), number, &error), "cannot hold the number");
}
END_TEST

START_TEST(each_appended_value_stays_whole) {
    load_json("{\"list\":[0],\"other\":[1,2]}");
    for (int i = 0; i < 3; i++) {
        assert_ok(weir_field_copy(append("Root.JSON.new"), at("Root.JSON.other"), &error));
    }
    assert_ok(weir_field_copy(append("Root.JSON.list"), at("Root.JSON.new[3][2]"), &error));
    assert_body("{\"list\":[0,2],\"other\":[1,2],\"new\":[[1,2],[1,2],[1,2]]}");
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_loop_test(tests, an_error_gives_its_line_and_column, 0, WEIR_COUNT(malformed));
    tcase_add_test(tests, escapes_are_read);
    tcase_add_test(tests, nesting_is_limited);
    tcase_add_test(tests, an_edit_keeps_all_other_spelling);
    tcase_add_test(tests, a_fork_leaves_its_parent_as_it_was);
    tcase_add_test(tests, an_encoding_is_kept_and_what_it_lacks_is_escaped);
    tcase_add_test(tests, only_numerals_are_numbers);
    tcase_add_test(tests, each_appended_value_stays_whole);
}
