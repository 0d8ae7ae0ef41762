#include "message/xml/entities.h"

#include "message/xml/sax.h"
#include "message/xml/syntax.h"

#include <libxml/entities.h>
#include <weir/envelope.h>

enum {
    FREE_GROWTH = 1024 * 1024,
    GROWTH_FACTOR = 10,
    REFERENCE_COST = 16, /* so that references to nothing are bounded too */
};

typedef struct expander {
    sax_run run;
    weir_buffer *output;
    xmlDocPtr declarations;
    size_t limit;
    size_t expanded;
    size_t root_offset;
    const char *root_end;
    bool tag_is_open; /* it still lacks its '>' */
} expander;

static void check_growth(expander *self) {
    if (self->expanded > self->limit || self->output->length > self->limit) {
        weir_sax_fail(&self->run, WEIR_ERROR_LIMIT,
                      "the DOCTYPE's entities expand beyond %zu bytes", self->limit);
    }
}

static void on_entity_declaration(void *context, const xmlChar *name, int type,
                                  const xmlChar *public_id, const xmlChar *system_id,
                                  xmlChar *content) {
    expander *self = context;
    bool is_general =
        type == XML_INTERNAL_GENERAL_ENTITY || type == XML_EXTERNAL_GENERAL_PARSED_ENTITY;
    /* The first declaration of a name holds, and the five built-in ones are never replaced. */
    if (is_general && !self->run.stopped && !xmlGetDocEntity(self->declarations, name)) {
        sax_check(&self->run,
                  xmlAddDocEntity(self->declarations, name, type, public_id, system_id, content) ||
                      weir_fail_memory(self->run.error));
    }
}

/* libxml2 asks each time it expands a reference, and also after each declaration. */
static xmlEntityPtr on_entity(void *context, const xmlChar *name) {
    expander *self = context;
    xmlEntityPtr entity = xmlGetDocEntity(self->declarations, name);
    if (entity && entity->etype == XML_EXTERNAL_GENERAL_PARSED_ENTITY) {
        if (!self->run.parser->inSubset) {
            weir_sax_fail(&self->run, WEIR_ERROR_PARSE,
                          "the entity '%s' is external, and those are never read", name);
        }
        return NULL;
    }
    self->expanded += REFERENCE_COST + (entity ? (size_t)entity->length : 0);
    check_growth(self);
    return self->run.stopped ? NULL : entity;
}

static xmlEntityPtr on_parameter_entity(void *context, const xmlChar *name) {
    expander *self = context;
    const char *position = sax_position(&self->run);
    bool is_reference = position > self->run.text.data && position[-1] == ';';
    if (is_reference) {
        weir_sax_fail(&self->run, WEIR_ERROR_PARSE,
                      "the DOCTYPE uses the parameter entity '%s', and those are never read", name);
    }
    return NULL;
}

/* Whether content is to be written now. It ends the start tag before it. */
static bool begin_content(expander *self) {
    if (self->run.stopped || self->run.depth == 0) {
        return false;
    }
    if (self->tag_is_open) {
        weir_buffer_append_byte(self->output, '>');
        self->tag_is_open = false;
    }
    return true;
}

static void write_name(expander *self, const xmlChar *prefix, const xmlChar *name) {
    weir_buffer_append_span(self->output, sax_span(prefix));
    weir_buffer_append_text(self->output, prefix && name ? ":" : "");
    weir_buffer_append_span(self->output, sax_span(name));
}

static void write_attribute(expander *self, const xmlChar *prefix, const xmlChar *name,
                            weir_span value) {
    weir_buffer_append_byte(self->output, ' ');
    write_name(self, prefix, name);
    weir_buffer_append_text(self->output, "=\"");
    weir_xml_escape_attribute(self->output, value);
    weir_buffer_append_byte(self->output, '"');
}

