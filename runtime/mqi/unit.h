/* A connection's unit of work, and its asynchronous puts: MQCMIT, MQBACK and MQSTAT. */
#ifndef WEIR_MQI_UNIT_H
#define WEIR_MQI_UNIT_H

#include "mqi/connection.h"

mqi_status mqi_commit(mqi_connection *connection);

/* Asks the server. */
bool mqi_is_alive(mqi_connection *connection);

/* Keeps the result of a put with MQPMO_ASYNC_RESPONSE for MQSTAT, and gives what the put itself
 * reports. A mistake in the call, and the loss of the connection, are not put off. */
mqi_status mqi_defer(mqi_connection *connection, const weir_queue *queue, MQLONG options,
                     mqi_status status);

#endif
