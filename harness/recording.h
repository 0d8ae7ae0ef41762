/* What reached a tested node's terminals. The node's threads add to it, and the test's takes. */
#ifndef WEIR_HARNESS_RECORDING_H
#define WEIR_HARNESS_RECORDING_H

#include <pthread.h>
#include <weir/harness.h>

typedef struct output_batch {
    weir_buffer outputs; /* of weir_harness_output */
    weir_buffer terminals;
    weir_arena bodies;
    weir_error error;
} output_batch;

typedef struct recording {
    weir_node_type recorder; /* a node of this type has the name of the terminal that it records */
    pthread_mutex_t lock;
    output_batch arriving;
    output_batch taken;
} recording;

void recording_init(recording *self);
void recording_destroy(recording *self);

/* All since the last call, whose result ends. */
weir_harness_result recording_take(recording *self);

#endif
