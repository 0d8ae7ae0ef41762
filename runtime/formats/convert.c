#include <weir/convert.h>

#include "formats/rfh2_layout.h"
#include "formats/transcode.h"

static bool same_ccsid(weir_charset a, weir_charset b) {
    return a.ccsid == b.ccsid || (weir_charset_is_utf8(a) && weir_charset_is_utf8(b));
}

static bool needs_no_conversion(const labelled_data *data, weir_charset target) {
    return data->bytes.length == 0 ||
           (same_ccsid(data->charset, target) && data->charset.encoding == target.encoding);
}

static bool is_text(const labelled_data *data) {
    return strcmp(data->format, WEIR_MQFMT_STRING) == 0;
}

/* A folder keeps its character set, and takes only the byte order. */
static void append_folder(weir_span folder, weir_charset from, weir_charset to,
                          weir_buffer *output) {
    char length[sizeof(int32_t)];
    weir_rfh2_store_integer(length, (int32_t)folder.length, to);
    weir_buffer_append(output, length, sizeof length);
    size_t start = output->length;
    weir_buffer_append_span(output, folder);
    if (weir_charset_has_byte_order(from) &&
        weir_charset_is_little_endian(from) != weir_charset_is_little_endian(to)) {
        for (size_t i = start; i + 1 < output->length; i += 2) {
            output->data[i] = folder.data[i - start + 1];
            output->data[i + 1] = folder.data[i - start];
        }
    }
}

/* Converts the header at the start of the data, and leaves the data at what follows. */
static bool convert_header(labelled_data *data, weir_charset target, bool is_cut,
                           weir_buffer *output, weir_error *error) {
    rfh2_header header;
    if (!weir_encoding_is_known(target.encoding)) {
        return weir_fail_reason(error, WEIR_MQRC_TARGET_INTEGER_ENC_ERROR,
                                "Encoding %d gives an MQRFH2 no byte order", target.encoding);
    }
    if (!weir_rfh2_read(data, &header, error)) {
        return weir_fail_reason(error, WEIR_MQRC_FORMAT_ERROR,
                                "the body cannot be converted, as its MQRFH2 is %s",
                                is_cut && header.is_cut ? "cut short" : "malformed");
    }
    *data = header.next;
    header.next.charset = target;
    if (!weir_rfh2_write_fixed(&header, target, output, error)) {
        return false;
    }
    for (weir_span folder; weir_rfh2_next_folder(&header, &folder);) {
        append_folder(folder, header.folder_charset, target, output);
    }
    return true;
}

static bool convert_data(labelled_data data, weir_charset target, bool is_cut, weir_buffer *output,
                         weir_error *error) {
    while (weir_is_rfh2(&data)) {
        if (!convert_header(&data, target, is_cut, output, error)) {
            return false;
        }
    }
    if (needs_no_conversion(&data, target) || (is_text(&data) && same_ccsid(data.charset, target) &&
                                               !weir_charset_has_byte_order(target))) {
        weir_buffer_append_span(output, data.bytes);
        return weir_buffer_check(output, error);
    }
    if (!is_text(&data)) {
        return weir_fail_reason(error, WEIR_MQRC_FORMAT_ERROR,
                                "a body of Format '%s' cannot be converted; text is MQSTR",
                                data.format);
    }
    return weir_transcode(data.charset, target, data.bytes, is_cut, output, error);
}

/* Headers that are as they should be may still lead to data that is not. */
static bool is_converted(labelled_data data, weir_charset target) {
    rfh2_header header;
    weir_error ignored;
    while (needs_no_conversion(&data, target)) {
        if (!weir_is_rfh2(&data) || !weir_rfh2_read(&data, &header, &ignored)) {
            return true;
        }
        data = header.next;
    }
    return false;
}

bool weir_envelope_convert(weir_envelope *envelope, weir_charset target, bool is_cut,
                           weir_error *error) {
    target.ccsid = target.ccsid != WEIR_MQCCSI_Q_MGR ? target.ccsid : WEIR_CCSID_UTF8;
    target.encoding = target.encoding != 0 ? target.encoding : WEIR_MQENC_NATIVE;
    labelled_data data = weir_body_data(envelope);
    if (is_converted(data, target)) {
        return true;
    }
    weir_buffer output = {0};
    bool ok = convert_data(data, target, is_cut, &output, error);
    if (ok && output.length > WEIR_MAX_BODY_SIZE) {
        ok = weir_fail_reason(error, WEIR_MQRC_NOT_CONVERTED,
                              "in CCSID %d the body would be longer than 100 MiB", target.ccsid);
    }
    data.charset = target;
    data.bytes = weir_buffer_span(&output);
    ok = ok && weir_body_replace(envelope, &data, error);
    weir_buffer_free(&output);
    if (!ok && error->reason == 0) {
        error->reason = WEIR_MQRC_NOT_CONVERTED;
    }
    return ok;
}
