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

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_test(tests, elements_keep_their_order_and_namespaces);
    tcase_add_test(tests, bytes_are_joined);
}
