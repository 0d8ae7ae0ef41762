/* The admin API, whichever way a request comes: over HTTP, or over the local socket. Any thread
 * may ask. Whoever passes a request in has checked that its sender may. */
#ifndef WEIR_APP_API_H
#define WEIR_APP_API_H

#include <weir/buffer.h>

struct server;

typedef struct api_request api_request;
struct api_request {
    const char *method;
    const char *target; /* the path and any query, still percent-encoded */
    weir_span body;

    /* The value of a header, or NULL. May itself be NULL. */
    const char *(*header)(const api_request *request, const char *name);

    /* Appends each value of a header that may be repeated, and a comma. NULL if `header` is. */
    void (*header_list)(const api_request *request, const char *name, weir_buffer *values);

    /* Whether the client has gone or the transport is stopping. It does not block. A transport that
     * leaves it NULL is given no response to settle. */
    bool (*is_called_off)(const api_request *request);
};

/* Work that is finished only when it is known whether the whole of its response was sent. */
typedef struct api_settlement api_settlement;
struct api_settlement {
    void (*settle)(api_settlement *settlement, bool was_sent);
};

/* Starts as zeros. The caller frees both buffers. */
typedef struct api_response {
    int status;
    weir_buffer headers; /* a header list */
    weir_buffer body;

    /* If not NULL, the caller settles it once, before the store closes. */
    api_settlement *settlement;
} api_response;

void api_answer(struct server *owner, const api_request *request, api_response *response);

/* Whether anyone may ask this: it is for the console's files or a health check. */
bool api_is_public(const api_request *request);

#endif
