/* Registering callbacks, and calling them: MQCB. All of it is for the thread that has the turn.
 *
 * A callback may call any verb but MQDISC, so no mqi_callback or mqi_object is sure to outlive a
 * call to one. */
#ifndef WEIR_MQI_CALLBACK_H
#define WEIR_MQI_CALLBACK_H

#include "mqi/get.h"

typedef struct mqi_callback {
    MQHOBJ hobj; /* MQHO_NONE for the connection's event handler */
    MQCBD cbd;
    MQMD md;
    MQGMO gmo;
    bool suspended;
    int64_t deadline; /* for telling a consumer that no message came; 0 until it finds none */
    bool awaits_notice;
    struct mqi_callback *prev;
    struct mqi_callback *next;
} mqi_callback;

mqi_callback *mqi_callback_find(const mqi_connection *connection, MQHOBJ hobj);

/* Why a callback is called. Only a call for a message has the last three. */
typedef struct mqi_occasion {
    MQLONG type; /* MQCBCT_* */
    mqi_status status;
    MQLONG state; /* MQCS_* */
    MQMD *md;
    MQGMO *gmo;
    mqi_delivery delivery;
} mqi_occasion;

void mqi_call(mqi_connection *connection, const mqi_callback *callback,
              const mqi_occasion *occasion);

/* Calls each callback that has all these MQCBDO_ options. */
void mqi_call_each(mqi_connection *connection, MQLONG options, const mqi_occasion *occasion);

/* False if the handle has no callback. */
bool mqi_deregister(mqi_connection *connection, MQHOBJ hobj);
void mqi_deregister_all(mqi_connection *connection);

#endif
