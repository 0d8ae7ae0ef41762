/* Documents whose DOCTYPE declares things. */
#ifndef WEIR_MESSAGE_XML_ENTITIES_H
#define WEIR_MESSAGE_XML_ENTITIES_H

#include <weir/buffer.h>

enum {
    XML_MAX_SUBSET_SIZE = 256 * 1024
};

/* Given the text from a DOCTYPE's '[' on. libxml2 cannot be stopped among the declarations, and
 * takes more than linear time over them. */
bool weir_xml_subset_is_too_long(weir_span subset);

/* Appends the document with its internal entities and default attributes written out, so that any
 * part of it means the same without the DOCTYPE. What lies outside the root is unchanged, and
 * `*root_offset` is where the root starts. */
bool weir_xml_expand(weir_span text, weir_buffer *expanded, size_t *root_offset, weir_error *error);

#endif
