#include "tree/methods.h"

#include "tree/writing.h"

typedef enum visit_range {
    VISIT_ONE,
    VISIT_NAMESAKES,
    VISIT_SIBLINGS,
} visit_range;

/* An iterator's upvalue. */
typedef struct cursor {
    node_handle current;
    visit_range range;
    bool has_started;
    bool has_ended;
    size_t name_length;
    char name[];
} cursor;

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
    size_t count =
        has_namesakes ? weir_field_count_named(each.field, name) : weir_field_exists(each.field);
    lua_pushinteger(L, (lua_Integer)count);
    return 1;
}

static weir_field following(const cursor *at, weir_field field) {
    if (at->range == VISIT_NAMESAKES) {
        return weir_field_next_named(field, (weir_span){at->name, at->name_length});
    }
    return at->range == VISIT_SIBLINGS ? weir_field_next_sibling(field) : WEIR_NO_FIELD;
}

static int iterate(lua_State *L) {
    cursor *at = lua_touserdata(L, lua_upvalueindex(1));
    if (at->has_ended) {
        return 0;
    }
    node visited;
    node_from_handle(L, at->current, &visited);
    if (at->has_started) {
        visited.field = following(at, visited.field);
    }
    at->has_started = true;
    at->has_ended = !weir_field_exists(visited.field);
    if (at->has_ended) {
        lua_pushnil(L);
        lua_pushnil(L);
        return 2;
    }
    at->current = node_to_handle(L, visited);
    node_push_value(L, visited);
    if (lua_isnil(L, -1)) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_NULL); /* nil would end the loop */
    }
    lua_pushlightuserdata(L, at->current);
    return 2;
}

static int push_iterator(lua_State *L, node first, visit_range range, weir_span name) {
    cursor *at = lua_newuserdatauv(L, sizeof *at + name.length, 0);
    *at = (cursor){
        .current = node_to_handle(L, first),
        .range = range,
        .has_ended = !weir_field_exists(first.field),
        .name_length = name.length,
    };
    memcpy(at->name, name.data, name.length);
    lua_pushcclosure(L, iterate, 1);
    return 1;
}

static int iterate_children(lua_State *L, node parent) {
    node first = parent;
    script_check(L, weir_field_first_child(parent.field, &first.field, script_failure(L)));
    return push_iterator(L, first, VISIT_SIBLINGS, WEIR_SPAN(""));
}

static int path_each(lua_State *L) {
    node first;
    weir_span name;
    bool has_namesakes = find_first(L, &first, &name);
    if (weir_field_is_array(first.field)) {
        return iterate_children(L, first);
    }
    return has_namesakes ? push_iterator(L, first, VISIT_NAMESAKES, name)
                         : push_iterator(L, first, VISIT_ONE, WEIR_SPAN(""));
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
