/* A clock that moves only when a test moves it. It starts at 2026-01-02T03:04:05Z. */
#ifndef WEIR_FAKE_CLOCK_H
#define WEIR_FAKE_CLOCK_H

#include <weir/clock.h>

extern const weir_clock fake_clock;

void fake_clock_advance(int64_t milliseconds);

/* Moves wall time alone, as an operator or NTP would. */
void fake_clock_step_wall(int64_t milliseconds);

#endif
