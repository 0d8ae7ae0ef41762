/* An AMQP message as an envelope. */
#include "connectors/amqp/mapping.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <weir/text.h>

#define UNDECODED_PROPERTY "amqp.undecoded"

typedef struct decoding {
    amqp_codec *codec;
    pn_data_t *data;
    weir_descriptor *descriptor;
    size_t latest_property; /* where it starts in the codec's properties */
    char numeral[NUMERAL_SIZE];
    weir_buffer scratch;
} decoding;

/* ---- Values ---- */

static weir_message_property integer_of(int64_t number, int32_t type) {
    return (weir_message_property){.value = weir_integer_value(number), .type = type};
}

static weir_message_property untyped(weir_value value) {
    return (weir_message_property){.value = value};
}

/* Infinities and NaN have no numeral, and become text. */
static weir_message_property float_of(decoding *self, double number, int32_t type) {
    weir_value value = {
        .kind = isfinite(number) ? WEIR_VALUE_NUMBER : WEIR_VALUE_TEXT,
        .span = numeral_of_float(number, type == WEIR_MQTYPE_FLOAT32, self->numeral),
    };
    return (weir_message_property){.value = value, .type = type};
}

static weir_message_property unsigned_of(decoding *self, uint64_t number) {
    if (number <= INT64_MAX) {
        return integer_of((int64_t)number, WEIR_MQTYPE_INT64);
    }
    snprintf(self->numeral, sizeof self->numeral, "%" PRIu64, number);
    return untyped((weir_value){.kind = WEIR_VALUE_NUMBER, .span = weir_span_of(self->numeral)});
}

static weir_value uuid_text(decoding *self, pn_uuid_t uuid) {
    weir_buffer_clear(&self->scratch);
    weir_buffer_append_text(&self->scratch, UUID_PREFIX);
    weir_hex_encode(&self->scratch, (weir_span){uuid.bytes, sizeof uuid.bytes});
    return weir_text_value(weir_buffer_span(&self->scratch));
}

/* What Weir has no type for, such as a decimal or a list, is kept as AMQP encodes it. */
static weir_value still_encoded(decoding *self) {
    pn_data_t *copy = pn_data(0);
    pn_handle_t here = pn_data_point(self->data);
    pn_data_prev(self->data);
    pn_data_narrow(self->data);
    ssize_t length =
        copy && pn_data_appendn(copy, self->data, 1) == 0 ? pn_data_encoded_size(copy) : 0;
    pn_data_widen(self->data);
    pn_data_restore(self->data, here);
    weir_buffer_clear(&self->scratch);
    char *room = length > 0 ? weir_buffer_reserve(&self->scratch, (size_t)length) : NULL;
    length = room ? pn_data_encode(copy, room, (size_t)length) : 0;
    pn_data_free(copy);
    return weir_bytes_value((weir_span){room, length > 0 ? (size_t)length : 0});
}

/* It has no name, and lasts until the next is read. */
static weir_message_property read_value(decoding *self) {
    pn_data_t *data = self->data;
    switch (pn_data_type(data)) {
    case PN_NULL:
        return untyped((weir_value){.kind = WEIR_VALUE_NULL});
    case PN_BOOL:
        return untyped(weir_boolean_value(pn_data_get_bool(data)));
    case PN_BYTE:
        return integer_of(pn_data_get_byte(data), WEIR_MQTYPE_INT8);
    case PN_UBYTE:
        return integer_of(pn_data_get_ubyte(data), WEIR_MQTYPE_INT16);
    case PN_SHORT:
        return integer_of(pn_data_get_short(data), WEIR_MQTYPE_INT16);
    case PN_USHORT:
        return integer_of(pn_data_get_ushort(data), WEIR_MQTYPE_INT32);
    case PN_INT:
        return integer_of(pn_data_get_int(data), WEIR_MQTYPE_INT32);
    case PN_UINT:
        return integer_of(pn_data_get_uint(data), WEIR_MQTYPE_INT64);
    case PN_LONG:
        return integer_of(pn_data_get_long(data), WEIR_MQTYPE_INT64);
    case PN_TIMESTAMP:
        return integer_of(pn_data_get_timestamp(data), WEIR_MQTYPE_INT64);
    case PN_ULONG:
        return unsigned_of(self, pn_data_get_ulong(data));
    case PN_FLOAT:
        return float_of(self, (double)pn_data_get_float(data), WEIR_MQTYPE_FLOAT32);
    case PN_DOUBLE:
        return float_of(self, pn_data_get_double(data), WEIR_MQTYPE_FLOAT64);
    case PN_UUID:
        return untyped(uuid_text(self, pn_data_get_uuid(data)));
    case PN_STRING:
    case PN_SYMBOL:
        return untyped(weir_text_or_bytes(span_of_bytes(pn_data_get_bytes(data))));
    case PN_BINARY:
        return untyped(weir_bytes_value(span_of_bytes(pn_data_get_binary(data))));
    default:
        return untyped(still_encoded(self));
    }
}

