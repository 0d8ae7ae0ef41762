/* Get options: waiting, matching, syncpoint, truncation and conversion. */
#include "fixture.h"

START_TEST(a_get_is_checked) {
    put("a");
    prepare_get(MQGMO_WAIT);
    got.gmo.WaitInterval = -2;
    fails(get_again(), MQRC_WAIT_INTERVAL_ERROR);
    prepare_get(MQGMO_LOGICAL_ORDER);
    got.md.Version = MQMD_VERSION_1;
    fails(get_again(), MQRC_WRONG_MD_VERSION);
    got.gmo.Version = MQGMO_VERSION_1;
    fails(get_again(), MQRC_WRONG_GMO_VERSION);
    got.gmo.Version = MQGMO_CURRENT_VERSION + 1;
    fails(get_again(), MQRC_GMO_ERROR);
    prepare_get(0);
    got.md.StrucId[0] = 'X';
    fails(get_again(), MQRC_MD_ERROR);
    prepare_get(0);
    got.gmo.MatchOptions = 0x1000;
    fails(get_again(), MQRC_MATCH_OPTIONS_ERROR);
    prepare_get(0);
    fails(MQGET(hconn, queue, &got.md, &got.gmo, 1, NULL, &got.length, RESULT), MQRC_BUFFER_ERROR);
    fails(MQGET(hconn, queue, &got.md, &got.gmo, 1, got.text, NULL, RESULT),
          MQRC_DATA_LENGTH_ERROR);
    got.capacity = -1;
    fails(get_again(), MQRC_BUFFER_LENGTH_ERROR);
    fails(get(MQGMO_PROPERTIES_IN_HANDLE), MQRC_HMSG_ERROR);
    drains(0, "a");
}
END_TEST

START_TEST(contradictory_options_are_refused) {
    static const MQLONG contradictions[] = {
        MQGMO_SYNCPOINT | MQGMO_NO_SYNCPOINT,
        MQGMO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT,
        MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT,
        MQGMO_BROWSE_NEXT | MQGMO_MSG_UNDER_CURSOR,
        MQGMO_SYNCPOINT | MQGMO_BROWSE_FIRST,
        MQGMO_SYNCPOINT_IF_PERSISTENT | MQGMO_BROWSE_FIRST,
        MQGMO_SYNCPOINT_IF_PERSISTENT | MQGMO_COMPLETE_MSG,
        MQGMO_LOCK,
        MQGMO_UNLOCK | MQGMO_WAIT,
        MQGMO_MARK_SKIP_BACKOUT,
        MQGMO_WAIT | MQGMO_SET_SIGNAL,
        MQGMO_NO_PROPERTIES | MQGMO_PROPERTIES_FORCE_MQRFH2,
        0x40000000,
    };
    put("a");
    for (int i = 0; i < COUNT(contradictions); i++) {
        get(contradictions[i]);
        ck_assert_msg(last_reason == MQRC_OPTIONS_ERROR, "%#x: %d", contradictions[i], last_reason);
    }
    drains(0, "a");
}
END_TEST

START_TEST(the_interval_counts_only_with_wait) {
    finds_nothing(get(MQGMO_NO_WAIT));
    prepare_get(MQGMO_WAIT);
    got.gmo.WaitInterval = 0;
    finds_nothing(get_again());
    got.gmo.WaitInterval = 150;
    long start = now();
    finds_nothing(get_again());
    ck_assert_int_ge(now() - start, 149);
}
END_TEST

static void send_two_replies(void) {
    MQHCONN other = connect_shared(MQCNO_HANDLE_SHARE_BLOCK);
    MQHOBJ replies = open_on(other, "Q", MQOO_OUTPUT);
    MQMD md = text_descriptor();
    set_field(md.CorrelId, "theirs");
    succeeds(put_on(other, replies, &md, MQPMO_NEW_MSG_ID, "theirs"));
    set_field(md.CorrelId, "mine");
    succeeds(put_on(other, replies, &md, MQPMO_NEW_MSG_ID | MQPMO_SYNCPOINT, "mine"));
    succeeds(MQDISC(&other, RESULT));
}

START_TEST(a_wait_ends_with_the_reply_that_matches) {
    later(send_two_replies);
    prepare_get(MQGMO_WAIT | MQGMO_CONVERT | MQGMO_FAIL_IF_QUIESCING | MQGMO_SYNCPOINT);
    set_field(got.md.CorrelId, "mine");
    gives(get_again(), "mine");
    finish_later();
    drains(0, "theirs"); /* an id of zeros matches anything */
}
END_TEST

