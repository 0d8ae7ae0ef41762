/* CSV from other fields. A list gives a row for each item, and anything else one row. In a row each
 * value gets a column that is named by its path, such as Address.City. */
#include "message/clone.h"
#include "message/csv/csv.h"
#include "message/siblings.h"

typedef struct converter {
    cloner *copy;
    weir_buffer path; /* of the source's field within its row, with a dot after each name */
} converter;

static const tree_node *source_node(const converter *self, node_id id) {
    return tree_view(self->copy->source, id);
}

/* A cell named by the path so far and one more name; or 0. */
static node_id add_cell(converter *self, node_id row, weir_span name, weir_value value) {
    if (self->path.length > 0) {
        size_t length = self->path.length;
        weir_buffer_append_span(&self->path, name);
        if (!weir_clone_keep_name(self->copy, &self->path, &name)) {
            return 0;
        }
        self->path.length = length;
    }
    return weir_clone_add(self->copy, row, name, value);
}

static bool add_attributes(converter *self, node_id row, const tree_node *from) {
    for (node_id id = from->attributes; id; id = source_node(self, id)->next) {
        const tree_node *attribute = source_node(self, id);
        if (attribute->kind == NODE_ATTRIBUTE &&
            !add_cell(self, row, node_local_name(attribute), node_value(attribute))) {
            return false;
        }
    }
    return true;
}

/* A leaf has a cell even if it is empty. */
static bool add_text(converter *self, node_id row, const tree_node *from, bool is_row) {
    cloner *copy = self->copy;
    weir_value value;
    if (!weir_clone_own_text(copy, from, &value)) {
        return false;
    }
    if (value_is_empty(value) && (from->first || is_row)) {
        return true;
    }
    node_id id = add_cell(self, row, node_name(from), value);
    if (id && copy->keeps_cells && copy->borrows && csv_is_cell(from)) {
        node_set_source(cloned_node(copy, id), node_source(from));
    }
    return id != 0;
}

static bool check_single(const converter *self, node_id id, const tree_node *node) {
    name_selector name = {.local = node_name(node)};
    bool repeats =
        node->domain != DOMAIN_CSV && node->previous &&
        weir_siblings_at(self->copy->source, source_node(self, node->parent), &name, 1) != id;
    return (!node_is_array(node) && !repeats) ||
           weir_fail(self->copy->editor.error, WEIR_ERROR_PATH,
                     "'%.*s' is a list, and a row of CSV cannot hold one; assign the list itself "
                     "to Root.CSV",
                     WEIR_SPAN_ARGS(name.local));
}

static bool enter(converter *self, node_id row, const tree_walk *walk) {
    const tree_node *node = walk->node;
    bool is_row = walk->id == walk->top;
    if ((!is_row && !check_single(self, walk->id, node)) || !add_text(self, row, node, is_row)) {
        return false;
    }
    if (!is_row) {
        weir_buffer_append_span(&self->path, node_name(node));
        weir_buffer_append_byte(&self->path, '.');
    }
    return weir_buffer_check(&self->path, self->copy->editor.error) &&
           add_attributes(self, row, node);
}

static bool fill_row(converter *self, node_id row, node_id source) {
    const tree_node *from = source_node(self, source);
    bool is_bare_value = !from->first && !value_is_empty(node_value(from)) &&
                         (from->kind == NODE_TOP || from->name_length == 0);
    if (node_is_array(from) || is_bare_value) {
        return weir_fail(self->copy->editor.error, WEIR_ERROR_PATH,
                         "a row of CSV needs a name for each value, so it cannot be %s",
                         is_bare_value ? "a single value" : "an array");
    }
    for (tree_walk walk = {.message = self->copy->source, .top = source}; tree_walk_next(&walk);) {
        if (walk.leaving) {
            self->path.length -= walk.id == source ? 0 : walk.node->name_length + 1U;
        } else if (!enter(self, row, &walk)) {
            return false;
        }
    }
    return true;
}

/* Whether the children all have one name, and are not just values. */
static bool holds_rows(const converter *self, const tree_node *from) {
    const weir_message *source = self->copy->source;
    bool has_structure = false;
    for (node_id id = from->first; id; id = source_node(self, id)->next) {
        const tree_node *child = source_node(self, id);
        if (!weir_span_equal(node_name(child), node_name(source_node(self, from->first)))) {
            return false;
        }
        has_structure |= child->first || node_is_array(child) || node_has_attributes(source, child);
    }
    weir_value value = node_value(from);
    return has_structure ||
           (!from->first && value_is_blank(value) && !node_has_attributes(source, from));
}

static bool add_row(converter *self, node_id source) {
    cloner *copy = self->copy;
    node_id row =
        weir_clone_add(copy, copy->holder, WEIR_SPAN(CSV_ROW_NAME), weir_csv_domain.blank);
    return row && fill_row(self, row, source);
}

static bool fill_table(converter *self, node_id source) {
    const tree_node *from = source_node(self, source);
    if (!node_is_list(from) && !holds_rows(self, from)) {
        return add_row(self, source);
    }
    if (!node_is_list(from) && from->first && from->first == from->last &&
        node_is_array(source_node(self, from->first))) {
        from = source_node(self, from->first);
    }
    for (node_id id = from->first; id; id = source_node(self, id)->next) {
        if (!add_row(self, id)) {
            return false;
        }
    }
    return true;
}

bool weir_csv_convert(cloner *copy, node_id source) {
    converter self = {.copy = copy};
    const tree_node *from = source_node(&self, source);
    if (from->domain == DOMAIN_XML && from->kind == NODE_TOP && from->first) {
        source = from->first;
    }
    bool ok = cloned_node(copy, copy->holder)->kind == NODE_TOP
                  ? fill_table(&self, source)
                  : fill_row(&self, copy->holder, source);
    weir_buffer_free(&self.path);
    return ok;
}

bool weir_csv_insert_rows(weir_field top, node_id after, weir_field source, weir_error *error) {
    tree_editor editor;
    message_part *aside = weir_editor_open(&editor, top.message, (node_id)top.id, error)
                              ? weir_part_new_empty(editor.heap, &weir_csv_domain, 0, error)
                              : NULL;
    if (!aside || !weir_clone_rows(field_beside(top, aside->top), source, error)) {
        return weir_field_blame(top, error);
    }
    for (node_id row = tree_view(top.message, aside->top)->first; row;) {
        node_id next = tree_view(top.message, row)->next;
        if (!weir_tree_insert(&editor, (node_id)top.id, after, row)) {
            return false;
        }
        after = row;
        row = next;
    }
    return true;
}
