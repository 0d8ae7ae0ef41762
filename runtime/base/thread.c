#include <weir/host/thread.h>

#include <errno.h>
#include <signal.h>

bool weir_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument,
                       weir_error *error) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WEIR_THREAD_STACK_SIZE);

    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int result = pthread_create(thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);

    if (result != 0) {
        errno = result;
        return weir_fail_errno(error, "cannot start the %s thread", name);
    }
    pthread_setname_np(*thread, name);
    return true;
}

void weir_condition_wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex,
                               int64_t nanoseconds) {
    struct timespec until = {nanoseconds / 1000000000, nanoseconds % 1000000000};
    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until);
}

void weir_condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t duration) {
    int64_t now = weir_nanoseconds();
    if (duration > (INT64_MAX - now) / 1000000) {
        pthread_cond_wait(condition, mutex);
    } else {
        weir_condition_wait_until(condition, mutex, now + duration * 1000000);
    }
}
