/* The compact encoding of the store and the socket: numbers as zigzag LEB128, spans as a length
 * and the bytes. The store keeps these bytes, so the encoding never changes. */
#ifndef WEIR_BASE_BINARY_H
#define WEIR_BASE_BINARY_H

#include <stdint.h>
#include <weir/buffer.h>

enum {
    WEIR_LONGEST_NUMBER = 10
};

static inline void weir_write_number(weir_buffer *buffer, int64_t number) {
    char *start = weir_buffer_reserve(buffer, WEIR_LONGEST_NUMBER);
    if (!start) {
        return;
    }
    uint64_t bits = (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
    char *out = start;
    for (; bits >= 0x80; bits >>= 7) {
        *out++ = (char)(bits | 0x80);
    }
    *out++ = (char)bits;
    buffer->length += (size_t)(out - start);
}

static inline void weir_write_span(weir_buffer *buffer, weir_span span) {
    weir_write_number(buffer, (int64_t)span.length);
    weir_buffer_append_span(buffer, span);
}

/* Reading past the end sets `damaged` and gives zeros, so a decoder checks once, at its end. */
typedef struct weir_reader {
    weir_span rest;
    bool damaged;
} weir_reader;

static inline int64_t weir_read_number(weir_reader *reader) {
    weir_span rest = reader->rest;
    uint64_t bits = 0;
#pragma GCC unroll 10
    for (size_t i = 0; i < WEIR_LONGEST_NUMBER; i++) {
        if (i == rest.length) {
            break;
        }
        unsigned char byte = (unsigned char)rest.data[i];
        bits |= (uint64_t)(byte & 0x7F) << (7 * i);
        if (byte < 0x80) {
            reader->rest = weir_span_after(rest, i + 1);
            return (int64_t)(bits >> 1) ^ -(int64_t)(bits & 1);
        }
    }
    reader->damaged = true;
    return 0;
}

static inline weir_span weir_read_span(weir_reader *reader) {
    uint64_t length = (uint64_t)weir_read_number(reader);
    if (length > reader->rest.length) {
        reader->damaged = true;
        return WEIR_SPAN("");
    }
    weir_span span = {reader->rest.data, length};
    reader->rest = weir_span_after(reader->rest, length);
    return span;
}

static inline void weir_read_text(weir_reader *reader, char *target, size_t capacity) {
    if (!weir_span_copy(weir_read_span(reader), target, capacity)) {
        reader->damaged = true;
    }
}

#endif
