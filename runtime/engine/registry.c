/* Node types by name. */
#include <weir/host/flow.h>

static const weir_node_type *type_at(const weir_registry *registry, size_t index) {
    const weir_node_type **types = (const weir_node_type **)registry->types.data;
    return index < registry->types.length / sizeof(weir_node_type *) ? types[index] : NULL;
}

static bool check_type(const weir_node_type *type, weir_error *error) {
    if (type->abi != WEIR_NODE_ABI) {
        return weir_fail(error, WEIR_ERROR_INVALID, "a node type has ABI %d, and this Weir has %d",
                         type->abi, WEIR_NODE_ABI);
    }
    bool can_receive = type->set_aside && type->terminals && type->terminals->name;
    if (type->receive ? !can_receive : !type->process) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "node type %s needs process, or receive with set_aside and a terminal",
                         type->name);
    }
    return true;
}

bool weir_registry_add(weir_registry *registry, const weir_node_type *type, weir_error *error) {
    if (!check_type(type, error)) {
        return false;
    }
    if (weir_registry_find(registry, type->name)) {
        return weir_fail(error, WEIR_ERROR_INVALID, "there is already a node type %s", type->name);
    }
    weir_buffer_append(&registry->types, &type, sizeof(weir_node_type *));
    return weir_buffer_check(&registry->types, error);
}

const weir_node_type *weir_registry_find(const weir_registry *registry, const char *name) {
    const weir_node_type *type = NULL;
    for (size_t i = 0; (type = type_at(registry, i)) && strcmp(type->name, name) != 0; i++) {
    }
    return type;
}

void weir_registry_suggest(const weir_registry *registry, weir_suggestion *suggestion) {
    const weir_node_type *type = NULL;
    for (size_t i = 0; (type = type_at(registry, i)); i++) {
        weir_suggest(suggestion, type->name);
    }
}

void weir_registry_free(weir_registry *registry) {
    weir_buffer_free(&registry->types);
}
