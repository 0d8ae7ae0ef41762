#include "message/tree.h"

#include "message/siblings.h"

typedef struct revision_entry {
    node_id original;
    node_id revision;
    struct revision_entry *older;
} revision_entry;

/* An ancestor's revision is older than its descendant's, so the first that is visible is right. */
node_id weir_tree_visible(const weir_message *message, node_id id) {
    const node_pool *pool = &message->workspace->pool;
    for (node_id at = pool_node(pool, id)->revision; at; at = pool_node(pool, at)->revision) {
        const weir_message *owner = pool_owner(pool, at);
        if (owner == message || weir_version_descends(message, owner)) {
            return at;
        }
    }
    return id;
}

void weir_tree_drop_revisions(weir_message *message) {
    const node_pool *pool = &message->workspace->pool;
    for (; message->revisions; message->revisions = message->revisions->older) {
        const revision_entry *entry = message->revisions;
        tree_node *newer = pool_node(pool, entry->original);
        while (newer->revision != entry->revision) {
            newer = pool_node(pool, newer->revision);
        }
        newer->revision = pool_node(pool, entry->revision)->revision;
    }
}

node_id weir_tree_add_top(message_heap *heap, weir_span name, uint8_t flags, weir_error *error) {
    node_id id = heap_add_node(heap, &weir_blank_node, error);
    if (id) {
        tree_node *top = pool_node(heap->pool, id);
        top->kind = NODE_TOP;
        top->domain = DOMAIN_FREE;
        top->flags = flags;
        node_set_name(top, name);
    }
    return id;
}

/* Joins two rings, given their last gaps. The second's last is the last of the whole. */
static void join_rings(tree_node *front, tree_node *back) {
    node_id first = front->next;
    front->next = back->next;
    back->next = first;
}

tree_node *weir_tree_add_gap(message_heap *heap, node_id *ring, weir_error *error) {
    placed_node gap = heap_new_node(heap, &weir_blank_node, error);
    if (!gap.id) {
        return NULL;
    }
    gap.node->kind = NODE_GAP;
    gap.node->next = gap.id;
    if (*ring) {
        join_rings(pool_node(heap->pool, *ring), gap.node);
    }
    *ring = gap.id;
    return gap.node;
}

bool weir_editor_open(tree_editor *editor, weir_message *message, node_id id, weir_error *error) {
    bool shared = tree_view(message, id)->flags & NODE_SHARED;
    *editor = (tree_editor){
        .message = message,
        .heap = shared ? &message->first->environment_heap : &message->heap,
        .error = error,
    };
    return shared || weir_version_check_editable(message, error);
}

/* The version's own copy of a node, or NULL. */
static tree_node *revise(tree_editor *editor, node_id id) {
    message_heap *heap = editor->heap;
    node_id visible = weir_tree_visible(editor->message, id);
    if (pool_owner(heap->pool, visible) == heap->owner) {
        return pool_node(heap->pool, visible);
    }
    revision_entry *entry = weir_heap_allocate(heap, sizeof *entry, editor->error);
    node_id copy = entry ? heap_add_node(heap, pool_node(heap->pool, visible), editor->error) : 0;
    if (!copy) {
        return NULL;
    }
    tree_node *original = pool_node(heap->pool, id);
    tree_node *revision = pool_node(heap->pool, copy);
    revision->revision = original->revision;
    original->revision = copy;
    *entry = (revision_entry){.original = id, .revision = copy, .older = heap->owner->revisions};
    heap->owner->revisions = entry;
    return revision;
}

/* Gives NULL for no node, and succeeds. */
static bool revise_any(tree_editor *editor, node_id id, tree_node **node) {
    *node = id ? revise(editor, id) : NULL;
    return *node || !id;
}

static void note_edit(part_slot *slot, node_id top) {
    if (slot->part && slot->part->top == top) {
        weir_slot_assign(slot, slot->part);
    }
}

