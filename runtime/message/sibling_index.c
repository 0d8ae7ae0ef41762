#include "message/sibling_index.h"

#include "message/tree.h"

#include <stdlib.h>
#include <uthash.h>

enum {
    MOST_INDEXES = 8
};

typedef struct name_entry {
    namesakes group;
    UT_hash_handle hh;
} name_entry;

/* The state before a version's edit. */
typedef struct undo_entry {
    const weir_message *version;
    uint32_t stamp;
    namesakes *group;
    namesakes before;
} undo_entry;

struct sibling_index {
    uint32_t stamp;
    name_entry *children;
    name_entry *attributes;
    weir_arena arena;
    weir_buffer undo;
    sibling_index *next;
};

static void free_indexes(sibling_index **list) {
    while (*list) {
        sibling_index *index = *list;
        *list = index->next;
        HASH_CLEAR(hh, index->children);
        HASH_CLEAR(hh, index->attributes);
        weir_arena_free(&index->arena);
        weir_buffer_free(&index->undo);
        free(index);
    }
}

static namesakes *find_namesakes(const name_entry *names, weir_span name) {
    name_entry *found = NULL;
    HASH_FIND(hh, names, name.data, (unsigned)name.length, found);
    return found ? &found->group : NULL;
}

namesakes *weir_index_namesakes(const sibling_index *index, const name_selector *selector) {
    return find_namesakes(selector->is_attribute ? index->attributes : index->children,
                          selector->local);
}

static namesakes *ensure_namesakes(sibling_index *index, const tree_node *child) {
    name_entry **names = child->kind == NODE_ATTRIBUTE ? &index->attributes : &index->children;
    weir_span name = node_local_name(child);
    namesakes *group = find_namesakes(*names, name);
    if (group) {
        return group;
    }
    name_entry *entry = weir_arena_allocate_zeroed(&index->arena, sizeof *entry);
    const char *key = weir_arena_copy(&index->arena, name);
    if (!entry || !key) {
        return NULL;
    }
    HASH_ADD_KEYPTR(hh, *names, key, (unsigned)name.length, entry);
    return entry->hh.tbl ? &entry->group : NULL;
}

sibling_index *weir_index_find(weir_workspace *workspace, const tree_node *parent) {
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

static bool fill(const weir_message *message, node_id first, sibling_index *index) {
    namesakes *group = NULL;
    weir_span name = {0};
    const tree_node *child = NULL;
    for (node_id id = first; id; id = child->next) {
        child = tree_view(message, id);
        if (child->kind != NODE_ELEMENT && child->kind != NODE_ATTRIBUTE) {
            continue;
        }
        if (!group || !weir_span_equal(name, node_name(child))) {
            name = node_name(child);
            group = ensure_namesakes(index, child);
        }
        if (!group) {
            return false;
        }
        group->first = group->first ? group->first : id;
        group->last = id;
    }
    return true;
}

sibling_index *weir_index_build(weir_message *message, const tree_node *parent) {
    sibling_index *index = calloc(1, sizeof *index);
    if (!index || !fill(message, parent->first, index) ||
        !fill(message, parent->attributes, index)) {
        free_indexes(&index);
        return NULL;
    }
    if (parent->stamp == 0) {
        /* It never had a child. Naming its state changes nothing that any version sees. */
        ((tree_node *)parent)->stamp = ++message->workspace->pool.stamp;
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

/* The newest entry, if that version made it. */
static const undo_entry *last_undo(const sibling_index *index, const weir_message *version) {
    if (index->undo.length == 0) {
        return NULL;
    }
    const undo_entry *last = (const void *)(index->undo.data + index->undo.length - sizeof *last);
    return last->version == version ? last : NULL;
}

static bool prepare_undo(sibling_index *index, const weir_message *version, namesakes *group) {
    const undo_entry *last = last_undo(index, version);
    if (!last || last->group != group) {
        undo_entry entry = {version, index->stamp, group, *group};
        weir_buffer_append(&index->undo, &entry, sizeof entry);
    }
    return !index->undo.failed;
}

namesakes *weir_index_restamp(weir_message *message, tree_node *parent, const tree_node *child) {
    sibling_index *index = weir_index_find(message->workspace, parent);
    parent->stamp = ++message->workspace->pool.stamp;
    namesakes *group = index ? ensure_namesakes(index, child) : NULL;
    bool is_lasting = !message->parent || (parent->flags & NODE_SHARED);
    if (!group || (!is_lasting && !prepare_undo(index, message, group))) {
        return NULL;
    }
    index->stamp = parent->stamp;
    return group;
}

void weir_index_end_version(weir_message *message) {
    if (!message->parent) {
        free_indexes(&message->workspace->indexes);
    }
    for (sibling_index *index = message->workspace->indexes; index; index = index->next) {
        for (const undo_entry *entry; (entry = last_undo(index, message));) {
            *entry->group = entry->before;
            index->stamp = entry->stamp;
            index->undo.length -= sizeof *entry;
        }
    }
}
