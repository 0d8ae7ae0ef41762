/* One way to call Weir and each broker, so that a job is written once. Every message is persistent,
 * has 1 KiB, and starts with its number. */
#ifndef WEIR_BENCH_MESSAGING_H
#define WEIR_BENCH_MESSAGING_H

#include "../timing.h"

enum {
    BODY_SIZE = 1024
};

/* A connection to one queue, for one thread at a time. */
typedef struct endpoint endpoint;

typedef enum endpoint_role {
    SENDER,
    RECEIVER,
} endpoint_role;

typedef struct messaging {
    endpoint *(*open)(const char *queue, endpoint_role role);
    void (*close)(endpoint *self);

    /* These return once the change is confirmed. */
    void (*put)(endpoint *self, long number);
    long (*get)(endpoint *self);

    /* These are confirmed by the next commit. */
    void (*put_in_unit)(endpoint *self, long number);
    long (*get_in_unit)(endpoint *self);
    void (*commit)(endpoint *self);
} messaging;

/* A broker's fastest way to move a backlog from IN to OUT, losing none if the mover dies. */
typedef struct mover {
    void (*fill)(long count);
    void (*move)(long count);
    void (*drain)(long count, void (*see)(long number));
} mover;

/* Weir is found by $WEIR_DATA, and a broker by $BROKER_URL. */
extern const messaging weir_messaging;
extern const messaging rabbitmq_messaging;
extern const mover rabbitmq_mover;
extern const mover nats_mover;

/* The body lasts until this thread makes another. */
const char *make_body(long number);

/* Checks the body, too. */
long number_in_body(const void *body, size_t length);

/* Each prints its figures on one line. */
void measure_put_and_get(const messaging *system, long count, int clients, int batch);
void measure_requests(const messaging *system, long count, bool needs_responder);
void measure_move(const mover *broker, long count);
void measure_weir_drain(long count);

#endif
