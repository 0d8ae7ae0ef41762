/* Building the tree from libxml2's events. libxml2 checks the document and says what it means;
 * its position says how each part was spelled. Names and most values point into the text. */
#include "message/xml/encoding.h"
#include "message/xml/entities.h"
#include "message/xml/sax.h"
#include "message/xml/scope.h"
#include "message/xml/syntax.h"
#include "message/xml/xml.h"

#define SCHEMA_INSTANCE_URI "http://www.w3.org/2001/XMLSchema-instance"

typedef struct builder {
    sax_run run;
    message_heap *heap;
    xml_state *state;
    size_t size_limit; /* of the heap */
    node_id open;      /* the element whose content is being read */
    const char *gap;   /* where the last tag ended */
    size_t matched;    /* how much of the text from there is the gap's characters, as they are */
    bool differs;      /* the characters are in the state's buffer instead */
    bool has_subset;   /* the DOCTYPE declares things */
    bool tag_unclosed; /* libxml2 is about to report so */
} builder;

static weir_buffer *buffer_characters(builder *self) {
    weir_buffer *characters = &self->state->characters;
    if (!self->differs) {
        self->differs = true;
        characters->length = 0;
        weir_buffer_append(characters, self->gap, self->matched);
    }
    return characters;
}

static void on_characters(void *context, const xmlChar *text, int length) {
    builder *self = context;
    size_t count = (size_t)length;
    weir_span expected = span_between(self->gap + self->matched, span_end(self->run.text));
    if (!self->differs && count <= expected.length && memcmp(expected.data, text, count) == 0) {
        self->matched += count;
    } else {
        weir_buffer_append(buffer_characters(self), text, count);
    }
}

/* The push parser leaves the line ends of a CDATA section as they are. */
static void on_cdata(void *context, const xmlChar *text, int length) {
    weir_xml_append_cdata(buffer_characters(context),
                          (weir_span){(const char *)text, (size_t)length});
}

/* The characters since the last tag. */
static inline bool gap_text(builder *self, weir_span *text) {
    if (!self->differs) {
        *text = (weir_span){self->gap, self->matched};
        return true;
    }
    *text = weir_buffer_span(&self->state->characters);
    return weir_buffer_check(&self->state->characters, self->run.error) &&
           weir_heap_keep(self->heap, text, self->run.error);
}

static inline bool add_gap(builder *self, weir_span text, const char *end, node_id *ring) {
    if (end == self->gap) {
        return true;
    }
    bool is_outside = pool_node(self->heap->pool, self->open)->kind == NODE_TOP;
    tree_node *gap = weir_tree_add_gap(self->heap, ring, self->run.error);
    if (gap) {
        gap->flags = is_outside ? NODE_PROLOG : 0;
        node_set_value(gap, weir_text_value(is_outside ? WEIR_SPAN("") : text));
        node_set_source(gap, span_between(self->gap, end));
    }
    return gap != NULL;
}

static void start_gap(builder *self, const char *start) {
    self->gap = start;
    self->matched = 0;
    self->differs = false;
}

/* The start of the tag that ends at or before a position. No '<' can be inside one. */
static const char *tag_start(const builder *self, const char *position) {
    const char *start = memrchr(self->gap, '<', (size_t)(position - self->gap));
    return start ? start : self->gap;
}

static bool declare_all(builder *self, const xmlChar **namespaces, size_t count) {
    weir_buffer *scope = &self->state->scope;
    for (size_t i = 0; i < count; i++) {
        name_binding declared = {sax_span(namespaces[2 * i]), sax_span(namespaces[2 * i + 1])};
        const name_binding *binding = &declared;
        if (!weir_heap_keep_binding(self->heap, &binding, self->run.error)) {
            return false;
        }
        scope_declare(scope, binding, self->run.depth);
    }
    if (scope_count(scope) > XML_MAX_ATTRIBUTES) {
        weir_sax_fail(&self->run, WEIR_ERROR_LIMIT, "more than %d namespaces are in scope",
                      XML_MAX_ATTRIBUTES);
        return false;
    }
    return weir_buffer_check(scope, self->run.error);
}

static const name_binding *find_binding(const builder *self, weir_span prefix) {
    return scope_find(&self->state->scope, prefix).binding;
}

/* One attribute as a well-formed tag spells it. */
typedef struct spelled_attribute {
    weir_span source; /* with the space before it */
    weir_span name;
    weir_span value;
} spelled_attribute;

static bool take_attribute(weir_span *rest, spelled_attribute *attribute) {
    const char *end = rest->data + rest->length;
    const char *equals = memchr(rest->data, '=', rest->length);
    if (!equals) {
        return false;
    }
    const char *quote = equals + 1;
    while (xml_is_space(*quote)) {
        quote++;
    }
    const char *last = memchr(quote + 1, *quote, (size_t)(end - quote - 1));
    attribute->source = span_between(rest->data, last + 1);
    attribute->name = weir_span_trim(span_between(rest->data, equals));
    attribute->value = span_between(quote + 1, last);
    *rest = span_between(last + 1, end);
    return true;
}

