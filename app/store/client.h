/* How a command reaches the store: through whoever has it open, or else a keeper of its own. */
#ifndef WEIR_APP_CLIENT_H
#define WEIR_APP_CLIENT_H

#include "command_line.h"

#include <weir/queue.h>

/* Fails by giving EXIT_FAILED with the error filled in. */
typedef exit_status store_work(weir_session *session, void *argument, weir_error *error);

/* Connects, does the work, disconnects, and prints any error. If the work needs a queue to exist,
 * a directory with no store is an error; given NULL, a store is made. */
exit_status with_store(const invocation *call, const char *needed_queue, store_work *work,
                       void *argument);

#endif
