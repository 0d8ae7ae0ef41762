/* The queues that exist, by name. */
#include "queue/embedded/catalog.h"

#include "queue/definition.h"
#include "queue/embedded/cache.h"
#include "queue/embedded/expiry.h"
#include "queue/embedded/folds.h"
#include "queue/embedded/id_index.h"
#include "queue/embedded/rows.h"

#include <stdlib.h>
#include <weir/text.h>

enum {
    MOST_TO_SUGGEST_FROM = 500 /* comparing names is slow, and holds the lock */
};

local_queue *catalog_look_up(embedded_manager *manager, const char *name) {
    local_queue *queue = NULL;
    HASH_FIND(hh, manager->queues, name, (unsigned)strlen(name), queue);
    return queue;
}

static local_queue *find(embedded_manager *manager, const char *name, weir_error *error) {
    local_queue *found = catalog_look_up(manager, name);
    if (!found) {
        weir_suggestion nearest = {.wanted = weir_span_of(name)};
        bool are_few = HASH_COUNT(manager->queues) <= MOST_TO_SUGGEST_FROM;
        for (const local_queue *each = manager->queues; are_few && each; each = each->hh.next) {
            weir_suggest(&nearest, each->definition.name);
        }
        weir_error_set_reason(error, WEIR_MQRC_UNKNOWN_OBJECT_NAME, "there is no queue '%s'%s",
                              name, nearest.hint);
    }
    return found;
}

static bool check_is_local(const embedded_manager *manager, const char *name, weir_error *error) {
    if (!name || name[0] == '\0' || strcmp(name, manager->name) == 0 ||
        strcmp(name, manager->former_name) == 0) {
        return true;
    }
    return weir_fail_reason(error, WEIR_MQRC_UNKNOWN_REMOTE_Q_MGR,
                            "there is no way to queue manager '%s' from %s", name, manager->name);
}

local_queue *catalog_resolve(embedded_manager *manager, const char *queue_manager, const char *name,
                             local_queue **opened, weir_error *error) {
    if (!check_is_local(manager, queue_manager, error) || !(*opened = find(manager, name, error))) {
        return NULL;
    }
    const weir_queue_definition *alias = &(*opened)->definition;
    if (alias->type != WEIR_MQQT_ALIAS) {
        return *opened;
    }
    local_queue *target = catalog_look_up(manager, alias->target);
    if (!target) {
        weir_error_set_reason(error, WEIR_MQRC_UNKNOWN_ALIAS_BASE_Q,
                              "%s is an alias of '%s', which does not exist", name, alias->target);
    } else if (target->definition.type != WEIR_MQQT_LOCAL) {
        weir_error_set_reason(error, WEIR_MQRC_ALIAS_BASE_Q_TYPE_ERROR,
                              "%s is an alias of %s, which is not a local queue", name,
                              alias->target);
        return NULL;
    }
    return target;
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
    return weir_allocated(queue, error);
}

static bool check_may_replace(const local_queue *queue, const weir_queue_definition *definition,
                              weir_error *error) {
    const weir_queue_definition *old = &queue->definition;
    bool changes_life =
        old->type == WEIR_MQQT_LOCAL &&
        queue_is_temporary(queue) != (definition->definition_type == WEIR_MQQDT_TEMPORARY_DYNAMIC);
    if (old->type != definition->type || changes_life) {
        return weir_fail_reason(error, WEIR_MQRC_OBJECT_ALREADY_EXISTS,
                                "%s exists, as a queue of another type", old->name);
    }
    return queue->handle_count == 0 || strcmp(old->target, definition->target) == 0 ||
           weir_fail_reason(error, WEIR_MQRC_OBJECT_IN_USE,
                            "%s is open, so its target cannot change", old->name);
}

/* An alias's handles are on its target. */
static void announce_change(embedded_manager *manager, local_queue *queue) {
    local_queue *target = catalog_look_up(manager, queue->definition.target);
    queue_wake_getters(target ? target : queue);
    queue_wake_putters(target ? target : queue);
}

/* A temporary queue is not stored. It takes a number below zero, which no start will recognise. */
static local_queue *add_new(embedded_manager *manager, const weir_queue_definition *definition,
                            weir_error *error) {
    local_queue *queue = catalog_add(manager, -1, definition, error);
    if (queue && !queue_is_temporary(queue)) {
        queue->id = ++manager->last_queue_id;
    }
    return queue;
}

