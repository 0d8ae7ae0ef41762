/* Answers price requests until the queue manager stops. A request is removed and its reply is put
 * in one unit of work, so a crash loses neither. */
#include <cmqc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CONNECT_ATTEMPTS = 300,
};

/* Exiting without MQDISC backs out the unit of work. */
static void check(const char *verb, MQLONG completion, MQLONG reason) {
    if (completion == MQCC_FAILED) {
        fprintf(stderr, "%s failed with reason %d\n", verb, reason);
        exit(EXIT_FAILURE);
    }
}

/* The server may still be starting. */
static MQHCONN connect_patiently(void) {
    MQCHAR48 any_name = "";
    MQHCONN connection = MQHC_UNUSABLE_HCONN;
    MQLONG completion = MQCC_FAILED;
    MQLONG reason = MQRC_Q_MGR_NOT_AVAILABLE;
    for (int i = 0; i < CONNECT_ATTEMPTS && reason == MQRC_Q_MGR_NOT_AVAILABLE; i++) {
        usleep(i > 0 ? 100000 : 0);
        MQCONN(any_name, &connection, &completion, &reason);
    }
    check("MQCONN", completion, reason);
    return connection;
}

static const char *price_of(const char *request) {
    if (strstr(request, "<Sku>BOLT</Sku>")) {
        return "0.40";
    }
    return strstr(request, "<Sku>NUT</Sku>") ? "0.15" : "unknown";
}

static void reply(MQHCONN connection, const MQMD *request, const char *text) {
    MQOD od = {MQOD_DEFAULT};
    memcpy(od.ObjectName, request->ReplyToQ, sizeof od.ObjectName);
    memcpy(od.ObjectQMgrName, request->ReplyToQMgr, sizeof od.ObjectQMgrName);

    MQMD md = {MQMD_DEFAULT};
    md.MsgType = MQMT_REPLY;
    md.Expiry = request->Expiry;
    md.Persistence = request->Persistence;
    memcpy(md.Format, MQFMT_STRING, sizeof md.Format);
    memcpy(md.CorrelId, request->MsgId, sizeof md.CorrelId);

    MQPMO pmo = {MQPMO_DEFAULT};
    pmo.Options = MQPMO_SYNCPOINT;
    MQLONG completion;
    MQLONG reason;
    MQPUT1(connection, &od, &md, &pmo, (MQLONG)strlen(text), (void *)text, &completion, &reason);
    check("MQPUT1", completion, reason);
}

/* Gives the get's reason code. */
static MQLONG answer_one(MQHCONN connection, MQHOBJ requests) {
    /* A get overwrites the ids that select and the CCSID to convert to, so each has a new MQMD. */
    MQMD md = {MQMD_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    gmo.Options = MQGMO_WAIT | MQGMO_CONVERT | MQGMO_SYNCPOINT | MQGMO_FAIL_IF_QUIESCING |
                  MQGMO_NO_PROPERTIES | MQGMO_ACCEPT_TRUNCATED_MSG;
    gmo.WaitInterval = 45000;

    char text[4096];
    MQLONG length;
    MQLONG completion;
    MQLONG reason;
    MQGET(connection, requests, &md, &gmo, sizeof text - 1, text, &length, &completion, &reason);
    if (completion == MQCC_FAILED) {
        return reason;
    }

    /* A warning means that the request was too long or could not be converted. */
    text[completion == MQCC_OK ? length : 0] = '\0';
    reply(connection, &md, price_of(text));
    MQCMIT(connection, &completion, &reason);
    check("MQCMIT", completion, reason);
    printf("answered %s\n", text);
    return MQRC_NONE;
}

int main(void) {
    MQHCONN connection = connect_patiently();
    MQOD od = {MQOD_DEFAULT};
    snprintf(od.ObjectName, sizeof od.ObjectName, "PRICE.REQUESTS");
    MQHOBJ requests;
    MQLONG completion;
    MQLONG reason;
    MQOPEN(connection, &od, MQOO_INPUT_SHARED | MQOO_FAIL_IF_QUIESCING, &requests, &completion,
           &reason);
    check("MQOPEN", completion, reason);

    do {
        reason = answer_one(connection, requests);
    } while (reason == MQRC_NONE || reason == MQRC_NO_MSG_AVAILABLE);
    if (reason != MQRC_Q_MGR_QUIESCING) {
        check("MQGET", MQCC_FAILED, reason);
    }
    puts("the queue manager is stopping");
    MQDISC(&connection, &completion, &reason);
    return EXIT_SUCCESS;
}
