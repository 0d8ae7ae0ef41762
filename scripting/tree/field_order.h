/* The order in which a table's fields were written in its constructor, which Lua forgets. It is
 * kept beside the table as one string, with a zero byte after each name. */
#ifndef WEIR_SCRIPTING_FIELD_ORDER_H
#define WEIR_SCRIPTING_FIELD_ORDER_H

#include "machine/boxes.h"

/* Records the string on top of the stack as the order of the table at an absolute index. */
void field_order_set(lua_State *L, int table);

/* Pushes it, or nil. Returns whether there is one, as there is for an object(). */
bool field_order_push(lua_State *L, int table);

/* Pushes a list of the table's text keys: the constructor's in its order, then others by name. */
void field_order_push_names(lua_State *L, int table);

int helper_ordered(lua_State *L);
int helper_fields(lua_State *L);

#endif
