/* Putting a message: the rules for its descriptor, and the limits that may refuse it. */
#include "queue/embedded/manager.h"
#include "queue/store/record.h"

#include <endian.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    /* Kept free on the disk for the store's log. A unit that also gets may use half of it, so that
     * flows can drain a full disk. */
    DISK_RESERVE = 96 * 1024 * 1024,
    LAST_MSG_TYPE = 999999999,
};

static bool check_descriptor(const weir_descriptor *descriptor, weir_error *error) {
    int32_t expiry = descriptor->expiry;
    if (expiry != WEIR_MQEI_UNLIMITED && (expiry < 1 || expiry > WEIR_MAX_EXPIRY)) {
        return weir_fail_reason(error, WEIR_MQRC_EXPIRY_ERROR, "Expiry cannot be %d", expiry);
    }
    if (descriptor->priority < WEIR_MQPRI_PRIORITY_AS_Q_DEF) {
        return weir_fail_reason(error, WEIR_MQRC_PRIORITY_ERROR, "Priority cannot be %d",
                                descriptor->priority);
    }
    if (descriptor->persistence < 0 || descriptor->persistence > WEIR_MQPER_PERSISTENCE_AS_Q_DEF) {
        return weir_fail_reason(error, WEIR_MQRC_PERSISTENCE_ERROR, "Persistence cannot be %d",
                                descriptor->persistence);
    }
    if (descriptor->msg_type < 1 || descriptor->msg_type > LAST_MSG_TYPE) {
        return weir_fail_reason(error, WEIR_MQRC_MSG_TYPE_ERROR, "MsgType cannot be %d",
                                descriptor->msg_type);
    }
    if (descriptor->msg_type == WEIR_MQMT_REQUEST && descriptor->reply_to_q[0] == '\0') {
        return weir_fail_reason(error, WEIR_MQRC_MISSING_REPLY_TO_Q, "a request needs a ReplyToQ");
    }
    return true;
}

/* As IBM's: "AMQ ", twelve characters of the queue manager's name, and eight unique bytes. */
static void generate_id(embedded_manager *manager, weir_id *id) {
    char prefix[16 + 1];
    uint64_t unique = htobe64(atomic_fetch_add(&manager->next_unique, 1));
    snprintf(prefix, sizeof prefix, "AMQ %-12.12s", manager->name);
    memcpy(id->bytes, prefix, 16);
    memcpy(id->bytes + 16, &unique, sizeof unique);
}

static void stamp_time(weir_descriptor *descriptor, int64_t wall) {
    time_t seconds = wall / 1000;
    struct tm utc;
    gmtime_r(&seconds, &utc);
    strftime(descriptor->put_date, sizeof descriptor->put_date, "%Y%m%d", &utc);
    strftime(descriptor->put_time, sizeof descriptor->put_time, "%H%M%S00", &utc);
    descriptor->put_time[6] = (char)('0' + wall / 100 % 10);
    descriptor->put_time[7] = (char)('0' + wall / 10 % 10);
}

/* A message that is passed on keeps its put time; a new one gets one. */
static void complete_descriptor(const queue_handle *handle, int32_t options,
                                weir_descriptor *descriptor) {
    embedded_manager *manager = session_of(handle)->manager;
    const weir_queue_definition *queue = &handle->queue->definition;
    if ((options & WEIR_MQPMO_NEW_MSG_ID) || weir_id_is_zero(&descriptor->msg_id)) {
        generate_id(manager, &descriptor->msg_id);
    }
    if (options & WEIR_MQPMO_NEW_CORREL_ID) {
        generate_id(manager, &descriptor->correl_id);
    }
    if (descriptor->priority == WEIR_MQPRI_PRIORITY_AS_Q_DEF) {
        descriptor->priority = (int32_t)queue->default_priority;
    }
    if (descriptor->persistence == WEIR_MQPER_PERSISTENCE_AS_Q_DEF) {
        descriptor->persistence = (int32_t)queue->default_persistence;
    }
    if (descriptor->coded_char_set_id == WEIR_MQCCSI_Q_MGR) {
        descriptor->coded_char_set_id = WEIR_CCSID_UTF8;
    }
    if (descriptor->reply_to_q[0] != '\0' && descriptor->reply_to_q_mgr[0] == '\0') {
        memcpy(descriptor->reply_to_q_mgr, manager->name, sizeof manager->name);
    }
    if (descriptor->put_date[0] == '\0') {
        stamp_time(descriptor, manager->options.clock->wall(manager->options.clock));
    }
    descriptor->backout_count = 0;
}

static bool check_length(const local_queue *queue, const weir_put_options *options,
                         const weir_envelope *envelope, weir_error *error) {
    size_t length = weir_blob_span(envelope->body).length;
    if ((int64_t)length > queue->definition.max_message_length) {
        return weir_fail_reason(error, WEIR_MQRC_MSG_TOO_BIG_FOR_Q,
                                "the message is %zu bytes long, and %s takes %" PRId64, length,
                                queue->definition.name, queue->definition.max_message_length);
    }
    return options->dead_letter ||
           weir_blob_span(envelope->properties).length <= WEIR_MAX_PROPERTIES_SIZE ||
           weir_fail_reason(error, WEIR_MQRC_MSG_TOO_BIG_FOR_Q_MGR,
                            "the message's properties are larger than 4 MiB");
}

