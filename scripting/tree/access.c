#include "tree/access.h"

#include "numbers/arithmetic.h"
#include "tree/methods.h"
#include "tree/writing.h"

/* ---- Values that are not nodes ---- */

static void check_indexable(lua_State *L, int container, int key) {
    int type = lua_type(L, container);
    if (type != LUA_TTABLE && type != LUA_TSTRING && type != LUA_TUSERDATA &&
        type != LUA_TLIGHTUSERDATA) {
        weir_span name = weir_span_of(luaL_tolstring(L, key, NULL));
        script_fail(L, "attempt to index a %s value with '%.*s%s'", lua_typename(L, type),
                    WEIR_EXCERPT_ARGS(name));
    }
}

int access_get(lua_State *L, int container, int key) {
    check_indexable(L, container, key);
    number_decimal_to_native(L, key);
    lua_pushvalue(L, key);
    return lua_gettable(L, container);
}

static const value_use *find_value_use(lua_State *L, const char *key) {
    lua_Debug frame;
    const value_use *found = NULL;
    const chunk *code = script_find_line(L, &frame) ? machine_of(L)->run->program->chunks : NULL;
    while (code && strcmp(code->file, frame.source + 1) != 0) {
        code = code->next;
    }
    for (const value_use *use = code ? code->value_uses : NULL; use; use = use->next) {
        if (use->line == frame.currentline && (use->key ? strcmp(use->key, key) == 0 : !found)) {
            found = use;
        }
    }
    return found;
}

void access_refuse_text(lua_State *L, int key) {
    const char *name = luaL_tolstring(L, key, NULL);
    const value_use *use = find_value_use(L, name);
    weir_span shown = weir_span_of(name);
    if (use) {
        script_fail(L, "'%s' holds only the text of %s, which has no '%.*s%s'; set it to %s:node()",
                    use->variable, use->path, WEIR_EXCERPT_ARGS(shown), use->path);
    }
    script_fail(L, "text has no '%.*s%s'; if it came from a path, take the path's :node() instead",
                WEIR_EXCERPT_ARGS(shown));
}

/* ---- Walking ---- */

/* Takes keys from the arguments until they run out, and then returns false with the value on top
 * of the stack; or until it meets a node, and then returns true with the path from there. */
static bool follow(lua_State *L, tree_path *path) {
    int count = lua_gettop(L);
    int key = 2;
    for (; !path_is_at(L, 1); key++) {
        if (key > count) {
            lua_settop(L, 1);
            return false;
        }
        int type = access_get(L, 1, key);
        if (type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER) {
            script_fail(L, "attempt to index a %s value (field '%s')", lua_typename(L, type),
                        luaL_tolstring(L, key, NULL));
        }
        lua_replace(L, 1);
    }
    path_start(L, 1, path);
    for (; key <= count; key++) {
        path_extend(L, key, path);
    }
    return true;
}

/* A node will do for the next step, unless it would forget the prefix that it was named with. */
int helper_walk(lua_State *L) {
    tree_path path;
    if (!follow(L, &path)) {
        return 1;
    }
    node found = path_find(L, &path, path.count);
    weir_span name = path.count > 0 ? path.steps[path.count - 1].name : WEIR_SPAN("");
    if (weir_field_exists(found.field) &&
        (name.length == 0 || !memchr(name.data, ':', name.length))) {
        node_push(L, found);
    } else {
        path_push_place(L, &path, SLOT_PLACE_METATABLE);
    }
    return 1;
}

int helper_path(lua_State *L) {
    tree_path path;
    if (follow(L, &path)) {
        path_push_place(L, &path, SLOT_RECEIVER_METATABLE);
    }
    return 1;
}

static int read_child(lua_State *L) {
    node_push_value(L, path_find_child(L, 1, 2));
    return 1;
}

static int write_child(lua_State *L) {
    tree_path path;
    path_start(L, 1, &path);
    path_extend(L, 2, &path);
    writing_assign(L, &path, 3);
    return 0;
}