static void write_prolog(expander *self) {
    weir_span text = self->run.text;
    const char *tag = memrchr(text.data, '<', (size_t)(sax_position(&self->run) - text.data));
    self->root_offset = tag ? (size_t)(tag - text.data) : 0;
    weir_buffer_append(self->output, text.data, self->root_offset);
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes) {
    (void)uri;
    (void)defaulted_count;
    expander *self = context;
    begin_content(self);
    check_growth(self);
    if (!weir_sax_enter(&self->run, namespace_count + attribute_count)) {
        return;
    }
    if (self->run.depth == 1) {
        write_prolog(self);
    }
    weir_buffer_append_byte(self->output, '<');
    write_name(self, prefix, name);
    for (size_t i = 0; i < (size_t)namespace_count; i++) {
        write_attribute(self, BAD_CAST "xmlns", namespaces[2 * i], sax_span(namespaces[2 * i + 1]));
    }
    for (size_t i = 0; i < (size_t)attribute_count; i++) {
        sax_attribute attribute = sax_attribute_at(attributes, i);
        write_attribute(self, attribute.prefix, attribute.local_name,
                        sax_attribute_value(attribute));
    }
    self->tag_is_open = true;
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri) {
    (void)uri;
    expander *self = context;
    if (!weir_sax_leave(&self->run)) {
        return;
    }
    if (self->tag_is_open) {
        weir_buffer_append_byte(self->output, '/');
    } else {
        weir_buffer_append_text(self->output, "</");
        write_name(self, prefix, name);
    }
    weir_buffer_append_byte(self->output, '>');
    self->tag_is_open = false;
    if (self->run.depth == 0) {
        self->root_end = sax_position(&self->run);
    }
}

static void on_characters(void *context, const xmlChar *text, int length) {
    expander *self = context;
    if (begin_content(self)) {
        weir_xml_escape_text(self->output, (weir_span){(const char *)text, (size_t)length});
    }
}

static void on_cdata(void *context, const xmlChar *text, int length) {
    expander *self = context;
    if (begin_content(self)) {
        weir_buffer_format(self->output, "<![CDATA[%.*s]]>", length, text);
    }
}

static void on_comment(void *context, const xmlChar *text) {
    expander *self = context;
    if (begin_content(self)) {
        weir_buffer_format(self->output, "<!--%s-->", text);
    }
}

static void on_instruction(void *context, const xmlChar *target, const xmlChar *data) {
    expander *self = context;
    weir_sax_count_names(&self->run);
    if (begin_content(self)) {
        weir_buffer_format(self->output, "<?%s%s%.*s?>", target, data ? " " : "",
                           WEIR_SPAN_ARGS(sax_span(data)));
    }
}

static const xmlSAXHandler handlers = {
    .entityDecl = on_entity_declaration,
    .getEntity = on_entity,
    .getParameterEntity = on_parameter_entity,
    .startElementNs = on_start,
    .endElementNs = on_end,
    .characters = on_characters,
    .ignorableWhitespace = on_characters,
    .cdataBlock = on_cdata,
    .comment = on_comment,
    .processingInstruction = on_instruction,
};

bool weir_xml_subset_is_too_long(weir_span subset) {
    if (subset.length <= XML_MAX_SUBSET_SIZE) {
        return false;
    }
    static const char *const opaque[][2] = {
        {"<!--", "-->"}, {"<?", "?>"}, {"'", "'"}, {"\"", "\""}};
    subset.length = XML_MAX_SUBSET_SIZE;
    while (subset.length > 0 && subset.data[0] != ']') {
        size_t i = 0;
        while (i < WEIR_COUNT(opaque) && !weir_span_skip(&subset, opaque[i][0])) {
            i++;
        }
        if (i < WEIR_COUNT(opaque)) {
            weir_xml_take_through(&subset, opaque[i][1]);
        } else {
            subset = weir_span_after(subset, 1);
        }
    }
    return subset.length == 0;
}

bool weir_xml_expand(weir_span text, weir_buffer *expanded, size_t *root_offset,
                     weir_error *error) {
    const size_t ceiling = 2 * (size_t)WEIR_MAX_BODY_SIZE;
    size_t limit = FREE_GROWTH + GROWTH_FACTOR * text.length;
    expander self = {
        .run = {.text = text, .error = error},
        .output = expanded,
        .declarations = xmlNewDoc(NULL),
        .limit = limit < ceiling ? limit : ceiling,
    };
    xmlParserCtxtPtr parser = NULL;
    bool ok = self.declarations && xmlCreateIntSubset(self.declarations, NULL, NULL, NULL)
                  ? weir_sax_parse(&self.run, &handlers, &parser)
                  : weir_fail_memory(error);
    weir_sax_free(&parser);
    xmlFreeDoc(self.declarations);
    if (!ok) {
        return false;
    }
    weir_buffer_append(expanded, self.root_end, (size_t)(text.data + text.length - self.root_end));
    *root_offset = self.root_offset;
    return weir_buffer_check(expanded, error);
}
