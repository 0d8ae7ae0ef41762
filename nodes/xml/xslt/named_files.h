/* The files that a stylesheet names itself, as in document('codes.xml'). */
#ifndef WEIR_NODES_XSLT_NAMED_FILES_H
#define WEIR_NODES_XSLT_NAMED_FILES_H

#include <libxml/hash.h>
#include <libxml/tree.h>

/* Adds as keys the URLs that the element, its later siblings and all inside them name. One that
 * there was no memory for is left out, and so cannot be read. */
void add_named_files(xmlNodePtr element, xmlHashTablePtr urls);

#endif
