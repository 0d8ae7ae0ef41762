/* Groups: logical order, completeness, readers that resume, and getting a whole group. */
#include "fixture.h"

enum {
    ALL_THERE = WEIR_MQGMO_ALL_MSGS_AVAILABLE
};

static weir_queue *open_resuming(const test_client *client) {
    return open_with(
        client, &(weir_open_options){.name = "A", .options = ALL_ACCESS, .resumes_groups = true});
}

static void put_three(void) {
    put(second.a, AT_ONCE, "one", MEMBER(g, 1));
    put(second.a, AT_ONCE, "two", MEMBER(g, 2));
    put(second.a, AT_ONCE, "three", LAST_MEMBER(g, 3));
}

static const char *get_group(weir_queue *queue) {
    static weir_buffer text;
    weir_buffer envelopes = {0};
    assert_ok(weir_queue_get_group(queue, &(weir_get_options){0}, &envelopes, &error));
    const weir_envelope *each = (const weir_envelope *)envelopes.data;
    text.length = 0;
    for (size_t i = 0; i < envelopes.length / sizeof *each; i++) {
        weir_buffer_format(&text, "[%.*s]", WEIR_SPAN_ARGS(weir_blob_span(each[i].body)));
    }
    weir_envelopes_release(&envelopes);
    weir_buffer_free(&envelopes);
    return weir_buffer_text(&text);
}

START_TEST(a_group_sits_where_its_first_message_does) {
    put(first.a, AT_ONCE, "A", "");
    put(first.a, AT_ONCE, "Y1", MEMBER(y, 1));
    put(first.a, AT_ONCE, "Z2", LAST_MEMBER(z, 2));
    put(first.a, AT_ONCE, "Y2", MEMBER(y, 2));
    put(first.a, AT_ONCE, "Y3a", LAST_MEMBER(y, 3) " MsgFlags=18");
    put(first.a, AT_ONCE, "Y3b", LAST_MEMBER(y, 3) " MsgFlags=20 Offset=3");
    put(first.a, AT_ONCE, "Z1", MEMBER(z, 1));
    put(first.a, AT_ONCE, "B", "");
    ck_assert_str_eq(get_all(first.a, IN_ORDER | WEIR_MQGMO_BROWSE_NEXT),
                     "A Y1 Y2 Y3a Y3b Z1 Z2 B");
    assert_fails(try_get(first.a, WEIR_MQGMO_BROWSE_NEXT), "2259");
    ck_assert_str_eq(get_all(first.a, IN_ORDER), "A Y1 Y2 Y3a Y3b Z1 Z2 B");
}
END_TEST

START_TEST(a_put_in_logical_order_numbers_the_group_and_keeps_to_it) {
    put(first.a, IN_ORDER, "one", "MsgFlags=8 GroupId=ignored MsgSeqNumber=7");
    weir_id group = last.group_id;
    ck_assert_mem_eq(group.bytes, "AMQ ", 4);
    assert_fails(try_put(first.a, IN_ORDER, "x", ""), "2241");
    assert_fails(try_put(first.a, IN_ORDER, "x", "MsgFlags=8 Persistence=0"), "2185");
    assert_fails(try_put(first.a, IN_ORDER | IN_UNIT, "x", "MsgFlags=8"), "2245");
    put(first.a, IN_ORDER, "part", "MsgFlags=10");
    assert_fails(try_put(first.a, IN_ORDER, "x", "MsgFlags=8"), "2242");
    put(first.a, IN_ORDER, "rest", "MsgFlags=20");
    ck_assert(weir_id_equal(&last.group_id, &group));
    ck_assert_int_eq(last.msg_seq_number, 2);
    ck_assert_int_eq(last.offset, 4);
    put(first.a, IN_ORDER, "alone", "");
    ck_assert(weir_id_is_zero(&last.group_id));
}
END_TEST

START_TEST(leaving_logical_order_inside_a_group_is_a_warning) {
    put(first.a, AT_ONCE, "one", MEMBER(g, 1));
    put(first.a, IN_ORDER, "two", "MsgFlags=8");
    put(first.a, AT_ONCE, "three", MEMBER(g, 3) " Persistence=0");
    ck_assert_int_eq(warning_on(first.a), WEIR_MQRC_INCONSISTENT_PERSISTENCE);
    put(first.a, IN_ORDER, "four", "MsgFlags=8 Persistence=0");
    put(first.a, AT_ONCE, "alone", "");
    ck_assert_int_eq(warning_on(first.a), WEIR_MQRC_INCOMPLETE_GROUP);
}
END_TEST

START_TEST(syncpoint_if_persistent_cannot_change_the_choice_inside_a_group) {
    put_three();
    get(first.a, IN_ORDER);
    assert_fails(try_get(first.a, IN_ORDER | WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT), "2245");
    ck_assert_str_eq(get_all(first.a, IN_ORDER), "two three");
}
END_TEST

START_TEST(a_whole_group_comes_at_once_and_incomplete_ones_wait) {
    put(second.a, AT_ONCE, "early", MEMBER(h, 1));
    put(second.a, AT_ONCE, "wo", LAST_MEMBER(g, 2) " MsgFlags=20 Offset=1");
    put(second.a, AT_ONCE, "one", MEMBER(g, 1));
    put(second.a, AT_ONCE, "t", LAST_MEMBER(g, 2) " MsgFlags=18");
    put(second.a, AT_ONCE, "alone", "");
    ck_assert_str_eq(get_group(first.a), "[one][two]");
    ck_assert_str_eq(get_group(first.a), "[alone]");
    ck_assert_str_eq(get_group(first.a), "");
    back_out(&first);
    ck_assert_int_eq(depth_of("A"), 5);
}
END_TEST

