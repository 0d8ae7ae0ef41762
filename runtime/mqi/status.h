/* How a verb ended, as one number: 0, the reason for a failure, or minus that of a warning. */
#ifndef WEIR_MQI_STATUS_H
#define WEIR_MQI_STATUS_H

#include <cmqc.h>
#include <stdbool.h>

typedef MQLONG mqi_status;

static inline mqi_status mqi_warning(MQLONG reason) {
    return -reason;
}

static inline bool mqi_failed(mqi_status status) {
    return status > 0;
}

static inline void mqi_report(mqi_status status, MQLONG *completion, MQLONG *reason) {
    if (completion) {
        *completion = status > 0 ? MQCC_FAILED : status < 0 ? MQCC_WARNING : MQCC_OK;
    }
    if (reason) {
        *reason = status < 0 ? -status : status;
    }
}

#endif
