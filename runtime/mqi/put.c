/* MQPUT and MQPUT1. */
#include "mqi/descriptor.h"
#include "mqi/fields.h"
#include "mqi/message_handle.h"
#include "mqi/object.h"
#include "mqi/unit.h"

/* These put options have the numbers of the open options that allow them. */
enum {
    PASS_CONTEXT = MQPMO_PASS_IDENTITY_CONTEXT | MQPMO_PASS_ALL_CONTEXT,
    SET_CONTEXT = MQPMO_SET_IDENTITY_CONTEXT | MQPMO_SET_ALL_CONTEXT,
    ALSO_FOR_OPEN = PASS_CONTEXT | SET_CONTEXT | MQPMO_FAIL_IF_QUIESCING,
};

static mqi_status check_put(const MQMD *md, const MQPMO *pmo, MQLONG length, const void *data) {
    if (!MQI_IS(MQMD, md)) {
        return MQRC_MD_ERROR;
    }
    if (!MQI_IS(MQPMO, pmo)) {
        return MQRC_PMO_ERROR;
    }
    if ((pmo->Options & MQPMO_LOGICAL_ORDER) && md->Version < MQMD_VERSION_2) {
        return MQRC_WRONG_MD_VERSION;
    }
    MQLONG action = pmo->Version >= MQPMO_VERSION_3 ? pmo->Action : MQACTP_NEW;
    if (action < MQACTP_NEW || action > MQACTP_REPORT) {
        return MQRC_ACTION_ERROR;
    }
    /* These would build the descriptor from a message handle, and ours hold only properties. */
    if (action > MQACTP_FORWARD || (pmo->Options & MQPMO_MD_FOR_OUTPUT_ONLY)) {
        return MQRC_FUNCTION_NOT_SUPPORTED;
    }
    return length > WEIR_MAX_BODY_SIZE ? MQRC_MSG_TOO_BIG_FOR_Q_MGR
                                       : mqi_check_buffer(length, data);
}

static mqi_status pass_context(const mqi_connection *connection, const MQPMO *pmo,
                               weir_descriptor *descriptor) {
    const mqi_object *source = mqi_object_find(connection, pmo->Context);
    if (!source || !(source->options & MQOO_SAVE_ALL_CONTEXT)) {
        return MQRC_CONTEXT_HANDLE_ERROR;
    }
    if (!source->has_context) {
        return MQRC_CONTEXT_NOT_AVAILABLE;
    }
    mqi_copy_fields(descriptor, &source->context,
                    pmo->Options & MQPMO_PASS_ALL_CONTEXT ? MQI_CONTEXT : MQI_IDENTITY);
    return MQRC_NONE;
}

static mqi_status describe(const mqi_connection *connection, const MQMD *md, const MQPMO *pmo,
                           weir_descriptor *descriptor) {
    *descriptor = weir_default_descriptor;
    descriptor->put_appl_type = MQAT_NO_CONTEXT;
    if (!(pmo->Options & MQPMO_NO_CONTEXT)) {
        descriptor->put_appl_type = MQAT_UNIX;
        memcpy(descriptor->user_identifier, connection->user, sizeof connection->user);
        memcpy(descriptor->put_appl_name, connection->application, sizeof connection->application);
    }
    int given = MQI_ALL_FIELDS;
    if (!(pmo->Options & MQPMO_SET_ALL_CONTEXT)) {
        given &= pmo->Options & MQPMO_SET_IDENTITY_CONTEXT ? ~MQI_ORIGIN : ~MQI_CONTEXT;
    }
    mqi_read_descriptor(descriptor, md, given);
    descriptor->backout_count = 0;
    if (descriptor->coded_char_set_id == MQCCSI_APPL) {
        descriptor->coded_char_set_id = MQCCSI_Q_MGR;
    }
    return pmo->Options & PASS_CONTEXT ? pass_context(connection, pmo, descriptor) : MQRC_NONE;
}

