/* MQRFH2. The input is its form, a character set, and then a whole body, the folders of a header,
 * or the names and values of properties.
 *
 * A header that is refused has reason 2334, and changes nothing. Properties and the body come back
 * the same through a header, and the properties also when that is converted on the way. */
#include "support/fuzz.h"

#include "formats/rfh2.h"
#include "formats/rfh2_layout.h"

#include <stdlib.h>
#include <weir/convert.h>

static const weir_charset charsets[] = {
    {WEIR_CCSID_UTF8, WEIR_MQENC_INTEGER_REVERSED},
    {819, WEIR_MQENC_INTEGER_NORMAL},
    {500, WEIR_MQENC_INTEGER_NORMAL},
    {1200, WEIR_MQENC_INTEGER_REVERSED},
};

static void fill_with_body(weir_envelope *envelope, weir_span input) {
    labelled_data data = {.format = WEIR_MQFMT_RF_HEADER_2, .bytes = input};
    data.charset = weir_descriptor_charset(&envelope->descriptor);
    require(weir_body_replace(envelope, &data, &error));
}

static void fill_with_folders(weir_envelope *envelope, weir_span input) {
    weir_charset order = charsets[0];
    weir_buffer folders = {0};
    while (input.length > 0) {
        weir_span folder = take_part(&input);
        char length[sizeof(int32_t)];
        weir_rfh2_store_integer(length, (int32_t)folder.length, order);
        weir_buffer_append(&folders, length, sizeof length);
        weir_buffer_append_span(&folders, folder);
    }
    rfh2_header header = {.folder_charset = order, .folders = keep(&folders)};
    header.next = (labelled_data){.format = WEIR_MQFMT_STRING, .charset = order};
    weir_buffer body = {0};
    require(weir_rfh2_write_fixed(&header, order, &body, &error));
    weir_buffer_append_span(&body, header.folders);
    weir_buffer_append_text(&body, "body");
    envelope->descriptor.coded_char_set_id = order.ccsid;
    fill_with_body(envelope, keep(&body));
}

static void fill_with_properties(weir_envelope *envelope, weir_span input) {
    while (input.length > 0) {
        bool is_bytes = take_choice(&input, 2);
        weir_span name = take_part(&input);
        weir_span value = take_part(&input);
        if (!weir_envelope_set_property(envelope, name,
                                        is_bytes ? weir_bytes_value(value) : weir_text_value(value),
                                        &error)) {
            require_cause();
        }
    }
}

static int compare_lines(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

/* Sorted, since a header groups them by folder. */
static weir_span list_properties(const weir_envelope *envelope) {
    weir_span encoded = weir_blob_span(envelope->properties);
    const char **lines = weir_arena_allocate(&scratch, (encoded.length + 1) * sizeof *lines);
    size_t count = 0;
    for (weir_message_property property; weir_properties_next(&encoded, &property);) {
        weir_buffer line = {0};
        weir_properties_append(&line, &property);
        weir_span bytes = keep(&line);
        weir_append_printable(&line, bytes);
        lines[count++] = keep(&line).data;
    }
    require(encoded.length == 0);
    qsort(lines, count, sizeof *lines, compare_lines);
    weir_buffer list = {0};
    for (size_t i = 0; i < count; i++) {
        weir_buffer_format(&list, "%s; ", lines[i]);
    }
    return keep(&list);
}

static weir_envelope share(const weir_envelope *envelope) {
    return (weir_envelope){envelope->descriptor, weir_blob_retain(envelope->properties),
                           weir_blob_retain(envelope->body)};
}

static void check_round_trip(const weir_envelope *original) {
    weir_envelope carried = share(original);
    require(weir_rfh2_emit(&carried, &error));
    require(!carried.properties);
    weir_envelope converted = share(&carried);

    require(weir_rfh2_absorb(&carried, &error));
    require_same(list_properties(&carried), list_properties(original));
    require_same(weir_blob_span(carried.body), weir_blob_span(original->body));
    require_same(weir_span_of(carried.descriptor.format),
                 weir_span_of(original->descriptor.format));
    require(carried.descriptor.encoding == original->descriptor.encoding);
    require(carried.descriptor.coded_char_set_id == original->descriptor.coded_char_set_id);

    if (!weir_envelope_convert(&converted, charsets[2], false, &error)) {
        require(error.reason != 0);
        require_cause();
    }
    require(weir_rfh2_absorb(&converted, &error));
    require_same(list_properties(&converted), list_properties(original));
    weir_envelope_release(&carried);
    weir_envelope_release(&converted);
}

void fuzz(weir_span input) {
    static void (*const forms[])(weir_envelope *, weir_span) = {fill_with_body, fill_with_folders,
                                                                fill_with_properties};
    size_t form = take_choice(&input, WEIR_COUNT(forms));
    weir_charset charset = take_one_of(&input, charsets);
    weir_envelope envelope = {.descriptor = weir_default_descriptor};
    envelope.descriptor.coded_char_set_id = charset.ccsid;
    envelope.descriptor.encoding = charset.encoding;
    forms[form](&envelope, input);

    weir_envelope before = envelope;
    if (forms[form] != fill_with_properties && !weir_rfh2_absorb(&envelope, &error)) {
        require(error.reason == WEIR_MQRC_RFH_ERROR);
        require_cause();
        require(envelope.body == before.body && !envelope.properties);
        require(strcmp(envelope.descriptor.format, before.descriptor.format) == 0);
    } else if (envelope.properties) {
        check_round_trip(&envelope);
    }
    weir_envelope_release(&envelope);
}
