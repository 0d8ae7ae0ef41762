/* A line is written by the thread that has it, so that it is there even if a crash follows. The
 * log's own thread writes what had to wait, and tells of what was left out. */
#include <weir/host/server_log.h>

#include "base/log_limits.h"
#include "base/log_outlet.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <weir/host/thread.h>

enum {
    LONGEST_TEXT = 64 * 1024,
    MOST_WAITING = 4 * 1024 * 1024, /* half of it is kept for warnings and errors */
    RESERVED = 16 * 1024,           /* from the start, so that a lack of memory can be told of */
    SWEEP_INTERVAL = 1000,
    READER_WAIT = 100,
    CLOSING_PATIENCE = 2000, /* for a reader that takes nothing */
};

typedef struct server_log {
    weir_log base;
    weir_server_log_options options;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t work;
    log_limits limits;
    log_outlet outlet;
    weir_buffer line;
    int64_t lost;   /* lines that the backlog had no room for, and that are yet to be told of */
    bool is_asleep; /* the thread is, with no time set to wake */
    bool is_closing;
} server_log;

static void add_line(server_log *self, const weir_log_entry *entry, int64_t dropped) {
    const weir_clock *clock = self->options.clock;
    size_t room = entry->level == WEIR_LOG_INFO ? MOST_WAITING / 2 : MOST_WAITING;
    bool is_added = false;
    if (log_outlet_waiting(&self->outlet) < room) {
        weir_buffer_clear(&self->line);
        self->options.form(&self->line, &(weir_log_line){*entry, clock->wall(clock), dropped});
        is_added =
            !self->line.failed && log_outlet_add(&self->outlet, weir_buffer_span(&self->line));
    }
    if (!is_added) {
        self->lost += dropped > 0 ? dropped : 1;
    }
}

static void add_entry(server_log *self, weir_log_entry entry) {
    weir_buffer shortened = {0};
    if (entry.text.length > LONGEST_TEXT) {
        weir_buffer_append(&shortened, entry.text.data, LONGEST_TEXT);
        weir_buffer_format(&shortened, "... (%zu bytes in all)", entry.text.length);
        entry.text = weir_buffer_span(&shortened);
    }
    add_line(self, &entry, 0);
    weir_buffer_free(&shortened);
}

static void write_entry(const weir_log *log, const weir_log_entry *entry) {
    server_log *self = (server_log *)log;
    const weir_clock *clock = self->options.clock;
    if (entry->level < self->options.lowest_level) {
        return;
    }
    pthread_mutex_lock(&self->lock);
    bool had_backlog = log_outlet_waiting(&self->outlet) > 0;
    if (self->options.is_unlimited ||
        log_limits_admit(&self->limits, entry, clock->monotonic(clock))) {
        add_entry(self, *entry);
    }
    if (!had_backlog) {
        log_outlet_drain(&self->outlet);
    }
    if (self->is_asleep || (!had_backlog && log_outlet_waiting(&self->outlet) > 0)) {
        self->is_asleep = false;
        pthread_cond_signal(&self->work);
    }
    pthread_mutex_unlock(&self->lock);
}

/* ---- The log's own thread ---- */

static void tell_of_refusals(void *context, const weir_log_entry *first, int64_t count) {
    weir_buffer text = {0};
    weir_buffer_format(&text, "dropped %" PRId64 " line%s that came too fast, starting with: %.*s",
                       count, count == 1 ? "" : "s", WEIR_SPAN_ARGS(first->text));
    weir_log_entry summary = *first;
    summary.text = weir_buffer_span(&text);
    add_line(context, &summary, count);
    weir_buffer_free(&text);
}

/* As an error, which no level hides: there may have been errors among them. */
static void tell_of_losses(server_log *self) {
    int64_t count = self->lost;
    if (count == 0 || log_outlet_waiting(&self->outlet) >= MOST_WAITING / 2) {
        return;
    }
    char text[128];
    snprintf(text, sizeof text, "dropped %" PRId64 " line%s while the log could not be written",
             count, count == 1 ? "" : "s");
    self->lost = 0;
    add_line(self, &(weir_log_entry){.level = WEIR_LOG_ERROR, .text = weir_span_of(text)}, count);
}

static void sweep(server_log *self) {
    const weir_clock *clock = self->options.clock;
    log_limits_sweep(&self->limits, clock->monotonic(clock), tell_of_refusals, self);
    tell_of_losses(self);
}

static void await_work(server_log *self, int64_t next_sweep) {
    bool has_backlog = log_outlet_waiting(&self->outlet) > 0;
    if (has_backlog && !self->outlet.is_broken) {
        pthread_mutex_unlock(&self->lock);
        log_outlet_await(self->options.descriptor, READER_WAIT);
        pthread_mutex_lock(&self->lock);
        return;
    }
    self->is_asleep = !has_backlog && self->lost == 0 && !log_limits_need_sweep(&self->limits);
    weir_condition_wait(&self->work, &self->lock,
                        self->is_asleep ? WEIR_FOREVER
                                        : weir_time_until(self->options.clock, next_sweep));
}

static void *run_thread(void *argument) {
    server_log *self = argument;
    const weir_clock *clock = self->options.clock;
    int64_t next_sweep = 0;
    pthread_mutex_lock(&self->lock);
    while (!self->is_closing) {
        if (weir_time_until(clock, next_sweep) == 0) {
            sweep(self);
            next_sweep = weir_deadline_after(clock, SWEEP_INTERVAL);
        }
        log_outlet_drain(&self->outlet);
        await_work(self, next_sweep);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

/* ---- Opening and closing ---- */

static void free_log(server_log *self) {
    log_limits_free(&self->limits);
    weir_buffer_free(&self->outlet.backlog);
    weir_buffer_free(&self->line);
    pthread_cond_destroy(&self->work);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

weir_log *weir_server_log_open(const weir_server_log_options *options, weir_error *error) {
    server_log *self = weir_allocated(calloc(1, sizeof *self), error);
    if (!self) {
        return NULL;
    }
    self->base.write = write_entry;
    self->options = *options;
    self->outlet.descriptor = options->descriptor;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->work, NULL);
    if (!weir_buffer_make_room(&self->line, RESERVED, error) ||
        !weir_buffer_make_room(&self->outlet.backlog, RESERVED, error) ||
        !weir_thread_start(&self->thread, "weir-log", run_thread, self, error)) {
        free_log(self);
        return NULL;
    }
    return &self->base;
}

void weir_server_log_close(weir_log *log) {
    server_log *self = (server_log *)log;
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_signal(&self->work);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);

    sweep(self);
    while (log_outlet_waiting(&self->outlet) > 0 &&
           log_outlet_await(self->options.descriptor, CLOSING_PATIENCE)) {
        log_outlet_drain(&self->outlet);
        if (self->outlet.is_broken) {
            break;
        }
        tell_of_losses(self);
    }
    free_log(self);
}
