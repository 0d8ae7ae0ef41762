#include "mqi/unit.h"

#include "mqi/fields.h"

/* A session that has lost its connection has nothing to commit, which must not pass for success. */
static bool is_lost(const mqi_connection *connection) {
    return connection->broken || (connection->unit_open &&
                                  weir_session_savepoint(connection->session) == WEIR_WHOLE_UNIT);
}

static mqi_status back_out(mqi_connection *connection) {
    connection->broken = is_lost(connection);
    weir_session_rollback(connection->session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_COUNTED);
    connection->unit_open = false;
    connection->unit_doomed = false;
    return connection->broken ? MQRC_CONNECTION_BROKEN : MQRC_NONE;
}

mqi_status mqi_commit(mqi_connection *connection) {
    if (is_lost(connection) || connection->unit_doomed) {
        mqi_status status = back_out(connection);
        return mqi_failed(status) ? status : MQRC_BACKED_OUT;
    }
    weir_error error;
    connection->unit_open = false;
    if (weir_session_commit(connection->session, WEIR_WHOLE_UNIT, &error)) {
        return MQRC_NONE;
    }
    mqi_status status = mqi_refusal(connection, &error);
    back_out(connection);
    return status;
}

bool mqi_is_alive(mqi_connection *connection) {
    weir_error error;
    return !connection->broken && weir_session_await(connection->session, 0, &error);
}

static bool is_about_the_destination(mqi_status status) {
    switch (status) {
    case MQRC_MSG_TOO_BIG_FOR_Q:
    case MQRC_PERSISTENT_NOT_ALLOWED:
    case MQRC_PUT_INHIBITED:
    case MQRC_Q_DELETED:
    case MQRC_Q_FULL:
    case MQRC_Q_SPACE_NOT_AVAILABLE:
        return true;
    default:
        return false;
    }
}

/* The first failure is kept, or until there is one, the first warning. */
static void keep_first_problem(MQSTS *record, const weir_queue *queue, mqi_status status) {
    if (record->CompCode < (mqi_failed(status) ? MQCC_FAILED : MQCC_WARNING)) {
        mqi_report(status, &record->CompCode, &record->Reason);
        MQI_WRITE_TEXT(record->ObjectName, weir_queue_name(queue));
        MQI_WRITE_TEXT(record->ResolvedObjectName, weir_queue_resolved_name(queue));
        MQI_WRITE_TEXT(record->ObjectQMgrName, "");
        MQI_WRITE_TEXT(record->ResolvedQMgrName, weir_session_manager_name(queue->session));
    }
}

mqi_status mqi_defer(mqi_connection *connection, const weir_queue *queue, MQLONG options,
                     mqi_status status) {
    if (mqi_failed(status) && !is_about_the_destination(status)) {
        return status;
    }
    MQSTS *record = &connection->asynchronous;
    MQLONG *count = mqi_failed(status)    ? &record->PutFailureCount
                    : status != MQRC_NONE ? &record->PutWarningCount
                                          : &record->PutSuccessCount;
    *count += *count < INT32_MAX;
    if (status != MQRC_NONE) {
        keep_first_problem(record, queue, status);
    }
    connection->unit_doomed |= mqi_failed(status) && (options & MQPMO_SYNCPOINT);
    return MQRC_NONE;
}

static mqi_status give_status(mqi_connection *connection, MQLONG type, MQSTS *sts) {
    if (!MQI_IS(MQSTS, sts)) {
        return MQRC_STS_ERROR;
    }
    if (type < MQSTAT_TYPE_ASYNC_ERROR || type > MQSTAT_TYPE_RECONNECTION_ERROR) {
        return MQRC_STAT_TYPE_ERROR;
    }
    MQSTS record = {MQSTS_DEFAULT};
    if (type == MQSTAT_TYPE_ASYNC_ERROR) {
        record = connection->asynchronous;
        connection->asynchronous = (MQSTS){MQSTS_DEFAULT};
    }
    record.Version = sts->Version;
    memcpy(sts, &record, MQSTS_LENGTH_1);
    return MQRC_NONE;
}

void MQCMIT(MQHCONN hconn, MQLONG *completion, MQLONG *reason) {
    mqi_connection *connection = NULL;
    mqi_status status = mqi_enter(hconn, &connection);
    if (!mqi_failed(status)) {
        status = mqi_commit(connection);
        mqi_leave(connection);
    }
    mqi_report(status, completion, reason);
}

void MQBACK(MQHCONN hconn, MQLONG *completion, MQLONG *reason) {
    mqi_connection *connection = NULL;
    mqi_status status = mqi_enter(hconn, &connection);
    if (!mqi_failed(status)) {
        status = back_out(connection);
        mqi_leave(connection);
    }
    mqi_report(status, completion, reason);
}

void MQSTAT(MQHCONN hconn, MQLONG type, void *sts, MQLONG *completion, MQLONG *reason) {
    mqi_connection *connection = NULL;
    mqi_status status = mqi_enter(hconn, &connection);
    if (!mqi_failed(status)) {
        status = give_status(connection, type, sts);
        mqi_leave(connection);
    }
    mqi_report(status, completion, reason);
}
