/* Delayed and hidden messages, on which node state is built. */
#include "fixture.h"

static void put_hidden(int32_t options, const char *id, const char *body, int64_t delay) {
    weir_envelope message = {.descriptor = weir_default_descriptor};
    weir_error error;
    size_t done = 0;
    message.descriptor.correl_id = id_of(id);
    message.body = weir_blob_copy(weir_span_of(body), &error);
    weir_put_options put_options = {.options = options, .delay = delay};
    ck_assert(weir_queue_put(first.a, &put_options, &message, 1, &done, &error));
    weir_envelope_release(&message);
}

static const char *take_hidden(const char *id) {
    return get_with(first.a, &(weir_get_options){
                                 .options = IN_UNIT, .correl_id = id_of(id), .sees_hidden = true});
}

static const char *get_within(int64_t wait) {
    return get_with(second.a, &(weir_get_options){.wait = wait});
}

START_TEST(a_delayed_message_comes_when_due_also_after_a_restart) {
    put_hidden(AT_ONCE, "k", "later", 1000);
    put(first.a, AT_ONCE, "now", "");
    ck_assert_str_eq(get_within(0), "now");
    ck_assert_str_eq(get_within(600), "(none)");
    restart();
    ck_assert_str_eq(get_within(399), "(none)");
    ck_assert_str_eq(get_within(1), "later");
    ck_assert_int_eq(last.expiry, WEIR_MQEI_UNLIMITED);
}
END_TEST

START_TEST(one_hidden_for_good_is_got_only_by_those_who_see_it) {
    put_hidden(AT_ONCE, "k", "state", WEIR_FOREVER);
    restart();
    ck_assert_str_eq(get_within(1000000), "(none)");
    ck_assert_str_eq(take_hidden("k"), "state");
    back_out(&first);
    ck_assert_str_eq(get_within(0), "(none)");
    ck_assert_str_eq(take_hidden("k"), "state");
    ck_assert_int_eq(last.backout_count, 0);
}
END_TEST

START_TEST(a_put_that_is_got_in_its_own_unit_is_never_stored) {
    put_hidden(IN_UNIT, "k", "one", WEIR_FOREVER);
    ck_assert_str_eq(take_hidden("k"), "one");
    put_hidden(IN_UNIT, "k", "two", WEIR_FOREVER);
    commit(&first);
    restart();
    ck_assert_int_eq(query_store("SELECT count(*) FROM bodies"), 1);
    ck_assert_str_eq(take_hidden("k"), "two");
}
END_TEST

START_TEST(undoing_that_get_brings_the_put_back) {
    put_hidden(IN_UNIT, "k", "one", WEIR_FOREVER);
    weir_savepoint between = weir_session_savepoint(first.session);
    ck_assert_str_eq(take_hidden("k"), "one");
    ck_assert_int_eq(depth_of("A"), 0);
    weir_session_rollback(first.session, between, WEIR_BACKOUT_COUNTED);
    commit(&first);
    ck_assert_str_eq(take_hidden("k"), "one");
}
END_TEST

START_TEST(that_get_can_be_committed_before_its_put) {
    weir_error error;
    put_hidden(IN_UNIT, "k", "one", WEIR_FOREVER);
    weir_savepoint between = weir_session_savepoint(first.session);
    ck_assert_str_eq(take_hidden("k"), "one");
    ck_assert(weir_session_commit(first.session, between, &error));
    (_i == 0 ? commit : back_out)(&first);
    ck_assert_str_eq(take_hidden("k"), "(none)");
    ck_assert_int_eq(depth_of("A"), 0);
}
END_TEST

void add_tests(TCase *tests) {
    use_queue_fixture(tests);
    tcase_add_test(tests, a_delayed_message_comes_when_due_also_after_a_restart);
    tcase_add_test(tests, one_hidden_for_good_is_got_only_by_those_who_see_it);
    tcase_add_test(tests, a_put_that_is_got_in_its_own_unit_is_never_stored);
    tcase_add_test(tests, undoing_that_get_brings_the_put_back);
    tcase_add_loop_test(tests, that_get_can_be_committed_before_its_put, 0, 2);
}
