#include "queue/embedded/unit.h"

#include "queue/embedded/cache.h"
#include "queue/embedded/expiry.h"
#include "queue/embedded/hold.h"
#include "queue/embedded/rows.h"
#include "queue/embedded/writer.h"

enum {
    MOST_OPERATIONS = 1000000,
    MOST_UNIT_BYTES = 1024 * 1024 * 1024,
    MOST_UNSTORED_BYTES = 32 * 1024 * 1024, /* past this, non-persistent messages go to disk too */
    BODIES_REMEMBERED = 8,
};

/* A put or a get in a unit of work. */
typedef struct operation {
    queue_entry *entry;
    weir_blob *body; /* kept for the latest few, to recognise it when it is put again */
    uint64_t body_checksum;
    size_t origin; /* the first operation with this body; its own index if none is earlier */
    size_t size;   /* the bytes that a put adds */
    group_position progress; /* where a get leaves its group, for readers that resume; or 0 */
    bool cancels;            /* it is the get of an earlier put in this unit */

    /* Worked out during the commit, for an origin: the stored body and who else will refer to it */
    int64_t body_id;
    int64_t heirs;
    bool shares_body;
} operation;

static operation *operation_at(const embedded_session *session, size_t index) {
    return (operation *)session->operations.data + index;
}

bool unit_reserve(embedded_session *session, size_t put_size, weir_error *error) {
    if (session->base.unit_size >= MOST_OPERATIONS ||
        session->unit_bytes + put_size > MOST_UNIT_BYTES) {
        return weir_fail_reason(error, WEIR_MQRC_SYNCPOINT_LIMIT_REACHED,
                                "one unit of work can hold %d messages and 1 GiB", MOST_OPERATIONS);
    }
    return weir_buffer_make_room(&session->operations, sizeof(operation), error) != NULL;
}

static size_t find_origin(const embedded_session *session, const weir_blob *body) {
    size_t size = session->base.unit_size;
    for (size_t back = 1; body && back <= size && back <= BODIES_REMEMBERED; back++) {
        const operation *earlier = operation_at(session, size - back);
        if (earlier->body == body) {
            return earlier->origin;
        }
    }
    return size;
}

bool unit_knows_body(const embedded_session *session, const weir_blob *body) {
    return find_origin(session, body) < session->base.unit_size;
}

uint64_t unit_checksum_of(const embedded_session *session, const weir_blob *body) {
    size_t origin = find_origin(session, body);
    return origin < session->base.unit_size ? operation_at(session, origin)->body_checksum
                                            : weir_checksum(weir_blob_span(body));
}

static void forget_body(operation *old) {
    weir_blob_release(old->body);
    old->body = NULL;
}

void unit_record(embedded_session *session, queue_entry *entry, size_t put_size,
                 group_position progress) {
    size_t index = session->base.unit_size;
    weir_blob *body = entry->content->body;
    bool is_get = entry->state == ENTRY_HELD;
    *operation_at(session, index) = (operation){
        .entry = entry,
        .body = weir_blob_retain(body),
        .body_checksum = entry->content->body_checksum,
        .origin = is_get ? index : find_origin(session, body),
        .size = put_size,
        .progress = progress,
        .cancels = entry->state == ENTRY_CANCELLED,
    };
    if (index >= BODIES_REMEMBERED) {
        forget_body(operation_at(session, index - BODIES_REMEMBERED));
    }
    session->base.unit_size++;
    session->operations.length += sizeof(operation);
    session->unit_bytes += put_size;
    session->unit_gets += is_get;
}

typedef struct state_change {
    weir_savepoint since;
    queue_handle *handle; /* NULL once it is closed */
    group_state *state;
    group_state before;
} state_change;

static void set_state(queue_handle *handle, group_state *state, const group_state *next) {
    if (state == &handle->getting) {
        queue_set_getting(handle, next);
    } else {
        *state = *next;
    }
}

/* A message in no group, after another such, changes nothing that a rollback must restore. */
bool unit_change_state(queue_handle *handle, weir_savepoint since, group_state *state,
                       const group_state *next, weir_error *error) {
    embedded_session *session = session_of(handle);
    if (state->next != 0 || next->next != 0) {
        state_change change = {since, handle, state, *state};
        weir_buffer_append(&session->state_changes, &change, sizeof change);
        if (session->state_changes.failed) {
            session->state_changes.failed = false;
            return weir_fail_memory(error);
        }
    }
    set_state(handle, state, next);
    return true;
}

void unit_forget_handle(embedded_session *session, const queue_handle *handle) {
    state_change *changes = (state_change *)session->state_changes.data;
    for (size_t i = 0; i < session->state_changes.length / sizeof *changes; i++) {
        if (changes[i].handle == handle) {
            changes[i].handle = NULL;
        }
    }
}

static void end_state_changes(embedded_session *session, weir_savepoint since, bool undo) {
    const state_change *changes = (const state_change *)session->state_changes.data;
    size_t count = session->state_changes.length / sizeof *changes;
    for (; count > 0 && changes[count - 1].since >= since; count--) {
        const state_change *change = &changes[count - 1];
        if (undo && change->handle) {
            set_state(change->handle, change->state, &change->before);
        }
    }
    session->state_changes.length = count * sizeof *changes;
}