static bool link_attribute(builder *self, tree_node *attribute, node_id **link) {
    node_pool *pool = self->heap->pool;
    node_inherit(attribute, self->open, pool_node(pool, self->open));
    node_id id = heap_add_node(self->heap, attribute, self->run.error);
    if (id) {
        **link = id;
        *link = &pool_node(pool, id)->next;
    }
    return id != 0;
}

/* The value of xsi:type is a name, whose prefix must stay declared wherever the element goes. */
static bool imply_type_prefix(builder *self, const tree_node *attribute, node_id **link) {
    if (!attribute->binding || !weir_span_is(node_name(attribute), "@type") ||
        !weir_span_is(attribute->binding->uri, SCHEMA_INSTANCE_URI)) {
        return true;
    }
    weir_span prefix;
    weir_span type;
    if (!weir_span_split(weir_span_trim(node_value(attribute).span), ':', &prefix, &type)) {
        prefix = WEIR_SPAN("");
    }
    scope_entry found = scope_find(&self->state->scope, prefix);
    tree_node implied = {.kind = NODE_DECLARATION, .flags = NODE_IMPLIED, .binding = found.binding};
    return !found.binding || found.depth == self->run.depth || link_attribute(self, &implied, link);
}

static bool read_attribute(builder *self, const spelled_attribute *spelled, sax_attribute read,
                           tree_node *attribute) {
    weir_span name = sax_span(read.local_name);
    weir_span value = sax_attribute_value(read);
    if (name.length >= WEIR_MAX_NAME_LENGTH) {
        weir_sax_fail(&self->run, WEIR_ERROR_LIMIT, "an attribute's name is too long");
        return false;
    }
    if (weir_span_equal(value, spelled->value)) {
        value = spelled->value;
    } else if (!weir_heap_keep(self->heap, &value, self->run.error)) {
        return false;
    }
    if (!weir_heap_keep_attribute_name(self->heap, &name, self->run.error)) {
        return false;
    }
    attribute->kind = NODE_ATTRIBUTE;
    attribute->binding = read.prefix ? find_binding(self, sax_span(read.prefix)) : NULL;
    node_set_name(attribute, name);
    node_set_value(attribute, weir_text_value(value));
    return true;
}

/* libxml2 lists declarations apart from attributes; the tag gives their order together. */
static bool add_attributes(builder *self, weir_span tag_rest, const xmlChar **attributes) {
    node_id *link = &pool_node(self->heap->pool, self->open)->attributes;
    size_t index = 0;
    for (spelled_attribute spelled; take_attribute(&tag_rest, &spelled);) {
        tree_node node = weir_blank_node;
        node.kind = NODE_DECLARATION;
        node_set_source(&node, spelled.source);
        weir_span prefix = spelled.name;
        if (weir_span_skip(&prefix, "xmlns") &&
            (prefix.length == 0 || weir_span_skip(&prefix, ":"))) {
            node.binding = find_binding(self, prefix);
        } else if (!read_attribute(self, &spelled, sax_attribute_at(attributes, index++), &node)) {
            return false;
        }
        if (!link_attribute(self, &node, &link) || !imply_type_prefix(self, &node, &link)) {
            return false;
        }
    }
    return true;
}

static bool open_element(builder *self, const char *tag, weir_span prefix, weir_span name,
                         bool has_namespace) {
    if (name.length >= WEIR_MAX_NAME_LENGTH) {
        weir_sax_fail(&self->run, WEIR_ERROR_LIMIT, "an element's name is too long");
        return false;
    }
    if (self->heap->size > self->size_limit) {
        weir_sax_fail(&self->run, WEIR_ERROR_LIMIT,
                      "there are more than %d elements, attributes and texts",
                      WEIR_MAX_PARSED_NODES);
        return false;
    }
    weir_span text;
    node_id lead = 0;
    if (!gap_text(self, &text) || !add_gap(self, text, tag, &lead)) {
        return false;
    }
    name.data = tag + 1 + (prefix.length > 0 ? prefix.length + 1 : 0);
    node_id id =
        tree_add_leaf(self->heap, self->open, name, weir_xml_domain.blank, self->run.error);
    if (!id) {
        return false;
    }
    tree_node *element = pool_node(self->heap->pool, id);
    element->lead = lead;
    element->source = tag;
    element->binding = has_namespace ? find_binding(self, prefix) : NULL;
    self->open = id;
    return true;
}

/* The parser stands at the '>' or "/>" that should end the tag. */
static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes) {
    (void)defaulted_count;
    builder *self = context;
    if (!weir_sax_enter(&self->run, namespace_count + attribute_count) || self->tag_unclosed) {
        return;
    }
    const char *position = sax_position(&self->run);
    const char *closer =
        position < span_end(self->run.text) && *position == '/' ? position + 1 : position;
    if (closer >= span_end(self->run.text) || *closer != '>') {
        self->tag_unclosed = true;
        return;
    }
    bool ok = (namespace_count == 0 || declare_all(self, namespaces, (size_t)namespace_count)) &&
              open_element(self, tag_start(self, position), sax_span(prefix), sax_span(name),
                           uri != NULL);
    if (ok && namespace_count + attribute_count > 0) {
        const tree_node *element = pool_node(self->heap->pool, self->open);
        ok = add_attributes(self, span_between(element->name + element->name_length, position),
                            attributes);
    }
    sax_check(&self->run, ok);
    start_gap(self, closer + 1);
}

