/* Checking UTF-8 as RFC 3629 defines it: no overlong forms, no surrogates, none past U+10FFFF. */
#include <weir/text.h>

/* The length of the character at the start, or 0 if it is not valid. */
static size_t character_length(weir_span bytes) {
    const unsigned char *c = (const unsigned char *)bytes.data;
    if (c[0] < 0x80) {
        return 1;
    }
    size_t length = c[0] < 0xE0 ? 2 : c[0] < 0xF0 ? 3 : 4;
    if (c[0] < 0xC2 || c[0] > 0xF4 || length > bytes.length) {
        return 0;
    }
    unsigned lowest = c[0] == 0xE0 ? 0xA0 : c[0] == 0xF0 ? 0x90 : 0x80;
    unsigned highest = c[0] == 0xED ? 0x9F : c[0] == 0xF4 ? 0x8F : 0xBF;
    if (c[1] < lowest || c[1] > highest) {
        return 0;
    }
    for (size_t i = 2; i < length; i++) {
        if ((c[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    return length;
}

static inline bool starts_with_ascii(weir_span bytes, size_t word_count) {
    if (bytes.length < word_count * sizeof(uint64_t)) {
        return false;
    }
    uint64_t bits = 0;
    for (size_t i = 0; i < word_count; i++) {
        uint64_t word;
        memcpy(&word, bytes.data + i * sizeof word, sizeof word);
        bits |= word;
    }
    return (bits & UINT64_C(0x8080808080808080)) == 0;
}

/* Skips whole words of ASCII, many at a time while it can. */
static weir_span skip_ascii_words(weir_span bytes) {
    const size_t many = 8;
    while (starts_with_ascii(bytes, many)) {
        bytes = weir_span_after(bytes, many * sizeof(uint64_t));
    }
    while (starts_with_ascii(bytes, 1)) {
        bytes = weir_span_after(bytes, sizeof(uint64_t));
    }
    return bytes;
}

size_t weir_utf8_valid_length(weir_span bytes) {
    weir_span rest = bytes;
    while (rest.length > 0) {
        size_t length = character_length(rest);
        if (length == 0) {
            break;
        }
        rest = weir_span_after(rest, length);
        if (length == 1 && starts_with_ascii(rest, 1)) {
            rest = skip_ascii_words(rest);
        }
    }
    return bytes.length - rest.length;
}

static bool is_control(const unsigned char *c) {
    return c[0] < ' ' || c[0] == 0x7F || (c[0] == 0xC2 && c[1] < 0xA0);
}

void weir_append_printable(weir_buffer *buffer, weir_span bytes) {
    while (bytes.length > 0) {
        const unsigned char *c = (const unsigned char *)bytes.data;
        size_t length = character_length(bytes);
        if (length > 0 && !is_control(c)) {
            weir_buffer_append(buffer, c, length);
            bytes = weir_span_after(bytes, length);
            continue;
        }
        if (*c == '\n' || *c == '\t') {
            weir_buffer_append_text(buffer, *c == '\n' ? "\\n" : "\\t");
        } else {
            weir_buffer_format(buffer, "\\x%02x", *c);
        }
        bytes = weir_span_after(bytes, 1);
    }
}
