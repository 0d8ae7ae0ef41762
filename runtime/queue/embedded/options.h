/* Which of IBM's options may go together, and with which handles. None of this needs the lock. */
#ifndef WEIR_EMBEDDED_OPTIONS_H
#define WEIR_EMBEDDED_OPTIONS_H

#include "queue/embedded/local_queue.h"

enum {
    MOVES_CURSOR = WEIR_MQGMO_BROWSE_FIRST | WEIR_MQGMO_BROWSE_NEXT,
    BROWSES = MOVES_CURSOR | WEIR_MQGMO_BROWSE_MSG_UNDER_CURSOR,
    UNDER_CURSOR = WEIR_MQGMO_BROWSE_MSG_UNDER_CURSOR | WEIR_MQGMO_MSG_UNDER_CURSOR,
};

bool check_open_options(int32_t options, weir_error *error);
bool check_put_options(const queue_handle *handle, int32_t options, weir_error *error);
bool check_get_options(const queue_handle *handle, const weir_get_options *options,
                       weir_error *error);

#endif
