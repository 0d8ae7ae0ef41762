/* The cursor and locks. */
#include "fixture.h"

START_TEST(a_browse_needs_no_first_and_sees_later_arrivals) {
    put("a b");
    drains(MQGMO_BROWSE_NEXT, "a b");
    put("c");
    drains(MQGMO_BROWSE_NEXT, "c");
    gives(get(MQGMO_BROWSE_FIRST), "a");
    ck_assert_int_eq(got.md.BackoutCount, 0);
    drains(0, "a b c");
}
END_TEST

START_TEST(the_message_under_the_cursor_can_be_read_again_or_removed) {
    put("a b c");
    fails(get(MQGMO_MSG_UNDER_CURSOR), MQRC_NO_MSG_UNDER_CURSOR);
    gives(get(MQGMO_BROWSE_FIRST), "a");
    gives(get(MQGMO_BROWSE_NEXT), "b");
    gives(get(MQGMO_BROWSE_MSG_UNDER_CURSOR), "b");
    prepare_get(MQGMO_MSG_UNDER_CURSOR);
    set_field(got.md.MsgId, "is ignored");
    gives(get_again(), "b");
    fails(get(MQGMO_BROWSE_MSG_UNDER_CURSOR | MQGMO_WAIT), MQRC_NO_MSG_UNDER_CURSOR);
    gives(get(MQGMO_BROWSE_NEXT), "c");
    drains(0, "a c");
}
END_TEST

START_TEST(an_arrival_ahead_of_the_cursor_waits_for_the_next_pass) {
    put("a b");
    gives(get(MQGMO_BROWSE_FIRST), "a");
    MQMD md = text_descriptor();
    md.Priority = 9;
    succeeds(put_with(&md, 0, "urgent"));
    drains(MQGMO_BROWSE_NEXT, "b");
    gives(get(MQGMO_BROWSE_FIRST), "urgent");
}
END_TEST

START_TEST(the_cursor_passes_a_long_message_only_if_that_is_accepted) {
    put("lengthy b");
    prepare_get(MQGMO_BROWSE_NEXT);
    got.gmo.MatchOptions = MQMO_NONE;
    got.capacity = 1;
    warns(get_again(), MQRC_TRUNCATED_MSG_FAILED);
    got.gmo.Options |= MQGMO_ACCEPT_TRUNCATED_MSG;
    warns(get_again(), MQRC_TRUNCATED_MSG_ACCEPTED);
    gives(get_again(), "b");
    drains(0, "lengthy b");
}
END_TEST

START_TEST(a_lock_hides_the_message_from_other_handles) {
    put("a b");
    MQHOBJ rival = open_queue("Q", EVERYTHING);
    warns(get(MQGMO_UNLOCK), MQRC_NO_MSG_LOCKED);
    gives(get(MQGMO_BROWSE_FIRST | MQGMO_LOCK), "a");
    gives(get_on(hconn, rival, MQGMO_BROWSE_FIRST), "b");
    succeeds(get(MQGMO_UNLOCK));
    gives(get_on(hconn, rival, MQGMO_BROWSE_FIRST | MQGMO_LOCK), "a");
    gives(get_on(hconn, rival, MQGMO_BROWSE_NEXT | MQGMO_LOCK), "b");
    drains(0, "a");
    succeeds(MQCLOSE(hconn, &rival, MQCO_NONE, RESULT));
    gives(get(MQGMO_BROWSE_FIRST | MQGMO_LOCK), "b");
    gives(get(MQGMO_MSG_UNDER_CURSOR), "b");
    ck_assert_int_eq(depth(), 0);
}
END_TEST

static MQHCONN locker;
static MQHOBJ locked;

static void unlock(void) {
    succeeds(get_on(locker, locked, MQGMO_UNLOCK));
}

START_TEST(an_unlock_ends_a_wait) {
    put("a");
    locker = connect_shared(MQCNO_HANDLE_SHARE_BLOCK);
    locked = open_on(locker, "Q", MQOO_BROWSE);
    gives(get_on(locker, locked, MQGMO_BROWSE_FIRST | MQGMO_LOCK), "a");
    later(unlock);
    gives(get(MQGMO_WAIT), "a");
    finish_later();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_browse_needs_no_first_and_sees_later_arrivals);
    tcase_add_test(tests, the_message_under_the_cursor_can_be_read_again_or_removed);
    tcase_add_test(tests, an_arrival_ahead_of_the_cursor_waits_for_the_next_pass);
    tcase_add_test(tests, the_cursor_passes_a_long_message_only_if_that_is_accepted);
    tcase_add_test(tests, a_lock_hides_the_message_from_other_handles);
    tcase_add_test(tests, an_unlock_ends_a_wait);
}
