/* Taking batches to disk: by a session that waits for one, or else by a thread of their own. */
#ifndef WEIR_EMBEDDED_WRITER_H
#define WEIR_EMBEDDED_WRITER_H

#include "queue/embedded/manager.h"

bool writer_start(embedded_manager *manager, weir_error *error);

/* Writes the last batch and ends the thread. Takes the lock itself. */
void writer_stop(embedded_manager *manager);

/* Call after adding to the batch. */
void writer_notify(embedded_manager *manager);

/* Releases the lock while it waits for the batch to have room. */
bool writer_admit(embedded_manager *manager, weir_error *error);

/* Waits until every commit so far is on disk. Takes the lock itself. */
bool writer_sync(const embedded_session *session, weir_error *error);

/* The same without waiting, and with the lock held. Gives the batch by whose end the receipt is
 * done. */
int64_t writer_add_receipt(embedded_manager *manager, weir_receipt *receipt);

/* Returns once the batch is on disk, or the store has failed. */
void writer_await(embedded_manager *manager, int64_t batch);

/* Tells all who wait for the disk that a batch is there, or that the store has failed. */
void writer_announce(embedded_manager *manager);

#endif
