/* What the main thread of a server sleeps on: a request to stop, or a wake from another thread. */
#ifndef WEIR_APP_EVENTS_H
#define WEIR_APP_EVENTS_H

#include <weir/host/queue_manager.h>

typedef struct events {
    weir_waiter waiter; /* its wait fails once SIGTERM, SIGINT or SIGHUP has come */
    int signals;
    int wakes;
} events;

/* Call before any thread starts. From then on those signals no longer end the process. */
bool events_open(events *self, weir_error *error);
void events_close(events *self);

#endif
