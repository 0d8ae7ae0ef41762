#include <check.h>
#include <weir/harness.h>

START_TEST(adds_the_field_or_fails) {
    weir_harness_options options = {
        .type = weir_plugin_nodes[0],
        .domain = "XML",
        .settings = {"location=Root.XML.Order.Note", "text=hello"},
    };
    weir_error error;
    weir_harness *node = weir_harness_new(&options, &error);
    ck_assert_msg(node, "%s", error.text);

    const weir_harness_result *result = weir_harness_send(node, "<Order/>");
    ck_assert_str_eq(result->terminals, "out");
    ck_assert_str_eq(result->body, "<Order><Note>hello</Note></Order>");

    result = weir_harness_send(node, "not XML");
    ck_assert_str_eq(result->terminals, "failure");
    ck_assert_str_eq(result->error.code, WEIR_ERROR_PARSE);
    weir_harness_free(node);
}
END_TEST

int main(void) {
    TCase *tests = tcase_create("node");
    tcase_add_test(tests, adds_the_field_or_fails);

    Suite *suite = suite_create("Example");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed > 0;
}
