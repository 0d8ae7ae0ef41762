/* A narrow parent is searched in order. A wide one gets an index by name, of which the workspace
 * keeps a few. An index belongs to a stamp, which a parent renews whenever its list of children
 * changes, so versions that see the same list share an index and none can use a stale one. If
 * memory for an index runs out, the search goes on in order. */
#include "message/siblings.h"

#include "message/tree.h"

#include <stdlib.h>
#include <uthash.h>

enum {
    NARROW = 128,
    MOST_INDEXES = 8,
};

/* The children of one local name. */
typedef struct namesakes {
    node_id first; /* 0 once all are removed */
    node_id last;
    node_id cursor; /* what the last search by position found, or 0 */
    size_t cursor_position;
    bool cursor_is_qualified;
    UT_hash_handle hh;
} namesakes;

typedef struct sibling_index {
    uint32_t stamp;
    namesakes *names;
    weir_arena arena;
    struct sibling_index *next;
} sibling_index;

static void free_indexes(sibling_index **list) {
    while (*list) {
        sibling_index *index = *list;
        *list = index->next;
        HASH_CLEAR(hh, index->names);
        weir_arena_free(&index->arena);
        free(index);
    }
}

void weir_siblings_forget(weir_workspace *workspace) {
    free_indexes(&workspace->indexes);
}

static namesakes *find_namesakes(const sibling_index *index, weir_span name) {
    namesakes *found = NULL;
    HASH_FIND(hh, index->names, name.data, (unsigned)name.length, found);
    return found;
}

static namesakes *ensure_namesakes(sibling_index *index, weir_span name) {
    namesakes *group = find_namesakes(index, name);
    if (group) {
        return group;
    }
    group = weir_arena_allocate_zeroed(&index->arena, sizeof *group);
    if (group) {
        HASH_ADD_KEYPTR(hh, index->names, name.data, (unsigned)name.length, group);
    }
    return group && group->hh.tbl ? group : NULL;
}

/* The parent's index, moved to the front; or NULL. */
static sibling_index *find_index(weir_workspace *workspace, const tree_node *parent) {
    for (sibling_index **link = &workspace->indexes; *link; link = &(*link)->next) {
        sibling_index *index = *link;
        if (index->stamp == parent->stamp) {
            *link = index->next;
            index->next = workspace->indexes;
            workspace->indexes = index;
            return index;
        }
    }
    return NULL;
}

static bool fill_index(const weir_message *message, const tree_node *parent, sibling_index *index) {
    namesakes *group = NULL;
    weir_span name = {0};
    for (node_id id = parent->first; id;) {
        const tree_node *child = tree_view(message, id);
        if (!group || !weir_span_equal(name, node_name(child))) {
            name = node_name(child);
            group = ensure_namesakes(index, name);
        }
        if (!group) {
            return false;
        }
        group->first = group->first ? group->first : id;
        group->last = id;
        id = child->next;
    }
    return true;
}

static sibling_index *build_index(weir_message *message, const tree_node *parent) {
    sibling_index *index = calloc(1, sizeof *index);
    if (!index || !fill_index(message, parent, index)) {
        free_indexes(&index);
        return NULL;
    }
    index->stamp = parent->stamp;
    index->next = message->workspace->indexes;
    message->workspace->indexes = index;

    sibling_index **excess = &index->next;
    for (size_t kept = 1; *excess && kept < MOST_INDEXES; kept++) {
        excess = &(*excess)->next;
    }
    free_indexes(excess);
    return index;
}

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

static node_id find_indexed(const weir_message *message, const sibling_index *index,
                            const name_selector *selector, size_t position) {
    namesakes *group = find_namesakes(index, selector->local);
    if (!group) {
        return 0;
    }
    bool resumes = cursor_helps(message, group, selector, position);
    node_id id = resumes ? group->cursor : seek(message, group->first, group->last, true, selector);
    size_t at = resumes ? group->cursor_position : 1;
    while (id && at != position) {
        bool forward = at < position;
        id = step(message, group, id, forward, selector);
        at = forward ? at + 1 : at - 1;
    }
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
    sibling_index *index = selector->is_attribute ? NULL : find_index(message->workspace, parent);
    size_t remaining = position;
    for (size_t steps = 1; id && !index; steps++) {
        const tree_node *node = tree_view(message, id);
        if (selector_matches(selector, node) && --remaining == 0) {
            return id;
        }
        id = node->next;
        if (steps == NARROW && !selector->is_attribute) {
            index = build_index(message, parent);
        }
    }
    return index ? find_indexed(message, index, selector, position) : 0;
}

node_id weir_siblings_last(weir_message *message, const tree_node *parent,
                           const name_selector *selector) {
    node_id id = parent->last;
    sibling_index *index = id ? find_index(message->workspace, parent) : NULL;
    for (size_t steps = 1; id && !index; steps++) {
        const tree_node *node = tree_view(message, id);
        if (selector_matches(selector, node)) {
            return id;
        }
        id = node->previous;
        if (steps == NARROW) {
            index = build_index(message, parent);
        }
    }
    const namesakes *group = index ? find_namesakes(index, selector->local) : NULL;
    return group ? seek(message, group->last, group->first, false, selector) : 0;
}

node_id weir_siblings_from(const weir_message *message, node_id id, const name_selector *selector) {
    return seek(message, id, 0, true, selector);
}

/* Renews the parent's stamp, and gives the child's group to bring up to date, if it is indexed. */
static namesakes *restamp(weir_message *message, tree_node *parent, const tree_node *child) {
    sibling_index *index = parent->stamp ? find_index(message->workspace, parent) : NULL;
    parent->stamp = ++message->workspace->pool.stamp;
    namesakes *group = index ? ensure_namesakes(index, node_name(child)) : NULL;
    if (group) {
        index->stamp = parent->stamp;
    }
    return group;
}

void weir_siblings_added(weir_message *message, tree_node *parent, node_id id) {
    const tree_node *child = tree_view(message, id);
    namesakes *group = restamp(message, parent, child);
    if (!group) {
        return;
    }
    if (!child->next || child->previous == group->last) {
        group->first = group->first ? group->first : id;
        group->last = id;
    } else if (!group->cursor_is_qualified) {
        group->cursor = 0; /* it went after the last of its namespace, among other namesakes */
    }
}

void weir_siblings_removing(weir_message *message, tree_node *parent, node_id id) {
    const tree_node *child = tree_view(message, id);
    namesakes *group = restamp(message, parent, child);
    if (!group) {
        return;
    }
    name_selector any = {.local = node_name(child)};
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
