#include "json/read_envelope.h"

#include "json/parse.h"

#include <weir/text.h>

/* The object that the parser is in. */
typedef enum place {
    OUTSIDE,
    IN_MESSAGE,
    IN_DESCRIPTOR,
    IN_PROPERTIES,
    IN_BYTES, /* a property's {"hex":"..."} */
} place;

typedef struct envelope_reader {
    weir_envelope *envelope;
    given_fields *given;
    place where;
    weir_buffer key;
    weir_buffer scratch;
    weir_buffer properties;
    weir_error *error;
} envelope_reader;

static bool key_is(const envelope_reader *self, const char *name) {
    return weir_span_is(weir_buffer_span(&self->key), name);
}

static bool refuse(envelope_reader *self, const char *what) {
    if (self->where == OUTSIDE) {
        return weir_fail(self->error, WEIR_ERROR_INVALID, "a message is a JSON object, not %s",
                         what);
    }
    return weir_fail(self->error, WEIR_ERROR_INVALID, "'%s' cannot be %s",
                     weir_buffer_text(&self->key), what);
}

static bool check_member(envelope_reader *self) {
    static const char *const members[] = {"MQMD", "Properties", "body", "bodyBase64"};
    weir_suggestion nearest = {.wanted = weir_buffer_span(&self->key)};
    for (size_t i = 0; i < WEIR_COUNT(members); i++) {
        if (key_is(self, members[i])) {
            return true;
        }
        weir_suggest(&nearest, members[i]);
    }
    return weir_fail(self->error, WEIR_ERROR_INVALID,
                     "a message has MQMD, Properties and body or bodyBase64, but no '%s'%s",
                     weir_buffer_text(&self->key), nearest.hint);
}

static bool decode(envelope_reader *self, bool (*decoder)(weir_buffer *, weir_span),
                   const char *encoding, weir_span *text) {
    self->scratch.length = 0;
    if (!decoder(&self->scratch, *text)) {
        return weir_fail(self->error, WEIR_ERROR_INVALID, "'%s' is not valid %s",
                         weir_buffer_text(&self->key), encoding);
    }
    *text = weir_buffer_span(&self->scratch);
    return weir_buffer_check(&self->scratch, self->error);
}

static bool set_body(envelope_reader *self, weir_value value) {
    bool is_base64 = key_is(self, "bodyBase64");
    if (value.kind != WEIR_VALUE_TEXT || !(is_base64 || key_is(self, "body"))) {
        return refuse(self,
                      value.kind == WEIR_VALUE_TEXT ? "a string" : "a number, boolean or null");
    }
    if (self->envelope->body) {
        return weir_fail(self->error, WEIR_ERROR_INVALID, "the message has more than one body");
    }
    return (!is_base64 || decode(self, weir_base64_decode, "base64", &value.span)) &&
           (self->envelope->body = weir_blob_copy(value.span, self->error));
}

static bool set_field(envelope_reader *self, weir_value value) {
    const weir_descriptor_field *field =
        weir_descriptor_find(weir_buffer_span(&self->key), self->error);
    if (!field) {
        return false;
    }
    note_given_field(self->given, field);
    return weir_descriptor_set(&self->envelope->descriptor, field, value, self->error);
}

static bool add_property(envelope_reader *self, weir_value value) {
    weir_message_property property = {.name = weir_buffer_span(&self->key), .value = value};
    weir_properties_append(&self->properties, &property);
    return true;
}

static int on_value(envelope_reader *self, weir_value value) {
    switch (self->where) {
    case IN_MESSAGE:
        return set_body(self, value);
    case IN_DESCRIPTOR:
        return set_field(self, value);
    case IN_PROPERTIES:
        return add_property(self, value);
    case IN_BYTES:
        return value.kind == WEIR_VALUE_TEXT
                   ? decode(self, weir_hex_decode, "hexadecimal", &value.span) &&
                         add_property(self, weir_bytes_value(value.span))
                   : refuse(self, "hex that is not a string");
    default:
        return refuse(self, "a single value");
    }
}

static int on_null(void *self) {
    return on_value(self, (weir_value){.kind = WEIR_VALUE_NULL});
}

static int on_boolean(void *self, int value) {
    return on_value(self, weir_boolean_value(value != 0));
}

static int on_number(void *self, const char *text, size_t length) {
    weir_value value = {.kind = WEIR_VALUE_NUMBER, .span = {text, length}};
    weir_error ignored;
    int64_t integer = 0;
    bool is_integer = weir_parse_integer(value.span, &integer, &ignored);
    return on_value(self, is_integer ? weir_integer_value(integer) : value);
}

static int on_string(void *self, const unsigned char *text, size_t length) {
    return on_value(self, weir_text_value((weir_span){(const char *)text, length}));
}

static int on_key(void *context, const unsigned char *text, size_t length) {
    envelope_reader *self = context;
    weir_span name = {(const char *)text, length};
    if (self->where == IN_BYTES) {
        return weir_span_is(name, "hex") || refuse(self, "an object other than {\"hex\":\"...\"}");
    }
    self->key.length = 0;
    weir_buffer_append_span(&self->key, name);
    return weir_buffer_check(&self->key, self->error) &&
           (self->where != IN_MESSAGE || check_member(self));
}

static int on_object(void *context) {
    envelope_reader *self = context;
    if (self->where == OUTSIDE) {
        self->where = IN_MESSAGE;
    } else if (self->where == IN_MESSAGE && key_is(self, "MQMD")) {
        self->where = IN_DESCRIPTOR;
    } else if (self->where == IN_MESSAGE && key_is(self, "Properties")) {
        self->where = IN_PROPERTIES;
    } else if (self->where == IN_PROPERTIES) {
        self->where = IN_BYTES;
    } else {
        return refuse(self, "an object");
    }
    return true;
}

static int on_object_end(void *context) {
    static const place outer[] = {
        [IN_MESSAGE] = OUTSIDE,
        [IN_DESCRIPTOR] = IN_MESSAGE,
        [IN_PROPERTIES] = IN_MESSAGE,
        [IN_BYTES] = IN_PROPERTIES,
    };
    envelope_reader *self = context;
    self->where = outer[self->where];
    return true;
}

static int on_array(void *self) {
    return refuse(self, "an array");
}

static bool parse(envelope_reader *self, weir_span text) {
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_object_end,
        .yajl_start_array = on_array,
    };
    return json_parse(text, &callbacks, self, "not valid JSON", self->error);
}

bool json_read_envelope(weir_span text, weir_envelope *envelope, given_fields *given,
                        weir_error *error) {
    envelope_reader self = {.envelope = envelope, .given = given, .error = error};
    bool ok = parse(&self, text) && weir_buffer_check(&self.properties, error) &&
              (self.properties.length == 0 ||
               (envelope->properties = weir_blob_copy(weir_buffer_span(&self.properties), error)));
    weir_buffer_free(&self.key);
    weir_buffer_free(&self.scratch);
    weir_buffer_free(&self.properties);
    return ok;
}

void infer_fields(weir_envelope *envelope, given_fields fields) {
    weir_descriptor *descriptor = &envelope->descriptor;
    if (!fields.format && (descriptor->coded_char_set_id != WEIR_MQCCSI_Q_MGR ||
                           weir_is_utf8(weir_blob_span(envelope->body)))) {
        weir_span_copy(WEIR_SPAN(WEIR_MQFMT_STRING), descriptor->format, sizeof descriptor->format);
    }
    if (!fields.msg_flags && !weir_id_is_zero(&descriptor->group_id)) {
        descriptor->msg_flags = WEIR_MQMF_MSG_IN_GROUP;
    }
}
