#ifndef WEIR_APP_JSON_PARSE_H
#define WEIR_APP_JSON_PARSE_H

#include <weir/error.h>
#include <weir/span.h>
#include <yajl/yajl_parse.h>

/* Runs the callbacks over a whole document. One that returns false must have set the error. A
 * syntax error's text starts with `refusal`. */
bool json_parse(weir_span text, const yajl_callbacks *callbacks, void *context, const char *refusal,
                weir_error *error);

#endif
