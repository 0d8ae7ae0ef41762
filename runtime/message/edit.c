/* Creating, setting and removing fields. */
#include "message/arrays.h"
#include "message/csv/csv.h"
#include "message/mqmd.h"
#include "message/root.h"
#include "message/siblings.h"

bool weir_field_check_present(weir_field field, weir_error *error) {
    return weir_field_exists(field) ||
           weir_fail(error, WEIR_ERROR_PATH, "a field that is missing cannot be edited");
}

bool weir_field_admit_child(weir_field parent, const tree_node *child, weir_error *error) {
    const tree_node *node = field_node(parent);
    if (node->kind == NODE_ATTRIBUTE) {
        return weir_fail(error, WEIR_ERROR_PATH, "an attribute cannot have children");
    }
    if (child->kind == NODE_ELEMENT && node->depth >= WEIR_MAX_TREE_DEPTH) {
        return weir_fail(error, WEIR_ERROR_LIMIT, "fields cannot nest more than %d deep",
                         WEIR_MAX_TREE_DEPTH);
    }
    const weir_domain *domain = node_domain(node);
    return !domain->admit_child || domain->admit_child(parent, child, error);
}

/* How the document already spells the selector's namespace, near the parent; or NULL. */
static const name_binding *find_declared(weir_field parent, const name_selector *selector) {
    for (node_id id = (node_id)parent.id; id;) {
        const tree_node *element = tree_view(parent.message, id);
        for (node_id at = element->attributes; at;) {
            const tree_node *node = tree_view(parent.message, at);
            if (node->kind == NODE_DECLARATION &&
                weir_span_equal(node->binding->uri, selector->binding.uri) &&
                (!selector->is_attribute || node->binding->prefix.length > 0)) {
                return node->binding;
            }
            at = node->next;
        }
        id = element->parent;
    }
    return NULL;
}

static bool choose_binding(tree_editor *editor, weir_field parent, const name_selector *selector,
                           node_id namesake, tree_node *child) {
    if (namesake || (!selector->is_qualified && !selector->is_attribute)) {
        child->binding =
            tree_view(parent.message, namesake ? namesake : (node_id)parent.id)->binding;
        return true;
    }
    if (selector->binding.uri.length == 0 || (child->binding = find_declared(parent, selector))) {
        return true;
    }
    child->binding = &selector->binding;
    return weir_heap_keep_binding(editor->heap, &child->binding, editor->error);
}

static bool name_child(tree_editor *editor, const name_selector *selector, tree_node *child) {
    weir_span name = selector->local;
    if (name.length >= WEIR_MAX_NAME_LENGTH) {
        return weir_fail(editor->error, WEIR_ERROR_LIMIT, "a name must be shorter than %d bytes",
                         WEIR_MAX_NAME_LENGTH);
    }
    bool kept = selector->is_attribute
                    ? weir_heap_keep_attribute_name(editor->heap, &name, editor->error)
                    : weir_heap_keep(editor->heap, &name, editor->error);
    node_set_name(child, name);
    return kept;
}

/* An empty array can still become an object, since Lua writes both as {}. */
static bool make_room_for_names(tree_editor *editor, node_id parent) {
    const tree_node *node = tree_view(editor->message, parent);
    if (node_is_array(node) && node->first) {
        return weir_fail(editor->error, WEIR_ERROR_PATH,
                         "this is an array, so a name must follow a position such as [1]");
    }
    return !node_is_array(node) || weir_tree_empty(editor, parent);
}

/* The new child's id, or 0. */
static node_id add_child(weir_field parent, written_name name, bool goes_last, weir_error *error) {
    const tree_node *node = field_node(parent);
    tree_editor editor;
    name_selector selector;
    if (!weir_editor_open(&editor, parent.message, (node_id)parent.id, error) ||
        !selector_parse(node_domain(node), &name, &selector, error)) {
        return 0;
    }
    if (selector.is_attribute && weir_siblings_at(parent.message, node, &selector, 1)) {
        weir_error_set(error, WEIR_ERROR_PATH, "there cannot be a second attribute '%.*s'",
                       WEIR_SPAN_ARGS(name.text));
        return 0;
    }
    node_id namesake = selector.is_attribute || goes_last
                           ? 0
                           : weir_siblings_last(parent.message, node, &selector);
    tree_node child = {
        .kind = selector.is_attribute ? NODE_ATTRIBUTE : NODE_ELEMENT,
        .flags = selector.is_qualified ? 0 : NODE_BARE,
    };
    node_set_value(&child, node_domain(node)->blank);
    if (!name_child(&editor, &selector, &child) ||
        !choose_binding(&editor, parent, &selector, namesake, &child) ||
        !weir_field_admit_child(parent, &child, error) ||
        !make_room_for_names(&editor, (node_id)parent.id)) {
        return 0;
    }
    node_id id = heap_add_node(editor.heap, &child, error);
    return id && weir_tree_insert(&editor, (node_id)parent.id, namesake, id) ? id : 0;
}

bool weir_field_add(weir_field parent, written_name name, weir_field *child, weir_error *error) {
    if (!weir_field_check_present(parent, error)) {
        return false;
    }
    if (parent.id == FIELD_ROOT) {
        return weir_root_append(parent.message, name.text, child, error);
    }
    if (!field_is_node(parent)) {
        return weir_fail_at(parent, error, WEIR_ERROR_PATH, "the MQMD's fields are fixed");
    }
    *child = field_beside(parent, add_child(parent, name, false, error));
    return weir_field_exists(*child) || weir_field_blame(parent, error);
}

