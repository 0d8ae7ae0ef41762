/* Starting libmicrohttpd on an address, with or without TLS. */
#ifndef WEIR_NODES_HTTP_ENDPOINT_H
#define WEIR_NODES_HTTP_ENDPOINT_H

#include "http/common/address.h"

#include <microhttpd.h>
#include <stdatomic.h>
#include <weir/buffer.h>

/* Needed only until endpoint_start() returns. */
typedef struct endpoint_settings {
    const char *address;
    const char *certificate; /* a PEM file; NULL without TLS */
    const char *key;
    unsigned flags;
    const struct MHD_OptionItem *options;
    MHD_AccessHandlerCallback handle;
    void *argument;
} endpoint_settings;

typedef struct endpoint {
    struct MHD_Daemon *handle;
    char url[sizeof "https://" + ADDRESS_TEXT_SIZE];
    weir_buffer certificate;
    weir_buffer key;
    atomic_bool has_complained;
    char complaint[WEIR_ERROR_TEXT_SIZE]; /* the library's first */
} endpoint;

/* `self` starts as zeros. Call endpoint_stop() even if this fails. */
bool endpoint_start(endpoint *self, const endpoint_settings *settings, weir_error *error);

/* No connection may be suspended. */
void endpoint_stop(endpoint *self);

/* Queues a response with the headers of a header list, and takes it over. */
enum MHD_Result endpoint_respond(struct MHD_Connection *connection, unsigned status,
                                 weir_span headers, struct MHD_Response *response);

#endif
