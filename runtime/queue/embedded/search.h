/* Finding the message that a get or browse should have. It needs the manager's lock. */
#ifndef WEIR_EMBEDDED_SEARCH_H
#define WEIR_EMBEDDED_SEARCH_H

#include "queue/embedded/manager.h"

/* Whether the get takes every available message, with no id, condition or completeness to meet. */
bool takes_any_message(const queue_handle *handle, const weir_get_options *options);

/* Whether a get with those options, which leaves that state, has begun something that a reader who
 * resumes groups must be able to finish. */
bool keeps_progress(const queue_handle *handle, const weir_get_options *options,
                    const group_state *state);

/* `*found` is NULL if there is no message. Otherwise it has its content, and the lock has been held
 * since it was chosen; it may have been released before that, to load. */
bool search_queue(queue_handle *handle, const weir_get_options *options, queue_entry **found,
                  weir_error *error);

#endif
