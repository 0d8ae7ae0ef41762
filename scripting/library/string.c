/* Lua's string library, and how text behaves. */
#include "library/libraries.h"

#include "tree/access.h"

#include <lualib.h>

/* Lua would count out any number of empty copies. */
static int repeat(lua_State *L) {
    if (script_check_text(L, 1).length == 0 &&
        (lua_isnoneornil(L, 3) || script_check_text(L, 3).length == 0)) {
        library_check_integer(L, 2);
        lua_settop(L, 1);
        return 1;
    }
    return library_call_with_texts(L);
}

static int refuse_field(lua_State *L) {
    access_refuse_text(L, 2);
}

/* Text finds its methods in a copy of the library that refuses any other key. */
static void push_methods(lua_State *L, int library) {
    static const luaL_Reg refusal[] = {{"__index", refuse_field}, {NULL, NULL}};
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, library);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
    script_push_metatable(L, "table", refusal);
    lua_setmetatable(L, -2);
}

static void set_text_metatable(lua_State *L, int library) {
    lua_pushliteral(L, "");
    lua_newtable(L);
    number_add_operators(L);
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    push_methods(L, library);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}

void library_push_string(lua_State *L) {
    static const char *const plain[] = {"byte", "char", "len",     "lower", "upper",
                                        "sub",  "pack", "reverse", "unpack"};
    lua_pushcfunction(L, luaopen_string);
    lua_call(L, 0, 1);
    for (size_t i = 0; i < WEIR_COUNT(plain); i++) {
        library_override(L, plain[i], library_call_with_texts);
    }
    library_override(L, "rep", repeat);
    library_override(L, "format", library_format);
    library_add_searches(L);
    lua_pushnil(L);
    lua_setfield(L, -2, "dump");
    set_text_metatable(L, lua_gettop(L));
}
