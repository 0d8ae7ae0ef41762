/* Reading fields. */
#include "message/field.h"

#include "message/arrays.h"
#include "message/mqmd.h"
#include "message/root.h"
#include "message/siblings.h"

weir_field weir_message_root(weir_message *message) {
    return (weir_field){message, FIELD_ROOT};
}

weir_field weir_message_local(weir_message *message) {
    return (weir_field){message, message->local};
}

weir_field weir_message_environment(weir_message *message) {
    return (weir_field){message, message->environment};
}

static bool find_in_header(weir_field parent, weir_span name, size_t position, weir_field *child,
                           weir_error *error) {
    weir_field found = WEIR_NO_FIELD;
    bool ok = true;
    if (parent.id == FIELD_ROOT) {
        ok = weir_root_child(parent.message, name, &found, error);
    } else if (parent.id == FIELD_MQMD) {
        ok = weir_mqmd_child(parent.message, name, &found, error);
    }
    *child = weir_array_item(found, position);
    return ok && weir_array_check_position(found, position, error);
}

/* A transport header may have been found in another letter case than its namesakes have. */
static void select_as_spelled(const tree_node *found, name_selector *selector) {
    if (found->domain == DOMAIN_TRANSPORT) {
        selector->local = node_name(found);
    }
}

static bool find(weir_field parent, const written_name *name, size_t position, weir_field *child,
                 weir_error *error) {
    *child = WEIR_NO_FIELD;
    if (names_items(name->text)) {
        *child = weir_array_item(parent, position);
        return weir_array_check_position(parent, position, error);
    }
    if (!field_is_node(parent)) {
        return !parent.message || find_in_header(parent, name->text, position, child, error);
    }
    const tree_node *node = field_node(parent);
    const weir_domain *domain = node_domain(node);
    name_selector selector;
    if (!selector_parse(domain, name, &selector, error)) {
        return weir_field_blame(parent, error);
    }
    if (node_is_array(node)) {
        return true;
    }
    node_id id = weir_siblings_at(parent.message, node, &selector, 1);
    if (!id && domain->find_otherwise && !domain->find_otherwise(parent, name->text, &id, error)) {
        return weir_field_blame(parent, error);
    }
    *child = field_beside(parent, id);
    if (id && position > 0 && weir_array_has_positions(*child)) {
        *child = weir_array_item(*child, position);
    } else if (id && position > 1) {
        select_as_spelled(field_node(*child), &selector);
        *child = field_beside(parent, weir_siblings_at(parent.message, node, &selector, position));
    }
    return true;
}

bool weir_field_find_written(weir_field parent, written_name name, size_t position,
                             weir_field *child, weir_error *error) {
    return find(parent, &name, position, child, error);
}

bool weir_field_child_at(weir_field parent, weir_span name, size_t position, weir_field *child,
                         weir_error *error) {
    written_name written = field_written(parent, name);
    return find(position > 0 ? parent : WEIR_NO_FIELD, &written, position, child, error);
}

bool weir_field_child(weir_field parent, weir_span name, weir_field *child, weir_error *error) {
    written_name written = field_written(parent, name);
    return find(parent, &written, 0, child, error);
}

/* The node of a field that was found by a name, or NULL if it can have no namesakes. */
static inline const tree_node *select_namesakes(weir_field field, weir_span name,
                                                name_selector *selector) {
    const tree_node *node = field_is_node(field) ? field_node(field) : NULL;
    written_name written = field_written(field, name);
    weir_error undeclared;
    if (!node || !node->parent ||
        !selector_parse(node_domain(node), &written, selector, &undeclared)) {
        return NULL;
    }
    select_as_spelled(node, selector);
    return node;
}

weir_field weir_field_next_named(weir_field field, weir_span name) {
    name_selector selector;
    const tree_node *node = select_namesakes(field, name, &selector);
    return field_beside(field, node ? weir_siblings_from(field.message, node->next, &selector) : 0);
}

/* A field that its domain found some other way than by its exact name is the only one. */
size_t weir_field_count_named(weir_field first, weir_span name) {
    name_selector selector;
    const tree_node *node = select_namesakes(first, name, &selector);
    if (!node || !selector_matches(&selector, node)) {
        return weir_field_exists(first);
    }
    return weir_siblings_count(first.message, tree_view(first.message, node->parent), &selector);
}

