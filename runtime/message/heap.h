/* The memory of one version: nodes, bytes and references to blobs, which all end together. Nodes
 * come in pages from a pool that the workspace keeps. */
#ifndef WEIR_MESSAGE_HEAP_H
#define WEIR_MESSAGE_HEAP_H

#include "message/node.h"
#include <weir/message.h>

enum {
    NODES_PER_PAGE = 64
};

typedef struct node_page {
    tree_node *nodes;
    weir_message *owner;
    uint32_t next; /* in its heap, or among the spare or the vacant pages */
} node_page;

/* All zeros is an empty pool. Page 0 is never used, so that 0 can mean none. */
typedef struct node_pool {
    node_page *pages;
    uint32_t count;
    uint32_t capacity;
    uint32_t in_use;
    uint32_t spare; /* the unused pages that kept their nodes */
    uint32_t spare_count;
    uint32_t vacant; /* those that did not */
    uint32_t stamp;  /* the last one given to a node */
} node_pool;

typedef struct message_heap {
    node_pool *pool;
    weir_message *owner;
    uint32_t pages;
    node_id next_node; /* a multiple of NODES_PER_PAGE when a new page is needed */
    tree_node *next_place;
    size_t size; /* the bytes handed out */
    struct held_blob *blobs;
    weir_arena arena;
} message_heap;

/* The node as the version that made it sees it. Nodes never move. */
static inline tree_node *pool_node(const node_pool *pool, node_id id) {
    return &pool->pages[id / NODES_PER_PAGE].nodes[id % NODES_PER_PAGE];
}

static inline weir_message *pool_owner(const node_pool *pool, node_id id) {
    return pool->pages[id / NODES_PER_PAGE].owner;
}

void weir_pool_free(node_pool *pool);

/* The slow half of heap_new_node(). */
bool weir_heap_add_page(message_heap *heap, weir_error *error);

/* A node with its place, for those who build many and need not look each up again. */
typedef struct placed_node {
    tree_node *node;
    node_id id; /* 0 for none */
} placed_node;

static inline placed_node pool_place(const node_pool *pool, node_id id) {
    return (placed_node){pool_node(pool, id), id};
}

/* A copy of the node, or none. */
static inline placed_node heap_new_node(message_heap *heap, const tree_node *node,
                                        weir_error *error) {
    if (heap->next_node % NODES_PER_PAGE == 0 && !weir_heap_add_page(heap, error)) {
        return (placed_node){0};
    }
    placed_node added = {heap->next_place++, heap->next_node++};
    heap->size += sizeof *node;
    *added.node = *node;
    return added;
}

static inline node_id heap_add_node(message_heap *heap, const tree_node *node, weir_error *error) {
    return heap_new_node(heap, node, error).id;
}

void *weir_heap_allocate(message_heap *heap, size_t size, weir_error *error);

/* Each replaces what it is given with a copy in the heap. */
bool weir_heap_keep(message_heap *heap, weir_span *bytes, weir_error *error);
bool weir_heap_keep_value(message_heap *heap, weir_value *value, weir_error *error);
bool weir_heap_keep_binding(message_heap *heap, const name_binding **binding, weir_error *error);

/* An attribute's name as nodes hold it, with '@' first. */
bool weir_heap_keep_attribute_name(message_heap *heap, weir_span *local_name, weir_error *error);

/* Takes a reference to the blob, which may be NULL. */
bool weir_heap_hold(message_heap *heap, weir_blob *blob, weir_error *error);

/* Ends everything in the heap, which keeps a little memory for its next use. */
void weir_heap_reset(message_heap *heap);

#endif
