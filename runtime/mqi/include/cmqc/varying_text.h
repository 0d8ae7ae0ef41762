/* Text of any length, within a structure. */
#ifndef WEIR_CMQC_VARYING_TEXT_H
#define WEIR_CMQC_VARYING_TEXT_H

#include <cmqc/names.h>

/* The text is at VSPtr or, if that is NULL, VSOffset bytes into the enclosing structure. */
struct tagMQCHARV {
    MQPTR VSPtr;
    MQLONG VSOffset;
    MQLONG VSBufSize;
    MQLONG VSLength;
    MQLONG VSCCSID;
};

#define MQCHARV_DEFAULT NULL, 0, 0, 0, MQCCSI_APPL

#endif
