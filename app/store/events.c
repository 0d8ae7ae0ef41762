#include "store/events.h"

#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

static void wake(weir_waiter *waiter) {
    eventfd_write(((events *)waiter)->wakes, 1);
}

/* The signal is left unread, so that every later wait fails too. */
static bool wait_until(weir_waiter *waiter, int64_t deadline, weir_error *error) {
    const events *self = (const events *)waiter;
    struct pollfd sources[] = {
        {.fd = self->signals, .events = POLLIN},
        {.fd = self->wakes, .events = POLLIN},
    };
    int64_t left = weir_time_until(weir_system_clock(), deadline);
    eventfd_t ignored;
    poll(sources, WEIR_COUNT(sources), left < INT_MAX ? (int)left : -1);
    eventfd_read(self->wakes, &ignored);
    return sources[0].revents == 0 || weir_fail(error, WEIR_ERROR_STOPPING, "asked to stop");
}

bool events_open(events *self, weir_error *error) {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) { /* as it is under nohup */
        sigaddset(&stops, SIGHUP);
    }
    sigprocmask(SIG_BLOCK, &stops, NULL);
    *self = (events){
        .waiter = {.wait = wait_until, .wake = wake},
        .signals = signalfd(-1, &stops, SFD_CLOEXEC),
        .wakes = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
    };
    if (self->signals < 0 || self->wakes < 0) {
        weir_error_set_errno(error, "cannot wait for signals");
        events_close(self);
        return false;
    }
    return true;
}

void events_close(events *self) {
    if (self->signals >= 0) {
        close(self->signals);
    }
    if (self->wakes >= 0) {
        close(self->wakes);
    }
}
