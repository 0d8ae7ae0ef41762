/* Adding a finished message to a queue, within the limits of the queue and the disk. */
#ifndef WEIR_EMBEDDED_ENQUEUE_H
#define WEIR_EMBEDDED_ENQUEUE_H

#include "queue/embedded/manager.h"

/* A message whose descriptor is complete. */
typedef struct outgoing {
    weir_envelope envelope;
    uint64_t body_checksum;
    int64_t delay;
    bool past_depth;
} outgoing;

/* Adds it to the queue and to the session's unit of work. */
bool enqueue(embedded_session *session, local_queue *queue, const outgoing *message,
             weir_error *error);

/* Whether the disk has room for notes of that many bytes. */
bool check_disk_for_notes(embedded_session *session, size_t size, weir_error *error);

/* What is written goes to the store's log first and to its file later, so it counts twice. */
static inline int64_t disk_needed_for(size_t bytes) {
    return 2 * (int64_t)bytes;
}

#endif
