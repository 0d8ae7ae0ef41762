#include "queue/embedded/enqueue.h"

#include "queue/embedded/cache.h"
#include "queue/embedded/settings.h"
#include "queue/embedded/unit.h"
#include "queue/store/record.h"

#include <inttypes.h>

enum {
    /* Kept free on the disk for the store's log. A unit that also gets may use half of it, so that
     * flows can drain a full disk, and notes more, so that such flows can be deployed. */
    DISK_RESERVE = 96 * 1024 * 1024,
    RESERVE_WHILE_DRAINING = DISK_RESERVE / 2,
    RESERVE_FOR_NOTES = DISK_RESERVE / 4,
    SMALL_NOTE = 4096,   /* costs no more than a get, which is never refused */
    DISK_ROOM_LIFE = 10, /* milliseconds */
};

static bool check_fits(const local_queue *queue, const weir_envelope *message, weir_error *error) {
    size_t length = weir_blob_span(message->body).length;
    if ((int64_t)length > queue->definition.max_message_length) {
        return weir_fail_reason(error, WEIR_MQRC_MSG_TOO_BIG_FOR_Q,
                                "the message is %zu bytes long, and %s takes %" PRId64, length,
                                queue->definition.name, queue->definition.max_message_length);
    }
    if (message->descriptor.persistence == WEIR_MQPER_PERSISTENT && queue_is_temporary(queue)) {
        return weir_fail_reason(error, WEIR_MQRC_PERSISTENT_NOT_ALLOWED,
                                "%s is temporary, and takes no persistent message",
                                queue->definition.name);
    }
    return true;
}

static bool check_depth(const local_queue *queue, weir_error *error) {
    return queue_depth(queue) < queue->definition.max_depth ||
           weir_fail_reason(error, WEIR_MQRC_Q_FULL, "%s is full, at a depth of %" PRId64,
                            queue->definition.name, queue->definition.max_depth);
}

static bool check_disk(embedded_session *session, size_t size, int64_t reserve, int64_t now,
                       weir_error *error) {
    embedded_manager *manager = session->manager;
    size_t unwritten = size + session->unit_bytes + manager->batch.size + manager->bytes_in_write;
    int64_t needed = disk_needed_for(unwritten) + reserve;
    if (manager->disk_room < needed || now >= manager->disk_room_expiry) {
        manager->disk_room_expiry = now + DISK_ROOM_LIFE;
        manager->disk_room = weir_store_room(manager->store);
    }
    return manager->disk_room >= needed ||
           weir_fail_reason(error, WEIR_MQRC_Q_SPACE_NOT_AVAILABLE,
                            "the store's disk is nearly full, with %" PRId64 " MiB free",
                            manager->disk_room >> 20);
}

bool check_disk_for_notes(embedded_session *session, size_t size, weir_error *error) {
    return size <= SMALL_NOTE ||
           check_disk(session, size, RESERVE_FOR_NOTES, manager_now(session->manager), error);
}

static weir_blob *encode(embedded_session *session, const outgoing *message, weir_error *error) {
    const weir_clock *clock = session->manager->options.clock;
    int64_t now = clock->wall(clock);
    weir_record record = {
        .arrived_at = now,
        .body_checksum = message->body_checksum,
        .descriptor = message->envelope.descriptor,
        .properties = weir_blob_span(message->envelope.properties),
    };
    if (record.descriptor.expiry != WEIR_MQEI_UNLIMITED) {
        record.expires_at = weir_expiry_to_deadline(record.descriptor.expiry, now);
    }
    if (message->delay != 0) {
        record.hidden_until = message->delay == WEIR_FOREVER ? WEIR_FOREVER : now + message->delay;
    }
    weir_buffer_clear(&session->scratch);
    weir_record_write(&session->scratch, &record);
    return weir_buffer_check(&session->scratch, error)
               ? weir_blob_copy(weir_buffer_span(&session->scratch), error)
               : NULL;
}

static queue_entry *add_entry(embedded_session *session, local_queue *queue,
                              const outgoing *message, int64_t now, weir_error *error) {
    embedded_manager *manager = session->manager;
    const weir_descriptor *descriptor = &message->envelope.descriptor;
    queue_entry *entry =
        weir_allocated(queue_add(queue, settings_next_message_id(manager), descriptor), error);
    if (!entry) {
        return NULL;
    }
    weir_blob *record = encode(session, message, error);
    if (!record || !content_attach(entry, record, weir_blob_retain(message->envelope.body),
                                   message->body_checksum, error)) {
        manager_forget(manager, entry);
        return NULL;
    }
    entry->arrival = now;
    if (descriptor->expiry != WEIR_MQEI_UNLIMITED) {
        entry->deadline = weir_expiry_to_deadline(descriptor->expiry, entry->arrival);
    }
    if (message->delay != 0) {
        entry_hide(entry, weir_deadline_after(manager->options.clock, message->delay));
    }
    return entry;
}

bool enqueue(embedded_session *session, local_queue *queue, const outgoing *message,
             weir_error *error) {
    const weir_envelope *envelope = &message->envelope;
    size_t size =
        sizeof(queue_entry) + weir_blob_span(envelope->properties).length +
        (unit_knows_body(session, envelope->body) ? 0 : weir_blob_span(envelope->body).length);
    int64_t reserve = session->unit_gets > 0 ? RESERVE_WHILE_DRAINING : DISK_RESERVE;
    int64_t now = manager_now(session->manager);
    if (!check_fits(queue, envelope, error) || !unit_reserve(session, size, error) ||
        (!message->past_depth &&
         !(check_depth(queue, error) && check_disk(session, size, reserve, now, error)))) {
        return false;
    }
    queue_entry *entry = add_entry(session, queue, message, now, error);
    if (entry) {
        unit_record(session, entry, size, 0);
    }
    return entry != NULL;
}
