/* HTTPRequest's properties, and what is checked of them at load. */
#ifndef WEIR_NODES_HTTP_CLIENT_CONFIG_H
#define WEIR_NODES_HTTP_CLIENT_CONFIG_H

#include "http/client/response.h"
#include "http/client/url.h"
#include "http/common/headers.h"

enum {
    TERMINAL_OUT,
    TERMINAL_ERROR,
};

enum {
    METHOD_POST,
    METHOD_PUT,
    METHOD_PATCH,
    METHOD_GET, /* from here on, no body is sent unless the flow says so */
    METHOD_DELETE,
    METHOD_OPTIONS,
    METHOD_HEAD,
};

typedef struct request_config {
    request_url url;
    int method;
    bool send_body;
    weir_list headers;
    transfer_settings transfer;
    response_settings response;
    int64_t retry_for;
} request_config;

extern const weir_property request_properties[];

bool request_configure(weir_setup *setup, void *settings, weir_error *error);

#endif