static bool check_depth(queue_handle *handle, weir_error *error) {
    const local_queue *queue = handle->queue;
    if (queue_depth(queue) >= queue->definition.max_depth) {
        expiry_sweep(session_of(handle)->manager);
    }
    if (queue_depth(queue) < queue->definition.max_depth) {
        return true;
    }
    queue_await_room(handle);
    return weir_fail_reason(error, WEIR_MQRC_Q_FULL, "%s is full, at %" PRId64 " messages",
                            queue->definition.name, queue->definition.max_depth);
}

/* What is written goes to the store's log first and to its file later, so it counts twice. */
static bool check_disk(embedded_session *session, size_t size, weir_error *error) {
    embedded_manager *manager = session->manager;
    size_t unwritten = size + session->unit_bytes + manager->batch.size + manager->bytes_in_write;
    int64_t needed = 2 * (int64_t)unwritten + DISK_RESERVE / (session->unit_gets > 0 ? 2 : 1);
    if (manager->disk_room < needed) {
        manager->disk_room = weir_store_room(manager->store);
    }
    return manager->disk_room >= needed ||
           weir_fail_reason(error, WEIR_MQRC_Q_SPACE_NOT_AVAILABLE,
                            "the store's disk is nearly full, with %" PRId64 " MiB free",
                            manager->disk_room >> 20);
}

static weir_blob *encode(embedded_session *session, weir_record *record, weir_error *error) {
    const weir_clock *clock = session->manager->options.clock;
    if (record->descriptor.expiry != WEIR_MQEI_UNLIMITED) {
        record->expires_at = weir_expiry_to_deadline(record->descriptor.expiry, clock->wall(clock));
    }
    weir_buffer_clear(&session->scratch);
    weir_record_write(&session->scratch, record);
    return weir_buffer_check(&session->scratch, error)
               ? weir_blob_copy(weir_buffer_span(&session->scratch), error)
               : NULL;
}

static bool enqueue(queue_handle *handle, weir_record *record, weir_blob *body, size_t size,
                    weir_error *error) {
    embedded_session *session = session_of(handle);
    embedded_manager *manager = session->manager;
    const weir_descriptor *descriptor = &record->descriptor;
    queue_entry *entry = weir_allocated(malloc(sizeof *entry), error);
    if (!entry) {
        return false;
    }
    bool expires = descriptor->expiry != WEIR_MQEI_UNLIMITED;
    *entry = (queue_entry){
        .order = entry_order(descriptor->priority, ++manager->last_message_id),
        .deadline = weir_expiry_to_deadline(descriptor->expiry, expires ? manager_now(manager) : 0),
        .by[BY_MSG_ID].id = descriptor->msg_id,
        .by[BY_CORREL_ID].id = descriptor->correl_id,
        .state = ENTRY_UNCOMMITTED,
        .persistent = descriptor->persistence == WEIR_MQPER_PERSISTENT,
    };
    weir_blob *encoded = encode(session, record, error);
    if (!encoded || !content_attach(entry, encoded, weir_blob_retain(body), error)) {
        free(entry);
        return false;
    }
    queue_add(handle->queue, entry);
    unit_record(session, entry, size);
    return true;
}

static bool put_one(queue_handle *handle, const weir_put_options *options, weir_envelope *envelope,
                    weir_error *error) {
    embedded_session *session = session_of(handle);
    embedded_manager *manager = session->manager;
    weir_span body = weir_blob_span(envelope->body);
    weir_record record = {
        .body_checksum = weir_checksum(body),
        .descriptor = envelope->descriptor,
        .properties = weir_blob_span(envelope->properties),
    };
    size_t size = sizeof(queue_entry) + record.properties.length +
                  (unit_knows_body(session, envelope->body) ? 0 : body.length);
    if (!check_descriptor(&record.descriptor, error) || !unit_reserve(session, size, error)) {
        return false;
    }
    weir_savepoint before = session->base.unit_size;

    pthread_mutex_lock(&manager->lock);
    complete_descriptor(handle, options->options, &record.descriptor);
    bool ok =
        manager_check(manager, error) && check_length(handle->queue, options, envelope, error) &&
        (options->past_depth || (check_depth(handle, error) && check_disk(session, size, error))) &&
        enqueue(handle, &record, envelope->body, size, error) &&
        ((options->options & WEIR_MQPMO_SYNCPOINT) || unit_commit(session, before, error));
    pthread_mutex_unlock(&manager->lock);

    if (ok) {
        envelope->descriptor = record.descriptor;
    }
    return ok;
}

bool embedded_put(weir_queue *queue, const weir_put_options *options, weir_envelope *envelopes,
                  size_t count, size_t *done, weir_error *error) {
    queue_handle *handle = (queue_handle *)queue;
    if (!(handle->options & WEIR_MQOO_OUTPUT)) {
        return weir_fail_reason(error, WEIR_MQRC_NOT_OPEN_FOR_OUTPUT, "%s is not open for putting",
                                queue->name);
    }
    while (*done < count && put_one(handle, options, &envelopes[*done], error)) {
        ++*done;
    }
    return *done == count;
}
