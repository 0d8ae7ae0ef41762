/* XML from a field of another domain. An array with a name becomes repeated elements, "@name" an
 * attribute and "#text" text. A free tree may also hold XML, which passes through as it is. */
#include "message/clone.h"
#include "message/xml/syntax.h"
#include "message/xml/xml.h"

typedef struct converter {
    cloner *copy;
    node_id source;
    node_id open; /* the new element that is being filled */
    weir_buffer name;
} converter;

static const tree_node *source_node(const converter *self, node_id id) {
    return tree_view(self->copy->source, id);
}

/* Whether the node is an array whose items take its place and its name. */
static bool is_spread(const converter *self, node_id id) {
    const tree_node *node = source_node(self, id);
    return node_is_array(node) && id != self->source && !node_is_item(self->copy->source, node);
}

/* `mark` is what comes before the name proper. What is not text is left for the domain to refuse.
 */
static bool escape_name(converter *self, const char *mark, tree_node *model) {
    weir_span name = weir_span_after(node_name(model), strlen(mark));
    bool declares = mark[0] && weir_span_is(name, "xmlns");
    if ((weir_xml_is_name(name) && !declares) || !weir_is_utf8(name)) {
        return true;
    }
    self->name.length = 0;
    weir_buffer_append_text(&self->name, mark);
    weir_xml_escape_name(&self->name, declares ? WEIR_SPAN("_x0078_mlns") : name);
    if (!weir_clone_keep_name(self->copy, &self->name, &name)) {
        return false;
    }
    node_set_name(model, name);
    return true;
}

static bool add_attribute(converter *self, const tree_node *from) {
    cloner *copy = self->copy;
    tree_node model = {.kind = NODE_ATTRIBUTE};
    node_set_name(&model, node_name(from));
    node_share_value(&model, from);
    node_id id = escape_name(self, "@", &model) ? weir_clone_node(copy, &model) : 0;
    weir_field parent = {copy->editor.message, self->open};
    if (!id || !weir_field_admit_child(parent, cloned_node(copy, id), copy->editor.error)) {
        return false;
    }
    tree_node *element = cloned_node(copy, self->open);
    node_id *link = &element->attributes;
    for (size_t count = 1; *link; link = &cloned_node(copy, *link)->next) {
        if (weir_span_equal(node_name(cloned_node(copy, *link)), node_name(&model))) {
            return weir_fail(copy->editor.error, WEIR_ERROR_PATH,
                             "there cannot be a second attribute '%.*s'",
                             WEIR_SPAN_ARGS(node_name(from)));
        }
        if (++count > XML_MAX_ATTRIBUTES) {
            return weir_fail(copy->editor.error, WEIR_ERROR_LIMIT,
                             "an element cannot have more than %d attributes", XML_MAX_ATTRIBUTES);
        }
    }
    node_inherit(cloned_node(copy, id), self->open, element);
    *link = id;
    return true;
}

/* The text waits in the tail, from where the next child takes it. */
static bool add_text(converter *self, const tree_node *from) {
    cloner *copy = self->copy;
    tree_node *element = cloned_node(copy, self->open);
    if (element->kind == NODE_TOP) {
        return weir_fail(copy->editor.error, WEIR_ERROR_PATH, "this holds fields, not text");
    }
    tree_node *gap = weir_tree_add_gap(copy->editor.heap, &element->tail, copy->editor.error);
    if (!gap || !weir_clone_value(copy, from, gap)) {
        return false;
    }
    if (!element->first) {
        node_share_value(element, gap);
    }
    return true;
}

static void name_item(const converter *self, const tree_node *item, tree_node *model) {
    if (!is_spread(self, item->parent)) {
        node_set_name(model, WEIR_SPAN(WEIR_ITEM_NAME));
        model->binding = cloned_node(self->copy, self->open)->binding;
        return;
    }
    node_set_name(model, node_name(source_node(self, item->parent)));
    const tree_node *origin = weir_clone_origin(self->copy->source, item);
    if (weir_span_equal(node_name(origin), node_name(model))) {
        model->binding = origin->binding;
    }
}

static bool open_element(converter *self, const tree_node *from) {
    cloner *copy = self->copy;
    tree_node *parent = cloned_node(copy, self->open);
    tree_node model = *from;
    if (node_is_item(copy->source, from)) {
        name_item(self, from, &model);
    }
    if (!node_domain(from)->has_markup) {
        model.binding = parent->binding;
    }
    node_id id = escape_name(self, "", &model) ? weir_clone_element(copy, self->open, &model) : 0;
    if (id && parent->tail && !cloned_node(copy, id)->lead) {
        cloned_node(copy, id)->lead = parent->tail;
        parent->tail = 0;
        node_set_value(parent, weir_xml_domain.blank);
    }
    self->open = id;
    return id != 0;
}

static bool check_not_at_top(const converter *self) {
    return cloned_node(self->copy, self->open)->kind != NODE_TOP ||
           weir_fail(self->copy->editor.error, WEIR_ERROR_PATH,
                     "a list cannot be an XML document, which has one root; give it one, as in "
                     "Root.XML = {List = ...}");
}

static bool enter(converter *self, tree_walk *walk) {
    const tree_node *node = walk->node;
    if (walk->id == self->source) {
        return (!node_is_list(node) || check_not_at_top(self)) && weir_clone_head(self->copy, node);
    }
    if (is_spread(self, walk->id)) {
        tree_node *parent = cloned_node(self->copy, self->open);
        return check_not_at_top(self) &&
               weir_clone_gaps(self->copy, parent, node->lead, &parent->tail);
    }
    bool is_value = !node->first && !node->attributes && node->value_kind != WEIR_VALUE_NONE;
    bool is_text = weir_span_equal(node_name(node), WEIR_SPAN(WEIR_TEXT_NAME));
    if (is_value && (is_text || (node->name_length > 1 && node->name[0] == '@'))) {
        walk->leaving = true;
        return is_text ? add_text(self, node) : add_attribute(self, node);
    }
    return open_element(self, node);
}

static bool leave(converter *self, const tree_walk *walk) {
    if (is_spread(self, walk->id)) {
        return true;
    }
    tree_node *element = cloned_node(self->copy, self->open);
    self->open = element->parent;
    return weir_clone_gaps(self->copy, element, walk->node->tail, &element->tail);
}

bool weir_xml_convert_field(cloner *copy, node_id source) {
    converter self = {.copy = copy, .source = source, .open = copy->holder};
    bool ok = true;
    for (tree_walk walk = {.message = copy->source, .top = source}; ok && tree_walk_next(&walk);) {
        ok = walk.leaving ? leave(&self, &walk) : enter(&self, &walk);
    }
    weir_buffer_free(&self.name);
    return ok;
}

bool weir_xml_add_root(weir_field top, weir_span name, weir_field *root, weir_error *error) {
    if (!weir_is_utf8(name)) {
        return weir_field_add_last(top, name, root, error);
    }
    weir_buffer escaped = {0};
    weir_xml_escape_name(&escaped, name);
    bool ok = weir_buffer_check(&escaped, error) &&
              weir_field_add_last(top, weir_buffer_span(&escaped), root, error);
    weir_buffer_free(&escaped);
    return ok;
}
