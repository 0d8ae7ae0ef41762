/* The structures of message handles and their properties. */
#ifndef WEIR_CMQC_PROPERTIES_H
#define WEIR_CMQC_PROPERTIES_H

#include "varying_text.h"

/* Options of MQCRTMH. */
struct tagMQCMHO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
};

#define MQCMHO_DEFAULT {MQCMHO_STRUC_ID_ARRAY}, 1, 0

/* Options of MQDLTMH. */
struct tagMQDMHO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
};

#define MQDMHO_DEFAULT {MQDMHO_STRUC_ID_ARRAY}, 1, 0

/* Options of MQDLTMP. */
struct tagMQDMPO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
};

#define MQDMPO_DEFAULT {MQDMPO_STRUC_ID_ARRAY}, 1, 0

/* Options of MQMHBUF. */
struct tagMQMHBO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
};

#define MQMHBO_DEFAULT {MQMHBO_STRUC_ID_ARRAY}, 1, MQMHBO_PROPERTIES_IN_MQRFH2

/* Options of MQBUFMH. */
struct tagMQBMHO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
};

#define MQBMHO_DEFAULT {MQBMHO_STRUC_ID_ARRAY}, 1, MQBMHO_DELETE_PROPERTIES

/* Options of MQSETMP. */
struct tagMQSMPO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
    MQLONG ValueEncoding;
    MQLONG ValueCCSID;
};

#define MQSMPO_DEFAULT {MQSMPO_STRUC_ID_ARRAY}, 1, 0, MQENC_NATIVE, MQCCSI_APPL

/* Options of MQINQMP. */
struct tagMQIMPO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
    MQLONG RequestedEncoding;
    MQLONG RequestedCCSID;
    MQLONG ReturnedEncoding;
    MQLONG ReturnedCCSID;
    MQLONG Reserved1;
    MQCHARV ReturnedName;
    MQCHAR8 TypeString;
};

#define MQIMPO_DEFAULT                                                            \
    {MQIMPO_STRUC_ID_ARRAY}, 1, 0, MQENC_NATIVE, MQCCSI_APPL, MQENC_NATIVE, 0, 0, \
        {MQCHARV_DEFAULT}, {                                                      \
        0                                                                         \
    }

/* How a property travels. In Weir each has these defaults. */
struct tagMQPD {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;
    MQLONG Support;
    MQLONG Context;
    MQLONG CopyOptions;
};

#define MQPD_DEFAULT {MQPD_STRUC_ID_ARRAY}, 1, 0, MQPD_SUPPORT_OPTIONAL, 0, MQCOPY_DEFAULT

/* Initialisers for an MQCHARV that matches many names. */
#define MQPROP_INQUIRE_ALL (MQPTR) "%", 0, 0, 1, MQCCSI_APPL
#define MQPROP_INQUIRE_ALL_USR (MQPTR) "usr.%", 0, 0, 5, MQCCSI_APPL

#endif
