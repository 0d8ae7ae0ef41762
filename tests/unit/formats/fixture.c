#include "formats/fixture.h"

weir_envelope envelope;
weir_buffer made;
static weir_buffer listed;

static void tear_down(void) {
    weir_envelope_release(&envelope);
    weir_buffer_free(&made);
    weir_buffer_free(&listed);
}

void use_formats_fixture(TCase *tests) {
    tcase_add_checked_fixture(tests, NULL, tear_down);
}

void load(weir_span body, const char *format, weir_charset charset) {
    weir_envelope_release(&envelope);
    envelope.descriptor = weir_default_descriptor;
    envelope.descriptor.coded_char_set_id = charset.ccsid;
    envelope.descriptor.encoding = charset.encoding;
    weir_span_copy(weir_span_of(format), envelope.descriptor.format,
                   sizeof envelope.descriptor.format);
    envelope.body = weir_blob_copy(body, &error);
}

static void store_integer(size_t offset, size_t number, int32_t encoding) {
    for (size_t i = 0; i < 4; i++) {
        made.data[offset + (encoding == LITTLE ? i : 3 - i)] = (char)(number >> (8 * i));
    }
}

static void add_integer(int32_t number, int32_t encoding) {
    weir_buffer_append(&made, "....", 4);
    store_integer(made.length - 4, (uint32_t)number, encoding);
}

void add_text(const char *text, weir_charset charset) {
    assert_ok(weir_charset_encode(charset, weir_span_of(text), &made, &error));
}

void add_header(header_plan plan) {
    int32_t order = plan.own.encoding;
    weir_charset folder_charset = {plan.folder_ccsid ? plan.folder_ccsid : 1208, order};
    size_t start = made.length;
    add_text("RFH ", plan.own);
    add_integer(2, order);
    add_integer(0, order);
    add_integer(plan.next.encoding, order);
    add_integer(plan.next.ccsid, order);
    add_text(plan.format, plan.own);
    add_text(&"        "[strlen(plan.format)], plan.own);
    add_integer(0, order);
    add_integer(folder_charset.ccsid, order);
    for (const char **folder = plan.folders; *folder; folder++) {
        add_integer(0, order);
        size_t folder_start = made.length;
        add_text(*folder, folder_charset);
        while ((made.length - folder_start) % 4 != 0) {
            add_text(" ", folder_charset);
        }
        store_integer(folder_start - 4, made.length - folder_start, order);
    }
    store_integer(start + 8, made.length - start, order);
}

void load_made(weir_charset charset) {
    load(weir_buffer_span(&made), "MQHRF2", charset);
    made.length = 0;
}

void assert_body(weir_span expected) {
    weir_span body = weir_blob_span(envelope.body);
    ck_assert_uint_eq(body.length, expected.length);
    ck_assert_mem_eq(body.data, expected.data, body.length);
}

void assert_label(const char *format, int32_t ccsid, int32_t encoding) {
    ck_assert_str_eq(envelope.descriptor.format, format);
    ck_assert_int_eq(envelope.descriptor.coded_char_set_id, ccsid);
    ck_assert_int_eq(envelope.descriptor.encoding, encoding);
}

const char *properties(void) {
    weir_span rest = weir_blob_span(envelope.properties);
    listed.length = 0;
    for (weir_message_property each; weir_properties_next(&rest, &each);) {
        weir_buffer_format(&listed, "%s%.*s=", listed.length ? " " : "", WEIR_SPAN_ARGS(each.name));
        weir_value_format(&listed, each.value);
        if (each.type != WEIR_MQTYPE_STRING) {
            weir_buffer_format(&listed, "/%d", each.type);
        }
    }
    return weir_buffer_text(&listed);
}
