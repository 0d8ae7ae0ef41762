#include "message/arrays.h"

#include "message/clone.h"
#include "message/csv/csv.h"
#include "message/root.h"
#include "message/siblings.h"

bool weir_field_is_array(weir_field field) {
    return field_is_node(field) && node_is_array(field_node(field));
}

size_t weir_field_item_count(weir_field array) {
    return weir_field_is_array(array) ? field_node(array)->item_count : 0;
}

bool weir_array_has_positions(weir_field field) {
    const tree_node *node = field_node(field);
    return node_is_array(node) ||
           (node->domain == DOMAIN_JSON && node->value_kind == WEIR_VALUE_NULL && !node->first);
}

/* Whether a field could be an array, and has nothing that would be its first item. */
static bool is_vacant(const tree_node *node) {
    return node_domain(node)->has_arrays && !node_is_array(node) && !node->first &&
           !node->attributes && node->value_kind <= WEIR_VALUE_NULL;
}

weir_field weir_array_item(weir_field field, size_t position) {
    if (position == 0) {
        return field;
    }
    if (!weir_field_is_array(field)) {
        bool is_item = position == 1 && !(field_is_node(field) && is_vacant(field_node(field)));
        return is_item ? field : WEIR_NO_FIELD;
    }
    const tree_node *array = field_node(field);
    if (position >= array->item_count) {
        return field_beside(field, position == array->item_count ? array->last : 0);
    }
    name_selector unnamed = {.local = WEIR_SPAN("")};
    return field_beside(field, weir_siblings_at(field.message, array, &unnamed, position));
}

static bool is_csv_top(weir_field field) {
    return field_is_node(field) && field_node(field)->domain == DOMAIN_CSV &&
           field_node(field)->kind == NODE_TOP;
}

bool weir_array_check_position(weir_field field, size_t position, weir_error *error) {
    return position == 0 || !is_csv_top(field) ||
           weir_fail_at(field, error, WEIR_ERROR_PATH,
                        "a position must follow Row, as in Root.CSV.Row[%zu]", position);
}

static bool check_may_be_array(weir_field field, weir_error *error) {
    const tree_node *node = field_is_node(field) ? field_node(field) : NULL;
    bool may = node && (node->domain == DOMAIN_JSON ||
                        (node->domain == DOMAIN_FREE && node->kind == NODE_ELEMENT));
    return may || weir_fail(error, WEIR_ERROR_PATH, "this is one field, and cannot hold a list");
}

static bool make_array(tree_editor *editor, node_id id) {
    tree_node *node = weir_tree_empty(editor, id);
    if (node) {
        node->attributes = 0;
        node->flags &= (uint8_t)~NODE_APPENDED;
        node_make_array(node);
    }
    return node != NULL;
}

bool weir_field_set_array(weir_field field, weir_error *error) {
    if (is_csv_top(field)) {
        return weir_field_set(field, (weir_value){0}, error);
    }
    tree_editor editor;
    return (check_may_be_array(field, error) &&
            weir_editor_open(&editor, field.message, (node_id)field.id, error) &&
            make_array(&editor, (node_id)field.id)) ||
           weir_field_blame(field, error);
}

/* An item that is not yet linked in, or 0. */
static node_id new_item(tree_editor *editor, const tree_node *array) {
    if (array->depth >= WEIR_MAX_TREE_DEPTH) {
        weir_error_set(editor->error, WEIR_ERROR_LIMIT, "fields cannot nest more than %d deep",
                       WEIR_MAX_TREE_DEPTH);
        return 0;
    }
    tree_node item = {.kind = NODE_ELEMENT, .name = "", .binding = array->binding};
    node_inherit(&item, 0, array);
    return heap_add_node(editor->heap, &item, editor->error);
}

/* Makes the field an array whose one item is what the field was. */
static bool wrap(tree_editor *editor, weir_field field) {
    node_id item = new_item(editor, field_node(field));
    return item && weir_clone_content(field_beside(field, item), field, editor->error) &&
           make_array(editor, (node_id)field.id) &&
           weir_tree_insert(editor, (node_id)field.id, 0, item);
}

