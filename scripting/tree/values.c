#include "tree/values.h"

#include <weir/text.h>

void value_push(lua_State *L, const weir_value *value) {
    decimal number;
    switch (value->kind) {
    case WEIR_VALUE_NONE:
    case WEIR_VALUE_NULL:
        lua_pushnil(L);
        break;
    case WEIR_VALUE_BOOLEAN:
        lua_pushboolean(L, value->boolean);
        break;
    case WEIR_VALUE_INTEGER:
        lua_pushinteger(L, value->integer);
        break;
    case WEIR_VALUE_NUMBER:
        /* A property from another program can be a float that no decimal holds, such as NaN. */
        if (decimal_parse(value->span, &number) && decimal_is_finite(number)) {
            number_push(L, number);
        } else {
            script_push_span(L, value->span);
        }
        break;
    case WEIR_VALUE_TEXT:
    case WEIR_VALUE_BYTES:
        script_push_span(L, value->span);
        break;
    }
}

bool value_from_lua(lua_State *L, int index, char digits[DECIMAL_TEXT_SIZE], weir_value *value) {
    int type = lua_type(L, index);
    if (type == LUA_TSTRING) {
        weir_span text = script_to_span(L, index);
        *value = weir_is_utf8(text) ? weir_text_value(text) : weir_bytes_value(text);
    } else if (lua_isinteger(L, index)) {
        *value = weir_integer_value(lua_tointeger(L, index));
    } else if (type == LUA_TNUMBER || box_test(L, index, BOX_DECIMAL)) {
        weir_span numeral = decimal_format(number_check(L, index), digits);
        *value = (weir_value){.kind = WEIR_VALUE_NUMBER, .span = numeral};
    } else if (type == LUA_TBOOLEAN) {
        *value = weir_boolean_value(lua_toboolean(L, index));
    } else if (type == LUA_TNIL || box_test(L, index, BOX_NULL)) {
        *value = (weir_value){.kind = type == LUA_TNIL ? WEIR_VALUE_NONE : WEIR_VALUE_NULL};
    } else {
        return false;
    }
    return true;
}
