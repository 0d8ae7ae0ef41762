#include "mqi/object.h"

#include "mqi/callback.h"
#include "mqi/fields.h"

#include <stdlib.h>

mqi_object *mqi_object_find(const mqi_connection *connection, MQHOBJ handle) {
    mqi_object *object = NULL;
    HASH_FIND_INT(connection->objects, &handle, object);
    return object;
}

/* Topics, distribution lists and selectors are refused: to ignore one would misdeliver. */
static mqi_status check_names_a_queue(MQOD *od) {
    if (!MQI_IS(MQOD, od)) {
        return MQRC_OD_ERROR;
    }
    weir_span selector = {0};
    if (od->Version >= MQOD_VERSION_4 && !mqi_read_varying(&od->SelectionString, od, &selector)) {
        return MQRC_SELECTION_STRING_ERROR;
    }
    if (od->ObjectType == MQOT_TOPIC || weir_span_trim(selector).length > 0 ||
        (od->Version >= MQOD_VERSION_2 && od->RecsPresent != 0)) {
        return MQRC_FUNCTION_NOT_SUPPORTED;
    }
    return od->ObjectType == MQOT_Q ? MQRC_NONE : MQRC_OBJECT_TYPE_ERROR;
}

static void write_resolved_names(MQOD *od, const char *asked, const weir_queue *queue) {
    const char *manager = weir_session_manager_name(queue->session);
    if (strcmp(asked, weir_queue_name(queue)) != 0) {
        MQI_WRITE_TEXT(od->ObjectName, weir_queue_name(queue));
        MQI_WRITE_TEXT(od->ObjectQMgrName, manager);
    }
    if (od->Version >= MQOD_VERSION_3) {
        MQI_WRITE_TEXT(od->ResolvedQName, weir_queue_resolved_name(queue));
        MQI_WRITE_TEXT(od->ResolvedQMgrName, manager);
    }
    if (od->Version >= MQOD_VERSION_4) {
        od->ResolvedType = MQOT_Q;
        od->ResObjectString.VSLength = 0;
    }
}

mqi_status mqi_open_queue(mqi_connection *connection, MQOD *od, MQLONG options, bool allows_model,
                          weir_queue **queue) {
    mqi_status status = check_names_a_queue(od);
    if (mqi_failed(status)) {
        return status;
    }
    char name[MQ_Q_NAME_LENGTH + 1];
    char manager[MQ_Q_MGR_NAME_LENGTH + 1];
    char dynamic_name[MQ_Q_NAME_LENGTH + 1] = "";
    MQI_READ_TEXT(name, od->ObjectName);
    MQI_READ_TEXT(manager, od->ObjectQMgrName);
    if (allows_model) {
        MQI_READ_TEXT(dynamic_name, od->DynamicQName);
    }
    weir_open_options request = {
        .name = name,
        .queue_manager = manager,
        .dynamic_name = dynamic_name,
        .options = options,
    };
    weir_error error;
    if (!(*queue = weir_queue_open(connection->session, &request, &error))) {
        bool is_model = error.reason == MQRC_DYNAMIC_Q_NAME_ERROR;
        return is_model && !allows_model ? MQRC_Q_TYPE_ERROR : mqi_refusal(connection, &error);
    }
    write_resolved_names(od, name, *queue);
    return MQRC_NONE;
}

static mqi_status open_manager(const mqi_connection *connection, const MQOD *od, MQLONG options) {
    char name[MQ_Q_MGR_NAME_LENGTH + 1];
    MQI_READ_TEXT(name, od->ObjectName);
    if (name[0] != '\0' && strcmp(name, weir_session_manager_name(connection->session)) != 0) {
        return MQRC_UNKNOWN_OBJECT_NAME;
    }
    MQLONG access = options & ~(MQOO_FAIL_IF_QUIESCING | MQOO_ALTERNATE_USER_AUTHORITY);
    if (access == 0) {
        return MQRC_OPTIONS_ERROR;
    }
    return access == MQOO_INQUIRE ? MQRC_NONE : MQRC_OPTION_NOT_VALID_FOR_TYPE;
}

static mqi_status add_object(mqi_connection *connection, mqi_object *object) {
    do {
        object->handle = mqi_next_handle();
    } while (mqi_object_find(connection, object->handle));
    HASH_ADD_INT(connection->objects, handle, object);
    return object->hh.tbl ? MQRC_NONE : MQRC_STORAGE_NOT_AVAILABLE;
}

static mqi_status open_object(mqi_connection *connection, MQOD *od, MQLONG options, MQHOBJ *hobj) {
    if (!hobj) {
        return MQRC_HOBJ_ERROR;
    }
    *hobj = MQHO_UNUSABLE_HOBJ;
    mqi_object *object = calloc(1, sizeof *object);
    if (!object) {
        return MQRC_STORAGE_NOT_AVAILABLE;
    }
    object->options = options;
    mqi_status status = MQI_IS(MQOD, od) && od->ObjectType == MQOT_Q_MGR
                            ? open_manager(connection, od, options)
                            : mqi_open_queue(connection, od, options, true, &object->queue);
    if (mqi_failed(status) || mqi_failed(status = add_object(connection, object))) {
        weir_queue_close(object->queue);
        free(object);
        return status;
    }
    *hobj = object->handle;
    return MQRC_NONE;
}

static mqi_status close_object(mqi_connection *connection, MQHOBJ *hobj, MQLONG options) {
    mqi_object *object = hobj ? mqi_object_find(connection, *hobj) : NULL;
    if (!object) {
        return MQRC_HOBJ_ERROR;
    }
    int warning = 0;
    weir_error error;
    if (object->queue && !weir_queue_close_with(object->queue, options, &warning, &error)) {
        return mqi_refusal(connection, &error);
    }
    MQHOBJ handle = object->handle;
    HASH_DEL(connection->objects, object);
    free(object);
    *hobj = MQHO_UNUSABLE_HOBJ;
    mqi_deregister(connection, handle);
    return mqi_warning(warning);
}

void mqi_close_all(mqi_connection *connection) {
    mqi_object *object = connection->objects;
    HASH_CLEAR(hh, connection->objects);
    while (object) {
        mqi_object *next = object->hh.next;
        weir_queue_close(object->queue);
        free(object);
        object = next;
    }
}

void MQOPEN(MQHCONN hconn, void *od, MQLONG options, MQHOBJ *hobj, MQLONG *completion,
            MQLONG *reason) {
    mqi_connection *connection = NULL;
    mqi_status status = mqi_enter(hconn, &connection);
    if (!mqi_failed(status)) {
        status = open_object(connection, od, options, hobj);
        mqi_leave(connection);
    }
    mqi_report(status, completion, reason);
}

void MQCLOSE(MQHCONN hconn, MQHOBJ *hobj, MQLONG options, MQLONG *completion, MQLONG *reason) {
    mqi_connection *connection = NULL;
    mqi_status status = mqi_enter(hconn, &connection);
    if (!mqi_failed(status)) {
        status = close_object(connection, hobj, options);
        mqi_leave(connection);
    }
    mqi_report(status, completion, reason);
}
