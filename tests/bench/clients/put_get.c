/* Messages a second, put and then got by clients that each have a connection. Each message must
 * arrive once. */
#include "messaging.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct workload {
    const messaging *system;
    int clients;
    int batch;
    long share; /* the messages of each client */
    _Atomic char *arrivals;
} workload;

typedef struct client {
    pthread_t thread;
    const workload *job;
    endpoint_role role;
    endpoint *queue;
    long first;
    double end;
} client;

static void move_one(const client *self, long number) {
    const messaging *system = self->job->system;
    bool is_alone = self->job->batch == 1;
    if (self->role == SENDER) {
        (is_alone ? system->put : system->put_in_unit)(self->queue, number);
        return;
    }
    long got = (is_alone ? system->get : system->get_in_unit)(self->queue);
    require(got >= 0 && got < self->job->share * self->job->clients, "a message was never put");
    self->job->arrivals[got]++;
}

/* It closes at once, as a broker may have sent it a message that another client is waiting for. */
static void *run_client(void *argument) {
    client *self = argument;
    const workload *job = self->job;
    for (long i = 0; i < job->share; i++) {
        move_one(self, self->first + i);
        if (job->batch > 1 && (i + 1) % job->batch == 0) {
            job->system->commit(self->queue);
        }
    }
    self->end = seconds();
    job->system->close(self->queue);
    return NULL;
}

static double rate_of(const workload *job, endpoint_role role) {
    client *clients = allocate_zeros(job->clients, sizeof *clients);
    for (int i = 0; i < job->clients; i++) {
        clients[i] = (client){.job = job, .role = role, .first = i * job->share};
        clients[i].queue = job->system->open("FLOW", role);
    }
    double start = seconds();
    double end = start;
    for (int i = 0; i < job->clients; i++) {
        require(!pthread_create(&clients[i].thread, NULL, run_client, &clients[i]), "no thread");
    }
    for (int i = 0; i < job->clients; i++) {
        pthread_join(clients[i].thread, NULL);
        end = clients[i].end > end ? clients[i].end : end;
    }
    free(clients);
    return (double)(job->share * job->clients) / (end - start);
}

void measure_put_and_get(const messaging *system, long count, int clients, int batch) {
    require(count % ((long)clients * batch) == 0, "each client must have whole batches");
    workload job = {.system = system, .clients = clients, .batch = batch, .share = count / clients};
    job.arrivals = allocate_zeros(count, sizeof *job.arrivals);
    double puts = rate_of(&job, SENDER);
    double gets = rate_of(&job, RECEIVER);
    for (long i = 0; i < count; i++) {
        require(job.arrivals[i] == 1, "a message did not arrive exactly once");
    }
    free((void *)job.arrivals);
    printf("%.0f %.0f\n", puts, gets);
}
