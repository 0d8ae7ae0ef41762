#include "client.h"

#include <stdio.h>

enum {
    PATIENCE = 60000 /* milliseconds, for a get that waits */
};

static _Thread_local MQLONG completion;
static _Thread_local MQLONG reason;

static void check(const char *call) {
    if (completion != MQCC_OK) {
        char text[64];
        snprintf(text, sizeof text, "%s failed with reason %d", call, reason);
        give_up(text);
    }
}

client client_open(const char *queue) {
    client self;
    MQCNO cno = {MQCNO_DEFAULT};
    cno.Options = MQCNO_HANDLE_SHARE_BLOCK;
    MQCONNX((MQCHAR48){""}, &cno, &self.connection, &completion, &reason);
    check("MQCONNX");
    MQOD od = {MQOD_DEFAULT};
    snprintf(od.ObjectName, sizeof od.ObjectName, "%s", queue);
    MQOPEN(self.connection, &od, MQOO_INPUT_SHARED | MQOO_OUTPUT | MQOO_INQUIRE, &self.queue,
           &completion, &reason);
    check("MQOPEN");
    return self;
}

void client_close(client *self) {
    MQDISC(&self->connection, &completion, &reason);
    check("MQDISC");
}

void client_put(const client *self, MQMD *md, MQLONG options, const void *body, MQLONG length) {
    MQPMO pmo = {MQPMO_DEFAULT};
    pmo.Options = options | MQPMO_NEW_MSG_ID;
    MQPUT(self->connection, self->queue, md, &pmo, length, (void *)body, &completion, &reason);
    check("MQPUT");
}

void client_get(const client *self, MQMD *md, MQLONG options, MQLONG match, void *body,
                MQLONG length) {
    MQGMO gmo = {MQGMO_DEFAULT};
    gmo.Version = MQGMO_VERSION_2;
    gmo.Options = options;
    gmo.MatchOptions = match;
    gmo.WaitInterval = PATIENCE;
    MQLONG received = 0;
    MQGET(self->connection, self->queue, md, &gmo, length, body, &received, &completion, &reason);
    check("MQGET");
    require(received == length, "a message is too short");
}

long client_depth(const client *self) {
    MQLONG depth = 0;
    MQINQ(self->connection, self->queue, 1, &(MQLONG){MQIA_CURRENT_Q_DEPTH}, 1, &depth, 0, NULL,
          &completion, &reason);
    check("MQINQ");
    return depth;
}

void client_commit(const client *self) {
    MQCMIT(self->connection, &completion, &reason);
    check("MQCMIT");
}

void client_back_out(const client *self) {
    MQBACK(self->connection, &completion, &reason);
    check("MQBACK");
}
