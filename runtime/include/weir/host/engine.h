/* Running flows: a worker thread for each instance of each input. */
#ifndef WEIR_HOST_ENGINE_H
#define WEIR_HOST_ENGINE_H

#include <weir/host/flow.h>
#include <weir/host/queue_manager.h>

typedef struct weir_engine weir_engine;

/* All borrowed until the engine stops. */
typedef struct weir_engine_options {
    const weir_flow *const *flows;
    size_t flow_count;
    weir_language *language;
    weir_queue_manager *queues;
    const weir_clock *clock;
    const weir_log *log;
    weir_waiter *on_rest; /* woken whenever the last busy worker comes to rest; may be NULL */
} weir_engine_options;

WEIR_API weir_engine *weir_engine_start(const weir_engine_options *options, weir_error *error);

typedef enum weir_engine_state {
    WEIR_ENGINE_BUSY,
    WEIR_ENGINE_IDLE,    /* every worker is waiting for a message, and there is none */
    WEIR_ENGINE_BLOCKED, /* none is busy, but one is held up by a fault, with no end in sight */
} weir_engine_state;

/* If blocked, `cause` says why. */
WEIR_API weir_engine_state weir_engine_inspect(weir_engine *engine, weir_error *cause);

/* Finishes the messages in flight, and frees the engine. A message that is held up by a fault, or
 * is still waiting after three seconds, is rolled back without counting as an attempt. */
WEIR_API void weir_engine_stop(weir_engine *engine);

#endif