static node_id add_item(weir_field field, bool is_one_value, weir_error *error) {
    tree_editor editor;
    node_id id = (node_id)field.id;
    if (!check_may_be_array(field, error) || !weir_editor_open(&editor, field.message, id, error)) {
        return 0;
    }
    const tree_node *node = field_node(field);
    bool is_ready = !is_one_value && (node_is_array(node) || is_vacant(node))
                        ? node_is_array(node) || make_array(&editor, id)
                        : wrap(&editor, field);
    node_id item = is_ready ? new_item(&editor, field_node(field)) : 0;
    return item && weir_tree_insert(&editor, id, 0, item) ? item : 0;
}

/* `is_one_value` makes the field the first item even if it is an array, or empty. */
static bool append_to(weir_field field, bool is_one_value, weir_field *item, weir_error *error) {
    if (is_csv_top(field)) {
        return weir_field_add_last(field, WEIR_SPAN(CSV_ROW_NAME), item, error);
    }
    *item = field_beside(field, add_item(field, is_one_value, error));
    return weir_field_exists(*item) || weir_field_blame(field, error);
}

static bool names_array_body(weir_span name) {
    const weir_domain *domain = weir_domain_named(name);
    return domain == &weir_json_domain || domain == &weir_csv_domain;
}

static bool has_arrays(weir_field field) {
    return field_is_node(field) && node_domain(field_node(field))->has_arrays;
}

static bool is_json(weir_field field) {
    return field_is_node(field) && field_node(field)->domain == DOMAIN_JSON;
}

/* The field that takes one more of that name as an item; missing if that is to be a namesake. */
static bool find_list(weir_field parent, written_name name, weir_field *list, weir_error *error) {
    *list = WEIR_NO_FIELD;
    if (has_arrays(parent) && !weir_field_find_written(parent, name, 0, list, error)) {
        return false;
    }
    *list = is_json(*list) || weir_field_is_array(*list) ? *list : WEIR_NO_FIELD;
    return true;
}

bool weir_array_append(weir_field parent, written_name name, weir_field *child, weir_error *error) {
    weir_field list;
    if (!weir_field_check_present(parent, error)) {
        return false;
    }
    bool starts_list = names_items(name.text) || is_json(parent) ||
                       (parent.id == FIELD_ROOT && names_array_body(name.text));
    if (starts_list ? !weir_field_ensure_written(parent, name, 0, &list, error)
                    : !find_list(parent, name, &list, error)) {
        return false;
    }
    return weir_field_exists(list) ? append_to(list, false, child, error)
                                   : weir_field_add(parent, name, child, error);
}

bool weir_field_append_item(weir_field parent, weir_span name, weir_field *child,
                            weir_error *error) {
    return weir_array_append(parent, field_written(parent, name), child, error);
}

bool weir_field_append_written(weir_field parent, written_name name, weir_field *child,
                               weir_error *error) {
    weir_field list;
    if (names_items(name.text)) {
        return weir_array_append(parent, name, child, error);
    }
    if (!find_list(parent, name, &list, error)) {
        return false;
    }
    if (weir_field_exists(list)) {
        return append_to(list, field_node(list)->flags & NODE_APPENDED, child, error);
    }
    if (!weir_field_add(parent, name, child, error)) {
        return false;
    }
    if (has_arrays(parent) && field_node(*child)->kind == NODE_ELEMENT) {
        pool_node(&parent.message->workspace->pool, (node_id)child->id)->flags |= NODE_APPENDED;
    }
    return true;
}

bool weir_field_append(weir_field parent, weir_span name, weir_field *child, weir_error *error) {
    return weir_field_append_written(parent, field_written(parent, name), child, error);
}

weir_list_form weir_field_list_form(weir_field parent, weir_span name) {
    if (!field_is_node(parent)) {
        return parent.id == FIELD_ROOT && names_array_body(name) ? WEIR_LIST_ARRAY : WEIR_LIST_NONE;
    }
    const tree_node *node = field_node(parent);
    if (node_domain(node)->has_markup && name.length > 0 && name.data[0] == '@') {
        return WEIR_LIST_NONE;
    }
    if (node_domain(node)->has_arrays) {
        return WEIR_LIST_ARRAY;
    }
    bool repeats = is_csv_top(parent) || (node->domain == DOMAIN_XML && node->kind == NODE_ELEMENT);
    return repeats ? WEIR_LIST_NAMESAKES : WEIR_LIST_NONE;
}
