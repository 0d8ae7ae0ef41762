#include "message/sibling_index.h"

#include "message/tree.h"

#include <stdlib.h>
#include <uthash.h>

enum {
    INDEXES_OF_A_NODE = 2 /* as an input has it, and as its fork has */
};

typedef struct name_entry {
    namesakes group;
    position_table positions;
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
    size_t node_count; /* when it was built */
    size_t edit_count;
    name_entry *children;
    name_entry *attributes;
    weir_arena arena;
    weir_buffer undo;
    UT_hash_handle hh;
};

static void free_index(sibling_index *index) {
    for (name_entry *entry = index->children; entry; entry = entry->hh.next) {
        weir_buffer_free(&entry->positions.ids);
    }
    HASH_CLEAR(hh, index->children);
    HASH_CLEAR(hh, index->attributes);
    weir_arena_free(&index->arena);
    weir_buffer_free(&index->undo);
    free(index);
}

/* Gives the workspace an index under a stamp, or frees it if memory runs out. */
static bool keep(weir_workspace *workspace, sibling_index *index, uint32_t stamp) {
    index->stamp = stamp;
    HASH_ADD(hh, workspace->indexes, stamp, sizeof stamp, index);
    if (!index->hh.tbl) {
        free_index(index);
        return false;
    }
    workspace->indexed_count += index->node_count;
    return true;
}

static sibling_index *take(weir_workspace *workspace, sibling_index *index) {
    HASH_DEL(workspace->indexes, index);
    workspace->indexed_count -= index->node_count;
    return index;
}

static void drop_beyond(weir_workspace *workspace, size_t node_count) {
    while (workspace->indexes && workspace->indexed_count > node_count) {
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): taking the first moves the head on
        free_index(take(workspace, workspace->indexes));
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

position_table *weir_index_positions(const sibling_index *index, namesakes *group) {
    position_table *table = &((name_entry *)group)->positions;
    if (table->stamp != index->stamp) {
        table->stamp = index->stamp;
        table->steps = 0;
        table->ids.length = 0;
    }
    return table;
}

size_t weir_index_width(const sibling_index *index) {
    return index->node_count + index->edit_count;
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
    sibling_index *found = NULL;
    HASH_FIND(hh, workspace->indexes, &parent->stamp, sizeof parent->stamp, found);
    return found;
}

void weir_index_join(const weir_message *message, namesakes *group, node_id id) {
    group->first = group->first ? group->first : id;
    const tree_node *first = tree_view(message, group->first);
    const tree_node *added = tree_view(message, id);
    group->is_mixed |=
        added->binding != first->binding && !weir_span_equal(node_uri(added), node_uri(first));
    group->count++;
}

static bool fill(const weir_message *message, node_id first, sibling_index *index) {
    namesakes *group = NULL;
    weir_span name = {0};
    const tree_node *child = NULL;
    for (node_id id = first; id; id = child->next) {
        child = tree_view(message, id);
        index->node_count++;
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
        weir_index_join(message, group, id);
        group->last = id;
    }
    return true;
}

sibling_index *weir_index_build(weir_message *message, const tree_node *parent) {
    weir_workspace *workspace = message->workspace;
    sibling_index *index = calloc(1, sizeof *index);
    if (!index) {
        return NULL;
    }
    if (!fill(message, parent->first, index) || !fill(message, parent->attributes, index)) {
        free_index(index);
        return NULL;
    }
    if (parent->stamp == 0) {
        /* It never had a child. Naming its state changes nothing that any version sees. */
        ((tree_node *)parent)->stamp = ++workspace->pool.stamp;
    }
    drop_beyond(workspace, (size_t)workspace->pool.in_use * NODES_PER_PAGE * INDEXES_OF_A_NODE);
    return keep(workspace, index, parent->stamp) ? index : NULL;
}

/* The newest entry, if that version made it. */
static const undo_entry *last_undo(const sibling_index *index, const weir_message *version) {
    if (index->undo.length == 0) {
        return NULL;
    }
    const undo_entry *last = (const void *)(index->undo.data + index->undo.length - sizeof *last);
    return last->version == version ? last : NULL;
}

static bool prepare_undo(sibling_index *index, weir_message *version, namesakes *group) {
    const undo_entry *last = last_undo(index, version);
    if (!last || last->group != group) {
        undo_entry entry = {version, index->stamp, group, *group};
        weir_buffer_append(&index->undo, &entry, sizeof entry);
        version->index_edits++;
    }
    return !index->undo.failed;
}

namesakes *weir_index_restamp(weir_message *message, tree_node *parent, const tree_node *child) {
    weir_workspace *workspace = message->workspace;
    sibling_index *index = weir_index_find(workspace, parent);
    parent->stamp = ++workspace->pool.stamp;
    namesakes *group = index ? ensure_namesakes(index, child) : NULL;
    bool is_lasting = !message->parent || (parent->flags & NODE_SHARED);
    if (!group || (!is_lasting && !prepare_undo(index, message, group))) {
        return NULL;
    }
    index->edit_count++;
    return keep(workspace, take(workspace, index), parent->stamp) ? group : NULL;
}

static void undo_edits(weir_message *message, sibling_index *index) {
    uint32_t stamp = index->stamp;
    for (const undo_entry *entry; (entry = last_undo(index, message));) {
        *entry->group = entry->before;
        stamp = entry->stamp;
        index->undo.length -= sizeof *entry;
        message->index_edits--;
    }
    if (stamp != index->stamp) {
        keep(message->workspace, take(message->workspace, index), stamp);
    }
}

void weir_index_end_version(weir_message *message) {
    weir_workspace *workspace = message->workspace;
    if (!message->parent) {
        drop_beyond(workspace, 0);
        return;
    }
    const UT_hash_table *table = workspace->indexes ? workspace->indexes->hh.tbl : NULL;
    sibling_index *index = table ? ELMT_FROM_HH(table, table->tail) : NULL;
    while (index && message->index_edits > 0) {
        sibling_index *older = index->hh.prev;
        undo_edits(message, index);
        index = older;
    }
}
