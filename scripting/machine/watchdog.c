#include "machine/watchdog.h"

#include <time.h>
#include <utlist.h>
#include <weir/host/thread.h>

enum {
    HOOK_INTERVAL = 5, /* Lua can miss a hook that is set as it runs, so it is set again */
};

static int64_t read_clock(clockid_t source) {
    struct timespec now;
    clock_gettime(source, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Returns when to look at the watch again. */
static int64_t inspect(const watchdog *self, watch *each, int64_t now) {
    int64_t deadline = atomic_load(&each->deadline);
    if (deadline == WATCH_OVERDUE) {
        if (now >= each->next_hook) {
            lua_sethook(atomic_load(&each->running), self->hook, WATCH_HOOK_MASK, 1);
        }
    } else if (deadline > now) {
        return deadline;
    } else {
        atomic_compare_exchange_strong(&each->deadline, &deadline, WATCH_OVERDUE);
        each->next_hook = read_clock(CLOCK_MONOTONIC) + HOOK_INTERVAL;
    }
    return now + HOOK_INTERVAL;
}

/* While the alarm is unset, a run that starts unseen waits for the mutex and sets it itself. */
static void inspect_all(watchdog *self, int64_t now) {
    atomic_store(&self->alarm, WEIR_FOREVER);
    int64_t earliest = WEIR_FOREVER;
    for (watch *each = self->watches; each; each = each->next) {
        int64_t due = inspect(self, each, now);
        earliest = due < earliest ? due : earliest;
    }
    atomic_store(&self->alarm, earliest);
}

static void *keep_watch(void *argument) {
    watchdog *self = argument;
    pthread_mutex_lock(&self->mutex);
    while (!self->stopping) {
        int64_t alarm = atomic_load(&self->alarm);
        int64_t now = read_clock(CLOCK_MONOTONIC);
        if (alarm <= now) {
            inspect_all(self, now);
        } else {
            weir_condition_wait(&self->changed, &self->mutex,
                                alarm == WEIR_FOREVER ? alarm : alarm - now);
        }
    }
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

void watchdog_init(watchdog *self, lua_Hook hook) {
    *self = (watchdog){.mutex = PTHREAD_MUTEX_INITIALIZER, .hook = hook, .alarm = WEIR_FOREVER};
    pthread_cond_init(&self->changed, NULL);
}

void watchdog_destroy(watchdog *self) {
    if (self->started) {
        pthread_mutex_lock(&self->mutex);
        self->stopping = true;
        pthread_cond_signal(&self->changed);
        pthread_mutex_unlock(&self->mutex);
        pthread_join(self->thread, NULL);
    }
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->mutex);
}

bool watchdog_add(watchdog *self, watch *added, weir_error *error) {
    pthread_mutex_lock(&self->mutex);
    self->started =
        self->started || weir_thread_start(&self->thread, "weir-watchdog", keep_watch, self, error);
    bool ok = self->started;
    if (ok) {
        *added = (watch){.owner = self, .deadline = WEIR_FOREVER};
        LL_PREPEND(self->watches, added);
    }
    pthread_mutex_unlock(&self->mutex);
    return ok;
}

void watchdog_remove(watch *removed) {
    pthread_mutex_lock(&removed->owner->mutex);
    LL_DELETE(removed->owner->watches, removed);
    pthread_mutex_unlock(&removed->owner->mutex);
}

static void bring_alarm_forward(watchdog *self, int64_t deadline) {
    pthread_mutex_lock(&self->mutex);
    if (deadline < atomic_load(&self->alarm)) {
        atomic_store(&self->alarm, deadline);
        pthread_cond_signal(&self->changed);
    }
    pthread_mutex_unlock(&self->mutex);
}

/* The coarse clock is read from memory, on any machine, with no system call. */
void watch_start(watch *self, lua_State *running, int64_t time) {
    int64_t deadline;
    if (__builtin_add_overflow(read_clock(CLOCK_MONOTONIC_COARSE) + WATCH_CLOCK_LAG, time,
                               &deadline)) {
        return;
    }
    atomic_store_explicit(&self->running, running, memory_order_relaxed);
    atomic_store(&self->deadline, deadline);
    if (deadline < atomic_load(&self->owner->alarm)) {
        bring_alarm_forward(self->owner, deadline);
    }
}

void watch_stop(watch *self) {
    if (atomic_exchange(&self->deadline, WEIR_FOREVER) == WATCH_OVERDUE) {
        watch_wait_for_hook(self);
    }
}

int64_t watch_time_left(const watch *self) {
    int64_t deadline = atomic_load_explicit(&self->deadline, memory_order_relaxed);
    if (deadline == WEIR_FOREVER || deadline == WATCH_OVERDUE) {
        return deadline;
    }
    return deadline - WATCH_CLOCK_LAG - read_clock(CLOCK_MONOTONIC_COARSE);
}

void watch_wait_for_hook(watch *self) {
    pthread_mutex_lock(&self->owner->mutex);
    pthread_mutex_unlock(&self->owner->mutex);
}
