/* Writing a document. Whatever still has its source is copied from it. An element that does not is
 * spelled out, and declares any namespace of its own that is not in scope where it now stands. */
#include "message/xml/encoding.h"
#include "message/xml/scope.h"
#include "message/xml/syntax.h"
#include "message/xml/xml.h"

#include <stdio.h>

enum {
    PREFIX_SIZE = 24
};

typedef struct writer {
    const weir_message *message;
    weir_buffer *output;
    weir_buffer *scope;
    weir_arena invented; /* prefixes for attributes whose own is taken */
    size_t invented_count;
} writer;

static const name_binding no_namespace = {{"", 0}, {"", 0}};

static const name_binding *binding_of(const tree_node *node) {
    return node->binding ? node->binding : &no_namespace;
}

static void write_value(writer *self, const tree_node *node) {
    weir_value value = node_value(node);
    if (value.kind != WEIR_VALUE_TEXT) {
        weir_value_format(self->output, value);
    } else if (node->kind == NODE_ATTRIBUTE) {
        weir_xml_escape_attribute(self->output, value.span);
    } else {
        weir_xml_escape_text(self->output, value.span);
    }
}

/* Texts that meet where an element was removed must not form "]]>", nor one line end of two. */
static void keep_apart(weir_buffer *output, weir_span next) {
    const char *last = output->length > 0 ? &output->data[output->length - 1] : NULL;
    if (last && *last == '\r' && weir_span_skip(&next, "\n")) {
        weir_buffer_append_byte(output, '\n');
    } else if (last && *last == ']' &&
               (weir_span_skip(&next, ">") || weir_span_skip(&next, "]>"))) {
        output->length--;
        weir_buffer_append_text(output, "&#93;");
    }
}

static void write_gaps(writer *self, node_id ring, bool outside_root) {
    for (node_id id = 0; (id = tree_next_gap(self->message, ring, id));) {
        const tree_node *gap = tree_view(self->message, id);
        if (!gap->source) {
            write_value(self, gap);
        } else if (outside_root || !(gap->flags & NODE_PROLOG)) {
            if (gap->next != id) {
                keep_apart(self->output, node_source(gap));
            }
            weir_buffer_append_span(self->output, node_source(gap));
        }
    }
}

static void write_name(writer *self, weir_span prefix, weir_span name) {
    if (prefix.length > 0) {
        weir_buffer_append_span(self->output, prefix);
        weir_buffer_append_byte(self->output, ':');
    }
    weir_buffer_append_span(self->output, name);
}

static bool is_in_scope(const writer *self, const name_binding *binding) {
    const name_binding *found = scope_find(self->scope, binding->prefix).binding;
    return found == binding || weir_span_equal((found ? found : &no_namespace)->uri, binding->uri);
}

static void declare(writer *self, const name_binding *binding, size_t depth) {
    scope_declare(self->scope, binding, depth);
    weir_xml_write_declaration(self->output, binding);
}

/* A copied declaration gives way to the name of the element that it now is on. */
static bool gives_way(const tree_node *declaration, const tree_node *element) {
    const name_binding *own = binding_of(element);
    return weir_span_equal(declaration->binding->prefix, own->prefix) &&
           !weir_span_equal(declaration->binding->uri, own->uri);
}

/* Brings the element's declarations into scope. Those that were spelled out are written later, in
 * their places among the attributes. */
static void enter_scope(writer *self, const tree_node *element) {
    for (node_id id = element->attributes; id;) {
        const tree_node *node = tree_view(self->message, id);
        if (node->kind == NODE_DECLARATION && !gives_way(node, element)) {
            if (!(node->flags & NODE_IMPLIED)) {
                scope_declare(self->scope, node->binding, element->depth);
            } else if (!is_in_scope(self, node->binding)) {
                declare(self, node->binding, element->depth);
            }
        }
        id = node->next;
    }
    if (!is_in_scope(self, binding_of(element))) {
        declare(self, binding_of(element), element->depth);
    }
}

static const name_binding *invent_binding(writer *self, weir_span uri) {
    name_binding *binding = weir_arena_allocate(&self->invented, sizeof *binding + PREFIX_SIZE);
    if (!binding) {
        self->output->failed = true;
        return NULL;
    }
    char *prefix = (char *)(binding + 1);
    do {
        snprintf(prefix, PREFIX_SIZE, "ns%zu", ++self->invented_count);
        *binding = (name_binding){weir_span_of(prefix), uri};
    } while (scope_find(self->scope, binding->prefix).binding);
    return binding;
}

/* Declares an attribute's namespace if need be. A prefix that means something else here is left
 * alone, since the content may use it. */
static const name_binding *bind_attribute(writer *self, const tree_node *attribute, size_t depth) {
    const name_binding *binding = attribute->binding;
    if (!binding || is_in_scope(self, binding)) {
        return binding_of(attribute);
    }
    if (scope_find(self->scope, binding->prefix).binding) {
        binding = invent_binding(self, binding->uri);
    }
    if (!binding) {
        return &no_namespace;
    }
    declare(self, binding, depth);
    return binding;
}

