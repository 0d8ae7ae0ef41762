/* Converting bodies. */
#include "formats/fixture.h"

#include <weir/convert.h>

#define SAMPLE(ccsid, encoding, bytes) \
    {                                  \
        {ccsid, encoding}, {           \
            bytes, sizeof(bytes) - 1   \
        }                              \
    }

static const weir_charset utf8 = {1208, LITTLE};

/* "[]!^|Aé" and a line feed. */
static const struct {
    weir_charset charset;
    weir_span bytes;
} samples[] = {
    SAMPLE(37, 785, "\xBA\xBB\x5A\xB0\x4F\xC1\x51\x25"),
    SAMPLE(500, 785, "\x4A\x5A\x4F\x5F\xBB\xC1\x51\x25"),
    SAMPLE(1047, 785, "\xAD\xBD\x5A\x5F\x4F\xC1\x51\x25"),
    SAMPLE(819, BIG, "[]!^|A\xE9\n"),
    SAMPLE(5348, LITTLE, "[]!^|A\xE9\n"),
    SAMPLE(850, LITTLE, "[]!^|A\x82\n"),
    SAMPLE(1208, LITTLE, "[]!^|A\xC3\xA9\n"),
    SAMPLE(1200, LITTLE, "[\0]\0!\0^\0|\0A\0\xE9\0\n\0"),
    SAMPLE(1200, BIG, "\0[\0]\0!\0^\0|\0A\0\xE9\0\n"),
};

static bool convert(int32_t ccsid, int32_t encoding) {
    return weir_envelope_convert(&envelope, (weir_charset){ccsid, encoding}, false, &error);
}

static void assert_refused(int32_t ccsid, int32_t encoding, int reason) {
    weir_envelope before = envelope;
    ck_assert(!convert(ccsid, encoding));
    ck_assert_int_eq(error.reason, reason);
    ck_assert_ptr_eq(envelope.body, before.body);
    assert_label(before.descriptor.format, before.descriptor.coded_char_set_id,
                 before.descriptor.encoding);
}

START_TEST(every_charset_converts_to_every_other) {
    for (size_t to = 0; to < WEIR_COUNT(samples); to++) {
        weir_charset target = samples[to].charset;
        load(samples[_i].bytes, "MQSTR", samples[_i].charset);
        assert_ok(convert(target.ccsid, target.encoding));
        assert_body(samples[to].bytes);
        assert_label("MQSTR", target.ccsid, target.encoding);
    }
}
END_TEST

START_TEST(every_named_ccsid_is_known) {
    static const int32_t ccsids[] = {
        273,  367,  437,  912,  923,  930,  943,  950,  954,  970,  1140,  1148,
        1201, 1202, 1250, 1255, 1258, 1386, 1392, 5346, 5347, 5488, 13488, 17584,
    };
    for (size_t i = 0; i < WEIR_COUNT(ccsids); i++) {
        load(WEIR_SPAN("ORDER 1 A"), "MQSTR", utf8);
        assert_ok(convert(ccsids[i], BIG));
        assert_ok(convert(0, 0));
        assert_body(WEIR_SPAN("ORDER 1 A"));
        assert_label("MQSTR", 1208, LITTLE);
    }
}
END_TEST

START_TEST(what_the_target_lacks_is_substituted) {
    load(WEIR_SPAN("A€😀B"), "MQSTR", utf8);
    assert_ok(convert(819, 0));
    assert_body(WEIR_SPAN("A\x1A\x1A"
                          "B"));
    load(WEIR_SPAN("A€"), "MQSTR", utf8);
    assert_ok(convert(500, 0));
    assert_body(WEIR_SPAN("\xC1\x3F"));
    load(WEIR_SPAN("一😀一"), "MQSTR", utf8);
    assert_ok(convert(939, 0));
    assert_body(WEIR_SPAN("\x0E\x45\x41\x0F\x3F\x0E\x45\x41\x0F"));
}
END_TEST

START_TEST(nl_becomes_a_line_feed_on_leaving_ebcdic) {
    load(WEIR_SPAN("\xC1\x15"), "MQSTR", (weir_charset){37, 785});
    assert_ok(convert(500, 0));
    assert_body(WEIR_SPAN("\xC1\x15"));
    assert_ok(convert(819, 0));
    assert_body(WEIR_SPAN("A\n"));
    load(WEIR_SPAN("\x85"), "MQSTR", (weir_charset){819, LITTLE});
    assert_ok(convert(1208, 0));
    assert_body(WEIR_SPAN("\xC2\x85"));
}
END_TEST

