/* The text goes by way of wide characters, which are iconv's own middle form. So that costs no
 * more than one direct conversion, and iconv has nothing to redo after each substitute. */
#include "formats/transcode.h"

#include "base/converter.h"

#include <errno.h>
#include <wchar.h>

#define WIDE "WCHAR_T"

enum {
    CHUNK_CHARACTERS = 2048,
    SUBSTITUTE = 0x1A, /* each charset has its own byte for it: 0x3F in EBCDIC */
    NEXT_LINE = 0x85,
    BYTE_ORDER_MARK = 0xFEFF,
};

typedef struct transcoder {
    weir_converter decoder;
    weir_converter encoder;
    weir_span rest;
    weir_buffer *output;
} transcoder;

bool weir_encoding_is_known(int32_t encoding) {
    int32_t order = encoding & WEIR_INTEGER_ENCODING_MASK;
    return order == WEIR_MQENC_INTEGER_NORMAL || order == WEIR_MQENC_INTEGER_REVERSED;
}

static void fold_line_ends(const transcoder *self, wchar_t *characters, size_t count) {
    if (!wmemchr(characters, NEXT_LINE, count) || !weir_names_ebcdic(self->decoder.from) ||
        weir_names_ebcdic(self->encoder.to)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        characters[i] = characters[i] == NEXT_LINE ? L'\n' : characters[i];
    }
}

static void encode(const transcoder *self, const wchar_t *characters, size_t count) {
    static const wchar_t substitute = SUBSTITUTE;
    weir_span rest = {(const char *)characters, count * sizeof *characters};
    weir_converter_run(&self->encoder, &rest, self->output);
    while (rest.length > 0 && !self->output->failed) {
        weir_span instead = {(const char *)&substitute, sizeof substitute};
        weir_converter_run(&self->encoder, &instead, self->output);
        rest = weir_span_after(rest, sizeof *characters);
        weir_converter_run(&self->encoder, &rest, self->output);
    }
}

/* Gives 0 at the end of the text, and otherwise iconv's errno. Some decoders hold a character back
 * in case an accent follows, and give it up when they are called with no input. */
static int convert_chunk(transcoder *self, bool is_first, bool is_last) {
    wchar_t characters[CHUNK_CHARACTERS];
    char *in = (char *)self->rest.data;
    char *out = (char *)characters;
    size_t room = sizeof characters;
    size_t result =
        iconv(self->decoder.handle, is_last ? NULL : &in, &self->rest.length, &out, &room);
    int stop = result == (size_t)-1 ? errno : 0;
    self->rest.data = in;

    size_t count = CHUNK_CHARACTERS - room / sizeof *characters;
    size_t skipped = is_first && count > 0 && characters[0] == BYTE_ORDER_MARK;
    fold_line_ends(self, characters, count);
    encode(self, characters + skipped, count - skipped);
    return stop;
}

static bool convert_all(transcoder *self, bool is_cut) {
    int stop = convert_chunk(self, true, false);
    while (stop == E2BIG) {
        stop = convert_chunk(self, false, false);
    }
    convert_chunk(self, false, true);
    weir_converter_finish(&self->encoder, self->output);
    return stop == 0 || (stop == EINVAL && is_cut);
}

static bool take(weir_charset charset, bool is_source, weir_converter *converter,
                 weir_error *error) {
    if (weir_charset_has_byte_order(charset) && !weir_encoding_is_known(charset.encoding)) {
        return weir_fail_reason(
            error,
            is_source ? WEIR_MQRC_SOURCE_INTEGER_ENC_ERROR : WEIR_MQRC_TARGET_INTEGER_ENC_ERROR,
            "Encoding %d gives CCSID %d no byte order", charset.encoding, charset.ccsid);
    }
    char name[WEIR_CHARSET_NAME_SIZE];
    weir_charset_name(charset, name);
    if (weir_converter_take(is_source ? name : WIDE, is_source ? WIDE : name, converter)) {
        return true;
    }
    if (errno != EINVAL) {
        return weir_fail_errno(error, "cannot convert CCSID %d", charset.ccsid);
    }
    return weir_fail_reason(error,
                            is_source ? WEIR_MQRC_SOURCE_CCSID_ERROR : WEIR_MQRC_TARGET_CCSID_ERROR,
                            "CCSID %d is not a known character set", charset.ccsid);
}

static weir_charset obey_mark(weir_charset label, weir_span text) {
    if (weir_charset_has_byte_order(label) && weir_span_skip(&text, "\xFE\xFF")) {
        label.ccsid = WEIR_CCSID_UTF16BE;
    } else if (weir_charset_has_byte_order(label) && weir_span_skip(&text, "\xFF\xFE")) {
        label.ccsid = WEIR_CCSID_UTF16LE;
    }
    return label;
}

bool weir_transcode(weir_charset from, weir_charset to, weir_span text, bool is_cut,
                    weir_buffer *output, weir_error *error) {
    transcoder self = {.rest = text, .output = output};
    if (!take(obey_mark(from, text), true, &self.decoder, error)) {
        return false;
    }
    bool ok = take(to, false, &self.encoder, error);
    if (ok) {
        ok = convert_all(&self, is_cut) ||
             weir_fail_reason(
                 error, WEIR_MQRC_DBCS_ERROR, "byte %zu (0x%02x) is not valid text in CCSID %d",
                 text.length - self.rest.length + 1, (unsigned char)self.rest.data[0], from.ccsid);
        weir_converter_give_back(&self.encoder);
    }
    weir_converter_give_back(&self.decoder);
    return ok && weir_buffer_check(output, error);
}
