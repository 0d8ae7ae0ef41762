/* A growing run of bytes; all zeros is an empty one. A failed allocation is remembered and makes
 * later appends do nothing, so a writer checks once, at the end. */
#ifndef WEIR_BUFFER_H
#define WEIR_BUFFER_H

#include <weir/error.h>
#include <weir/span.h>

typedef struct weir_buffer {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
} weir_buffer;

/* The slow half of weir_buffer_reserve(). */
WEIR_API char *weir_buffer_grow(weir_buffer *buffer, size_t extra);

/* Room for `extra` bytes after the end, or NULL. The caller adds what it wrote to `length`. */
static inline char *weir_buffer_reserve(weir_buffer *buffer, size_t extra) {
    if (buffer->data != NULL && !buffer->failed && extra < buffer->capacity - buffer->length) {
        return buffer->data + buffer->length;
    }
    return weir_buffer_grow(buffer, extra);
}

/* The same, but a failure is reported here and does not mark the buffer, which can be used on. */
static inline void *weir_buffer_make_room(weir_buffer *buffer, size_t extra, weir_error *error) {
    bool had_failed = buffer->failed;
    char *end = weir_buffer_reserve(buffer, extra);
    if (end == NULL) {
        buffer->failed = had_failed;
    }
    return weir_allocated(end, error);
}

static inline void weir_buffer_append(weir_buffer *buffer, const void *data, size_t length) {
    char *end = weir_buffer_reserve(buffer, length);
    if (end != NULL && length > 0) {
        memcpy(end, data, length);
        buffer->length += length;
    }
}

static inline void weir_buffer_append_span(weir_buffer *buffer, weir_span span) {
    weir_buffer_append(buffer, span.data, span.length);
}

static inline void weir_buffer_append_text(weir_buffer *buffer, const char *text) {
    weir_buffer_append(buffer, text, strlen(text));
}

static inline void weir_buffer_append_byte(weir_buffer *buffer, char byte) {
    weir_buffer_append(buffer, &byte, 1);
}

/* Valid until the next append. */
static inline weir_span weir_buffer_span(const weir_buffer *buffer) {
    return (weir_span){buffer->data != NULL ? buffer->data : "", buffer->length};
}

static inline bool weir_buffer_check(const weir_buffer *buffer, weir_error *error) {
    return !buffer->failed || weir_fail_memory(error);
}

WEIR_API void weir_buffer_format(weir_buffer *buffer, const char *format, ...) WEIR_PRINTF(2, 3);

/* The content as a terminated string, valid until the next append. */
WEIR_API const char *weir_buffer_text(weir_buffer *buffer);

/* Appends a whole file, refusing one longer than `limit`. Errors name the path. */
WEIR_API bool weir_buffer_read_file(weir_buffer *buffer, const char *path, size_t limit,
                                    weir_error *error);

/* Empties the buffer for reuse. It keeps its memory, unless that has grown unusually large. */
WEIR_API void weir_buffer_clear(weir_buffer *buffer);

WEIR_API void weir_buffer_free(weir_buffer *buffer);

#endif
