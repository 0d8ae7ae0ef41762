/* Hexadecimal and base64 (RFC 4648, with padding). */
#include <weir/text.h>

void weir_hex_encode(weir_buffer *buffer, weir_span bytes) {
    static const char digits[] = "0123456789abcdef";
    char *out = weir_buffer_reserve(buffer, bytes.length * 2);
    if (!out) {
        return;
    }
    for (size_t i = 0; i < bytes.length; i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        *out++ = digits[byte >> 4];
        *out++ = digits[byte & 0xF];
    }
    buffer->length += bytes.length * 2;
}

static int hex_digit(char c) {
    if (c >= '0' && c <= '9') {
        return c - '0';
    }
    int lower = c | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

bool weir_hex_decode(weir_buffer *buffer, weir_span text) {
    if (text.length % 2 != 0) {
        return false;
    }
    for (size_t i = 0; i < text.length; i += 2) {
        int high = hex_digit(text.data[i]);
        int low = hex_digit(text.data[i + 1]);
        if (high < 0 || low < 0) {
            return false;
        }
        weir_buffer_append_byte(buffer, (char)(high << 4 | low));
    }
    return true;
}

void weir_base64_encode(weir_buffer *buffer, weir_span bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes.length; at += 3) {
        size_t count = bytes.length - at < 3 ? bytes.length - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++) {
            bits |= (uint32_t)(unsigned char)bytes.data[at + i] << (16 - 8 * i);
        }
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i <= count; i++) {
            group[i] = digits[bits >> (18 - 6 * i) & 0x3F];
        }
        weir_buffer_append(buffer, group, sizeof group);
    }
}

static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') {
        return c - 'A';
    }
    if (c >= 'a' && c <= 'z') {
        return c - 'a' + 26;
    }
    if (c >= '0' && c <= '9') {
        return c - '0' + 52;
    }
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

/* White space is passed over, since XML and MIME break base64 into lines. */
bool weir_base64_decode(weir_buffer *buffer, weir_span text) {
    uint32_t bits = 0;
    size_t digits = 0;
    size_t padding = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == ' ' || c == '\t' || c == '\n' || c == '\r') {
            continue;
        }
        if (c == '=') {
            padding++;
            continue;
        }
        int digit = base64_digit(c);
        if (digit < 0 || padding > 0) {
            return false;
        }
        bits = bits << 6 | (uint32_t)digit;
        size_t place = digits++ % 4;
        if (place > 0) {
            weir_buffer_append_byte(buffer, (char)(bits >> (6 - 2 * place)));
        }
    }
    return padding <= 2 && (digits + padding) % 4 == 0;
}
