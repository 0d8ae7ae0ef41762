/* Open objects: MQOPEN and MQCLOSE. */
#ifndef WEIR_MQI_OBJECT_H
#define WEIR_MQI_OBJECT_H

#include "mqi/connection.h"

typedef struct mqi_object {
    MQHOBJ handle;
    MQLONG options;
    weir_queue *queue; /* NULL for the queue manager itself */
    bool has_context;
    weir_descriptor context; /* of the last message removed, with MQOO_SAVE_ALL_CONTEXT */
    UT_hash_handle hh;
} mqi_object;

mqi_object *mqi_object_find(const mqi_connection *connection, MQHOBJ handle);

/* Checks the MQOD, opens the queue that it names, and fills in its resolved names. */
mqi_status mqi_open_queue(mqi_connection *connection, MQOD *od, MQLONG options, bool allows_model,
                          weir_queue **queue);

void mqi_close_all(mqi_connection *connection);

#endif
