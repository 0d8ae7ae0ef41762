/* Starting, suspending and stopping the thread that runs a connection's callbacks: MQCTL. */
#ifndef WEIR_MQI_DISPATCH_H
#define WEIR_MQI_DISPATCH_H

#include "mqi/connection.h"

/* Outside a callback, stops the dispatcher and waits for it. */
void mqi_stop_dispatching(mqi_connection *connection);

#endif
