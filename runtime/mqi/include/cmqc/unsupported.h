/* The structures of features that Weir refuses, so that programs which mention them compile. */
#ifndef WEIR_CMQC_UNSUPPORTED_H
#define WEIR_CMQC_UNSUPPORTED_H

#include "varying_text.h"

/* One queue of a distribution list. */
struct tagMQOR {
    MQCHAR48 ObjectName;
    MQCHAR48 ObjectQMgrName;
};

#define MQOR_DEFAULT \
    {0}, {           \
        0            \
    }

/* The result for one queue of a distribution list. */
struct tagMQRR {
    MQLONG CompCode;
    MQLONG Reason;
};

#define MQRR_DEFAULT 0, 0

/* Options of MQBEGIN. */
struct tagMQBO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
};

#define MQBO_DEFAULT {MQBO_STRUC_ID_ARRAY}, 1, 0

/* A subscription. */
struct tagMQSD {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
    MQCHAR48 ObjectName;
    MQCHAR12 AlternateUserId;
    MQBYTE40 AlternateSecurityId;
    MQLONG SubExpiry;
    MQCHARV ObjectString;
    MQCHARV SubName;
    MQCHARV SubUserData;
    MQBYTE24 SubCorrelId;
    MQLONG PubPriority;
    MQBYTE32 PubAccountingToken;
    MQCHAR32 PubApplIdentityData;
    MQCHARV SelectionString;
    MQLONG SubLevel;
    MQCHARV ResObjectString;
};

#define MQSD_DEFAULT                                                                      \
    {MQSD_STRUC_ID_ARRAY}, 1, 0, {0}, {0}, {0}, MQEI_UNLIMITED, {MQCHARV_DEFAULT},        \
        {MQCHARV_DEFAULT}, {MQCHARV_DEFAULT}, {0}, MQPRI_PRIORITY_AS_PUBLISHED, {0}, {0}, \
        {MQCHARV_DEFAULT}, 1, {                                                           \
        MQCHARV_DEFAULT                                                                   \
    }

/* Options of MQSUBRQ. */
struct tagMQSRO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
    MQLONG NumPubs;
};

#define MQSRO_DEFAULT {MQSRO_STRUC_ID_ARRAY}, 1, 0, 0

#endif
