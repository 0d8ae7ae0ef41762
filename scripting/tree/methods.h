/* The methods that every path has. */
#ifndef WEIR_SCRIPTING_METHODS_H
#define WEIR_SCRIPTING_METHODS_H

#include <lua.h>

/* Makes the metatable of the places that they are called on. */
void methods_open(lua_State *L);

#endif
