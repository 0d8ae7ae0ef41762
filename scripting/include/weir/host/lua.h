/* Lua as the language of expressions and scripts. docs/lua.md describes what scripts see. */
#ifndef WEIR_HOST_LUA_H
#define WEIR_HOST_LUA_H

#include <weir/host/language.h>

typedef struct weir_lua_options {
    const char *directory;           /* where require looks; copied */
    const weir_variables *variables; /* Config; borrowed */
    const weir_clock *clock;         /* what scripts read as the time; borrowed */
} weir_lua_options;

WEIR_API weir_language *weir_lua_new(const weir_lua_options *options, weir_error *error);

/* Appends the Lua that a source becomes once its paths and comparisons are adapted. */
WEIR_API bool weir_lua_show(const weir_source *source, weir_buffer *lua, weir_error *error);

#endif
