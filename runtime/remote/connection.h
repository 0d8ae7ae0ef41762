/* One client as the server sees it. It has a thread, and a session, of its own. */
#ifndef WEIR_REMOTE_CONNECTION_H
#define WEIR_REMOTE_CONNECTION_H

#include "remote/protocol.h"

#include <weir/host/remote.h>

typedef struct connection {
    weir_waiter waiter;
    weir_server *server;
    int socket;
    int wake_event;
    bool busy;         /* in a request or a unit of work; guarded by the server's lock */
    bool said_goodbye; /* and is waiting for the reply */
    bool interrupted;  /* a wait ended because the server is closing, or the client has gone */
    bool is_awaiting;  /* the one wait in which the client may send */
    bool reply_reveals_nothing; /* that a crash could undo, so it need not wait for the disk */

    weir_session *session;
    weir_buffer queues; /* of weir_queue pointers, by handle; NULL where closed */
    weir_buffer received;
    weir_buffer results;
    weir_buffer reply;

    struct connection *prev, *next;
} connection;

/* serve.c: answers requests until the connection ends, and leaves nothing open. */
void connection_serve(connection *client, weir_queue_manager *queues);

/* server.c */

/* Marks the client as busy, so that the server does not close under it. False if it has closed. */
bool server_admit(connection *client);

/* Marks it as not busy, unless it has a unit of work open. */
void server_release(connection *client);

bool server_has_closed(weir_server *server);

/* Fails if the server is temporary, or is stopping. */
bool server_check_lasting(weir_server *server, weir_error *error);

/* NULL if it has none. */
weir_controller *server_controller(const weir_server *server);

/* Whether the server agrees to give up the store. */
bool server_yield(weir_server *server);

#endif
