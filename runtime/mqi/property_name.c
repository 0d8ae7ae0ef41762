#include "mqi/property_name.h"

#include "mqi/fields.h"

#include <weir/text.h>

static bool has(weir_span text, char character) {
    return memchr(text.data, character, text.length) != NULL;
}

mqi_status mqi_read_property_name(MQCHARV *varying, weir_span *name) {
    if (!varying) {
        return MQRC_PROPERTY_NAME_ERROR;
    }
    if (!mqi_read_varying(varying, varying, name) || name->length == 0 ||
        name->length > MQ_MAX_PROPERTY_NAME_LENGTH) {
        return MQRC_PROPERTY_NAME_LENGTH_ERR;
    }
    weir_span rest = *name;
    if (weir_span_skip(&rest, "usr.") && rest.length > 0 && !has(rest, '.') && !has(rest, '%')) {
        *name = rest;
    }
    return weir_is_utf8(*name) ? MQRC_NONE : MQRC_PROPERTY_NAME_ERROR;
}

static bool starts_identifier(unsigned char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
           byte == '$' || byte >= 0x80;
}

static bool is_identifier(weir_span text) {
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (!starts_identifier(byte) &&
            (i == 0 || !((byte >= '0' && byte <= '9') || byte == '-'))) {
            return false;
        }
    }
    return text.length > 0;
}

bool mqi_is_property_name(weir_span name, bool is_strict) {
    /* Root.MQMD.Priority and the like would be expected to set the descriptor. */
    if (has(name, '%') || has(name, '\0') || weir_span_skip(&name, "Root.MQMD.")) {
        return false;
    }
    for (bool more = is_strict; more;) {
        weir_span part;
        more = weir_span_split(name, '.', &part, &name);
        if (!is_identifier(part)) {
            return false;
        }
    }
    return true;
}

bool mqi_property_name_matches(weir_span name, weir_span pattern) {
    if (pattern.data[pattern.length - 1] != '%') {
        return weir_span_equal(name, pattern);
    }
    pattern.length--;
    if (!has(name, '.')) {
        weir_span_skip(&pattern, "usr.");
    }
    return name.length >= pattern.length && memcmp(name.data, pattern.data, pattern.length) == 0;
}
