/* Searches that must not lose their way: past unwanted messages, and past the cache's size. */
#include "fixture.h"

#include <stdlib.h>

enum {
    LARGER_THAN_CACHE = 9 * 1024 * 1024
};

static weir_queue *open_for_red(bool resumes_groups) {
    weir_open_options options = {.name = "A",
                                 .options = ALL_ACCESS,
                                 .conditions = (const char *[]){"Properties.colour=red"},
                                 .condition_count = 1,
                                 .resumes_groups = resumes_groups};
    return open_with(&first, &options);
}

static void put_large(const char *settings) {
    char *body = calloc(1, LARGER_THAN_CACHE + 1);
    memset(body, 'x', LARGER_THAN_CACHE);
    put(first.a, AT_ONCE, body, settings);
    free(body);
}

START_TEST(a_browse_that_finds_nothing_leaves_its_cursor_where_it_was) {
    weir_queue *red = open_for_red(false);
    put(first.a, AT_ONCE, "one", "Properties.colour=red");
    put(second.a, IN_UNIT, "slow", "Properties.colour=red");
    put(first.a, AT_ONCE, "blue", "Properties.colour=blue");
    ck_assert_str_eq(get_all(red, WEIR_MQGMO_BROWSE_NEXT), "one");
    commit(&second);
    ck_assert_str_eq(get_all(red, WEIR_MQGMO_BROWSE_NEXT), "slow");
    weir_queue_close(red);
}
END_TEST

START_TEST(members_that_evict_each_other_are_still_got_in_sequence) {
    put_large(LAST_MEMBER(g, 2) " Properties.colour=red");
    put_large(MEMBER(g, 1) " Properties.colour=red");
    restart();
    weir_queue *red = open_for_red(false);
    get_with(_i == 0 ? first.a : red, &(weir_get_options){.grouping = WEIR_GROUPED_ONLY});
    ck_assert_int_eq(last.msg_seq_number, 1);
    ck_assert_int_eq(depth_of("A"), 1);
    weir_queue_close(red);
}
END_TEST

START_TEST(a_member_that_fails_the_conditions_hides_no_earlier_message) {
    put(first.a, AT_ONCE, "one", MEMBER(g, 1) " Properties.colour=red Priority=1");
    put(first.a, AT_ONCE, "earlier", "Properties.colour=red");
    put(first.a, AT_ONCE, "two", LAST_MEMBER(g, 2) " Properties.colour=blue");
    restart();
    weir_queue *red = open_for_red(true);
    ck_assert_str_eq(get_all(red, WEIR_MQGMO_ALL_MSGS_AVAILABLE), "one earlier");
    weir_queue_close(red);
}
END_TEST

START_TEST(what_a_get_has_passed_over_a_browse_may_still_want) {
    weir_queue *red = open_for_red(true);
    put(first.a, AT_ONCE, "two", LAST_MEMBER(g, 2) " Properties.colour=red");
    put(first.a, AT_ONCE, "one", MEMBER(g, 1) " Properties.colour=blue");
    ck_assert_str_eq(get(red, WEIR_MQGMO_ALL_MSGS_AVAILABLE), "(none)");
    ck_assert_str_eq(get(red, WEIR_MQGMO_ALL_MSGS_AVAILABLE | WEIR_MQGMO_BROWSE_FIRST), "two");
    weir_queue_close(red);
}
END_TEST

START_TEST(a_search_by_id_goes_on_after_a_put_that_it_passed_is_taken_back) {
    weir_get_options by_id = {.correl_id = id_of("c")};
    weir_get_options taking_back = {
        .options = IN_UNIT, .correl_id = id_of("c"), .sees_hidden = true};
    put(second.a, IN_UNIT, "undone", "CorrelId=c");
    ck_assert_str_eq(get_with(first.a, &by_id), "(none)");
    ck_assert_str_eq(get_with(second.a, &taking_back), "undone");
    put(first.a, AT_ONCE, "later", "CorrelId=c");
    ck_assert_str_eq(get_with(first.a, &by_id), "later");
}
END_TEST

void add_tests(TCase *tests) {
    use_queue_fixture(tests);
    tcase_add_test(tests, a_browse_that_finds_nothing_leaves_its_cursor_where_it_was);
    tcase_add_loop_test(tests, members_that_evict_each_other_are_still_got_in_sequence, 0, 2);
    tcase_add_test(tests, a_member_that_fails_the_conditions_hides_no_earlier_message);
    tcase_add_test(tests, what_a_get_has_passed_over_a_browse_may_still_want);
    tcase_add_test(tests, a_search_by_id_goes_on_after_a_put_that_it_passed_is_taken_back);
}