START_TEST(a_descriptor_that_is_used_again_selects_by_its_ids) {
    put("a b c");
    prepare_get(0);
    got.gmo.Version = _i;
    gives(get_again(), "a");
    finds_nothing(get_again());
    got.gmo.MatchOptions = MQMO_NONE;
    get_again();
    ck_assert_str_eq(got.text, _i == MQGMO_VERSION_1 ? "" : "b");
}
END_TEST

START_TEST(ids_are_matched_together_and_need_not_be_unique) {
    MQMD md = text_descriptor();
    set_field(md.MsgId, "same");
    succeeds(put_with(&md, 0, "first"));
    set_field(md.CorrelId, "x");
    succeeds(put_with(&md, 0, "second"));
    succeeds(put_with(&md, 0, "third"));
    prepare_get(0);
    set_field(got.md.MsgId, "request");
    set_field(got.md.CorrelId, "x");
    finds_nothing(get_again());
    got.gmo.MatchOptions = MQMO_MATCH_CORREL_ID;
    gives(get_again(), "second");
    got.gmo.MatchOptions = MQMO_MATCH_MSG_ID;
    gives(get_again(), "first");
    memset(got.md.MsgId + 4, ' ', sizeof got.md.MsgId - 4);
    finds_nothing(get_again());
}
END_TEST

START_TEST(a_token_names_one_message) {
    put("a b c");
    gives(get(MQGMO_BROWSE_FIRST), "a");
    gives(get(MQGMO_BROWSE_NEXT), "b");
    got.gmo.Options = 0;
    got.gmo.MatchOptions = MQMO_MATCH_MSG_TOKEN;
    gives(get_again(), "b");
    finds_nothing(get_again());
    drains(0, "a c");
}
END_TEST

START_TEST(higher_priority_comes_first) {
    put("low");
    MQMD md = text_descriptor();
    md.Priority = 5;
    succeeds(put_with(&md, 0, "high"));
    drains(0, "high low");
}
END_TEST

START_TEST(a_backout_counts_and_never_moves_the_message) {
    put("poison next");
    for (int attempt = 0; attempt < 5; attempt++) {
        gives(get(MQGMO_SYNCPOINT), "poison");
        ck_assert_int_eq(got.md.BackoutCount, attempt);
        succeeds(MQBACK(hconn, RESULT));
    }
    gives(get(MQGMO_SYNCPOINT), "poison");
    succeeds(MQCMIT(hconn, RESULT));
    succeeds(MQBACK(hconn, RESULT));
    drains(0, "next");
}
END_TEST

START_TEST(only_gets_under_syncpoint_come_back) {
    MQMD md = text_descriptor();
    md.Persistence = MQPER_NOT_PERSISTENT;
    put("plain unsynced persistent");
    succeeds(put_with(&md, 0, "volatile"));
    succeeds(put_with(NULL, MQPMO_SYNCPOINT, "uncommitted"));
    gives(get(0), "plain");
    gives(get(MQGMO_NO_SYNCPOINT), "unsynced");
    drains(MQGMO_SYNCPOINT_IF_PERSISTENT, "persistent volatile");
    succeeds(MQBACK(hconn, RESULT));
    drains(0, "persistent");
}
END_TEST

START_TEST(closing_does_not_end_the_unit_of_work) {
    put("a");
    MQHOBJ reader = open_queue("Q", MQOO_INPUT_SHARED);
    gives(get_on(hconn, reader, MQGMO_SYNCPOINT), "a");
    succeeds(MQCLOSE(hconn, &reader, MQCO_NONE, RESULT));
    finds_nothing(get(0));
    succeeds(MQBACK(hconn, RESULT));
    drains(0, "a");
}
END_TEST

START_TEST(a_short_buffer_leaves_the_message_unless_that_is_accepted) {
    put("abcdef discarded");
    prepare_get(0);
    got.capacity = 4;
    warns(get_again(), MQRC_TRUNCATED_MSG_FAILED);
    ck_assert_str_eq(got.text, "abcd");
    ck_assert(got.length == 6 && got.gmo.ReturnedLength == 4 && depth() == 2);
    assert_field(got.md.Format, "MQSTR");
    got.gmo.Options = MQGMO_ACCEPT_TRUNCATED_MSG;
    warns(get_again(), MQRC_TRUNCATED_MSG_ACCEPTED);
    ck_assert_str_eq(got.text, "abcd");
    ck_assert(got.length == 6 && depth() == 1);
    prepare_get(MQGMO_ACCEPT_TRUNCATED_MSG);
    warns(MQGET(hconn, queue, &got.md, &got.gmo, 0, NULL, &got.length, RESULT),
          MQRC_TRUNCATED_MSG_ACCEPTED);
    ck_assert(got.length == 9 && depth() == 0);
}
END_TEST

