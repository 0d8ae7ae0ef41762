/* Reading and assigning through paths: the metamethods of nodes, and the rewriter's helpers. */
#ifndef WEIR_SCRIPTING_ACCESS_H
#define WEIR_SCRIPTING_ACCESS_H

#include <lua.h>

/* Makes the metatables of nodes and places. */
void access_open(lua_State *L);

/* Raises the error for indexing text with the key at that index. */
_Noreturn void access_refuse_text(lua_State *L, int key);

/* For a path in arithmetic, whose source is at that index. */
_Noreturn void access_refuse_absent(lua_State *L, int source);

/* Pushes container[key], and returns its type. */
int access_get(lua_State *L, int container, int key);

int helper_walk(lua_State *L);
int helper_path(lua_State *L);
int helper_copy(lua_State *L);
int helper_result(lua_State *L);
int helper_truth(lua_State *L);
int helper_test(lua_State *L);
int helper_absent(lua_State *L);

#endif
