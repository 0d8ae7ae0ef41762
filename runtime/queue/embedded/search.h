/* Finding the message that a get or browse should have. It needs the manager's lock. */
#ifndef WEIR_EMBEDDED_SEARCH_H
#define WEIR_EMBEDDED_SEARCH_H

#include "queue/embedded/local_queue.h"

/* `*found` is NULL if there is no message. Otherwise it has its content, and the lock has been held
 * since it was chosen; it may have been released before that, to load. */
bool search_queue(queue_handle *handle, const weir_get_options *options, queue_entry **found,
                  weir_error *error);

#endif
