#include "message/clone.h"

typedef struct cloner {
    tree_editor editor;
    node_id target;
    node_id holder; /* stands in for the target until the copy is whole */
    const weir_domain *domain;
    const weir_message *source;
    bool borrows;       /* the source's bytes outlive the target */
    bool same_domain;   /* so its values need no check */
    bool keeps_sources; /* a whole document is copied, so its elements are spelled as before */
    const name_binding *last_binding;
    const name_binding *last_binding_kept;
} cloner;

static tree_node *new_node(const cloner *copy, node_id id) {
    return pool_node(copy->editor.heap->pool, id);
}

static bool keep_bytes(cloner *copy, weir_span *bytes) {
    return copy->borrows || weir_heap_keep(copy->editor.heap, bytes, copy->editor.error);
}

static bool keep_binding(cloner *copy, const name_binding **binding) {
    if (copy->borrows || !*binding) {
        return true;
    }
    if (*binding != copy->last_binding) {
        copy->last_binding = copy->last_binding_kept = *binding;
        if (!weir_heap_keep_binding(copy->editor.heap, &copy->last_binding_kept,
                                    copy->editor.error)) {
            return false;
        }
    }
    *binding = copy->last_binding_kept;
    return true;
}

static bool clone_value(cloner *copy, const tree_node *from, tree_node *to) {
    to->property_type = from->source || from->kind != NODE_ELEMENT ? 0 : from->property_type;
    bool needs_check = !copy->same_domain && copy->domain->admit_value;
    if (copy->borrows && !needs_check) {
        node_share_value(to, from);
        return true;
    }
    tree_editor *editor = &copy->editor;
    weir_value value = node_value(from);
    if (needs_check && !copy->domain->admit_value(editor->message, &value, editor->error)) {
        return false;
    }
    bool respelled = value.kind != from->value_kind;
    if ((respelled || !copy->borrows) &&
        !weir_heap_keep_value(editor->heap, &value, editor->error)) {
        return false;
    }
    node_set_value(to, value);
    return true;
}

/* Fills in all of a blank node but its links. */
static bool clone_node(cloner *copy, const tree_node *from, tree_node *to) {
    to->kind = from->kind;
    to->flags = from->flags & (NODE_PAIRED | NODE_IMPLIED);
    to->binding = copy->domain->has_markup ? from->binding : NULL;
    weir_span name = node_name(from);
    if (!keep_bytes(copy, &name) || !keep_binding(copy, &to->binding) ||
        !clone_value(copy, from, to)) {
        return false;
    }
    node_set_name(to, name);
    if (from->source && (from->kind != NODE_ELEMENT || copy->keeps_sources)) {
        weir_span source = node_source(from);
        if (!keep_bytes(copy, &source)) {
            return false;
        }
        node_set_source(to, source);
    }
    return true;
}

/* A copy of one node, without links; or 0. */
static node_id add_clone(cloner *copy, const tree_node *from) {
    node_id id = heap_add_node(copy->editor.heap, &weir_blank_node, copy->editor.error);
    return id && clone_node(copy, from, new_node(copy, id)) ? id : 0;
}

static bool is_blank(weir_value value) {
    return value_is_empty(value) ||
           (value.kind == WEIR_VALUE_TEXT && weir_span_trim(value.span).length == 0);
}

static bool fail_text(cloner *copy) {
    return weir_fail(copy->editor.error, WEIR_ERROR_PATH, "this holds fields, not text");
}

/* `parent` is the new node that the gaps lie in. A top holds none but a document's own. */
static bool clone_gaps(cloner *copy, const tree_node *parent, node_id ring, node_id *new_ring) {
    for (node_id id = 0; (id = tree_next_gap(copy->source, ring, id));) {
        const tree_node *from = tree_view(copy->source, id);
        if (parent->kind == NODE_TOP && !(from->flags & NODE_PROLOG)) {
            if (!is_blank(node_value(from))) {
                return fail_text(copy);
            }
            continue;
        }
        tree_node *gap = weir_tree_add_gap(copy->editor.heap, new_ring, copy->editor.error);
        if (!gap || !clone_node(copy, from, gap)) {
            return false;
        }
    }
    return true;
}

