/* <header name="..." value="..."/>: the headers that a node adds to what it sends. */
#ifndef WEIR_NODES_HTTP_HEADERS_H
#define WEIR_NODES_HTTP_HEADERS_H

#include "http/common/header_list.h"

#include <weir/node.h>

typedef struct http_header_setting {
    const char *name;
    const weir_template *value;
} http_header_setting;

extern const weir_property http_header_properties[];

/* An entry for a node type's `children`. The member is a weir_list of http_header_setting. */
#define HTTP_HEADER_CHILD(config_type, member)                                        \
    {                                                                                 \
        .name = "header", .help = "A header to send. It is left out if it is empty.", \
        .properties = http_header_properties, .size = sizeof(http_header_setting),    \
        .offset = offsetof(config_type, member),                                      \
    }

/* Whether it has the form that HTTP asks of a method or a header's name. */
bool http_is_token(weir_span text);

/* At load. Refuses names that are malformed or would change how the body is delimited, and
 * constant values that could not be sent. */
bool http_headers_check(const weir_list *headers, weir_error *error);

/* Whether one has that name, in any letter case. */
bool http_headers_have(const weir_list *headers, const char *name);

/* Adds them to a header list. Bytes are written as hexadecimal. A control character or a missing
 * value is an error, so no message can add a header. One whose value is empty is left out. */
bool http_headers_render(weir_context *context, const weir_list *headers, weir_message *message,
                         weir_buffer *rendered, weir_error *error);

#endif
