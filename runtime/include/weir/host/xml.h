/* For the layers that read XML with libxml2. */
#ifndef WEIR_HOST_XML_H
#define WEIR_HOST_XML_H

#include <libxml/catalog.h>
#include <libxml/parser.h>
#include <pthread.h>
#include <stdbool.h>

/* By default a document can name a catalog in a processing instruction, which a parser that is used
 * again then leaks. */
static inline void weir_xml_set_up(void) {
    xmlInitParser();
    xmlCatalogSetDefaults(XML_CATA_ALLOW_GLOBAL);
}

/* Comes before making a parser. False if memory has run out. */
static inline bool weir_xml_prepare_thread(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, weir_xml_set_up);
#if LIBXML_VERSION < 21200
    /* It would make the thread's state at its first use, and not check it. */
    return xmlIsMainThread() || xmlGetGlobalState();
#else
    return true;
#endif
}

#endif
