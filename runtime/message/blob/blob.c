/* The BLOB domain: bytes that are not interpreted. They are in a field named BLOB, as in IBM's
 * flows, and any other fields are written after them, raw. */
#include "message/field.h"

static bool add_bytes(message_heap *heap, node_id top, weir_error *error) {
    weir_span bytes = weir_blob_span(pool_node(heap->pool, top)->part->bytes);
    return tree_add_leaf(heap, top, WEIR_SPAN("BLOB"), weir_bytes_value(bytes), error) != NULL;
}

static void write_value(const tree_node *node, weir_buffer *bytes) {
    if (node->value_kind == WEIR_VALUE_BYTES) {
        weir_buffer_append_span(bytes, node_value(node).span);
    }
}

static bool write(weir_field top, const weir_charset *charset, weir_buffer *bytes,
                  weir_error *error) {
    (void)charset;
    const weir_message *message = top.message;
    for (tree_walk walk = {.message = message, .top = (node_id)top.id}; tree_walk_next(&walk);) {
        if (walk.leaving) {
            continue;
        }
        node_id lead = walk.id == walk.top ? 0 : walk.node->lead;
        for (node_id gap = 0; (gap = tree_next_gap(message, lead, gap));) {
            write_value(tree_view(message, gap), bytes);
        }
        write_value(walk.node, bytes);
    }
    return weir_buffer_check(bytes, error);
}

/* Every value becomes bytes, text in the message's character set. */
static bool admit_value(weir_message *message, weir_value *value, weir_error *error) {
    weir_charset charset = weir_descriptor_charset(message->descriptor);
    if (value->kind == WEIR_VALUE_BYTES ||
        (value_has_span(*value) && weir_charset_is_utf8(charset))) {
        value->kind = WEIR_VALUE_BYTES;
        return true;
    }
    weir_buffer *encoded = &message->workspace->spelling;
    weir_buffer text = {0};
    weir_buffer_clear(encoded);
    weir_value_format(&text, *value);
    bool ok = weir_buffer_check(&text, error) &&
              weir_charset_encode(charset, weir_buffer_span(&text), encoded, error);
    weir_buffer_free(&text);
    *value = weir_bytes_value(weir_buffer_span(encoded));
    return ok;
}

const weir_domain weir_blob_domain = {
    .id = DOMAIN_BLOB,
    .name = "BLOB",
    .largest = WEIR_MAX_BODY_SIZE,
    .is_opaque = true,
    .blank = {.kind = WEIR_VALUE_BYTES, .span = {"", 0}},
    .parse = add_bytes,
    .start = add_bytes,
    .write = write,
    .admit_value = admit_value,
};