/* The node or its nearest ancestor that is no deeper than `depth`, or 0. */
static node_id rise_to(const weir_message *message, node_id id, size_t depth) {
    for (const tree_node *node; id && (node = tree_view(message, id))->depth > depth;) {
        id = node->parent;
    }
    return id;
}

/* Takes the sources off a node and its ancestors, and makes it the last edit. */
static bool drop_sources(tree_editor *editor, node_id id, last_edit *last) {
    node_id edited = last->id;
    node_id top = id;
    for (node_id at = id; at;) {
        const tree_node *node = tree_view(editor->message, at);
        edited = rise_to(editor->message, edited, node->depth);
        if (at == edited) {
            top = last->top;
            break;
        }
        if (node->source) {
            tree_node *changed = revise(editor, at);
            if (!changed) {
                return false;
            }
            node_set_source(changed, (weir_span){0});
        }
        top = at;
        at = node->parent;
    }
    *last = (last_edit){id, top};
    return true;
}

tree_node *weir_tree_touch(tree_editor *editor, node_id id) {
    weir_message *message = editor->message;
    last_edit *last = &message->last_edits[pool_node(editor->heap->pool, id)->domain];
    if (!drop_sources(editor, id, last)) {
        return NULL;
    }
    note_edit(&message->body, last->top);
    note_edit(&message->properties, last->top);
    message->joined_top = 0;
    return revise(editor, id);
}

void weir_tree_restore_source(weir_message *message, tree_node *top, weir_span source) {
    node_set_source(top, source);
    message->last_edits[top->domain].id = 0;
}

/* What in the list of attributes comes before `id`, or before the end given 0. */
static bool find_attribute_before(const weir_message *message, const tree_node *parent, node_id id,
                                  node_id *before) {
    *before = 0;
    node_id at = parent->attributes;
    for (; at && at != id; at = tree_view(message, at)->next) {
        *before = at;
    }
    return at == id;
}

static bool insert_attribute(tree_editor *editor, tree_node *parent, node_id id) {
    node_id last_id;
    tree_node *last;
    find_attribute_before(editor->message, parent, 0, &last_id);
    if (!revise_any(editor, last_id, &last)) {
        return false;
    }
    *(last ? &last->next : &parent->attributes) = id;
    weir_siblings_added(editor->message, parent, id);
    return true;
}

/* Before an element has its first child, its value becomes a gap. */
static bool move_value_to_gap(tree_editor *editor, tree_node *node) {
    if (node_value_is_empty(node)) {
        return true;
    }
    if (!node->tail) {
        tree_node *gap = weir_tree_add_gap(editor->heap, &node->tail, editor->error);
        if (!gap) {
            return false;
        }
        node_share_value(gap, node);
    }
    node_set_span(node, WEIR_VALUE_TEXT, WEIR_SPAN(""));
    return true;
}

static bool insert_element(tree_editor *editor, tree_node *parent, node_id after, node_id id) {
    tree_node *node = pool_node(editor->heap->pool, id);
    node->previous = after ? after : parent->last;
    node->next = after ? tree_view(editor->message, after)->next : 0;
    tree_node *previous;
    tree_node *next;
    if (!revise_any(editor, node->previous, &previous) || !revise_any(editor, node->next, &next) ||
        !move_value_to_gap(editor, parent)) {
        return false;
    }
    if (!after) {
        node->lead = parent->tail;
        parent->tail = 0;
    }
    *(previous ? &previous->next : &parent->first) = id;
    *(next ? &next->previous : &parent->last) = id;
    parent->item_count += node_is_array(parent);
    weir_siblings_added(editor->message, parent, id);
    return true;
}

bool weir_tree_insert(tree_editor *editor, node_id parent_id, node_id after, node_id id) {
    tree_node *parent = weir_tree_touch(editor, parent_id);
    if (!parent) {
        return false;
    }
    tree_node *node = pool_node(editor->heap->pool, id);
    node_inherit(node, parent_id, parent);
    return node->kind == NODE_ELEMENT ? insert_element(editor, parent, after, id)
                                      : insert_attribute(editor, parent, id);
}

