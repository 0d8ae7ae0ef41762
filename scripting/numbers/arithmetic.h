/* Decimals as Lua values, and arithmetic on them and on text. */
#ifndef WEIR_SCRIPTING_ARITHMETIC_H
#define WEIR_SCRIPTING_ARITHMETIC_H

#include "machine/boxes.h"
#include "numbers/decimal.h"

typedef struct decimal_box {
    box_tag tag;
    decimal number;
} decimal_box;

/* Makes the metatable of decimals. */
void number_open(lua_State *L);

/* Adds the arithmetic and ordering metamethods to the table on top of the stack. */
void number_add_operators(lua_State *L);

/* Adds __concat, which text does without so that Lua names a nil that is joined to it. */
void number_add_concatenation(lua_State *L);

/* Refuses what is not finite. */
void number_push(lua_State *L, decimal number);

/* Reads a Lua number, a decimal, or text that is a numeral. */
bool number_read(lua_State *L, int index, decimal *number);

/* The same for an argument, which must also be finite. */
decimal number_check(lua_State *L, int index);

/* One of Lua's operations + - * / // and %, exactly. */
decimal number_calculate(lua_State *L, int operation, decimal left, decimal right);

/* Pushes an integer if the number is whole and fits, and else a float. */
void number_push_native(lua_State *L, decimal number);

/* These replace a decimal where it lies, and leave anything else. The second says which. */
void number_decimal_to_native(lua_State *L, int index);
bool number_decimal_to_text(lua_State *L, int index);

/* Calls the second operand's metamethod if it is a table that has one. Lua tries only the first
 * that it finds, and text and decimals have them all. */
bool number_defer_to_table(lua_State *L, const char *event);

int helper_key(lua_State *L);
int helper_bound(lua_State *L);

#endif
