/* Time, in milliseconds. It is always passed in, so that tests can supply their own. */
#ifndef WEIR_CLOCK_H
#define WEIR_CLOCK_H

#include <stdint.h>
#include <weir/api.h>

/* As a deadline or a duration: no limit. */
#define WEIR_FOREVER INT64_MAX

typedef struct weir_clock weir_clock;
struct weir_clock {
    int64_t (*monotonic)(const weir_clock *clock); /* never steps; for deadlines */
    int64_t (*wall)(const weir_clock *clock);      /* since 1970, UTC */
};

WEIR_API const weir_clock *weir_system_clock(void);

/* The earlier of two deadlines, or the less of any two amounts. */
static inline int64_t weir_least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* The monotonic time at which a duration that starts now ends. */
static inline int64_t weir_deadline_after(const weir_clock *clock, int64_t duration) {
    return duration == WEIR_FOREVER ? WEIR_FOREVER : clock->monotonic(clock) + duration;
}

/* The duration from now to a deadline; 0 once it has passed. */
static inline int64_t weir_time_until(const weir_clock *clock, int64_t deadline) {
    if (deadline == WEIR_FOREVER) {
        return WEIR_FOREVER;
    }
    int64_t left = deadline - clock->monotonic(clock);
    return left > 0 ? left : 0;
}

#endif
