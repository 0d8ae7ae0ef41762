/* Interrupts runs that are overdue. A hook that is always set would halve Lua's speed, so one
 * thread sets it from outside when the time is up. That thread sleeps until the earliest deadline
 * that it has been told of, and for good if nothing is running then; a run wakes it only if the
 * run's own deadline is earlier still. */
#ifndef WEIR_SCRIPTING_WATCHDOG_H
#define WEIR_SCRIPTING_WATCHDOG_H

#include <lua.h>
#include <pthread.h>
#include <stdatomic.h>
#include <weir/clock.h>
#include <weir/error.h>

#define WATCH_OVERDUE INT64_MIN
#define WATCH_CLOCK_LAG 10 /* the most, in milliseconds, that the coarse clock is behind */
#define WATCH_HOOK_MASK (LUA_MASKCALL | LUA_MASKCOUNT)

typedef struct watchdog {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    pthread_t thread;
    bool started;
    bool stopping;
    lua_Hook hook;
    struct watch *watches;
    _Atomic int64_t alarm; /* when the thread will next look */
} watchdog;

/* One interpreter's. */
typedef struct watch {
    watchdog *owner;
    struct watch *next;
    int64_t next_hook; /* not before this time; the watchdog's own */
    _Atomic(lua_State *) running;
    _Atomic int64_t deadline; /* WEIR_FOREVER between runs; WATCH_OVERDUE once it has passed */
} watch;

void watchdog_init(watchdog *self, lua_Hook hook);
void watchdog_destroy(watchdog *self);

/* The first watch starts the thread. */
bool watchdog_add(watchdog *self, watch *added, weir_error *error);
void watchdog_remove(watch *removed);

/* Times are in milliseconds, or WEIR_FOREVER. Once a watch has stopped, the watchdog leaves its
 * state alone; a hook that was set stays set. */
void watch_start(watch *self, lua_State *running, int64_t time);
void watch_stop(watch *self);

/* Negative once the time is up. */
int64_t watch_time_left(const watch *self);

static inline bool watch_is_overdue(const watch *self) {
    return atomic_load_explicit(&self->deadline, memory_order_relaxed) == WATCH_OVERDUE;
}

/* Setting a hook walks the state's call frames. So an overdue state calls this before it frees any
 * memory, and the watchdog lets a moment pass between marking a watch and the first hook. */
void watch_wait_for_hook(watch *self);

#endif