static bool remove_attribute(tree_editor *editor, const tree_node *node, node_id id) {
    node_id before_id;
    if (!find_attribute_before(editor->message, tree_view(editor->message, node->parent), id,
                               &before_id)) {
        return true;
    }
    tree_node *parent = weir_tree_touch(editor, node->parent);
    tree_node *before;
    if (!parent || !revise_any(editor, before_id, &before)) {
        return false;
    }
    weir_siblings_removing(editor->message, parent, id);
    *(before ? &before->next : &parent->attributes) = node->next;
    return true;
}

/* The value that the gaps of two rings spell; unchanged if there are none. */
static bool gather_gaps(tree_editor *editor, node_id front, node_id back, weir_value *value) {
    const weir_message *message = editor->message;
    const node_id rings[] = {front, back};
    weir_buffer text = {0};
    size_t count = 0;
    for (size_t i = 0; i < WEIR_COUNT(rings); i++) {
        for (node_id gap = 0; (gap = tree_next_gap(message, rings[i], gap)); count++) {
            *value = node_value(tree_view(message, gap));
            weir_value_format(&text, *value);
        }
    }
    bool ok = true;
    if (count > 1) {
        *value = weir_text_value(weir_buffer_span(&text));
        ok = weir_buffer_check(&text, editor->error) &&
             weir_heap_keep_value(editor->heap, value, editor->error);
    }
    weir_buffer_free(&text);
    return ok;
}

/* Puts a ring of gaps before those of another, which may be empty. */
static bool prepend_gaps(tree_editor *editor, node_id gaps, node_id *ring) {
    if (!gaps || !*ring) {
        *ring = gaps ? gaps : *ring;
        return true;
    }
    tree_node *front = revise(editor, gaps);
    tree_node *back = front ? revise(editor, *ring) : NULL;
    if (back) {
        join_rings(front, back);
    }
    return back != NULL;
}

/* The element keeps its own links, so that a loop can go on from it. */
static bool remove_element(tree_editor *editor, node_id parent_id, node_id id) {
    tree_node *parent = weir_tree_touch(editor, parent_id);
    tree_node *node = parent ? revise(editor, id) : NULL;
    tree_node *previous;
    tree_node *next;
    if (!node || !revise_any(editor, node->previous, &previous) ||
        !revise_any(editor, node->next, &next)) {
        return false;
    }
    weir_value value = node_value(parent);
    bool leaves_leaf = !previous && !next && parent->kind == NODE_ELEMENT;
    if ((leaves_leaf && !gather_gaps(editor, node->lead, parent->tail, &value)) ||
        !prepend_gaps(editor, node->lead, next ? &next->lead : &parent->tail)) {
        return false;
    }
    weir_siblings_removing(editor->message, parent, id);
    *(previous ? &previous->next : &parent->first) = node->next;
    *(next ? &next->previous : &parent->last) = node->previous;
    node_set_value(parent, value);
    parent->item_count -= node_is_array(parent);
    node->lead = 0;
    node->flags |= NODE_REMOVED;
    return true;
}

bool weir_tree_remove(tree_editor *editor, node_id id) {
    const tree_node *node = tree_view(editor->message, id);
    if (node->kind == NODE_ATTRIBUTE) {
        return remove_attribute(editor, node, id);
    }
    bool gone = (node->flags & NODE_REMOVED) ||
                node->parent_era != tree_view(editor->message, node->parent)->era;
    return gone || remove_element(editor, node->parent, id);
}

tree_node *weir_tree_empty(tree_editor *editor, node_id id) {
    tree_node *node = weir_tree_touch(editor, id);
    if (node) {
        node->first = 0;
        node->last = 0;
        node->tail = 0;
        node->era++;
        node->stamp = ++editor->heap->pool->stamp;
        node->property_type = 0;
        node->flags &= (uint8_t) ~(NODE_ENCODED | NODE_ARRAY);
    }
    return node;
}
