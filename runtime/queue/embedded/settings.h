/* The store's named values: the queue manager's own name, the message ids that have been used, and
 * the notes of its host. */
#ifndef WEIR_EMBEDDED_SETTINGS_H
#define WEIR_EMBEDDED_SETTINGS_H

#include "queue/embedded/manager.h"

/* Reads the name, and changes it if the options give another. */
bool settings_recover_name(embedded_manager *manager, weir_error *error);

/* Finds the highest id that any message may have had. */
bool settings_recover_message_ids(embedded_manager *manager, weir_error *error);

/* With the lock held. An id is in its message's token, so none is given twice, even after a
 * restart. */
int64_t settings_next_message_id(embedded_manager *manager);

/* Before a clean stop: gives back the ids that were reserved and not used. Takes the lock.
 */
void settings_release_message_ids(embedded_manager *manager);

#endif
