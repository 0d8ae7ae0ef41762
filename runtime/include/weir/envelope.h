/* A message as queues carry it: a descriptor, application properties and the body's bytes. */
#ifndef WEIR_ENVELOPE_H
#define WEIR_ENVELOPE_H

#include <weir/blob.h>
#include <weir/charset.h>
#include <weir/mq.h>
#include <weir/value.h>

enum {
    WEIR_ID_SIZE = 24,
    WEIR_QUEUE_NAME_LENGTH = 48,
    WEIR_MAX_EXPIRY = 999999999,
    WEIR_MAX_BODY_SIZE = 100 * 1024 * 1024,
    WEIR_MAX_PROPERTIES_SIZE = 4 * 1024 * 1024,
};

typedef struct weir_id {
    unsigned char bytes[WEIR_ID_SIZE];
} weir_id;

static inline bool weir_id_equal(const weir_id *a, const weir_id *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool weir_id_is_zero(const weir_id *id) {
    return weir_id_equal(id, &(weir_id){{0}});
}

/* Exactly 48 hexadecimal digits, or up to 24 bytes, which are padded with zero bytes. */
WEIR_API bool weir_id_parse(weir_span text, weir_id *id, weir_error *error);

/* IBM's MQMD. Texts are terminated and have no trailing blanks. */
typedef struct weir_descriptor {
    int32_t report;
    int32_t msg_type;
    int32_t expiry; /* tenths of a second left; -1 is unlimited */
    int32_t feedback;
    int32_t encoding;
    int32_t coded_char_set_id;
    int32_t priority;
    int32_t persistence;
    int32_t backout_count;
    int32_t put_appl_type;
    int32_t msg_seq_number;
    int32_t offset;
    int32_t msg_flags;
    int32_t original_length;
    weir_id msg_id;
    weir_id correl_id;
    weir_id group_id;
    unsigned char accounting_token[32];
    char format[8 + 1];
    char reply_to_q[WEIR_QUEUE_NAME_LENGTH + 1];
    char reply_to_q_mgr[WEIR_QUEUE_NAME_LENGTH + 1];
    char user_identifier[12 + 1];
    char appl_identity_data[32 + 1];
    char put_appl_name[28 + 1];
    char put_date[8 + 1];
    char put_time[8 + 1];
    char appl_origin_data[4 + 1];
} weir_descriptor;

/* A datagram with no expiry that takes its priority and persistence from the queue. */
WEIR_API extern const weir_descriptor weir_default_descriptor;

static inline weir_charset weir_descriptor_charset(const weir_descriptor *descriptor) {
    return (weir_charset){descriptor->coded_char_set_id, descriptor->encoding};
}

/* The descriptor's fields by IBM's names, in IBM's order. */
typedef struct weir_descriptor_field {
    const char *name;
    weir_value_kind kind; /* INTEGER, TEXT or BYTES */
    size_t offset;
    size_t size;
} weir_descriptor_field;

enum {
    WEIR_DESCRIPTOR_FIELD_COUNT = 27
};

WEIR_API extern const weir_descriptor_field weir_descriptor_fields[WEIR_DESCRIPTOR_FIELD_COUNT];

/* An unknown name is an error that gives the nearest. */
WEIR_API const weir_descriptor_field *weir_descriptor_find(weir_span name, weir_error *error);

/* Texts and bytes point into the descriptor. */
WEIR_API weir_value weir_descriptor_get(const weir_descriptor *descriptor,
                                        const weir_descriptor_field *field);

/* Takes a value of the field's kind or text that spells one: a numeral or the name of an MQ
 * constant, an id as for weir_id_parse(), a duration for Expiry. NONE and NULL restore the
 * default. What does not fit, and an Expiry of 0, is refused and changes nothing. */
WEIR_API bool weir_descriptor_set(weir_descriptor *descriptor, const weir_descriptor_field *field,
                                  weir_value value, weir_error *error);

/* Expiry as a monotonic deadline and back. The time left is rounded up, and is at least 1. */
WEIR_API int64_t weir_expiry_to_deadline(int32_t expiry, int64_t now);
WEIR_API int32_t weir_expiry_from_deadline(int64_t deadline, int64_t now);

/* One application property. A message's properties are kept encoded, one after another. */
typedef struct weir_message_property {
    weir_span name;
    weir_value value;
    int32_t type; /* WEIR_MQTYPE_*, which keeps a number's width; 0 lets the value decide */
} weir_message_property;

WEIR_API void weir_properties_append(weir_buffer *encoded, const weir_message_property *property);

/* Takes the next property off the front. Returns false at the end, and at damage, which leaves
 * `encoded` not empty. The property points into the encoded bytes. */
WEIR_API bool weir_properties_next(weir_span *encoded, weir_message_property *property);

/* NONE if there is no such property. */
WEIR_API weir_value weir_properties_find(weir_span encoded, weir_span name);

typedef struct weir_envelope {
    weir_descriptor descriptor;
    weir_blob *properties; /* encoded, or NULL */
    weir_blob *body;
} weir_envelope;

/* Drops the envelope's references. */
WEIR_API void weir_envelope_release(weir_envelope *envelope);

/* Replaces or adds a property; a value of NONE removes it. */
WEIR_API bool weir_envelope_set_property(weir_envelope *envelope, weir_span name, weir_value value,
                                         weir_error *error);

#endif