static bool admit(cloner *copy, node_id parent, const tree_node *child) {
    weir_field field = {copy->editor.message, parent};
    return weir_field_admit_child(field, child, copy->editor.error);
}

static bool clone_attributes(cloner *copy, const tree_node *from, node_id id) {
    tree_node *element = new_node(copy, id);
    node_id *link = &element->attributes;
    for (node_id at = copy->domain->has_markup ? from->attributes : 0; at; at = from->next) {
        from = tree_view(copy->source, at);
        if (from->kind == NODE_ORIGIN && (id == copy->holder || copy->domain->id != DOMAIN_FREE)) {
            continue;
        }
        node_id added = add_clone(copy, from);
        if (!added || (from->kind == NODE_ATTRIBUTE && !admit(copy, id, new_node(copy, added)))) {
            return false;
        }
        node_inherit(new_node(copy, added), id, element);
        *link = added;
        link = &new_node(copy, added)->next;
    }
    return true;
}

/* The new last child, without children of its own; or 0. */
static node_id clone_element(cloner *copy, node_id parent, const tree_node *from) {
    node_id id = add_clone(copy, from);
    if (!id || !admit(copy, parent, new_node(copy, id)) ||
        !clone_gaps(copy, new_node(copy, parent), from->lead, &new_node(copy, id)->lead)) {
        weir_error_prefix(copy->editor.error, "copying '%.*s'", WEIR_SPAN_ARGS(node_name(from)));
        return 0;
    }
    tree_adopt(copy->editor.heap->pool, parent, id);
    return clone_attributes(copy, from, id) ? id : 0;
}

static bool clone_descendants(cloner *copy, node_id source) {
    node_id at = copy->holder;
    for (tree_walk walk = {.message = copy->source, .top = source}; tree_walk_next(&walk);) {
        if (walk.leaving) {
            tree_node *element = new_node(copy, at);
            if (!clone_gaps(copy, element, walk.node->tail, &element->tail)) {
                return false;
            }
            at = element->parent;
        } else if (walk.id != source && !(at = clone_element(copy, at, walk.node))) {
            return false;
        }
    }
    return true;
}

/* The element that a node is a copy of, which is itself unless it notes another. */
static const tree_node *origin_of(const weir_message *message, const tree_node *element) {
    const tree_node *node = element;
    for (node_id id = element->attributes; id; id = node->next) {
        node = tree_view(message, id);
        if (node->kind == NODE_ORIGIN) {
            return node;
        }
    }
    return element;
}

/* A target that was made under the source's own name is that element, namespace and all. A free
 * tree notes the name, so that this also holds after a stay there under another. */
static bool carry_namespace(cloner *copy, const tree_node *from) {
    tree_node *holder = new_node(copy, copy->holder);
    if (from->kind != NODE_ELEMENT || !node_domain(from)->has_markup || !copy->domain->has_markup) {
        return true;
    }
    const tree_node *origin = origin_of(copy->source, from);
    if (!weir_span_equal(node_name(origin), node_name(holder))) {
        origin = weir_span_equal(node_name(from), node_name(holder)) ? from : origin;
    }
    if (weir_span_equal(node_name(origin), node_name(holder))) {
        bool adopts =
            (holder->flags & NODE_BARE) && (origin->binding || from->domain != DOMAIN_FREE);
        holder->binding = adopts ? origin->binding : holder->binding;
        return !adopts || keep_binding(copy, &holder->binding);
    }
    if (copy->domain->id != DOMAIN_FREE || !origin->binding) {
        return true;
    }
    tree_node name = {.kind = NODE_ORIGIN, .binding = origin->binding};
    node_set_name(&name, node_name(origin));
    node_id note = add_clone(copy, &name);
    if (note) {
        new_node(copy, note)->next = holder->attributes;
        holder->attributes = note;
    }
    return note != 0;
}

