/* Reading and writing CSV. */
#include "message/fixture.h"

static void load_csv(const char *text) {
    load_bytes("CSV", weir_span_of(text), 0);
}

static const char *as_json(void) {
    weir_buffer json = {0};
    assert_ok(weir_field_serialize(at("Root.CSV"), domain("JSON"), &json, &error));
    const char *kept = weir_arena_copy(&scratch, weir_buffer_span(&json));
    weir_buffer_free(&json);
    return kept;
}

static const char *const alike[] = {
    "id,name\n1,a\n2,b\n",
    "id,name\r\n1,a\r\n2,b",
    "id,name\r1,a\r2,b\r",
    "\xEF\xBB\xBFid;name\n1;a\n2;b\n",
    "id\tname\n1\ta\n2\tb\n",
    "id|name\n1|a\n2|b\n",
    "id, name\n1, a\n2, b\n",
    "\"id\";\"name\"\n\"1\";\"a\"\n\"2\";\"b\"\n",
    "sep=:\r\nid:name\r\n1:a\r\n2:b\r\n",
    "\n \nid,name\n\n1,a\n,\n2,b\n,\n\n",
    "id,name,,\n1,a,,\n2,b\n",
    "id,name\n1,a,\n2,b,\n",
    ",id,name\n,1,a\n,2,b\n",
    "Orders\nid,name\n1,a\n2,b\n",
    "Orders;\n;\nid;name\n1;a\n2;b\n",
    "Orders, March\nby \xC3\x85sa\n\nid;name\n1;a\n2;b\n",
};

START_TEST(each_way_of_saving_reads_alike_and_survives_an_edit) {
    load_csv(alike[_i]);
    ck_assert_str_eq(as_json(), "[{\"id\":\"1\",\"name\":\"a\"},{\"id\":\"2\",\"name\":\"b\"}]");
    set("Root.CSV.Row.name", "a");
    bool is_respelled = strstr(alike[_i], "\"a\"") || strstr(alike[_i], "name\n1,a,");
    ck_assert(is_respelled || weir_span_is(saved_body(), alike[_i]));
    assert_ok(weir_field_set(append("Root.CSV.Row[3].name"),
                             weir_text_value(WEIR_SPAN(" ,;|\t:\"\n")), &error));
    load_bytes("CSV", saved_body(), 0);
    ck_assert_str_eq(as_json(), "[{\"id\":\"1\",\"name\":\"a\"},{\"id\":\"2\",\"name\":\"b\"},"
                                "{\"id\":\"\",\"name\":\" ,;|\\t:\\\"\\n\"}]");
}
END_TEST

static const char *const readings[][2] = {
    {"a,b\n", "[]"},
    {"a,b\n 007 ,\"x\r\n\"\"y\"\"\"\n", "[{\"a\":\" 007 \",\"b\":\"x\\r\\n\\\"y\\\"\"}]"},
    {"a;b\n1,5;2,5\n", "[{\"a\":\"1,5\",\"b\":\"2,5\"}]"},
    {"a;b;c, d\n1;2;3,5\n", "[{\"a\":\"1\",\"b\":\"2\",\"c, d\":\"3,5\"}]"},
    {"note\nx\ny;z\nw\n", "[{\"note\":\"x\"},{\"note\":\"y;z\"},{\"note\":\"w\"}]"},
    {"a\n\"\"\n", "[{\"a\":\"\"}]"},
    {"a,a\n1,2\n", "[{\"a\":[\"1\",\"2\"]}]"},
    {",a,b\n0,1,2\n", "[{\"Column1\":\"0\",\"a\":\"1\",\"b\":\"2\"}]"},
};

START_TEST(cells_are_read_as_they_are) {
    load_csv(readings[_i][0]);
    ck_assert_str_eq(as_json(), readings[_i][1]);
}
END_TEST

static const char *const malformed[][2] = {
    {"", "line 1, column 1: the document is empty"},
    {"a,b\n1,2\n3\n", "line 3, column 2: the row has 1 cell, but the header on line 1 has 2"},
    {"a,b\n\"x\ny\",2,3\n", "line 3, column 6: the row has 3 cells"},
    {"a,b\n1,\"open\n2,3\n", "line 2, column 3: this quote is never closed"},
    {"a,b\n1,5\" pipe\n", "line 2, column 4: a cell with a quote in it must start with one"},
    {"a,b\n1,\"x\"y\n", "line 2, column 6: there is more after a cell's closing quote"},
    {"a,b,\n1,2,3\n", "line 2, column 5: cell 3 has a value, but no name"},
    {"a;b,c\n1;2,3\n", "the separator could be ',' or ';'"},
    {"Price\n1,5\n2,5\n", "line 2, column 1: this has more cells than the line above"},
    {"Name\nKay, Alan\nHopper, Grace 2\n", "line 2, column 1: this has more cells"},
    {"a,b\n1,M\xFCller\n", "line 2, column 4: the byte 0xfc is not UTF-8"},
};

START_TEST(an_error_gives_its_line_and_column) {
    load_csv(malformed[_i][0]);
    assert_fails(try_find("Root.CSV"), malformed[_i][1]);
    ck_assert_str_eq(error.code, WEIR_ERROR_PARSE);
}
END_TEST

START_TEST(a_position_after_the_body_is_not_taken_for_a_row) {
    load_csv("a,b\n1,2\n3,4\n");
    const char *cause = "Root.CSV: a position must follow Row, as in Root.CSV.Row[2]";
    weir_field row;
    assert_fails(try_find("Root.CSV[2].a"), cause);
    assert_fails(weir_field_ensure_at(at("Root"), WEIR_SPAN("CSV"), 2, &row, &error), cause);
    assert_fails(weir_field_ensure_at(at("Root.CSV"), WEIR_ITEMS, 2, &row, &error), cause);
    assert_body("a,b\n1,2\n3,4\n");
}
END_TEST

START_TEST(width_is_limited) {
    load_csv(repeated("a,", 16384));
    assert_fails(try_find("Root.CSV"), "more than 16384 cells");
}
END_TEST

START_TEST(an_encoding_is_kept) {
    load_bytes("CSV", WEIR_SPAN("\xFF\xFE\x61\0\t\0\x62\0\n\0\xE9\0\t\0\x32\0"), 0);
    assert_text("Root.CSV.Row.a", "é");
    set("Root.CSV.Row.b", "€");
    assert_bytes(saved_body(), "\xFF\xFE\x61\0\t\0\x62\0\n\0\xE9\0\t\0\xAC\x20");
    set("Root.MQMD.CodedCharSetId", "819");
    assert_fails(weir_message_save(message, &(weir_envelope){0}, &error), "CCSID 819");
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_loop_test(tests, each_way_of_saving_reads_alike_and_survives_an_edit, 0,
                        WEIR_COUNT(alike));
    tcase_add_loop_test(tests, cells_are_read_as_they_are, 0, WEIR_COUNT(readings));
    tcase_add_loop_test(tests, an_error_gives_its_line_and_column, 0, WEIR_COUNT(malformed));
    tcase_add_test(tests, a_position_after_the_body_is_not_taken_for_a_row);
    tcase_add_test(tests, width_is_limited);
    tcase_add_test(tests, an_encoding_is_kept);
}
