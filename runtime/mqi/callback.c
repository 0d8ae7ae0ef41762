#include "mqi/callback.h"

#include "mqi/fields.h"

#include <stdlib.h>
#include <utlist.h>

enum {
    CALLBACK_OPTIONS = MQCBDO_START_CALL | MQCBDO_STOP_CALL | MQCBDO_REGISTER_CALL |
                       MQCBDO_DEREGISTER_CALL | MQCBDO_FAIL_IF_QUIESCING | MQCBDO_EVENT_CALL |
                       MQCBDO_MC_EVENT_CALL,
    READING = MQOO_INPUT_AS_Q_DEF | MQOO_INPUT_SHARED | MQOO_INPUT_EXCLUSIVE | MQOO_BROWSE,
};

mqi_callback *mqi_callback_find(const mqi_connection *connection, MQHOBJ hobj) {
    mqi_callback *callback = NULL;
    DL_SEARCH_SCALAR(connection->callbacks, callback, hobj, hobj);
    return callback;
}

void mqi_call(mqi_connection *connection, const mqi_callback *callback,
              const mqi_occasion *occasion) {
    weir_span data = weir_blob_span(occasion->delivery.data);
    MQHOBJ hobj = callback->hobj;
    void *area = callback->cbd.CallbackArea;
    MQCBC context = {
        .StrucId = {MQCBC_STRUC_ID_ARRAY},
        .Version = MQCBC_CURRENT_VERSION,
        .CallType = occasion->type,
        .Hobj = hobj,
        .CallbackArea = area,
        .ConnectionArea = connection->control.ConnectionArea,
        .State = occasion->state,
        .DataLength = occasion->delivery.length,
        .BufferLength = (MQLONG)data.length,
    };
    mqi_report(occasion->status, &context.CompCode, &context.Reason);
    MQCB_FUNCTION *function = NULL;
    memcpy(&function, &callback->cbd.CallbackFunction, sizeof function);

    /* The data's blob is not shared, so the callback is free to write to it. */
    connection->callbacks_running++;
    function(connection->handle, occasion->md, occasion->gmo,
             data.length > 0 ? (void *)data.data : NULL, &context);
    connection->callbacks_running--;

    mqi_callback *remaining = mqi_callback_find(connection, hobj);
    if (remaining && context.CallbackArea != area) {
        remaining->cbd.CallbackArea = context.CallbackArea;
    }
}

void mqi_call_each(mqi_connection *connection, MQLONG options, const mqi_occasion *occasion) {
    mqi_callback *callback = NULL;
    DL_FOREACH(connection->callbacks, callback) {
        callback->awaits_notice = (callback->cbd.Options & options) == options;
    }
    for (;;) {
        DL_SEARCH_SCALAR(connection->callbacks, callback, awaits_notice, true);
        if (!callback) {
            return;
        }
        callback->awaits_notice = false;
        mqi_call(connection, callback, occasion);
    }
}

bool mqi_deregister(mqi_connection *connection, MQHOBJ hobj) {
    mqi_callback *callback = mqi_callback_find(connection, hobj);
    if (!callback) {
        return false;
    }
    DL_DELETE(connection->callbacks, callback);
    if (callback->cbd.Options & MQCBDO_DEREGISTER_CALL) {
        mqi_call(connection, callback, &(mqi_occasion){.type = MQCBCT_DEREGISTER_CALL});
    }
    free(callback);
    return true;
}

void mqi_deregister_all(mqi_connection *connection) {
    while (connection->callbacks) {
        mqi_deregister(connection, connection->callbacks->hobj);
    }
}

static mqi_status check_descriptor(const MQCBD *cbd) {
    if (!MQI_IS(MQCBD, cbd)) {
        return MQRC_CBD_ERROR;
    }
    if (cbd->CallbackType != MQCBT_MESSAGE_CONSUMER && cbd->CallbackType != MQCBT_EVENT_HANDLER) {
        return MQRC_CALLBACK_TYPE_ERROR;
    }
    if (cbd->Options & ~CALLBACK_OPTIONS) {
        return MQRC_CBD_OPTIONS_ERROR;
    }
    if (cbd->MaxMsgLength < MQCBD_FULL_MSG_LENGTH) {
        return MQRC_MAX_MSG_LENGTH_ERROR;
    }
    return cbd->CallbackFunction ? MQRC_NONE : MQRC_CALLBACK_ROUTINE_ERROR;
}

