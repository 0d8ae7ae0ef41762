/* What the files of the JSON domain share. A node without a value that is no array is an object. */
#ifndef WEIR_MESSAGE_JSON_H
#define WEIR_MESSAGE_JSON_H

#include "message/field.h"

/* The white space at the top level of a document. */
typedef struct json_layout {
    node_spelling spelling;
    weir_span after;
} json_layout;

static inline bool json_is_space(char c) {
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

/* The domain's hooks of these names. */
bool weir_json_parse(message_heap *heap, node_id top, weir_error *error);
bool weir_json_write(weir_field top, const weir_charset *charset, weir_buffer *bytes,
                     weir_error *error);
bool weir_json_write_part(weir_field element, weir_buffer *bytes, weir_error *error);
bool weir_json_convert(struct cloner *copy, node_id source);
extern const struct part_scanner weir_json_scanner;

#endif
