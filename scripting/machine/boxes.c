#include "machine/boxes.h"

#include "numbers/arithmetic.h"
#include "tree/nodes.h"

#include <weir/text.h>

enum {
    LONGEST_QUOTED = 60
};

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
    number_decimal_to_text(L, index);
    weir_span text;
    text.data = luaL_checklstring(L, index, &text.length);
    return text;
}

void script_push_scratch(lua_State *L) {
    machine *self = machine_of(L);
    script_check(L, weir_buffer_check(&self->scratch, &self->failure));
    script_push_span(L, weir_buffer_span(&self->scratch));
    weir_buffer_clear(&self->scratch);
}

static const char *describe_text(lua_State *L, weir_span text) {
    bool is_long = text.length > LONGEST_QUOTED;
    weir_buffer *description = script_scratch(L);
    weir_buffer_append_text(description, "the text '");
    weir_append_printable(description,
                          (weir_span){text.data, is_long ? LONGEST_QUOTED : text.length});
    weir_buffer_append_text(description, is_long ? "...'" : "'");
    script_push_scratch(L);
    return lua_tostring(L, -1);
}

const char *script_describe(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TSTRING) {
        return describe_text(L, script_to_span(L, index));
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
