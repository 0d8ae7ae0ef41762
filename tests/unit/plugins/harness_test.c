/* The harness, tried on the built-in nodes. */
#include "support/test.h"

#include <weir/harness.h>
#include <weir/host/builtin_nodes.h>

static const weir_node_type *builtin(const char *name) {
    const weir_node_type *const *type = weir_builtin_nodes();
    while (*type && strcmp((*type)->name, name) != 0) {
        type++;
    }
    ck_assert_ptr_nonnull(*type);
    return *type;
}

static weir_harness *try_node(const char *type, const char *first, const char *second) {
    weir_harness_options options = {builtin(type), "XML", {first, second}};
    return weir_harness_new(&options, &error);
}

static weir_harness *open_node(const char *type, const char *first, const char *second) {
    weir_harness *node = try_node(type, first, second);
    assert_ok(node);
    return node;
}

START_TEST(tells_the_terminal_and_the_error) {
    weir_harness *node = open_node("Filter", "test=Root.XML.A > 5", NULL);
    ck_assert_str_eq(weir_harness_send(node, "<A>7</A>")->terminals, "true");

    const weir_harness_result *result = weir_harness_send(node, "<A>");
    ck_assert_str_eq(result->terminals, "failure");
    ck_assert_str_eq(result->body, "<A>");
    ck_assert_str_eq(result->error.code, WEIR_ERROR_PARSE);

    result = weir_harness_send(node, "<A>3</A>");
    ck_assert_str_eq(result->terminals, "false");
    ck_assert_str_eq(result->error.text, "");
    weir_harness_free(node);
}
END_TEST

START_TEST(tells_of_a_dropped_message) {
    weir_harness *node = open_node("Discard", NULL, NULL);
    const weir_harness_result *result = weir_harness_send(node, "<A/>");
    ck_assert_str_eq(result->terminals, "");
    ck_assert_str_eq(result->body, "");
    ck_assert_uint_eq(result->output_count, 0);
    weir_harness_free(node);
}
END_TEST

START_TEST(refuses_bad_settings) {
    assert_fails(try_node("Filter", NULL, NULL), "the attribute 'test'");
    assert_fails(try_node("Filter", "test=true", "tset=1"), "has no attribute 'tset'");
    assert_fails(try_node("Filter", "test", NULL), "'test' is not name=value");
}
END_TEST

START_TEST(reaches_the_nodes_queues) {
    weir_harness *output = open_node("MQOutput", "queue=OUT", NULL);
    weir_harness_send(output, "<A/>");
    weir_queue *queue =
        weir_queue_open(weir_harness_session(output),
                        &(weir_open_options){.name = "OUT", .options = WEIR_MQOO_BROWSE}, &error);
    assert_ok(queue != NULL);
    weir_queue_close(queue);
    ck_assert_str_eq(weir_harness_get(output, "OUT", &error), "<A/>");
    assert_fails(weir_harness_get(output, "OUT", &error), "there is no message on OUT");
    weir_harness_free(output);

    weir_harness *get = open_node("MQGet", "queue=SIDE", "location=Root.XML.A.B");
    ck_assert_str_eq(weir_harness_send(get, "<A/>")->terminals, "nomessage");
    assert_ok(weir_harness_put(get, "SIDE", "x", &error));
    ck_assert_str_eq(weir_harness_send(get, "<A/>")->body, "<A><B>78</B></A>");
    weir_harness_free(get);
}
END_TEST

START_TEST(keeps_state_between_messages) {
    weir_harness *node = open_node("Deduplicate", "key=Root.XML.A", NULL);
    ck_assert_str_eq(weir_harness_send(node, "<A>1</A>")->terminals, "out");
    ck_assert_str_eq(weir_harness_send(node, "<A>1</A>")->terminals, "duplicate");
    weir_harness_free(node);
}
END_TEST

START_TEST(gathers_all_that_an_input_gave) {
    weir_harness *node = open_node("MQInput", "queue=IN", NULL);
    assert_ok(weir_harness_put(node, "IN", "one", &error));
    assert_ok(weir_harness_put(node, "IN", "two", &error));
    const weir_harness_result *result = weir_harness_wait(node, 0);
    ck_assert_str_eq(result->terminals, "out out");
    ck_assert_str_eq(result->outputs[1].body, "two");
    ck_assert_int_eq(result->outputs[1].envelope.descriptor.persistence, WEIR_MQPER_PERSISTENT);
    weir_harness_free(node);
}
END_TEST

START_TEST(waits_for_a_timer) {
    weir_harness *node = open_node("Delay", "for=20ms", NULL);
    const weir_harness_result *result = weir_harness_send(node, "<A/>");
    while (result->output_count == 0) {
        result = weir_harness_wait(node, 20);
    }
    ck_assert_str_eq(result->terminals, "out");
    ck_assert_str_eq(result->body, "<A/>");
    weir_harness_free(node);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, tells_the_terminal_and_the_error);
    tcase_add_test(tests, tells_of_a_dropped_message);
    tcase_add_test(tests, refuses_bad_settings);
    tcase_add_test(tests, reaches_the_nodes_queues);
    tcase_add_test(tests, keeps_state_between_messages);
    tcase_add_test(tests, gathers_all_that_an_input_gave);
    tcase_add_test(tests, waits_for_a_timer);
}
