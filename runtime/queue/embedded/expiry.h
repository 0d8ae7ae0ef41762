/* Discarding messages when they expire, and revealing those whose delay is over. */
#ifndef WEIR_EMBEDDED_EXPIRY_H
#define WEIR_EMBEDDED_EXPIRY_H

#include "queue/embedded/manager.h"

/* Watches an entry that has become available, or stops. */
void expiry_add(embedded_manager *manager, queue_entry *entry);
void expiry_remove(embedded_manager *manager, queue_entry *entry);

/* Discards or reveals all that is due, and returns the next deadline. */
int64_t expiry_sweep(embedded_manager *manager);

#endif