static void write_attribute(writer *self, const tree_node *attribute, size_t depth) {
    const name_binding *binding = bind_attribute(self, attribute, depth);
    if (attribute->source && binding == binding_of(attribute)) {
        weir_buffer_append_span(self->output, node_source(attribute));
        return;
    }
    weir_buffer_append_byte(self->output, ' ');
    write_name(self, binding->prefix, node_local_name(attribute));
    weir_buffer_append_text(self->output, "=\"");
    write_value(self, attribute);
    weir_buffer_append_byte(self->output, '"');
}

static bool has_end_tag(const tree_node *element) {
    return element->first || element->tail || (element->flags & NODE_PAIRED) ||
           !node_value_is_empty(element);
}

static void write_start_tag(writer *self, const tree_node *element) {
    weir_buffer_append_byte(self->output, '<');
    write_name(self, binding_of(element)->prefix, node_name(element));
    enter_scope(self, element);
    for (node_id id = element->attributes; id;) {
        const tree_node *node = tree_view(self->message, id);
        if (node->kind == NODE_ATTRIBUTE) {
            write_attribute(self, node, element->depth);
        } else if (node->source && !gives_way(node, element)) {
            weir_buffer_append_span(self->output, node_source(node));
        }
        id = node->next;
    }
    if (!has_end_tag(element)) {
        weir_buffer_append_byte(self->output, '/');
    }
    weir_buffer_append_byte(self->output, '>');
}

static void write_end(writer *self, const tree_node *element) {
    if (element->tail) {
        write_gaps(self, element->tail, false);
    } else {
        write_value(self, element);
    }
    if (has_end_tag(element)) {
        weir_buffer_append_text(self->output, "</");
        write_name(self, binding_of(element)->prefix, node_name(element));
        weir_buffer_append_byte(self->output, '>');
    }
    scope_leave(self->scope, element->depth);
}

static void write_root(writer *self, node_id root) {
    for (tree_walk walk = {.message = self->message, .top = root}; tree_walk_next(&walk);) {
        if (walk.leaving) {
            write_end(self, walk.node);
            continue;
        }
        write_gaps(self, walk.id == root ? 0 : walk.node->lead, false);
        if (walk.node->source) {
            weir_buffer_append_span(self->output, node_source(walk.node));
            walk.leaving = true;
        } else {
            write_start_tag(self, walk.node);
        }
    }
}

static bool finish(writer *self, weir_error *error) {
    bool ok = weir_buffer_check(self->scope, error) && weir_buffer_check(self->output, error);
    weir_buffer_clear(self->scope);
    weir_arena_free(&self->invented);
    return ok;
}

bool weir_xml_write(weir_field top, const weir_charset *charset, weir_buffer *bytes,
                    weir_error *error) {
    const tree_node *document = field_node(top);
    if (!document->first) {
        return weir_fail_at(top, error, WEIR_ERROR_PATH, "the document has no root element");
    }
    xml_state *state = weir_xml_state(top.message->workspace, error);
    if (!state) {
        return false;
    }
    size_t start = bytes->length;
    writer self = {.message = top.message, .output = bytes, .scope = &state->scope};
    write_gaps(&self, tree_view(top.message, document->first)->lead, true);
    write_root(&self, document->first);
    write_gaps(&self, document->tail, true);
    return finish(&self, error) && weir_xml_encode(document, charset, bytes, start, error);
}

/* Whether the element's own tag will declare the prefix. */
static bool is_redeclared(const writer *self, const tree_node *element,
                          const name_binding *inherited) {
    for (node_id id = element->attributes; id; id = tree_view(self->message, id)->next) {
        const tree_node *node = tree_view(self->message, id);
        if (node->kind == NODE_DECLARATION &&
            weir_span_equal(node->binding->prefix, inherited->prefix) &&
            (!(node->flags & NODE_IMPLIED) ||
             !weir_span_equal(node->binding->uri, inherited->uri))) {
            return true;
        }
    }
    return gives_way(&(tree_node){.binding = inherited}, element);
}

/* Brings into scope what the element's ancestors declare, nearest first. */
static void inherit_scope(writer *self, const tree_node *element, weir_buffer *declarations) {
    for (node_id ancestor = element->parent; ancestor;) {
        const tree_node *holder = tree_view(self->message, ancestor);
        for (node_id id = holder->attributes; id; id = tree_view(self->message, id)->next) {
            const tree_node *node = tree_view(self->message, id);
            if (node->kind == NODE_DECLARATION && !(node->flags & NODE_IMPLIED) &&
                !is_redeclared(self, element, node->binding)) {
                weir_xml_inherit(self->scope, node->binding, declarations);
            }
        }
        ancestor = holder->parent;
    }
}

bool weir_xml_write_part(weir_field element, weir_buffer *bytes, weir_error *error) {
    xml_state *state = weir_xml_state(element.message->workspace, error);
    if (!state) {
        return false;
    }
    weir_buffer declarations = {0};
    size_t start = bytes->length;
    writer self = {.message = element.message, .output = bytes, .scope = &state->scope};
    inherit_scope(&self, field_node(element), &declarations);
    write_root(&self, (node_id)element.id);
    weir_xml_insert_declarations(bytes, start, &declarations);
    weir_buffer_free(&declarations);
    return finish(&self, error);
}
