/* Whole messages: into and out of envelopes. */
#include "message/version.h"

bool weir_version_keep_descriptor(weir_message *message, const weir_descriptor *descriptor,
                                  weir_error *error) {
    weir_descriptor *copy = weir_heap_allocate(&message->heap, sizeof *copy, error);
    if (!copy) {
        return false;
    }
    *copy = *descriptor;
    message->descriptor = copy;
    message->own_descriptor = copy;
    return true;
}

/* Most messages do not expire, and need not read the clock. */
static int64_t now_if(const weir_message *message, bool expires) {
    const weir_clock *clock = message->workspace->clock;
    return expires ? clock->monotonic(clock) : 0;
}

bool weir_message_set_descriptor(weir_message *message, const weir_descriptor *descriptor,
                                 weir_error *error) {
    if (!weir_version_check_editable(message, error) ||
        !weir_version_keep_descriptor(message, descriptor, error)) {
        return false;
    }
    int64_t now = now_if(message, descriptor->expiry != WEIR_MQEI_UNLIMITED);
    message->deadline = weir_expiry_to_deadline(descriptor->expiry, now);
    return true;
}

void weir_message_descriptor(const weir_message *message, weir_descriptor *descriptor) {
    int64_t now = now_if(message, message->deadline != WEIR_FOREVER);
    *descriptor = *message->descriptor;
    descriptor->expiry = weir_expiry_from_deadline(message->deadline, now);
}

bool weir_message_load(weir_message *message, const weir_envelope *envelope,
                       const weir_domain *domain, weir_error *error) {
    message_heap *heap = &message->heap;
    size_t edited_size = heap->size;
    weir_charset charset = weir_descriptor_charset(&envelope->descriptor);
    message_part *properties =
        weir_part_new(heap, &weir_properties_domain, envelope->properties, charset, error);
    message_part *body =
        weir_part_new(heap, domain ? domain : &weir_blob_domain, envelope->body, charset, error);
    if (!properties || !body ||
        !weir_message_set_descriptor(message, &envelope->descriptor, error)) {
        return false;
    }
    weir_slot_assign(&message->properties, properties);
    weir_slot_assign(&message->body, body);
    heap->size = edited_size;
    return true;
}

bool weir_message_save(weir_message *message, weir_envelope *envelope, weir_error *error) {
    envelope->properties = NULL;
    envelope->body = NULL;
    if (message->exhausted) {
        return weir_fail_memory(error);
    }
    if (!weir_slot_save(message, &message->properties, &envelope->properties, error) ||
        !weir_slot_save(message, &message->body, &envelope->body, error)) {
        weir_envelope_release(envelope);
        return false;
    }
    weir_message_descriptor(message, &envelope->descriptor);
    return true;
}

const weir_domain *weir_message_domain(const weir_message *message) {
    return message->body.part ? message->body.part->domain : NULL;
}

weir_message *weir_message_input(weir_message *message) {
    return message->parent ? message->parent : message;
}

size_t weir_message_edited_size(const weir_message *message) {
    return message->heap.size + message->first->environment_heap.size;
}
