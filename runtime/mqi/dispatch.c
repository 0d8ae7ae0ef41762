/* Static functions here are called with the connection's lock held, which they drop only to wait
 * or to run callbacks. */
#include "mqi/dispatch.h"

#include "mqi/callback.h"
#include "mqi/consume.h"
#include "mqi/fields.h"

#include <sys/eventfd.h>
#include <weir/host/thread.h>

static void await_change(mqi_connection *connection) {
    pthread_cond_wait(&connection->changed, &connection->lock);
}

static bool has_turn(const mqi_connection *connection) {
    return connection->turns > 0 && pthread_equal(connection->holder, pthread_self());
}

/* The dispatcher's way to the turn: it waits out other threads, and any suspension. */
static void regain_turn(mqi_connection *connection) {
    while (connection->turns > 0 || connection->consuming == MQI_SUSPENDED) {
        await_change(connection);
    }
    connection->holder = pthread_self();
    connection->turns = 1;
}

static void notify(mqi_connection *connection, MQLONG option, const mqi_occasion *occasion) {
    pthread_mutex_unlock(&connection->lock);
    mqi_call_each(connection, option, occasion);
    pthread_mutex_lock(&connection->lock);
}

/* Runs until it is stopped. A program's own thread, which `is_borrowed`, is also given back when
 * there is nothing that it could do. */
static mqi_status consume(mqi_connection *connection, bool is_borrowed) {
    size_t idle = 0;
    mqi_status status = MQRC_NONE;
    while (connection->consuming != MQI_STOPPED && !mqi_failed(status)) {
        bool is_suspended = connection->consuming == MQI_SUSPENDED;
        if (is_borrowed && (is_suspended || mqi_active_consumers(connection) == 0)) {
            return mqi_warning(MQRC_CONNECTION_SUSPENDED);
        }
        if (is_suspended) {
            mqi_yield_turn(connection);
            regain_turn(connection);
            idle = 0;
        } else {
            pthread_mutex_unlock(&connection->lock);
            status = mqi_consume(connection, &idle);
            pthread_mutex_lock(&connection->lock);
        }
    }
    return status;
}

/* It starts with the turn, and gives it up. */
static mqi_status dispatch(mqi_connection *connection, bool is_borrowed) {
    notify(connection, MQCBDO_START_CALL, &(mqi_occasion){.type = MQCBCT_START_CALL});
    mqi_status status = consume(connection, is_borrowed);
    connection->consuming = MQI_STOPPED;
    notify(connection, MQCBDO_STOP_CALL,
           &(mqi_occasion){.type = MQCBCT_STOP_CALL, .state = MQCS_STOPPED});
    connection->consuming = MQI_STOPPED;
    connection->dispatching = false;
    mqi_yield_turn(connection);
    return status;
}

static void *run_dispatcher(void *argument) {
    mqi_connection *connection = argument;
    pthread_mutex_lock(&connection->lock);
    dispatch(connection, false);
    pthread_mutex_unlock(&connection->lock);
    mqi_connection_release(connection);
    return NULL;
}

static mqi_status prepare(mqi_connection *connection, bool is_borrowed) {
    if (connection->dispatching || connection->callbacks_running > 0) {
        return MQRC_OPERATION_NOT_ALLOWED;
    }
    if (connection->broken) {
        return MQRC_CONNECTION_BROKEN;
    }
    if (is_borrowed && mqi_active_consumers(connection) == 0) {
        return MQRC_NO_CALLBACKS_ACTIVE;
    }
    if (connection->interruption < 0 &&
        (connection->interruption = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) < 0) {
        return MQRC_RESOURCE_PROBLEM;
    }
    weir_client_interrupt_on(connection->session, connection->interruption);
    mqi_callback *callback = connection->callbacks;
    for (; callback; callback = callback->next) {
        callback->deadline = 0;
    }
    return MQRC_NONE;
}

/* The turn passes straight to the dispatcher. A new thread takes over the caller's reference to
 * the connection, and `*has_reference` is cleared. */
