/* A response, ready to send. Any thread may make one, and it belongs to one thread at a time. */
#ifndef WEIR_NODES_HTTP_ANSWER_H
#define WEIR_NODES_HTTP_ANSWER_H

#include "http/server/methods.h"

#include <microhttpd.h>
#include <weir/outside.h>

typedef struct http_answer {
    weir_id request_id;
    unsigned status;
    weir_span headers; /* a header list */
    weir_blob *body;
    char node[WEIR_ERROR_NAME_SIZE]; /* the HTTPReply that made it, if one did */
    struct http_answer *next;

    /* While it is in an outbox. */
    struct outbox *outbox;
    weir_effect effect;
    weir_receipt receipt;
} http_answer;

/* Copies the headers, and takes its own reference to the body. */
http_answer *answer_new(const weir_id *request_id, unsigned status, weir_span headers,
                        weir_blob *body, weir_error *error);

/* Weir's own answers: one line of plain text. NULL if memory ran out. */
http_answer *answer_with_text(const weir_id *request_id, unsigned status, const char *format, ...)
    WEIR_PRINTF(3, 4);
http_answer *answer_wrong_method(const weir_id *request_id, method_set allowed);

/* Only from the library's handler for that connection. */
enum MHD_Result answer_send(const http_answer *answer, struct MHD_Connection *connection);

/* Does nothing given NULL. */
void answer_free(http_answer *answer);

#endif
