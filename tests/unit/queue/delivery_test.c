/* How a message is handed over: its properties, and its conversion. */
#include "fixture.h"

#define TEXT "Format=MQSTR "

enum {
    DROPPED,
    APART,
    IN_HEADER,
};

static const struct {
    int64_t of_queue;
    int32_t option;
    bool has_handle;
    const char *property;
    int expected;
} property_cases[] = {
    {WEIR_MQPROP_COMPATIBILITY, 0, true, "Properties.site.p=v", APART},
    {WEIR_MQPROP_COMPATIBILITY, 0, false, "Properties.site.p=v", DROPPED},
    {WEIR_MQPROP_COMPATIBILITY, 0, false, "Properties.jms.Dst=v", IN_HEADER},
    {WEIR_MQPROP_COMPATIBILITY, 0, false, "Properties.p=v", IN_HEADER},
    {WEIR_MQPROP_ALL, 0, false, "Properties.site.p=v", IN_HEADER},
    {WEIR_MQPROP_NONE, 0, false, "Properties.p=v", DROPPED},
    {WEIR_MQPROP_NONE, 0, true, "Properties.p=v", APART},
    {WEIR_MQPROP_FORCE_MQRFH2, 0, true, "Properties.p=v", IN_HEADER},
    {WEIR_MQPROP_FORCE_MQRFH2, WEIR_MQGMO_PROPERTIES_IN_HANDLE, true, "Properties.p=v", APART},
    {WEIR_MQPROP_ALL, WEIR_MQGMO_NO_PROPERTIES, true, "Properties.p=v", DROPPED},
    {WEIR_MQPROP_NONE, WEIR_MQGMO_PROPERTIES_FORCE_MQRFH2, true, "Properties.p=v", IN_HEADER},
    {WEIR_MQPROP_NONE, WEIR_MQGMO_PROPERTIES_COMPATIBILITY, false, "Properties.p=v", IN_HEADER},
};

static weir_envelope get_envelope(weir_queue *queue, const weir_get_options *options) {
    weir_envelope envelope;
    size_t count = 0;
    assert_ok(weir_queue_get(queue, options, &envelope, 1, &count, &error));
    ck_assert_uint_eq(count, 1);
    return envelope;
}

START_TEST(the_options_and_the_queue_decide_where_properties_go) {
    weir_queue_definition definition = queue_named("A");
    definition.property_control = property_cases[_i].of_queue;
    define(&definition);
    put(first.a, AT_ONCE, "body", property_cases[_i].property);
    weir_get_options options = {.options = property_cases[_i].option,
                                .lacks_message_handle = !property_cases[_i].has_handle,
                                .has_buffer = true,
                                .buffer_length = 1000};
    weir_envelope got = get_envelope(first.a, &options);
    int expected = property_cases[_i].expected;
    ck_assert_int_eq(got.properties != NULL, expected == APART);
    ck_assert_str_eq(got.descriptor.format, expected == IN_HEADER ? "MQHRF2" : "");
    ck_assert_int_eq(weir_span_is(weir_blob_span(got.body), "body"), expected != IN_HEADER);
    weir_envelope_release(&got);
}
END_TEST

START_TEST(properties_in_a_handle_need_one) {
    weir_get_options options = {.options = WEIR_MQGMO_PROPERTIES_IN_HANDLE,
                                .lacks_message_handle = true};
    assert_fails(try_get_with(first.a, &options), "2460");
}
END_TEST

START_TEST(a_header_that_is_put_becomes_properties) {
    put(first.a, AT_ONCE, "body", TEXT "Properties.colour=red");
    weir_envelope got =
        get_envelope(first.a, &(weir_get_options){.options = WEIR_MQGMO_PROPERTIES_FORCE_MQRFH2});
    size_t done = 0;
    assert_ok(weir_queue_put(first.b, &(weir_put_options){0}, &got, 1, &done, &error));
    ck_assert_str_eq(got.descriptor.format, "MQHRF2");
    weir_envelope_release(&got);
    crash();
    ck_assert_str_eq(get(first.b, AT_ONCE), "body");
    ck_assert_str_eq(last.format, "MQSTR");
    assert_span(last_property("colour").span, "red");
    assert_fails(try_put(first.a, AT_ONCE, "no header", "Format=MQHRF2"), "2334");
}
END_TEST