static mqi_status start(mqi_connection *connection, const MQCTLO *ctlo, bool is_borrowed,
                        bool *has_reference) {
    if (mqi_is_dispatcher(connection) && !is_borrowed && connection->consuming != MQI_SUSPENDED) {
        connection->consuming = MQI_STARTED; /* a callback takes back its stop */
        return MQRC_NONE;
    }
    mqi_status status = mqi_take_turn(connection);
    if (mqi_failed(status)) {
        return status;
    }
    weir_error error;
    pthread_t thread = pthread_self();
    status = prepare(connection, is_borrowed);
    if (!mqi_failed(status) && !is_borrowed &&
        !weir_thread_start(&thread, "mqi-callbacks", run_dispatcher, connection, &error)) {
        status = MQRC_RESOURCE_PROBLEM;
    }
    if (mqi_failed(status)) {
        mqi_yield_turn(connection);
        return status;
    }
    connection->control = *ctlo;
    connection->consuming = MQI_STARTED;
    connection->dispatching = true;
    connection->dispatcher = thread;
    connection->holder = thread;
    pthread_cond_broadcast(&connection->changed);
    if (is_borrowed) {
        return dispatch(connection, true);
    }
    pthread_detach(thread);
    *has_reference = false;
    return MQRC_NONE;
}

static void change_state(mqi_connection *connection, mqi_consuming state) {
    bool may_be_asleep = connection->consuming == MQI_STARTED && !has_turn(connection);
    connection->consuming = state;
    pthread_cond_broadcast(&connection->changed);
    if (may_be_asleep && state != MQI_STARTED) {
        eventfd_write(connection->interruption, 1);
    }
}

static void stop(mqi_connection *connection) {
    change_state(connection, MQI_STOPPED);
    while (!has_turn(connection) && connection->dispatching &&
           connection->consuming == MQI_STOPPED) {
        await_change(connection);
    }
}

static mqi_status suspend_or_resume(mqi_connection *connection, mqi_consuming state) {
    if (connection->consuming == MQI_STOPPED) {
        return MQRC_OPERATION_NOT_ALLOWED;
    }
    change_state(connection, state);
    while (!has_turn(connection) && mqi_dispatcher_has_turn(connection) &&
           connection->consuming == MQI_SUSPENDED) {
        await_change(connection);
    }
    return MQRC_NONE;
}

static mqi_status control(mqi_connection *connection, MQLONG operation, const MQCTLO *ctlo,
                          bool *has_reference) {
    if (!MQI_IS(MQCTLO, ctlo)) {
        return MQRC_CTLO_ERROR;
    }
    if (ctlo->Options & ~(MQCTLO_THREAD_AFFINITY | MQCTLO_FAIL_IF_QUIESCING)) {
        return MQRC_OPTIONS_ERROR;
    }
    switch (operation) {
    case MQOP_START:
    case MQOP_START_WAIT:
        return start(connection, ctlo, operation == MQOP_START_WAIT, has_reference);
    case MQOP_STOP:
        stop(connection);
        return MQRC_NONE;
    case MQOP_SUSPEND:
        return suspend_or_resume(connection, MQI_SUSPENDED);
    case MQOP_RESUME:
        return suspend_or_resume(connection, MQI_STARTED);
    default:
        return MQRC_OPERATION_ERROR;
    }
}

void mqi_stop_dispatching(mqi_connection *connection) {
    pthread_mutex_lock(&connection->lock);
    if (!has_turn(connection)) {
        stop(connection);
    }
    pthread_mutex_unlock(&connection->lock);
}

void MQCTL(MQHCONN hconn, MQLONG operation, void *ctlo, MQLONG *completion, MQLONG *reason) {
    mqi_connection *connection = mqi_connection_find(hconn);
    if (!connection) {
        mqi_report(MQRC_HCONN_ERROR, completion, reason);
        return;
    }
    bool has_reference = true;
    pthread_mutex_lock(&connection->lock);
    mqi_status status = control(connection, operation, ctlo, &has_reference);
    pthread_mutex_unlock(&connection->lock);
    if (has_reference) {
        mqi_connection_release(connection);
    }
    mqi_report(status, completion, reason);
}
