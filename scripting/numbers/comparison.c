#include "numbers/comparison.h"

enum {
    SOURCE_ARGUMENT = 3,
    LITERAL_ARGUMENT = 4,
};

/* ---- Equality ---- */

static bool text_equals_boolean(weir_span text, bool boolean) {
    text = weir_span_trim(text);
    return weir_span_is(text, boolean ? "true" : "false") ||
           weir_span_is(text, boolean ? "1" : "0");
}

/* The first value's type is not after the second's in Lua's numbering. */
static bool are_equal_in_order(lua_State *L, int a, int first_type, int b, int second_type) {
    if (first_type == second_type && first_type != LUA_TUSERDATA) {
        return lua_compare(L, a, b, LUA_OPEQ);
    }
    if (first_type == LUA_TNIL) {
        return box_test(L, b, BOX_NULL) != NULL;
    }
    if (first_type == LUA_TBOOLEAN) {
        return second_type == LUA_TSTRING &&
               text_equals_boolean(script_to_span(L, b), lua_toboolean(L, a));
    }
    decimal x;
    decimal y;
    if (number_read(L, a, &x) && number_read(L, b, &y)) {
        return decimal_compare(x, y) == DECIMAL_EQUAL;
    }
    return lua_rawequal(L, a, b);
}

static bool are_equal(lua_State *L) {
    int first = lua_type(L, 1);
    int second = lua_type(L, 2);
    if (second == LUA_TNONE) { /* it was a call that gave nothing */
        lua_pushnil(L);
        second = LUA_TNIL;
    }
    return first <= second ? are_equal_in_order(L, 1, first, 2, second)
                           : are_equal_in_order(L, 2, second, 1, first);
}

int helper_equal(lua_State *L) {
    lua_pushboolean(L, are_equal(L));
    return 1;
}

int helper_unequal(lua_State *L) {
    lua_pushboolean(L, !are_equal(L));
    return 1;
}

/* ---- Order ---- */

decimal_order comparison_of_bytes(weir_span a, weir_span b) {
    int order = memcmp(a.data, b.data, a.length < b.length ? a.length : b.length);
    if (order == 0) {
        return (decimal_order)((a.length > b.length) - (a.length < b.length));
    }
    return order < 0 ? DECIMAL_LESS : DECIMAL_GREATER;
}

static _Noreturn void refuse_order(lua_State *L, int a, int b, bool is_written) {
    const char *source = is_written ? lua_tostring(L, SOURCE_ARGUMENT) : "";
    bool are_texts = lua_type(L, a) == LUA_TSTRING && lua_type(L, b) == LUA_TSTRING;
    const char *first = script_describe(L, a < b ? a : b);
    const char *second = script_describe(L, a < b ? b : a);
    script_fail(L, "%s%scannot compare %s with %s%s", source, is_written ? ": " : "", first, second,
                are_texts ? ", since only one is a numeral" : "");
}

/* `is_written` says that the call has a helper's arguments. */
static bool order_values(lua_State *L, int a, int b, int operation, bool is_written) {
    decimal x;
    decimal y;
    bool first_is_number = number_read(L, a, &x);
    bool second_is_number = number_read(L, b, &y);
    decimal_order order;
    if (first_is_number && second_is_number) {
        order = decimal_compare(x, y);
    } else if (lua_type(L, a) == LUA_TSTRING && lua_type(L, b) == LUA_TSTRING &&
               (first_is_number == second_is_number ||
                (is_written && lua_toboolean(L, LITERAL_ARGUMENT)))) {
        order = comparison_of_bytes(script_to_span(L, a), script_to_span(L, b));
    } else {
        refuse_order(L, a, b, is_written);
    }
    return order == DECIMAL_LESS || (order == DECIMAL_EQUAL && operation == LUA_OPLE);
}

static bool order_any(lua_State *L, int a, int b, int operation, bool is_written) {
    int first = lua_type(L, a);
    int second = lua_type(L, b);
    if ((first == LUA_TNUMBER && second == LUA_TNUMBER) || first == LUA_TTABLE ||
        second == LUA_TTABLE) {
        return lua_compare(L, a, b, operation);
    }
    return order_values(L, a, b, operation, is_written);
}

bool comparison_is_less(lua_State *L, int a, int b) {
    return order_any(L, a, b, LUA_OPLT, false);
}

int comparison_less(lua_State *L) {
    if (!number_defer_to_table(L, "__lt")) {
        lua_pushboolean(L, order_values(L, 1, 2, LUA_OPLT, false));
    }
    return 1;
}

int comparison_less_or_equal(lua_State *L) {
    if (!number_defer_to_table(L, "__le")) {
        lua_pushboolean(L, order_values(L, 1, 2, LUA_OPLE, false));
    }
    return 1;
}

int helper_less(lua_State *L) {
    lua_pushboolean(L, order_any(L, 1, 2, LUA_OPLT, true));
    return 1;
}

int helper_less_or_equal(lua_State *L) {
    lua_pushboolean(L, order_any(L, 1, 2, LUA_OPLE, true));
    return 1;
}

int helper_greater(lua_State *L) {
    lua_pushboolean(L, order_any(L, 2, 1, LUA_OPLT, true));
    return 1;
}

int helper_greater_or_equal(lua_State *L) {
    lua_pushboolean(L, order_any(L, 2, 1, LUA_OPLE, true));
    return 1;
}
