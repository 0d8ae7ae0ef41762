#include "base/binary.h"
#include "support/test.h"

#include <weir/charset.h>
#include <weir/clock.h>
#include <weir/text.h>

static weir_buffer text;

static weir_span take_text(void) {
    weir_span taken = weir_buffer_span(&text);
    text.length = 0;
    return taken;
}

START_TEST(utf8_refuses_overlong_forms_surrogates_and_cut_characters) {
    ck_assert(weir_is_utf8(WEIR_SPAN("plain, long enough \xC3\xA9 \xE2\x82\xAC \xF0\x9F\x92\xB6")));
    static const char *const bad[] = {
        "\xC0\x80", "\xE0\x80\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82", "\x80", "\xFF",
    };
    for (size_t i = 0; i < WEIR_COUNT(bad); i++) {
        ck_assert_uint_eq(weir_utf8_valid_length(weir_span_of(bad[i])), 0);
    }
    ck_assert_uint_eq(weir_utf8_valid_length(WEIR_SPAN("12345678 Stra\xDF!")), 13);
}
END_TEST

START_TEST(a_byte_that_is_not_utf8_is_found_wherever_it_lies) {
    char bytes[200];
    for (size_t at = 0; at < sizeof bytes; at++) {
        memset(bytes, 'a', sizeof bytes);
        bytes[at] = '\x80';
        ck_assert_uint_eq(weir_utf8_valid_length((weir_span){bytes, sizeof bytes}), at);
        ck_assert_uint_eq(weir_utf8_valid_length((weir_span){bytes, at}), at);
    }
}
END_TEST

START_TEST(printable_text_stays_on_its_line) {
    weir_append_printable(&text, WEIR_SPAN("a\nb\x1B[0m\xFF\xC3\xA9\xC2\x9B"));
    assert_span(take_text(), "a\\nb\\x1b[0m\\xff\xC3\xA9\\xc2\\x9b");
}
END_TEST

START_TEST(base64_matches_the_rfc_and_round_trips) {
    static const char *const pairs[][2] = {
        {"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foo", "Zm9v"}, {"\xFF\xFE\xFD\xFC", "//79/A=="},
    };
    for (size_t i = 0; i < WEIR_COUNT(pairs); i++) {
        weir_base64_encode(&text, weir_span_of(pairs[i][0]));
        assert_span(take_text(), pairs[i][1]);
        ck_assert(weir_base64_decode(&text, weir_span_of(pairs[i][1])));
        assert_span(take_text(), pairs[i][0]);
    }
    ck_assert(weir_base64_decode(&text, WEIR_SPAN("Zm9v\r\nZg==")));
    assert_span(take_text(), "foof");
    ck_assert(!weir_base64_decode(&text, WEIR_SPAN("Zm9")));
    ck_assert(!weir_base64_decode(&text, WEIR_SPAN("Zg==Zg==")));
    ck_assert(!weir_base64_decode(&text, WEIR_SPAN("Z!==")));
}
END_TEST

START_TEST(hexadecimal_reads_either_case) {
    weir_hex_encode(&text, WEIR_SPAN("\x01\xAB"));
    assert_span(take_text(), "01ab");
    ck_assert(weir_hex_decode(&text, WEIR_SPAN("4A6b")));
    assert_span(take_text(), "Jk");
    ck_assert(!weir_hex_decode(&text, WEIR_SPAN("4")));
    ck_assert(!weir_hex_decode(&text, WEIR_SPAN("4g")));
}
END_TEST

START_TEST(quantities_need_their_unit) {
    int64_t value = 0;
    assert_ok(weir_parse_duration(WEIR_SPAN("250ms"), &value, &error));
    ck_assert_int_eq(value, 250);
    assert_ok(weir_parse_duration(WEIR_SPAN(" 1.5 S "), &value, &error));
    ck_assert_int_eq(value, 1500);
    assert_ok(weir_parse_duration(WEIR_SPAN("Unlimited"), &value, &error));
    ck_assert_int_eq(value, WEIR_FOREVER);
    assert_ok(weir_parse_duration(WEIR_SPAN("0"), &value, &error));
    ck_assert_int_eq(value, 0);
    assert_ok(weir_parse_size(WEIR_SPAN("4MiB"), &value, &error));
    ck_assert_int_eq(value, 4194304);
    assert_fails(weir_parse_duration(WEIR_SPAN("10"), &value, &error), "with a unit");
    assert_fails(weir_parse_duration(WEIR_SPAN("-1s"), &value, &error), "with a unit");
    assert_fails(weir_parse_duration(WEIR_SPAN("999999999999999999d"), &value, &error), "duration");
    assert_fails(weir_parse_size(WEIR_SPAN("4 megs"), &value, &error), "with a unit");
}
END_TEST

START_TEST(integers_are_whole_and_in_range) {
    int64_t value = 0;
    assert_ok(weir_parse_integer(WEIR_SPAN("-9223372036854775808"), &value, &error));
    ck_assert_int_eq(value, INT64_MIN);
    assert_fails(weir_parse_integer(WEIR_SPAN("9223372036854775808"), &value, &error), "too large");
    assert_fails(weir_parse_integer(WEIR_SPAN("12x"), &value, &error), "not a whole number");
    assert_fails(weir_parse_integer(WEIR_SPAN(""), &value, &error), "not a whole number");
}
END_TEST

