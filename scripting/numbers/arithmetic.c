#include "numbers/arithmetic.h"

#include "numbers/comparison.h"

static void check_finite(lua_State *L, decimal number) {
    if (!decimal_is_finite(number)) {
        script_fail(L, "the number is too large for a decimal");
    }
}

void number_push(lua_State *L, decimal number) {
    check_finite(L, number);
    decimal_box *box = box_push(L, BOX_DECIMAL, sizeof *box, SLOT_DECIMAL_METATABLE);
    box->number = number;
}

bool number_read(lua_State *L, int index, decimal *number) {
    const decimal_box *box;
    switch (lua_type(L, index)) {
    case LUA_TSTRING:
        return decimal_parse(script_to_span(L, index), number);
    case LUA_TNUMBER:
        *number = lua_isinteger(L, index) ? decimal_from_integer(lua_tointeger(L, index))
                                          : decimal_from_float(lua_tonumber(L, index));
        return true;
    case LUA_TUSERDATA:
        box = lua_touserdata(L, index);
        if (box->tag == BOX_DECIMAL) {
            *number = box->number;
        }
        return box->tag == BOX_DECIMAL;
    default:
        return false;
    }
}

decimal number_check(lua_State *L, int index) {
    decimal number;
    if (!number_read(L, index, &number)) {
        script_fail(L, "cannot use %s as a number", script_describe(L, index));
    }
    if (!decimal_is_finite(number)) {
        script_fail(L, "%s is beyond the range of a decimal", script_describe(L, index));
    }
    return number;
}

void number_push_native(lua_State *L, decimal number) {
    int64_t integer;
    if (decimal_to_integer(number, &integer)) {
        lua_pushinteger(L, integer);
    } else {
        lua_pushnumber(L, decimal_to_float(number));
    }
}

void number_decimal_to_native(lua_State *L, int index) {
    const decimal_box *box = box_test(L, index, BOX_DECIMAL);
    if (box) {
        index = lua_absindex(L, index);
        number_push_native(L, box->number);
        lua_replace(L, index);
    }
}

bool number_decimal_to_text(lua_State *L, int index) {
    const decimal_box *box = box_test(L, index, BOX_DECIMAL);
    if (box) {
        char text[DECIMAL_TEXT_SIZE];
        index = lua_absindex(L, index);
        script_push_span(L, decimal_format(box->number, text));
        lua_replace(L, index);
    }
    return box != NULL;
}

bool number_defer_to_table(lua_State *L, const char *event) {
    if (!lua_istable(L, 2) || luaL_getmetafield(L, 2, event) == LUA_TNIL) {
        return false;
    }
    lua_pushvalue(L, 1);
    lua_pushvalue(L, 2);
    lua_call(L, 2, 1);
    return true;
}

int helper_key(lua_State *L) {
    lua_settop(L, 1);
    number_decimal_to_native(L, 1);
    return 1;
}

int helper_bound(lua_State *L) {
    lua_settop(L, 1);
    if (lua_type(L, 1) == LUA_TSTRING || box_test(L, 1, BOX_DECIMAL)) {
        number_push_native(L, number_check(L, 1));
    }
    return 1;
}

/* ---- Operators ---- */

decimal number_calculate(lua_State *L, int operation, decimal left, decimal right) {
    static decimal (*const operations[])(decimal, decimal) = {
        [LUA_OPADD] = decimal_add,      [LUA_OPSUB] = decimal_subtract,
        [LUA_OPMUL] = decimal_multiply, [LUA_OPMOD] = decimal_modulo,
        [LUA_OPDIV] = decimal_divide,   [LUA_OPIDIV] = decimal_floor_divide,
    };
    bool divides = operation == LUA_OPDIV || operation == LUA_OPIDIV || operation == LUA_OPMOD;
    if (divides && decimal_is_zero(right)) {
        script_fail(L, "division by zero");
    }
    decimal result = operations[operation](left, right);
    check_finite(L, result);
    return result;
}

static int calculate(lua_State *L, const char *event, int operation) {
    if (!number_defer_to_table(L, event)) {
        decimal left = number_check(L, 1);
        number_push(L, number_calculate(L, operation, left, number_check(L, 2)));
    }
    return 1;
}

/* For the operators that only Lua's own numbers have. */
static int calculate_natively(lua_State *L, const char *event, int operation) {
    if (number_defer_to_table(L, event)) {
        return 1;
    }
    for (int operand = 1; operand <= 2; operand++) {
        if (lua_type(L, operand) == LUA_TNUMBER) {
            lua_pushvalue(L, operand);
        } else {
            number_push_native(L, number_check(L, operand));
        }
    }
    lua_arith(L, operation);
    return 1;
}

#define OPERATOR(event, calculator, operation)        \
    static int apply_##event(lua_State *L) {          \
        return calculator(L, "__" #event, operation); \
    }

OPERATOR(add, calculate, LUA_OPADD)
OPERATOR(sub, calculate, LUA_OPSUB)
OPERATOR(mul, calculate, LUA_OPMUL)
OPERATOR(div, calculate, LUA_OPDIV)
OPERATOR(idiv, calculate, LUA_OPIDIV)
OPERATOR(mod, calculate, LUA_OPMOD)
OPERATOR(pow, calculate_natively, LUA_OPPOW)
OPERATOR(band, calculate_natively, LUA_OPBAND)
OPERATOR(bor, calculate_natively, LUA_OPBOR)
OPERATOR(bxor, calculate_natively, LUA_OPBXOR)
OPERATOR(shl, calculate_natively, LUA_OPSHL)
OPERATOR(shr, calculate_natively, LUA_OPSHR)
OPERATOR(bnot, calculate_natively, LUA_OPBNOT)

static int apply_unm(lua_State *L) {
    number_push(L, decimal_negate(number_check(L, 1)));
    return 1;
}

static int apply_concat(lua_State *L) {
    if (number_defer_to_table(L, "__concat")) {
        return 1;
    }
    for (int operand = 1; operand <= 2; operand++) {
        if (!lua_isstring(L, operand) && !number_decimal_to_text(L, operand)) {
            script_fail(L, "cannot join %s to text", script_describe(L, operand));
        }
    }
    lua_concat(L, 2);
    return 1;
}

static int show_decimal(lua_State *L) {
    number_decimal_to_text(L, 1);
    return 1;
}

void number_add_operators(lua_State *L) {
    static const luaL_Reg operators[] = {
        {"__add", apply_add},
        {"__sub", apply_sub},
        {"__mul", apply_mul},
        {"__div", apply_div},
        {"__idiv", apply_idiv},
        {"__mod", apply_mod},
        {"__pow", apply_pow},
        {"__unm", apply_unm},
        {"__band", apply_band},
        {"__bor", apply_bor},
        {"__bxor", apply_bxor},
        {"__shl", apply_shl},
        {"__shr", apply_shr},
        {"__bnot", apply_bnot},
        {"__lt", comparison_less},
        {"__le", comparison_less_or_equal},
        {NULL, NULL},
    };
    luaL_setfuncs(L, operators, 0);
}

void number_add_concatenation(lua_State *L) {
    lua_pushcfunction(L, apply_concat);
    lua_setfield(L, -2, "__concat");
}

void number_open(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"__tostring", show_decimal},
        {"__eq", helper_equal},
        {NULL, NULL},
    };
    script_push_metatable(L, "decimal", methods);
    number_add_operators(L);
    number_add_concatenation(L);
    lua_rawseti(L, LUA_REGISTRYINDEX, SLOT_DECIMAL_METATABLE);
}
