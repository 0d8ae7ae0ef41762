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
    placed_node open;  /* the element whose content is being read */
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

/* A '<' comes from a reference, and must not be taken for the start of some markup. */
static bool continues_match(const builder *self, const xmlChar *text, size_t count) {
    weir_span expected = span_between(self->gap + self->matched, span_end(self->run.text));
    return sax_is_text_at(&self->run, text, expected.data) ||
           (count <= expected.length && *text != '<' && memcmp(expected.data, text, count) == 0);
}

static void on_characters(void *context, const xmlChar *text, int length) {
    builder *self = context;
    size_t count = (size_t)length;
    if (!self->differs && continues_match(self, text, count)) {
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

static bool give_buffered_text(builder *self, tree_node *node) {
    weir_span text = weir_buffer_span(&self->state->characters);
    bool ok = weir_buffer_check(&self->state->characters, self->run.error) &&
              weir_heap_keep(self->heap, &text, self->run.error);
    node_set_span(node, WEIR_VALUE_TEXT, text);
    return ok;
}

/* Makes the characters since the last tag the node's value. */
static inline bool give_text(builder *self, tree_node *node) {
    node_set_span(node, WEIR_VALUE_TEXT, (weir_span){self->gap, self->matched});
    return !self->differs || give_buffered_text(self, node);
}

/* A gap for what lies between the last tag and `end`, or NULL. */
static tree_node *add_gap(builder *self, const char *end, node_id *ring) {
    tree_node *gap = weir_tree_add_gap(self->heap, ring, self->run.error);
    if (!gap) {
        return NULL;
    }
    node_set_source(gap, span_between(self->gap, end));
    if (self->open.node->kind == NODE_TOP) {
        gap->flags = NODE_PROLOG;
        node_set_span(gap, WEIR_VALUE_TEXT, WEIR_SPAN(""));
        return gap;
    }
    return give_text(self, gap) ? gap : NULL;
}

static inline bool end_gap(builder *self, const char *end, node_id *ring) {
    return end == self->gap || add_gap(self, end, ring);
}

static void start_gap(builder *self, const char *start) {
    self->gap = start;
    self->matched = 0;
    self->differs = false;
}

/* The start of the tag that ends at or before a position. No '<' can be inside one, nor in the
 * matched text, which it most often follows at once. */
static inline const char *tag_start(const builder *self, const char *position) {
    const char *next = self->gap + self->matched;
    if (next[0] == '<' && next[1] != '!' && next[1] != '?') {
        return next;
    }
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
        scope_entry entry = {binding, self->run.depth, namespaces[2 * i]};
        weir_buffer_append(scope, &entry, sizeof entry);
    }
    if (scope_count(scope) > XML_MAX_ATTRIBUTES) {
        weir_sax_fail(&self->run, WEIR_ERROR_LIMIT, "more than %d namespaces are in scope",
                      XML_MAX_ATTRIBUTES);
        return false;
    }
    return weir_buffer_check(scope, self->run.error);
}

/* For a name that libxml2 found to have a namespace. Only "xml" needs no declaration. */
static inline const name_binding *find_binding(const builder *self, const xmlChar *prefix) {
    const weir_buffer *scope = &self->state->scope;
    for (size_t i = scope_count(scope); i > 0; i--) {
        if (scope_entries(scope)[i - 1].interned == prefix) {
            return scope_entries(scope)[i - 1].binding;
        }
    }
    return &weir_xml_binding;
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

/* A new last node among the open element's attributes, a declaration until told more; or NULL. */
static inline tree_node *add_list_node(builder *self, node_id **link) {
    placed_node added = heap_new_node(self->heap, &weir_blank_node, self->run.error);
    if (added.id) {
        added.node->kind = NODE_DECLARATION;
        node_inherit(added.node, self->open.id, self->open.node);
        **link = added.id;
        *link = &added.node->next;
    }
    return added.node;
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
    if (!found.binding || found.depth == self->run.depth) {
        return true;
    }
    tree_node *implied = add_list_node(self, link);
    if (implied) {
        implied->flags |= NODE_IMPLIED;
        implied->binding = found.binding;
    }
    return implied != NULL;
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
    attribute->binding = read.prefix ? find_binding(self, read.prefix) : NULL;
    node_set_name(attribute, name);
    node_set_span(attribute, WEIR_VALUE_TEXT, value);
    return true;
}

static bool is_declaration(weir_span name, weir_span *prefix) {
    *prefix = name;
    return name.data[0] == 'x' && weir_span_skip(prefix, "xmlns") &&
           (prefix->length == 0 || weir_span_skip(prefix, ":"));
}

/* libxml2 lists declarations apart from attributes; the tag gives their order together. */
static bool add_attributes(builder *self, weir_span tag_rest, const xmlChar **attributes) {
    node_id *link = &self->open.node->attributes;
    size_t index = 0;
    for (spelled_attribute spelled; take_attribute(&tag_rest, &spelled);) {
        tree_node *node = add_list_node(self, &link);
        if (!node) {
            return false;
        }
        node_set_source(node, spelled.source);
        weir_span prefix;
        if (is_declaration(spelled.name, &prefix)) {
            node->binding = scope_find(&self->state->scope, prefix).binding;
        } else if (!read_attribute(self, &spelled, sax_attribute_at(attributes, index++), node) ||
                   !imply_type_prefix(self, node, &link)) {
            return false;
        }
    }
    return true;
}

static bool open_element(builder *self, const char *tag, const xmlChar *prefix, weir_span name,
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
    node_id lead = 0;
    if (!end_gap(self, tag, &lead)) {
        return false;
    }
    name.data = tag + 1 + (prefix ? sax_span(prefix).length + 1 : 0);
    placed_node element = tree_add_child(self->heap, self->open, name, self->run.error);
    if (!element.id) {
        return false;
    }
    node_set_span(element.node, WEIR_VALUE_TEXT, WEIR_SPAN(""));
    element.node->lead = lead;
    element.node->source = tag;
    element.node->binding = has_namespace ? find_binding(self, prefix) : NULL;
    self->open = element;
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
              open_element(self, tag_start(self, position), prefix, sax_span(name), uri != NULL);
    if (ok && namespace_count + attribute_count > 0) {
        const tree_node *element = self->open.node;
        ok = add_attributes(self, span_between(element->name + element->name_length, position),
                            attributes);
    }
    sax_check(&self->run, ok);
    start_gap(self, closer + 1);
}

/* A leaf holds its text itself, and needs a gap only if the text was spelled some other way. */
static bool end_content(builder *self, tree_node *element, const char *end) {
    element->flags |= NODE_PAIRED;
    if (element->first) {
        return end_gap(self, end, &element->tail);
    }
    if (!self->differs && self->gap + self->matched == end) {
        return give_text(self, element);
    }
    const tree_node *gap = add_gap(self, end, &element->tail);
    if (gap) {
        node_share_value(element, gap);
    }
    return gap != NULL;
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
    tree_node *element = self->open.node;
    if (position > self->gap) {
        sax_check(&self->run, end_content(self, element, tag_start(self, position)));
    }
    node_set_source(element, span_between(element->source, position));
    scope_leave(&self->state->scope, element->depth);
    self->open = pool_place(self->heap->pool, element->parent);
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
    return end_gap(self, span_end(self->run.text), &self->open.node->tail);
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
        .open = pool_place(heap->pool, top),
    };
    return build(&self, text, mark_length, error) &&
           (!self.has_subset || build_expanded(&self, text, mark_length, error));
}
