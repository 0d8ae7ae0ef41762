/* Connections, their handles, and which thread may use one now.
 *
 * One thread at a time has a connection's turn, and with it the session and the open objects. A
 * verb has it from mqi_enter() to mqi_leave(). While callbacks are started, the thread that
 * dispatches them keeps it, and lends it to the verbs that they call. */
#ifndef WEIR_MQI_CONNECTION_H
#define WEIR_MQI_CONNECTION_H

#include "mqi/status.h"

#include <pthread.h>
#include <sys/types.h>
#include <uthash.h>
#include <weir/host/remote.h>

typedef enum mqi_consuming {
    MQI_STOPPED,
    MQI_STARTED,
    MQI_SUSPENDED,
} mqi_consuming;

typedef struct mqi_connection {
    weir_dialer dialer;
    MQHCONN handle;
    MQLONG sharing; /* MQCNO_HANDLE_SHARE_BLOCK or _NO_BLOCK, or 0 for `owner` alone */
    pthread_t owner;
    char user[MQ_USER_ID_LENGTH + 1];
    char application[MQ_APPL_NAME_LENGTH + 1];
    int socket; /* the session's, for a forked child to let go of */
    ino_t socket_inode;

    /* Guarded by the table of connections. */
    UT_hash_handle hh;
    int references;
    bool inherited; /* from the parent of this process */

    /* Guarded by `lock`. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int turns; /* how many times over `holder` has the turn */
    pthread_t holder;
    bool ended;
    mqi_consuming consuming;
    bool dispatching;
    pthread_t dispatcher;

    /* For the thread that has the turn. */
    weir_session *session;
    struct mqi_object *objects;
    struct mqi_callback *callbacks; /* in the order of their next turns */
    int callbacks_running;
    int interruption; /* an eventfd that wakes the dispatcher, or -1 */
    MQCTLO control;
    MQSTS asynchronous; /* what became of puts since the last MQSTAT */
    bool broken;
    bool unit_open;   /* as the program believes */
    bool unit_doomed; /* one of its asynchronous puts failed */
} mqi_connection;

/* A connection with no session or handle, whose one reference is the caller's; or NULL. */
mqi_connection *mqi_connection_new(void);

/* Gives it a handle, which takes over the caller's reference until it is withdrawn. */
bool mqi_connection_publish(mqi_connection *connection);
void mqi_connection_withdraw(mqi_connection *connection);

/* A new reference, or NULL if the handle is not one that this thread may use. */
mqi_connection *mqi_connection_find(MQHCONN handle);
void mqi_connection_release(mqi_connection *connection);

/* With `lock` held. */
bool mqi_is_dispatcher(const mqi_connection *connection);
bool mqi_dispatcher_has_turn(const mqi_connection *connection);
mqi_status mqi_take_turn(mqi_connection *connection);
void mqi_yield_turn(mqi_connection *connection);

/* Finds the connection and takes its turn. Unless that fails, mqi_leave() must follow. */
mqi_status mqi_enter(MQHCONN handle, mqi_connection **connection);
void mqi_leave(mqi_connection *connection);

/* The status for a call that the session refused. */
mqi_status mqi_refusal(mqi_connection *connection, const weir_error *error);

/* A positive number for a connection or object, which is not used again for 2^31 calls. */
MQLONG mqi_next_handle(void);

#endif