static const struct {
    const char *body;
    const char *settings;
    int32_t target;
    size_t room;
    const char *expected;
    int32_t ccsid;
    int warning;
} conversions[] = {
    {"\xC8\x89", TEXT "CodedCharSetId=37", 1208, 9, "Hi", 1208, 0},
    {"Hi", TEXT, 500, 9, "\xC8\x89", 500, 0},
    {"Hi", "", 1208, 9, "Hi", 1208, 0},
    {"", "", 37, 9, "", 1208, 0},
    {"Hi", "", 37, 9, "Hi", 1208, WEIR_MQRC_FORMAT_ERROR},
    {"Hi", "Format=MINE", 37, 9, "Hi", 1208, WEIR_MQRC_FORMAT_ERROR},
    {"Hi", TEXT "CodedCharSetId=64999", 37, 9, "Hi", 64999, WEIR_MQRC_SOURCE_CCSID_ERROR},
    {"Hi", TEXT, 64999, 9, "Hi", 1208, WEIR_MQRC_TARGET_CCSID_ERROR},
    {"\xE9", TEXT "CodedCharSetId=819", 1208, 1, "\xE9", 819, WEIR_MQRC_CONVERTED_MSG_TOO_BIG},
    {"\xFF", TEXT, 819, 9, "\xFF", 1208, WEIR_MQRC_DBCS_ERROR},
    {"High", TEXT, 37, 2, "\xC8\x89", 37, WEIR_MQRC_TRUNCATED_MSG_ACCEPTED},
};

START_TEST(a_conversion_consumes_the_message_whatever_its_warning) {
    put(first.a, AT_ONCE, conversions[_i].body, conversions[_i].settings);
    weir_get_options options = {.options = WEIR_MQGMO_CONVERT | WEIR_MQGMO_ACCEPT_TRUNCATED_MSG,
                                .charset = {conversions[_i].target, WEIR_MQENC_NATIVE},
                                .has_buffer = true,
                                .buffer_length = conversions[_i].room};
    ck_assert_str_eq(get_with(first.a, &options), conversions[_i].expected);
    ck_assert_int_eq(last.coded_char_set_id, conversions[_i].ccsid);
    ck_assert_int_eq(warning_on(first.a), conversions[_i].warning);
    ck_assert_int_eq(depth_of("A"), 0);
}
END_TEST

START_TEST(a_message_too_long_for_the_buffer_stays_and_is_not_converted) {
    put(first.a, AT_ONCE, "High", TEXT);
    weir_get_options options = {
        .options = WEIR_MQGMO_CONVERT, .charset.ccsid = 37, .has_buffer = true, .buffer_length = 2};
    ck_assert_str_eq(get_with(first.a, &options), "Hi");
    ck_assert_int_eq(warning_on(first.a), WEIR_MQRC_TRUNCATED_MSG_FAILED);
    ck_assert_uint_eq(weir_queue_outcome(first.a)->length, 4);
    ck_assert_int_eq(depth_of("A"), 1);
}
END_TEST

void add_tests(TCase *tests) {
    use_queue_fixture(tests);
    tcase_add_loop_test(tests, the_options_and_the_queue_decide_where_properties_go, 0,
                        WEIR_COUNT(property_cases));
    tcase_add_test(tests, properties_in_a_handle_need_one);
    tcase_add_test(tests, a_header_that_is_put_becomes_properties);
    tcase_add_loop_test(tests, a_conversion_consumes_the_message_whatever_its_warning, 0,
                        WEIR_COUNT(conversions));
    tcase_add_test(tests, a_message_too_long_for_the_buffer_stays_and_is_not_converted);
}
