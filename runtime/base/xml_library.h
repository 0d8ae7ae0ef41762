/* What must be done before libxml2 parses a message. */
#ifndef WEIR_BASE_XML_LIBRARY_H
#define WEIR_BASE_XML_LIBRARY_H

#include <libxml/catalog.h>
#include <libxml/parser.h>

/* For pthread_once. By default a document can name a catalog in a processing instruction, which a
 * parser that is used again then leaks. */
static inline void set_up_xml_library(void) {
    xmlInitParser();
    xmlCatalogSetDefaults(XML_CATA_ALLOW_GLOBAL);
}

#endif
