#include "message/clone.h"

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

bool weir_clone_value(cloner *copy, const tree_node *from, tree_node *to) {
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
static bool fill_node(cloner *copy, const tree_node *from, tree_node *to) {
    to->kind = from->kind;
    to->flags = from->flags & (NODE_PAIRED | NODE_IMPLIED);
    to->binding = copy->domain->has_markup ? from->binding : NULL;
    weir_span name = node_name(from);
    if (!keep_bytes(copy, &name) || !keep_binding(copy, &to->binding) ||
        !weir_clone_value(copy, from, to)) {
        return false;
    }
    node_set_name(to, name);
    if (node_is_array(from) && copy->domain->has_arrays) {
        node_make_array(to);
    }
    to->spelling = copy->keeps_sources ? from->spelling : NULL;
    if (from->source && (from->kind != NODE_ELEMENT || copy->keeps_sources)) {
        weir_span source = node_source(from);
        if (!keep_bytes(copy, &source)) {
            return false;
        }
        node_set_source(to, source);
    }
    return true;
}

node_id weir_clone_node(cloner *copy, const tree_node *from) {
    node_id id = heap_add_node(copy->editor.heap, &weir_blank_node, copy->editor.error);
    return id && fill_node(copy, from, cloned_node(copy, id)) ? id : 0;
}

static bool fail_text(cloner *copy) {
    return weir_fail(copy->editor.error, WEIR_ERROR_PATH, "this holds fields, not text");
}

bool weir_clone_gaps(cloner *copy, const tree_node *parent, node_id ring, node_id *new_ring) {
    for (node_id id = 0; (id = tree_next_gap(copy->source, ring, id));) {
        const tree_node *from = tree_view(copy->source, id);
        if (parent->kind == NODE_TOP && !(from->flags & NODE_PROLOG)) {
            if (!value_is_blank(node_value(from))) {
                return fail_text(copy);
            }
            continue;
        }
        tree_node *gap = weir_tree_add_gap(copy->editor.heap, new_ring, copy->editor.error);
        if (!gap || !fill_node(copy, from, gap)) {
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
    tree_node *element = cloned_node(copy, id);
    node_id *link = &element->attributes;
    for (node_id at = copy->domain->has_markup ? from->attributes : 0; at; at = from->next) {
        from = tree_view(copy->source, at);
        if (from->kind == NODE_ORIGIN && (id == copy->holder || copy->domain->id != DOMAIN_FREE)) {
            continue;
        }
        node_id added = weir_clone_node(copy, from);
        if (!added ||
            (from->kind == NODE_ATTRIBUTE && !admit(copy, id, cloned_node(copy, added)))) {
            return false;
        }
        node_inherit(cloned_node(copy, added), id, element);
        *link = added;
        link = &cloned_node(copy, added)->next;
    }
    return true;
}

node_id weir_clone_element(cloner *copy, node_id parent, const tree_node *from) {
    node_id id = weir_clone_node(copy, from);
    if (!id || !admit(copy, parent, cloned_node(copy, id)) ||
        !weir_clone_gaps(copy, cloned_node(copy, parent), from->lead,
                         &cloned_node(copy, id)->lead)) {
        weir_error_prefix(copy->editor.error, "copying '%.*s'", WEIR_SPAN_ARGS(node_name(from)));
        return 0;
    }
    node_pool *pool = copy->editor.heap->pool;
    tree_adopt(pool, pool_place(pool, parent), pool_place(pool, id));
    return clone_attributes(copy, from, id) ? id : 0;
}

node_id weir_clone_add(cloner *copy, node_id parent, weir_span name, weir_value value) {
    tree_node model = {.kind = NODE_ELEMENT};
    node_set_name(&model, name);
    node_set_value(&model, value);
    return weir_clone_element(copy, parent, &model);
}

static bool keep_buffer(cloner *copy, const weir_buffer *buffer, weir_span *text) {
    *text = weir_buffer_span(buffer);
    return weir_buffer_check(buffer, copy->editor.error) &&
           weir_heap_keep(copy->editor.heap, text, copy->editor.error);
}

bool weir_clone_keep_name(cloner *copy, const weir_buffer *buffer, weir_span *name) {
    if (buffer->length >= WEIR_MAX_NAME_LENGTH) {
        return weir_fail(copy->editor.error, WEIR_ERROR_LIMIT,
                         "a name must be shorter than %d bytes", WEIR_MAX_NAME_LENGTH);
    }
    return keep_buffer(copy, buffer, name);
}

static void format_gaps(const cloner *copy, node_id ring, weir_buffer *text) {
    for (node_id gap = 0; (gap = tree_next_gap(copy->source, ring, gap));) {
        weir_value_format(text, node_value(tree_view(copy->source, gap)));
    }
}

bool weir_clone_own_text(cloner *copy, const tree_node *element, weir_value *value) {
    *value = node_value(element);
    if (!element->first) {
        return true;
    }
    weir_buffer *text = &copy->editor.message->workspace->spelling;
    weir_buffer_clear(text);
    for (node_id id = element->first; id; id = tree_view(copy->source, id)->next) {
        format_gaps(copy, tree_view(copy->source, id)->lead, text);
    }
    format_gaps(copy, element->tail, text);
    text->length = weir_span_trim(weir_buffer_span(text)).length > 0 ? text->length : 0;
    value->kind = WEIR_VALUE_TEXT;
    return keep_buffer(copy, text, &value->span);
}

static bool clone_descendants(cloner *copy, node_id source) {
    node_id at = copy->holder;
    for (tree_walk walk = {.message = copy->source, .top = source}; tree_walk_next(&walk);) {
        if (walk.leaving) {
            tree_node *element = cloned_node(copy, at);
            if (!weir_clone_gaps(copy, element, walk.node->tail, &element->tail)) {
                return false;
            }
            at = element->parent;
        } else if (walk.id != source && !(at = weir_clone_element(copy, at, walk.node))) {
            return false;
        }
    }
    return true;
}

const tree_node *weir_clone_origin(const weir_message *message, const tree_node *element) {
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
    tree_node *holder = cloned_node(copy, copy->holder);
    if (from->kind != NODE_ELEMENT || !node_domain(from)->has_markup || !copy->domain->has_markup) {
        return true;
    }
    const tree_node *origin = weir_clone_origin(copy->source, from);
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
    node_id note = weir_clone_node(copy, &name);
    if (note) {
        cloned_node(copy, note)->next = holder->attributes;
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
        .flags = node->flags & (uint8_t) ~(NODE_ENCODED | NODE_ARRAY),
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
    for (node_id id = first; id; id = cloned_node(copy, id)->next) {
        node_inherit(cloned_node(copy, id), copy->target, target);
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
    const tree_node *holder = cloned_node(copy, copy->holder);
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
    node_share_value(target, holder);
    move_list(copy, target->first, target);
    move_list(copy, target->attributes, target);
    return true;
}

static bool clone_own_value(cloner *copy, const tree_node *from) {
    tree_node *holder = cloned_node(copy, copy->holder);
    bool takes_any = holder->kind != NODE_TOP || holder->domain == DOMAIN_JSON;
    if (node_is_array(from) && takes_any && copy->domain->has_arrays) {
        node_make_array(holder);
        return true;
    }
    if (node_is_array(from) && !copy->domain->convert) {
        return weir_fail(copy->editor.error, WEIR_ERROR_PATH, "this cannot hold a list");
    }
    if (!takes_any) {
        return value_is_blank(node_value(from)) || fail_text(copy);
    }
    holder->flags = (uint8_t)((holder->flags & ~NODE_PAIRED) | (from->flags & NODE_PAIRED));
    return weir_clone_value(copy, from, holder);
}

bool weir_clone_head(cloner *copy, const tree_node *from) {
    return clone_own_value(copy, from) && clone_attributes(copy, from, copy->holder) &&
           carry_namespace(copy, from);
}

static bool clone_content(weir_field target, weir_field source, bool keeps_cells,
                          weir_error *error) {
    const tree_node *from = field_node(source);
    cloner copy;
    if (!start(&copy, target, error)) {
        return false;
    }
    bool are_tops = from->kind == NODE_TOP && field_node(target)->kind == NODE_TOP;
    copy.source = source.message;
    copy.borrows = weir_version_descends(copy.editor.heap->owner, source.message);
    copy.same_domain = node_domain(from) == copy.domain;
    copy.keeps_sources = copy.borrows && copy.same_domain && are_tops;
    copy.keeps_cells = keeps_cells;
    bool converts =
        copy.domain->convert &&
        (!copy.same_domain || (from->domain == DOMAIN_CSV && (!are_tops || keeps_cells)));
    bool ok = converts
                  ? copy.domain->convert(&copy, (node_id)source.id)
                  : weir_clone_head(&copy, from) && clone_descendants(&copy, (node_id)source.id);
    return ok && finish(&copy);
}

bool weir_clone_content(weir_field target, weir_field source, weir_error *error) {
    return clone_content(target, source, false, error);
}

bool weir_clone_rows(weir_field target, weir_field source, weir_error *error) {
    return clone_content(target, source, true, error);
}

/* A free tree that has taken one field takes any other as it is. Every MQGet comes through here. */
static bool add_descriptor_field(cloner *copy, const tree_node *field) {
    placed_node holder = pool_place(copy->editor.heap->pool, copy->holder);
    if (copy->domain->id != DOMAIN_FREE || !holder.node->first) {
        return weir_clone_element(copy, holder.id, field) != 0;
    }
    placed_node added = heap_new_node(copy->editor.heap, field, copy->editor.error);
    if (added.id) {
        tree_adopt(copy->editor.heap->pool, holder, added);
    }
    return added.id != 0;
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
        if (!add_descriptor_field(&copy, &field)) {
            return false;
        }
    }
    return finish(&copy);
}
