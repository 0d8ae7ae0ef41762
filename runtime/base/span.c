#include <weir/span.h>

#include <strings.h>

bool weir_span_is_ignoring_case(weir_span span, const char *text) {
    return strlen(text) == span.length &&
           (span.length == 0 || strncasecmp(span.data, text, span.length) == 0);
}

bool weir_span_skip(weir_span *span, const char *prefix) {
    size_t length = strlen(prefix);
    if (span->length < length || !weir_span_is((weir_span){span->data, length}, prefix)) {
        return false;
    }
    *span = weir_span_after(*span, length);
    return true;
}

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

weir_span weir_span_trim(weir_span span) {
    while (span.length > 0 && is_space(span.data[0])) {
        span = weir_span_after(span, 1);
    }
    while (span.length > 0 && is_space(span.data[span.length - 1])) {
        span.length--;
    }
    return span;
}

bool weir_span_split(weir_span span, char separator, weir_span *before, weir_span *after) {
    const char *found = span.length > 0 ? memchr(span.data, separator, span.length) : NULL;
    if (!found) {
        *before = span;
        *after = WEIR_SPAN("");
        return false;
    }
    *before = (weir_span){span.data, (size_t)(found - span.data)};
    *after = weir_span_after(span, before->length + 1);
    return true;
}

bool weir_span_copy(weir_span span, char *target, size_t capacity) {
    size_t length = span.length < capacity ? span.length : capacity - 1;
    if (length > 0) {
        memmove(target, span.data, length);
    }
    target[length] = '\0';
    return length == span.length;
}
