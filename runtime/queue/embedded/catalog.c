/* The queues that exist, by name. */
#include "queue/definition.h"
#include "queue/embedded/id_index.h"
#include "queue/embedded/manager.h"

#include <stdlib.h>
#include <utlist.h>
#include <weir/text.h>

static local_queue *look_up(embedded_manager *manager, const char *name) {
    local_queue *queue = NULL;
    HASH_FIND(hh, manager->queues, name, (unsigned)strlen(name), queue);
    return queue;
}

local_queue *catalog_find(embedded_manager *manager, const char *name, weir_error *error) {
    local_queue *found = look_up(manager, name);
    if (!found) {
        weir_suggestion nearest = {.wanted = weir_span_of(name)};
        for (const local_queue *queue = manager->queues; queue; queue = queue->hh.next) {
            weir_suggest(&nearest, queue->definition.name);
        }
        weir_error_set_reason(error, WEIR_MQRC_UNKNOWN_OBJECT_NAME, "there is no queue '%s'%s",
                              name, nearest.hint);
    }
    return found;
}

local_queue *catalog_add(embedded_manager *manager, int64_t id,
                         const weir_queue_definition *definition, weir_error *error) {
    local_queue *queue = calloc(1, sizeof *queue);
    if (queue) {
        queue->id = id;
        queue->definition = *definition;
        HASH_ADD(hh, manager->queues, definition.name, (unsigned)strlen(definition->name), queue);
    }
    if (queue && !queue->hh.tbl) {
        free(queue);
        queue = NULL;
    }
    if (id > manager->last_queue_id) {
        manager->last_queue_id = id;
    }
    return weir_allocated(queue, error);
}

bool catalog_define(embedded_manager *manager, const weir_queue_definition *definition,
                    bool replace, weir_error *error) {
    local_queue *queue = look_up(manager, definition->name);
    if (queue && !replace) {
        return true;
    }
    weir_buffer encoded = {0};
    weir_write_definition(&encoded, definition);
    bool ok =
        weir_definition_check(definition, error) && weir_buffer_check(&encoded, error) &&
        (queue || (queue = catalog_add(manager, manager->last_queue_id + 1, definition, error)));
    if (ok) {
        queue->definition = *definition;
        queue_wake_putters(queue);
        weir_batch_set_queue(&manager->batch, queue->id, weir_buffer_span(&encoded));
    }
    weir_buffer_free(&encoded);
    return ok;
}

static void append_status(const local_queue *queue, weir_buffer *statuses) {
    weir_queue_status status = {
        .definition = queue->definition,
        .depth = queue_depth(queue),
        .held = queue->held,
    };
    const queue_handle *handle = NULL;
    DL_COUNT2(queue->readers, handle, status.readers, next_reader);
    DL_COUNT2(queue->writers, handle, status.writers, next_writer);
    weir_buffer_append(statuses, &status, sizeof status);
}

static int compare_names(const local_queue *a, const local_queue *b) {
    return strcmp(a->definition.name, b->definition.name);
}

bool catalog_inquire(embedded_manager *manager, const char *name, weir_buffer *statuses,
                     weir_error *error) {
    expiry_sweep(manager);
    if (name) {
        const local_queue *queue = catalog_find(manager, name, error);
        if (!queue) {
            return false;
        }
        append_status(queue, statuses);
    } else {
        HASH_SORT(manager->queues, compare_names);
        for (const local_queue *queue = manager->queues; queue; queue = queue->hh.next) {
            append_status(queue, statuses);
        }
    }
    return weir_buffer_check(statuses, error);
}

static void free_queue(embedded_manager *manager, local_queue *queue) {
    for (queue_entry *entry = queue->first, *next = NULL; entry; entry = next) {
        next = entry->next;
        content_drop(manager, entry);
        free(entry);
    }
    id_indexes_free(queue);
    free(queue);
}

void catalog_free(embedded_manager *manager) {
    local_queue *queue = manager->queues;
    HASH_CLEAR(hh, manager->queues);
    while (queue) {
        local_queue *next = queue->hh.next;
        free_queue(manager, queue);
        queue = next;
    }
}
