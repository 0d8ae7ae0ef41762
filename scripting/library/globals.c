#include "library/globals.h"

#include "library/context.h"
#include "library/libraries.h"
#include "rewriter/builtins.h"
#include "tree/access.h"
#include "tree/nodes.h"

#include <lualib.h>

/* The upvalues of require. */
#define OWN_GLOBALS lua_upvalueindex(1)
#define LOADED lua_upvalueindex(2) /* a module's value, or this very table while it loads */

/* ---- Libraries ---- */

static int refuse_change(lua_State *L) {
    script_fail(L, "cannot set '%s': Weir's own tables are read-only; use a local",
                luaL_tolstring(L, 2, NULL));
}

static int next_in_library(lua_State *L) {
    lua_settop(L, 2);
    return lua_next(L, lua_upvalueindex(1)) ? 2 : 0;
}

static int list_library(lua_State *L) {
    luaL_getmetafield(L, 1, "__index");
    lua_pushcclosure(L, next_in_library, 1);
    return 1;
}

static int refuse_listing(lua_State *L) {
    script_fail(L, "MQ and Config cannot be listed; ask for a name");
}

/* Takes a table or function off the stack, and makes a global that reads from it. */
static void add_read_only(lua_State *L, const char *name, box_tag tag, bool can_be_listed) {
    static const luaL_Reg methods[] = {{"__newindex", refuse_change}, {NULL, NULL}};
    script_push_metatable(L, "table", methods);
    lua_pushcfunction(L, can_be_listed ? list_library : refuse_listing);
    lua_setfield(L, -2, "__pairs");
    lua_insert(L, -2);
    lua_setfield(L, -2, "__index");
    box_push_unique(L, tag);
    lua_setfield(L, -2, name);
}

static void push_utf8(lua_State *L) {
    static const char *const functions[] = {"char", "codepoint", "len", "offset"};
    lua_pushcfunction(L, luaopen_utf8);
    lua_call(L, 0, 1);
    for (size_t i = 0; i < WEIR_COUNT(functions); i++) {
        library_override(L, functions[i], library_call_with_texts);
    }
}

static void add_libraries(lua_State *L) {
    static const struct {
        const char *name;
        void (*push)(lua_State *L);
    } libraries[] = {
        {"math", library_push_math}, {"string", library_push_string}, {"table", library_push_table},
        {"utf8", push_utf8},         {"weir", library_push_weir},
    };
    for (size_t i = 0; i < WEIR_COUNT(libraries); i++) {
        libraries[i].push(L);
        add_read_only(L, libraries[i].name, BOX_LIBRARY, true);
    }
    context_push_mq(L);
    add_read_only(L, "MQ", BOX_LIBRARY, false);
    lua_pushcfunction(L, context_read_config);
    add_read_only(L, "Config", BOX_CONFIG, false);
}

/* ---- Shared globals ---- */

static int show_null(lua_State *L) {
    lua_pushliteral(L, "null");
    return 1;
}

static void add_null(lua_State *L) {
    static const luaL_Reg methods[] = {{"__tostring", show_null}, {NULL, NULL}};
    script_push_metatable(L, "null", methods);
    box_push_unique(L, BOX_NULL);
    lua_pushvalue(L, -1);
    lua_rawseti(L, LUA_REGISTRYINDEX, SLOT_NULL);
    lua_setfield(L, -2, "null");
}

static void add_trees(lua_State *L) {
    static const char *const names[] = {
        [TREE_ROOT] = "Root",
        [TREE_INPUT_ROOT] = "InputRoot",
        [TREE_LOCAL] = "Local",
        [TREE_ENVIRONMENT] = "Environment",
    };
    for (size_t tree = 0; tree < WEIR_COUNT(names); tree++) {
        node_push_tree(L, (tree_name)tree);
        lua_setfield(L, -2, names[tree]);
    }
}

/* Only what the list of builtins names is let through. */
static void push_allowed_basics(lua_State *L) {
    lua_newtable(L);
    library_push_basics(L);
    for (const builtin *each = builtins; each->name; each++) {
        if (!each->is_per_run) {
            lua_getfield(L, -1, each->name);
            lua_setfield(L, -3, each->name);
        }
    }
    lua_pop(L, 1);
}

void globals_open(lua_State *L) {
    static const luaL_Reg no_methods[] = {{NULL, NULL}};
    number_open(L);
    access_open(L);
    push_allowed_basics(L);
    add_libraries(L);
    add_null(L);
    add_trees(L);

    script_push_metatable(L, "table", no_methods);
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, "__index");
    lua_rawseti(L, LUA_REGISTRYINDEX, SLOT_GLOBALS_METATABLE);
    lua_rawseti(L, LUA_REGISTRYINDEX, SLOT_GLOBALS);
}

/* ---- One run's globals ---- */

static const chunk *find_module(lua_State *L, const char *name) {
    for (const chunk *each = machine_of(L)->run->program->chunks->next; each; each = each->next) {
        if (strcmp(each->module, name) == 0) {
            return each;
        }
    }
    script_fail(
        L, "module '%s' was not loaded with the script, since no require(\"%s\") spells it out",
        name, name);
}

static int require(lua_State *L) {
    const chunk *module = find_module(L, luaL_checkstring(L, 1));
    lua_settop(L, 1);
    if (lua_rawgeti(L, LOADED, module->number) != LUA_TNIL) {
        if (lua_rawequal(L, -1, LOADED)) {
            script_fail(L, "module '%s' requires itself, or has already failed", module->module);
        }
        return 1;
    }
    lua_pushvalue(L, LOADED);
    lua_rawseti(L, LOADED, module->number);
    lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_FIRST_CHUNK + module->number);
    lua_pushvalue(L, OWN_GLOBALS);
    lua_pushvalue(L, 1);
    lua_call(L, 2, 1);
    if (lua_isnil(L, -1)) {
        lua_pushboolean(L, true);
    }
    lua_pushvalue(L, -1);
    lua_rawseti(L, LOADED, module->number);
    return 1;
}

void globals_push_own(lua_State *L) {
    const script_run *run = machine_of(L)->run;
    lua_createtable(L, 0, 4);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "_G");
    if (run->scope->caught) {
        context_push_error(L, run->scope->caught);
        lua_setfield(L, -2, "Error");
    }
    lua_pushvalue(L, -1);
    if (run->program->chunks->next) {
        lua_newtable(L);
    } else {
        lua_pushnil(L);
    }
    lua_pushcclosure(L, require, 2);
    lua_setfield(L, -2, "require");
    lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_GLOBALS_METATABLE);
    lua_setmetatable(L, -2);
}
