#include "http/server/listener.h"

#include "http/server/daemon.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>

enum {
    SENDING_GRACE = 2000, /* at a stop, for clients that are slow to read their answers */
    HOLDING_PAUSE = 1, /* between rounds, while the library cannot tell how long it may be left */
};

struct listener {
    weir_buffer settings; /* as describe() gives them */
    mailbox mailbox;
    route_table routes;
    exchanges exchanges;
    http_daemon daemon;
    pthread_t thread;
    bool has_thread;

    /* The thread's own. */
    bool is_serving;
    bool expects_batch;    /* the last round had work, and left some in an inbox */
    int64_t stop_deadline; /* WEIR_FOREVER until it is told to stop */
};

route_table *listener_routes(listener *self) {
    return &self->routes;
}

mailbox *listener_mailbox(listener *self) {
    return &self->mailbox;
}

/* ---- The thread ---- */

static int64_t time_to_sleep(const listener *self) {
    const exchanges *all = &self->exchanges;
    int64_t deadline = weir_least(all->next_expiry, self->stop_deadline);
    if (all->lingering.count > 0) {
        deadline = weir_least(deadline, all->lingering.deadlines[0]);
    }
    int64_t most = exchanges_only_wait(all) ? HOLDING_PAUSE : daemon_time_to_sleep(&self->daemon);
    return weir_least(most, weir_time_until(all->clock, deadline));
}

static void await_work(listener *self) {
    int64_t duration = time_to_sleep(self);
    if (duration == 0 ||
        (duration = mailbox_rest(&self->mailbox, duration, self->expects_batch)) == 0) {
        return;
    }
    const lingering *refused = &self->exchanges.lingering;
    struct pollfd watched[2 + MOST_LINGERING];
    watched[0] = (struct pollfd){.fd = self->mailbox.bell, .events = POLLIN};
    watched[1] =
        (struct pollfd){.fd = self->is_serving ? self->daemon.events : -1, .events = POLLIN};
    memcpy(&watched[2], refused->sockets, refused->count * sizeof watched[0]);
    if (poll(watched, 2 + refused->count, (int)duration) > 0 && watched[0].revents != 0) {
        mailbox_silence(&self->mailbox);
    }
}

static void read_mail(listener *self) {
    mail taken = mailbox_take(&self->mailbox);
    exchanges_deliver(&self->exchanges, taken.answers);
    if (taken.notices & NOTICE_SERVE) {
        self->is_serving = true;
    }
    if (taken.notices & NOTICE_ROUTE_CLOSED) {
        self->exchanges.next_expiry = 0;
    }
    if (taken.notices & NOTICE_STOP) {
        self->stop_deadline = weir_deadline_after(self->exchanges.clock, SENDING_GRACE);
    }
}

/* One round: answers go out, and requests come in. False when it is time to end. */
static bool serve_once(listener *self) {
    exchanges *all = &self->exchanges;
    read_mail(self);
    int64_t now = all->clock->monotonic(all->clock);
    if (now >= all->next_expiry) {
        exchanges_expire(all);
    }
    if (self->is_serving) {
        daemon_run(&self->daemon);
    }
    self->expects_batch = all->has_moved && routes_wake_takers(&self->routes);
    all->is_quiet = !all->has_moved;
    all->has_moved = false;
    lingering_run(&all->lingering, now);
    return self->stop_deadline == WEIR_FOREVER || (all->count > 0 && now < self->stop_deadline);
}

static void *serve(void *argument) {
    listener *self = argument;
    while (serve_once(self)) {
        await_work(self);
    }
    lingering_run(&self->exchanges.lingering, WEIR_FOREVER);
    return NULL;
}

/* It takes no signals, SIGPIPE among them. */
static bool start_thread(listener *self, weir_error *error) {
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    errno = pthread_create(&self->thread, NULL, serve, self);
    self->has_thread = errno == 0 || weir_fail_errno(error, "cannot start the listener's thread");
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    if (self->has_thread) {
        pthread_setname_np(self->thread, "weir-http");
    }
    return self->has_thread;
}

/* ---- The service ---- */

static bool describe(const listener_settings *settings, weir_buffer *text, weir_error *error) {
    weir_buffer_format(text, "%d %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64,
                       settings->certificate != NULL, settings->max_connections,
                       settings->max_header_size, settings->max_buffered_size,
                       settings->idle_timeout);
    return weir_buffer_check(text, error);
}

/* Every route has closed by now, so no connection is suspended. */
static void stop(void *service) {
    listener *self = service;
    if (self->has_thread) {
        mailbox_notify(&self->mailbox, NOTICE_STOP);
        pthread_join(self->thread, NULL);
    }
    daemon_stop(&self->daemon);
    routes_free(&self->routes);
    mailbox_close(&self->mailbox);
    weir_buffer_free(&self->settings);
    free(self);
}

static void *start(weir_context *context, const void *argument, weir_error *error) {
    const listener_settings *settings = argument;
    listener *self = weir_allocated(calloc(1, sizeof *self), error);
    if (!self) {
        return NULL;
    }
    self->stop_deadline = WEIR_FOREVER;
    self->exchanges = (exchanges){
        .routes = &self->routes,
        .clock = weir_context_clock(context),
        .log = weir_context_logger(context),
        .max_header_size = (size_t)settings->max_header_size,
        .max_buffered_size = (size_t)settings->max_buffered_size,
    };
    routes_init(&self->routes, weir_context_clock(context), &self->mailbox);
    if (!mailbox_open(&self->mailbox, error) || !describe(settings, &self->settings, error) ||
        !daemon_start(&self->daemon, settings, &self->exchanges, error) ||
        !start_thread(self, error)) {
        stop(self);
        return NULL;
    }
    return self;
}

listener *listener_find(weir_context *context, const listener_settings *settings,
                        weir_error *error) {
    static const weir_service_type type = {.start = start, .stop = stop};
    listener *self = weir_context_service(context, &type, settings->address, settings, error);
    weir_buffer wanted = {0};
    bool ok = self && describe(settings, &wanted, error) &&
              (weir_span_equal(weir_buffer_span(&wanted), weir_buffer_span(&self->settings)) ||
               weir_fail(error, WEIR_ERROR_INVALID,
                         "a listener with other settings is running on %s", settings->address));
    weir_buffer_free(&wanted);
    return ok ? self : NULL;
}
