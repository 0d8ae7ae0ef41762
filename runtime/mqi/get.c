#include "mqi/get.h"

#include "mqi/descriptor.h"
#include "mqi/fields.h"
#include "mqi/message_handle.h"

enum {
    BROWSING = MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT | MQGMO_BROWSE_MSG_UNDER_CURSOR,
    MATCH_POSITION = MQMO_MATCH_GROUP_ID | MQMO_MATCH_MSG_SEQ_NUMBER | MQMO_MATCH_OFFSET,
};

static MQLONG match_options(const MQGMO *gmo) {
    return gmo->Version >= MQGMO_VERSION_2 ? gmo->MatchOptions
                                           : MQMO_MATCH_MSG_ID | MQMO_MATCH_CORREL_ID;
}

static MQHMSG message_handle(const MQGMO *gmo) {
    return gmo->Version >= MQGMO_VERSION_4 ? gmo->MsgHandle : MQHM_NONE;
}

static mqi_status check_versions(const MQMD *md, const MQGMO *gmo) {
    bool in_order = gmo->Options & MQGMO_LOGICAL_ORDER;
    if ((in_order && gmo->Version < MQGMO_VERSION_2) ||
        ((match_options(gmo) & MQMO_MATCH_MSG_TOKEN) && gmo->Version < MQGMO_VERSION_3)) {
        return MQRC_WRONG_GMO_VERSION;
    }
    if ((in_order || (match_options(gmo) & MATCH_POSITION)) && md->Version < MQMD_VERSION_2) {
        return MQRC_WRONG_MD_VERSION;
    }
    return MQRC_NONE;
}

mqi_status mqi_check_get(const mqi_connection *connection, const mqi_object *object, const MQMD *md,
                         const MQGMO *gmo) {
    if (!object) {
        return MQRC_HOBJ_ERROR;
    }
    if (!object->queue) {
        return MQRC_NOT_OPEN_FOR_INPUT;
    }
    if (!MQI_IS(MQGMO, gmo)) {
        return MQRC_GMO_ERROR;
    }
    if (!MQI_IS(MQMD, md)) {
        return MQRC_MD_ERROR;
    }
    if ((gmo->Options & MQGMO_WAIT) && gmo->WaitInterval < MQWI_UNLIMITED) {
        return MQRC_WAIT_INTERVAL_ERROR;
    }
    if ((message_handle(gmo) != MQHM_NONE || (gmo->Options & MQGMO_PROPERTIES_IN_HANDLE)) &&
        !mqi_message_handle_exists(connection->handle, message_handle(gmo))) {
        return MQRC_HMSG_ERROR;
    }
    return check_versions(md, gmo);
}

int64_t mqi_wait_interval(const MQGMO *gmo) {
    if (!(gmo->Options & MQGMO_WAIT)) {
        return 0;
    }
    return gmo->WaitInterval == MQWI_UNLIMITED ? WEIR_FOREVER : gmo->WaitInterval;
}

static void read_options(const MQMD *md, const MQGMO *gmo, weir_get_options *options) {
    options->options = gmo->Options;
    options->match = match_options(gmo);
    if (options->match & MQMO_MATCH_MSG_ID) {
        memcpy(&options->msg_id, md->MsgId, sizeof md->MsgId);
    }
    if (options->match & MQMO_MATCH_CORREL_ID) {
        memcpy(&options->correl_id, md->CorrelId, sizeof md->CorrelId);
    }
    if (options->match & MQMO_MATCH_GROUP_ID) {
        memcpy(&options->group_id, md->GroupId, sizeof md->GroupId);
    }
    if (options->match & MQMO_MATCH_MSG_TOKEN) {
        memcpy(&options->token, gmo->MsgToken, sizeof options->token);
    }
    if (md->Version >= MQMD_VERSION_2) {
        options->msg_seq_number = md->MsgSeqNumber;
        options->offset = md->Offset;
    } else {
        options->extension_length = sizeof(MQMDE);
    }
    options->charset.ccsid = md->CodedCharSetId == MQCCSI_APPL ? MQCCSI_Q_MGR : md->CodedCharSetId;
    options->charset.encoding = md->Encoding;
    options->lacks_message_handle = message_handle(gmo) == MQHM_NONE;
}

static void write_group_status(MQGMO *gmo, MQLONG flags) {
    gmo->GroupStatus = (MQCHAR)(flags & MQMF_LAST_MSG_IN_GROUP ? MQGS_LAST_MSG_IN_GROUP
                                : flags & MQMF_MSG_IN_GROUP    ? MQGS_MSG_IN_GROUP
                                                               : MQGS_NOT_IN_GROUP);
    gmo->SegmentStatus = (MQCHAR)(flags & MQMF_LAST_SEGMENT ? MQSS_LAST_SEGMENT
                                  : flags & MQMF_SEGMENT    ? MQSS_SEGMENT
                                                            : MQSS_NOT_A_SEGMENT);
    gmo->Segmentation =
        (MQCHAR)(flags & MQMF_SEGMENTATION_ALLOWED ? MQSEG_ALLOWED : MQSEG_INHIBITED);
}

