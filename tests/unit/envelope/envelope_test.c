#include "envelope/descriptor_codec.h"
#include "support/test.h"

#include <weir/clock.h>
#include <weir/host/field_setting.h>

static weir_envelope envelope;

static void reset(void) {
    weir_envelope_release(&envelope);
    envelope.descriptor = weir_default_descriptor;
}

static bool set(const char *text) {
    weir_field_setting setting;
    return weir_field_setting_parse(text, &setting, &error) &&
           weir_field_setting_apply(&setting, &envelope, &error);
}

static bool matches(const char *text) {
    weir_field_setting setting;
    assert_ok(weir_field_setting_parse(text, &setting, &error));
    return weir_field_setting_matches(&setting, &envelope.descriptor,
                                      weir_blob_span(envelope.properties));
}

START_TEST(an_id_is_48_hex_digits_or_padded_text) {
    assert_ok(set("CorrelId=4142"));
    ck_assert_mem_eq(envelope.descriptor.correl_id.bytes, "4142\0\0\0", 8);
    assert_ok(set("CorrelId=414200000000000000000000000000000000000000000000"));
    ck_assert(matches("CorrelId=AB"));
    assert_fails(set("CorrelId=twenty-five-bytes-of-text"), "25 bytes long");
    ck_assert(matches("CorrelId=AB"));
}
END_TEST

START_TEST(expiry_is_tenths_or_a_duration_and_never_zero) {
    assert_ok(set("Expiry=100"));
    ck_assert_int_eq(envelope.descriptor.expiry, 100);
    assert_ok(set("Expiry=2.5s"));
    ck_assert_int_eq(envelope.descriptor.expiry, 25);
    assert_ok(set("Expiry=unlimited"));
    ck_assert_int_eq(envelope.descriptor.expiry, -1);
    assert_fails(set("Expiry=0"), "2013");
    assert_fails(set("Expiry=-2"), "2013");
}
END_TEST

START_TEST(time_left_is_rounded_up_and_never_reaches_zero) {
    int64_t deadline = weir_expiry_to_deadline(100, 5000);
    ck_assert_int_eq(weir_expiry_from_deadline(deadline, 5001), 100);
    ck_assert_int_eq(weir_expiry_from_deadline(deadline, 8000), 70);
    ck_assert_int_eq(weir_expiry_from_deadline(deadline, 99000), 1);
    ck_assert_int_eq(weir_expiry_from_deadline(weir_expiry_to_deadline(-1, 5000), 0), -1);
}
END_TEST

START_TEST(fields_take_constants_and_refuse_what_does_not_fit) {
    assert_ok(set("msgtype=MQMT_REQUEST"));
    ck_assert_int_eq(envelope.descriptor.msg_type, 1);
    assert_ok(set("MQMD.Format=MQSTR   "));
    ck_assert_str_eq(envelope.descriptor.format, "MQSTR");
    assert_fails(set("MsgType=MQMT_REQEST"), "MQMT_REQUEST");
    assert_fails(set("Format=NINELETTR"), "longer than 8");
    assert_fails(set("Priority=1.5"), "not a whole number");
    assert_fails(set("Priority=4294967296"), "32 bits");
    assert_fails(set("CorelId=1"), "did you mean 'CorrelId'");
    assert_fails(set("Priority"), "Field=value");
}
END_TEST

START_TEST(properties_keep_their_types_and_can_be_replaced) {
    assert_ok(
        weir_envelope_set_property(&envelope, WEIR_SPAN("n"), weir_integer_value(-7), &error));
    assert_ok(set("Properties.a.b=first"));
    assert_ok(set("Properties.a.b=x=y"));
    ck_assert(matches("Properties.a.b=x=y") && matches("Properties.n=-7") &&
              matches("Properties.n"));
    ck_assert(!matches("Properties.a.b=first") && !matches("Properties.other"));
    weir_value n = weir_properties_find(weir_blob_span(envelope.properties), WEIR_SPAN("n"));
    ck_assert(n.kind == WEIR_VALUE_INTEGER && n.integer == -7);

    assert_ok(weir_envelope_set_property(&envelope, WEIR_SPAN("n"), (weir_value){0}, &error));
    assert_ok(weir_envelope_set_property(&envelope, WEIR_SPAN("a.b"), (weir_value){0}, &error));
    ck_assert_ptr_null(envelope.properties);
}
END_TEST

START_TEST(every_field_survives_encoding_and_any_cut_is_noticed) {
    for (size_t i = 0; i < WEIR_DESCRIPTOR_FIELD_COUNT; i++) {
        assert_ok(weir_descriptor_set(&envelope.descriptor, &weir_descriptor_fields[i],
                                      weir_integer_value(1000 + i), &error));
    }
    weir_buffer encoded = {0};
    weir_write_descriptor(&encoded, &envelope.descriptor);
    for (size_t length = 0; length <= encoded.length; length++) {
        weir_reader reader = {.rest = {encoded.data, length}};
        weir_descriptor decoded;
        weir_read_descriptor(&reader, &decoded);
        ck_assert_int_eq(reader.damaged, length < encoded.length);
        for (size_t i = 0; !reader.damaged && i < WEIR_DESCRIPTOR_FIELD_COUNT; i++) {
            const weir_descriptor_field *field = &weir_descriptor_fields[i];
            ck_assert_mem_eq((char *)&decoded + field->offset,
                             (char *)&envelope.descriptor + field->offset, field->size);
        }
    }
    weir_buffer_free(&encoded);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, reset, reset);
    tcase_add_test(tests, an_id_is_48_hex_digits_or_padded_text);
    tcase_add_test(tests, expiry_is_tenths_or_a_duration_and_never_zero);
    tcase_add_test(tests, time_left_is_rounded_up_and_never_reaches_zero);
    tcase_add_test(tests, fields_take_constants_and_refuse_what_does_not_fit);
    tcase_add_test(tests, properties_keep_their_types_and_can_be_replaced);
    tcase_add_test(tests, every_field_survives_encoding_and_any_cut_is_noticed);
}
