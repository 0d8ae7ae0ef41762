#include "tree/formulas.h"

#include "numbers/arithmetic.h"
#include "tree/access.h"
#include "tree/paths.h"

typedef struct operand {
    int index; /* of a Lua value; 0 if it is `number` */
    decimal number;
} operand;

static bool read_numeral(weir_field field, decimal *number) {
    weir_value value = weir_field_value(field);
    return (value.kind == WEIR_VALUE_TEXT || value.kind == WEIR_VALUE_NUMBER) &&
           decimal_parse(value.span, number) && decimal_is_finite(*number);
}

static void read_path(lua_State *L, int container, operand *read) {
    if (path_is_at(L, container)) {
        node found = path_find_child(L, container, container + 1);
        if (read_numeral(found.field, &read->number)) {
            read->index = 0;
            return;
        }
        node_push_value(L, found);
    } else {
        access_get(L, container, container + 1);
    }
    if (!lua_toboolean(L, -1)) {
        access_refuse_absent(L, container + 2);
    }
    read->index = lua_gettop(L);
}

static bool is_native(lua_State *L, const operand *term) {
    return term->index != 0 && lua_type(L, term->index) == LUA_TNUMBER;
}

static void make_decimal(lua_State *L, operand *term) {
    if (term->index != 0) {
        term->number = number_check(L, term->index);
        term->index = 0;
    }
}

static int operation_of(char symbol) {
    switch (symbol) {
    case '+':
        return LUA_OPADD;
    case '-':
        return LUA_OPSUB;
    case '*':
        return LUA_OPMUL;
    default:
        return LUA_OPDIV;
    }
}

/* Leaves the result in `left`. */
static void combine(lua_State *L, int operation, operand *left, operand *right) {
    if (is_native(L, right) && is_native(L, left)) {
        lua_pushvalue(L, left->index);
        lua_pushvalue(L, right->index);
        lua_arith(L, operation);
        left->index = lua_gettop(L);
        return;
    }
    make_decimal(L, left);
    make_decimal(L, right);
    left->number = number_calculate(L, operation, left->number, right->number);
}

int helper_calculate(lua_State *L) {
    const char *formula = lua_tostring(L, -1);
    luaL_checkstack(L, 2 * MOST_FORMULA_TERMS + LUA_MINSTACK, NULL);
    operand operands[MOST_FORMULA_TERMS] = {0};
    size_t count = 0;
    for (int argument = 1; *formula != '\0'; formula++) {
        if (*formula == FORMULA_VALUE) {
            operands[count++].index = argument++;
        } else if (*formula == FORMULA_PATH) {
            read_path(L, argument, &operands[count++]);
            argument += 3;
        } else if (count >= 2) {
            count--;
            combine(L, operation_of(*formula), &operands[count - 1], &operands[count]);
        }
    }
    if (operands[0].index == 0) {
        number_push(L, operands[0].number);
    }
    return 1;
}