static void write_results(MQGMO *gmo, const weir_queue *queue, const weir_envelope *envelope) {
    MQI_WRITE_TEXT(gmo->ResolvedQName, weir_queue_resolved_name(queue));
    if (gmo->Version >= MQGMO_VERSION_2) {
        write_group_status(gmo, envelope->descriptor.msg_flags);
    }
    if (gmo->Version >= MQGMO_VERSION_3) {
        memset(gmo->MsgToken, 0, sizeof gmo->MsgToken);
        memcpy(gmo->MsgToken, &weir_queue_outcome(queue)->token, sizeof(int64_t));
        gmo->ReturnedLength = (MQLONG)weir_blob_span(envelope->body).length;
    }
}

/* Starts the body with an MQMDE, for which the queue manager has left room in the buffer. */
static bool extend(weir_envelope *envelope, const weir_get_options *options) {
    MQMDE mde = mqi_emit_extension(&envelope->descriptor);
    weir_span body = weir_blob_span(envelope->body);
    size_t length = sizeof mde + body.length;
    if (options->has_buffer && length > options->buffer_length) {
        length = options->buffer_length;
    }
    char *data = NULL;
    weir_error error;
    weir_blob *extended = weir_blob_new(length, &data, &error);
    if (!extended) {
        return false;
    }
    size_t written = mqi_fill(data, length, (weir_span){(const char *)&mde, sizeof mde});
    mqi_fill(data + written, length - written, body);
    weir_blob_release(envelope->body);
    envelope->body = extended;
    return true;
}

static void save_context(mqi_object *object, MQLONG options, const weir_descriptor *descriptor) {
    if (object->options & MQOO_SAVE_ALL_CONTEXT) {
        object->context = *descriptor;
        object->has_context = !(options & BROWSING) && weir_queue_outcome(object->queue)->warning !=
                                                           MQRC_TRUNCATED_MSG_FAILED;
    }
}

mqi_status mqi_get(mqi_connection *connection, mqi_object *object, MQMD *md, MQGMO *gmo,
                   weir_get_options *options, mqi_delivery *delivery) {
    read_options(md, gmo, options);
    weir_envelope envelope;
    size_t count = 0;
    weir_error error;
    if (!weir_queue_get(object->queue, options, &envelope, 1, &count, &error)) {
        return mqi_refusal(connection, &error);
    }
    const weir_outcome *outcome = weir_queue_outcome(object->queue);
    if (count == 0) {
        return gmo->Options & MQGMO_UNLOCK ? mqi_warning(outcome->warning) : MQRC_NO_MSG_AVAILABLE;
    }
    bool is_extended = options->extension_length > 0 && envelope.descriptor.msg_flags != MQMF_NONE;
    if (is_extended && !extend(&envelope, options)) {
        weir_envelope_release(&envelope);
        return MQRC_STORAGE_NOT_AVAILABLE;
    }
    save_context(object, gmo->Options, &envelope.descriptor);
    mqi_write_descriptor(md, &envelope.descriptor, MQI_ALL_FIELDS);
    write_results(gmo, object->queue, &envelope);
    if (!options->lacks_message_handle) {
        mqi_replace_properties(connection->handle, message_handle(gmo), envelope.properties);
    }
    weir_blob_release(envelope.properties);
    delivery->data = envelope.body;
    delivery->length = (MQLONG)(outcome->length + (is_extended ? sizeof(MQMDE) : 0));
    return mqi_warning(outcome->warning);
}

static mqi_status get_into(mqi_connection *connection, MQHOBJ hobj, MQMD *md, MQGMO *gmo,
                           MQLONG capacity, void *buffer, MQLONG *length) {
    MQMD unwanted = {MQMD2_DEFAULT};
    if (MQI_IS(MQGMO, gmo) && (!md || (gmo->Options & MQGMO_UNLOCK))) {
        md = &unwanted;
    }
    mqi_object *object = mqi_object_find(connection, hobj);
    mqi_status status = mqi_check_get(connection, object, md, gmo);
    if (mqi_failed(status) || mqi_failed(status = mqi_check_buffer(capacity, buffer))) {
        return status;
    }
    if (!length) {
        return MQRC_DATA_LENGTH_ERROR;
    }
    weir_get_options options = {
        .wait = mqi_wait_interval(gmo),
        .has_buffer = true,
        .buffer_length = (size_t)capacity,
    };
    mqi_delivery delivery = {0};
    status = mqi_get(connection, object, md, gmo, &options, &delivery);
    if (!mqi_failed(status)) {
        mqi_fill(buffer, (size_t)capacity, weir_blob_span(delivery.data));
        weir_blob_release(delivery.data);
        *length = delivery.length;
    }
    return status;
}

void MQGET(MQHCONN hconn, MQHOBJ hobj, void *md, void *gmo, MQLONG capacity, void *buffer,
           MQLONG *length, MQLONG *completion, MQLONG *reason) {
    mqi_connection *connection = NULL;
    mqi_status status = mqi_enter(hconn, &connection);
    if (!mqi_failed(status)) {
        status = get_into(connection, hobj, md, gmo, capacity, buffer, length);
        mqi_leave(connection);
    }
    mqi_report(status, completion, reason);
}
