/* Arithmetic on paths in one call, so that neither the fields nor the steps between become Lua
 * values. */
#ifndef WEIR_SCRIPTING_FORMULAS_H
#define WEIR_SCRIPTING_FORMULAS_H

#include <lua.h>

/* A formula is these terms and the operators + - * /, in postfix order. */
enum {
    FORMULA_VALUE = 'v', /* takes one argument, which is not a table */
    FORMULA_PATH = 'p',  /* takes three: what is indexed, the key, and the path's source */
    MOST_FORMULA_TERMS = 8,
};

/* Takes the arguments of the terms, and last the formula. */
int helper_calculate(lua_State *L);

#endif
