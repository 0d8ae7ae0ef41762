#include "queue/definition.h"

#include <inttypes.h>

const weir_queue_definition weir_default_queue = {
    .backout_threshold = 3,
    .max_depth = 10000000,
    .max_message_length = WEIR_MAX_BODY_SIZE,
    .default_persistence = WEIR_MQPER_PERSISTENT,
};

/* A number within its range, or else the name of a queue. */
typedef struct attribute {
    const char *name;
    size_t offset;
    bool is_name;
    int64_t maximum;
} attribute;

#define AT(member) .offset = offsetof(weir_queue_definition, member)

static const attribute attributes[] = {
    {"name", AT(name), .is_name = true},
    {"backoutQueue", AT(backout_queue), .is_name = true},
    {"backoutThreshold", AT(backout_threshold), .maximum = 999999999},
    {"maxDepth", AT(max_depth), .maximum = 999999999},
    {"maxMessageLength", AT(max_message_length), .maximum = WEIR_MAX_BODY_SIZE},
    {"defaultPriority", AT(default_priority), .maximum = 9},
    {"defaultPersistence", AT(default_persistence), .maximum = 1},
};

static const char *name_at(const weir_queue_definition *definition, const attribute *which) {
    return (const char *)definition + which->offset;
}

static int64_t number_at(const weir_queue_definition *definition, const attribute *which) {
    int64_t number;
    memcpy(&number, (const char *)definition + which->offset, sizeof number);
    return number;
}

static bool is_name_character(char c) {
    return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ||
           (c != '\0' && strchr("._/%-", c) != NULL);
}

bool weir_queue_name_check(weir_span name, weir_error *error) {
    bool valid = name.length > 0 && name.length <= WEIR_QUEUE_NAME_LENGTH;
    for (size_t i = 0; valid && i < name.length; i++) {
        valid = is_name_character(name.data[i]);
    }
    return valid || weir_fail_reason(error, WEIR_MQRC_UNKNOWN_OBJECT_NAME,
                                     "'%.*s' cannot be a queue's name: use 1 to 48 letters, digits "
                                     "and . _ / %% -",
                                     WEIR_SPAN_ARGS(name));
}

bool weir_definition_check(const weir_queue_definition *definition, weir_error *error) {
    if (!weir_queue_name_check(weir_span_of(definition->name), error)) {
        return false;
    }
    for (const attribute *at = attributes; at < attributes + WEIR_COUNT(attributes); at++) {
        if (at->is_name) {
            weir_span name = weir_span_of(name_at(definition, at));
            if (name.length > 0 && !weir_queue_name_check(name, error)) {
                return false;
            }
        } else if (number_at(definition, at) < 0 || number_at(definition, at) > at->maximum) {
            return weir_fail(error, WEIR_ERROR_INVALID, "%s of %s must be from 0 to %" PRId64,
                             at->name, definition->name, at->maximum);
        }
    }
    return true;
}

void weir_write_definition(weir_buffer *buffer, const weir_queue_definition *definition) {
    weir_write_number(buffer, WEIR_COUNT(attributes));
    for (const attribute *at = attributes; at < attributes + WEIR_COUNT(attributes); at++) {
        weir_write_span(buffer, weir_span_of(at->name));
        if (at->is_name) {
            weir_write_span(buffer, weir_span_of(name_at(definition, at)));
        } else {
            weir_write_number(buffer, number_at(definition, at));
        }
    }
}

static const attribute *find_attribute(weir_span name) {
    for (size_t i = 0; i < WEIR_COUNT(attributes); i++) {
        if (weir_span_is(name, attributes[i].name)) {
            return &attributes[i];
        }
    }
    return NULL;
}

void weir_read_definition(weir_reader *reader, weir_queue_definition *definition) {
    *definition = weir_default_queue;
    for (int64_t left = weir_read_number(reader); left > 0 && !reader->damaged; left--) {
        const attribute *found = find_attribute(weir_read_span(reader));
        if (!found) {
            reader->damaged = true;
        } else if (found->is_name) {
            weir_read_text(reader, (char *)definition + found->offset, WEIR_QUEUE_NAME_LENGTH + 1);
        } else {
            int64_t number = weir_read_number(reader);
            memcpy((char *)definition + found->offset, &number, sizeof number);
        }
    }
}
