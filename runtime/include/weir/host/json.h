/* For the layers that read JSON of their own with YAJL. */
#ifndef WEIR_HOST_JSON_H
#define WEIR_HOST_JSON_H

#include <weir/error.h>
#include <weir/span.h>

/* Refuses what YAJL would accept and garble: bytes that are not UTF-8, and a \u escape that is half
 * of a surrogate pair. */
WEIR_API bool weir_json_check_characters(weir_span text, weir_error *error);

#endif
