#include "support/fake_clock.h"

#include <stdatomic.h>

static atomic_llong monotonic = 1000;
static atomic_llong wall = 1767323045000;

static int64_t read_monotonic(const weir_clock *clock) {
    (void)clock;
    return monotonic;
}

static int64_t read_wall(const weir_clock *clock) {
    (void)clock;
    return wall;
}

const weir_clock fake_clock = {.monotonic = read_monotonic, .wall = read_wall};

void fake_clock_advance(int64_t milliseconds) {
    monotonic += milliseconds;
    wall += milliseconds;
}

void fake_clock_step_wall(int64_t milliseconds) {
    wall += milliseconds;
}
