/* How much of a queue a handle's searches have ruled out, so that messages which it cannot take,
 * such as those of incomplete groups, are passed once and not at every get. All zeros is a frontier
 * that rules out nothing. Everything here needs the manager's lock. */
#ifndef WEIR_EMBEDDED_FRONTIER_H
#define WEIR_EMBEDDED_FRONTIER_H

#include "queue/embedded/entry.h"

#include <weir/buffer.h>

/* All that a get's options say about which message it wants. Zeros ask for nothing. */
typedef struct search_criteria {
    int64_t rules;
    int64_t position;
    int64_t token;
    weir_id ids[ID_KINDS];
} search_criteria;

typedef struct search_frontier {
    search_criteria criteria;
    int64_t after;        /* it says nothing of entries up to this order */
    queue_entry *last;    /* nothing up to here is wanted, except perhaps the revisits; or NULL */
    weir_buffer revisits; /* a binary heap of entries, the earliest first */
} search_frontier;

/* Readies it for a search of the entries beyond an order, keeping what still holds. */
void frontier_aim(search_frontier *frontier, const search_criteria *criteria, int64_t after);

/* For an entry that may have become wanted. `queue_length` bounds how many are remembered. */
void frontier_revisit(search_frontier *frontier, queue_entry *entry, int64_t queue_length);

/* The earliest entry to look at again, or NULL. It stays until it is dismissed. */
queue_entry *frontier_first_revisit(search_frontier *frontier);
void frontier_dismiss_revisit(search_frontier *frontier);

/* Forgets what was ruled out, and frees its memory. */
void frontier_reset(search_frontier *frontier);

#endif
