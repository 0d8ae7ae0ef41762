#include "tree/writing.h"

#include "machine/budget.h"
#include "tree/field_order.h"
#include "tree/values.h"

enum {
    DEEPEST_TABLE = 200,
    SLOTS_PER_LEVEL = 12,
};

typedef struct writer {
    lua_State *L;
    weir_field edited; /* the innermost existing field on the way to the target */
    int snapshots;     /* the index of a table from nodes to their copies, or of nil */
} writer;

typedef struct table_shape {
    lua_Integer items;
    bool is_object;
} table_shape;

static void assign_child(const writer *self, weir_field parent, path_step step, int value);

static void check_edit(lua_State *L, bool succeeded) {
    script_check(L, succeeded);
    budget_check_edits(L);
}

static table_shape measure(lua_State *L, int table) {
    table_shape shape = {0};
    lua_Integer last = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) == LUA_TSTRING) {
            shape.is_object = true;
        } else if (lua_isinteger(L, -2) && lua_tointeger(L, -2) > 0) {
            shape.items++;
            last = lua_tointeger(L, -2) > last ? lua_tointeger(L, -2) : last;
        } else {
            script_fail(L, "cannot write a table that has %s as a key",
                        script_describe(L, lua_absindex(L, -2)));
        }
    }
    if (last != shape.items) {
        script_fail(L, "cannot write a list that has a gap; use null for an empty item");
    }
    if (shape.is_object && shape.items > 1) {
        script_fail(L, "cannot write a table that has both names and a list of items");
    }
    if (!shape.is_object && shape.items == 0) {
        shape.is_object = field_order_push(L, table);
        lua_pop(L, 1);
    }
    return shape;
}

static bool is_list(lua_State *L, int value) {
    return lua_istable(L, value)
               ? !measure(L, value).is_object
               : lua_islightuserdata(L, value) && weir_field_is_array(node_at(L, value).field);
}

/* Whether the value is written as one field for each of its items. */
static bool spreads(lua_State *L, weir_field parent, weir_span name, int value) {
    if (!is_list(L, value)) {
        return false;
    }
    weir_list_form form = weir_field_list_form(parent, name);
    return form == WEIR_LIST_NAMESAKES || (form == WEIR_LIST_NONE && lua_istable(L, value));
}

/* ---- Before the first edit ---- */

static bool contains(weir_field outer, weir_field inner) {
    while (weir_field_exists(inner) && inner.id != outer.id) {
        inner = weir_field_parent(inner);
    }
    return inner.message == outer.message;
}

/* Copies the node on top of the stack to a field that is in no tree. */
static void take_snapshot(const writer *self) {
    lua_State *L = self->L;
    weir_field source = node_at(L, -1).field;
    weir_field local = weir_message_local(source.message);
    node copy = {0};
    check_edit(L, weir_field_append(local, WEIR_SPAN("snapshot"), &copy.field, script_failure(L)) &&
                      weir_field_remove(copy.field, script_failure(L)) &&
                      weir_field_copy(copy.field, source, script_failure(L)));
    if (lua_isnil(L, self->snapshots)) {
        lua_newtable(L);
        lua_replace(L, self->snapshots);
    }
    lua_pushvalue(L, -1);
    node_push(L, copy);
    lua_rawset(L, self->snapshots);
}

/* For the value on top of the stack: refuses a table that holds itself, and keeps the nodes that
 * writing it would change. */
static void survey(const writer *self, int depth) {
    lua_State *L = self->L;
    if (lua_islightuserdata(L, -1) && contains(node_at(L, -1).field, self->edited)) {
        take_snapshot(self);
    }
    if (!lua_istable(L, -1)) {
        return;
    }
    if (depth > DEEPEST_TABLE) {
        script_fail(L, "cannot write a table that contains itself, or is nested more than %d deep",
                    DEEPEST_TABLE);
    }
    luaL_checkstack(L, SLOTS_PER_LEVEL, NULL);
    budget_check_time(L);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        survey(self, depth + 1);
    }
}

/* Leaves one more value on the stack. */
static writer start_writer(lua_State *L, const tree_path *path, int value) {
    lua_pushnil(L);
    writer self = {.L = L, .snapshots = lua_gettop(L)};
    bool has_structure = lua_istable(L, value) ||
                         (lua_islightuserdata(L, value) &&
                          weir_field_value(node_at(L, value).field).kind == WEIR_VALUE_NONE);
    if (has_structure && !path->origin.is_input) {
        /* The last step is not taken from Root, where it would parse the body to be replaced. */
        weir_field origin = path->origin.field;
        bool replaces_part = path->count == 1 && origin.id == weir_message_root(origin.message).id;
        for (size_t count = path->count - replaces_part; !weir_field_exists(self.edited); count--) {
            self.edited = path_find(L, path, count).field;
        }
        lua_pushvalue(L, value);
        survey(&self, 1);
        lua_pop(L, 1);
    }
    return self;
}

/* ---- Edits ---- */

static weir_field source_of(const writer *self, int value) {
    lua_State *L = self->L;
    weir_field source = node_at(L, value).field;
    if (!lua_isnil(L, self->snapshots)) {
        lua_pushvalue(L, value);
        source = lua_rawget(L, self->snapshots) != LUA_TNIL ? node_at(L, -1).field : source;
        lua_pop(L, 1);
    }
    return source;
}

static void write_content(const writer *self, weir_field field, int value);

static weir_field append_child(lua_State *L, weir_field parent, weir_span name) {
    weir_field child;
    check_edit(L, weir_field_append_item(parent, name, &child, script_failure(L)));
    return child;
}

