/* The rules of put and get. */
#include "fixture.h"

START_TEST(delivery_is_by_priority_and_then_by_time_of_put) {
    put(first.a, IN_UNIT, "early", "");
    put(second.a, AT_ONCE, "late", "");
    put(second.a, AT_ONCE, "urgent", "Priority=9");
    put(second.a, AT_ONCE, "beyond", "Priority=12");
    put(second.a, AT_ONCE, "middle", "Priority=4");
    commit(&first);
    ck_assert_str_eq(browse_all(first.a), "urgent beyond middle early late");
}
END_TEST

START_TEST(a_put_fills_in_what_was_left_to_the_queue_manager) {
    put(first.a, AT_ONCE, "one", "ReplyToQ=B BackoutCount=5");
    weir_descriptor sent = last;
    ck_assert_mem_eq(sent.msg_id.bytes, "AMQ QM1         ", 16);
    put(first.a, WEIR_MQPMO_NEW_MSG_ID, "two", "MsgId=mine");
    ck_assert(!weir_id_equal(&last.msg_id, &sent.msg_id));
    ck_assert_mem_eq(last.msg_id.bytes, "AMQ ", 4);

    get(first.a, AT_ONCE);
    ck_assert(weir_id_equal(&last.msg_id, &sent.msg_id));
    ck_assert_int_eq(last.persistence, WEIR_MQPER_PERSISTENT);
    ck_assert_int_eq(last.priority, 0);
    ck_assert_int_eq(last.coded_char_set_id, 1208);
    ck_assert_int_eq(last.backout_count, 0);
    ck_assert_str_eq(last.reply_to_q_mgr, "QM1");
    ck_assert_str_eq(last.put_date, "20260102");
    ck_assert_str_eq(last.put_time, "03040500");
}
END_TEST

START_TEST(a_bad_descriptor_is_refused_with_its_reason) {
    assert_fails(try_put(first.a, AT_ONCE, "x", "Priority=-2"), "2050");
    assert_fails(try_put(first.a, AT_ONCE, "x", "Persistence=3"), "2047");
    assert_fails(try_put(first.a, AT_ONCE, "x", "MsgType=0"), "2029");
    assert_fails(try_put(first.a, AT_ONCE, "x", "MsgType=1"), "2027");
    ck_assert_int_eq(depth_of("A"), 0);
}
END_TEST

START_TEST(a_unit_of_work_is_invisible_until_it_commits) {
    put(first.a, AT_ONCE, "in", "");
    ck_assert_str_eq(get(first.a, IN_UNIT), "in");
    put(first.b, IN_UNIT, "out", "");
    ck_assert_str_eq(get(second.a, AT_ONCE), "(none)");
    ck_assert_str_eq(get(second.b, AT_ONCE), "(none)");
    ck_assert_str_eq(get(first.b, AT_ONCE), "(none)");
    commit(&first);
    ck_assert_str_eq(browse_all(second.a), "");
    ck_assert_str_eq(browse_all(second.b), "out");
}
END_TEST

START_TEST(a_backed_out_message_keeps_its_place_and_is_counted) {
    put(first.a, AT_ONCE, "one", "");
    put(first.a, AT_ONCE, "two", "");
    get(first.a, IN_UNIT);
    put(first.b, IN_UNIT, "undone", "");
    back_out(&first);
    get(first.a, IN_UNIT);
    weir_session_rollback(first.session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_UNCOUNTED);
    ck_assert_str_eq(get(second.a, AT_ONCE), "one");
    ck_assert_int_eq(last.backout_count, 1);
    ck_assert_int_eq(depth_of("B"), 0);
}
END_TEST

START_TEST(a_savepoint_divides_the_unit) {
    put(first.a, IN_UNIT, "before", "");
    weir_savepoint point = weir_session_savepoint(first.session);
    put(first.a, IN_UNIT, "undone", "");
    weir_session_rollback(first.session, point, WEIR_BACKOUT_COUNTED);
    put(first.a, IN_UNIT, "alone", "");
    assert_ok(weir_session_commit(first.session, point, &error));
    ck_assert_str_eq(browse_all(second.a), "alone");
    commit(&first);
    ck_assert_str_eq(browse_all(second.a), "before alone");
}
END_TEST

START_TEST(syncpoint_if_persistent_goes_by_the_message) {
    put(first.a, AT_ONCE, "kept", "Persistence=1");
    put(first.a, AT_ONCE, "gone", "Persistence=0");
    get(first.a, WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT);
    get(first.a, WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT);
    back_out(&first);
    ck_assert_str_eq(browse_all(first.a), "kept");
}
END_TEST

START_TEST(ids_select_in_order_of_delivery) {
    put(first.a, AT_ONCE, "other", "CorrelId=y");
    put(first.a, AT_ONCE, "low", "CorrelId=x MsgId=m");
    put(first.a, AT_ONCE, "lower", "CorrelId=x MsgId=n");
    weir_get_options both = {.correl_id = id_of("y"), .msg_id = id_of("m")};
    ck_assert_str_eq(get_with(first.a, &both), "(none)");
    weir_get_options by_correl = {.correl_id = id_of("x")};
    ck_assert_str_eq(get_with(first.a, &by_correl), "low");
    put(first.a, AT_ONCE, "high", "CorrelId=x Priority=5");
    ck_assert_str_eq(get_with(first.a, &by_correl), "high");
    ck_assert_str_eq(get_with(first.a, &(weir_get_options){.msg_id = id_of("n")}), "lower");
    ck_assert_str_eq(browse_all(first.a), "other");
}
END_TEST

