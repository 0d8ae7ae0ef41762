/* What a script is told about its surroundings: MQ, Config and Error. */
#ifndef WEIR_SCRIPTING_CONTEXT_H
#define WEIR_SCRIPTING_CONTEXT_H

#include <lua.h>
#include <weir/value.h>

/* An unknown name is an error that gives the nearest. */
bool context_mq_constant(weir_span name, weir_value *value, weir_error *error);

/* A table that fills itself with constants as they are asked for. */
void context_push_mq(lua_State *L);

/* Config's __index. */
int context_read_config(lua_State *L);

void context_push_error(lua_State *L, const weir_error *caught);

#endif
