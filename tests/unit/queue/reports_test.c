/* Reports of arrival, delivery and expiry. */
#include "fixture.h"

#include <stdio.h>

static void put_asking(int32_t options, const char *body, int32_t report, const char *settings) {
    char all[256];
    snprintf(all, sizeof all, "Report=%d ReplyToQ=B MsgId=m CorrelId=c %s", report, settings);
    put(first.a, options, body, all);
}

static void assert_id(const weir_id *id, const char *text) {
    weir_id expected = id_of(text);
    ck_assert(weir_id_equal(id, &expected));
}

static void get_dead_letter(void) {
    weir_queue *letters = try_open(&first, WEIR_DEAD_LETTER_QUEUE, ALL_ACCESS);
    assert_ok(letters != NULL);
    ck_assert_str_eq(get(letters, AT_ONCE), "");
    weir_queue_close(letters);
}

START_TEST(an_arrival_report_is_part_of_the_put) {
    put_asking(IN_UNIT, "undone", WEIR_MQRO_COA, "");
    back_out(&first);
    put_asking(IN_UNIT, "order", WEIR_MQRO_COA, "Priority=4");
    ck_assert_str_eq(get(second.b, AT_ONCE), "(none)");
    commit(&first);
    ck_assert_str_eq(get(second.b, AT_ONCE), "");
    ck_assert_int_eq(last.msg_type, WEIR_MQMT_REPORT);
    ck_assert_int_eq(last.feedback, WEIR_MQFB_COA);
    ck_assert_int_eq(last.report, 0);
    ck_assert_int_eq(last.priority, 4);
    ck_assert_int_eq(last.persistence, WEIR_MQPER_PERSISTENT);
    ck_assert_mem_eq(last.msg_id.bytes, "AMQ ", 4);
    assert_id(&last.correl_id, "m");
    ck_assert_int_eq(depth_of("B"), 0);
}
END_TEST

START_TEST(a_delivery_report_is_part_of_the_get) {
    put_asking(AT_ONCE, "order",
               WEIR_MQRO_COD_WITH_FULL_DATA | WEIR_MQRO_PASS_MSG_ID | WEIR_MQRO_PASS_CORREL_ID, "");
    browse_all(first.a);
    get(first.a, IN_UNIT);
    back_out(&first);
    ck_assert_int_eq(depth_of("B"), 0);
    get(first.a, AT_ONCE);
    crash();
    ck_assert_str_eq(get_all(first.b, AT_ONCE), "order");
    ck_assert_int_eq(last.feedback, WEIR_MQFB_COD);
    assert_id(&last.msg_id, "m");
    assert_id(&last.correl_id, "c");
}
END_TEST

START_TEST(a_report_with_data_has_the_first_hundred_bytes) {
    char body[151] = {0};
    memset(body, 'x', sizeof body - 1);
    put_asking(AT_ONCE, body, WEIR_MQRO_COA_WITH_DATA | WEIR_MQRO_COD_WITH_FULL_DATA, "");
    get(first.a, AT_ONCE);
    crash();
    ck_assert_uint_eq(strlen(get(first.b, AT_ONCE)), 100);
    ck_assert_str_eq(get(first.b, AT_ONCE), body);
}
END_TEST

START_TEST(an_expiry_is_reported_once_also_if_it_came_while_stopped) {
    put_asking(AT_ONCE, "soon", WEIR_MQRO_EXPIRATION_WITH_DATA, "Expiry=10");
    put_asking(AT_ONCE, "later", WEIR_MQRO_EXPIRATION_WITH_FULL_DATA, "Expiry=20");
    fake_clock_advance(1000);
    ck_assert_str_eq(browse_all(first.b), "soon");
    stop_cleanly();
    fake_clock_advance(1000);
    start_again();
    ck_assert_int_eq(depth_of("A"), 0);
    crash();
    ck_assert_str_eq(browse_all(first.b), "soon later");
    ck_assert_int_eq(last.feedback, WEIR_MQFB_EXPIRATION);
    ck_assert_int_eq(last.expiry, WEIR_MQEI_UNLIMITED);
}
END_TEST

