/* Application properties. Each is encoded as its name, its MQTYPE and its value: a number for
 * booleans and integers, nothing for null, and otherwise a span. A float is its numeral. */
#include <weir/envelope.h>

#include "base/binary.h"

static weir_value_kind kind_of_type(int64_t type) {
    switch (type) {
    case WEIR_MQTYPE_NULL:
        return WEIR_VALUE_NULL;
    case WEIR_MQTYPE_BOOLEAN:
        return WEIR_VALUE_BOOLEAN;
    case WEIR_MQTYPE_INT8:
    case WEIR_MQTYPE_INT16:
    case WEIR_MQTYPE_INT32:
    case WEIR_MQTYPE_INT64:
        return WEIR_VALUE_INTEGER;
    case WEIR_MQTYPE_FLOAT32:
    case WEIR_MQTYPE_FLOAT64:
        return WEIR_VALUE_NUMBER;
    case WEIR_MQTYPE_STRING:
        return WEIR_VALUE_TEXT;
    case WEIR_MQTYPE_BYTE_STRING:
        return WEIR_VALUE_BYTES;
    default:
        return WEIR_VALUE_NONE;
    }
}

static int32_t type_to_write(const weir_message_property *property) {
    static const int32_t widest[] = {
        [WEIR_VALUE_NONE] = WEIR_MQTYPE_NULL,         [WEIR_VALUE_NULL] = WEIR_MQTYPE_NULL,
        [WEIR_VALUE_BOOLEAN] = WEIR_MQTYPE_BOOLEAN,   [WEIR_VALUE_INTEGER] = WEIR_MQTYPE_INT64,
        [WEIR_VALUE_NUMBER] = WEIR_MQTYPE_FLOAT64,    [WEIR_VALUE_TEXT] = WEIR_MQTYPE_STRING,
        [WEIR_VALUE_BYTES] = WEIR_MQTYPE_BYTE_STRING,
    };
    weir_value_kind kind = property->value.kind;
    bool agrees = kind != WEIR_VALUE_NONE && kind_of_type(property->type) == kind;
    return agrees ? property->type : widest[kind];
}

void weir_properties_append(weir_buffer *encoded, const weir_message_property *property) {
    const weir_value *value = &property->value;
    int32_t type = type_to_write(property);
    weir_write_span(encoded, property->name);
    weir_write_number(encoded, type);
    if (value->kind == WEIR_VALUE_BOOLEAN) {
        weir_write_number(encoded, value->boolean);
    } else if (value->kind == WEIR_VALUE_INTEGER) {
        weir_write_number(encoded, value->integer);
    } else if (type != WEIR_MQTYPE_NULL) {
        weir_write_span(encoded, value->span);
    }
}

bool weir_properties_next(weir_span *encoded, weir_message_property *property) {
    weir_reader reader = {.rest = *encoded};
    property->name = weir_read_span(&reader);
    int64_t type = weir_read_number(&reader);
    weir_value value = {.kind = kind_of_type(type)};
    if (value.kind == WEIR_VALUE_BOOLEAN) {
        value.boolean = weir_read_number(&reader) != 0;
    } else if (value.kind == WEIR_VALUE_INTEGER) {
        value.integer = weir_read_number(&reader);
    } else if (value.kind != WEIR_VALUE_NULL) {
        value.span = weir_read_span(&reader);
    }
    if (reader.damaged || value.kind == WEIR_VALUE_NONE) {
        return false;
    }
    property->type = (int32_t)type;
    property->value = value;
    *encoded = reader.rest;
    return true;
}

weir_value weir_properties_find(weir_span encoded, weir_span name) {
    weir_message_property property;
    while (weir_properties_next(&encoded, &property)) {
        if (weir_span_equal(property.name, name)) {
            return property.value;
        }
    }
    return (weir_value){.kind = WEIR_VALUE_NONE};
}
