/* A queue manager in memory, for the targets that give it commands. */
#ifndef WEIR_FUZZ_QUEUES_H
#define WEIR_FUZZ_QUEUES_H

#include "support/fuzz.h"

#include <weir/host/embedded.h>

typedef struct queues {
    weir_queue_manager *manager;
    weir_session *session; /* the target's own */
} queues;

/* It has the local queue Q. */
queues open_queues(void);
void close_queues(queues *self);

/* The definition and counts of every queue, for comparing. It is in `scratch`. */
weir_span survey_queues(const queues *self);

/* Requires that no queue is open or has uncommitted work, and that a restart changes none. */
void check_restart(queues *self);

#endif
