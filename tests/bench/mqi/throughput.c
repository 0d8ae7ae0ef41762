/* Persistent messages a second, put and then got by clients that each have a connection. A batch
 * is a unit of work; a batch of one is outside syncpoint. Each message must arrive once. */
#include "client.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_CLIENTS = 16
};

typedef struct job {
    int clients;
    int batch;
    long messages;
} job;

typedef struct worker {
    pthread_t thread;
    client client;
    int batch;
    long first;
    long count;
    _Atomic char *arrivals;
} worker;

static void *put_all(void *argument) {
    const worker *self = argument;
    MQMD md = {MQMD_DEFAULT};
    md.Persistence = MQPER_PERSISTENT;
    for (long i = 0; i < self->count; i++) {
        client_put(&self->client, &md, self->batch > 1 ? MQPMO_SYNCPOINT : MQPMO_NO_SYNCPOINT,
                   self->first + i, LARGEST_BODY);
        if (self->batch > 1 && (i + 1) % self->batch == 0) {
            client_commit(&self->client);
        }
    }
    return NULL;
}

static void *get_all(void *argument) {
    const worker *self = argument;
    MQMD md = {MQMD_DEFAULT};
    MQLONG options = self->batch > 1 ? MQGMO_SYNCPOINT : MQGMO_NO_SYNCPOINT;
    for (long i = 0; i < self->count; i++) {
        self->arrivals[client_get(&self->client, &md, options, MQMO_NONE, LARGEST_BODY)]++;
        if (self->batch > 1 && (i + 1) % self->batch == 0) {
            client_commit(&self->client);
        }
    }
    return NULL;
}

static double rate_of(void *(*work)(void *), const job *spec, _Atomic char *arrivals) {
    worker workers[MOST_CLIENTS];
    long share = spec->messages / spec->clients;
    for (int i = 0; i < spec->clients; i++) {
        workers[i] = (worker){0, client_open("FLOW"), spec->batch, i * share, share, arrivals};
    }
    double start = seconds();
    for (int i = 0; i < spec->clients; i++) {
        require(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0, "no thread");
    }
    for (int i = 0; i < spec->clients; i++) {
        pthread_join(workers[i].thread, NULL);
    }
    double elapsed = seconds() - start;
    for (int i = 0; i < spec->clients; i++) {
        client_close(&workers[i].client);
    }
    return (double)spec->messages / elapsed;
}

static void measure(const job *spec, int rounds) {
    double put_rates[MOST_ROUNDS];
    double get_rates[MOST_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        _Atomic char *arrivals = calloc(spec->messages, sizeof *arrivals);
        require(arrivals != NULL, "out of memory");
        put_rates[round] = rate_of(put_all, spec, arrivals);
        get_rates[round] = rate_of(get_all, spec, arrivals);
        for (long i = 0; i < spec->messages; i++) {
            require(arrivals[i] == 1, "a message did not arrive exactly once");
        }
        free((void *)arrivals);
    }
    printf("%7d%10d%10.0f%10.0f\n", spec->clients, spec->batch, median(put_rates, rounds),
           median(get_rates, rounds));
}

void measure_throughput(int rounds) {
    static const job jobs[] = {
        {.clients = 1, .batch = 1, .messages = 3200},
        {.clients = MOST_CLIENTS, .batch = 1, .messages = 16000},
        {.clients = 1, .batch = 100, .messages = 32000},
        {.clients = MOST_CLIENTS, .batch = 100, .messages = 64000},
    };
    printf("Persistent messages of %d bytes through the MQI, a second (median)\n", LARGEST_BODY);
    printf("%7s%10s%10s%10s\n", "clients", "batch", "MQPUT", "MQGET");
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        measure(&jobs[i], rounds);
    }
}