static void truncate_unit(embedded_session *session, weir_savepoint since) {
    for (size_t i = since; i < session->base.unit_size; i++) {
        session->unit_bytes -= operation_at(session, i)->size;
        forget_body(operation_at(session, i));
    }
    session->base.unit_size = since;
    session->operations.length = since * sizeof(operation);
}

/* Decides whether a put is stored, and whether it can take its body's row from its origin. That
 * needs the origin in the same commit, or the row might be gone, or not flagged as shared. */
static void plan_put(embedded_session *session, size_t index, weir_savepoint since) {
    embedded_manager *manager = session->manager;
    operation *put = operation_at(session, index);
    size_t size = put->entry->content->size;
    put->entry->stored =
        put->entry->persistent || manager->unstored_bytes + size > MOST_UNSTORED_BYTES;
    if (!put->entry->stored) {
        manager->unstored_bytes += size;
        return;
    }
    operation *origin = operation_at(session, put->origin);
    if (put->origin >= since && put->origin != index && origin->entry->stored) {
        origin->heirs++;
    } else {
        put->origin = index;
    }
}

static void commit_get(embedded_session *session, operation *get) {
    const group_member *member = get->entry->member;
    if (member && (get->progress != 0 || member == group_resumption(member->group))) {
        rows_set_progress(session->manager, get->entry->queue, member->group, get->progress);
        queue_announce_progress(member->group);
    }
    if (get->entry->stored) {
        get->body_id = get->entry->body_id;
        get->shares_body = rows_remove(session->manager, get->entry, get->heirs);
    }
    manager_forget(session->manager, get->entry);
    session->unit_gets--;
}

static void offer(embedded_manager *manager, queue_entry *entry) {
    queue_offer(entry);
    if (entry->queue->deleted) {
        manager_discard(manager, entry);
    } else {
        expiry_add(manager, entry);
    }
}

static void commit_put(embedded_session *session, operation *put) {
    embedded_manager *manager = session->manager;
    queue_entry *entry = put->entry;
    if (entry->stored) {
        operation *origin = operation_at(session, put->origin);
        if (origin == put) {
            rows_add_body(manager, entry, put->heirs);
            put->body_id = entry->body_id;
            put->shares_body = entry->shares_body;
        }
        entry->body_id = origin->body_id;
        entry->shares_body = origin->shares_body;
        rows_add(manager, entry);
        cache_add(manager, entry->content, manager->open_batch);
        if (entry->is_request) {
            hold_for_reply(session, entry->queue);
        }
    }
    offer(manager, entry);
}

void unit_apply(embedded_session *session, weir_savepoint since) {
    if (session->unit_gets > 0) {
        hold_release(session->manager);
    }
    for (size_t i = since; i < session->base.unit_size; i++) {
        if (operation_at(session, i)->entry->state == ENTRY_UNCOMMITTED) {
            plan_put(session, i, since);
        }
    }
    for (size_t i = since; i < session->base.unit_size; i++) {
        operation *next = operation_at(session, i);
        if (next->cancels) {
            continue; /* the entry ends with its put */
        }
        if (next->entry->state == ENTRY_HELD) {
            commit_get(session, next);
        } else if (next->entry->state == ENTRY_CANCELLED) {
            manager_forget(session->manager, next->entry);
        } else {
            commit_put(session, next);
        }
    }
    end_state_changes(session, since, false);
    truncate_unit(session, since);
    cache_trim(session->manager);
    writer_notify(session->manager);
}

bool unit_commit(embedded_session *session, weir_savepoint since, weir_error *error) {
    if (!writer_admit(session->manager, error)) {
        unit_rollback(session, since, WEIR_BACKOUT_UNCOUNTED);
        return false;
    }
    unit_apply(session, since);
    return manager_check(session->manager, error);
}

static void undo_get(embedded_session *session, queue_entry *entry, weir_backout backout) {
    if (backout == WEIR_BACKOUT_COUNTED && entry->hiding == NOT_HIDDEN &&
        entry->backouts < INT32_MAX) {
        entry->backouts++;
        if (entry->stored) {
            weir_batch_set_backouts(&session->manager->batch, entry_id(entry), entry->backouts);
        }
    }
    offer(session->manager, entry);
    session->unit_gets--;
}

void unit_rollback(embedded_session *session, weir_savepoint since, weir_backout backout) {
    for (size_t i = since; i < session->base.unit_size; i++) {
        if (operation_at(session, i)->cancels) {
            queue_reinstate(operation_at(session, i)->entry);
        }
    }
    for (size_t i = since; i < session->base.unit_size; i++) {
        queue_entry *entry = operation_at(session, i)->entry;
        if (operation_at(session, i)->cancels) {
            continue;
        }
        if (entry->state == ENTRY_HELD) {
            undo_get(session, entry, backout);
        } else {
            manager_forget(session->manager, entry);
        }
    }
    end_state_changes(session, since, true);
    truncate_unit(session, since);
    writer_notify(session->manager);
}

void unit_free(embedded_session *session) {
    weir_buffer_free(&session->operations);
    weir_buffer_free(&session->state_changes);
    weir_buffer_free(&session->scratch);
}
