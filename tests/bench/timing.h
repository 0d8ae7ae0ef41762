/* What the benchmarks' programs share. Any failure ends the program. */
#ifndef WEIR_BENCH_TIMING_H
#define WEIR_BENCH_TIMING_H

#include <stdbool.h>
#include <stddef.h>

_Noreturn void give_up(const char *why);

static inline void require(bool condition, const char *otherwise) {
    if (!condition) {
        give_up(otherwise);
    }
}

void *allocate_zeros(size_t count, size_t size);

double seconds(void);

/* Sorts the figures. */
double percentile(double *figures, long count, int percent);

#endif