/* The copies are whole structures, with the versions that the caller declared. */
static mqi_status read_selection(const mqi_connection *connection, const MQMD *md, const MQGMO *gmo,
                                 mqi_callback *consumer) {
    static const size_t gmo_lengths[] = {MQGMO_LENGTH_1, MQGMO_LENGTH_2, MQGMO_LENGTH_3,
                                         MQGMO_LENGTH_4};
    const mqi_object *object = mqi_object_find(connection, consumer->hobj);
    mqi_status status = mqi_check_get(connection, object, md ? md : &consumer->md, gmo);
    if (mqi_failed(status)) {
        return status;
    }
    if (!(object->options & READING)) {
        return MQRC_NOT_OPEN_FOR_INPUT;
    }
    if (gmo->Options & MQGMO_UNLOCK) {
        return MQRC_OPTIONS_ERROR;
    }
    if (md) {
        memcpy(&consumer->md, md, md->Version == MQMD_VERSION_1 ? MQMD_LENGTH_1 : MQMD_LENGTH_2);
    }
    memcpy(&consumer->gmo, gmo, gmo_lengths[gmo->Version - 1]);
    return MQRC_NONE;
}

/* A second registration for a handle replaces the first. */
static mqi_status enrol(mqi_connection *connection, const mqi_callback *wanted) {
    mqi_callback *callback = mqi_callback_find(connection, wanted->hobj);
    bool is_new = callback == NULL;
    if (!is_new) {
        DL_DELETE(connection->callbacks, callback);
    } else if (!(callback = malloc(sizeof *callback))) {
        return MQRC_STORAGE_NOT_AVAILABLE;
    }
    *callback = *wanted;
    DL_APPEND(connection->callbacks, callback);
    if (is_new && (callback->cbd.Options & MQCBDO_REGISTER_CALL)) {
        mqi_call(connection, callback, &(mqi_occasion){.type = MQCBCT_REGISTER_CALL});
    }
    return MQRC_NONE;
}

static mqi_status register_callback(mqi_connection *connection, const MQCBD *cbd, MQHOBJ hobj,
                                    const MQMD *md, const MQGMO *gmo, bool suspended) {
    mqi_status status = check_descriptor(cbd);
    if (mqi_failed(status)) {
        return status;
    }
    mqi_callback wanted = {
        .hobj = hobj,
        .cbd = *cbd,
        .md = {MQMD2_DEFAULT},
        .gmo = {MQGMO_DEFAULT},
        .suspended = suspended,
    };
    if (cbd->CallbackType == MQCBT_MESSAGE_CONSUMER) {
        status = read_selection(connection, md, gmo, &wanted);
    }
    return mqi_failed(status) ? status : enrol(connection, &wanted);
}

static mqi_status manage(mqi_connection *connection, MQLONG operation, const MQCBD *cbd,
                         MQHOBJ hobj, const MQMD *md, const MQGMO *gmo) {
    if (MQI_IS(MQCBD, cbd) && cbd->CallbackType == MQCBT_EVENT_HANDLER) {
        hobj = MQHO_NONE;
    } else if (!mqi_object_find(connection, hobj)) {
        return MQRC_HOBJ_ERROR;
    }
    mqi_callback *callback = mqi_callback_find(connection, hobj);
    switch (operation) {
    case MQOP_REGISTER:
    case MQOP_REGISTER | MQOP_RESUME:
    case MQOP_REGISTER | MQOP_SUSPEND:
        return register_callback(connection, cbd, hobj, md, gmo, operation & MQOP_SUSPEND);
    case MQOP_DEREGISTER:
        return mqi_deregister(connection, hobj) ? MQRC_NONE : MQRC_CALLBACK_NOT_REGISTERED;
    case MQOP_SUSPEND:
    case MQOP_RESUME:
        if (!callback) {
            return MQRC_CALLBACK_NOT_REGISTERED;
        }
        callback->suspended = operation == MQOP_SUSPEND;
        callback->deadline = 0;
        return MQRC_NONE;
    default:
        return MQRC_OPERATION_ERROR;
    }
}

void MQCB(MQHCONN hconn, MQLONG operation, void *cbd, MQHOBJ hobj, void *md, void *gmo,
          MQLONG *completion, MQLONG *reason) {
    mqi_connection *connection = NULL;
    mqi_status status = mqi_enter(hconn, &connection);
    if (!mqi_failed(status)) {
        status = manage(connection, operation, cbd, hobj, md, gmo);
        mqi_leave(connection);
    }
    mqi_report(status, completion, reason);
}
