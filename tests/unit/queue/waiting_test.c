/* What ends a wait, and who is woken. */
#include "fixture.h"

static const weir_get_options waiting = {.wait = 5000};

static void inhibit_gets(weir_queue_definition *queue) {
    queue->inhibit_get = true;
}

static void inhibit_gets_from_a(void) {
    redefine("A", inhibit_gets);
    ck_assert_int_eq(first.wakes, 1);
}

START_TEST(inhibiting_gets_ends_a_wait) {
    first.on_wait = inhibit_gets_from_a;
    assert_fails(try_get_with(first.a, &waiting), "2016");
}
END_TEST

static void back_out_second(void) {
    back_out(&second);
    ck_assert_int_eq(first.wakes, 1);
}

static void unlock_second(void) {
    get(second.a, WEIR_MQGMO_UNLOCK);
    ck_assert_int_eq(first.wakes, 1);
}

START_TEST(a_backout_or_an_unlock_ends_a_wait) {
    put(second.a, AT_ONCE, "wanted", "");
    get(second.a, _i == 0 ? IN_UNIT : WEIR_MQGMO_BROWSE_FIRST | WEIR_MQGMO_LOCK);
    first.on_wait = _i == 0 ? back_out_second : unlock_second;
    ck_assert_str_eq(get_with(first.a, &waiting), "wanted");
}
END_TEST

static void complete_the_group(void) {
    put(second.a, AT_ONCE, "two", LAST_MEMBER(g, 2) " CorrelId=other");
    ck_assert_int_eq(first.wakes, 1);
}

START_TEST(completing_a_group_ends_a_wait_for_another_of_its_members) {
    put(second.a, AT_ONCE, "one", MEMBER(g, 1) " CorrelId=mine");
    first.on_wait = complete_the_group;
    weir_get_options options = {
        .options = WEIR_MQGMO_ALL_MSGS_AVAILABLE, .wait = 5000, .correl_id = id_of("mine")};
    ck_assert_str_eq(get_with(first.a, &options), "one");
}
END_TEST

static void put_one_for_two(void) {
    put(first.a, AT_ONCE, "longer than a byte", "");
    ck_assert_int_eq(first.wakes + second.wakes, 1);
}

static void wait_second_too(void) {
    second.on_wait = put_one_for_two;
    ck_assert_str_eq(get_with(second.a, &(weir_get_options){.wait = 1, .has_buffer = true}), "");
    ck_assert_int_eq(warning_on(second.a), WEIR_MQRC_TRUNCATED_MSG_FAILED);
}

START_TEST(an_arrival_wakes_one_getter) {
    first.on_wait = wait_second_too;
    ck_assert_str_eq(get_with(first.a, &waiting), "longer than a byte");
}
END_TEST

START_TEST(a_get_under_the_cursor_does_not_wait) {
    put(first.a, AT_ONCE, "part", SEGMENT(g, 0));
    get(first.a, WEIR_MQGMO_BROWSE_FIRST);
    int64_t start = fake_clock.monotonic(&fake_clock);
    weir_get_options options = {.options = WEIR_MQGMO_MSG_UNDER_CURSOR | WEIR_MQGMO_COMPLETE_MSG,
                                .wait = 5000};
    ck_assert_str_eq(get_with(first.a, &options), "(none)");
    ck_assert_int_eq(fake_clock.monotonic(&fake_clock), start);
}
END_TEST

static void put_on_b(void) {
    put(second.b, AT_ONCE, "news", "");
}

START_TEST(one_await_serves_watches_on_several_queues) {
    weir_get_options watching = {.watch = true};
    ck_assert_str_eq(get_with(first.a, &watching), "(none)");
    ck_assert_str_eq(get_with(first.b, &watching), "(none)");
    ck_assert_str_eq(get_with(second.b, &watching), "(none)");
    first.on_wait = put_on_b;
    assert_ok(weir_session_await(first.session, 5000, &error));
    ck_assert_int_eq(first.wakes, 1);
    ck_assert_int_eq(second.wakes, 1);
    ck_assert_str_eq(get(first.b, AT_ONCE), "news");
    put_on_b();
    ck_assert_int_eq(first.wakes, 1);
}
END_TEST

void add_tests(TCase *tests) {
    use_queue_fixture(tests);
    tcase_add_test(tests, inhibiting_gets_ends_a_wait);
    tcase_add_loop_test(tests, a_backout_or_an_unlock_ends_a_wait, 0, 2);
    tcase_add_test(tests, completing_a_group_ends_a_wait_for_another_of_its_members);
    tcase_add_test(tests, an_arrival_wakes_one_getter);
    tcase_add_test(tests, a_get_under_the_cursor_does_not_wait);
    tcase_add_test(tests, one_await_serves_watches_on_several_queues);
}
