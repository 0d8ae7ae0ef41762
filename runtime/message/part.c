#include "message/part.h"

#include "message/tree.h"

bool weir_same_charset(weir_charset a, weir_charset b) {
    if (a.ccsid != b.ccsid) {
        return weir_charset_is_utf8(a) && weir_charset_is_utf8(b);
    }
    return a.encoding == b.encoding || !weir_charset_has_byte_order(a);
}

message_part *weir_part_new(message_heap *heap, const weir_domain *domain, weir_blob *bytes,
                            weir_charset charset, weir_error *error) {
    message_part *part = weir_heap_allocate(heap, sizeof *part, error);
    if (!part || !weir_heap_hold(heap, bytes, error)) {
        return NULL;
    }
    *part = (message_part){.domain = domain, .heap = heap, .bytes = bytes, .charset = charset};
    return part;
}

static node_id add_top(message_part *part, uint8_t flags, weir_error *error) {
    node_id id = weir_tree_add_top(part->heap, weir_span_of(part->domain->name), flags, error);
    if (id) {
        tree_node *top = pool_node(part->heap->pool, id);
        top->domain = (uint8_t)part->domain->id;
        top->part = part;
    }
    return id;
}

message_part *weir_part_new_empty(message_heap *heap, const weir_domain *domain, uint8_t top_flags,
                                  weir_error *error) {
    message_part *part = weir_part_new(heap, domain, NULL, (weir_charset){0}, error);
    if (!part) {
        return NULL;
    }
    part->top = add_top(part, top_flags, error);
    return part->top && (!domain->start || domain->start(heap, part->top, error)) ? part : NULL;
}

static void remember_failure(message_part *part, const weir_error *error) {
    if (weir_error_is(error, WEIR_ERROR_SYSTEM)) {
        return;
    }
    weir_error *failure = weir_arena_allocate(&part->heap->arena, sizeof *failure);
    if (failure) {
        *failure = *error;
        part->failure = failure;
    }
}

bool weir_part_parse(message_part *part, uint8_t top_flags, weir_error *error) {
    if (part->top) {
        return true;
    }
    if (part->failure) {
        *error = *part->failure;
        return false;
    }
    weir_span bytes = weir_blob_span(part->bytes);
    if (bytes.length > part->domain->largest) {
        return weir_fail(error, WEIR_ERROR_LIMIT, "%zu bytes of %s are more than the limit of %zu",
                         bytes.length, part->domain->name, part->domain->largest);
    }
    node_id top = add_top(part, top_flags | NODE_ENCODED, error);
    if (!top || !part->domain->parse(part->heap, top, error)) {
        remember_failure(part, error);
        return false;
    }
    node_set_source(pool_node(part->heap->pool, top), bytes);
    part->top = top;
    return true;
}

bool weir_part_is_unedited(const weir_message *message, const message_part *part) {
    return !part->top || tree_view(message, part->top)->source != NULL;
}

void weir_slot_assign(part_slot *slot, message_part *part) {
    if (slot->written) {
        weir_blob_release(slot->written);
    }
    *slot = (part_slot){.part = part, .keeper = slot};
}

bool weir_slot_open(weir_message *message, part_slot *slot, weir_field *top, weir_error *error) {
    message_part *part = slot->part;
    if (!part->top) {
        size_t edited_size = part->heap->size;
        bool parsed = weir_part_parse(part, NODE_IN_ROOT, error);
        part->heap->size = edited_size;
        if (!parsed) {
            return false;
        }
    }
    *top = (weir_field){message, part->top};
    return true;
}

static weir_blob *write_part(weir_message *message, part_slot *slot, weir_charset charset,
                             weir_error *error) {
    const weir_domain *domain = slot->part->domain;
    weir_buffer *output = &message->workspace->output;
    weir_field top;
    weir_blob *bytes = NULL;
    if (weir_slot_open(message, slot, &top, error) && domain->write(top, &charset, output, error)) {
        if (output->length <= domain->largest) {
            bytes = weir_blob_copy(weir_buffer_span(output), error);
        } else {
            weir_error_set(error, WEIR_ERROR_LIMIT,
                           "Root.%s would take %zu bytes, more than the limit of %zu", domain->name,
                           output->length, domain->largest);
        }
    }
    weir_buffer_clear(output);
    return bytes;
}

bool weir_slot_save(weir_message *message, part_slot *slot, weir_blob **bytes, weir_error *error) {
    const message_part *part = slot->part;
    weir_charset charset = weir_descriptor_charset(message->descriptor);
    if (!part || (weir_part_is_unedited(message, part) &&
                  (!part->domain->is_text || weir_same_charset(part->charset, charset)))) {
        *bytes = part ? weir_blob_retain(part->bytes) : NULL;
        return true;
    }
    part_slot *keeper = slot->keeper;
    if (!keeper->written || !weir_same_charset(keeper->written_charset, charset)) {
        weir_blob *written = write_part(message, slot, charset, error);
        if (!written) {
            return false;
        }
        weir_blob_release(keeper->written);
        keeper->written = written;
        keeper->written_charset = charset;
    }
    *bytes = weir_blob_span(keeper->written).length > 0 ? weir_blob_retain(keeper->written) : NULL;
    return true;
}
