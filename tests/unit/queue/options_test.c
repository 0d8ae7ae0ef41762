/* Which options go together, which handles allow them, and exclusive input and quiescing. */
#include "fixture.h"

static const int32_t bad_open_options[] = {
    0,
    WEIR_MQOO_FAIL_IF_QUIESCING,
    WEIR_MQOO_INPUT_SHARED | WEIR_MQOO_INPUT_EXCLUSIVE,
    WEIR_MQOO_INPUT_SHARED | WEIR_MQOO_INPUT_AS_Q_DEF,
    WEIR_MQOO_OUTPUT | WEIR_MQOO_BIND_ON_OPEN | WEIR_MQOO_BIND_NOT_FIXED,
    WEIR_MQOO_BROWSE | WEIR_MQOO_SAVE_ALL_CONTEXT,
    WEIR_MQOO_INPUT_SHARED | WEIR_MQOO_SET_ALL_CONTEXT,
    WEIR_MQOO_INPUT_SHARED | WEIR_MQOO_PASS_IDENTITY_CONTEXT,
    WEIR_MQOO_INPUT_SHARED | WEIR_MQOO_CO_OP,
};

START_TEST(an_open_refuses_options_that_conflict) {
    assert_fails(try_open(&first, "A", bad_open_options[_i]), "2046");
}
END_TEST

static const int32_t bad_get_options[] = {
    WEIR_MQGMO_SYNCPOINT | WEIR_MQGMO_NO_SYNCPOINT,
    WEIR_MQGMO_SYNCPOINT | WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT,
    WEIR_MQGMO_BROWSE_FIRST | WEIR_MQGMO_BROWSE_NEXT,
    WEIR_MQGMO_BROWSE_MSG_UNDER_CURSOR | WEIR_MQGMO_MSG_UNDER_CURSOR,
    WEIR_MQGMO_SYNCPOINT | WEIR_MQGMO_BROWSE_FIRST,
    WEIR_MQGMO_SYNCPOINT | WEIR_MQGMO_LOCK,
    WEIR_MQGMO_SYNCPOINT | WEIR_MQGMO_UNLOCK,
    WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT | WEIR_MQGMO_BROWSE_NEXT,
    WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT | WEIR_MQGMO_COMPLETE_MSG,
    WEIR_MQGMO_LOCK,
    WEIR_MQGMO_LOCK | WEIR_MQGMO_MSG_UNDER_CURSOR,
    WEIR_MQGMO_UNLOCK | WEIR_MQGMO_WAIT,
    WEIR_MQGMO_NO_PROPERTIES | WEIR_MQGMO_PROPERTIES_FORCE_MQRFH2,
    WEIR_MQGMO_MARK_SKIP_BACKOUT,
    WEIR_MQGMO_WAIT | WEIR_MQGMO_SET_SIGNAL,
    WEIR_MQGMO_BROWSE_FIRST | WEIR_MQGMO_MARK_BROWSE_HANDLE,
};

START_TEST(a_get_refuses_options_that_conflict) {
    put(first.a, AT_ONCE, "kept", "");
    assert_fails(try_get(first.a, bad_get_options[_i]), "2046");
    ck_assert_int_eq(depth_of("A"), 1);
}
END_TEST

START_TEST(a_put_refuses_options_that_conflict) {
    assert_fails(try_put(first.a, IN_UNIT | WEIR_MQPMO_NO_SYNCPOINT, "x", ""), "2046");
    assert_fails(try_put(first.a, WEIR_MQPMO_NO_CONTEXT | WEIR_MQPMO_DEFAULT_CONTEXT, "x", ""),
                 "2046");
    assert_fails(try_put(first.a, WEIR_MQPMO_SET_ALL_CONTEXT, "x", ""), "2095");
    assert_fails(try_put(first.a, WEIR_MQPMO_SET_IDENTITY_CONTEXT, "x", ""), "2096");
}
END_TEST