/* The caller releases the envelope, whatever the result. */
static mqi_status pack(const mqi_connection *connection, const MQMD *md, const MQPMO *pmo,
                       weir_span data, weir_envelope *envelope) {
    mqi_status status = describe(connection, md, pmo, &envelope->descriptor);
    if (!mqi_failed(status)) {
        status = mqi_absorb_extension(&envelope->descriptor, &data);
    }
    if (!mqi_failed(status) && pmo->Version >= MQPMO_VERSION_3) {
        status = mqi_merge_properties(connection->handle, pmo->OriginalMsgHandle, pmo->NewMsgHandle,
                                      &envelope->properties);
    }
    weir_error error;
    if (!mqi_failed(status) && !(envelope->body = weir_blob_copy(data, &error))) {
        status = MQRC_STORAGE_NOT_AVAILABLE;
    }
    return status;
}

/* What asked for the queue's default still does, so that the MQMD can be used again. */
static void write_results(const weir_queue *queue, const weir_descriptor *stored, MQMD *md,
                          MQPMO *pmo) {
    mqi_write_descriptor(md, stored, MQI_IDS | MQI_CONTEXT | MQI_POSITION);
    MQI_WRITE_TEXT(pmo->ResolvedQName, weir_queue_resolved_name(queue));
    MQI_WRITE_TEXT(pmo->ResolvedQMgrName, weir_session_manager_name(queue->session));
    pmo->KnownDestCount = 1;
    pmo->UnknownDestCount = 0;
    pmo->InvalidDestCount = 0;
}

static mqi_status put_on(mqi_connection *connection, weir_queue *queue, MQMD *md, MQPMO *pmo,
                         weir_span data) {
    weir_envelope envelope = {0};
    mqi_status status = pack(connection, md, pmo, data, &envelope);
    if (!mqi_failed(status)) {
        size_t done = 0;
        weir_error error;
        weir_put_options options = {.options = pmo->Options};
        if (weir_queue_put(queue, &options, &envelope, 1, &done, &error)) {
            write_results(queue, &envelope.descriptor, md, pmo);
            status = mqi_warning(weir_queue_outcome(queue)->warning);
        } else {
            status = mqi_refusal(connection, &error);
        }
    }
    weir_envelope_release(&envelope);
    return pmo->Options & MQPMO_ASYNC_RESPONSE ? mqi_defer(connection, queue, pmo->Options, status)
                                               : status;
}

static mqi_status put(mqi_connection *connection, MQHOBJ hobj, MQMD *md, MQPMO *pmo, MQLONG length,
                      const char *data) {
    const mqi_object *object = mqi_object_find(connection, hobj);
    if (!object) {
        return MQRC_HOBJ_ERROR;
    }
    if (!object->queue) {
        return MQRC_NOT_OPEN_FOR_OUTPUT;
    }
    mqi_status status = check_put(md, pmo, length, data);
    if (mqi_failed(status)) {
        return status;
    }
    return put_on(connection, object->queue, md, pmo, (weir_span){data, (size_t)length});
}

static mqi_status put_one(mqi_connection *connection, MQOD *od, MQMD *md, MQPMO *pmo, MQLONG length,
                          const char *data) {
    if (MQI_IS(MQPMO, pmo) && (pmo->Options & MQPMO_LOGICAL_ORDER)) {
        return MQRC_OPTIONS_ERROR;
    }
    mqi_status status = check_put(md, pmo, length, data);
    if (mqi_failed(status)) {
        return status;
    }
    weir_queue *queue = NULL;
    status =
        mqi_open_queue(connection, od, MQOO_OUTPUT | (pmo->Options & ALSO_FOR_OPEN), false, &queue);
    if (!mqi_failed(status)) {
        status = put_on(connection, queue, md, pmo, (weir_span){data, (size_t)length});
        weir_queue_close(queue);
    }
    return status;
}

void MQPUT(MQHCONN hconn, MQHOBJ hobj, void *md, void *pmo, MQLONG length, void *data,
           MQLONG *completion, MQLONG *reason) {
    mqi_connection *connection = NULL;
    mqi_status status = mqi_enter(hconn, &connection);
    if (!mqi_failed(status)) {
        status = put(connection, hobj, md, pmo, length, data);
        mqi_leave(connection);
    }
    mqi_report(status, completion, reason);
}

void MQPUT1(MQHCONN hconn, void *od, void *md, void *pmo, MQLONG length, void *data,
            MQLONG *completion, MQLONG *reason) {
    mqi_connection *connection = NULL;
    mqi_status status = mqi_enter(hconn, &connection);
    if (!mqi_failed(status)) {
        status = put_one(connection, od, md, pmo, length, data);
        mqi_leave(connection);
    }
    mqi_report(status, completion, reason);
}