START_TEST(a_byte_order_mark_is_obeyed_and_dropped) {
    load(WEIR_SPAN("\xFE\xFF\0A"), "MQSTR", (weir_charset){1200, LITTLE});
    assert_ok(convert(1208, 0));
    assert_body(WEIR_SPAN("A"));
    load(WEIR_SPAN("\xEF\xBB\xBF<"), "MQSTR", utf8);
    assert_ok(convert(37, 0));
    assert_body(WEIR_SPAN("\x4C"));
}
END_TEST

START_TEST(long_text_converts_whole) {
    for (int i = 0; i < 50000; i++) {
        weir_buffer_append_text(&made, "aé€😀");
    }
    load(weir_buffer_span(&made), "MQSTR", utf8);
    assert_ok(convert(1200, BIG));
    assert_ok(convert(1208, 0));
    assert_body(weir_buffer_span(&made));
    assert_ok(convert(37, 0));
    ck_assert_uint_eq(weir_blob_span(envelope.body).length, 200000);
}
END_TEST

START_TEST(half_a_character_is_dropped_only_from_a_cut_body) {
    load(WEIR_SPAN("A\xE2\x82"), "MQSTR", utf8);
    assert_refused(819, 0, WEIR_MQRC_DBCS_ERROR);
    assert_ok(weir_envelope_convert(&envelope, (weir_charset){819, 0}, true, &error));
    assert_body(WEIR_SPAN("A"));
}
END_TEST

START_TEST(failures_have_their_reasons_and_change_nothing) {
    load(WEIR_SPAN("\xFF"), "", utf8);
    assert_ok(convert(0, 0));
    assert_refused(37, 0, WEIR_MQRC_FORMAT_ERROR);
    load(WEIR_SPAN(""), "", utf8);
    assert_ok(convert(37, 0));
    load(WEIR_SPAN("A\xFF"), "MQSTR", utf8);
    assert_refused(37, 0, WEIR_MQRC_DBCS_ERROR);
    assert_refused(4242, 0, WEIR_MQRC_TARGET_CCSID_ERROR);
    assert_refused(1200, 0x220, WEIR_MQRC_TARGET_INTEGER_ENC_ERROR);
    load(WEIR_SPAN("AB"), "MQSTR", (weir_charset){4242, LITTLE});
    assert_refused(37, 0, WEIR_MQRC_SOURCE_CCSID_ERROR);
    load(WEIR_SPAN("AB"), "MQSTR", (weir_charset){1200, 0});
    assert_refused(37, 0, WEIR_MQRC_SOURCE_INTEGER_ENC_ERROR);
    load(WEIR_SPAN("RFH"), "MQHRF2", utf8);
    assert_refused(37, 0, WEIR_MQRC_FORMAT_ERROR);
}
END_TEST

static void add_chain(weir_charset first, weir_charset second, weir_charset text) {
    add_header((header_plan){first, second, "MQHRF2", 1200, {"<usr><a>é</a></usr>"}});
    add_header((header_plan){second, text, "MQSTR", 1208, {"<jms><b>é</b></jms>"}});
    add_text("é[", text);
}

START_TEST(headers_are_converted_with_what_follows_them) {
    weir_charset ebcdic = {500, 785};
    add_chain(utf8, (weir_charset){37, BIG}, (weir_charset){1200, LITTLE});
    load_made(utf8);
    assert_refused(1200, 0, WEIR_MQRC_TARGET_CCSID_ERROR);
    assert_ok(convert(ebcdic.ccsid, ebcdic.encoding));
    assert_label("MQHRF2", 500, 785);
    add_chain(ebcdic, ebcdic, ebcdic);
    assert_body(weir_buffer_span(&made));
}
END_TEST

START_TEST(text_is_converted_behind_a_header_that_needs_nothing) {
    add_chain(utf8, utf8, (weir_charset){37, 785});
    load_made(utf8);
    assert_ok(convert(0, 0));
    add_chain(utf8, utf8, utf8);
    assert_body(weir_buffer_span(&made));
}
END_TEST

void add_tests(TCase *tests) {
    use_formats_fixture(tests);
    tcase_add_loop_test(tests, every_charset_converts_to_every_other, 0, WEIR_COUNT(samples));
    tcase_add_test(tests, every_named_ccsid_is_known);
    tcase_add_test(tests, what_the_target_lacks_is_substituted);
    tcase_add_test(tests, nl_becomes_a_line_feed_on_leaving_ebcdic);
    tcase_add_test(tests, a_byte_order_mark_is_obeyed_and_dropped);
    tcase_add_test(tests, long_text_converts_whole);
    tcase_add_test(tests, half_a_character_is_dropped_only_from_a_cut_body);
    tcase_add_test(tests, failures_have_their_reasons_and_change_nothing);
    tcase_add_test(tests, headers_are_converted_with_what_follows_them);
    tcase_add_test(tests, text_is_converted_behind_a_header_that_needs_nothing);
}
