/* A message's body as a libxml2 document. Weir's own parser reads it first, so the encodings,
 * entities and limits are the same as in any other node, and libxml2 gets only what passed. */
#ifndef WEIR_NODES_XML_BODY_H
#define WEIR_NODES_XML_BODY_H

#include <libxml/parser.h>
#include <weir/message.h>

/* What one thread keeps between messages. All zeros is a new one. */
typedef struct body_reader {
    xmlParserCtxtPtr parser;
    weir_buffer text; /* the last body, with its edits, as UTF-8 */
} body_reader;

/* The body must be XML, or a BLOB that holds XML. The document goes to body_reader_finish(). */
xmlDocPtr body_reader_read(body_reader *reader, weir_message *message, weir_error *error);

/* Puts before the error's text the line and column where the node's element starts. */
void body_reader_locate(const body_reader *reader, const xmlNode *node, weir_error *error);

void body_reader_finish(body_reader *reader, xmlDocPtr document);
void body_reader_free(body_reader *reader);

#endif
