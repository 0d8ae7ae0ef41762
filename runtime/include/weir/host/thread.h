/* Threads and timed waits, as the whole runtime uses them. */
#ifndef WEIR_HOST_THREAD_H
#define WEIR_HOST_THREAD_H

#include <pthread.h>
#include <time.h>
#include <weir/clock.h>
#include <weir/error.h>

enum {
    WEIR_THREAD_STACK_SIZE = 32 * 1024 * 1024 /* only what is used takes memory */
};

/* The thread has a stack of known size, whatever ulimit says, and takes no signals. */
WEIR_API bool weir_thread_start(pthread_t *thread, const char *name, void *(*run)(void *),
                                void *argument, weir_error *error);

/* Waits for a signal, for at most that many milliseconds of real time or WEIR_FOREVER. */
WEIR_API void weir_condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                  int64_t duration);

/* The same, until weir_nanoseconds() reaches that value. */
void weir_condition_wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex,
                               int64_t nanoseconds);

/* Monotonic real time, only for measuring how long work takes. */
static inline int64_t weir_nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

#endif
