/* The `limit` property that the nodes with state share. */
#ifndef WEIR_NODES_STATE_LIMIT_H
#define WEIR_NODES_STATE_LIMIT_H

#include <weir/state.h>

/* clang-format off */
#define STATE_LIMIT_PROPERTY(config_type) \
    { \
        .name = "limit", \
        .help = "The most records that the node keeps. At that many, new messages wait.", \
        .type = WEIR_PROPERTY_INTEGER, \
        .offset = offsetof(config_type, limit), \
        .fallback = "10000000", \
        .minimum = 1, \
        .maximum = 999999999, \
    }
/* clang-format on */

/* State must end some time, and the queue manager's expiry reaches only so far. */
static inline bool check_lifetime(const char *property, int64_t duration, weir_error *error) {
    return (duration > 0 && duration <= INT64_C(1000) * 24 * 60 * 60 * 1000) ||
           weir_fail(error, WEIR_ERROR_INVALID, "%s must be from 1ms to 1000d", property);
}

#endif
