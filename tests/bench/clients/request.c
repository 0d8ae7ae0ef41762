/* Microseconds from sending a request, with its confirmation, to having the reply in hand. */
#include "messaging.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct responder {
    const messaging *system;
    long count;
} responder;

/* A request is removed only once its reply is safe. */
static void *respond(void *argument) {
    const responder *self = argument;
    const messaging *system = self->system;
    endpoint *requests = system->open("REQUESTS", RECEIVER);
    endpoint *replies = system->open("REPLIES", SENDER);
    for (long i = 0; i < self->count; i++) {
        system->put(replies, system->get_in_unit(requests));
        system->commit(requests);
    }
    system->close(replies);
    system->close(requests);
    return NULL;
}

void measure_requests(const messaging *system, long count, bool needs_responder) {
    pthread_t thread;
    responder other_end = {system, needs_responder ? count : 0};
    require(pthread_create(&thread, NULL, respond, &other_end) == 0, "no thread");
    endpoint *requests = system->open("REQUESTS", SENDER);
    endpoint *replies = system->open("REPLIES", RECEIVER);
    double *times = allocate_zeros(count, sizeof *times);
    for (long i = 0; i < count; i++) {
        double start = seconds();
        system->put(requests, i);
        require(system->get_in_unit(replies) == i, "the reply is to another request");
        times[i] = (seconds() - start) * 1e6;
        system->commit(replies);
    }
    pthread_join(thread, NULL);
    system->close(replies);
    system->close(requests);
    printf("%.0f %.0f\n", percentile(times, count, 50), percentile(times, count, 99));
    free(times);
}