bool weir_field_first_child(weir_field parent, weir_field *child, weir_error *error) {
    *child = WEIR_NO_FIELD;
    if (field_is_node(parent)) {
        *child = field_beside(parent, field_node(parent)->first);
    } else if (parent.message && parent.id == FIELD_ROOT) {
        return weir_root_first_child(parent.message, child, error);
    } else if (parent.message && parent.id == FIELD_MQMD) {
        *child = field_beside(parent, FIELD_IN_MQMD);
    }
    return true;
}

static weir_field next_element(weir_field field) {
    const tree_node *node = field_node(field);
    if (node->kind != NODE_ELEMENT) {
        return weir_root_has(field) ? weir_root_next_child(field) : WEIR_NO_FIELD;
    }
    node_id id = node->next;
    while (id && (node = tree_view(field.message, id))->flags & NODE_REMOVED) {
        id = node->next;
    }
    return field_beside(field, id);
}

weir_field weir_field_next_sibling(weir_field field) {
    if (field_is_node(field)) {
        return next_element(field);
    }
    if (!field.message || field.id == FIELD_ROOT) {
        return WEIR_NO_FIELD;
    }
    if (field.id == FIELD_MQMD) {
        return weir_root_next_child(field);
    }
    uint64_t next = field.id + 1;
    return field_beside(field, next < FIELD_IN_MQMD + WEIR_DESCRIPTOR_FIELD_COUNT ? next : 0);
}

weir_field weir_field_next_attribute(weir_field element, weir_field previous) {
    if (!field_is_node(element)) {
        return WEIR_NO_FIELD;
    }
    node_id id =
        field_is_node(previous) ? field_node(previous)->next : field_node(element)->attributes;
    while (id && tree_view(element.message, id)->kind != NODE_ATTRIBUTE) {
        id = tree_view(element.message, id)->next;
    }
    return field_beside(element, id);
}

weir_field weir_field_parent(weir_field field) {
    if (field_is_node(field)) {
        const tree_node *node = field_node(field);
        return field_beside(field, node->flags & NODE_IN_ROOT ? FIELD_ROOT : node->parent);
    }
    if (!field.message || field.id == FIELD_ROOT) {
        return WEIR_NO_FIELD;
    }
    return field_beside(field, field.id == FIELD_MQMD ? FIELD_ROOT : FIELD_MQMD);
}

weir_span weir_field_name(weir_field field) {
    if (field_is_node(field)) {
        const tree_node *node = field_node(field);
        while (node->name_length == 0 && node_is_item(field.message, node)) {
            node = tree_view(field.message, node->parent);
        }
        return node_name(node);
    }
    if (!field.message) {
        return WEIR_SPAN("");
    }
    if (field.id >= FIELD_IN_MQMD) {
        return weir_span_of(mqmd_field(field)->name);
    }
    return field.id == FIELD_ROOT ? WEIR_SPAN("Root") : WEIR_SPAN("MQMD");
}

static bool join_document(weir_field top, weir_error *error) {
    weir_message *message = top.message;
    weir_buffer bytes = {0};
    bool ok = node_domain(field_node(top))->write(top, NULL, &bytes, error);
    message->joined = weir_buffer_span(&bytes);
    ok = ok && weir_heap_keep(&message->heap, &message->joined, error);
    message->joined_top = ok ? (node_id)top.id : 0;
    weir_buffer_free(&bytes);
    return ok;
}

/* An opaque document's value is all that it would write, which most often is one field. */
static weir_value opaque_value(weir_field top, const tree_node *node) {
    weir_message *message = top.message;
    const tree_node *only =
        node->first && node->first == node->last ? tree_view(message, node->first) : NULL;
    if (only && !only->first) {
        return node_value(only);
    }
    weir_error error;
    if (message->joined_top != top.id && !join_document(top, &error)) {
        message->exhausted = true;
        return (weir_value){.kind = WEIR_VALUE_NONE};
    }
    return weir_bytes_value(message->joined);
}

weir_value weir_field_value(weir_field field) {
    static const weir_value none = {.kind = WEIR_VALUE_NONE};
    if (!field_is_node(field)) {
        return field.message && field.id >= FIELD_IN_MQMD ? weir_mqmd_value(field) : none;
    }
    const tree_node *node = field_node(field);
    if (node->kind == NODE_TOP && node_domain(node)->is_opaque) {
        return opaque_value(field, node);
    }
    if (node->first || (node_value_is_empty(node) && node_has_attributes(field.message, node))) {
        return none;
    }
    return node_value(node);
}
