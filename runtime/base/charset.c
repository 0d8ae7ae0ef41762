#include <weir/charset.h>

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <weir/text.h>

enum {
    NAME_SIZE = 24,
    LARGEST_TEXT_FILE = 64 * 1024 * 1024,
    INTEGER_ENCODING_MASK = 0xF,
    INTEGER_REVERSED = 2,
};

/* iconv's name for a CCSID. Most are known to it by their number. */
static void name_charset(weir_charset charset, char name[NAME_SIZE]) {
    static const struct {
        int32_t ccsid;
        const char *name;
    } exceptions[] = {
        {0, "UTF-8"},        {1208, "UTF-8"},      {367, "US-ASCII"},  {819, "ISO-8859-1"},
        {912, "ISO-8859-2"}, {923, "ISO-8859-15"}, {1201, "UTF-16BE"}, {1202, "UTF-16LE"},
        {5346, "CP1250"},    {5347, "CP1251"},     {5348, "CP1252"},   {954, "EUC-JP"},
        {970, "EUC-KR"},     {1386, "GBK"},        {1392, "GB18030"},  {5488, "GB18030"},
    };
    int32_t ccsid = charset.ccsid;
    if (ccsid == 1200 || ccsid == 13488 || ccsid == 17584) {
        bool reversed = (charset.encoding & INTEGER_ENCODING_MASK) == INTEGER_REVERSED;
        ccsid = reversed ? 1202 : 1201;
    }
    for (size_t i = 0; i < WEIR_COUNT(exceptions); i++) {
        if (exceptions[i].ccsid == ccsid) {
            snprintf(name, NAME_SIZE, "%s", exceptions[i].name);
            return;
        }
    }
    bool from_windows = ccsid == 950 || (ccsid >= 1250 && ccsid <= 1258);
    snprintf(name, NAME_SIZE, from_windows ? "CP%d" : "IBM%03d", ccsid);
}

static void pump(iconv_t converter, weir_span *input, weir_buffer *output) {
    char *in = (char *)input->data;
    bool finished = false;
    while (!finished) {
        size_t room = input->length + input->length / 2 + 16;
        char *start = weir_buffer_reserve(output, room);
        if (!start) {
            break;
        }
        char *out = start;
        bool flushing = input->length == 0; /* a stateful charset ends with a shift back */
        size_t result = iconv(converter, flushing ? NULL : &in, &input->length, &out, &room);
        output->length += (size_t)(out - start);
        finished = result == (size_t)-1 ? errno != E2BIG : flushing;
    }
    input->data = in;
}

bool weir_iconv(const char *from, const char *to, weir_span *input, weir_buffer *output) {
    iconv_t converter = iconv_open(to, from);
    if (converter == (iconv_t)-1) {
        output->failed |= errno != EINVAL;
        return output->failed;
    }
    pump(converter, input, output);
    iconv_close(converter);
    return true;
}

static bool convert(weir_charset charset, bool decoding, weir_span *input, weir_buffer *output,
                    weir_error *error) {
    if (weir_charset_is_utf8(charset)) {
        size_t valid = weir_utf8_valid_length(*input);
        weir_buffer_append(output, input->data, valid);
        *input = weir_span_after(*input, valid);
        return weir_buffer_check(output, error);
    }
    char name[NAME_SIZE];
    name_charset(charset, name);
    if (!weir_iconv(decoding ? name : "UTF-8", decoding ? "UTF-8" : name, input, output)) {
        return weir_fail(error, WEIR_ERROR_PARSE, "CCSID %d is not a known character set",
                         charset.ccsid);
    }
    return weir_buffer_check(output, error);
}

static int32_t shown_ccsid(weir_charset charset) {
    return charset.ccsid != 0 ? charset.ccsid : WEIR_CCSID_UTF8;
}

bool weir_charset_decode(weir_charset from, weir_span bytes, weir_buffer *text, weir_error *error) {
    weir_span rest = bytes;
    if (!convert(from, true, &rest, text, error)) {
        return false;
    }
    return rest.length == 0 ||
           weir_fail(error, WEIR_ERROR_PARSE, "byte %zu (0x%02x) is not valid text in CCSID %d%s",
                     bytes.length - rest.length + 1, (unsigned char)rest.data[0], shown_ccsid(from),
                     weir_charset_is_utf8(from) ? " (UTF-8)" : "");
}

bool weir_charset_encode(weir_charset to, weir_span text, weir_buffer *bytes, weir_error *error) {
    weir_span rest = text;
    if (!convert(to, false, &rest, bytes, error)) {
        return false;
    }
    return rest.length == 0 ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     "the character at byte %zu of the text cannot be written in CCSID %d",
                     text.length - rest.length + 1, shown_ccsid(to));
}

static int count_lines(weir_span text) {
    int lines = 1;
    for (size_t i = 0; i < text.length; i++) {
        lines += text.data[i] == '\n';
    }
    return lines;
}

static bool decode_file(const char *path, weir_span bytes, weir_buffer *text, weir_error *error) {
    weir_charset charset = {.ccsid = WEIR_CCSID_UTF8};
    if (weir_span_skip(&bytes, "\xFE\xFF")) {
        charset.ccsid = 1201;
    } else if (weir_span_skip(&bytes, "\xFF\xFE")) {
        charset.ccsid = 1202;
    } else {
        weir_span_skip(&bytes, "\xEF\xBB\xBF");
    }
    size_t start = text->length;
    if (!convert(charset, true, &bytes, text, error)) {
        return false;
    }
    if (bytes.length > 0) {
        weir_error_set(error, WEIR_ERROR_PARSE, "byte 0x%02x is not UTF-8; save the file as UTF-8",
                       (unsigned char)bytes.data[0]);
        weir_error_locate(error, path, count_lines(weir_span_after(weir_buffer_span(text), start)));
        return false;
    }
    return true;
}

bool weir_read_text_file(const char *path, weir_buffer *text, weir_error *error) {
    weir_buffer bytes = {0};
    bool ok = weir_buffer_read_file(&bytes, path, LARGEST_TEXT_FILE, error) &&
              decode_file(path, weir_buffer_span(&bytes), text, error);
    weir_buffer_free(&bytes);
    return ok;
}
