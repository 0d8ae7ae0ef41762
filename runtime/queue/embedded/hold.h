/* The sender of a request goes on to wait for the reply. When the request wakes a reader, its write
 * is held back for a moment, so that one sync can serve the request and the reply. Nothing shows
 * sooner for it: the request is still acknowledged only once it is on disk. */
#ifndef WEIR_EMBEDDED_HOLD_H
#define WEIR_EMBEDDED_HOLD_H

#include "queue/embedded/manager.h"

/* Call before offering a request that the session has committed. */
void hold_for_reply(embedded_session *sender, const local_queue *queue);

/* The reader has committed, or someone other than the sender is waiting for the disk. */
void hold_release(embedded_manager *manager);

/* Releases the lock while it waits for the hold to end. */
void hold_await(embedded_manager *manager);

#endif
