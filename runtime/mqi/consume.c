#include "mqi/consume.h"

#include "mqi/callback.h"

#include <sys/eventfd.h>
#include <utlist.h>

static bool is_active(const mqi_callback *callback) {
    return callback->hobj != MQHO_NONE && !callback->suspended;
}

size_t mqi_active_consumers(const mqi_connection *connection) {
    size_t count = 0;
    const mqi_callback *callback = NULL;
    DL_FOREACH(connection->callbacks, callback) {
        count += is_active(callback);
    }
    return count;
}

/* There is one. It goes to the back of the line. */
static mqi_callback *next_consumer(mqi_connection *connection) {
    mqi_callback *callback = NULL;
    do {
        callback = connection->callbacks;
        DL_DELETE(connection->callbacks, callback);
        DL_APPEND(connection->callbacks, callback);
    } while (!is_active(callback));
    return callback;
}

static bool fails_if_quiescing(const mqi_connection *connection, const mqi_callback *callback) {
    return (connection->control.Options & MQCTLO_FAIL_IF_QUIESCING) ||
           (callback->cbd.Options & MQCBDO_FAIL_IF_QUIESCING) ||
           (callback->gmo.Options & MQGMO_FAIL_IF_QUIESCING);
}

/* A consumer with a wait interval hears of each that passes with no message. With an interval of 0
 * it hears once, until the next message. */
static bool has_waited_enough(mqi_callback *consumer) {
    if (!(consumer->gmo.Options & MQGMO_WAIT)) {
        consumer->deadline = WEIR_FOREVER;
        return false;
    }
    int64_t interval = mqi_wait_interval(&consumer->gmo);
    if (consumer->deadline == 0) {
        consumer->deadline = weir_deadline_after(weir_system_clock(), interval);
    }
    if (weir_time_until(weir_system_clock(), consumer->deadline) > 0) {
        return false;
    }
    consumer->deadline = interval == 0 ? WEIR_FOREVER : 0;
    return true;
}

/* Says what kind of call a get's result makes, and readies the consumer for its next. */
static void classify(mqi_callback *consumer, mqi_occasion *occasion) {
    MQLONG *options = &consumer->gmo.Options;
    if (mqi_failed(occasion->status)) {
        consumer->suspended = occasion->status != MQRC_NO_MSG_AVAILABLE;
        occasion->type = MQCBCT_EVENT_CALL;
        occasion->state = consumer->suspended ? MQCS_SUSPENDED : MQCS_NONE;
        return;
    }
    consumer->deadline = 0;
    bool browses = *options & (MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT);
    consumer->suspended = occasion->status == mqi_warning(MQRC_TRUNCATED_MSG_FAILED);
    occasion->type = browses || consumer->suspended ? MQCBCT_MSG_NOT_REMOVED : MQCBCT_MSG_REMOVED;
    occasion->state = consumer->suspended ? MQCS_SUSPENDED_USER_ACTION : MQCS_NONE;
    if (browses) {
        *options = (*options & ~MQGMO_BROWSE_FIRST) | MQGMO_BROWSE_NEXT;
    }
}

static bool ends_consuming(const mqi_connection *connection, mqi_status status) {
    return connection->broken || status == MQRC_Q_MGR_QUIESCING;
}

/* Gives 0 if it called the consumer, and 2033 if there was no call to make. */
static mqi_status serve(mqi_connection *connection, mqi_callback *consumer) {
    MQMD md = consumer->md;
    MQGMO gmo = consumer->gmo;
    if (fails_if_quiescing(connection, consumer)) {
        gmo.Options |= MQGMO_FAIL_IF_QUIESCING;
    }
    weir_get_options options = {
        .watch = true,
        .has_buffer = consumer->cbd.MaxMsgLength != MQCBD_FULL_MSG_LENGTH,
    };
    options.buffer_length = options.has_buffer ? (size_t)consumer->cbd.MaxMsgLength : 0;
    mqi_occasion occasion = {.md = &md, .gmo = &gmo};
    mqi_object *object = mqi_object_find(connection, consumer->hobj);
    occasion.status = mqi_check_get(connection, object, &md, &gmo);
    if (!mqi_failed(occasion.status)) {
        occasion.status = mqi_get(connection, object, &md, &gmo, &options, &occasion.delivery);
    }
    if ((mqi_failed(occasion.status) && ends_consuming(connection, occasion.status)) ||
        (occasion.status == MQRC_NO_MSG_AVAILABLE && !has_waited_enough(consumer))) {
        return occasion.status;
    }

    /* Some clients read ReturnedLength whatever version they declared. */
    gmo.ReturnedLength = (MQLONG)weir_blob_span(occasion.delivery.data).length;
    classify(consumer, &occasion);
    mqi_call(connection, consumer, &occasion);
    weir_blob_release(occasion.delivery.data);
    return MQRC_NONE;
}

static mqi_status sleep_until_needed(mqi_connection *connection) {
    int64_t deadline = WEIR_FOREVER;
    bool minds_quiescing = false;
    const mqi_callback *callback = NULL;
    DL_FOREACH(connection->callbacks, callback) {
        minds_quiescing |= fails_if_quiescing(connection, callback);
        if (is_active(callback) && callback->deadline < deadline) {
            deadline = callback->deadline;
        }
    }
    weir_error error;
    int64_t duration = weir_time_until(weir_system_clock(), deadline);
    if (!weir_session_await(connection->session, duration, &error)) {
        mqi_status status = mqi_refusal(connection, &error);
        return status == MQRC_Q_MGR_STOPPING && minds_quiescing ? MQRC_Q_MGR_QUIESCING : status;
    }
    eventfd_t interruptions = 0;
    eventfd_read(connection->interruption, &interruptions);
    return MQRC_NONE;
}

/* The event handler hears of it, or if there is none, each consumer. */
static void announce_end(mqi_connection *connection, mqi_status status) {
    mqi_occasion occasion = {.type = MQCBCT_EVENT_CALL, .status = status, .state = MQCS_STOPPED};
    const mqi_callback *handler = mqi_callback_find(connection, MQHO_NONE);
    if (handler) {
        mqi_call(connection, handler, &occasion);
    } else {
        mqi_call_each(connection, MQCBDO_NONE, &occasion);
    }
}

mqi_status mqi_consume(mqi_connection *connection, size_t *idle) {
    mqi_status status = *idle < mqi_active_consumers(connection)
                            ? serve(connection, next_consumer(connection))
                            : sleep_until_needed(connection);
    if (status == MQRC_NO_MSG_AVAILABLE) {
        ++*idle;
        return MQRC_NONE;
    }
    *idle = 0;
    if (mqi_failed(status)) {
        announce_end(connection, status);
    }
    return status;
}
