/* The Message Queue Interface, as Weir provides it on 64-bit Linux. Names, numbers and layouts are
 * those that programs for IBM MQ expect. It can be used from C89 and C++.
 *
 * Start a structure from its defaults, as in `MQMD md = {MQMD_DEFAULT};`, and raise its Version to
 * use later fields. Every verb reports through its last two arguments: MQCC_OK, MQCC_WARNING or
 * MQCC_FAILED, and an MQRC_ reason. */
#ifndef MQC_INCLUDED
#define MQC_INCLUDED

#include <stddef.h>

#define MQ_64_BIT
#define MQENTRY
#define MQPOINTER *

#include "cmqc/names.h"

#include "cmqc/callbacks.h"
#include "cmqc/connecting.h"
#include "cmqc/messages.h"
#include "cmqc/properties.h"
#include "cmqc/queues.h"
#include "cmqc/unsupported.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Declares MQxxx, and the types MQ_xxx_CALL and PMQ_xxx_CALL for programs that use dlsym(). */
#define WEIR_MQI_VERB(name, parameters)          \
    typedef void MQ_##name##_CALL parameters;    \
    typedef MQ_##name##_CALL *PMQ_##name##_CALL; \
    void MQ##name parameters
#define WEIR_MQI_RESULT MQLONG *completion, MQLONG *reason

/* Connections and their units of work */
WEIR_MQI_VERB(CONN, (MQCHAR * manager_name, MQHCONN *hconn, WEIR_MQI_RESULT));
WEIR_MQI_VERB(CONNX, (MQCHAR * manager_name, MQCNO *cno, MQHCONN *hconn, WEIR_MQI_RESULT));
WEIR_MQI_VERB(DISC, (MQHCONN * hconn, WEIR_MQI_RESULT));
WEIR_MQI_VERB(CMIT, (MQHCONN hconn, WEIR_MQI_RESULT));
WEIR_MQI_VERB(BACK, (MQHCONN hconn, WEIR_MQI_RESULT));
WEIR_MQI_VERB(STAT, (MQHCONN hconn, MQLONG type, void *sts, WEIR_MQI_RESULT));

/* Queues */
WEIR_MQI_VERB(OPEN, (MQHCONN hconn, void *od, MQLONG options, MQHOBJ *hobj, WEIR_MQI_RESULT));
WEIR_MQI_VERB(CLOSE, (MQHCONN hconn, MQHOBJ *hobj, MQLONG options, WEIR_MQI_RESULT));
WEIR_MQI_VERB(PUT, (MQHCONN hconn, MQHOBJ hobj, void *md, void *pmo, MQLONG length, void *data,
                    WEIR_MQI_RESULT));
WEIR_MQI_VERB(PUT1, (MQHCONN hconn, void *od, void *md, void *pmo, MQLONG length, void *data,
                     WEIR_MQI_RESULT));
WEIR_MQI_VERB(GET, (MQHCONN hconn, MQHOBJ hobj, void *md, void *gmo, MQLONG capacity, void *buffer,
                    MQLONG *length, WEIR_MQI_RESULT));
WEIR_MQI_VERB(INQ, (MQHCONN hconn, MQHOBJ hobj, MQLONG selector_count, MQLONG *selectors,
                    MQLONG number_count, MQLONG *numbers, MQLONG text_length, MQCHAR *text,
                    WEIR_MQI_RESULT));
WEIR_MQI_VERB(SET, (MQHCONN hconn, MQHOBJ hobj, MQLONG selector_count, MQLONG *selectors,
                    MQLONG number_count, MQLONG *numbers, MQLONG text_length, MQCHAR *text,
                    WEIR_MQI_RESULT));

/* Message handles. `name` is an MQCHARV. */
WEIR_MQI_VERB(CRTMH, (MQHCONN hconn, void *cmho, MQHMSG *hmsg, WEIR_MQI_RESULT));
WEIR_MQI_VERB(DLTMH, (MQHCONN hconn, MQHMSG *hmsg, void *dmho, WEIR_MQI_RESULT));
WEIR_MQI_VERB(SETMP, (MQHCONN hconn, MQHMSG hmsg, void *smpo, void *name, void *pd, MQLONG type,
                      MQLONG length, void *value, WEIR_MQI_RESULT));
WEIR_MQI_VERB(INQMP, (MQHCONN hconn, MQHMSG hmsg, void *impo, void *name, void *pd, MQLONG *type,
                      MQLONG capacity, void *value, MQLONG *length, WEIR_MQI_RESULT));
WEIR_MQI_VERB(DLTMP, (MQHCONN hconn, MQHMSG hmsg, void *dmpo, void *name, WEIR_MQI_RESULT));

/* Callbacks */
WEIR_MQI_VERB(CB, (MQHCONN hconn, MQLONG operation, void *cbd, MQHOBJ hobj, void *md, void *gmo,
                   WEIR_MQI_RESULT));
WEIR_MQI_VERB(CTL, (MQHCONN hconn, MQLONG operation, void *ctlo, WEIR_MQI_RESULT));

/* These exist so that programs link, and fail with MQRC_FUNCTION_NOT_SUPPORTED. */
WEIR_MQI_VERB(BEGIN, (MQHCONN hconn, void *bo, WEIR_MQI_RESULT));
WEIR_MQI_VERB(SUB, (MQHCONN hconn, void *sd, MQHOBJ *hobj, MQHOBJ *hsub, WEIR_MQI_RESULT));
WEIR_MQI_VERB(SUBRQ, (MQHCONN hconn, MQHOBJ hsub, MQLONG action, void *sro, WEIR_MQI_RESULT));
WEIR_MQI_VERB(BUFMH, (MQHCONN hconn, MQHMSG hmsg, void *bmho, void *md, MQLONG capacity,
                      void *buffer, MQLONG *length, WEIR_MQI_RESULT));
WEIR_MQI_VERB(MHBUF, (MQHCONN hconn, MQHMSG hmsg, void *mhbo, void *name, void *md, MQLONG capacity,
                      void *buffer, MQLONG *length, WEIR_MQI_RESULT));

#undef WEIR_MQI_VERB
#undef WEIR_MQI_RESULT

typedef void MQCB_FUNCTION(MQHCONN hconn, void *md, void *gmo, void *data, MQCBC *context);
typedef MQCB_FUNCTION *PMQCB_FUNCTION;

#ifdef __cplusplus
}
#endif

#endif
