/* A client's connection, which follows the store from one server to the next. */
#ifndef WEIR_REMOTE_LINK_H
#define WEIR_REMOTE_LINK_H

#include "remote/protocol.h"

#include <weir/host/remote.h>

typedef struct remote_link {
    weir_session session;
    weir_dialer *dialer;
    int socket;      /* -1 while not connected */
    int generation;  /* rises with each connection; handles of an earlier one must be reopened */
    int breaks;      /* connections lost since the last reply */
    bool unit_lost;  /* with a connection, in a call that could not say so */
    int interrupter; /* a descriptor that ends an await, or -1 */
    bool fails_if_quiescing; /* the request being made */
    weir_buffer request;
    weir_buffer received;
    weir_reader reply; /* the results of the last exchange */
    bool holds_reply;  /* as the first frame of `received` */
} remote_link;

typedef enum exchange_result {
    EXCHANGE_OK,
    EXCHANGE_FAILED,
    EXCHANGE_AGAIN, /* nothing happened: begin the request anew */
} exchange_result;

/* Connects if need be, and begins a request for the caller to add its arguments to. */
bool link_begin(remote_link *link, request_kind kind, weir_error *error);

/* Sends the request and awaits its reply. `commits` says that it may change the store for good, so
 * that it must not be repeated if the reply is lost. */
exchange_result link_exchange(remote_link *link, bool commits, weir_error *error);

/* As link_exchange(), for an await: if the interrupter stirs first, the server is nudged. */
exchange_result link_exchange_await(remote_link *link, weir_error *error);

/* For a request that has no way to fail. If it does, the connection is dropped, and the next call
 * reports the loss of the `unit_size` operations that should have stayed open. */
void link_exchange_quietly(remote_link *link, size_t unit_size);

/* Fails if the results ended early. */
bool link_check_reply(remote_link *link, weir_error *error);

/* Frees the memory of the results now, rather than at the next exchange. */
void link_drop_reply(remote_link *link);

void link_close(remote_link *link);

#endif
