/* The characters of XML 1.0: which may appear where, and how to write the others. */
#ifndef WEIR_MESSAGE_XML_SYNTAX_H
#define WEIR_MESSAGE_XML_SYNTAX_H

#include "message/text.h"

static inline bool xml_is_space(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

/* Takes the text up to the end of a delimiter, or all of it. */
weir_span weir_xml_take_through(weir_span *text, const char *delimiter);

/* Whether it is a name without a colon. */
bool weir_xml_is_name(weir_span name);

/* Appends UTF-8 as a name, with _xHHHH_ for each character that a name cannot have there. */
void weir_xml_escape_name(weir_buffer *output, weir_span name);

/* Fails on bytes that are not UTF-8 and on characters that no document can hold. */
bool weir_xml_check_text(weir_span text, weir_error *error);

/* Append text so that it reads back the same, as content and between double quotes. */
void weir_xml_escape_text(weir_buffer *output, weir_span text);
void weir_xml_escape_attribute(weir_buffer *output, weir_span text);

/* Appends the inside of a CDATA section, with its line ends made line feeds. */
void weir_xml_append_cdata(weir_buffer *output, weir_span text);

#endif
