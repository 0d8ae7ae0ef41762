#include "queue/embedded/frontier.h"

enum {
    /* Past both of these, walking the queue again costs only a few steps for each revisit. */
    FEW_REVISITS = 128,
    ENTRIES_PER_REVISIT = 8,
};

static size_t revisit_count(const search_frontier *frontier) {
    return frontier->revisits.length / sizeof(queue_entry *);
}

static queue_entry **heap_of(const search_frontier *frontier) {
    return (queue_entry **)frontier->revisits.data;
}

static void unpin(queue_entry *entry) {
    entry->pins--;
    entry_tidy(entry);
}

void frontier_reset(search_frontier *frontier) {
    for (size_t i = 0; i < revisit_count(frontier); i++) {
        unpin(heap_of(frontier)[i]);
    }
    weir_buffer_free(&frontier->revisits);
    frontier->last = NULL;
}

void frontier_aim(search_frontier *frontier, const search_criteria *criteria, int64_t after) {
    if (after < frontier->after || memcmp(criteria, &frontier->criteria, sizeof *criteria) != 0) {
        frontier_reset(frontier);
        frontier->criteria = *criteria;
    }
    frontier->after = after;
}

static bool push(search_frontier *frontier, queue_entry *entry) {
    size_t slot = revisit_count(frontier);
    weir_buffer_append(&frontier->revisits, &entry, sizeof(queue_entry *));
    if (frontier->revisits.failed) {
        return false;
    }
    queue_entry **heap = heap_of(frontier);
    for (; slot > 0 && heap[(slot - 1) / 2]->order > entry->order; slot = (slot - 1) / 2) {
        heap[slot] = heap[(slot - 1) / 2];
    }
    heap[slot] = entry;
    entry->pins++;
    return true;
}

void frontier_dismiss_revisit(search_frontier *frontier) {
    frontier->revisits.length -= sizeof(queue_entry *);
    size_t count = revisit_count(frontier);
    queue_entry **heap = heap_of(frontier);
    queue_entry *dismissed = heap[0];
    size_t slot = 0;
    for (size_t child = 1; child < count; slot = child, child = 2 * slot + 1) {
        child += child + 1 < count && heap[child + 1]->order < heap[child]->order;
        if (heap[child]->order >= heap[count]->order) {
            break;
        }
        heap[slot] = heap[child];
    }
    heap[slot] = heap[count];
    unpin(dismissed);
}

queue_entry *frontier_first_revisit(search_frontier *frontier) {
    while (revisit_count(frontier) > 0) {
        queue_entry *entry = heap_of(frontier)[0];
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): each slot has a pin of its own */
        if (entry->state != ENTRY_GONE && entry->order > frontier->after) {
            return entry;
        }
        frontier_dismiss_revisit(frontier);
    }
    return NULL;
}

/* With too many to remember, the frontier goes back to before the earliest of them. */
void frontier_revisit(search_frontier *frontier, queue_entry *entry, int64_t queue_length) {
    if (!frontier->last || entry->order > frontier->last->order ||
        entry->order <= frontier->after) {
        return;
    }
    size_t count = revisit_count(frontier);
    bool has_room = count < FEW_REVISITS || (int64_t)count < queue_length / ENTRIES_PER_REVISIT;
    if (has_room && push(frontier, entry)) {
        return;
    }
    const queue_entry *earliest = frontier_first_revisit(frontier);
    queue_entry *last = (earliest && earliest->order < entry->order ? earliest : entry)->prev;
    frontier_reset(frontier);
    frontier->last = last;
}