START_TEST(other_bad_input_has_its_own_reason) {
    assert_fails(try_get_with(first.a, &(weir_get_options){.wait = -2}), "2090");
    assert_fails(try_get_with(first.a, &(weir_get_options){.match = 0x40}), "2247");
    assert_fails(try_put(first.a, AT_ONCE, "x", "Feedback=-1"), "2014");
    assert_fails(try_put(first.a, AT_ONCE, "x", "Report=262144"), "2061");
    assert_fails(try_put(first.a, AT_ONCE, "x", "Report=MQRO_COA"), "2027");
    assert_fails(try_put(first.a, AT_ONCE, "x", "MsgFlags=32"), "2249");
    assert_fails(try_put(first.a, AT_ONCE, "x", MEMBER(g, 0)), "2250");
    assert_fails(try_put(first.a, AT_ONCE, "x", SEGMENT(g, -1)), "2251");
    assert_fails(try_put(first.a, AT_ONCE, "", SEGMENT(g, 0)), "2253");
}
END_TEST

START_TEST(a_handle_does_only_what_it_was_opened_for) {
    weir_queue *browser = try_open(&first, "A", WEIR_MQOO_BROWSE);
    weir_queue *getter = try_open(&first, "A", WEIR_MQOO_INPUT_SHARED);
    assert_fails(try_get(getter, WEIR_MQGMO_BROWSE_FIRST), "2036");
    assert_fails(try_get(getter, WEIR_MQGMO_MSG_UNDER_CURSOR), "2036");
    assert_fails(try_get(browser, AT_ONCE), "2037");
    assert_fails(try_put(getter, AT_ONCE, "x", ""), "2039");
    weir_queue_close(browser);
    weir_queue_close(getter);
}
END_TEST

START_TEST(exclusive_input_keeps_out_getters_but_not_browsers) {
    weir_queue_definition definition = queue_named("C");
    define(&definition);
    assert_fails(try_open(&first, "A", WEIR_MQOO_INPUT_EXCLUSIVE), "2042");
    weir_queue *browser = try_open(&second, "C", WEIR_MQOO_BROWSE);
    weir_queue *only = try_open(&first, "C", WEIR_MQOO_INPUT_EXCLUSIVE);
    assert_ok(browser && only);
    assert_fails(try_open(&second, "C", WEIR_MQOO_INPUT_SHARED), "2042");
    weir_queue_close(only);

    definition.shareable = false;
    define(&definition);
    assert_ok((only = try_open(&first, "C", WEIR_MQOO_INPUT_SHARED)) != NULL);
    assert_fails(try_open(&second, "C", WEIR_MQOO_INPUT_AS_Q_DEF), "2042");
    weir_queue_close(only);
    weir_queue_close(browser);
}
END_TEST

START_TEST(quiescing_fails_only_the_calls_that_ask) {
    first.on_wait = quiesce;
    weir_get_options waiting = {.options = WEIR_MQGMO_FAIL_IF_QUIESCING, .wait = 5000};
    assert_fails(try_get_with(first.a, &waiting), "2161");
    ck_assert_int_eq(first.wakes, 1);
    assert_fails(try_put(first.a, WEIR_MQPMO_FAIL_IF_QUIESCING, "x", ""), "2161");
    assert_fails(try_open(&first, "A", ALL_ACCESS | WEIR_MQOO_FAIL_IF_QUIESCING), "2161");
    put(first.a, AT_ONCE, "still", "");
    ck_assert_str_eq(get(first.a, AT_ONCE), "still");
}
END_TEST

void add_tests(TCase *tests) {
    use_queue_fixture(tests);
    tcase_add_loop_test(tests, an_open_refuses_options_that_conflict, 0,
                        WEIR_COUNT(bad_open_options));
    tcase_add_loop_test(tests, a_get_refuses_options_that_conflict, 0, WEIR_COUNT(bad_get_options));
    tcase_add_test(tests, a_put_refuses_options_that_conflict);
    tcase_add_test(tests, other_bad_input_has_its_own_reason);
    tcase_add_test(tests, a_handle_does_only_what_it_was_opened_for);
    tcase_add_test(tests, exclusive_input_keeps_out_getters_but_not_browsers);
    tcase_add_test(tests, quiescing_fails_only_the_calls_that_ask);
}
