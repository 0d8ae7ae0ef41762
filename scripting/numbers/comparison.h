/* Equality and order among text, numbers, decimals and booleans. */
#ifndef WEIR_SCRIPTING_COMPARISON_H
#define WEIR_SCRIPTING_COMPARISON_H

#include "numbers/arithmetic.h"

/* As `<` has it, for values at absolute indexes. */
bool comparison_is_less(lua_State *L, int a, int b);

decimal_order comparison_of_bytes(weir_span a, weir_span b);

/* The metamethods. */
int comparison_less(lua_State *L);
int comparison_less_or_equal(lua_State *L);

int helper_equal(lua_State *L);
int helper_unequal(lua_State *L);

/* These take the operands, the comparison's source, and whether an operand is a quoted literal. */
int helper_less(lua_State *L);
int helper_less_or_equal(lua_State *L);
int helper_greater(lua_State *L);
int helper_greater_or_equal(lua_State *L);

#endif
