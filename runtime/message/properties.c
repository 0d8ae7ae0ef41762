/* Root.Properties: a flat list of typed values under literal names. */
#include "message/field.h"
#include "message/siblings.h"

static bool parse(message_heap *heap, node_id top, weir_error *error) {
    weir_span rest = weir_blob_span(pool_node(heap->pool, top)->part->bytes);
    weir_message_property property;
    while (weir_properties_next(&rest, &property)) {
        if (property.name.length > WEIR_MAX_NAME_LENGTH) {
            return weir_fail(error, WEIR_ERROR_LIMIT, "a property's name is longer than %d bytes",
                             WEIR_MAX_NAME_LENGTH);
        }
        tree_node *leaf = tree_add_leaf(heap, top, property.name, property.value, error);
        if (!leaf) {
            return false;
        }
        leaf->property_type = property.type;
    }
    return rest.length == 0 ||
           weir_fail(error, WEIR_ERROR_PARSE, "the message's properties are damaged");
}

static bool write(weir_field top, const weir_charset *charset, weir_buffer *bytes,
                  weir_error *error) {
    (void)charset;
    for (node_id id = field_node(top)->first; id;) {
        const tree_node *node = tree_view(top.message, id);
        weir_message_property property = {
            .name = node_name(node), .value = node_value(node), .type = node->property_type};
        weir_properties_append(bytes, &property);
        id = node->next;
    }
    return weir_buffer_check(bytes, error);
}

static bool admit_child(weir_field parent, const tree_node *child, weir_error *error) {
    const tree_node *top = field_node(parent);
    weir_span name = node_name(child);
    if (top->kind != NODE_TOP) {
        return weir_fail(error, WEIR_ERROR_PATH,
                         "a property holds one value; write a name with dots as [\"%.*s.%.*s\"]",
                         WEIR_SPAN_ARGS(node_name(top)), WEIR_SPAN_ARGS(name));
    }
    if (name.length == 0 || !weir_is_utf8(name)) {
        return weir_fail(error, WEIR_ERROR_INVALID, "a property's name must be text, not empty");
    }
    return !weir_siblings_at(parent.message, top, &(name_selector){.local = name}, 1) ||
           weir_fail(error, WEIR_ERROR_PATH, "there cannot be a second property '%.*s'",
                     WEIR_SPAN_ARGS(name));
}

static bool admit_value(weir_message *message, weir_value *value, weir_error *error) {
    (void)message;
    return weir_check_utf8(*value, error);
}

const weir_domain weir_properties_domain = {
    .id = DOMAIN_PROPERTIES,
    .name = "Properties",
    .largest = WEIR_MAX_PROPERTIES_SIZE,
    .parse = parse,
    .write = write,
    .admit_child = admit_child,
    .admit_value = admit_value,
};
