#include "formats/folder_syntax.h"

#include <ctype.h>
#include <weir/text.h>

static const folder_type types[] = {
    {"string", WEIR_MQTYPE_STRING, 0},       {"boolean", WEIR_MQTYPE_BOOLEAN, 0},
    {"bin.hex", WEIR_MQTYPE_BYTE_STRING, 0}, {"i1", WEIR_MQTYPE_INT8, INT8_MAX},
    {"i2", WEIR_MQTYPE_INT16, INT16_MAX},    {"i4", WEIR_MQTYPE_INT32, INT32_MAX},
    {"i8", WEIR_MQTYPE_INT64, INT64_MAX},    {"int", WEIR_MQTYPE_INT64, INT64_MAX},
    {"r4", WEIR_MQTYPE_FLOAT32, 0},          {"r8", WEIR_MQTYPE_FLOAT64, 0},
};

static bool fits(int64_t integer, const folder_type *type) {
    return integer <= type->largest && integer >= -type->largest - 1;
}

const folder_type *weir_folder_type_named(weir_span name) {
    for (size_t i = 0; i < WEIR_COUNT(types); i++) {
        if (weir_span_is_ignoring_case(name, types[i].name)) {
            return &types[i];
        }
    }
    return NULL;
}

const folder_type *weir_folder_type_of(const weir_message_property *property) {
    for (size_t i = 0; i < WEIR_COUNT(types); i++) {
        if (types[i].type == property->type &&
            (types[i].largest == 0 || fits(property->value.integer, &types[i]))) {
            return &types[i];
        }
    }
    return weir_folder_type_named(WEIR_SPAN("i8"));
}

bool weir_folder_take_group(weir_span *name, weir_span *group) {
    weir_span rest;
    if (!weir_span_split(*name, '.', group, &rest) || group->length == 0 || rest.length == 0) {
        return false;
    }
    *name = rest;
    return true;
}

void weir_folder_split(weir_span name, weir_span *folder, weir_span *rest) {
    *rest = name;
    if (!weir_folder_take_group(rest, folder) || weir_span_is(*folder, USER_FOLDER)) {
        *folder = WEIR_SPAN(USER_FOLDER);
        *rest = name;
    }
}

static weir_span take_digits(weir_span *text) {
    weir_span digits = {text->data, 0};
    while (digits.length < text->length && isdigit((unsigned char)text->data[digits.length])) {
        digits.length++;
    }
    *text = weir_span_after(*text, digits.length);
    return digits;
}

/* Takes a sign off the front, and says whether it was a minus. */
static bool take_sign(weir_span *text) {
    return !weir_span_skip(text, "+") && weir_span_skip(text, "-");
}

/* Appends a numeral as JSON allows it: with no plus, leading zeros or bare point. */
static bool tidy_numeral(weir_span text, weir_buffer *numeral) {
    weir_buffer_append_text(numeral, take_sign(&text) ? "-" : "");
    weir_span whole = take_digits(&text);
    weir_span fraction = weir_span_skip(&text, ".") ? take_digits(&text) : WEIR_SPAN("");
    bool has_digits = whole.length + fraction.length > 0;
    while (weir_span_skip(&whole, "0")) {
    }
    weir_buffer_append_span(numeral, whole.length > 0 ? whole : WEIR_SPAN("0"));
    weir_buffer_append_text(numeral, fraction.length > 0 ? "." : "");
    weir_buffer_append_span(numeral, fraction);
    weir_buffer_append_span(numeral, text);
    if (weir_span_skip(&text, "e") || weir_span_skip(&text, "E")) {
        take_sign(&text);
        has_digits &= take_digits(&text).length > 0;
    }
    return has_digits && text.length == 0;
}

/* What has no numeral stays the word that it is. */
static bool read_float(weir_span text, weir_buffer *scratch, weir_value *value) {
    weir_span word = text;
    take_sign(&word);
    if (weir_span_is_ignoring_case(word, "NaN") || weir_span_is_ignoring_case(word, "INF") ||
        weir_span_is_ignoring_case(word, "Infinity")) {
        *value = weir_text_value(text);
        return true;
    }
    bool ok = tidy_numeral(text, scratch);
    *value = (weir_value){.kind = WEIR_VALUE_NUMBER, .span = weir_buffer_span(scratch)};
    return ok;
}

bool weir_folder_value(weir_span text, const folder_type *type, weir_buffer *scratch,
                       weir_value *value) {
    weir_span word = weir_span_trim(text);
    weir_error ignored;
    scratch->length = 0;
    switch (type->type) {
    case WEIR_MQTYPE_STRING:
        *value = weir_text_value(text);
        return true;
    case WEIR_MQTYPE_BOOLEAN:
        *value = weir_boolean_value(weir_span_is(word, "1"));
        return value->boolean || weir_span_is(word, "0") ||
               weir_parse_boolean(word, &value->boolean, &ignored);
    case WEIR_MQTYPE_BYTE_STRING: {
        bool ok = weir_hex_decode(scratch, word);
        *value = weir_bytes_value(weir_buffer_span(scratch));
        return ok;
    }
    case WEIR_MQTYPE_FLOAT32:
    case WEIR_MQTYPE_FLOAT64:
        return read_float(word, scratch, value);
    default:
        *value = weir_integer_value(0);
        weir_span_skip(&word, "+");
        return weir_parse_integer(word, &value->integer, &ignored) && fits(value->integer, type);
    }
}
