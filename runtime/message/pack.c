/* Local and the transport headers as bytes, for nodes that keep a message in the store.
 *
 * After the format's number and a checksum of the rest come Local's nodes in document order, and
 * then each transport's number and nodes. An
 * element's attributes follow it, and END follows its last child or gap. The store keeps these
 * bytes, so the numbers of kinds, flags and kinds of value never change. */
#include "base/binary.h"
#include "message/field.h"

#include <xxhash.h>

enum {
    FORMAT = 1,
    END = -1,
    KEPT_FLAGS = NODE_PAIRED | NODE_BARE | NODE_IMPLIED | NODE_ARRAY,
};

enum binding_mark {
    NO_BINDING,
    SAME_BINDING, /* as the last node that had one */
    NEW_BINDING,
};

static XXH64_canonical_t checksum(weir_span bytes) {
    XXH64_canonical_t sum;
    XXH64_canonicalFromHash(&sum, XXH3_64bits(bytes.data, bytes.length));
    return sum;
}

/* ---- Packing ---- */

typedef struct packer {
    const weir_message *message;
    weir_buffer *bytes;
    const name_binding *binding;
} packer;

static void pack_binding(packer *self, const name_binding *binding) {
    if (!binding || binding == self->binding) {
        weir_write_number(self->bytes, binding ? SAME_BINDING : NO_BINDING);
        return;
    }
    weir_write_number(self->bytes, NEW_BINDING);
    weir_write_span(self->bytes, binding->prefix);
    weir_write_span(self->bytes, binding->uri);
    self->binding = binding;
}

static void pack_node(packer *self, const tree_node *node) {
    weir_value value = node_value(node);
    weir_write_number(self->bytes, node->kind);
    weir_write_number(self->bytes, node->flags & KEPT_FLAGS);
    weir_write_span(self->bytes, node_name(node));
    weir_write_number(self->bytes, value.kind);
    if (value_has_span(value)) {
        weir_write_span(self->bytes, value.span);
    } else if (value.kind > WEIR_VALUE_NULL) {
        weir_write_number(self->bytes, node->integer);
    }
    weir_write_span(self->bytes, node->source ? node_source(node) : WEIR_SPAN(""));
    weir_write_number(self->bytes, node->source ? 0 : node->property_type);
    pack_binding(self, node->binding);
}

static void pack_gaps(packer *self, node_id ring) {
    for (node_id gap = 0; (gap = tree_next_gap(self->message, ring, gap));) {
        pack_node(self, tree_view(self->message, gap));
    }
}

static void pack_tree(packer *self, node_id top) {
    for (tree_walk walk = {.message = self->message, .top = top}; tree_walk_next(&walk);) {
        if (walk.leaving) {
            pack_gaps(self, walk.node->tail);
            weir_write_number(self->bytes, END);
            continue;
        }
        if (walk.id != top) {
            pack_gaps(self, walk.node->lead);
            pack_node(self, walk.node);
        }
        for (node_id id = walk.node->attributes; id; id = tree_view(self->message, id)->next) {
            pack_node(self, tree_view(self->message, id));
        }
    }
}

bool weir_message_pack_local(weir_message *message, weir_buffer *bytes, weir_error *error) {
    const tree_node *top = tree_view(message, message->local);
    static const node_id none[TRANSPORT_COUNT];
    if (!top->first && !top->attributes && memcmp(message->transports, none, sizeof none) == 0) {
        return true;
    }
    XXH64_canonical_t sum = {0};
    weir_write_number(bytes, FORMAT);
    weir_buffer_append(bytes, &sum, sizeof sum);
    size_t start = bytes->length;
    packer self = {.message = message, .bytes = bytes};
    pack_tree(&self, message->local);
    for (transport_id each = 0; each < TRANSPORT_COUNT; each++) {
        if (message->transports[each]) {
            weir_write_number(bytes, each);
            pack_tree(&self, message->transports[each]);
        }
    }
    if (!weir_buffer_check(bytes, error)) {
        return false;
    }
    sum = checksum(weir_span_after(weir_buffer_span(bytes), start));
    memcpy(bytes->data + start - sizeof sum, &sum, sizeof sum);
    return true;
}

/* ---- Unpacking ---- */

typedef struct unpacker {
    weir_reader reader; /* over a copy in the heap, which the nodes borrow from */
    message_heap *heap;
    weir_error *error;
    const name_binding *binding;
    node_id open;
    node_id gaps;            /* those that wait for the next element or END */
    node_id *attribute_link; /* where the open element's next attribute goes; NULL once too late */
} unpacker;

static bool fail_damaged(weir_error *error) {
    return weir_fail(error, WEIR_ERROR_PARSE, "the stored copy of Local is damaged");
}

static int64_t read_in_range(weir_reader *reader, int64_t lowest, int64_t highest) {
    int64_t number = weir_read_number(reader);
    reader->damaged |= number < lowest || number > highest;
    return reader->damaged ? 0 : number;
}

static weir_value read_value(weir_reader *reader) {
    weir_value value = {.kind = (weir_value_kind)read_in_range(reader, 0, WEIR_VALUE_BYTES)};
    if (value_has_span(value)) {
        value.span = weir_read_span(reader);
    } else if (value.kind == WEIR_VALUE_INTEGER) {
        value.integer = weir_read_number(reader);
    } else if (value.kind == WEIR_VALUE_BOOLEAN) {
        value.boolean = weir_read_number(reader) != 0;
    }
    return value;
}

