/* What the files of the XML domain share. Inside it, all text is UTF-8. */
#ifndef WEIR_MESSAGE_XML_H
#define WEIR_MESSAGE_XML_H

#include "message/field.h"

enum {
    XML_MAX_ATTRIBUTES = 10000, /* on one element, and namespace declarations in scope */
    XML_MAX_NAMES = 200000,     /* different ones in one document */
    XML_MAX_NODES = 20000000,
};

#define XML_BYTE_ORDER_MARK "\xEF\xBB\xBF"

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

#endif