static bool start(cloner *copy, weir_field target, weir_error *error) {
    const tree_node *node = field_node(target);
    *copy = (cloner){.target = (node_id)target.id, .domain = node_domain(node)};
    if (!weir_editor_open(&copy->editor, target.message, copy->target, error)) {
        return false;
    }
    tree_node holder = {
        .kind = node->kind,
        .flags = node->flags & (uint8_t)~NODE_ENCODED,
        .depth = node->depth,
        .domain = node->domain,
        .binding = node->binding,
    };
    node_set_name(&holder, node_name(node));
    if (node->kind != NODE_TOP) {
        node_set_value(&holder, copy->domain->blank);
    }
    copy->holder = heap_add_node(copy->editor.heap, &holder, error);
    return copy->holder != 0;
}

static void move_list(cloner *copy, node_id first, const tree_node *target) {
    for (node_id id = first; id; id = new_node(copy, id)->next) {
        node_inherit(new_node(copy, id), copy->target, target);
    }
}

/* A target that moves to another namespace changes what its siblings' positions mean. */
static bool restamp_if_moved(cloner *copy, const tree_node *holder) {
    const tree_node *target = tree_view(copy->editor.message, copy->target);
    if (weir_span_equal(node_uri(target), node_uri(holder))) {
        return true;
    }
    tree_node *parent = weir_tree_touch(&copy->editor, target->parent);
    if (parent) {
        parent->stamp = ++copy->editor.heap->pool->stamp;
    }
    return parent != NULL;
}

static bool finish(cloner *copy) {
    const tree_node *holder = new_node(copy, copy->holder);
    tree_node *target =
        restamp_if_moved(copy, holder) ? weir_tree_empty(&copy->editor, copy->target) : NULL;
    if (!target) {
        return false;
    }
    target->first = holder->first;
    target->last = holder->last;
    target->tail = holder->tail;
    target->attributes = holder->attributes;
    target->flags = holder->flags;
    target->binding = holder->binding;
    target->property_type = holder->property_type;
    node_set_value(target, node_value(holder));
    move_list(copy, target->first, target);
    move_list(copy, target->attributes, target);
    return true;
}

static bool clone_own_value(cloner *copy, const tree_node *from) {
    tree_node *holder = new_node(copy, copy->holder);
    if (holder->kind == NODE_TOP) {
        return is_blank(node_value(from)) || fail_text(copy);
    }
    holder->flags = (uint8_t)((holder->flags & ~NODE_PAIRED) | (from->flags & NODE_PAIRED));
    return from->kind == NODE_TOP || clone_value(copy, from, holder);
}

bool weir_clone_content(weir_field target, weir_field source, weir_error *error) {
    const tree_node *from = field_node(source);
    cloner copy;
    if (!start(&copy, target, error)) {
        return false;
    }
    copy.source = source.message;
    copy.borrows = weir_version_descends(copy.editor.heap->owner, source.message);
    copy.same_domain = node_domain(from) == copy.domain;
    copy.keeps_sources = copy.borrows && copy.same_domain && from->kind == NODE_TOP &&
                         field_node(target)->kind == NODE_TOP;
    return clone_own_value(&copy, from) && clone_attributes(&copy, from, copy.holder) &&
           carry_namespace(&copy, from) && clone_descendants(&copy, (node_id)source.id) &&
           finish(&copy);
}

bool weir_clone_descriptor(weir_field target, const weir_descriptor *descriptor,
                           weir_error *error) {
    cloner copy;
    if (!start(&copy, target, error)) {
        return false;
    }
    weir_descriptor *kept = weir_heap_allocate(copy.editor.heap, sizeof *kept, error);
    if (!kept) {
        return false;
    }
    *kept = *descriptor;
    copy.source = target.message;
    copy.borrows = true;
    tree_node field = {.kind = NODE_ELEMENT, .binding = field_node(target)->binding};
    for (size_t i = 0; i < WEIR_DESCRIPTOR_FIELD_COUNT; i++) {
        node_set_name(&field, weir_span_of(weir_descriptor_fields[i].name));
        node_set_value(&field, weir_descriptor_get(kept, &weir_descriptor_fields[i]));
        if (!clone_element(&copy, copy.holder, &field)) {
            return false;
        }
    }
    return finish(&copy);
}