static bool read_binding(unpacker *self, tree_node *node) {
    int64_t mark = read_in_range(&self->reader, NO_BINDING, NEW_BINDING);
    if (mark == NEW_BINDING) {
        name_binding *binding = weir_heap_allocate(self->heap, sizeof *binding, self->error);
        if (!binding) {
            return false;
        }
        binding->prefix = weir_read_span(&self->reader);
        binding->uri = weir_read_span(&self->reader);
        self->binding = binding;
    }
    node->binding = mark == NO_BINDING ? NULL : self->binding;
    return true;
}

static bool read_node(unpacker *self, tree_node *node) {
    weir_reader *reader = &self->reader;
    node->flags = (uint8_t)(weir_read_number(reader) & KEPT_FLAGS);
    weir_span name = weir_read_span(reader);
    node_set_name(node, name);
    node_set_value(node, read_value(reader));
    weir_span source = weir_read_span(reader);
    node->property_type = (int32_t)read_in_range(reader, INT32_MIN, INT32_MAX);
    if (source.length > 0) {
        node_set_source(node, source);
    }
    if (!read_binding(self, node)) {
        return false;
    }
    bool is_sound = !reader->damaged && name.length <= WEIR_MAX_NAME_LENGTH &&
                    (node->kind != NODE_ATTRIBUTE || name.length > 0) &&
                    (node->kind != NODE_DECLARATION || node->binding);
    return is_sound || fail_damaged(self->error);
}

static bool unpack_gap(unpacker *self) {
    self->attribute_link = NULL;
    tree_node *gap = weir_tree_add_gap(self->heap, &self->gaps, self->error);
    return gap && read_node(self, gap);
}

static bool unpack_node(unpacker *self, node_kind kind) {
    node_pool *pool = self->heap->pool;
    const tree_node *parent = pool_node(pool, self->open);
    if (kind == NODE_ELEMENT ? parent->depth >= WEIR_MAX_TREE_DEPTH : !self->attribute_link) {
        return fail_damaged(self->error);
    }
    tree_node read = {.kind = (uint8_t)kind};
    node_id id = read_node(self, &read) ? heap_add_node(self->heap, &read, self->error) : 0;
    if (!id) {
        return false;
    }
    tree_node *node = pool_node(pool, id);
    if (kind == NODE_ELEMENT) {
        tree_adopt(pool, pool_place(pool, self->open), pool_place(pool, id));
        node->lead = self->gaps;
        self->gaps = 0;
        self->open = id;
        self->attribute_link = &node->attributes;
    } else {
        node_inherit(node, self->open, parent);
        *self->attribute_link = id;
        self->attribute_link = &node->next;
    }
    return true;
}

static bool unpack_tree(unpacker *self) {
    self->attribute_link = &pool_node(self->heap->pool, self->open)->attributes;
    while (self->open) {
        int64_t kind = read_in_range(&self->reader, END, NODE_ORIGIN);
        if (kind == NODE_TOP) {
            return fail_damaged(self->error);
        }
        if (kind == END) {
            tree_node *element = pool_node(self->heap->pool, self->open);
            element->tail = self->gaps;
            self->gaps = 0;
            self->open = element->parent;
            self->attribute_link = NULL;
        } else if (!(kind == NODE_GAP ? unpack_gap(self) : unpack_node(self, (node_kind)kind))) {
            return false;
        }
    }
    return true;
}

static bool unpack_transports(unpacker *self, node_id transports[TRANSPORT_COUNT]) {
    while (self->reader.rest.length > 0) {
        transport_id each = (transport_id)read_in_range(&self->reader, 0, TRANSPORT_COUNT - 1);
        self->open = transports[each] = weir_transport_new(self->heap, each, self->error);
        if (!self->open || !unpack_tree(self)) {
            return false;
        }
    }
    return true;
}

/* Leaves the reader at the first node. */
static bool check_header(weir_reader *reader, weir_error *error) {
    int64_t format = weir_read_number(reader);
    if (format > FORMAT) {
        return weir_fail(error, WEIR_ERROR_PARSE,
                         "the stored copy of Local is damaged, or is from a newer version of Weir");
    }
    const char *stored = reader->rest.data;
    if (format != FORMAT || reader->rest.length < sizeof(XXH64_canonical_t)) {
        return fail_damaged(error);
    }
    reader->rest = weir_span_after(reader->rest, sizeof(XXH64_canonical_t));
    XXH64_canonical_t sum = checksum(reader->rest);
    return memcmp(sum.digest, stored, sizeof sum.digest) == 0 || fail_damaged(error);
}

bool weir_message_unpack_local(weir_message *message, weir_span bytes, weir_error *error) {
    if (!weir_version_check_editable(message, error)) {
        return false;
    }
    node_id top = weir_tree_add_top(&message->heap, WEIR_SPAN("Local"), 0, error);
    unpacker self = {.reader.rest = bytes, .heap = &message->heap, .error = error, .open = top};
    node_id transports[TRANSPORT_COUNT] = {0};
    bool ok =
        top && (bytes.length == 0 || (check_header(&self.reader, error) &&
                                      weir_heap_keep(self.heap, &self.reader.rest, error) &&
                                      unpack_tree(&self) && unpack_transports(&self, transports)));
    if (ok) {
        message->local = top;
        memcpy(message->transports, transports, sizeof transports);
    }
    return ok;
}
