/* The message descriptor, and the headers that may start a message's data. The Encoding,
 * CodedCharSetId and Format of each describe what follows it. */
#ifndef WEIR_CMQC_MESSAGES_H
#define WEIR_CMQC_MESSAGES_H

#include <cmqc/names.h>

/* The message descriptor's fields, which four structures share. */
#define WEIR_MQMD_FIELDS_1     \
    MQCHAR4 StrucId;           \
    MQLONG Version;            \
    MQLONG Report;             \
    MQLONG MsgType;            \
    MQLONG Expiry;             \
    MQLONG Feedback;           \
    MQLONG Encoding;           \
    MQLONG CodedCharSetId;     \
    MQCHAR8 Format;            \
    MQLONG Priority;           \
    MQLONG Persistence;        \
    MQBYTE24 MsgId;            \
    MQBYTE24 CorrelId;         \
    MQLONG BackoutCount;       \
    MQCHAR48 ReplyToQ;         \
    MQCHAR48 ReplyToQMgr;      \
    MQCHAR12 UserIdentifier;   \
    MQBYTE32 AccountingToken;  \
    MQCHAR32 ApplIdentityData; \
    MQLONG PutApplType;        \
    MQCHAR28 PutApplName;      \
    MQCHAR8 PutDate;           \
    MQCHAR8 PutTime;           \
    MQCHAR4 ApplOriginData
#define WEIR_MQMD_FIELDS_2 \
    MQBYTE24 GroupId;      \
    MQLONG MsgSeqNumber;   \
    MQLONG Offset;         \
    MQLONG MsgFlags;       \
    MQLONG OriginalLength
#define WEIR_MQMD_VALUES_1(version)                                                                \
    {MQMD_STRUC_ID_ARRAY}, version, 0, MQMT_DATAGRAM, MQEI_UNLIMITED, 0, MQENC_NATIVE, 0,          \
        {MQFMT_NONE_ARRAY}, MQPRI_PRIORITY_AS_Q_DEF, MQPER_PERSISTENCE_AS_Q_DEF, {0}, {0}, 0, {0}, \
        {0}, {0}, {0}, {0}, 0, {0}, {0}, {0}, {                                                    \
        0                                                                                          \
    }
#define WEIR_MQMD_VALUES_2 {0}, 1, 0, MQMF_NONE, MQOL_UNDEFINED

/* The message descriptor. Expiry is in tenths of a second. */
struct tagMQMD {
    WEIR_MQMD_FIELDS_1;
    WEIR_MQMD_FIELDS_2;
};

struct tagMQMD1 {
    WEIR_MQMD_FIELDS_1;
};

struct tagMQMD2 {
    WEIR_MQMD_FIELDS_1;
    WEIR_MQMD_FIELDS_2;
};

#define MQMD_DEFAULT WEIR_MQMD_VALUES_1(1), WEIR_MQMD_VALUES_2
#define MQMD1_DEFAULT WEIR_MQMD_VALUES_1(1)
#define MQMD2_DEFAULT WEIR_MQMD_VALUES_1(2), WEIR_MQMD_VALUES_2

/* Carries the fields that a version 1 descriptor lacks, at the start of the data. */
struct tagMQMDE {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG StrucLength;
    MQLONG Encoding;
    MQLONG CodedCharSetId;
    MQCHAR8 Format;
    MQLONG Flags;
    WEIR_MQMD_FIELDS_2;
};

#define MQMDE_DEFAULT                                                                  \
    {MQMDE_STRUC_ID_ARRAY}, 2, MQMDE_LENGTH_2, MQENC_NATIVE, 0, {MQFMT_NONE_ARRAY}, 0, \
        WEIR_MQMD_VALUES_2

/* Followed by names and values. */
struct tagMQRFH {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG StrucLength;
    MQLONG Encoding;
    MQLONG CodedCharSetId;
    MQCHAR8 Format;
    MQLONG Flags;
};

#define MQRFH_DEFAULT \
    {MQRFH_STRUC_ID_ARRAY}, 1, MQRFH_LENGTH_1, MQENC_NATIVE, 0, {MQFMT_NONE_ARRAY}, 0

/* Followed by folders of properties, each a length and some XML. */
struct tagMQRFH2 {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG StrucLength;
    MQLONG Encoding;
    MQLONG CodedCharSetId;
    MQCHAR8 Format;
    MQLONG Flags;
    MQLONG NameValueCCSID;
};

#define MQRFH2_DEFAULT                                                                            \
    {MQRFH_STRUC_ID_ARRAY}, 2, MQRFH2_LENGTH_2, MQENC_NATIVE, MQCCSI_INHERIT, {MQFMT_NONE_ARRAY}, \
        0, 1208

/* Says why a message is a dead letter. Weir says that in properties instead. */
struct tagMQDLH {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Reason;
    MQCHAR48 DestQName;
    MQCHAR48 DestQMgrName;
    MQLONG Encoding;
    MQLONG CodedCharSetId;
    MQCHAR8 Format;
    MQLONG PutApplType;
    MQCHAR28 PutApplName;
    MQCHAR8 PutDate;
    MQCHAR8 PutTime;
};

#define MQDLH_DEFAULT                                                                \
    {MQDLH_STRUC_ID_ARRAY}, 1, 0, {0}, {0}, 0, 0, {MQFMT_NONE_ARRAY}, 0, {0}, {0}, { \
        0                                                                            \
    }

/* Addresses a message on a transmission queue. */
struct tagMQXQH {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQCHAR48 RemoteQName;
    MQCHAR48 RemoteQMgrName;
    MQMD1 MsgDesc;
};

#define MQXQH_DEFAULT                      \
    {MQXQH_STRUC_ID_ARRAY}, 1, {0}, {0}, { \
        MQMD1_DEFAULT                      \
    }

#endif
