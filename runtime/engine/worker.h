/* A thread that carries messages from one input through its flow, and the engine that owns it. */
#ifndef WEIR_ENGINE_WORKER_H
#define WEIR_ENGINE_WORKER_H

#include "engine/graph.h"

#include <pthread.h>
#include <stdatomic.h>
#include <weir/host/engine.h>
#include <weir/host/workspace.h>

typedef struct worker worker;

/* A node as one worker sees it. */
struct weir_context {
    worker *worker;
    const flow_node *node;
    void *state;
    struct open_queue *queues;
    struct open_queue *latest_queue;
};

/* Why a worker would be asleep. */
typedef enum worker_wait {
    WAIT_FOR_INPUT,
    WAIT_IN_FLOW,  /* a node wants something, such as a reply */
    WAIT_TO_RETRY, /* for a time */
    WAIT_ON_FAULT, /* for as long as it takes */
} worker_wait;

struct worker {
    weir_waiter waiter;
    weir_engine *engine;
    const weir_flow *flow;
    const flow_node *input;
    weir_context *contexts; /* by node index */
    weir_session *session;
    weir_workspace *workspace;
    weir_interpreter *interpreter;
    pthread_t thread;
    bool started;

    /* The message in flight. */
    weir_buffer messages;  /* all that the input took, as weir_message pointers */
    weir_message *message; /* the one of them that is on its way */
    weir_intake intake;
    const weir_error *caught;
    int depth;
    bool failed_downstream; /* the error on its way up is not the current node's own */
    bool abandoning;        /* that error is one that only the input may handle */

    worker_wait reason;
    const weir_error *fault; /* while the reason is WAIT_ON_FAULT */

    /* Guarded by the engine's lock; `stopping` may be read without it. */
    pthread_cond_t signal;
    bool woken;
    bool resting;
    atomic_bool stopping;
    int64_t stop_deadline;
};

struct weir_engine {
    weir_engine_options options;
    pthread_mutex_t lock;
    worker *workers;
    size_t worker_count;
    size_t resting_count;
};

/* worker.c */
bool worker_open(worker *self, weir_error *error);
bool worker_start(worker *self, weir_error *error);
void worker_ask_to_stop(worker *self, int64_t deadline);
void worker_close(worker *self);

/* delivery.c: takes one message from the input and sees it committed, returned or set aside. */
bool deliver_next(worker *self, weir_error *error);

/* propagate.c: propagates with `caught` as the branch's error. */
bool propagate_caught(weir_context *context, int terminal, weir_message *message,
                      const weir_error *caught, weir_error *error);

/* context.c */
void context_log_error(const weir_context *context, weir_log_level level, const char *outcome,
                       const weir_error *error);

/* open_queues.c */
void context_close_queues(weir_context *context);

#endif
