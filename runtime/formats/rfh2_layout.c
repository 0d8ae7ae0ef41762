#include "formats/rfh2_layout.h"

#include <endian.h>
#include <stdio.h>

#define STRUCTURE_ID "RFH "

enum {
    VERSION = 2,
    ID_SIZE = 4,
    FORMAT_SIZE = 8,
    INTEGER_SIZE = 4,

    AT_VERSION = 4,
    AT_LENGTH = 8,
    AT_ENCODING = 12,
    AT_CCSID = 16,
    AT_FORMAT = 20,
    AT_FLAGS = 28,
    AT_FOLDER_CCSID = 32,
    FIXED_SIZE = 36,
};

labelled_data weir_body_data(const weir_envelope *envelope) {
    labelled_data data = {
        .charset = weir_descriptor_charset(&envelope->descriptor),
        .bytes = weir_blob_span(envelope->body),
    };
    memcpy(data.format, envelope->descriptor.format, sizeof data.format);
    return data;
}

bool weir_body_replace(weir_envelope *envelope, const labelled_data *data, weir_error *error) {
    weir_blob *body = weir_blob_copy(data->bytes, error);
    if (!body) {
        return false;
    }
    weir_blob_release(envelope->body);
    envelope->body = body;
    envelope->descriptor.coded_char_set_id = data->charset.ccsid;
    envelope->descriptor.encoding = data->charset.encoding;
    memcpy(envelope->descriptor.format, data->format, sizeof data->format);
    return true;
}

static int32_t load_integer(const char *place, weir_charset charset) {
    uint32_t bits;
    memcpy(&bits, place, sizeof bits);
    return (int32_t)(weir_charset_is_little_endian(charset) ? le32toh(bits) : be32toh(bits));
}

void weir_rfh2_store_integer(char *place, int32_t number, weir_charset charset) {
    uint32_t bits = weir_charset_is_little_endian(charset) ? htole32((uint32_t)number)
                                                           : htobe32((uint32_t)number);
    memcpy(place, &bits, sizeof bits);
}

/* Reads a field that is padded with blanks or zero bytes. */
static bool read_text(weir_span field, weir_charset charset, char text[FORMAT_SIZE + 1],
                      weir_error *error) {
    weir_buffer decoded = {0};
    field.length = strnlen(field.data, field.length);
    bool ok = weir_charset_decode(charset, field, &decoded, error);
    while (decoded.length > 0 && decoded.data[decoded.length - 1] == ' ') {
        decoded.length--;
    }
    memset(text, 0, FORMAT_SIZE + 1);
    ok = ok && weir_span_copy(weir_buffer_span(&decoded), text, FORMAT_SIZE + 1);
    weir_buffer_free(&decoded);
    return ok;
}

static bool read_texts(const labelled_data *data, rfh2_header *header, weir_error *error) {
    char id[FORMAT_SIZE + 1];
    if (!read_text((weir_span){data->bytes.data, ID_SIZE}, data->charset, id, error) ||
        strcmp(id, "RFH") != 0) {
        return weir_fail_rfh2(
            error,
            "the Format is MQHRF2, but the data does not start with '" STRUCTURE_ID "' in CCSID %d",
            data->charset.ccsid);
    }
    weir_span format = {data->bytes.data + AT_FORMAT, FORMAT_SIZE};
    return read_text(format, data->charset, header->next.format, error) ||
           weir_fail_rfh2(error, "the Format in the MQRFH2 is not text");
}

static bool check_folders(rfh2_header header, weir_error *error) {
    if (header.folders.length > 0 && header.folder_charset.ccsid != WEIR_CCSID_UTF8 &&
        !weir_charset_has_byte_order(header.folder_charset)) {
        return weir_fail_rfh2(error,
                              "the MQRFH2 has NameValueCCSID %d, not 1208, 1200, 13488 or 17584",
                              header.folder_charset.ccsid);
    }
    weir_span folder;
    while (weir_rfh2_next_folder(&header, &folder)) {
    }
    return header.folders.length == 0 ||
           weir_fail_rfh2(error, "a NameValueLength in the MQRFH2 does not fit its StrucLength");
}