START_TEST(a_report_can_be_passed_the_time_left) {
    put_asking(AT_ONCE, "x",
               WEIR_MQRO_COA | WEIR_MQRO_EXPIRATION | WEIR_MQRO_PASS_DISCARD_AND_EXPIRY,
               "Expiry=50");
    get(first.b, AT_ONCE);
    ck_assert_int_eq(last.expiry, 50);
    fake_clock_advance(5000);
    get(first.b, AT_ONCE);
    ck_assert_int_eq(last.expiry, 600);
}
END_TEST

static void hold_nothing(weir_queue_definition *queue) {
    queue->max_depth = 0;
}

START_TEST(an_undeliverable_report_is_a_dead_letter_unless_it_may_be_discarded) {
    redefine("B", hold_nothing);
    put_asking(AT_ONCE, "x", WEIR_MQRO_COA, "");
    get_dead_letter();
    assert_span(last_property(WEIR_LETTER_SOURCE_QUEUE).span, "B");
    ck_assert_int_eq(last.feedback, WEIR_MQFB_COA);

    put_asking(AT_ONCE, "x", WEIR_MQRO_EXPIRATION, "Expiry=1 ReplyToQMgr=FAR");
    fake_clock_advance(100);
    get_dead_letter();
    ck_assert_int_eq(last.feedback, WEIR_MQFB_EXPIRATION);

    put_asking(AT_ONCE, "x",
               WEIR_MQRO_COA | WEIR_MQRO_DISCARD_MSG | WEIR_MQRO_PASS_DISCARD_AND_EXPIRY, "");
    ck_assert_int_eq(depth_of(WEIR_DEAD_LETTER_QUEUE), 0);
}
END_TEST

START_TEST(a_message_can_be_got_though_its_report_has_nowhere_to_go) {
    put_asking(AT_ONCE, "order", WEIR_MQRO_COD, "ReplyToQ=NOWHERE");
    assert_ok(weir_session_remove(first.session, WEIR_DEAD_LETTER_QUEUE, WEIR_REMOVE_EMPTY_QUEUE,
                                  &error));
    error.reason = 0;
    ck_assert_str_eq(get(first.a, AT_ONCE), "order");
    ck_assert_int_eq(error.reason, 0);
    crash();
    get_dead_letter();
}
END_TEST

START_TEST(a_report_to_a_temporary_queue_is_not_persistent) {
    weir_open_options options = {
        .name = WEIR_DEFAULT_MODEL_QUEUE, .dynamic_name = "REPLIES", .options = ALL_ACCESS};
    weir_queue *replies = open_with(&second, &options);
    put_asking(AT_ONCE, "order", WEIR_MQRO_COA_WITH_DATA, "ReplyToQ=REPLIES");
    ck_assert_str_eq(get(replies, AT_ONCE), "order");
    ck_assert_int_eq(last.persistence, WEIR_MQPER_NOT_PERSISTENT);
    weir_queue_close(replies);
}
END_TEST

void add_tests(TCase *tests) {
    use_queue_fixture(tests);
    tcase_add_test(tests, an_arrival_report_is_part_of_the_put);
    tcase_add_test(tests, a_delivery_report_is_part_of_the_get);
    tcase_add_test(tests, a_report_with_data_has_the_first_hundred_bytes);
    tcase_add_test(tests, an_expiry_is_reported_once_also_if_it_came_while_stopped);
    tcase_add_test(tests, a_report_can_be_passed_the_time_left);
    tcase_add_test(tests, an_undeliverable_report_is_a_dead_letter_unless_it_may_be_discarded);
    tcase_add_test(tests, a_message_can_be_got_though_its_report_has_nowhere_to_go);
    tcase_add_test(tests, a_report_to_a_temporary_queue_is_not_persistent);
}