int helper_copy(lua_State *L) {
    if (path_is_at(L, 1) && path_is_at(L, 3)) {
        node_push(L, path_find_child(L, 3, 4));
    } else {
        access_get(L, 3, 4);
    }
    check_indexable(L, 1, 2);
    number_decimal_to_native(L, 2);
    lua_copy(L, -1, 3);
    lua_settop(L, 3);
    lua_settable(L, 1);
    return 0;
}

/* As a string, an id that happens to be UTF-8 would pass for text. A BLOB may well be text. */
int helper_result(lua_State *L) {
    if (!path_is_at(L, 1)) {
        access_get(L, 1, 2);
        return 1;
    }
    node found = path_find_child(L, 1, 2);
    bool stays_bytes = weir_field_value(found.field).kind == WEIR_VALUE_BYTES &&
                       !weir_span_is(weir_field_name(found.field), "BLOB");
    (stays_bytes ? node_push : node_push_value)(L, found);
    return 1;
}

/* ---- Conditions ---- */

/* Pushes the value, and returns whether it came from a path or a variable of the project. */
static bool get_condition(lua_State *L) {
    if (path_is_at(L, 1)) {
        read_child(L);
        return true;
    }
    access_get(L, 1, 2);
    return box_test(L, 1, BOX_CONFIG) != NULL;
}

static _Noreturn void refuse_condition(lua_State *L) {
    const char *path = lua_tostring(L, 3);
    script_fail(L, "%s is %s, which is not a condition; write %s == true, or %s%s", path,
                script_describe(L, lua_gettop(L)), path, path,
                path_is_at(L, 1) ? ":exists()" : " ~= nil");
}

int helper_truth(lua_State *L) {
    if (get_condition(L) && lua_type(L, -1) == LUA_TSTRING) {
        weir_span text = weir_span_trim(script_to_span(L, -1));
        if (weir_span_is(text, "true") || weir_span_is(text, "false")) {
            refuse_condition(L);
        }
    }
    return 1;
}

int helper_test(lua_State *L) {
    if (get_condition(L) && (lua_isstring(L, -1) || box_test(L, -1, BOX_DECIMAL))) {
        refuse_condition(L);
    }
    return 1;
}

void access_refuse_absent(lua_State *L, int source) {
    script_fail(L, "%s has no text or number to work with: it is missing, null or false",
                lua_tostring(L, source));
}

int helper_absent(lua_State *L) {
    access_refuse_absent(L, 1);
}

/* ---- The rest of a node's behaviour ---- */

static int show_node(lua_State *L) {
    weir_field field = node_at(L, 1).field;
    script_check(L, weir_field_serialize(field, NULL, script_scratch(L), script_failure(L)));
    script_push_scratch(L);
    return 1;
}

static int measure_array(lua_State *L) {
    weir_field field = node_at(L, 1).field;
    if (!weir_field_is_array(field)) {
        script_fail(L, "%s has no length; :count() counts namesakes", script_describe(L, 1));
    }
    lua_pushinteger(L, (lua_Integer)weir_field_item_count(field));
    return 1;
}

static int refuse_pairs(lua_State *L) {
    script_fail(L, "%s is not a table; loop over its :children() or :each()",
                script_describe(L, 1));
}

void access_open(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__index", read_child},  {"__newindex", write_child}, {"__tostring", show_node},
        {"__len", measure_array}, {"__pairs", refuse_pairs},   {NULL, NULL},
    };
    static const luaL_Reg place_metamethods[] = {
        {"__index", read_child},
        {"__newindex", write_child},
        {NULL, NULL},
    };
    node_push_tree(L, TREE_ROOT);
    script_push_metatable(L, "node", metamethods);
    number_add_operators(L);
    number_add_concatenation(L);
    lua_setmetatable(L, -2); /* for every light userdata */
    lua_pop(L, 1);

    script_push_metatable(L, "path", place_metamethods);
    lua_rawseti(L, LUA_REGISTRYINDEX, SLOT_PLACE_METATABLE);
    methods_open(L);
}
