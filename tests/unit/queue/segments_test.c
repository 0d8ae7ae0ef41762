/* Splitting a message on put, and joining it on get. */
#include "fixture.h"

#define FORTY "0123456789abcdefghijklmnopqrstuvwxyzABCD"
#define MAY_SPLIT "MsgFlags=MQMF_SEGMENTATION_ALLOWED"

enum {
    WHOLE = WEIR_MQGMO_COMPLETE_MSG
};

static void take_twenty_bytes(weir_queue_definition *queue) {
    queue->max_message_length = 20;
}

static void take_fifteen_bytes(weir_queue_definition *queue) {
    queue->max_message_length = 15;
}

static void hold_two(weir_queue_definition *queue) {
    queue->max_depth = 2;
}

START_TEST(a_long_message_is_split_in_sixteens_if_it_allows) {
    redefine("A", take_twenty_bytes);
    assert_fails(try_put(first.a, AT_ONCE, FORTY, ""), "2030");
    put(first.a, AT_ONCE, FORTY, MAY_SPLIT " Properties.p=v");
    crash();
    ck_assert_str_eq(browse_all(first.a), "0123456789abcdef ghijklmnopqrstuv wxyzABCD");
    ck_assert_int_eq(last.offset, 32);
    ck_assert_int_eq(last.original_length, 8);
    ck_assert(last.msg_flags & WEIR_MQMF_LAST_SEGMENT);
    ck_assert_str_eq(get(first.a, WHOLE), FORTY);
    assert_span(last_property("p").span, "v");
    ck_assert_int_eq(depth_of("A"), 0);

    redefine("A", take_fifteen_bytes);
    assert_fails(try_put(first.a, AT_ONCE, FORTY, MAY_SPLIT), "2030");
}
END_TEST

START_TEST(a_put_can_choose_its_segment_size) {
    weir_envelope envelope = {weir_default_descriptor, NULL,
                              weir_blob_copy(WEIR_SPAN("abcdefg"), &error)};
    size_t done = 0;
    assert_ok(weir_queue_put(first.a, &(weir_put_options){.segment_size = 3}, &envelope, 1, &done,
                             &error));
    weir_envelope_release(&envelope);
    ck_assert_str_eq(browse_all(first.a), "abc def g");
    ck_assert_str_eq(get(first.a, WHOLE), "abcdefg");
}
END_TEST

START_TEST(a_split_that_does_not_fit_leaves_no_segment) {
    redefine("A", take_twenty_bytes);
    redefine("A", hold_two);
    assert_fails(try_put(first.a, IN_UNIT, FORTY, MAY_SPLIT), "2053");
    ck_assert_int_eq(depth_of("A"), 0);
}
END_TEST

START_TEST(splitting_and_joining_outside_syncpoint_need_the_unit_of_work) {
    redefine("A", take_twenty_bytes);
    put(first.a, AT_ONCE, FORTY, MAY_SPLIT);
    put(first.b, IN_UNIT, "open", "");
    assert_fails(try_put(first.a, AT_ONCE, FORTY, MAY_SPLIT), "2255");
    assert_fails(try_get(first.a, WHOLE), "2255");
    ck_assert_str_eq(get(first.a, WHOLE | IN_UNIT), FORTY);
}
END_TEST

START_TEST(a_get_of_many_that_stops_at_a_refusal_describes_what_it_got) {
    put(first.a, AT_ONCE, "whole", "");
    put(first.a, AT_ONCE, "ab", SEGMENT(m, 0));
    put(first.a, AT_ONCE, "cd", LAST_SEGMENT(m, 2));
    put(first.b, IN_UNIT, "open", "");
    weir_envelope got[2];
    size_t count = 0;
    assert_ok(
        weir_queue_get(first.a, &(weir_get_options){.options = WHOLE}, got, 2, &count, &error));
    ck_assert_uint_eq(count, 1);
    ck_assert_uint_eq(weir_queue_outcome(first.a)->length, strlen("whole"));
    weir_envelope_release(got);
}
END_TEST

START_TEST(segments_are_held_back_without_being_joined) {
    put(first.a, AT_ONCE, "ab", SEGMENT(m, 0));
    put(first.a, AT_ONCE, "ef", LAST_SEGMENT(m, 4));
    ck_assert_str_eq(get(first.a, WEIR_MQGMO_ALL_SEGMENTS_AVAILABLE), "(none)");
    put(first.a, AT_ONCE, "cd", SEGMENT(m, 2));
    ck_assert_str_eq(get_all(first.a, WEIR_MQGMO_BROWSE_NEXT | WEIR_MQGMO_ALL_SEGMENTS_AVAILABLE),
                     "ab ef cd");
    assert_fails(try_get(first.a, WHOLE | WEIR_MQGMO_MSG_UNDER_CURSOR), "2246");
}
END_TEST

START_TEST(a_join_stops_where_the_character_set_or_encoding_changes) {
    put(first.a, AT_ONCE, "ab", SEGMENT(m, 0));
    put(first.a, AT_ONCE, "cd", SEGMENT(m, 2));
    put(first.a, AT_ONCE, "ef",
        _i == 0 ? LAST_SEGMENT(m, 4) " CodedCharSetId=819" : LAST_SEGMENT(m, 4) " Encoding=273");
    ck_assert_str_eq(get(first.a, WHOLE), "abcd");
    ck_assert_int_eq(warning_on(first.a), _i == 0 ? 2243 : 2244);
    ck_assert_int_eq(last.msg_flags, WEIR_MQMF_SEGMENT);
    ck_assert_str_eq(browse_all(first.a), "ef");
}
END_TEST

void add_tests(TCase *tests) {
    use_queue_fixture(tests);
    tcase_add_test(tests, a_long_message_is_split_in_sixteens_if_it_allows);
    tcase_add_test(tests, a_put_can_choose_its_segment_size);
    tcase_add_test(tests, a_split_that_does_not_fit_leaves_no_segment);
    tcase_add_test(tests, splitting_and_joining_outside_syncpoint_need_the_unit_of_work);
    tcase_add_test(tests, a_get_of_many_that_stops_at_a_refusal_describes_what_it_got);
    tcase_add_test(tests, segments_are_held_back_without_being_joined);
    tcase_add_loop_test(tests, a_join_stops_where_the_character_set_or_encoding_changes, 0, 2);
}
