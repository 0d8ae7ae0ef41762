#include "library/libraries.h"

void library_override(lua_State *L, const char *name, lua_CFunction replacement) {
    lua_getfield(L, -1, name);
    lua_pushcclosure(L, replacement, 1);
    lua_setfield(L, -2, name);
}

int library_call_with_numbers(lua_State *L) {
    for (int argument = lua_gettop(L); argument > 0; argument--) {
        number_decimal_to_native(L, argument);
    }
    return library_call_original(L);
}

int library_call_with_texts(lua_State *L) {
    for (int argument = lua_gettop(L); argument > 0; argument--) {
        number_decimal_to_text(L, argument);
    }
    return library_call_original(L);
}

lua_Integer library_check_integer(lua_State *L, int argument) {
    number_decimal_to_native(L, argument);
    return luaL_checkinteger(L, argument);
}

lua_Integer library_optional_integer(lua_State *L, int argument, lua_Integer otherwise) {
    return lua_isnoneornil(L, argument) ? otherwise : library_check_integer(L, argument);
}
