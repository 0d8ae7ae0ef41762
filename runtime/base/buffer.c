#include <weir/buffer.h>

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    FIRST_CAPACITY = 256,
    LARGEST_KEPT = 8 * 1024 * 1024,
    READ_SIZE = 64 * 1024,
};

/* One byte beyond `length` is always kept free for a terminator. */
char *weir_buffer_grow(weir_buffer *buffer, size_t extra) {
    if (buffer->failed || extra > SIZE_MAX / 4 - buffer->length) {
        buffer->failed = true;
        return NULL;
    }
    size_t capacity = buffer->capacity > 0 ? buffer->capacity * 2 : FIRST_CAPACITY;
    if (capacity <= buffer->length + extra) {
        capacity = buffer->length + extra + FIRST_CAPACITY;
    }
    char *data = realloc(buffer->data, capacity);
    if (!data) {
        buffer->failed = true;
        return NULL;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return data + buffer->length;
}

void weir_buffer_format(weir_buffer *buffer, const char *format, ...) {
    size_t needed = 0;
    for (char *end; (end = weir_buffer_reserve(buffer, needed)) != NULL;) {
        size_t room = buffer->capacity - buffer->length;
        va_list arguments;
        va_start(arguments, format);
        needed = (size_t)vsnprintf(end, room, format, arguments);
        va_end(arguments);
        if (needed < room) {
            buffer->length += needed;
            return;
        }
    }
}

const char *weir_buffer_text(weir_buffer *buffer) {
    if (!buffer->data) {
        return "";
    }
    buffer->data[buffer->length] = '\0';
    return buffer->data;
}

static bool read_all(weir_buffer *buffer, int file, const char *path, size_t limit,
                     weir_error *error) {
    for (size_t total = 0; total <= limit;) {
        char *end = weir_buffer_reserve(buffer, READ_SIZE);
        if (!end) {
            return weir_fail_memory(error);
        }
        ssize_t count = TEMP_FAILURE_RETRY(read(file, end, READ_SIZE));
        if (count <= 0) {
            return count == 0 || weir_fail_errno(error, "cannot read %s", path);
        }
        buffer->length += (size_t)count;
        total += (size_t)count;
    }
    return weir_fail(error, WEIR_ERROR_LIMIT, "%s is longer than %zu bytes", path, limit);
}

bool weir_buffer_read_file(weir_buffer *buffer, const char *path, size_t limit, weir_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return weir_fail_errno(error, "cannot read %s", path);
    }
    bool ok = read_all(buffer, file, path, limit, error);
    close(file);
    return ok;
}

void weir_buffer_clear(weir_buffer *buffer) {
    if (buffer->capacity > LARGEST_KEPT) {
        weir_buffer_free(buffer);
    }
    buffer->length = 0;
    buffer->failed = false;
}

void weir_buffer_free(weir_buffer *buffer) {
    free(buffer->data);
    *buffer = (weir_buffer){0};
}
