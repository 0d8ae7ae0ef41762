/* The methods of the queue interface, which take the lock themselves. */
#ifndef WEIR_EMBEDDED_METHODS_H
#define WEIR_EMBEDDED_METHODS_H

#include "queue/embedded/manager.h"

weir_session *embedded_connect(weir_queue_manager *manager, weir_waiter *waiter, weir_error *error);
weir_queue *embedded_open(weir_session *session, const weir_open_options *options,
                          weir_error *error);
bool embedded_close(weir_queue *queue, int32_t options, int *warning, weir_error *error);
bool embedded_put(weir_queue *queue, const weir_put_options *options, weir_envelope *envelopes,
                  size_t count, size_t *done, weir_error *error);
bool embedded_get(weir_queue *queue, const weir_get_options *options, weir_envelope *envelopes,
                  size_t capacity, size_t *count, weir_error *error);

#endif
