/* Feeding messages to a connection's consumers in turn. For the dispatcher, with the turn. */
#ifndef WEIR_MQI_CONSUME_H
#define WEIR_MQI_CONSUME_H

#include "mqi/connection.h"

/* Consumers that are not suspended. */
size_t mqi_active_consumers(const mqi_connection *connection);

/* Tries the next consumer, or if each has found nothing, sleeps until that may have changed or the
 * dispatcher is interrupted. `*idle` counts those that found nothing in a row, and starts at 0. It
 * fails, once the callbacks have been told, if the connection can deliver no more. */
mqi_status mqi_consume(mqi_connection *connection, size_t *idle);

#endif
