/* An entry's rows in the store. A body's row is written with its first message and removed with
 * its last. Nearly every body has one message at a time, so only the others are counted here; a
 * flag on their messages' rows lets recovery count them again. */
#include "queue/embedded/rows.h"

#include "queue/embedded/cache.h"

#include <stdlib.h>

typedef struct shared_body {
    int64_t id;
    int64_t references;
    UT_hash_handle hh;
} shared_body;

static shared_body *find_or_add(embedded_manager *manager, int64_t id) {
    shared_body *body = NULL;
    HASH_FIND(hh, manager->shared_bodies, &id, sizeof id, body);
    if (body) {
        return body;
    }
    if ((body = calloc(1, sizeof *body))) {
        body->id = id;
        HASH_ADD(hh, manager->shared_bodies, id, sizeof id, body);
    }
    if (!body || !body->hh.tbl) {
        free(body);
        manager_fail_memory(manager);
        return NULL;
    }
    return body;
}

static void add_references(embedded_manager *manager, int64_t id, int64_t change) {
    shared_body *body = find_or_add(manager, id);
    if (body && (body->references += change) == 0) {
        HASH_DEL(manager->shared_bodies, body);
        free(body);
        weir_batch_remove_body(&manager->batch, id);
    }
}

void rows_add(embedded_manager *manager, queue_entry *entry) {
    weir_message_row row = {
        .id = entry_id(entry),
        .queue = entry->queue->id,
        .body = entry->body_id,
        .shared = entry->shares_body,
        .backouts = entry->backouts,
        .record = weir_blob_span(entry->content->record),
    };
    weir_batch_add_message(&manager->batch, &row);
}

void rows_add_body(embedded_manager *manager, queue_entry *entry, int64_t heirs) {
    entry->body_id = entry_id(entry);
    entry->shares_body = heirs > 0;
    weir_batch_add_body(&manager->batch, entry->body_id, entry->content->body);
    if (entry->shares_body) {
        add_references(manager, entry->body_id, 1 + heirs);
    }
}

bool rows_remove(embedded_manager *manager, const queue_entry *entry, int64_t heirs) {
    weir_batch_remove_message(&manager->batch, entry_id(entry));
    if (entry->shares_body) {
        add_references(manager, entry->body_id, heirs - 1);
    } else if (heirs > 1) {
        add_references(manager, entry->body_id, heirs);
    } else if (heirs == 0) {
        weir_batch_remove_body(&manager->batch, entry->body_id);
    }
    return entry->shares_body || heirs > 1;
}

void rows_set_progress(embedded_manager *manager, const local_queue *queue, message_group *group,
                       group_position next) {
    if (next != group->progress && !queue_is_temporary(queue)) {
        weir_span id = {(const char *)group->id.bytes, sizeof group->id};
        weir_batch_set_progress(&manager->batch, queue->id, id, next);
    }
    group->progress = next;
}

void rows_count_shared(embedded_manager *manager, int64_t body_id) {
    add_references(manager, body_id, 1);
}

void rows_free_shared(embedded_manager *manager) {
    shared_body *body = manager->shared_bodies;
    HASH_CLEAR(hh, manager->shared_bodies);
    while (body) {
        shared_body *next = body->hh.next;
        free(body);
        body = next;
    }
}