/* The Version shows the byte order, so a header that is wrongly labelled is still read rightly. */
bool weir_rfh2_read(const labelled_data *data, rfh2_header *header, weir_error *error) {
    const char *start = data->bytes.data;
    *header = (rfh2_header){.is_cut = data->bytes.length < FIXED_SIZE};
    if (header->is_cut) {
        return weir_fail_rfh2(error, "%zu bytes are too few for an MQRFH2", data->bytes.length);
    }
    if (!read_texts(data, header, error)) {
        return false;
    }
    weir_charset order = {.encoding = start[AT_VERSION] != 0 ? WEIR_MQENC_INTEGER_REVERSED
                                                             : WEIR_MQENC_INTEGER_NORMAL};
    int32_t version = load_integer(start + AT_VERSION, order);
    if (version != VERSION) {
        return weir_fail_rfh2(error, "the MQRFH2 has Version %d, not 2", version);
    }
    int32_t length = load_integer(start + AT_LENGTH, order);
    if (length < FIXED_SIZE || (size_t)length > data->bytes.length) {
        header->is_cut = length >= FIXED_SIZE;
        return weir_fail_rfh2(error, "the MQRFH2 has StrucLength %d, in data of %zu bytes", length,
                              data->bytes.length);
    }
    int32_t ccsid = load_integer(start + AT_CCSID, order);
    bool inherits = ccsid == WEIR_MQCCSI_INHERIT || ccsid == WEIR_MQCCSI_Q_MGR;
    header->flags = load_integer(start + AT_FLAGS, order);
    header->folder_charset.ccsid = load_integer(start + AT_FOLDER_CCSID, order);
    header->folder_charset.encoding = order.encoding;
    header->folders = (weir_span){start + FIXED_SIZE, (size_t)length - FIXED_SIZE};
    header->next.charset.ccsid = inherits ? data->charset.ccsid : ccsid;
    header->next.charset.encoding = load_integer(start + AT_ENCODING, order);
    header->next.bytes = weir_span_after(data->bytes, (size_t)length);
    return check_folders(*header, error);
}

bool weir_rfh2_next_folder(rfh2_header *header, weir_span *folder) {
    if (header->folders.length < INTEGER_SIZE) {
        return false;
    }
    int32_t length = load_integer(header->folders.data, header->folder_charset);
    weir_span rest = weir_span_after(header->folders, INTEGER_SIZE);
    if (length < 0 || (size_t)length > rest.length) {
        return false;
    }
    *folder = (weir_span){rest.data, (size_t)length};
    header->folders = weir_span_after(rest, folder->length);
    return true;
}

static bool write_texts(const char *format, weir_charset charset, char fixed[FIXED_SIZE],
                        weir_error *error) {
    char texts[ID_SIZE + FORMAT_SIZE + 1];
    snprintf(texts, sizeof texts, STRUCTURE_ID "%-8.8s", format);
    weir_buffer encoded = {0};
    bool ok = weir_charset_encode(charset, weir_span_of(texts), &encoded, error) &&
              encoded.length == ID_SIZE + FORMAT_SIZE;
    if (ok) {
        memcpy(fixed, encoded.data, ID_SIZE);
        memcpy(fixed + AT_FORMAT, encoded.data + ID_SIZE, FORMAT_SIZE);
    } else if (!encoded.failed) {
        weir_error_set_reason(error, WEIR_MQRC_TARGET_CCSID_ERROR,
                              "an MQRFH2 cannot be written in CCSID %d", charset.ccsid);
    }
    weir_buffer_free(&encoded);
    return ok;
}

bool weir_rfh2_write_fixed(const rfh2_header *header, weir_charset charset, weir_buffer *output,
                           weir_error *error) {
    char fixed[FIXED_SIZE];
    if (!write_texts(header->next.format, charset, fixed, error)) {
        return false;
    }
    int32_t length = (int32_t)(FIXED_SIZE + header->folders.length);
    weir_rfh2_store_integer(fixed + AT_VERSION, VERSION, charset);
    weir_rfh2_store_integer(fixed + AT_LENGTH, length, charset);
    weir_rfh2_store_integer(fixed + AT_ENCODING, header->next.charset.encoding, charset);
    weir_rfh2_store_integer(fixed + AT_CCSID, header->next.charset.ccsid, charset);
    weir_rfh2_store_integer(fixed + AT_FLAGS, header->flags, charset);
    weir_rfh2_store_integer(fixed + AT_FOLDER_CCSID, header->folder_charset.ccsid, charset);
    weir_buffer_append(output, fixed, sizeof fixed);
    return true;
}
