/* Finds a queue's entries by MsgId, CorrelId or GroupId, in order of delivery, at a cost that does
 * not grow with its depth. An index is built when it is first used, so other queues do not pay for
 * one. Everything here needs the manager's lock. */
#ifndef WEIR_EMBEDDED_ID_INDEX_H
#define WEIR_EMBEDDED_ID_INDEX_H

#include "queue/embedded/local_queue.h"

const weir_id *id_of_kind(const queue_entry *entry, id_kind kind);

bool id_index_build(local_queue *queue, id_kind kind, weir_error *error);

queue_entry *id_index_first(const local_queue *queue, id_kind kind, const weir_id *id);

/* The next entry with the same id. */
queue_entry *id_index_next(queue_entry *entry, id_kind kind);

/* For an entry that has just been linked into its queue, or is about to be unlinked. */
void id_indexes_add(queue_entry *entry);
void id_indexes_remove(queue_entry *entry);

void id_indexes_free(local_queue *queue);

#endif
