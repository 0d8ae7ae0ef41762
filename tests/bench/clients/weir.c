/* Weir, through the MQI. */
#include "../mqi/client.h"
#include "messaging.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PATIENCE = 60,     /* seconds */
    POLL_PAUSE = 2000, /* microseconds */
};

struct endpoint {
    client client;
};

static endpoint *open_queue(const char *queue, endpoint_role role) {
    (void)role;
    endpoint *self = allocate_zeros(1, sizeof *self);
    self->client = client_open(queue);
    return self;
}

static void close_queue(endpoint *self) {
    client_close(&self->client);
    free(self);
}

static void put_with(const endpoint *self, long number, MQLONG options) {
    MQMD md = {MQMD_DEFAULT};
    md.Persistence = MQPER_PERSISTENT;
    md.MsgType = MQMT_REQUEST;
    memcpy(md.ReplyToQ, "REPLIES", sizeof "REPLIES");
    client_put(&self->client, &md, options, make_body(number), BODY_SIZE);
}

static long get_with(const endpoint *self, MQLONG options) {
    char body[BODY_SIZE];
    MQMD md = {MQMD_DEFAULT};
    client_get(&self->client, &md, options | MQGMO_WAIT, MQMO_NONE, body, BODY_SIZE);
    require(md.Persistence == MQPER_PERSISTENT, "a message is not persistent");
    return number_in_body(body, BODY_SIZE);
}

static void put(endpoint *self, long number) {
    put_with(self, number, MQPMO_NO_SYNCPOINT);
}

static long get(endpoint *self) {
    return get_with(self, MQGMO_NO_SYNCPOINT);
}

static void put_in_unit(endpoint *self, long number) {
    put_with(self, number, MQPMO_SYNCPOINT);
}

static long get_in_unit(endpoint *self) {
    return get_with(self, MQGMO_SYNCPOINT);
}

static void commit(endpoint *self) {
    client_commit(&self->client);
}

const messaging weir_messaging = {
    .open = open_queue,
    .close = close_queue,
    .put = put,
    .get = get,
    .put_in_unit = put_in_unit,
    .get_in_unit = get_in_unit,
    .commit = commit,
};

/* Says that it is watching, and then gives the monotonic time at which a flow had moved all to OUT.
 * An answer waits for the disk, like all that Weir shows. */
void measure_weir_drain(long count) {
    client out = client_open("OUT");
    puts("watching");
    fflush(stdout);
    double start = seconds();
    while (client_depth(&out) < count) {
        require(seconds() - start < PATIENCE, "the flow has not moved them all");
        usleep(POLL_PAUSE);
    }
    printf("%.6f\n", seconds());
    client_close(&out);
}