START_TEST(a_member_that_another_handle_has_locked_holds_its_group_back) {
    put_three();
    put(second.a, AT_ONCE, "alone", "");
    get(second.a, WEIR_MQGMO_BROWSE_FIRST);
    get(second.a, WEIR_MQGMO_BROWSE_NEXT | WEIR_MQGMO_LOCK);
    ck_assert_str_eq(get_group(first.a), "[alone]");
    get(second.a, WEIR_MQGMO_UNLOCK);
    ck_assert_str_eq(get_group(first.a), "[one][two][three]");
}
END_TEST

START_TEST(a_group_is_got_once_an_unfinished_one_with_its_id_expires) {
    put(second.a, AT_ONCE, "stale", MEMBER(g, 1) " Expiry=10");
    put(second.a, AT_ONCE, "fresh", LAST_MEMBER(g, 1));
    ck_assert_str_eq(get(first.a, ALL_THERE), "(none)");
    fake_clock_advance(1000);
    ck_assert_str_eq(get(first.a, ALL_THERE), "fresh");
}
END_TEST

START_TEST(a_group_is_resumed_after_a_crash) {
    int32_t options = IN_UNIT | ALL_THERE | (_i == 0 ? IN_ORDER : 0);
    put_three();
    weir_queue *reader = open_resuming(&first);
    ck_assert_str_eq(get(reader, options), "one");
    commit(&first);
    ck_assert_str_eq(get(reader, options), "two");
    weir_queue_close(reader);
    crash();
    ck_assert_str_eq(get(second.a, options), "(none)");
    reader = open_resuming(&first);
    ck_assert_str_eq(get_all(reader, options), "two three");
    commit(&first);
    weir_queue_close(reader);
    assert_ok(weir_session_sync(first.session, &error));
    ck_assert_int_eq(query_store("SELECT count(*) FROM progress"), 0);
}
END_TEST

/* The unit of work outlives the handle, and ends either way. */
START_TEST(a_group_passes_to_another_reader_when_its_own_closes) {
    put_three();
    weir_queue *reader = open_resuming(&first);
    weir_queue *heir = open_resuming(&second);
    get(reader, IN_UNIT | IN_ORDER);
    commit(&first);
    ck_assert_str_eq(get(heir, IN_ORDER), "(none)");
    get(reader, IN_UNIT | IN_ORDER);
    if (_i == 1) {
        get(reader, IN_UNIT | IN_ORDER);
    }
    weir_queue_close(reader);
    (_i == 0 ? commit : back_out)(&first);
    ck_assert_str_eq(get_all(heir, IN_ORDER), _i == 0 ? "three" : "two three");
    weir_queue_close(heir);
}
END_TEST

START_TEST(the_rest_of_a_resumed_group_is_not_got_whole_until_it_is_there) {
    put(second.a, AT_ONCE, "one", MEMBER(g, 1));
    put(second.a, AT_ONCE, "two", MEMBER(g, 2));
    weir_queue *reader = open_resuming(&first);
    get(reader, IN_ORDER);
    weir_queue_close(reader);
    reader = open_resuming(&first);
    ck_assert_str_eq(get_group(reader), "");
    put(second.a, AT_ONCE, "three", LAST_MEMBER(g, 3));
    ck_assert_str_eq(get_group(reader), "[two][three]");
    weir_queue_close(reader);
}
END_TEST

START_TEST(progress_goes_when_the_member_that_it_waits_for_expires) {
    put(second.a, AT_ONCE, "one", MEMBER(g, 1));
    put(second.a, AT_ONCE, "two", LAST_MEMBER(g, 2) " Expiry=10");
    weir_queue *reader = open_resuming(&first);
    get(reader, ALL_THERE);
    weir_queue_close(reader);
    fake_clock_advance(1000);
    ck_assert_int_eq(depth_of("A"), 0);
    assert_ok(weir_session_sync(first.session, &error));
    ck_assert_int_eq(query_store("SELECT count(*) FROM progress"), 0);
}
END_TEST

void add_tests(TCase *tests) {
    use_queue_fixture(tests);
    tcase_add_test(tests, a_group_sits_where_its_first_message_does);
    tcase_add_test(tests, a_put_in_logical_order_numbers_the_group_and_keeps_to_it);
    tcase_add_test(tests, leaving_logical_order_inside_a_group_is_a_warning);
    tcase_add_test(tests, syncpoint_if_persistent_cannot_change_the_choice_inside_a_group);
    tcase_add_test(tests, a_whole_group_comes_at_once_and_incomplete_ones_wait);
    tcase_add_test(tests, a_member_that_another_handle_has_locked_holds_its_group_back);
    tcase_add_test(tests, a_group_is_got_once_an_unfinished_one_with_its_id_expires);
    tcase_add_loop_test(tests, a_group_is_resumed_after_a_crash, 0, 2);
    tcase_add_loop_test(tests, a_group_passes_to_another_reader_when_its_own_closes, 0, 2);
    tcase_add_test(tests, the_rest_of_a_resumed_group_is_not_got_whole_until_it_is_there);
    tcase_add_test(tests, progress_goes_when_the_member_that_it_waits_for_expires);
}
