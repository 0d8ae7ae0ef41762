/* What the MQI benchmarks share. Any failure ends the program. */
#ifndef WEIR_BENCH_MQI_CLIENT_H
#define WEIR_BENCH_MQI_CLIENT_H

#include "../timing.h"

#include <cmqc.h>

enum {
    MOST_ROUNDS = 99
};

typedef struct client {
    MQHCONN connection;
    MQHOBJ queue;
} client;

client client_open(const char *queue);
void client_close(client *self);

void client_put(const client *self, MQMD *md, MQLONG options, const void *body, MQLONG length);

/* A message must be there, with that length. */
void client_get(const client *self, MQMD *md, MQLONG options, MQLONG match, void *body,
                MQLONG length);

long client_depth(const client *self);

void client_commit(const client *self);
void client_back_out(const client *self);

void measure_selection(int rounds);

/* Moves every message from IN to OUT, each in a unit of work of its own. */
void relay(void);

#endif
