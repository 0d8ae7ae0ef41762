#include "queue/store/batch.h"

static size_t change_size(const weir_change *change) {
    return sizeof *change + change->row.record.length + weir_blob_span(change->body).length;
}

static void add_change(weir_batch *batch, const weir_change *change) {
    weir_buffer_append(&batch->changes, change, sizeof *change);
    weir_buffer_append_span(&batch->records, change->row.record);
    if (!batch->changes.failed) {
        weir_blob_retain(change->body);
    }
    batch->size += change_size(change);
}

void weir_batch_set_setting(weir_batch *batch, const char *name, weir_span value) {
    weir_change change = {.kind = WEIR_CHANGE_SET_SETTING, .setting = name, .row.record = value};
    add_change(batch, &change);
}

void weir_batch_set_queue(weir_batch *batch, int64_t id, weir_span definition) {
    weir_change change = {.kind = WEIR_CHANGE_SET_QUEUE, .row = {.id = id, .record = definition}};
    add_change(batch, &change);
}

void weir_batch_remove_queue(weir_batch *batch, int64_t id) {
    add_change(batch, &(weir_change){.kind = WEIR_CHANGE_REMOVE_QUEUE, .row.id = id});
}

void weir_batch_set_progress(weir_batch *batch, int64_t queue, weir_span group_id, int64_t next) {
    weir_change change = {
        .kind = next != 0 ? WEIR_CHANGE_SET_PROGRESS : WEIR_CHANGE_REMOVE_PROGRESS,
        .row = {.id = queue, .record = group_id},
        .progress = next,
    };
    add_change(batch, &change);
}

void weir_batch_add_body(weir_batch *batch, int64_t id, weir_blob *body) {
    add_change(batch, &(weir_change){.kind = WEIR_CHANGE_ADD_BODY, .row.id = id, .body = body});
}

void weir_batch_add_message(weir_batch *batch, const weir_message_row *row) {
    add_change(batch, &(weir_change){.kind = WEIR_CHANGE_ADD_MESSAGE, .row = *row});
}

void weir_batch_set_backouts(weir_batch *batch, int64_t id, int32_t backouts) {
    weir_change change = {.kind = WEIR_CHANGE_SET_BACKOUTS,
                          .row = {.id = id, .backouts = backouts}};
    add_change(batch, &change);
}

/* Queues mostly drain in order, so an id usually extends one of the latest ranges. */
static void add_to_ranges(weir_batch *batch, weir_buffer *buffer, int64_t id) {
    enum {
        RANGES_TRIED = 4
    };
    weir_id_range *ranges = (weir_id_range *)buffer->data;
    size_t count = buffer->length / sizeof *ranges;
    batch->size += sizeof *ranges;
    for (size_t back = 1; back <= count && back <= RANGES_TRIED; back++) {
        if (ranges[count - back].last + 1 == id) {
            ranges[count - back].last = id;
            return;
        }
    }
    weir_buffer_append(buffer, &(weir_id_range){id, id}, sizeof *ranges);
}

/* Drops the `length` bytes that come before the last `later`. */
static void cut_out(weir_buffer *buffer, size_t length, size_t later) {
    if (length > 0) {
        char *end = buffer->data + buffer->length - later;
        memmove(end - length, end, later);
        buffer->length -= length;
    }
}

/* A row that is removed just after it was added, as node state often is, need not be written. The
 * size never goes back to 0, since someone may be waiting for this batch. */
static bool cancel_addition(weir_batch *batch, weir_change_kind kind, int64_t id) {
    enum {
        CHANGES_TRIED = 12
    };
    const weir_change *changes = (const weir_change *)batch->changes.data;
    size_t count = batch->changes.failed || batch->records.failed
                       ? 0
                       : batch->changes.length / sizeof *changes;
    size_t later_records = 0;
    for (size_t later = 0; later < count && later < CHANGES_TRIED; later++) {
        const weir_change *change = &changes[count - 1 - later];
        if (change->row.id == id && change->kind == kind) {
            batch->size -= change_size(change) - 1;
            weir_blob_release(change->body);
            cut_out(&batch->records, change->row.record.length, later_records);
            cut_out(&batch->changes, sizeof *change, later * sizeof *change);
            return true;
        }
        later_records += change->row.record.length;
    }
    return false;
}

void weir_batch_remove_message(weir_batch *batch, int64_t id) {
    if (!cancel_addition(batch, WEIR_CHANGE_ADD_MESSAGE, id)) {
        add_to_ranges(batch, &batch->removed_messages, id);
    }
}

void weir_batch_remove_body(weir_batch *batch, int64_t id) {
    if (!cancel_addition(batch, WEIR_CHANGE_ADD_BODY, id)) {
        add_to_ranges(batch, &batch->removed_bodies, id);
    }
}

void weir_batch_locate_records(weir_batch *batch) {
    weir_change *changes = (weir_change *)batch->changes.data;
    const char *next = weir_buffer_span(&batch->records).data;
    for (size_t i = 0; i < batch->changes.length / sizeof *changes; i++) {
        changes[i].row.record.data = next;
        next += changes[i].row.record.length;
    }
}

bool weir_batch_check(const weir_batch *batch, weir_error *error) {
    return weir_buffer_check(&batch->changes, error) && weir_buffer_check(&batch->records, error) &&
           weir_buffer_check(&batch->removed_messages, error) &&
           weir_buffer_check(&batch->removed_bodies, error);
}

void weir_batch_clear(weir_batch *batch) {
    const weir_change *changes = (const weir_change *)batch->changes.data;
    for (size_t i = 0; i < batch->changes.length / sizeof *changes; i++) {
        weir_blob_release(changes[i].body);
    }
    weir_buffer_clear(&batch->changes);
    weir_buffer_clear(&batch->records);
    weir_buffer_clear(&batch->removed_messages);
    weir_buffer_clear(&batch->removed_bodies);
    batch->size = 0;
}

void weir_batch_free(weir_batch *batch) {
    weir_batch_clear(batch);
    weir_buffer_free(&batch->changes);
    weir_buffer_free(&batch->records);
    weir_buffer_free(&batch->removed_messages);
    weir_buffer_free(&batch->removed_bodies);
}
