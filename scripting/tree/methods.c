#include "tree/methods.h"

#include "tree/writing.h"

/* An iterator's upvalues. */
#define CURRENT lua_upvalueindex(1)
#define HAS_STARTED lua_upvalueindex(2)
#define NAME lua_upvalueindex(3) /* true visits every sibling, and false none */

static node find_receiver(lua_State *L) {
    tree_path path;
    path_start(L, 1, &path);
    return path_find(L, &path, path.count);
}

/* The first of the fields that a path stands for. Returns whether its namesakes follow. */
static bool find_first(lua_State *L, node *first, weir_span *name) {
    tree_path path;
    path_start(L, 1, &path);
    bool has_name = path_name_origin(&path);
    *first = path_find(L, &path, path.count);
    *name = has_name ? path.steps[path.count - 1].name : WEIR_SPAN("");
    return has_name && step_has_name(path.steps[path.count - 1]) &&
           path.steps[path.count - 1].position == 0;
}

static int path_exists(lua_State *L) {
    lua_pushboolean(L, weir_field_exists(find_receiver(L).field));
    return 1;
}

static int path_node(lua_State *L) {
    node_push(L, find_receiver(L));
    return 1;
}

static int path_value(lua_State *L) {
    node_push_value(L, find_receiver(L));
    return 1;
}

static int path_name(lua_State *L) {
    weir_field field = find_receiver(L).field;
    if (weir_field_exists(field)) {
        script_push_span(L, weir_field_name(field));
    } else {
        lua_pushnil(L);
    }
    return 1;
}

static int path_count(lua_State *L) {
    node each;
    weir_span name;
    bool has_namesakes = find_first(L, &each, &name);
    if (weir_field_is_array(each.field)) {
        lua_pushinteger(L, (lua_Integer)weir_field_item_count(each.field));
        return 1;
    }
    lua_Integer count = 0;
    for (; weir_field_exists(each.field); count++) {
        each.field = has_namesakes ? weir_field_next_named(each.field, name) : WEIR_NO_FIELD;
    }
    lua_pushinteger(L, count);
    return 1;
}

static weir_field following(lua_State *L, weir_field field) {
    if (lua_type(L, NAME) == LUA_TSTRING) {
        return weir_field_next_named(field, script_to_span(L, NAME));
    }
    return lua_toboolean(L, NAME) ? weir_field_next_sibling(field) : WEIR_NO_FIELD;
}

static int iterate(lua_State *L) {
    if (lua_isnil(L, CURRENT)) {
        return 0;
    }
    node visited = node_at(L, CURRENT);
    if (lua_toboolean(L, HAS_STARTED)) {
        visited.field = following(L, visited.field);
    } else {
        lua_pushboolean(L, true);
        lua_replace(L, HAS_STARTED);
    }
    node_push_value(L, visited);
    if (lua_isnil(L, -1) && weir_field_exists(visited.field)) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_NULL); /* nil would end the loop */
    }
    node_push(L, visited);
    lua_copy(L, -1, CURRENT);
    return 2;
}

static int iterate_children(lua_State *L, node parent) {
    node first = parent;
    script_check(L, weir_field_first_child(parent.field, &first.field, script_failure(L)));
    node_push(L, first);
    lua_pushboolean(L, false);
    lua_pushboolean(L, true);
    lua_pushcclosure(L, iterate, 3);
    return 1;
}

static int path_each(lua_State *L) {
    node first;
    weir_span name;
    bool has_namesakes = find_first(L, &first, &name);
    if (weir_field_is_array(first.field)) {
        return iterate_children(L, first);
    }
    node_push(L, first);
    lua_pushboolean(L, false);
    if (has_namesakes) {
        script_push_span(L, name);
    } else {
        lua_pushboolean(L, false);
    }
    lua_pushcclosure(L, iterate, 3);
    return 1;
}

static int path_children(lua_State *L) {
    return iterate_children(L, find_receiver(L));
}

static int path_append(lua_State *L) {
    tree_path path;
    path_start(L, 1, &path);
    if (!path_name_origin(&path)) {
        script_fail(L, "%s cannot have a namesake", node_describe(L, path.origin.field));
    }
    /* What is added to an item goes into it if it is an array, and else beside it. */
    path_step last = path.steps[path.count - 1];
    if (last.position > 0 && weir_field_is_array(path_find(L, &path, path.count).field)) {
        path_add_step(L, (path_step){.name = WEIR_ITEMS}, &path);
    } else if (!step_has_name(last) && last.position == 0 &&
               !weir_field_is_array(path.origin.field)) {
        path.origin.field = weir_field_parent(path.origin.field);
    }
    node_push(L, (node){.field = writing_append(L, &path, 2)});
    return 1;
}

void methods_open(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"exists", path_exists}, {"count", path_count},       {"each", path_each},
        {"node", path_node},     {"value", path_value},       {"name", path_name},
        {"append", path_append}, {"children", path_children}, {NULL, NULL},
    };
    lua_newtable(L);
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "__index");
    lua_rawseti(L, LUA_REGISTRYINDEX, SLOT_RECEIVER_METATABLE);
}
