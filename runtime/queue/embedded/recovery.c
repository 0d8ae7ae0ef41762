#include "queue/embedded/recovery.h"

#include "queue/definition.h"
#include "queue/embedded/catalog.h"
#include "queue/embedded/expiry.h"
#include "queue/embedded/folds.h"
#include "queue/embedded/rows.h"
#include "queue/embedded/settings.h"
#include "queue/store/record.h"

#include <inttypes.h>
#include <stdlib.h>

/* Set by a clean stop, and cleared before anything is served. Without it, stored non-persistent
 * messages are left over from a crash, and may already have been delivered. */
#define KEEP_SETTING "keepNonPersistent"

typedef struct recovery {
    weir_store_visitor visitor;
    embedded_manager *manager;
    bool keep_non_persistent;
    int64_t wall_time;
    int64_t monotonic_time;
    weir_buffer queues_by_id; /* of local_queue pointers, with NULL for ids not in use */
    weir_buffer dropped;      /* of weir_message_row */
} recovery;

static bool recover_queue(weir_store_visitor *visitor, int64_t id, weir_span encoded,
                          weir_error *error) {
    recovery *state = (recovery *)visitor;
    weir_reader reader = {.rest = encoded};
    weir_queue_definition definition;
    weir_read_definition(&reader, &definition);
    if (reader.damaged || id < 1 || id > INT32_MAX) {
        return weir_fail(error, WEIR_ERROR_SYSTEM, "queue %" PRId64 " in the store is damaged", id);
    }
    local_queue *queue = catalog_add(state->manager, id, &definition, error);
    state->manager->last_queue_id = id;
    local_queue *none = NULL;
    for (size_t at = state->queues_by_id.length / sizeof(local_queue *); at <= (size_t)id; at++) {
        weir_buffer_append(&state->queues_by_id, at < (size_t)id ? &none : &queue,
                           sizeof(local_queue *));
    }
    return queue && weir_buffer_check(&state->queues_by_id, error);
}

static local_queue *queue_with_id(const recovery *state, int64_t id) {
    size_t count = state->queues_by_id.length / sizeof(local_queue *);
    return (uint64_t)id < count ? ((local_queue **)state->queues_by_id.data)[id] : NULL;
}

static bool recover_progress(weir_store_visitor *visitor, int64_t queue_id, weir_span group_id,
                             int64_t next, weir_error *error) {
    local_queue *queue = queue_with_id((recovery *)visitor, queue_id);
    weir_id id;
    if (!queue || group_id.length != sizeof id) {
        return true;
    }
    memcpy(id.bytes, group_id.data, sizeof id);
    message_group *group = weir_allocated(group_find_or_add(queue, &id), error);
    if (group) {
        group->progress = next;
    }
    return group != NULL;
}

static bool restore(const recovery *state, local_queue *queue, const weir_message_row *row,
                    const weir_record *record, weir_error *error) {
    queue_entry *entry = weir_allocated(queue_add(queue, row->id, &record->descriptor), error);
    if (!entry) {
        return false;
    }
    /* If the clock was set back, a message is as if just put, and does not wait out the step. */
    int64_t now = record->arrived_at > state->wall_time ? record->arrived_at : state->wall_time;
    int64_t wall_to_monotonic = state->monotonic_time - now;
    entry->body_id = row->body;
    entry->backouts = row->backouts;
    entry->arrival = record->arrived_at + wall_to_monotonic;
    entry->stored = true;
    entry->shares_body = row->shared;
    if (record->expires_at != 0) {
        entry->deadline = record->expires_at + wall_to_monotonic;
    }
    if (record->hidden_until != 0) {
        entry_hide(entry, record->hidden_until == WEIR_FOREVER
                              ? WEIR_FOREVER
                              : record->hidden_until + wall_to_monotonic);
    }
    queue_offer(entry);
    expiry_add(state->manager, entry);
    fold_if_unused(state->manager, entry);
    return true;
}

