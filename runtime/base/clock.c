#include <weir/clock.h>

#include <time.h>

static int64_t milliseconds(clockid_t source) {
    struct timespec now;
    clock_gettime(source, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static int64_t read_monotonic(const weir_clock *clock) {
    (void)clock;
    return milliseconds(CLOCK_MONOTONIC);
}

static int64_t read_wall(const weir_clock *clock) {
    (void)clock;
    return milliseconds(CLOCK_REALTIME);
}

const weir_clock *weir_system_clock(void) {
    static const weir_clock clock = {.monotonic = read_monotonic, .wall = read_wall};
    return &clock;
}
