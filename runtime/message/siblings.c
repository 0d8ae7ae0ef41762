/* A narrow parent is searched in order, and a wide one through an index. If memory for an index
 * runs out, the search goes on in order. */
#include "message/siblings.h"

#include "message/sibling_index.h"
#include "message/tree.h"

enum {
    NARROW = 128
};

/* The nearest match from a node on, in one direction, looking no further than `end`. */
static node_id seek(const weir_message *message, node_id id, node_id end, bool forward,
                    const name_selector *selector) {
    while (id) {
        const tree_node *node = tree_view(message, id);
        if (selector_matches(selector, node) && !(node->flags & NODE_REMOVED)) {
            return id;
        }
        id = id == end ? 0 : forward ? node->next : node->previous;
    }
    return 0;
}

/* The next match before or after one of the group. */
static node_id step(const weir_message *message, const namesakes *group, node_id id, bool forward,
                    const name_selector *selector) {
    node_id end = forward ? group->last : group->first;
    const tree_node *node = tree_view(message, id);
    return id == end ? 0
                     : seek(message, forward ? node->next : node->previous, end, forward, selector);
}

static bool cursor_helps(const weir_message *message, const namesakes *group,
                         const name_selector *selector, size_t position) {
    return group->cursor && group->cursor_is_qualified == selector->is_qualified &&
           position > group->cursor_position / 2 &&
           selector_matches(selector, tree_view(message, group->cursor));
}

static node_id find_in_order(const weir_message *message, node_id first,
                             const name_selector *selector, size_t position) {
    node_id id = weir_siblings_from(message, first, selector);
    while (id && --position > 0) {
        id = weir_siblings_from(message, tree_view(message, id)->next, selector);
    }
    return id;
}

/* Goes from the cursor or the first, whichever is nearer, and counts its steps. */
static node_id walk_to(const weir_message *message, const namesakes *group,
                       const name_selector *selector, size_t position, size_t *steps) {
    bool resumes = cursor_helps(message, group, selector, position);
    node_id id = resumes ? group->cursor : seek(message, group->first, group->last, true, selector);
    size_t at = resumes ? group->cursor_position : 1;
    for (; id && at != position; ++*steps) {
        bool forward = at < position;
        id = step(message, group, id, forward, selector);
        at = forward ? at + 1 : at - 1;
    }
    return id;
}

static void list_positions(const weir_message *message, const namesakes *group,
                           const name_selector *selector, position_table *table) {
    weir_buffer_clear(&table->ids);
    for (node_id id = seek(message, group->first, group->last, true, selector); id;
         id = step(message, group, id, true, selector)) {
        weir_buffer_append(&table->ids, &id, sizeof id);
    }
    table->is_qualified = selector->is_qualified;
    table->steps = 0;
}

/* Positions are listed once searches have taken more steps than the listing will. */
static node_id find_position(const weir_message *message, const sibling_index *index,
                             namesakes *group, const name_selector *selector, size_t position) {
    position_table *table = weir_index_positions(index, group);
    const node_id *ids = (const node_id *)(const void *)table->ids.data;
    size_t count = table->ids.failed ? 0 : table->ids.length / sizeof *ids;
    if (count > 0 && table->is_qualified == selector->is_qualified &&
        selector_matches(selector, tree_view(message, ids[0]))) {
        return position <= count ? ids[position - 1] : 0;
    }
    node_id id = walk_to(message, group, selector, position, &table->steps);
    if (table->steps > weir_index_width(index)) {
        list_positions(message, group, selector, table);
    }
    return id;
}

static node_id find_indexed(const weir_message *message, const sibling_index *index,
                            const name_selector *selector, size_t position) {
    namesakes *group = weir_index_namesakes(index, selector);
    if (!group) {
        return 0;
    }
    if (selector->is_attribute) {
        return find_in_order(message, group->first, selector, position);
    }
    node_id id = find_position(message, index, group, selector, position);
    if (id && (position > 1 || !group->cursor)) {
        group->cursor = id;
        group->cursor_position = position;
        group->cursor_is_qualified = selector->is_qualified;
    }
    return id;
}

