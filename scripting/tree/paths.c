#include "tree/paths.h"

#include "numbers/arithmetic.h"

/* The bytes of the names follow the steps. */
typedef struct place {
    box_tag tag;
    node origin;
    size_t count;
    path_step steps[];
} place;

void path_start(lua_State *L, int index, tree_path *path) {
    if (lua_islightuserdata(L, index)) {
        node_read(L, index, &path->origin);
        path->count = 0;
        return;
    }
    const place *kept = lua_touserdata(L, index);
    path->origin = kept->origin;
    path->count = kept->count;
    memcpy(path->steps, kept->steps, kept->count * sizeof(path_step));
}

void path_push_place(lua_State *L, const tree_path *path, registry_slot metatable) {
    size_t size = sizeof(place) + path->count * sizeof(path_step);
    for (size_t i = 0; i < path->count; i++) {
        size += path->steps[i].name.length;
    }
    place *kept = box_push(L, BOX_PLACE, size, metatable);
    kept->origin = path->origin;
    kept->count = path->count;
    char *names = (char *)&kept->steps[path->count];
    for (size_t i = 0; i < path->count; i++) {
        weir_span name = path->steps[i].name;
        kept->steps[i] = path->steps[i];
        if (step_has_name(path->steps[i])) {
            kept->steps[i].name.data = names;
            names = mempcpy(names, name.data, name.length);
        }
    }
}

bool path_name_origin(tree_path *path) {
    if (path->count > 0) {
        return true;
    }
    weir_field parent = weir_field_parent(path->origin.field);
    if (weir_field_is_array(path->origin.field) || weir_field_is_array(parent)) {
        path->steps[path->count++] = (path_step){.name = WEIR_ITEMS};
        return true;
    }
    if (!weir_field_exists(parent)) {
        return false;
    }
    path->steps[path->count++] = (path_step){.name = weir_field_name(path->origin.field)};
    path->origin.field = parent;
    return true;
}

static size_t check_position(lua_State *L, int key) {
    number_decimal_to_native(L, key);
    lua_Integer position = lua_type(L, key) == LUA_TNUMBER ? lua_tointeger(L, key) : 0;
    if (position < 1) {
        script_fail(L, "a step in a path is a name or a position from 1, not %s",
                    script_describe(L, key));
    }
    return (size_t)position;
}

void path_add_step(lua_State *L, path_step step, tree_path *path) {
    if (path->count == MOST_STEPS) {
        script_fail(L, "a path cannot have more than %d steps", MOST_STEPS);
    }
    path->steps[path->count++] = step;
}

void path_extend(lua_State *L, int key, tree_path *path) {
    if (lua_type(L, key) == LUA_TSTRING) {
        path_add_step(L, (path_step){.name = script_to_span(L, key)}, path);
        return;
    }
    size_t position = check_position(L, key);
    if (!path_name_origin(path)) {
        script_fail(L, "%s has no namesakes to choose among", node_describe(L, path->origin.field));
    }
    if (path->steps[path->count - 1].position > 0) {
        path_add_step(L, (path_step){.name = WEIR_ITEMS}, path);
    }
    path->steps[path->count - 1].position = position;
}

static weir_field take_step(lua_State *L, weir_field parent, path_step step) {
    weir_field child;
    weir_error *error = script_failure(L);
    script_check(L, step.position > 0
                        ? weir_field_child_at(parent, step.name, step.position, &child, error)
                        : weir_field_child(parent, step.name, &child, error));
    return child;
}

node path_find(lua_State *L, const tree_path *path, size_t count) {
    node found = path->origin;
    for (size_t i = 0; i < count && weir_field_exists(found.field); i++) {
        found.field = take_step(L, found.field, path->steps[i]);
    }
    return found;
}

node path_find_child(lua_State *L, int container, int key) {
    if (lua_islightuserdata(L, container) && lua_type(L, key) == LUA_TSTRING) {
        node found = node_at(L, container);
        found.field = take_step(L, found.field, (path_step){.name = script_to_span(L, key)});
        return found;
    }
    tree_path path;
    path_start(L, container, &path);
    path_extend(L, key, &path);
    return path_find(L, &path, path.count);
}

weir_field path_ensure_step(lua_State *L, weir_field parent, path_step step) {
    weir_field child;
    weir_error *error = script_failure(L);
    script_check(L, weir_field_ensure_at(parent, step.name, step.position, &child, error));
    return child;
}

weir_field path_edit_parent(lua_State *L, const tree_path *path, bool create) {
    if (path->origin.is_input) {
        weir_error_set(script_failure(L), WEIR_ERROR_PATH, "InputRoot is read-only; write to Root");
        script_raise(L);
    }
    if (!create) {
        return path_find(L, path, path->count - 1).field;
    }
    weir_field parent = path->origin.field;
    for (size_t i = 0; i + 1 < path->count; i++) {
        parent = path_ensure_step(L, parent, path->steps[i]);
    }
    return parent;
}
