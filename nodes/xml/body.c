#include "xml/body.h"

#include "xml/faults.h"

#include <libxml/SAX2.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
    /* With neither NOENT nor DTDLOAD it loads nothing. HUGE leaves the limits to Weir's parser. */
    OPTIONS = XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_IGNORE_ENC | XML_PARSE_NOCDATA |
              XML_PARSE_COMPACT,
    MOST_KEPT_NAMES = 4096,
    MOST_KEPT_BYTES = 1024 * 1024,
};

static bool parse_blob(weir_message *message, weir_field *body, weir_error *error) {
    const weir_domain *xml = weir_domain_find(WEIR_SPAN("XML"), error);
    weir_envelope envelope;
    if (!xml || !weir_message_save(message, &envelope, error)) {
        return false;
    }
    bool ok = weir_message_parse(message, xml, envelope.body,
                                 weir_descriptor_charset(&envelope.descriptor), body, error);
    weir_envelope_release(&envelope);
    return ok;
}

static bool find_body(weir_message *message, weir_field *body, weir_error *error) {
    const weir_domain *domain = weir_message_domain(message);
    if (!domain) {
        return weir_fail(error, WEIR_ERROR_PATH, "the message has no body");
    }
    return strcmp(weir_domain_name(domain), "BLOB") == 0
               ? parse_blob(message, body, error)
               : weir_field_child(weir_message_root(message), WEIR_SPAN("XML"), body, error);
}

static weir_span unmarked_text(const body_reader *reader) {
    weir_span text = weir_buffer_span(&reader->text);
    weir_span_skip(&text, BYTE_ORDER_MARK);
    return text;
}

/* libxml2 keeps no columns and few lines, so each element notes where in the text its tag ends. */
static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes) {
    xmlParserCtxtPtr parser = context;
    xmlSAX2StartElementNs(parser, name, prefix, uri, namespace_count, namespaces, attribute_count,
                          defaulted_count, attributes);
    if (parser->node) {
        parser->node->_private = (void *)(intptr_t)xmlByteConsumed(parser);
    }
}

static xmlDocPtr parse_text(body_reader *reader, weir_error *error) {
    weir_span text = unmarked_text(reader);
    xml_faults faults;
    xml_faults_begin(&faults);
    xmlDocPtr document = NULL;
    reader->parser = reader->parser ? reader->parser : xmlNewParserCtxt();
    if (reader->parser) {
        reader->parser->sax->startElementNs = on_start;
        document =
            xmlCtxtReadMemory(reader->parser, text.data, (int)text.length, NULL, NULL, OPTIONS);
    }
    xml_faults_end(&faults, document != NULL, WEIR_ERROR_PARSE, error);
    return document;
}

xmlDocPtr body_reader_read(body_reader *reader, weir_message *message, weir_error *error) {
    weir_field body;
    bool is_written =
        find_body(message, &body, error) && weir_field_serialize(body, NULL, &reader->text, error);
    xmlDocPtr document = is_written ? parse_text(reader, error) : NULL;
    if (!document) {
        body_reader_free(reader);
    }
    return document;
}

void body_reader_locate(const body_reader *reader, const xmlNode *node, weir_error *error) {
    while (node && node->type != XML_ELEMENT_NODE) {
        node = node->parent;
    }
    weir_span text = unmarked_text(reader);
    size_t tag_end = node ? (size_t)(intptr_t)node->_private : 0;
    const char *tag = tag_end <= text.length ? memrchr(text.data, '<', tag_end) : NULL;
    if (!tag) {
        return;
    }
    size_t line = 1;
    size_t column = 1;
    for (const char *c = text.data; c < tag; c++) {
        bool starts_character = (*c & 0xC0) != 0x80;
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + starts_character;
    }
    weir_error_prefix(error, "XML line %zu, column %zu", line, column);
}

/* A parser holds the last text, and every name and short value that it has met. */
void body_reader_finish(body_reader *reader, xmlDocPtr document) {
    xmlFreeDoc(document);
    xmlDictPtr names = reader->parser->dict;
    if (reader->text.length > MOST_KEPT_BYTES || xmlDictSize(names) > MOST_KEPT_NAMES ||
        xmlDictGetUsage(names) > MOST_KEPT_BYTES) {
        body_reader_free(reader);
    }
    weir_buffer_clear(&reader->text);
}

void body_reader_free(body_reader *reader) {
    xmlFreeParserCtxt(reader->parser);
    weir_buffer_free(&reader->text);
    *reader = (body_reader){0};
}
