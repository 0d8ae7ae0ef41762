/* An entry's rows in the store. */
#ifndef WEIR_EMBEDDED_ROWS_H
#define WEIR_EMBEDDED_ROWS_H

#include "queue/embedded/manager.h"

/* Adds the entry's row to the batch. Its body_id and shares_body are set. */
void rows_add(embedded_manager *manager, queue_entry *entry);

/* Adds a row for the entry's body, which `heirs` more messages will refer to. */
void rows_add_body(embedded_manager *manager, queue_entry *entry, int64_t heirs);

/* Removes a stored entry's row, and its body's unless `heirs` or others refer to it. Returns
 * whether the heirs share the body. */
bool rows_remove(embedded_manager *manager, const queue_entry *entry, int64_t heirs);

void rows_set_progress(embedded_manager *manager, const local_queue *queue, message_group *group,
                       group_position next);

/* Counts a recovered row that shares its body. */
void rows_count_shared(embedded_manager *manager, int64_t body_id);
void rows_free_shared(embedded_manager *manager);

#endif