static void add_property(decoding *self, weir_span name, weir_message_property property) {
    property.name = name;
    self->latest_property = self->codec->properties.length;
    weir_properties_append(&self->codec->properties, &property);
}

/* ---- The header and the properties section ---- */

static void set_time_left(weir_descriptor *descriptor, int64_t milliseconds) {
    int64_t tenths = milliseconds > 0 ? (milliseconds - 1) / 100 + 1 : 1;
    descriptor->expiry = tenths < WEIR_MAX_EXPIRY ? (int32_t)tenths : WEIR_MAX_EXPIRY;
}

/* The delivery-count is passed over: brokers raise it for a crash or an outage too. */
static void read_header(decoding *self) {
    pn_data_t *data = self->data;
    pn_data_enter(data);
    self->descriptor->persistence = pn_data_next(data) && pn_data_get_bool(data);
    if (pn_data_next(data) && pn_data_type(data) == PN_UBYTE) {
        self->descriptor->priority = pn_data_get_ubyte(data);
    }
    if (pn_data_next(data) && pn_data_get_uint(data) > 0) {
        set_time_left(self->descriptor, pn_data_get_uint(data));
    }
}

static void keep_field(decoding *self, amqp_field field, weir_value value) {
    add_property(self, weir_span_of(field_properties[field]), untyped(value));
}

static weir_id read_id(decoding *self, amqp_field field) {
    weir_value value = pn_data_type(self->data) == PN_ULONG
                           ? weir_integer_value((int64_t)pn_data_get_ulong(self->data))
                           : read_value(self).value;
    if (value.kind != WEIR_VALUE_BYTES || value.span.length != WEIR_ID_SIZE) {
        keep_field(self, field, value);
    }
    return id_of_value(value);
}

static void read_field(decoding *self, amqp_field field) {
    weir_descriptor *descriptor = self->descriptor;
    pn_data_t *data = self->data;
    if (field == FIELD_MESSAGE_ID) {
        descriptor->msg_id = read_id(self, field);
    } else if (field == FIELD_CORRELATION_ID) {
        descriptor->correl_id = read_id(self, field);
    } else if (field == FIELD_CREATION_TIME) {
        put_time_set(descriptor, pn_data_get_timestamp(data));
    } else if (field == FIELD_EXPIRY_TIME && pn_data_get_timestamp(data) > 0) {
        set_time_left(descriptor, pn_data_get_timestamp(data) - self->codec->now);
    } else if (field == FIELD_REPLY_TO &&
               queue_of_address(self->codec->addressing, span_of_bytes(pn_data_get_bytes(data)),
                                descriptor->reply_to_q)) {
        descriptor->msg_type = WEIR_MQMT_REQUEST;
    } else if (field_properties[field]) {
        keep_field(self, field, read_value(self).value);
    }
}

static void read_fields(decoding *self) {
    pn_data_enter(self->data);
    for (amqp_field field = 0; field < FIELD_COUNT && pn_data_next(self->data); field++) {
        if (!pn_data_is_null(self->data)) {
            read_field(self, field);
        }
    }
}

/* ---- Application properties ---- */

static bool restore_field(decoding *self, weir_span name, weir_value value) {
    weir_error unfit;
    const weir_descriptor_field *field =
        weir_span_skip(&name, CARRIED_FIELD) ? weir_descriptor_find(name, &unfit) : NULL;
    return field && weir_descriptor_set(self->descriptor, field, value, &unfit);
}