static bool recover_message(weir_store_visitor *visitor, const weir_message_row *row,
                            weir_error *error) {
    recovery *state = (recovery *)visitor;
    embedded_manager *manager = state->manager;
    if (row->shared) {
        rows_count_shared(manager, row->body);
    }
    local_queue *queue = queue_with_id(state, row->queue);
    weir_record record;
    bool is_intact = weir_record_is_intact(row->record) && weir_record_read(row->record, &record);
    if (is_intact && record.descriptor.persistence != WEIR_MQPER_PERSISTENT &&
        !state->keep_non_persistent) {
        weir_buffer_append(&state->dropped, row, sizeof *row);
        return weir_buffer_check(&state->dropped, error);
    }
    if (!is_intact || !queue) {
        weir_log_format(manager->options.log, WEIR_LOG_ERROR,
                        "stored message %" PRId64 " is damaged, and will not be delivered",
                        row->id);
        return true;
    }
    return restore(state, queue, row, &record, error);
}

/* Only after the scan, when all who share a body have been counted. */
static void remove_dropped(const recovery *state) {
    const weir_message_row *rows = (const weir_message_row *)state->dropped.data;
    for (size_t i = 0; i < state->dropped.length / sizeof *rows; i++) {
        queue_entry entry = {
            .order = rows[i].id, .body_id = rows[i].body, .shares_body = rows[i].shared};
        rows_remove(state->manager, &entry, 0);
    }
}

static bool recover_messages(embedded_manager *manager, weir_error *error) {
    const weir_clock *clock = manager->options.clock;
    weir_buffer keep = {0};
    bool ok = weir_store_read_setting(manager->store, KEEP_SETTING, &keep, error);
    recovery state = {
        .visitor = {.queue = recover_queue,
                    .progress = recover_progress,
                    .message = recover_message},
        .manager = manager,
        .keep_non_persistent = keep.length > 0,
        .wall_time = clock->wall(clock),
        .monotonic_time = clock->monotonic(clock),
    };
    weir_buffer_free(&keep);
    ok = ok && settings_recover_message_ids(manager, error) &&
         weir_store_scan(manager->store, &state.visitor, error);
    if (ok) {
        remove_dropped(&state);
    }
    weir_buffer_free(&state.queues_by_id);
    weir_buffer_free(&state.dropped);
    return ok && manager_check(manager, error) &&
           (!state.keep_non_persistent ||
            weir_store_write_setting(manager->store, KEEP_SETTING, "", error));
}

bool recover(embedded_manager *manager, weir_error *error) {
    weir_queue_definition dead_letters = weir_default_queue;
    weir_queue_definition model = weir_default_queue;
    weir_span_copy(WEIR_SPAN(WEIR_DEAD_LETTER_QUEUE), dead_letters.name, sizeof dead_letters.name);
    weir_span_copy(WEIR_SPAN(WEIR_DEFAULT_MODEL_QUEUE), model.name, sizeof model.name);
    model.type = WEIR_MQQT_MODEL;
    model.definition_type = WEIR_MQQDT_TEMPORARY_DYNAMIC;
    model.default_persistence = WEIR_MQPER_NOT_PERSISTENT;
    return settings_recover_name(manager, error) && recover_messages(manager, error) &&
           catalog_define(manager, &dead_letters, false, error) &&
           catalog_define(manager, &model, false, error);
}

bool preserve(embedded_manager *manager, weir_error *error) {
    bool any = false;
    for (local_queue *queue = manager->queues; queue; queue = queue->hh.next) {
        for (queue_entry *entry = queue->first; entry; entry = entry->next) {
            any |= !entry->persistent;
            if (!entry->stored) {
                rows_add_body(manager, entry, 0);
                rows_add(manager, entry);
            }
        }
    }
    return !any || (weir_store_write(manager->store, &manager->batch, error) &&
                    weir_store_write_setting(manager->store, KEEP_SETTING, "1", error));
}
