/* The BLOB domain. */
#include "message/fixture.h"

static void set_bytes(weir_field field, weir_span bytes) {
    assert_ok(weir_field_set(field, weir_bytes_value(bytes), &error));
}

START_TEST(both_spellings_read_and_write_the_bytes) {
    load_bytes("BLOB", WEIR_SPAN("\0\xFF"), 0);
    assert_bytes(weir_field_value(at("Root.BLOB")).span, "\0\xFF");
    assert_bytes(weir_field_value(at("Root.BLOB.BLOB")).span, "\0\xFF");
    set("Root.BLOB.BLOB", "one");
    assert_span(weir_field_value(at("Root.BLOB")).span, "one");
    set("Root.BLOB", "two");
    assert_span(weir_field_value(at("Root.BLOB.BLOB")).span, "two");
    assert_body("two");
}
END_TEST

START_TEST(added_fields_follow_the_bytes) {
    load_bytes("BLOB", WEIR_SPAN("head"), 0);
    set_bytes(append("Root.BLOB"), WEIR_SPAN("\0"));
    set_bytes(append("Root.BLOB.Data"), WEIR_SPAN("\xFF"));
    assert_bytes(weir_field_value(at("Root.BLOB")).span, "head\0\xFF");
    set_bytes(append("Root.BLOB.Data.More"), WEIR_SPAN("!"));
    assert_bytes(weir_field_value(at("Root.BLOB")).span, "head\0\xFF!");
    assert_bytes(saved_body(), "head\0\xFF!");
    enter_fork();
    copy("Root.BLOB", input("Root.BLOB"));
    assert_bytes(saved_body(), "head\0\xFF!");
}
END_TEST

START_TEST(appending_starts_a_body_where_there_is_none) {
    set_bytes(append("Root.BLOB"), WEIR_SPAN("only"));
    assert_body("only");
}
END_TEST

START_TEST(text_is_encoded_and_bytes_are_not) {
    load_bytes("BLOB", WEIR_SPAN(""), 37);
    set("Root.BLOB.Text", "A");
    assert_ok(weir_field_set(append("Root.BLOB.Number"), weir_integer_value(1), &error));
    set_bytes(append("Root.BLOB.Raw"), WEIR_SPAN("A"));
    assert_body("\xC1\xF1\x41");
    assert_fails(try_set("Root.BLOB.Text", "€"), "Root.BLOB.Text: the character at byte 1");
}
END_TEST

START_TEST(copied_bytes_bring_their_character_set) {
    load_bytes("BLOB", WEIR_SPAN("\xC1"), 37);
    weir_blob *loaded = saved().body;
    enter_fork();
    set("Root.MQMD.CodedCharSetId", "1208");
    copy("Root.BLOB", input("Root.BLOB"));
    ck_assert_ptr_eq(saved().body, loaded);
    assert_text("Root.MQMD.CodedCharSetId", "37");
}
END_TEST

START_TEST(structure_is_serialized_and_bytes_become_hexadecimal) {
    load_xml("<r><a>1</a></r>");
    weir_field body = at("Root.XML");
    copy("Root.BLOB", at("Root.XML.r"));
    copy("Root.BLOB.Whole", body);
    assert_body("<r><a>1</a></r><r><a>1</a></r>");
    set("Root.BLOB", "AB");
    weir_field bytes = at("Root.BLOB");
    target("Root.XML");
    copy("Root.XML.r", bytes);
    assert_body("<r>4142</r>");
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_test(tests, both_spellings_read_and_write_the_bytes);
    tcase_add_test(tests, added_fields_follow_the_bytes);
    tcase_add_test(tests, appending_starts_a_body_where_there_is_none);
    tcase_add_test(tests, text_is_encoded_and_bytes_are_not);
    tcase_add_test(tests, copied_bytes_bring_their_character_set);
    tcase_add_test(tests, structure_is_serialized_and_bytes_become_hexadecimal);
}
