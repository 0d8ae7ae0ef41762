#include "client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static _Thread_local MQLONG completion;
static _Thread_local MQLONG reason;

void give_up(const char *why) {
    fprintf(stderr, "mqi_bench: %s (the last reason was %d)\n", why, reason);
    exit(EXIT_FAILURE);
}

double seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *figures, int count) {
    qsort(figures, count, sizeof *figures, compare);
    return (figures[count / 2] + figures[(count - 1) / 2]) / 2;
}

client client_open(const char *queue) {
    client self;
    MQCNO cno = {MQCNO_DEFAULT};
    cno.Options = MQCNO_HANDLE_SHARE_BLOCK;
    MQCONNX((MQCHAR48){""}, &cno, &self.connection, &completion, &reason);
    require(completion == MQCC_OK, "MQCONNX failed");
    MQOD od = {MQOD_DEFAULT};
    snprintf(od.ObjectName, sizeof od.ObjectName, "%s", queue);
    MQOPEN(self.connection, &od, MQOO_INPUT_SHARED | MQOO_OUTPUT, &self.queue, &completion,
           &reason);
    require(completion == MQCC_OK, "MQOPEN failed");
    return self;
}

void client_close(client *self) {
    MQDISC(&self->connection, &completion, &reason);
    require(completion == MQCC_OK, "MQDISC failed");
}

void client_put(const client *self, MQMD *md, MQLONG options, long number, MQLONG length) {
    char body[LARGEST_BODY];
    memset(body, 'x', sizeof body);
    memcpy(body, &number, sizeof number);
    MQPMO pmo = {MQPMO_DEFAULT};
    pmo.Options = options | MQPMO_NEW_MSG_ID;
    MQPUT(self->connection, self->queue, md, &pmo, length, body, &completion, &reason);
    require(completion == MQCC_OK, "MQPUT failed");
}

long client_get(const client *self, MQMD *md, MQLONG options, MQLONG match, MQLONG length) {
    char body[LARGEST_BODY];
    MQGMO gmo = {MQGMO_DEFAULT};
    gmo.Version = MQGMO_VERSION_2;
    gmo.Options = options;
    gmo.MatchOptions = match;
    MQLONG received = 0;
    MQGET(self->connection, self->queue, md, &gmo, sizeof body, body, &received, &completion,
          &reason);
    require(completion == MQCC_OK && received == length, "MQGET failed");
    long number = 0;
    memcpy(&number, body, sizeof number);
    return number;
}

void client_commit(const client *self) {
    MQCMIT(self->connection, &completion, &reason);
    require(completion == MQCC_OK, "MQCMIT failed");
}

void client_back_out(const client *self) {
    MQBACK(self->connection, &completion, &reason);
    require(completion == MQCC_OK, "MQBACK failed");
}
