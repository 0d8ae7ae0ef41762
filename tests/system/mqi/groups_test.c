/* Groups, segments, and the descriptor's extension. */
#include "fixture.h"

enum {
    MEMBER = MQMF_MSG_IN_GROUP,
    LAST = MQMF_LAST_MSG_IN_GROUP,
};

static void place(const char *text, const char *group, MQLONG number, MQLONG offset, MQLONG flags) {
    MQMD md = text_descriptor();
    set_field(md.GroupId, group);
    md.MsgSeqNumber = number;
    md.Offset = offset;
    md.MsgFlags = flags;
    succeeds(put_with(&md, 0, text));
}

static void put_in_order(const char *text, MQLONG flags) {
    MQMD md = text_descriptor();
    md.MsgFlags = flags;
    put_with(&md, MQPMO_LOGICAL_ORDER, text);
}

static void put_shuffled_groups(void) {
    put("A");
    place("Y1", "Y", 1, 0, MEMBER);
    place("Z2", "Z", 2, 0, LAST);
    place("Y2", "Y", 2, 0, MEMBER);
    place("Y3a", "Y", 3, 0, LAST | MQMF_SEGMENT);
    place("Y3b", "Y", 3, 3, LAST | MQMF_LAST_SEGMENT);
    place("Z1", "Z", 1, 0, MEMBER);
    put("B");
}

START_TEST(logical_order_gathers_groups) {
    put_shuffled_groups();
    drains(MQGMO_BROWSE_NEXT | MQGMO_LOGICAL_ORDER, "A Y1 Y2 Y3a Y3b Z1 Z2 B");
    drains(MQGMO_LOGICAL_ORDER | MQGMO_COMPLETE_MSG | MQGMO_SYNCPOINT, "A Y1 Y2 Y3aY3b Z1 Z2 B");
    succeeds(MQBACK(hconn, RESULT));
    drains(0, "A Y1 Z2 Y2 Y3a Y3b Z1 B");
}
END_TEST

START_TEST(group_sequence_and_offset_can_be_matched) {
    put_shuffled_groups();
    prepare_get(0);
    got.gmo.MatchOptions = MQMO_MATCH_GROUP_ID;
    set_field(got.md.GroupId, "Z");
    gives(get_again(), "Z2");
    got.gmo.MatchOptions |= MQMO_MATCH_MSG_SEQ_NUMBER;
    set_field(got.md.GroupId, "Y");
    gives(get_again(), "Y2");
    got.gmo.MatchOptions = MQMO_MATCH_OFFSET;
    got.md.Offset = 3;
    gives(get_again(), "Y3b");
}
END_TEST

START_TEST(a_put_in_logical_order_is_numbered) {
    succeeds(put_in_order("one", MEMBER));
    fails(put_in_order("stray", MQMF_NONE), MQRC_INCOMPLETE_GROUP);
    succeeds(put_in_order("tw", LAST | MQMF_SEGMENT));
    succeeds(put_in_order("o", LAST | MQMF_LAST_SEGMENT));
    gives(get(0), "one");
    ck_assert(got.gmo.GroupStatus == 'G' && got.gmo.SegmentStatus == ' ');
    MQMD first = got.md;
    ck_assert_mem_ne(first.GroupId, MQGI_NONE, sizeof first.GroupId);
    gives(get(0), "tw");
    ck_assert(got.gmo.GroupStatus == 'L' && got.gmo.SegmentStatus == 'S');
    gives(get(0), "o");
    ck_assert(got.gmo.SegmentStatus == 'L' && got.md.MsgSeqNumber == 2 && got.md.Offset == 2);
    ck_assert_mem_eq(got.md.GroupId, first.GroupId, sizeof first.GroupId);
    succeeds(put_in_order("unfinished", MEMBER));
    warns(MQCLOSE(hconn, &queue, MQCO_NONE, RESULT), MQRC_INCOMPLETE_GROUP);
    ck_assert_int_eq(queue, MQHO_UNUSABLE_HOBJ);
}
END_TEST

START_TEST(incomplete_groups_and_messages_can_be_held_back) {
    place("g1", "G", 1, 0, MEMBER);
    place("s1", "S", 1, 0, MQMF_SEGMENT);
    put("single");
    drains(MQGMO_BROWSE_NEXT | MQGMO_ALL_SEGMENTS_AVAILABLE, "g1 single");
    drains(MQGMO_ALL_MSGS_AVAILABLE | MQGMO_LOGICAL_ORDER, "single");
    place("g2", "G", 2, 0, LAST);
    drains(MQGMO_ALL_MSGS_AVAILABLE | MQGMO_LOGICAL_ORDER, "g1 g2");
    drains(MQGMO_COMPLETE_MSG, "");
    place("s2", "S", 1, 2, MQMF_LAST_SEGMENT);
    drains(MQGMO_COMPLETE_MSG, "s1s2");
}
END_TEST

START_TEST(a_long_message_is_split_if_it_allows_that) {
    mqsc("ALTER QLOCAL(Q) MAXMSGL(20)");
    const char *text = "0123456789abcdefghijklmnopqrstuvwxyz!?";
    place(text, "", 1, 0, MQMF_SEGMENTATION_ALLOWED);
    ck_assert_int_eq(depth(), 3);
    gives(get(MQGMO_BROWSE_FIRST), "0123456789abcdef");
    ck_assert_int_eq(got.gmo.Segmentation, MQSEG_ALLOWED);
    gives(get(MQGMO_COMPLETE_MSG), text);
    ck_assert_int_eq(depth(), 0);
}
END_TEST

static void get_with_first_version(MQLONG capacity) {
    prepare_get(0);
    got.md.Version = MQMD_VERSION_1;
    got.capacity = capacity;
    get_again();
}

START_TEST(a_first_version_descriptor_carries_the_rest_in_an_extension) {
    place("body", "G", 2, 0, LAST);
    warns(get_with_first_version(MQMDE_LENGTH_2 + 3), MQRC_TRUNCATED_MSG_FAILED);
    ck_assert(got.length == MQMDE_LENGTH_2 + 4 && depth() == 1);
    succeeds(get_with_first_version(MQMDE_LENGTH_2 + 4));
    assert_field(got.md.Format, "MQHMDE");
    MQMDE mde;
    memcpy(&mde, got.text, sizeof mde);
    assert_field(mde.Format, "MQSTR");
    ck_assert(mde.MsgSeqNumber == 2 && mde.GroupId[0] == 'G');
    ck_assert_str_eq(got.text + sizeof mde, "body");

    MQPMO pmo = {MQPMO_DEFAULT};
    fails(MQPUT(hconn, queue, &got.md, &pmo, 10, got.text, RESULT), MQRC_MDE_ERROR);
    succeeds(MQPUT(hconn, queue, &got.md, &pmo, got.length, got.text, RESULT));
    gives(get(0), "body");
    ck_assert(got.md.MsgSeqNumber == 2 && got.md.MsgFlags == (MEMBER | LAST));
    put("plain");
    gives(get_with_first_version(5), "plain");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, logical_order_gathers_groups);
    tcase_add_test(tests, group_sequence_and_offset_can_be_matched);
    tcase_add_test(tests, a_put_in_logical_order_is_numbered);
    tcase_add_test(tests, incomplete_groups_and_messages_can_be_held_back);
    tcase_add_test(tests, a_long_message_is_split_if_it_allows_that);
    tcase_add_test(tests, a_first_version_descriptor_carries_the_rest_in_an_extension);
}