START_TEST(a_browse_keeps_its_place_as_messages_come_and_go) {
    put(first.a, AT_ONCE, "one", "");
    put(first.a, AT_ONCE, "two", "");
    ck_assert_str_eq(get(first.a, WEIR_MQGMO_BROWSE_NEXT), "one");
    get(second.a, AT_ONCE);
    put(second.a, AT_ONCE, "ahead", "Priority=9");
    ck_assert_str_eq(get(first.a, WEIR_MQGMO_BROWSE_NEXT), "two");
    ck_assert_str_eq(get(first.a, WEIR_MQGMO_BROWSE_NEXT), "(none)");
    put(second.a, AT_ONCE, "three", "");
    ck_assert_str_eq(get(first.a, WEIR_MQGMO_BROWSE_NEXT), "three");
}
END_TEST

START_TEST(conditions_find_a_message_that_turns_up_behind_the_search) {
    const char *conditions[] = {"Properties.colour=red"};
    weir_open_options options = {
        .name = "A", .options = ALL_ACCESS, .conditions = conditions, .condition_count = 1};
    weir_queue *red = weir_queue_open(first.session, &options, &error);
    put(second.a, IN_UNIT, "slow", "Properties.colour=red");
    put(first.a, AT_ONCE, "blue", "Properties.colour=blue");
    ck_assert_str_eq(get(red, AT_ONCE), "(none)");
    commit(&second);
    ck_assert_str_eq(get(red, AT_ONCE), "slow");
    weir_queue_close(red);
}
END_TEST

static void put_a_stranger_and_then_the_reply(void) {
    put(second.a, AT_ONCE, "stranger", "CorrelId=other");
    ck_assert_int_eq(first.wakes, 0);
    put(second.a, IN_UNIT, "reply", "CorrelId=mine");
    ck_assert_int_eq(first.wakes, 0);
    commit(&second);
    ck_assert_int_eq(first.wakes, 1);
}

START_TEST(a_wait_ends_with_its_message_or_its_time) {
    weir_get_options options = {.wait = 5000, .correl_id = id_of("mine")};
    int64_t start = fake_clock.monotonic(&fake_clock);
    first.on_wait = put_a_stranger_and_then_the_reply;
    ck_assert_str_eq(get_with(first.a, &options), "reply");
    ck_assert_str_eq(get_with(first.a, &options), "(none)");
    ck_assert_int_eq(fake_clock.monotonic(&fake_clock) - start, 5000);
}
END_TEST

START_TEST(expiry_counts_down_on_monotonic_time) {
    put(first.a, AT_ONCE, "long", "Expiry=100");
    put(first.a, AT_ONCE, "short", "Expiry=20");
    put(first.a, AT_ONCE, "lasting", "");
    fake_clock_step_wall(3600000);
    fake_clock_advance(1999);
    ck_assert_str_eq(browse_all(first.a), "long short lasting");
    fake_clock_advance(1001);
    ck_assert_str_eq(get(first.a, IN_UNIT), "long");
    ck_assert_int_eq(last.expiry, 70);
    fake_clock_advance(7000);
    back_out(&first);
    ck_assert_str_eq(browse_all(first.a), "lasting");
}
END_TEST

static void hold_two_short_messages(weir_queue_definition *queue) {
    queue->max_depth = 2;
    queue->max_message_length = 4;
}

START_TEST(a_full_queue_is_a_passing_fault_and_credits_gets) {
    redefine("A", hold_two_short_messages);
    assert_fails(try_put(first.a, AT_ONCE, "fifth", ""), "2030");
    ck_assert(!error.passing);
    put(first.a, AT_ONCE, "one", "");
    put(first.a, IN_UNIT, "two", "");
    assert_fails(try_put(second.a, AT_ONCE, "x", ""), "2053");
    ck_assert(error.passing);
    get(first.a, IN_UNIT);
    ck_assert_int_eq(second.wakes, 1);
    put(first.a, IN_UNIT, "anew", "");
    commit(&first);
    ck_assert_str_eq(browse_all(first.a), "two anew");
}
END_TEST

START_TEST(an_unknown_queue_is_named_with_the_nearest) {
    weir_open_options options = {.name = "SYSTEM.DEAD.LETER.QUEUE", .options = ALL_ACCESS};
    assert_fails(weir_queue_open(first.session, &options, &error), WEIR_DEAD_LETTER_QUEUE);
    ck_assert_int_eq(error.reason, WEIR_MQRC_UNKNOWN_OBJECT_NAME);
    options = (weir_open_options){.name = "A", .queue_manager = "FAR", .options = ALL_ACCESS};
    assert_fails(weir_queue_open(first.session, &options, &error), "2087");
}
END_TEST

void add_tests(TCase *tests) {
    use_queue_fixture(tests);
    tcase_add_test(tests, delivery_is_by_priority_and_then_by_time_of_put);
    tcase_add_test(tests, a_put_fills_in_what_was_left_to_the_queue_manager);
    tcase_add_test(tests, a_bad_descriptor_is_refused_with_its_reason);
    tcase_add_test(tests, a_unit_of_work_is_invisible_until_it_commits);
    tcase_add_test(tests, a_backed_out_message_keeps_its_place_and_is_counted);
    tcase_add_test(tests, a_savepoint_divides_the_unit);
    tcase_add_test(tests, syncpoint_if_persistent_goes_by_the_message);
    tcase_add_test(tests, ids_select_in_order_of_delivery);
    tcase_add_test(tests, a_browse_keeps_its_place_as_messages_come_and_go);
    tcase_add_test(tests, conditions_find_a_message_that_turns_up_behind_the_search);
    tcase_add_test(tests, a_wait_ends_with_its_message_or_its_time);
    tcase_add_test(tests, expiry_counts_down_on_monotonic_time);
    tcase_add_test(tests, a_full_queue_is_a_passing_fault_and_credits_gets);
    tcase_add_test(tests, an_unknown_queue_is_named_with_the_nearest);
}