/* The list is a table, or the node of an array. */
static weir_field append_items(const writer *self, weir_field parent, weir_span name, int list) {
    lua_State *L = self->L;
    weir_field last = WEIR_NO_FIELD;
    if (lua_islightuserdata(L, list)) {
        weir_field item;
        script_check(L, weir_field_first_child(source_of(self, list), &item, script_failure(L)));
        for (; weir_field_exists(item); item = weir_field_next_sibling(item)) {
            last = append_child(L, parent, name);
            check_edit(L, weir_field_copy(last, item, script_failure(L)));
        }
        return last;
    }
    for (lua_Integer i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++) {
        last = append_child(L, parent, name);
        write_content(self, last, lua_gettop(L));
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return last;
}

static void write_table(const writer *self, weir_field field, int table) {
    lua_State *L = self->L;
    table_shape shape = measure(L, table);
    luaL_checkstack(L, SLOTS_PER_LEVEL, NULL);
    if (!shape.is_object) {
        check_edit(L, weir_field_set_array(field, script_failure(L)));
        append_items(self, field, WEIR_ITEMS, table);
        return;
    }
    int top = lua_gettop(L);
    check_edit(L, weir_field_copy(field, WEIR_NO_FIELD, script_failure(L)));
    if (shape.items > 0) {
        lua_rawgeti(L, table, 1);
        write_content(self, field, top + 1);
        lua_settop(L, top);
    }
    field_order_push_names(L, table);
    for (lua_Integer i = 1; lua_rawgeti(L, top + 1, i) != LUA_TNIL; i++) {
        lua_pushvalue(L, top + 2);
        lua_rawget(L, table);
        assign_child(self, field, (path_step){.name = script_to_span(L, top + 2)}, top + 3);
        lua_settop(L, top + 1);
    }
    lua_settop(L, top);
}

/* A BLOB is read as raw bytes, so a string goes back as raw bytes, even if it could be UTF-8. */
static bool is_blob(weir_field field) {
    return weir_span_equal(weir_field_name(field), WEIR_SPAN("BLOB")) &&
           weir_field_value(field).kind == WEIR_VALUE_BYTES;
}

static void write_content(const writer *self, weir_field field, int value) {
    lua_State *L = self->L;
    char digits[DECIMAL_TEXT_SIZE];
    weir_value scalar;
    if (lua_istable(L, value)) {
        write_table(self, field, value);
    } else if (lua_islightuserdata(L, value)) {
        check_edit(L, weir_field_copy(field, source_of(self, value), script_failure(L)));
    } else if (value_from_lua(L, value, digits, &scalar)) {
        if (scalar.kind == WEIR_VALUE_TEXT && is_blob(field)) {
            scalar.kind = WEIR_VALUE_BYTES;
        }
        check_edit(L, weir_field_set(field, scalar, script_failure(L)));
    } else {
        const char *path = node_describe(L, field);
        script_fail(L, "cannot write %s to %s", script_describe(L, value), path);
    }
}

/* The new fields follow the old, which go last: so they take their place, and can be copies. */
static void replace_namesakes(const writer *self, weir_field parent, weir_span name, int list) {
    lua_State *L = self->L;
    weir_field old;
    script_check(L, weir_field_child(parent, name, &old, script_failure(L)));
    size_t count = 0;
    for (weir_field each = old; weir_field_exists(each); each = weir_field_next_named(each, name)) {
        count++;
    }
    append_items(self, parent, name, list);
    for (; count > 0; count--) {
        weir_field next = weir_field_next_named(old, name);
        check_edit(L, weir_field_remove(old, script_failure(L)));
        old = next;
    }
}

static void remove_child(lua_State *L, weir_field parent, path_step step) {
    weir_error *error = script_failure(L);
    weir_field child;
    check_edit(L, step.position == 0
                      ? weir_field_remove_child(parent, step.name, error)
                      : weir_field_child_at(parent, step.name, step.position, &child, error) &&
                            weir_field_remove(child, error));
}

/* An array stands for all of its name. */
static void remove_beside_array(lua_State *L, weir_field field, weir_span name) {
    weir_field other = weir_field_is_array(field) ? field : WEIR_NO_FIELD;
    while (weir_field_exists(other = weir_field_next_named(other, name))) {
        check_edit(L, weir_field_remove(other, script_failure(L)));
    }
}

static void assign_child(const writer *self, weir_field parent, path_step step, int value) {
    lua_State *L = self->L;
    weir_field target;
    if (step.position > 0) {
        write_content(self, path_ensure_step(L, parent, step), value);
    } else if (spreads(L, parent, step.name, value)) {
        replace_namesakes(self, parent, step.name, value);
    } else {
        script_check(L, weir_field_target(parent, step.name, &target, script_failure(L)));
        write_content(self, target, value);
        remove_beside_array(L, target, step.name);
    }
}

void writing_assign(lua_State *L, const tree_path *path, int value) {
    path_step last = path->steps[path->count - 1];
    if (lua_isnil(L, value)) {
        weir_field parent = path_edit_parent(L, path, false);
        if (weir_field_exists(parent)) {
            remove_child(L, parent, last);
        }
        return;
    }
    writer self = start_writer(L, path, value);
    assign_child(&self, path_edit_parent(L, path, true), last, value);
}

weir_field writing_append(lua_State *L, const tree_path *path, int value) {
    weir_span name = path->steps[path->count - 1].name;
    if (lua_isnone(L, value)) {
        return append_child(L, path_edit_parent(L, path, true), name);
    }
    if (lua_isnil(L, value)) {
        return WEIR_NO_FIELD;
    }
    writer self = start_writer(L, path, value);
    weir_field parent = path_edit_parent(L, path, true);
    if (spreads(L, parent, name, value)) {
        return append_items(&self, parent, name, value);
    }
    weir_field added = append_child(L, parent, name);
    write_content(&self, added, value);
    return added;
}