static bool is_numeral(weir_value value) {
    weir_span text = value.span;
    size_t i = 0;
    while (value.kind == WEIR_VALUE_TEXT && i < text.length && text.data[i] != '\0' &&
           strchr("0123456789+-.eE", text.data[i])) {
        i++;
    }
    return i > 0 && i == text.length;
}

/* A spelling comes straight after the number that it spells. */
static bool restore_spelling(decoding *self, weir_span name, weir_value value) {
    weir_buffer *properties = &self->codec->properties;
    weir_span latest = weir_span_after(weir_buffer_span(properties), self->latest_property);
    weir_message_property number;
    if (!weir_span_skip(&name, CARRIED_SPELLING) || !is_numeral(value) ||
        !weir_properties_next(&latest, &number) || !weir_span_equal(number.name, name)) {
        return false;
    }
    properties->length = self->latest_property;
    number.value = (weir_value){.kind = WEIR_VALUE_NUMBER, .span = value.span};
    add_property(self, name, number);
    return true;
}

static void read_application_properties(decoding *self) {
    pn_data_enter(self->data);
    while (pn_data_next(self->data)) {
        weir_span name = span_of_bytes(pn_data_get_bytes(self->data));
        if (!pn_data_next(self->data)) {
            return;
        }
        weir_message_property property = read_value(self);
        if (!restore_field(self, name, property.value) &&
            !restore_spelling(self, name, property.value)) {
            add_property(self, name, property);
        }
    }
}

/* ---- The whole ---- */

/* A Format that was carried as a property stands. */
static void imply_format(weir_descriptor *descriptor, const char *format) {
    if (descriptor->format[0] == '\0') {
        weir_span_copy(weir_span_of(format), descriptor->format, sizeof descriptor->format);
    }
}

static void read_body(decoding *self, int kind, weir_span section) {
    pn_type_t type = pn_data_type(self->data);
    if (kind == SECTION_SEQUENCE || (type != PN_BINARY && type != PN_STRING && type != PN_NULL)) {
        imply_format(self->descriptor, AMQP_FORMAT);
        weir_buffer_append_span(&self->codec->bytes, section);
        return;
    }
    if (type == PN_STRING) {
        imply_format(self->descriptor, WEIR_MQFMT_STRING);
    }
    weir_buffer_append_span(&self->codec->bytes, span_of_bytes(pn_data_get_bytes(self->data)));
}

static bool read_section(decoding *self, weir_span *rest) {
    const char *start = rest->data;
    int kind = section_read(self->data, rest);
    if (kind == SECTION_HEADER) {
        read_header(self);
    } else if (kind == SECTION_PROPERTIES) {
        read_fields(self);
    } else if (kind == SECTION_APPLICATION_PROPERTIES) {
        read_application_properties(self);
    } else if (kind >= SECTION_DATA && kind <= SECTION_VALUE) {
        read_body(self, kind, (weir_span){start, (size_t)(rest->data - start)});
    }
    return kind != 0;
}

bool amqp_decode(amqp_codec *codec, weir_span message, weir_envelope *envelope, weir_error *error) {
    *envelope = (weir_envelope){.descriptor = descriptor_of_bare_message()};
    decoding self = {.codec = codec, .data = codec->data, .descriptor = &envelope->descriptor};
    weir_buffer_clear(&codec->bytes);
    weir_buffer_clear(&codec->properties);
    bool is_understood = true;
    for (weir_span rest = message; is_understood && rest.length > 0;) {
        is_understood = read_section(&self, &rest);
    }
    if (!is_understood) {
        envelope->descriptor.format[0] = '\0';
        add_property(&self, WEIR_SPAN(UNDECODED_PROPERTY), untyped(weir_boolean_value(true)));
    }
    weir_span body = is_understood ? weir_buffer_span(&codec->bytes) : message;
    weir_span properties = weir_buffer_span(&codec->properties);
    bool ok =
        weir_buffer_check(&self.scratch, error) && weir_buffer_check(&codec->bytes, error) &&
        weir_buffer_check(&codec->properties, error) &&
        (envelope->body = weir_blob_copy(body, error)) &&
        (properties.length == 0 || (envelope->properties = weir_blob_copy(properties, error)));
    weir_buffer_free(&self.scratch);
    if (!ok) {
        weir_envelope_release(envelope);
    }
    return ok;
}
