/* Verbs that programs link to, for what Weir lacks: global units of work, publish/subscribe, and
 * making or parsing an MQRFH2 outside the queue manager. */
#include "mqi/status.h"

void MQBEGIN(MQHCONN hconn, void *bo, MQLONG *completion, MQLONG *reason) {
    (void)hconn, (void)bo;
    mqi_report(MQRC_FUNCTION_NOT_SUPPORTED, completion, reason);
}

void MQSUB(MQHCONN hconn, void *sd, MQHOBJ *hobj, MQHOBJ *hsub, MQLONG *completion,
           MQLONG *reason) {
    (void)hconn, (void)sd, (void)hobj, (void)hsub;
    mqi_report(MQRC_FUNCTION_NOT_SUPPORTED, completion, reason);
}

void MQSUBRQ(MQHCONN hconn, MQHOBJ hsub, MQLONG action, void *sro, MQLONG *completion,
             MQLONG *reason) {
    (void)hconn, (void)hsub, (void)action, (void)sro;
    mqi_report(MQRC_FUNCTION_NOT_SUPPORTED, completion, reason);
}

void MQBUFMH(MQHCONN hconn, MQHMSG hmsg, void *bmho, void *md, MQLONG capacity, void *buffer,
             MQLONG *length, MQLONG *completion, MQLONG *reason) {
    (void)hconn, (void)hmsg, (void)bmho, (void)md, (void)capacity, (void)buffer, (void)length;
    mqi_report(MQRC_FUNCTION_NOT_SUPPORTED, completion, reason);
}

void MQMHBUF(MQHCONN hconn, MQHMSG hmsg, void *mhbo, void *name, void *md, MQLONG capacity,
             void *buffer, MQLONG *length, MQLONG *completion, MQLONG *reason) {
    (void)hconn, (void)hmsg, (void)mhbo, (void)name, (void)md;
    (void)capacity, (void)buffer, (void)length;
    mqi_report(MQRC_FUNCTION_NOT_SUPPORTED, completion, reason);
}
