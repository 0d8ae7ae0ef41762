/* Writing Lua values into a tree. Values are given by their absolute indexes. */
#ifndef WEIR_SCRIPTING_WRITING_H
#define WEIR_SCRIPTING_WRITING_H

#include "tree/paths.h"

/* path = value. The path has at least one step. */
void writing_assign(lua_State *L, const tree_path *path, int value);

/* Adds a namesake or item, which is empty if there is no value at all. Where there are no arrays, a
 * list adds one for each of its items. Returns the last one added. */
weir_field writing_append(lua_State *L, const tree_path *path, int value);

#endif
