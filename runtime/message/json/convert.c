/* JSON from a field of another domain. Attributes become members named "@name", text beside them
 * or beside children "#text", and repeated names one array. The rows of CSV are an array. */
#include "message/clone.h"
#include "message/json/json.h"
#include "message/siblings.h"

/* A new node that is still to be given the content of a source. */
typedef struct task {
    node_id from;
    node_id to;
} task;

typedef struct converter {
    cloner *copy;
    weir_buffer tasks;
    weir_buffer name;
} converter;

static const weir_value no_value = {.kind = WEIR_VALUE_NONE};

static const tree_node *source_node(const converter *self, node_id id) {
    return tree_view(self->copy->source, id);
}

static bool add_child(converter *self, node_id parent, weir_span name, node_id from) {
    task added = {from, weir_clone_add(self->copy, parent, name, no_value)};
    weir_buffer_append(&self->tasks, &added, sizeof added);
    return added.to && weir_buffer_check(&self->tasks, self->copy->editor.error);
}

static bool add_items(converter *self, const tree_node *from, node_id to) {
    node_make_array(cloned_node(self->copy, to));
    for (node_id id = from->first; id; id = source_node(self, id)->next) {
        if (!add_child(self, to, WEIR_SPAN(""), id)) {
            return false;
        }
    }
    return true;
}

/* An attribute keeps its prefix only where the name would otherwise be repeated. */
static bool name_attribute(converter *self, const tree_node *element, const tree_node *attribute,
                           weir_span *name) {
    name_selector namesake = {.local = node_local_name(attribute), .is_attribute = true};
    *name = node_name(attribute);
    if (!attribute->binding || !weir_siblings_at(self->copy->source, element, &namesake, 2)) {
        return true;
    }
    self->name.length = 0;
    weir_buffer_format(&self->name, "@%.*s:%.*s", WEIR_SPAN_ARGS(attribute->binding->prefix),
                       WEIR_SPAN_ARGS(namesake.local));
    return weir_clone_keep_name(self->copy, &self->name, name);
}

static bool add_attributes(converter *self, const tree_node *from, node_id to) {
    for (node_id id = from->attributes; id; id = source_node(self, id)->next) {
        const tree_node *attribute = source_node(self, id);
        weir_span name;
        if (attribute->kind == NODE_ATTRIBUTE &&
            !(name_attribute(self, from, attribute, &name) &&
              weir_clone_add(self->copy, to, name, node_value(attribute)))) {
            return false;
        }
    }
    return true;
}

static bool add_text(converter *self, const tree_node *from, node_id to) {
    weir_value text;
    return weir_clone_own_text(self->copy, from, &text) &&
           (value_is_empty(text) ||
            weir_clone_add(self->copy, to, WEIR_SPAN(WEIR_TEXT_NAME), text));
}

/* Adds the member for a child, unless an earlier namesake has. Namesakes get an empty array. */
static bool add_member(converter *self, const tree_node *from, node_id child, node_id to,
                       bool *has_namesakes) {
    weir_message *source = self->copy->source;
    name_selector name = {.local = node_name(source_node(self, child))};
    if (weir_siblings_at(source, from, &name, 1) != child) {
        return true;
    }
    if (weir_siblings_last(source, from, &name) == child) {
        return add_child(self, to, name.local, child);
    }
    node_id array = weir_clone_add(self->copy, to, name.local, no_value);
    if (array) {
        node_make_array(cloned_node(self->copy, array));
    }
    *has_namesakes = true;
    return array != 0;
}

/* Fills those arrays in one pass, however their names alternate. No other member is an array yet.
 */
static bool add_namesakes(converter *self, const tree_node *from, node_id to) {
    name_selector name = {0};
    node_id member = 0;
    for (node_id id = from->first; id; id = source_node(self, id)->next) {
        if (!member || !selector_matches(&name, source_node(self, id))) {
            name.local = node_name(source_node(self, id));
            member =
                weir_siblings_last(self->copy->editor.message, cloned_node(self->copy, to), &name);
        }
        if (node_is_array(cloned_node(self->copy, member)) &&
            !add_child(self, member, WEIR_SPAN(""), id)) {
            return false;
        }
    }
    return true;
}

static bool fill(converter *self, const tree_node *from, node_id to) {
    if (node_is_list(from)) {
        return add_items(self, from, to);
    }
    if (!add_attributes(self, from, to)) {
        return false;
    }
    if (!from->first && !cloned_node(self->copy, to)->first) {
        return weir_clone_value(self->copy, from, cloned_node(self->copy, to));
    }
    bool ok = add_text(self, from, to);
    bool has_namesakes = false;
    for (node_id id = from->first; ok && id; id = source_node(self, id)->next) {
        ok = add_member(self, from, id, to, &has_namesakes);
    }
    return ok && (!has_namesakes || add_namesakes(self, from, to));
}

bool weir_json_convert(cloner *copy, node_id source) {
    converter self = {.copy = copy};
    bool ok = fill(&self, source_node(&self, source), copy->holder);
    while (ok && self.tasks.length > 0) {
        task next;
        self.tasks.length -= sizeof next;
        memcpy(&next, self.tasks.data + self.tasks.length, sizeof next);
        ok = fill(&self, source_node(&self, next.from), next.to);
    }
    weir_buffer_free(&self.tasks);
    weir_buffer_free(&self.name);
    return ok;
}