bool weir_field_add_last(weir_field parent, weir_span name, weir_field *child, weir_error *error) {
    *child = field_beside(parent, add_child(parent, (written_name){.text = name}, true, error));
    return weir_field_exists(*child) || weir_field_blame(parent, error);
}

bool weir_field_ensure_written(weir_field parent, written_name name, size_t position,
                               weir_field *child, weir_error *error) {
    weir_field before = parent;
    if (!weir_field_find_written(parent, name, position, child, error)) {
        return false;
    }
    if (weir_field_exists(*child)) {
        return true;
    }
    if (position == 0) {
        return weir_field_add(parent, name, child, error);
    }
    if (position > 1 && !weir_field_find_written(parent, name, position - 1, &before, error)) {
        return false;
    }
    if (position > 1 && !weir_field_exists(before)) {
        return weir_fail_at(
            parent, error, WEIR_ERROR_PATH, "cannot create %.*s[%zu], since there is no %.*s[%zu]",
            WEIR_SPAN_ARGS(name.text), position, WEIR_SPAN_ARGS(name.text), position - 1);
    }
    return weir_array_append(parent, name, child, error);
}

bool weir_field_ensure(weir_field parent, weir_span name, weir_field *child, weir_error *error) {
    return weir_field_ensure_at(parent, name, 0, child, error);
}

bool weir_field_ensure_at(weir_field parent, weir_span name, size_t position, weir_field *child,
                          weir_error *error) {
    return weir_field_ensure_written(parent, field_written(parent, name), position, child, error);
}

bool weir_field_target(weir_field parent, weir_span name, weir_field *child, weir_error *error) {
    if (weir_field_exists(parent) && parent.id == FIELD_ROOT) {
        return weir_root_target(parent.message, name, child, error);
    }
    return weir_field_ensure(parent, name, child, error);
}

/* An opaque document keeps its value in one field that is named after it. */
static bool set_opaque(tree_editor *editor, node_id top, weir_value value) {
    tree_node leaf = {.kind = NODE_ELEMENT};
    node_set_name(&leaf, node_name(tree_view(editor->message, top)));
    node_set_value(&leaf, value);
    node_id id = heap_add_node(editor->heap, &leaf, editor->error);
    return id && weir_tree_empty(editor, top) && weir_tree_insert(editor, top, 0, id);
}

static bool holds_only_fields(const tree_node *node) {
    if (node->kind == NODE_TOP) {
        return !node_domain(node)->is_opaque && node->domain != DOMAIN_JSON;
    }
    return csv_is_row(node);
}

static bool set_node(weir_field field, weir_value value, weir_error *error) {
    node_id id = (node_id)field.id;
    const tree_node *node = field_node(field);
    const weir_domain *domain = node_domain(node);
    tree_editor editor;
    if (!weir_editor_open(&editor, field.message, id, error)) {
        return false;
    }
    if (holds_only_fields(node)) {
        return value_is_empty(value)
                   ? weir_tree_empty(&editor, id) != NULL
                   : weir_fail(error, WEIR_ERROR_PATH, "this holds fields, not a value%s",
                               domain->is_text && node->kind == NODE_TOP ? "; parse the text first"
                                                                         : "");
    }
    if ((domain->admit_value && !domain->admit_value(field.message, &value, error)) ||
        !weir_heap_keep_value(editor.heap, &value, error)) {
        return false;
    }
    if (node->kind == NODE_TOP && domain->is_opaque) {
        return set_opaque(&editor, id, value);
    }
    tree_node *emptied = weir_tree_empty(&editor, id);
    if (emptied) {
        node_set_value(emptied, value);
    }
    return emptied != NULL;
}

bool weir_field_set(weir_field field, weir_value value, weir_error *error) {
    if (!weir_field_check_present(field, error)) {
        return false;
    }
    if (field_is_node(field)) {
        return set_node(field, value, error) || weir_field_blame(field, error);
    }
    if (field.id >= FIELD_IN_MQMD) {
        return weir_mqmd_set(field, value, error);
    }
    return value_is_empty(value)
               ? weir_field_copy(field, WEIR_NO_FIELD, error)
               : weir_fail_at(field, error, WEIR_ERROR_PATH, "this holds fields, not a value");
}

bool weir_field_remove(weir_field field, weir_error *error) {
    weir_field parent = weir_field_parent(field);
    if (!weir_field_exists(parent)) {
        return !weir_field_exists(field) ||
               weir_fail_at(field, error, WEIR_ERROR_PATH, "a whole tree cannot be removed");
    }
    if (parent.id == FIELD_MQMD) {
        return weir_mqmd_set(field, (weir_value){.kind = WEIR_VALUE_NONE}, error);
    }
    if (parent.id == FIELD_ROOT) {
        bool was_replaced = field_is_node(field) && !weir_root_has(field);
        return was_replaced || weir_root_remove_child(field.message, weir_field_name(field), error);
    }
    tree_editor editor;
    return (weir_editor_open(&editor, field.message, (node_id)field.id, error) &&
            weir_tree_remove(&editor, (node_id)field.id)) ||
           weir_field_blame(field, error);
}

bool weir_field_remove_child(weir_field parent, weir_span name, weir_error *error) {
    if (weir_field_exists(parent) && parent.id == FIELD_ROOT) {
        return weir_root_remove_child(parent.message, name, error);
    }
    weir_field child;
    return weir_field_child(parent, name, &child, error) && weir_field_remove(child, error);
}
