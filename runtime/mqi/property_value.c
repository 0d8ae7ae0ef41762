#include "mqi/property_value.h"

#include "mqi/fields.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <weir/text.h>

enum {
    INTEGERS = MQTYPE_INT8 | MQTYPE_INT16 | MQTYPE_INT32 | MQTYPE_INT64,
    FLOATS = MQTYPE_FLOAT32 | MQTYPE_FLOAT64,
    NUMERAL_SIZE = 128,
};

typedef union scalar {
    MQINT8 int8;
    MQINT16 int16;
    MQINT32 int32;
    MQINT64 int64;
    MQFLOAT32 float32;
    MQFLOAT64 float64;
} scalar;

/* Numerals have a decimal point, whatever the program's locale. */
static locale_t plain_locale;

__attribute__((constructor)) static void prepare_locale(void) {
    plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

/* 0 for a type whose values are not scalars. */
static size_t width_of(MQLONG type) {
    switch (type) {
    case MQTYPE_INT8:
        return 1;
    case MQTYPE_INT16:
        return 2;
    case MQTYPE_BOOLEAN:
    case MQTYPE_INT32:
    case MQTYPE_FLOAT32:
        return 4;
    case MQTYPE_INT64:
    case MQTYPE_FLOAT64:
        return 8;
    default:
        return 0;
    }
}

static bool is_type(MQLONG type) {
    return width_of(type) > 0 || type == MQTYPE_NULL || type == MQTYPE_STRING ||
           type == MQTYPE_BYTE_STRING;
}

static bool is_native(MQLONG encoding) {
    return (encoding & MQENC_INTEGER_MASK) == (MQENC_NATIVE & MQENC_INTEGER_MASK);
}

static weir_charset charset_of(MQLONG ccsid, MQLONG encoding) {
    return (weir_charset){ccsid == MQCCSI_APPL ? MQCCSI_Q_MGR : ccsid, encoding};
}

static bool parse_float(weir_span text, MQLONG type, double *number) {
    char numeral[NUMERAL_SIZE];
    char *end = numeral;
    if (weir_span_copy(text, numeral, sizeof numeral)) {
        *number = type == MQTYPE_FLOAT32 ? strtof_l(numeral, &end, plain_locale)
                                         : strtod_l(numeral, &end, plain_locale);
    }
    return end > numeral && *end == '\0' && isfinite(*number);
}

/* The value is the numeral with the fewest digits that reads back as the same number. */
static mqi_status float_value(double number, MQLONG type, weir_buffer *storage, weir_value *value) {
    if (!isfinite(number)) {
        return MQRC_PROP_NUMBER_FORMAT_ERROR;
    }
    char numeral[NUMERAL_SIZE];
    locale_t previous = uselocale(plain_locale);
    for (int digits = type == MQTYPE_FLOAT32 ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG;
         digits++) {
        snprintf(numeral, sizeof numeral, "%.*g", digits, number);
        double again = 0;
        if (parse_float(weir_span_of(numeral), type, &again) && again == number) {
            break;
        }
    }
    uselocale(previous);
    weir_buffer_append_text(storage, numeral);
    *value = (weir_value){.kind = WEIR_VALUE_NUMBER, .span = weir_buffer_span(storage)};
    return MQRC_NONE;
}

static mqi_status read_scalar(weir_message_property *property, weir_span bytes,
                              weir_buffer *storage) {
    scalar given = {0};
    mqi_fill(&given, sizeof given, bytes);
    switch (property->type) {
    case MQTYPE_FLOAT32:
        return float_value(given.float32, property->type, storage, &property->value);
    case MQTYPE_FLOAT64:
        return float_value(given.float64, property->type, storage, &property->value);
    case MQTYPE_BOOLEAN:
        property->value = weir_boolean_value(given.int32 != 0);
        return MQRC_NONE;
    default:
        property->value = weir_integer_value(bytes.length == 1   ? given.int8
                                             : bytes.length == 2 ? given.int16
                                             : bytes.length == 4 ? given.int32
                                                                 : given.int64);
        return MQRC_NONE;
    }
}

mqi_status mqi_read_value(weir_message_property *property, const MQSMPO *smpo, MQLONG length,
                          const void *data, weir_buffer *storage) {
    if (!is_type(property->type)) {
        return MQRC_PROPERTY_TYPE_ERROR;
    }
    if (property->type == MQTYPE_STRING && length == MQVL_NULL_TERMINATED && data) {
        length = (MQLONG)strnlen(data, WEIR_MAX_PROPERTIES_SIZE + 1);
    }
    mqi_status status = mqi_check_buffer(length, data);
    if (mqi_failed(status)) {
        return status;
    }
    weir_span bytes = {length > 0 ? data : "", (size_t)length};
    if (property->type == MQTYPE_BYTE_STRING) {
        property->value = weir_bytes_value(bytes);
        return MQRC_NONE;
    }
    if (property->type == MQTYPE_STRING) {
        weir_error error;
        weir_charset charset = charset_of(smpo->ValueCCSID, smpo->ValueEncoding);
        bool decoded = weir_charset_decode(charset, bytes, storage, &error);
        property->value = weir_text_value(weir_buffer_span(storage));
        return decoded ? MQRC_NONE : MQRC_SOURCE_CCSID_ERROR;
    }
    if (bytes.length != width_of(property->type)) {
        return MQRC_BUFFER_LENGTH_ERROR;
    }
    if (property->type == MQTYPE_NULL) {
        property->value = (weir_value){.kind = WEIR_VALUE_NULL};
        return MQRC_NONE;
    }
    return is_native(smpo->ValueEncoding) ? read_scalar(property, bytes, storage)
                                          : MQRC_SOURCE_INTEGER_ENC_ERROR;
}

static bool parse_integer(weir_span text, MQLONG type, weir_value *value) {
    weir_error error;
    int64_t largest = INT64_MAX >> (64 - 8 * width_of(type));
    *value = weir_integer_value(0);
    return weir_parse_integer(text, &value->integer, &error) && value->integer <= largest &&
           value->integer >= -largest - 1;
}

static bool parse_text(weir_span text, MQLONG type, weir_buffer *storage, weir_value *value) {
    if (type == MQTYPE_BYTE_STRING) {
        bool decoded = weir_hex_decode(storage, text);
        *value = weir_bytes_value(weir_buffer_span(storage));
        return decoded;
    }
    text = weir_span_trim(text);
    if (type == MQTYPE_BOOLEAN) {
        *value =
            weir_boolean_value(weir_span_is_ignoring_case(text, "true") || weir_span_is(text, "1"));
        return value->boolean || weir_span_is_ignoring_case(text, "false") ||
               weir_span_is(text, "0");
    }
    if (type & INTEGERS) {
        return parse_integer(text, type, value);
    }
    double number = 0;
    *value = (weir_value){.kind = WEIR_VALUE_NUMBER, .span = text};
    return parse_float(text, type, &number);
}

static bool widens(MQLONG from, MQLONG to) {
    return to > from && (((from & (INTEGERS | MQTYPE_BOOLEAN)) && (to & INTEGERS)) ||
                         ((from & FLOATS) && (to & FLOATS)));
}

mqi_status mqi_convert_type(weir_message_property *property, MQLONG type, weir_buffer *storage) {
    weir_value *value = &property->value;
    if (type == MQTYPE_AS_SET || type == property->type) {
        return MQRC_NONE;
    }
    if (!is_type(type)) {
        return MQRC_PROPERTY_TYPE_ERROR;
    }
    if (type == MQTYPE_NULL || property->type == MQTYPE_NULL) {
        return MQRC_PROP_CONV_NOT_SUPPORTED;
    }
    if (type == MQTYPE_STRING) {
        weir_value_format(storage, *value);
        *value = weir_text_value(weir_buffer_span(storage));
    } else if (property->type == MQTYPE_STRING) {
        if (!parse_text(value->span, type, storage, value)) {
            return MQRC_PROP_NUMBER_FORMAT_ERROR;
        }
    } else if (!widens(property->type, type)) {
        return MQRC_PROP_CONV_NOT_SUPPORTED;
    } else if (property->type == MQTYPE_BOOLEAN) {
        *value = weir_integer_value(value->boolean);
    }
    property->type = type;
    return MQRC_NONE;
}

static bool write_scalar(const weir_message_property *property, weir_buffer *bytes) {
    const weir_value *value = &property->value;
    double number = 0;
    if ((property->type & FLOATS) && !parse_float(value->span, property->type, &number)) {
        return false;
    }
    scalar result = {0};
    switch (property->type) {
    case MQTYPE_BOOLEAN:
        result.int32 = value->boolean;
        break;
    case MQTYPE_INT8:
        result.int8 = (MQINT8)value->integer;
        break;
    case MQTYPE_INT16:
        result.int16 = (MQINT16)value->integer;
        break;
    case MQTYPE_INT32:
        result.int32 = (MQINT32)value->integer;
        break;
    case MQTYPE_INT64:
        result.int64 = value->integer;
        break;
    case MQTYPE_FLOAT32:
        result.float32 = (MQFLOAT32)number;
        break;
    default:
        result.float64 = number;
    }
    weir_buffer_append(bytes, &result, width_of(property->type));
    return true;
}

static mqi_status write_text(weir_span text, MQIMPO *impo, weir_buffer *bytes) {
    weir_charset wanted = charset_of(impo->RequestedCCSID, impo->RequestedEncoding);
    bool converts = (impo->Options & MQIMPO_CONVERT_VALUE) && !weir_charset_is_utf8(wanted);
    weir_error error;
    if (converts && weir_charset_encode(wanted, text, bytes, &error)) {
        impo->ReturnedCCSID = wanted.ccsid;
        impo->ReturnedEncoding = wanted.encoding;
        return MQRC_NONE;
    }
    weir_buffer_clear(bytes);
    weir_buffer_append_span(bytes, text);
    return converts ? mqi_warning(MQRC_PROP_VALUE_NOT_CONVERTED) : MQRC_NONE;
}

mqi_status mqi_write_value(const weir_message_property *property, MQIMPO *impo,
                           weir_buffer *bytes) {
    impo->ReturnedCCSID = WEIR_CCSID_UTF8;
    impo->ReturnedEncoding = MQENC_NATIVE;
    if (property->type == MQTYPE_STRING) {
        return write_text(property->value.span, impo, bytes);
    }
    if (property->type == MQTYPE_BYTE_STRING) {
        weir_buffer_append_span(bytes, property->value.span);
        return MQRC_NONE;
    }
    if (!write_scalar(property, bytes)) {
        return MQRC_PROP_NUMBER_FORMAT_ERROR;
    }
    bool wants_another_order =
        (impo->Options & MQIMPO_CONVERT_VALUE) && !is_native(impo->RequestedEncoding);
    return wants_another_order ? mqi_warning(MQRC_PROP_VALUE_NOT_CONVERTED) : MQRC_NONE;
}