node_id weir_siblings_at(weir_message *message, const tree_node *parent,
                         const name_selector *selector, size_t position) {
    node_id id = selector->is_attribute ? parent->attributes : parent->first;
    if (!id || position == 0) {
        return 0;
    }
    sibling_index *index = weir_index_find(message->workspace, parent);
    size_t remaining = position;
    for (size_t steps = 1; id && !index; steps++) {
        const tree_node *node = tree_view(message, id);
        if (selector_matches(selector, node) && --remaining == 0) {
            return id;
        }
        id = node->next;
        if (steps == NARROW) {
            index = weir_index_build(message, parent);
        }
    }
    return index ? find_indexed(message, index, selector, position) : 0;
}

node_id weir_siblings_last(weir_message *message, const tree_node *parent,
                           const name_selector *selector) {
    node_id id = parent->last;
    sibling_index *index = id ? weir_index_find(message->workspace, parent) : NULL;
    for (size_t steps = 1; id && !index; steps++) {
        const tree_node *node = tree_view(message, id);
        if (selector_matches(selector, node)) {
            return id;
        }
        id = node->previous;
        if (steps == NARROW) {
            index = weir_index_build(message, parent);
        }
    }
    const namesakes *group = index ? weir_index_namesakes(index, selector) : NULL;
    return group ? seek(message, group->last, group->first, false, selector) : 0;
}

static const sibling_index *index_if_wide(weir_message *message, const tree_node *parent) {
    const sibling_index *index = weir_index_find(message->workspace, parent);
    node_id id = index ? 0 : parent->first;
    for (size_t steps = 0; id && steps < NARROW; steps++) {
        id = tree_view(message, id)->next;
    }
    return id ? weir_index_build(message, parent) : index;
}

size_t weir_siblings_count(weir_message *message, const tree_node *parent,
                           const name_selector *selector) {
    const sibling_index *index = selector->is_attribute ? NULL : index_if_wide(message, parent);
    const namesakes *group = index ? weir_index_namesakes(index, selector) : NULL;
    if (group && group->first && !(group->is_mixed && selector->is_qualified)) {
        return selector_matches(selector, tree_view(message, group->first)) ? group->count : 0;
    }
    size_t count = 0;
    node_id id = selector->is_attribute ? parent->attributes : parent->first;
    for (; (id = weir_siblings_from(message, id, selector)); id = tree_view(message, id)->next) {
        count++;
    }
    return count;
}

node_id weir_siblings_from(const weir_message *message, node_id id, const name_selector *selector) {
    return seek(message, id, 0, true, selector);
}

void weir_siblings_added(weir_message *message, tree_node *parent, node_id id) {
    const tree_node *child = tree_view(message, id);
    namesakes *group = weir_index_restamp(message, parent, child);
    if (!group) {
        return;
    }
    weir_index_join(message, group, id);
    if (!child->next || child->previous == group->last) {
        group->last = id;
    } else if (!group->cursor_is_qualified) {
        group->cursor = 0; /* it went after the last of its namespace, among other namesakes */
    }
}

void weir_siblings_removing(weir_message *message, tree_node *parent, node_id id) {
    const tree_node *child = tree_view(message, id);
    namesakes *group = weir_index_restamp(message, parent, child);
    if (!group) {
        return;
    }
    name_selector any = {.local = node_local_name(child),
                         .is_attribute = child->kind == NODE_ATTRIBUTE};
    if (any.is_attribute) {
        group->first =
            group->first == id ? weir_siblings_from(message, child->next, &any) : group->first;
        return;
    }
    group->count--;
    if (group->cursor == id) {
        name_selector counted = any;
        counted.is_qualified = group->cursor_is_qualified;
        counted.binding.uri = node_uri(child);
        group->cursor = step(message, group, id, false, &counted);
        group->cursor_position--;
    } else if (group->last != id) {
        group->cursor = 0;
    }
    node_id first = group->first == id ? step(message, group, id, true, &any) : group->first;
    group->last = group->last == id ? step(message, group, id, false, &any) : group->last;
    group->first = first;
}