bool catalog_define(embedded_manager *manager, const weir_queue_definition *definition,
                    bool replace, weir_error *error) {
    local_queue *queue = catalog_look_up(manager, definition->name);
    if (queue && !replace) {
        return true;
    }
    weir_buffer encoded = {0};
    weir_write_definition(&encoded, definition);
    bool ok = weir_definition_check(definition, error) && weir_buffer_check(&encoded, error) &&
              (queue ? check_may_replace(queue, definition, error)
                     : (queue = add_new(manager, definition, error)) != NULL);
    if (ok) {
        queue->definition = *definition;
        announce_change(manager, queue);
    }
    if (ok && !queue_is_temporary(queue)) {
        weir_batch_set_queue(&manager->batch, queue->id, weir_buffer_span(&encoded));
    }
    weir_buffer_free(&encoded);
    return ok;
}

local_queue *catalog_dead_letter_queue(embedded_manager *manager, weir_error *error) {
    weir_queue_definition definition = weir_default_queue;
    weir_span_copy(WEIR_SPAN(WEIR_DEAD_LETTER_QUEUE), definition.name, sizeof definition.name);
    local_queue *opened = NULL;
    return catalog_define(manager, &definition, false, error)
               ? catalog_resolve(manager, NULL, definition.name, &opened, error)
               : NULL;
}

static void free_queue(embedded_manager *manager, local_queue *queue) {
    for (queue_entry *entry = queue->first, *next = NULL; entry; entry = next) {
        next = entry->next;
        content_drop(manager, entry);
        free_entry_or_fold(entry);
    }
    weir_buffer_free(&queue->signposts);
    id_indexes_free(queue);
    groups_free(queue);
    free(queue);
}

void catalog_tidy(embedded_manager *manager, local_queue *queue) {
    if (queue->deleted && queue->handle_count == 0 && queue->count == 0) {
        free_queue(manager, queue);
    }
}

static void clear(embedded_manager *manager, local_queue *queue) {
    for (queue_entry *entry = queue->first; entry && unfold_or_fail(manager, &entry);) {
        queue_entry *next = entry->next;
        if (entry->state == ENTRY_AVAILABLE) {
            manager_discard(manager, entry);
        }
        entry = next;
    }
    for (message_group *group = queue->groups, *next = NULL; group; group = next) {
        next = group->hh.next;
        rows_set_progress(manager, queue, group, 0);
        group_tidy(queue, group);
    }
}

void catalog_delete(embedded_manager *manager, local_queue *queue) {
    clear(manager, queue);
    if (!queue_is_temporary(queue)) {
        weir_batch_remove_queue(&manager->batch, queue->id);
    }
    HASH_DEL(manager->queues, queue);
    queue->deleted = true;
    queue_wake_getters(queue);
    queue_wake_putters(queue);
    catalog_tidy(manager, queue);
}

bool catalog_remove(embedded_manager *manager, const char *name, weir_removal what,
                    weir_error *error) {
    expiry_sweep(manager);
    local_queue *queue = find(manager, name, error);
    if (!queue) {
        return false;
    }
    if (queue->handle_count > 0 || queue->held > 0 || queue->uncommitted > 0) {
        return weir_fail_reason(error, WEIR_MQRC_OBJECT_IN_USE,
                                "%s is open, or has messages in a unit of work", name);
    }
    if (what == WEIR_REMOVE_EMPTY_QUEUE && queue->count > 0) {
        return weir_fail_reason(error, WEIR_MQRC_Q_NOT_EMPTY, "%s has messages", name);
    }
    if (what == WEIR_REMOVE_MESSAGES) {
        clear(manager, queue);
    } else {
        catalog_delete(manager, queue);
    }
    return true;
}

static void append_status(const local_queue *queue, int64_t now, weir_buffer *statuses) {
    weir_queue_status status = {
        .definition = queue->definition,
        .depth = queue_depth(queue),
        .held = queue->held,
        .uncommitted = queue->uncommitted,
        .oldest_age = queue_oldest_age(queue, now),
    };
    for (const queue_handle *handle = queue->readers; handle; handle = handle->next_reader) {
        status.readers += (handle->options & INPUT_OPTIONS) != 0;
    }
    for (const queue_handle *handle = queue->writers; handle; handle = handle->next_writer) {
        status.writers++;
    }
    weir_buffer_append(statuses, &status, sizeof status);
}

static int compare_names(const local_queue *a, const local_queue *b) {
    return strcmp(a->definition.name, b->definition.name);
}

bool catalog_inquire(embedded_manager *manager, const char *name, weir_buffer *statuses,
                     weir_error *error) {
    int64_t now = manager_now(manager);
    expiry_sweep(manager);
    if (name) {
        const local_queue *queue = find(manager, name, error);
        if (!queue) {
            return false;
        }
        append_status(queue, now, statuses);
    } else {
        HASH_SORT(manager->queues, compare_names);
        for (const local_queue *queue = manager->queues; queue; queue = queue->hh.next) {
            append_status(queue, now, statuses);
        }
    }
    return weir_buffer_check(statuses, error);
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
