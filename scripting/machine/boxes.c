#include "machine/boxes.h"

#include "numbers/arithmetic.h"
#include "tree/nodes.h"

#include <weir/text.h>

/* Its address is the key in the registry of a table from variables' values to their names. */
static const char variable_names;

void box_push_unique(lua_State *L, box_tag tag) {
    *(box_tag *)lua_newuserdatauv(L, sizeof tag, 0) = tag;
    lua_insert(L, -2);
    lua_setmetatable(L, -2);
}

void script_push_metatable(lua_State *L, const char *name, const luaL_Reg *methods) {
    lua_newtable(L);
    luaL_setfuncs(L, methods, 0);
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__name");
}

weir_span script_check_text(lua_State *L, int index) {
    weir_span text = script_to_span(L, index);
    if (!text.data) {
        number_decimal_to_text(L, index);
        text.data = luaL_checklstring(L, index, &text.length);
    }
    return text;
}

void script_push_scratch(lua_State *L) {
    machine *self = machine_of(L);
    script_check(L, weir_buffer_check(&self->scratch, &self->failure));
    script_push_span(L, weir_buffer_span(&self->scratch));
    weir_buffer_clear(&self->scratch);
}

static const char *describe_text(lua_State *L, weir_span text) {
    bool is_long = text.length > WEIR_EXCERPT_LENGTH;
    weir_buffer *description = script_scratch(L);
    weir_buffer_append_text(description, "the text '");
    weir_append_printable(description,
                          (weir_span){text.data, is_long ? WEIR_EXCERPT_LENGTH : text.length});
    weir_buffer_append_text(description, is_long ? "...'" : "'");
    script_push_scratch(L);
    return lua_tostring(L, -1);
}

void script_note_variable(lua_State *L, int name) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &variable_names) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &variable_names);
    }
    lua_pushvalue(L, -2);
    lua_pushvalue(L, name);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

static const char *find_variable_name(lua_State *L, int value) {
    int top = lua_gettop(L);
    const char *name = NULL;
    lua_pushvalue(L, value);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &variable_names) == LUA_TTABLE) {
        lua_insert(L, -2);
        lua_rawget(L, -2);
        name = lua_tostring(L, -1);
    }
    lua_settop(L, top);
    return name;
}

const char *script_describe(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TSTRING) {
        const char *variable = find_variable_name(L, index);
        return variable ? lua_pushfstring(L, "the text of Config.%s", variable)
                        : describe_text(L, script_to_span(L, index));
    }
    if (type == LUA_TLIGHTUSERDATA) {
        return lua_pushfstring(L, "the node %s", node_describe(L, node_at(L, index).field));
    }
    if (type == LUA_TNUMBER || box_test(L, index, BOX_DECIMAL)) {
        return lua_pushfstring(L, "the number %s", luaL_tolstring(L, index, NULL));
    }
    if (type <= LUA_TNIL) {
        return lua_pushstring(L, "nil");
    }
    if (type == LUA_TBOOLEAN || box_test(L, index, BOX_NULL)) {
        return luaL_tolstring(L, index, NULL);
    }
    return lua_pushstring(L, type == LUA_TFUNCTION ? "a function" : "a table");
}