START_TEST(expiry_counts_down_and_ends_delivery) {
    MQMD md = text_descriptor();
    md.Expiry = 1;
    succeeds(put_with(&md, 0, "brief"));
    md.Expiry = 6000;
    succeeds(put_with(&md, 0, "lasting"));
    pause_for(220);
    gives(get(0), "lasting");
    ck_assert(got.md.Expiry > 5000 && got.md.Expiry <= 5998);
}
END_TEST

static void put_in(MQLONG ccsid, const char *format, const char *bytes) {
    MQMD md = text_descriptor();
    md.CodedCharSetId = ccsid;
    set_field(md.Format, format);
    succeeds(put_with(&md, 0, bytes));
}

START_TEST(conversion_goes_to_what_the_descriptor_asks_for) {
    put_in(37, MQFMT_STRING, "\xba\xc1\x51\xbb");
    gives(get(MQGMO_BROWSE_FIRST), "\xba\xc1\x51\xbb");
    ck_assert_int_eq(got.md.CodedCharSetId, 37);
    gives(get(MQGMO_BROWSE_FIRST | MQGMO_CONVERT), "[A\xc3\xa9]");
    ck_assert(got.md.CodedCharSetId == 1208 && got.length == 5);
    prepare_get(MQGMO_BROWSE_FIRST | MQGMO_CONVERT);
    got.md.CodedCharSetId = 500;
    gives(get_again(), "\x4a\xc1\x51\x5a");
    got.md.CodedCharSetId = 819;
    gives(get_again(), "[A\xe9]");
    got.md.CodedCharSetId = 1200;
    got.md.Encoding = 273;
    succeeds(get_again());
    ck_assert_mem_eq(got.text, "\0[\0A\0\xe9\0]", 8);
}
END_TEST

START_TEST(a_conversion_warning_still_gives_the_message) {
    put_in(37, MQFMT_NONE, "\xc1");
    put_in(819, MQFMT_STRING, "\xe9\xe9");
    put_in(819, MQFMT_STRING, "a");
    warns(get(MQGMO_CONVERT), MQRC_FORMAT_ERROR);
    ck_assert(strcmp(got.text, "\xc1") == 0 && got.md.CodedCharSetId == 37);
    prepare_get(MQGMO_CONVERT);
    got.capacity = 3;
    warns(get_again(), MQRC_CONVERTED_MSG_TOO_BIG);
    ck_assert(strcmp(got.text, "\xe9\xe9") == 0 && got.md.CodedCharSetId == 819);
    prepare_get(MQGMO_CONVERT);
    got.md.CodedCharSetId = 64000;
    warns(get_again(), MQRC_TARGET_CCSID_ERROR);
    ck_assert_int_eq(depth(), 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_get_is_checked);
    tcase_add_test(tests, contradictory_options_are_refused);
    tcase_add_test(tests, the_interval_counts_only_with_wait);
    tcase_add_test(tests, a_wait_ends_with_the_reply_that_matches);
    tcase_add_loop_test(tests, a_descriptor_that_is_used_again_selects_by_its_ids, MQGMO_VERSION_1,
                        MQGMO_CURRENT_VERSION + 1);
    tcase_add_test(tests, ids_are_matched_together_and_need_not_be_unique);
    tcase_add_test(tests, a_token_names_one_message);
    tcase_add_test(tests, higher_priority_comes_first);
    tcase_add_test(tests, a_backout_counts_and_never_moves_the_message);
    tcase_add_test(tests, only_gets_under_syncpoint_come_back);
    tcase_add_test(tests, closing_does_not_end_the_unit_of_work);
    tcase_add_test(tests, a_short_buffer_leaves_the_message_unless_that_is_accepted);
    tcase_add_test(tests, expiry_counts_down_and_ends_delivery);
    tcase_add_test(tests, conversion_goes_to_what_the_descriptor_asks_for);
    tcase_add_test(tests, a_conversion_warning_still_gives_the_message);
}