START_TEST(the_nearest_name_is_offered_only_if_it_is_near) {
    weir_suggestion near = {.wanted = WEIR_SPAN("qeueu")};
    weir_suggestion far = {.wanted = WEIR_SPAN("colour")};
    static const char *const names[] = {"domain", "queue", "request"};
    for (size_t i = 0; i < WEIR_COUNT(names); i++) {
        weir_suggest(&near, names[i]);
        weir_suggest(&far, names[i]);
    }
    ck_assert_str_eq(near.hint, "; did you mean 'queue'?");
    ck_assert_str_eq(far.hint, "");
}
END_TEST

START_TEST(charsets_convert_both_ways) {
    static const struct {
        weir_charset charset;
        const char *bytes;
    } cases[] = {
        {{37, 785}, "\xBA\xC1\x51"}, {{500, 785}, "\x4A\xC1\x51"}, {{1047, 785}, "\xAD\xC1\x51"},
        {{819, 546}, "[A\xE9"},      {{1252, 546}, "[A\xE9"},
    };
    for (size_t i = 0; i < WEIR_COUNT(cases); i++) {
        assert_ok(
            weir_charset_decode(cases[i].charset, weir_span_of(cases[i].bytes), &text, &error));
        assert_span(take_text(), "[A\xC3\xA9");
        assert_ok(weir_charset_encode(cases[i].charset, WEIR_SPAN("[A\xC3\xA9"), &text, &error));
        assert_span(take_text(), cases[i].bytes);
    }
    assert_ok(weir_charset_decode((weir_charset){1200, 546}, WEIR_SPAN("A\0"), &text, &error));
    assert_ok(weir_charset_decode((weir_charset){1200, 273}, WEIR_SPAN("\0B"), &text, &error));
    assert_span(take_text(), "AB");
}
END_TEST

START_TEST(charsets_substitute_nothing) {
    assert_fails(weir_charset_decode((weir_charset){0}, WEIR_SPAN("ab\xE9"), &text, &error),
                 "byte 3");
    assert_fails(
        weir_charset_encode((weir_charset){.ccsid = 819}, WEIR_SPAN("\xE2\x82\xAC"), &text, &error),
        "CCSID 819");
    assert_fails(weir_charset_decode((weir_charset){.ccsid = 4242}, WEIR_SPAN("a"), &text, &error),
                 "not a known character set");
}
END_TEST

START_TEST(an_error_text_is_always_valid_utf8) {
    char long_text[2 * WEIR_ERROR_TEXT_SIZE + 1] = "";
    for (size_t i = 0; i < WEIR_ERROR_TEXT_SIZE; i++) {
        memcpy(long_text + 2 * i, "\xC3\xA9", 3);
    }
    weir_error_set(&error, WEIR_ERROR_PARSE, "\xFF\x01%s", long_text);
    weir_error_prefix(&error, "in %s", "here");
    ck_assert(weir_is_utf8(weir_span_of(error.text)));
    assert_contains(error.text, "in here: ??\xC3\xA9");

    char line[WEIR_ERROR_LINE_SIZE];
    weir_error_set(&error, WEIR_ERROR_PARSE, "bad");
    weir_error_locate(&error, "inner.lua", 3);
    weir_error_locate(&error, "outer.flow.xml", 9);
    ck_assert_str_eq(weir_error_describe(&error, line), "inner.lua:3: bad");
}
END_TEST

START_TEST(binary_numbers_round_trip_and_short_input_is_damage) {
    static const int64_t numbers[] = {0, -1, 63, 64, -65, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < WEIR_COUNT(numbers); i++) {
        weir_write_number(&text, numbers[i]);
    }
    weir_write_span(&text, WEIR_SPAN("tail"));
    weir_reader reader = {.rest = take_text()};
    reader.rest.length--;
    for (size_t i = 0; i < WEIR_COUNT(numbers); i++) {
        ck_assert_int_eq(weir_read_number(&reader), numbers[i]);
    }
    ck_assert(!reader.damaged);
    assert_span(weir_read_span(&reader), "");
    ck_assert(reader.damaged);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, utf8_refuses_overlong_forms_surrogates_and_cut_characters);
    tcase_add_test(tests, a_byte_that_is_not_utf8_is_found_wherever_it_lies);
    tcase_add_test(tests, printable_text_stays_on_its_line);
    tcase_add_test(tests, base64_matches_the_rfc_and_round_trips);
    tcase_add_test(tests, hexadecimal_reads_either_case);
    tcase_add_test(tests, quantities_need_their_unit);
    tcase_add_test(tests, integers_are_whole_and_in_range);
    tcase_add_test(tests, the_nearest_name_is_offered_only_if_it_is_near);
    tcase_add_test(tests, charsets_convert_both_ways);
    tcase_add_test(tests, charsets_substitute_nothing);
    tcase_add_test(tests, an_error_text_is_always_valid_utf8);
    tcase_add_test(tests, binary_numbers_round_trip_and_short_input_is_damage);
}
