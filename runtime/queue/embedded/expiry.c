/* Available messages that expire or are delayed, in a binary heap by deadline. Every get sweeps
 * first, so none is delivered late, and the writer thread sweeps on time, so that unread queues
 * empty too. */
#include "queue/embedded/expiry.h"

#include "queue/embedded/folds.h"
#include "queue/embedded/reports.h"
#include "queue/embedded/writer.h"

static size_t heap_size(const embedded_manager *manager) {
    return manager->expiry_heap.length / sizeof(queue_entry *);
}

/* Slots count from 1, so that a slot's children are at twice it and the one after. */
static queue_entry **at(const embedded_manager *manager, size_t slot) {
    return (queue_entry **)manager->expiry_heap.data + slot - 1;
}

static void place(embedded_manager *manager, size_t slot, queue_entry *entry) {
    *at(manager, slot) = entry;
    entry->expiry_slot = (uint32_t)slot;
}

/* Moves the entry from an empty slot to where it belongs. */
static void settle(embedded_manager *manager, size_t slot, queue_entry *entry) {
    while (slot > 1 && (*at(manager, slot / 2))->deadline > entry->deadline) {
        place(manager, slot, *at(manager, slot / 2));
        slot /= 2;
    }
    for (size_t size = heap_size(manager), child; (child = slot * 2) <= size; slot = child) {
        if (child < size && (*at(manager, child + 1))->deadline < (*at(manager, child))->deadline) {
            child++;
        }
        if ((*at(manager, child))->deadline >= entry->deadline) {
            break;
        }
        place(manager, slot, *at(manager, child));
    }
    place(manager, slot, entry);
}

void expiry_add(embedded_manager *manager, queue_entry *entry) {
    if (entry->deadline == WEIR_FOREVER) {
        return;
    }
    weir_buffer_append(&manager->expiry_heap, &entry, sizeof(queue_entry *));
    if (manager->expiry_heap.failed) {
        manager_fail_memory(manager);
        return;
    }
    settle(manager, heap_size(manager), entry);
    if (entry->deadline < manager->writer_sleeps_until) {
        manager->writer_sleeps_until = entry->deadline;
        pthread_cond_signal(&manager->work);
    }
}

void expiry_remove(embedded_manager *manager, queue_entry *entry) {
    if (entry->expiry_slot == 0) {
        return;
    }
    queue_entry *last = *at(manager, heap_size(manager));
    manager->expiry_heap.length -= sizeof(queue_entry *);
    if (last != entry) {
        settle(manager, entry->expiry_slot, last);
    }
    entry->expiry_slot = 0;
}

static void reach_deadline(embedded_manager *manager, queue_entry *entry) {
    if (entry->state == ENTRY_FOLD) {
        unfold_or_fail(manager, &entry);
        return;
    }
    if (entry->hiding == HIDDEN_UNTIL_DEADLINE) {
        expiry_remove(manager, entry);
        entry->hiding = NOT_HIDDEN;
        entry->deadline = WEIR_FOREVER;
        queue_announce(entry);
        return;
    }
    if (entry->reports_expiry) {
        report_expiry(manager, entry);
    }
    manager_discard(manager, entry);
}

int64_t expiry_sweep(embedded_manager *manager) {
    if (heap_size(manager) == 0) {
        return WEIR_FOREVER;
    }
    int64_t now = manager_now(manager);
    while (heap_size(manager) > 0 && (*at(manager, 1))->deadline <= now && !manager->failed) {
        reach_deadline(manager, *at(manager, 1));
    }
    writer_notify(manager);
    return heap_size(manager) > 0 ? (*at(manager, 1))->deadline : WEIR_FOREVER;
}