/* A leaf holds its text itself, and needs a gap only if the text was spelled some other way. */
static bool end_content(builder *self, tree_node *element, const char *end) {
    weir_span text;
    if (!gap_text(self, &text)) {
        return false;
    }
    element->flags |= NODE_PAIRED;
    if (element->first) {
        return add_gap(self, text, end, &element->tail);
    }
    node_set_value(element, weir_text_value(text));
    bool is_plain = !self->differs && self->gap + self->matched == end;
    return is_plain || add_gap(self, text, end, &element->tail);
}

/* The parser stands after the tag. */
static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri) {
    (void)name;
    (void)prefix;
    (void)uri;
    builder *self = context;
    if (!weir_sax_leave(&self->run) || self->tag_unclosed) {
        return;
    }
    const char *position = sax_position(&self->run);
    tree_node *element = pool_node(self->heap->pool, self->open);
    if (position > self->gap) {
        sax_check(&self->run, end_content(self, element, tag_start(self, position)));
    }
    node_set_source(element, span_between(element->source, position));
    scope_leave(&self->state->scope, element->depth);
    self->open = element->parent;
    start_gap(self, position);
}

static void on_doctype(void *context, const xmlChar *name, const xmlChar *public_id,
                       const xmlChar *system_id) {
    (void)name;
    (void)public_id;
    (void)system_id;
    builder *self = context;
    if (!sax_at_subset(&self->run)) {
        return;
    }
    const char *position = sax_position(&self->run);
    if (weir_xml_subset_is_too_long(span_between(position, span_end(self->run.text)))) {
        weir_sax_fail(&self->run, WEIR_ERROR_LIMIT, "the DOCTYPE is longer than %d KiB",
                      XML_MAX_SUBSET_SIZE / 1024);
    }
    self->has_subset = true;
    self->run.stopped = true;
    xmlStopParser(self->run.parser);
}

static const xmlSAXHandler handlers = {
    .internalSubset = on_doctype,
    .startElementNs = on_start,
    .endElementNs = on_end,
    .characters = on_characters,
    .ignorableWhitespace = on_characters,
    .cdataBlock = on_cdata,
    .processingInstruction = weir_sax_skip_instruction,
};

/* The text before `skipped` is kept, but not parsed. */
static bool build(builder *self, weir_span text, size_t skipped, weir_error *error) {
    self->run = (sax_run){.text = weir_span_after(text, skipped), .error = error};
    start_gap(self, text.data);
    bool ok = weir_sax_parse(&self->run, &handlers, &self->state->parser);
    weir_buffer_clear(&self->state->characters);
    weir_buffer_clear(&self->state->scope);
    if (!ok || self->run.stopped) {
        return ok;
    }
    if (self->tag_unclosed) {
        return weir_fail(error, WEIR_ERROR_PARSE, "an XML start tag is not closed");
    }
    return add_gap(self, WEIR_SPAN(""), span_end(self->run.text),
                   &pool_node(self->heap->pool, self->open)->tail);
}

static bool build_expanded(builder *self, weir_span text, size_t mark_length, weir_error *error) {
    weir_buffer buffer = {0};
    size_t root_offset = 0;
    weir_buffer_append(&buffer, text.data, mark_length);
    bool ok = weir_xml_expand(weir_span_after(text, mark_length), &buffer, &root_offset, error);
    weir_span expanded = weir_buffer_span(&buffer);
    ok = ok && weir_heap_keep(self->heap, &expanded, error);
    weir_buffer_free(&buffer);
    return ok && build(self, expanded, mark_length + root_offset, error);
}

bool weir_xml_parse(message_heap *heap, node_id top, weir_error *error) {
    xml_state *state = weir_xml_state(heap->owner->workspace, error);
    weir_span text;
    if (!state || !weir_xml_decode(pool_node(heap->pool, top)->part, &text, error)) {
        return false;
    }
    weir_span unmarked = text;
    weir_span_skip(&unmarked, BYTE_ORDER_MARK);
    if (unmarked.length == 0) {
        return weir_fail(error, WEIR_ERROR_PARSE, "XML line 1, column 1: the document is empty");
    }
    size_t mark_length = text.length - unmarked.length;
    builder self = {
        .heap = heap,
        .state = state,
        .size_limit = heap->size + text.length + WEIR_MAX_PARSED_NODES * sizeof(tree_node),
        .open = top,
    };
    return build(&self, text, mark_length, error) &&
           (!self.has_subset || build_expanded(&self, text, mark_length, error));
}
