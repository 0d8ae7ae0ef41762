/* What a field holds or an expression gives. */
#ifndef WEIR_VALUE_H
#define WEIR_VALUE_H

#include <weir/text.h>

typedef enum weir_value_kind {
    WEIR_VALUE_NONE, /* missing, or a field with structure in place of a value */
    WEIR_VALUE_NULL,
    WEIR_VALUE_BOOLEAN,
    WEIR_VALUE_INTEGER,
    WEIR_VALUE_NUMBER, /* a decimal numeral, as it is spelled */
    WEIR_VALUE_TEXT,
    WEIR_VALUE_BYTES,
} weir_value_kind;

typedef struct weir_value {
    weir_value_kind kind;
    union {
        bool boolean;
        int64_t integer;
        weir_span span; /* NUMBER, TEXT and BYTES; borrowed */
    };
} weir_value;

static inline weir_value weir_text_value(weir_span text) {
    return (weir_value){.kind = WEIR_VALUE_TEXT, .span = text};
}

static inline weir_value weir_bytes_value(weir_span bytes) {
    return (weir_value){.kind = WEIR_VALUE_BYTES, .span = bytes};
}

/* Text if it is UTF-8. */
static inline weir_value weir_text_or_bytes(weir_span bytes) {
    return weir_is_utf8(bytes) ? weir_text_value(bytes) : weir_bytes_value(bytes);
}

static inline weir_value weir_integer_value(int64_t integer) {
    return (weir_value){.kind = WEIR_VALUE_INTEGER, .integer = integer};
}

static inline weir_value weir_boolean_value(bool boolean) {
    return (weir_value){.kind = WEIR_VALUE_BOOLEAN, .boolean = boolean};
}

/* Appends the value as text: bytes as hexadecimal, NONE and NULL as nothing. */
WEIR_API void weir_value_format(weir_buffer *buffer, weir_value value);

#endif
