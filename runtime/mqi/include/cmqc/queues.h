/* The structures of open, put and get. */
#ifndef WEIR_CMQC_QUEUES_H
#define WEIR_CMQC_QUEUES_H

#include "varying_text.h"

/* Names the object to open. */
struct tagMQOD {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG ObjectType;
    MQCHAR48 ObjectName;
    MQCHAR48 ObjectQMgrName;
    MQCHAR48 DynamicQName;
    MQCHAR12 AlternateUserId;

    /* From version 2 */
    MQLONG RecsPresent;
    MQLONG KnownDestCount;
    MQLONG UnknownDestCount;
    MQLONG InvalidDestCount;
    MQLONG ObjectRecOffset;
    MQLONG ResponseRecOffset;
    MQPTR ObjectRecPtr;
    MQPTR ResponseRecPtr;

    /* From version 3 */
    MQBYTE40 AlternateSecurityId;
    MQCHAR48 ResolvedQName;
    MQCHAR48 ResolvedQMgrName;

    /* From version 4 */
    MQCHARV ObjectString;
    MQCHARV SelectionString;
    MQCHARV ResObjectString;
    MQLONG ResolvedType;
};

#define MQOD_DEFAULT                                                                               \
    {MQOD_STRUC_ID_ARRAY}, 1, MQOT_Q, {0}, {0}, {"AMQ.*"}, {0}, 0, 0, 0, 0, 0, 0, NULL, NULL, {0}, \
        {0}, {0}, {MQCHARV_DEFAULT}, {MQCHARV_DEFAULT}, {MQCHARV_DEFAULT}, 0

/* Options of a put. */
struct tagMQPMO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
    MQLONG Timeout;
    MQHOBJ Context;
    MQLONG KnownDestCount;
    MQLONG UnknownDestCount;
    MQLONG InvalidDestCount;
    MQCHAR48 ResolvedQName;
    MQCHAR48 ResolvedQMgrName;

    /* From version 2 */
    MQLONG RecsPresent;
    MQLONG PutMsgRecFields;
    MQLONG PutMsgRecOffset;
    MQLONG ResponseRecOffset;
    MQPTR PutMsgRecPtr;
    MQPTR ResponseRecPtr;

    /* From version 3 */
    MQHMSG OriginalMsgHandle;
    MQHMSG NewMsgHandle;
    MQLONG Action;
    MQLONG PubLevel;
};

#define MQPMO_DEFAULT \
    {MQPMO_STRUC_ID_ARRAY}, 1, 0, -1, 0, 0, 0, 0, {0}, {0}, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, 9

/* Options of a get. WaitInterval is in milliseconds. */
struct tagMQGMO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
    MQLONG WaitInterval;
    MQLONG Signal1;
    MQLONG Signal2;
    MQCHAR48 ResolvedQName;

    /* From version 2 */
    MQLONG MatchOptions;
    MQCHAR GroupStatus;
    MQCHAR SegmentStatus;
    MQCHAR Segmentation;
    MQCHAR Reserved1;

    /* From version 3 */
    MQBYTE16 MsgToken;
    MQLONG ReturnedLength;

    /* From version 4 */
    MQLONG Reserved2;
    MQHMSG MsgHandle;
};

#define MQGMO_DEFAULT                                                                       \
    {MQGMO_STRUC_ID_ARRAY}, 1, 0, 0, 0, 0, {0}, (MQMO_MATCH_MSG_ID | MQMO_MATCH_CORREL_ID), \
        MQGS_NOT_IN_GROUP, MQSS_NOT_A_SEGMENT, MQSEG_INHIBITED, ' ', {0}, MQRL_UNDEFINED, 0, 0

#define MQGS_NOT_IN_GROUP ' '
#define MQGS_MSG_IN_GROUP 'G'
#define MQGS_LAST_MSG_IN_GROUP 'L'
#define MQSS_NOT_A_SEGMENT ' '
#define MQSS_SEGMENT 'S'
#define MQSS_LAST_SEGMENT 'L'
#define MQSEG_INHIBITED ' '
#define MQSEG_ALLOWED 'A'

/* What became of asynchronous puts. */
struct tagMQSTS {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG CompCode;
    MQLONG Reason;
    MQLONG PutSuccessCount;
    MQLONG PutWarningCount;
    MQLONG PutFailureCount;
    MQLONG ObjectType;
    MQCHAR48 ObjectName;
    MQCHAR48 ObjectQMgrName;
    MQCHAR48 ResolvedObjectName;
    MQCHAR48 ResolvedQMgrName;

    /* From version 2 */
    MQCHARV ObjectString;
    MQCHARV SubName;
    MQLONG OpenOptions;
    MQLONG SubOptions;
};

#define MQSTS_DEFAULT                                                                        \
    {MQSTS_STRUC_ID_ARRAY}, 1, 0, 0, 0, 0, 0, MQOT_Q, {0}, {0}, {0}, {0}, {MQCHARV_DEFAULT}, \
        {MQCHARV_DEFAULT}, 0, 0

#endif
