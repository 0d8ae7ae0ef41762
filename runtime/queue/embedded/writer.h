/* The thread that takes batches to disk, and the waits that depend on it. */
#ifndef WEIR_EMBEDDED_WRITER_H
#define WEIR_EMBEDDED_WRITER_H

#include "queue/embedded/manager.h"

bool writer_start(embedded_manager *manager, weir_error *error);

/* Writes the last batch and ends the thread. Takes the lock itself. */
void writer_stop(embedded_manager *manager);

/* Call after adding to the batch. */
void writer_notify(embedded_manager *manager);

/* These release the lock while they wait: for the batch to have room, and to be on disk. */
bool writer_admit(embedded_manager *manager, weir_error *error);
bool writer_sync(embedded_manager *manager, weir_error *error);

#endif
