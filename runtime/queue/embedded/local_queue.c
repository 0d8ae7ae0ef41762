#include "queue/embedded/local_queue.h"

#include "queue/embedded/id_index.h"

#include <utlist.h>

enum {
    READING = WEIR_MQOO_INPUT_SHARED | WEIR_MQOO_BROWSE
};

static bool id_matches(const weir_id *actual, const weir_id *wanted) {
    return weir_id_is_zero(wanted) || weir_id_equal(actual, wanted);
}

bool entry_has_ids(const queue_entry *entry, const weir_get_options *options) {
    return id_matches(&entry->by[BY_MSG_ID].id, &options->msg_id) &&
           id_matches(&entry->by[BY_CORREL_ID].id, &options->correl_id);
}

void queue_add(local_queue *queue, queue_entry *entry) {
    queue_entry *before = NULL;
    for (int rank = entry_rank(entry); rank >= 0 && !before; rank--) {
        before = queue->last_of_rank[rank];
    }
    queue_entry **link = before ? &before->next : &queue->first;
    entry->queue = queue;
    entry->prev = before;
    entry->next = *link;
    *link = entry;
    if (entry->next) {
        entry->next->prev = entry;
    }
    queue->last_of_rank[entry_rank(entry)] = entry;
    queue->count++;
    id_indexes_add(entry);
}

void queue_wake_putters(local_queue *queue) {
    if (queue->writers_awaiting_room == 0 || queue_depth(queue) >= queue->definition.max_depth) {
        return;
    }
    for (queue_handle *handle = queue->writers; handle; handle = handle->next_writer) {
        if (handle->awaiting_room) {
            handle->awaiting_room = false;
            handle->waiter->wake(handle->waiter);
        }
    }
    queue->writers_awaiting_room = 0;
}

void queue_await_room(queue_handle *handle) {
    handle->queue->writers_awaiting_room += !handle->awaiting_room;
    handle->awaiting_room = true;
}

void queue_unlink(queue_entry *entry) {
    local_queue *queue = entry->queue;
    queue_entry *before = entry->prev;
    for (queue_handle *handle = queue->readers; handle; handle = handle->next_reader) {
        if (handle->frontier == entry) {
            handle->frontier = before;
        }
        if (handle->browsed == entry) {
            handle->browsed = before;
        }
    }
    id_indexes_remove(entry);

    int rank = entry_rank(entry);
    if (queue->last_of_rank[rank] == entry) {
        queue->last_of_rank[rank] = before && entry_rank(before) == rank ? before : NULL;
    }
    *(before ? &before->next : &queue->first) = entry->next;
    if (entry->next) {
        entry->next->prev = before;
    }
    queue->count--;
    queue->held -= entry->state == ENTRY_HELD;
    queue_wake_putters(queue);
}

void queue_hold(queue_entry *entry) {
    entry->state = ENTRY_HELD;
    entry->queue->held++;
    queue_wake_putters(entry->queue);
}

static void wake_getter(queue_handle *handle) {
    handle->awaited = NULL;
    handle->waiter->wake(handle->waiter);
}

static bool takes_any_message(const queue_handle *handle) {
    return !is_browse(handle->awaited) && !asks_for_id(handle->awaited) &&
           handle->condition_count == 0 && handle->last_id_seen == INT64_MAX;
}

/* Of the getters that would take any message, one is enough. */
void queue_offer(queue_entry *entry) {
    local_queue *queue = entry->queue;
    queue->held -= entry->state == ENTRY_HELD;
    entry->state = ENTRY_AVAILABLE;

    bool taker_woken = false;
    for (queue_handle *handle = queue->readers; handle; handle = handle->next_reader) {
        if (handle->frontier && handle->frontier->order >= entry->order) {
            handle->frontier = entry->prev;
        }
        if (!handle->awaited || !entry_has_ids(entry, handle->awaited)) {
            continue;
        }
        bool is_taker = takes_any_message(handle);
        if (!is_taker || !taker_woken) {
            taker_woken |= is_taker;
            wake_getter(handle);
        }
    }
}

void queue_wake_getters(local_queue *queue) {
    for (queue_handle *handle = queue->readers; handle; handle = handle->next_reader) {
        if (handle->awaited) {
            wake_getter(handle);
        }
    }
}

void queue_attach(queue_handle *handle) {
    if (handle->options & READING) {
        DL_APPEND2(handle->queue->readers, handle, prev_reader, next_reader);
    }
    if (handle->options & WEIR_MQOO_OUTPUT) {
        DL_APPEND2(handle->queue->writers, handle, prev_writer, next_writer);
    }
}

void queue_detach(queue_handle *handle) {
    if (handle->options & READING) {
        DL_DELETE2(handle->queue->readers, handle, prev_reader, next_reader);
    }
    if (handle->options & WEIR_MQOO_OUTPUT) {
        DL_DELETE2(handle->queue->writers, handle, prev_writer, next_writer);
        handle->queue->writers_awaiting_room -= handle->awaiting_room;
    }
}
