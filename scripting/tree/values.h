/* The values of fields as Lua's, and back. */
#ifndef WEIR_SCRIPTING_VALUES_H
#define WEIR_SCRIPTING_VALUES_H

#include "numbers/arithmetic.h"

static inline bool value_has_span(weir_value value) {
    return value.kind == WEIR_VALUE_NUMBER || value.kind == WEIR_VALUE_TEXT ||
           value.kind == WEIR_VALUE_BYTES;
}

/* NONE and NULL are both nil. */
void value_push(lua_State *L, const weir_value *value);

/* Fails for a table, function or node. The value points into `digits` or the Lua string. */
bool value_from_lua(lua_State *L, int index, char digits[DECIMAL_TEXT_SIZE], weir_value *value);

#endif
