/* Seeing and reshaping nodes as one version does. These functions know no domain's rules. An edit
 * that runs out of memory leaves the tree's content as it was. */
#ifndef WEIR_MESSAGE_TREE_H
#define WEIR_MESSAGE_TREE_H

#include "message/version.h"

/* ---- Reading ---- */

/* The slow half of tree_view(): the id of the revision that the version sees, or else `id`. */
node_id weir_tree_visible(const weir_message *message, node_id id);

/* The node as the version sees it now. An edit may make it see another copy. */
static inline const tree_node *tree_view(const weir_message *message, node_id id) {
    const node_pool *pool = &message->workspace->pool;
    const tree_node *node = pool_node(pool, id);
    return node->revision ? pool_node(pool, weir_tree_visible(message, id)) : node;
}

/* The gap of a ring that follows another, or given 0 the first; 0 after the last. */
static inline node_id tree_next_gap(const weir_message *message, node_id ring, node_id gap) {
    return gap == ring ? 0 : tree_view(message, gap ? gap : ring)->next;
}

static inline bool node_is_item(const weir_message *message, const tree_node *node) {
    return node->kind == NODE_ELEMENT && node->parent &&
           node_is_array(tree_view(message, node->parent));
}

static inline bool node_has_attributes(const weir_message *message, const tree_node *node) {
    for (node_id id = node->attributes; id; id = node->next) {
        node = tree_view(message, id);
        if (node->kind == NODE_ATTRIBUTE) {
            return true;
        }
    }
    return false;
}

/* Visits a node and the elements below it in order, each on the way in and on the way out. */
typedef struct tree_walk {
    const weir_message *message;
    node_id top;
    const tree_node *node; /* NULL before the first step */
    node_id id;
    bool leaving; /* set it on the way in to pass over the children and the way out */
} tree_walk;

static inline bool tree_walk_next(tree_walk *walk) {
    if (!walk->node) {
        walk->id = walk->top;
    } else if (!walk->leaving) {
        walk->leaving = !walk->node->first;
        walk->id = walk->leaving ? walk->id : walk->node->first;
    } else if (walk->id != walk->top) {
        walk->leaving = !walk->node->next;
        walk->id = walk->leaving ? walk->node->parent : walk->node->next;
    } else {
        return false;
    }
    walk->node = tree_view(walk->message, walk->id);
    return true;
}

/* ---- Building, among nodes that are all new in one heap ---- */

/* Gives a node what it has from its parent. */
static inline void node_inherit(tree_node *node, node_id parent_id, const tree_node *parent) {
    node->parent = parent_id;
    node->parent_era = parent->era;
    node->depth = (uint16_t)(parent->depth + 1);
    node->domain = parent->domain;
    node->flags |= parent->flags & NODE_SHARED;
}

/* Makes an element the parent's last child. */
static inline void tree_adopt(node_pool *pool, placed_node parent, placed_node child) {
    node_id last = parent.node->last;
    node_inherit(child.node, parent.id, parent.node);
    child.node->previous = last;
    *(last ? &pool_node(pool, last)->next : &parent.node->first) = child.id;
    parent.node->last = child.id;
    parent.node->item_count += node_is_array(parent.node);
    parent.node->stamp = ++pool->stamp;
}

/* Adds a last child that borrows its name and has no value, and returns it, or none. */
static inline placed_node tree_add_child(message_heap *heap, placed_node parent, weir_span name,
                                         weir_error *error) {
    placed_node child = heap_new_node(heap, &weir_blank_node, error);
    if (child.id) {
        child.node->kind = NODE_ELEMENT;
        node_set_name(child.node, name);
        tree_adopt(heap->pool, parent, child);
    }
    return child;
}

/* The same with a value, which it borrows too. */
static inline tree_node *tree_add_leaf(message_heap *heap, node_id parent, weir_span name,
                                       weir_value value, weir_error *error) {
    placed_node leaf = tree_add_child(heap, pool_place(heap->pool, parent), name, error);
    if (leaf.id) {
        node_set_value(leaf.node, value);
    }
    return leaf.node;
}

/* The top of a new free tree, or 0. It borrows its name. */
node_id weir_tree_add_top(message_heap *heap, weir_span name, uint8_t flags, weir_error *error);

/* Adds an empty gap at the end of a ring. */
tree_node *weir_tree_add_gap(message_heap *heap, node_id *ring, weir_error *error);

/* ---- Editing ---- */

typedef struct tree_editor {
    weir_message *message;
    message_heap *heap; /* where all that the edit adds must live */
    weir_error *error;
} tree_editor;

/* Fails if the version may not edit the node's tree. */
bool weir_editor_open(tree_editor *editor, weir_message *message, node_id id, weir_error *error);

/* The node, for writing. It and its ancestors no longer stand for their sources. */
tree_node *weir_tree_touch(tree_editor *editor, node_id id);

/* Lets a top that was touched stand for a source again. */
void weir_tree_restore_source(weir_message *message, tree_node *top, weir_span source);

/* Links a new element after a sibling or, given 0, after all of the parent's content. A new
 * attribute always goes last. */
bool weir_tree_insert(tree_editor *editor, node_id parent_id, node_id after, node_id id);

/* Takes an element or attribute out of its parent, if it is still there. The gaps stay. */
bool weir_tree_remove(tree_editor *editor, node_id id);

/* Touches the node and drops its children and gaps. It is no longer an array. */
tree_node *weir_tree_empty(tree_editor *editor, node_id id);

/* Takes a version's revisions off their originals, as it ends. */
void weir_tree_drop_revisions(weir_message *message);

#endif
