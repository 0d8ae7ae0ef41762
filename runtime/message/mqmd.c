#include "message/mqmd.h"

static bool is_expiry(const weir_descriptor_field *field) {
    return field->offset == offsetof(weir_descriptor, expiry);
}

bool weir_mqmd_child(weir_message *message, weir_span name, weir_field *child, weir_error *error) {
    const weir_descriptor_field *field = weir_descriptor_find(name, error);
    if (field) {
        *child = (weir_field){message, FIELD_IN_MQMD + (uint64_t)(field - weir_descriptor_fields)};
    }
    return field != NULL;
}

weir_value weir_mqmd_value(weir_field field) {
    if (!is_expiry(mqmd_field(field))) {
        return weir_descriptor_get(field.message->descriptor, mqmd_field(field));
    }
    weir_descriptor now;
    weir_message_descriptor(field.message, &now);
    return weir_integer_value(now.expiry);
}

bool weir_mqmd_set(weir_field field, weir_value value, weir_error *error) {
    weir_message *message = field.message;
    const weir_descriptor_field *place = mqmd_field(field);
    if (!weir_version_check_editable(message, error)) {
        return false;
    }
    /* Texts and ids that were read point into the descriptor, so only numbers change in place. */
    bool in_place = message->own_descriptor && place->kind == WEIR_VALUE_INTEGER;
    if ((!in_place && !weir_version_keep_descriptor(message, message->descriptor, error)) ||
        !weir_descriptor_set(message->own_descriptor, place, value, error)) {
        return false;
    }
    if (is_expiry(place)) {
        const weir_clock *clock = message->workspace->clock;
        message->deadline =
            weir_expiry_to_deadline(message->descriptor->expiry, clock->monotonic(clock));
    }
    return true;
}

static bool read_children(weir_message *message, weir_field source, weir_descriptor *descriptor,
                          weir_error *error) {
    if (!value_is_empty(weir_field_value(source))) {
        return weir_fail(error, WEIR_ERROR_PATH, "Root.MQMD holds fields, not a value");
    }
    weir_field child;
    if (!weir_field_first_child(source, &child, error)) {
        return false;
    }
    for (; weir_field_exists(child); child = weir_field_next_sibling(child)) {
        weir_field target;
        weir_value value;
        if (!weir_mqmd_child(message, weir_field_name(child), &target, error) ||
            !weir_field_sole_value(target, child, &value, error) ||
            !weir_descriptor_set(descriptor, mqmd_field(target), value, error)) {
            return false;
        }
    }
    return true;
}

bool weir_mqmd_copy(weir_message *message, weir_field source, weir_error *error) {
    if (!weir_field_exists(source) || source.id != FIELD_MQMD) {
        weir_descriptor descriptor = weir_default_descriptor;
        return read_children(message, source, &descriptor, error) &&
               weir_message_set_descriptor(message, &descriptor, error);
    }
    if (!weir_version_check_editable(message, error) ||
        !weir_version_keep_descriptor(message, source.message->descriptor, error)) {
        return false;
    }
    message->deadline = source.message->deadline;
    return true;
}
