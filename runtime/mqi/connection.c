#include "mqi/connection.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static mqi_connection *table;

static void lock_table(void) {
    pthread_mutex_lock(&table_lock);
}

static void unlock_table(void) {
    pthread_mutex_unlock(&table_lock);
}

/* A child that kept a socket open would keep its parent's work from being backed out when the
 * parent dies. Other threads may have been using the sessions, so their memory is left alone. */
static void disown_connections(void) {
    for (mqi_connection *connection = table; connection; connection = connection->hh.next) {
        struct stat file;
        if (fstat(connection->socket, &file) == 0 && S_ISSOCK(file.st_mode) &&
            file.st_ino == connection->socket_inode) {
            close(connection->socket);
        }
        connection->socket = -1;
        connection->inherited = true;
    }
    unlock_table();
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(lock_table, unlock_table, disown_connections);
}

MQLONG mqi_next_handle(void) {
    static atomic_uint count;
    return (MQLONG)(atomic_fetch_add(&count, 1) % INT32_MAX) + 1;
}

mqi_connection *mqi_connection_new(void) {
    mqi_connection *connection = malloc(sizeof *connection);
    if (connection) {
        *connection = (mqi_connection){
            .owner = pthread_self(),
            .socket = -1,
            .references = 1,
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .changed = PTHREAD_COND_INITIALIZER,
            .interruption = -1,
            .asynchronous = {MQSTS_DEFAULT},
        };
    }
    return connection;
}

static mqi_connection *look_up(MQHCONN handle) {
    mqi_connection *connection = NULL;
    HASH_FIND_INT(table, &handle, connection);
    return connection;
}

bool mqi_connection_publish(mqi_connection *connection) {
    lock_table();
    do {
        connection->handle = mqi_next_handle();
    } while (look_up(connection->handle));
    HASH_ADD_INT(table, handle, connection);
    bool added = connection->hh.tbl != NULL;
    unlock_table();
    return added;
}

void mqi_connection_withdraw(mqi_connection *connection) {
    lock_table();
    HASH_DEL(table, connection);
    unlock_table();
    mqi_connection_release(connection);
}

static bool is_for_this_thread(mqi_connection *connection) {
    if (connection->sharing || pthread_equal(connection->owner, pthread_self())) {
        return true;
    }
    pthread_mutex_lock(&connection->lock);
    bool dispatches = mqi_is_dispatcher(connection);
    pthread_mutex_unlock(&connection->lock);
    return dispatches;
}

mqi_connection *mqi_connection_find(MQHCONN handle) {
    lock_table();
    mqi_connection *connection = look_up(handle);
    if (connection && !connection->inherited && is_for_this_thread(connection)) {
        connection->references++;
    } else {
        connection = NULL;
    }
    unlock_table();
    return connection;
}

void mqi_connection_release(mqi_connection *connection) {
    lock_table();
    bool was_last = --connection->references == 0;
    unlock_table();
    if (was_last) {
        if (connection->interruption >= 0) {
            close(connection->interruption);
        }
        free(connection);
    }
}

bool mqi_is_dispatcher(const mqi_connection *connection) {
    return connection->dispatching && pthread_equal(connection->dispatcher, pthread_self());
}

bool mqi_dispatcher_has_turn(const mqi_connection *connection) {
    return connection->dispatching && connection->turns > 0 &&
           pthread_equal(connection->holder, connection->dispatcher);
}

mqi_status mqi_take_turn(mqi_connection *connection) {
    while (!connection->ended) {
        if (connection->turns > 0 && pthread_equal(connection->holder, pthread_self())) {
            if (connection->callbacks_running < connection->turns) {
                return MQRC_CALL_IN_PROGRESS; /* from a signal handler */
            }
        } else if (connection->consuming == MQI_STARTED) {
            return MQRC_HCONN_ASYNC_ACTIVE;
        } else if (connection->turns > 0) {
            if (connection->sharing == MQCNO_HANDLE_SHARE_NO_BLOCK &&
                !mqi_dispatcher_has_turn(connection)) {
                return MQRC_CALL_IN_PROGRESS;
            }
            pthread_cond_wait(&connection->changed, &connection->lock);
            continue;
        }
        connection->holder = pthread_self();
        connection->turns++;
        return MQRC_NONE;
    }
    return MQRC_HCONN_ERROR;
}

void mqi_yield_turn(mqi_connection *connection) {
    connection->turns--;
    pthread_cond_broadcast(&connection->changed);
}

mqi_status mqi_enter(MQHCONN handle, mqi_connection **connection) {
    mqi_connection *found = mqi_connection_find(handle);
    if (!found) {
        return MQRC_HCONN_ERROR;
    }
    pthread_mutex_lock(&found->lock);
    mqi_status status = mqi_take_turn(found);
    pthread_mutex_unlock(&found->lock);
    if (mqi_failed(status)) {
        mqi_connection_release(found);
        return status;
    }
    found->unit_open |= weir_session_savepoint(found->session) != WEIR_WHOLE_UNIT;
    *connection = found;
    return MQRC_NONE;
}

void mqi_leave(mqi_connection *connection) {
    pthread_mutex_lock(&connection->lock);
    mqi_yield_turn(connection);
    pthread_mutex_unlock(&connection->lock);
    mqi_connection_release(connection);
}

mqi_status mqi_refusal(mqi_connection *connection, const weir_error *error) {
    if (error->reason == MQRC_CONNECTION_BROKEN || error->reason == MQRC_Q_MGR_STOPPING) {
        connection->broken = true;
    }
    if (error->reason != MQRC_NONE) {
        return error->reason;
    }
    return weir_error_is(error, WEIR_ERROR_SYSTEM) ? MQRC_RESOURCE_PROBLEM : MQRC_UNEXPECTED_ERROR;
}
