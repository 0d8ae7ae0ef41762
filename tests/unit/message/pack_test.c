/* Local as bytes, and back. */
#include "message/fixture.h"

#define DOCUMENT                                                                           \
    "<o:a xmlns:o='urn:o' xmlns='urn:p' id = '7'>one<!-- c --><b o:k=\"&lt;\">&#65;</b>\n" \
    "<![CDATA[<two>]]><c></c><d/> </o:a>"

static weir_span packed(void) {
    weir_buffer bytes = {0};
    assert_ok(weir_message_pack_local(message, &bytes, &error));
    weir_span kept = weir_blob_span(blob(weir_buffer_span(&bytes)));
    weir_buffer_free(&bytes);
    return kept;
}

/* Ends the version, so that nothing can be borrowed from it. */
static void go_through_bytes(void) {
    weir_span bytes = packed();
    leave_fork();
    enter_fork();
    set("Local.Stale", "x");
    assert_ok(weir_message_unpack_local(message, bytes, &error));
    assert_missing("Local.Stale");
    ck_assert(weir_span_equal(packed(), bytes));
}

START_TEST(an_empty_tree_takes_no_bytes) {
    ck_assert_uint_eq(packed().length, 0);
    go_through_bytes();
}
END_TEST

START_TEST(values_keep_their_types) {
    const weir_value values[] = {
        {.kind = WEIR_VALUE_NONE},
        {.kind = WEIR_VALUE_NULL},
        weir_boolean_value(true),
        weir_integer_value(INT64_MIN),
        {.kind = WEIR_VALUE_NUMBER, .span = WEIR_SPAN("1.50")},
        weir_text_value(WEIR_SPAN("")),
        weir_bytes_value(WEIR_SPAN("\0\xFF")),
    };
    const char *texts[WEIR_COUNT(values)];
    for (size_t i = 0; i < WEIR_COUNT(values); i++) {
        weir_field field = append("Local.Values.v");
        assert_ok(weir_field_set(field, values[i], &error));
        texts[i] = text_of(field);
    }
    go_through_bytes();
    for (size_t i = 0; i < WEIR_COUNT(values); i++) {
        weir_field field = at(formatted("Local.Values.v[%zu]", i + 1));
        ck_assert_int_eq(weir_field_value(field).kind, values[i].kind);
        ck_assert_str_eq(text_of(field), texts[i]);
    }
}
END_TEST

START_TEST(xml_keeps_its_spelling_and_namespaces) {
    load_xml(DOCUMENT);
    copy("Local.Kept", at("Root.XML.a"));
    go_through_bytes();
    assert_text("Local.Kept.p:b.@o:k", "<");
    target("Root.XML");
    copy("Root.XML.a", at("Local.Kept"));
    assert_body(DOCUMENT);
}
END_TEST

START_TEST(arrays_stay_arrays) {
    const char *json = "{\"none\":[],\"one\":[{}],\"@\":[[1e2,null],\"\"]}";
    load_bytes("JSON", weir_span_of(json), 0);
    copy("Local.Kept", at("Root.JSON"));
    go_through_bytes();
    ck_assert_uint_eq(weir_field_item_count(at("Local.Kept[\"@\"][1]")), 2);
    copy("Root.JSON", at("Local.Kept"));
    assert_body(json);
}
END_TEST

START_TEST(damage_is_refused_and_changes_nothing) {
    load_xml(DOCUMENT);
    copy("Local.Kept", at("Root.XML.a"));
    weir_span bytes = packed();
    char *changed = weir_arena_copy(&scratch, bytes);
    for (size_t i = 0; i < bytes.length; i++) {
        changed[i] ^= 0x10;
        assert_fails(weir_message_unpack_local(message, (weir_span){changed, bytes.length}, &error),
                     "damaged");
        changed[i] ^= 0x10;
        weir_span start = {bytes.data, i};
        ck_assert(i == 0 || !weir_message_unpack_local(message, start, &error));
    }
    assert_text("Local.Kept.@id", "7");
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_test(tests, an_empty_tree_takes_no_bytes);
    tcase_add_test(tests, values_keep_their_types);
    tcase_add_test(tests, xml_keeps_its_spelling_and_namespaces);
    tcase_add_test(tests, arrays_stay_arrays);
    tcase_add_test(tests, damage_is_refused_and_changes_nothing);
}
