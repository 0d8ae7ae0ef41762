/* Keeps a deep queue small in memory. Neighbouring entries that nothing is using are packed into a
 * fold, a few bytes each, which stands in the queue in their place with the order of the last.
 * Whatever walks the queue unfolds it on arrival. Counts and depths are not affected.
 *
 * Entries of groups and of node state are never folded, nor those of a queue that is searched by
 * MsgId or CorrelId, since indexes point to them. */
#ifndef WEIR_EMBEDDED_FOLDS_H
#define WEIR_EMBEDDED_FOLDS_H

#include "queue/embedded/manager.h"

/* Folds the entry in with what is before it, if it can. Both may then have been freed. */
void fold_if_unused(embedded_manager *manager, queue_entry *entry);

/* If `*entry` is a fold, restores its entries and gives the first. The fold itself becomes the
 * last, so what points to it keeps its place. Changes nothing if memory runs out. */
bool unfold(embedded_manager *manager, queue_entry **entry, weir_error *error);
bool unfold_all(embedded_manager *manager, const local_queue *queue, weir_error *error);

/* For work that cannot be refused: a lack of memory fails the queue manager. */
bool unfold_or_fail(embedded_manager *manager, queue_entry **entry);

/* Frees an entry or a fold, as its whole queue is freed. */
void free_entry_or_fold(queue_entry *entry);

#endif
