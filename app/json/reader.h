/* Reading small JSON documents as trees. */
#ifndef WEIR_APP_JSON_READER_H
#define WEIR_APP_JSON_READER_H

#include <stdint.h>
#include <weir/buffer.h>
#include <yajl/yajl_tree.h>

/* NULL unless the text is a JSON object. A number has its text and any integer, but no double. */
yajl_val json_read_object(weir_span text, weir_error *error);
void json_free(yajl_val object);

/* Each takes NULL, and reads a member that is absent or of another type as NULL, "" or 0. */
yajl_val json_member(yajl_val object, const char *name, yajl_type type);
const char *json_text_of(yajl_val object, const char *name);
int64_t json_integer_of(yajl_val object, const char *name);

/* The array member's item at that position from 0, or NULL. */
yajl_val json_item(yajl_val object, const char *name, size_t position);

#endif
