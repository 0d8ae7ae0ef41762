#include "tree/nodes.h"

#include "tree/values.h"

#define ID_MASK ((UINT64_C(1) << WEIR_FIELD_ID_BITS) - 1)
#define INPUT_BIT (UINT64_C(1) << WEIR_FIELD_ID_BITS)

enum {
    GENERATION_SHIFT = WEIR_FIELD_ID_BITS + 1,
    LAST_GENERATION = (1 << (64 - GENERATION_SHIFT)) - 1,
    TREE_GENERATION = 0,
};

_Static_assert(sizeof(void *) == sizeof(uint64_t), "a node needs a 64-bit pointer");

uint32_t node_next_generation(machine *self) {
    self->generation = self->generation == LAST_GENERATION ? 1 : self->generation + 1;
    return self->generation;
}

void node_push_tree(lua_State *L, tree_name tree) {
    lua_pushlightuserdata(L, (void *)(uintptr_t)tree);
}

node_handle node_to_handle(lua_State *L, node packed) {
    uint64_t generation = (uint64_t)machine_of(L)->run->generation << GENERATION_SHIFT;
    return (node_handle)(generation | (packed.is_input ? INPUT_BIT : 0) | packed.field.id);
}

void node_push(lua_State *L, node pushed) {
    if (weir_field_exists(pushed.field)) {
        lua_pushlightuserdata(L, node_to_handle(L, pushed));
    } else {
        lua_pushnil(L);
    }
}

static weir_field tree_top(weir_message *message, tree_name tree) {
    switch (tree) {
    case TREE_INPUT_ROOT:
        return weir_message_root(weir_message_input(message));
    case TREE_LOCAL:
        return weir_message_local(message);
    case TREE_ENVIRONMENT:
        return weir_message_environment(message);
    default:
        return weir_message_root(message);
    }
}

void node_from_handle(lua_State *L, node_handle packed, node *held) {
    const script_run *run = machine_of(L)->run;
    weir_message *message = run->scope->message;
    uint64_t handle = (uintptr_t)packed;
    uint64_t generation = handle >> GENERATION_SHIFT;
    if (generation == TREE_GENERATION) {
        held->field = tree_top(message, (tree_name)handle);
        held->is_input = handle == TREE_INPUT_ROOT;
    } else if (generation == run->generation) {
        held->is_input = (handle & INPUT_BIT) != 0;
        held->field.message = held->is_input ? weir_message_input(message) : message;
        held->field.id = handle & ID_MASK;
    } else {
        script_fail(L, "this node belongs to a message that has ended");
    }
}

void node_push_value(lua_State *L, node pushed) {
    weir_value value = weir_field_value(pushed.field);
    if (value.kind == WEIR_VALUE_NONE) {
        node_push(L, pushed);
    } else {
        value_push(L, &value);
    }
}

const char *node_describe(lua_State *L, weir_field field) {
    weir_field_describe(field, script_scratch(L));
    script_push_scratch(L);
    return lua_tostring(L, -1);
}
