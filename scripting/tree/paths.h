/* A node and steps from it that have not been taken yet. Keeping them apart lets a path name what
 * is missing, a field's namesakes, and an element that has text. */
#ifndef WEIR_SCRIPTING_PATHS_H
#define WEIR_SCRIPTING_PATHS_H

#include "tree/nodes.h"

enum {
    MOST_STEPS = 64
};

typedef struct path_step {
    weir_span name;  /* or WEIR_ITEMS, which without a position stays where it is */
    size_t position; /* among namesakes, from 1; 0 if none was given */
} path_step;

/* The names point into values on Lua's stack. */
typedef struct tree_path {
    node origin;
    size_t count;
    path_step steps[MOST_STEPS];
} tree_path;

/* Whether the value is a node, or a place: a path kept as a Lua value. Scripts never hold one. */
static inline bool path_is_at(lua_State *L, int index) {
    return lua_islightuserdata(L, index) || box_test(L, index, BOX_PLACE);
}

/* Starts from a node or place. */
void path_start(lua_State *L, int index, tree_path *path);

static inline bool step_has_name(path_step step) {
    return step.name.data != NULL;
}

void path_add_step(lua_State *L, path_step step, tree_path *path);

/* Adds a step for a key: a name or a position. */
void path_extend(lua_State *L, int key, tree_path *path);

void path_push_place(lua_State *L, const tree_path *path, registry_slot metatable);

/* Gives a path of no steps one that leads to its node: for an array or item among its own items,
 * and otherwise from its parent. Fails if there is no parent. */
bool path_name_origin(tree_path *path);

/* Where the first `count` steps lead; the field may be missing. */
node path_find(lua_State *L, const tree_path *path, size_t count);

/* Where one key leads from a node or place. */
node path_find_child(lua_State *L, int container, int key);

/* The parent of the last step, for an edit. It is created if missing, and if `create` is set. */
weir_field path_edit_parent(lua_State *L, const tree_path *path, bool create);

/* The field that a step leads to, created if missing. */
weir_field path_ensure_step(lua_State *L, weir_field parent, path_step step);

#endif
