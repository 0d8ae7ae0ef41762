/* The globals that scripts see. Those that all runs share cannot be changed; a run that assigns any
 * gets a table of its own in front of them, and its own instance of each module. */
#ifndef WEIR_SCRIPTING_GLOBALS_H
#define WEIR_SCRIPTING_GLOBALS_H

#include <lua.h>

void globals_open(lua_State *L);
void globals_push_own(lua_State *L);

#endif
