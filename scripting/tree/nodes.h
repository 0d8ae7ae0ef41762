/* Fields of the message as Lua values. A node is a light userdata that packs the field's id with
 * the generation of the run that it belongs to, so it costs no allocation and cannot dangle. */
#ifndef WEIR_SCRIPTING_NODES_H
#define WEIR_SCRIPTING_NODES_H

#include "machine/boxes.h"

typedef struct node {
    weir_field field;
    bool is_input; /* it was reached from InputRoot */
} node;

/* The nodes that stand for the trees of whichever run uses them. */
typedef enum tree_name {
    TREE_ROOT,
    TREE_INPUT_ROOT,
    TREE_LOCAL,
    TREE_ENVIRONMENT,
} tree_name;

/* What the light userdata holds. */
typedef void *node_handle;

node_handle node_to_handle(lua_State *L, node packed);
void node_from_handle(lua_State *L, node_handle packed, node *held);

uint32_t node_next_generation(machine *self);

void node_push_tree(lua_State *L, tree_name tree);

/* Pushes nil for a missing field. */
void node_push(lua_State *L, node pushed);

/* The value must be a light userdata. */
static inline void node_read(lua_State *L, int index, node *held) {
    node_from_handle(L, lua_touserdata(L, index), held);
}

static inline node node_at(lua_State *L, int index) {
    node held;
    node_read(L, index, &held);
    return held;
}

/* Pushes the field's value, or its node if it has none. */
void node_push_value(lua_State *L, node pushed);

/* Pushes and returns the path to the field. */
const char *node_describe(lua_State *L, weir_field field);

#endif
