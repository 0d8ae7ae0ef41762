/* Between a document's bytes and UTF-8. A byte order mark decides the encoding; then a CCSID other
 * than UTF-8's; then the document's declaration, unless the bytes show that they have since been
 * converted to UTF-8. A mark stays in the text, as U+FEFF. */
#ifndef WEIR_MESSAGE_XML_ENCODING_H
#define WEIR_MESSAGE_XML_ENCODING_H

#include "message/text.h"

bool weir_xml_choose_encoding(weir_span bytes, weir_charset label, text_encoding *encoding,
                              weir_error *error);

/* Gives the part's text, which lasts as long as its heap, and notes its encoding. */
bool weir_xml_decode(message_part *part, weir_span *text, weir_error *error);

/* Turns the document that the buffer holds from `start` on into its bytes. It keeps the encoding
 * that it was parsed from, if it has its own prolog and `charset` is as it was. Otherwise it is in
 * `charset`, or UTF-8 given NULL, and its mark and declaration no longer say anything else. */
bool weir_xml_encode(const tree_node *top, const weir_charset *charset, weir_buffer *bytes,
                     size_t start, weir_error *error);

/* Appends the text in an encoding, or fails on a character that it lacks. */
bool weir_xml_convert(const text_encoding *to, weir_span text, weir_buffer *bytes,
                      weir_error *error);

/* Appends a document with a reference in place of each character that the encoding lacks, wherever
 * XML allows one: not in names, comments or instructions. */
void weir_xml_use_references(const text_encoding *to, weir_span text, weir_buffer *output);

#endif
