/* One body from many documents. */
#include "message/fixture.h"

static void gather(const char *domain_name, const char *text) {
    weir_field document;
    assert_ok(weir_message_parse(message, domain(domain_name), blob(weir_span_of(text)),
                                 (weir_charset){0}, &document, &error));
    assert_ok(weir_message_gather(message, WEIR_SPAN("All"), document, &error));
}

START_TEST(elements_keep_their_order_and_namespaces) {
    ck_assert_ptr_null(weir_message_domain(message));
    gather("XML", "<?xml version='1.0'?><a n='1'/>");
    gather("XML", "<b xmlns='urn:o'><c/></b>");
    gather("XML", "<a n='2'/>");
    gather("BLOB", "AB");
    ck_assert_ptr_eq(weir_message_domain(message), domain("XML"));
    assert_body("<All><a n='1'/><b xmlns='urn:o'><c/></b><a n='2'/><Item>4142</Item></All>");
}
END_TEST

START_TEST(bytes_are_joined) {
    gather("BLOB", "one");
    gather("BLOB", "");
    gather("XML", "<two/>");
    assert_body("one<two/>");
}
END_TEST

START_TEST(json_documents_are_items_even_if_they_are_arrays) {
    gather("JSON", "[1, 2]");
    gather("JSON", "{}");
    gather("JSON", "null");
    gather("XML", "<a>1</a>");
    assert_body("[[1,2],{},null,{\"a\":\"1\"}]");
}
END_TEST

START_TEST(rows_follow_under_the_first_header_and_keep_their_cells) {
    gather("CSV", "a,b\n1,2\n");
    gather("CSV", "b;a;c\r\n1,5;=A1;\"x\"\r\n3;4;5");
    gather("JSON", "{\"a\":\"=A1\"}");
    assert_body("a,b,c\n1,2,\n=A1,\"1,5\",\"x\"\n4,3,5\n'=A1,,\n");
}
END_TEST

START_TEST(many_documents_take_linear_time) {
    static const char *const documents[][2] = {{"XML", "<a/>"}, {"JSON", "1"}, {"CSV", "a\n1\n"}};
    weir_blob *bytes = blob(weir_span_of(documents[_i][1]));
    const weir_domain *chosen = domain(documents[_i][0]);
    for (int i = 0; i < 50000; i++) {
        weir_field document;
        if (!weir_message_parse(message, chosen, bytes, (weir_charset){0}, &document, &error) ||
            !weir_message_gather(message, WEIR_SPAN("All"), document, &error)) {
            ck_abort_msg("%s", error.text);
        }
    }
    ck_assert_uint_gt(saved_body().length, 2 * 50000);
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_test(tests, elements_keep_their_order_and_namespaces);
    tcase_add_test(tests, bytes_are_joined);
    tcase_add_test(tests, json_documents_are_items_even_if_they_are_arrays);
    tcase_add_test(tests, rows_follow_under_the_first_header_and_keep_their_cells);
    tcase_add_loop_test(tests, many_documents_take_linear_time, 0, 3);
}
