/* The structures of MQCB and MQCTL. */
#ifndef WEIR_CMQC_CALLBACKS_H
#define WEIR_CMQC_CALLBACKS_H

#include <cmqc/names.h>

/* A callback to register with MQCB. */
struct tagMQCBD {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG CallbackType;
    MQLONG Options;
    MQPTR CallbackArea;
    MQPTR CallbackFunction;
    MQCHAR128 CallbackName;
    MQLONG MaxMsgLength;
};

#define MQCBD_DEFAULT \
    {MQCBD_STRUC_ID_ARRAY}, 1, MQCBT_MESSAGE_CONSUMER, 0, NULL, NULL, {0}, MQCBD_FULL_MSG_LENGTH

/* Options of MQCTL. */
struct tagMQCTLO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
    MQLONG Reserved;
    MQPTR ConnectionArea;
};

#define MQCTLO_DEFAULT {MQCTLO_STRUC_ID_ARRAY}, 1, 0, -1, NULL

/* Tells a callback why it was called. */
struct tagMQCBC {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG CallType;
    MQHOBJ Hobj;
    MQPTR CallbackArea;
    MQPTR ConnectionArea;
    MQLONG CompCode;
    MQLONG Reason;
    MQLONG State;
    MQLONG DataLength;
    MQLONG BufferLength;
    MQLONG Flags;

    /* From version 2 */
    MQLONG ReconnectDelay;
};

#endif
