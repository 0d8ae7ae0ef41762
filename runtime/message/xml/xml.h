/* What the files of the XML domain share. Inside it, all text is UTF-8. */
#ifndef WEIR_MESSAGE_XML_H
#define WEIR_MESSAGE_XML_H

#include "message/field.h"

enum {
    XML_MAX_ATTRIBUTES = 10000, /* on one element, and namespace declarations in scope */
    XML_MAX_NAMES = 200000,     /* different ones in one document */
};

/* What a workspace keeps between documents. */
typedef struct xml_state {
    struct _xmlParserCtxt *parser;
    weir_buffer characters;
    weir_buffer scope;
} xml_state;

xml_state *weir_xml_state(weir_workspace *workspace, weir_error *error);

/* The domain's hooks of these names. */
bool weir_xml_parse(message_heap *heap, node_id top, weir_error *error);
bool weir_xml_write(weir_field top, const weir_charset *charset, weir_buffer *bytes,
                    weir_error *error);
bool weir_xml_write_part(weir_field element, weir_buffer *bytes, weir_error *error);
bool weir_xml_convert_field(struct cloner *copy, node_id source);
extern const struct part_scanner weir_xml_scanner;

/* A root element for a top without one. The name is escaped as a converted one is. */
bool weir_xml_add_root(weir_field top, weir_span name, weir_field *root, weir_error *error);

#endif
