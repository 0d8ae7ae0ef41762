#include "queue/embedded/reclaim.h"

#include <weir/clock.h>
#include <weir/host/thread.h>

#define CLOSING_NANOSECONDS INT64_C(3000000000)

enum {
    PERIOD = 1000, /* milliseconds */
    KEPT_FOR_REUSE = 16 * 1024 * 1024,
};

static int64_t surplus_of(int64_t unused) {
    return unused < KEPT_FOR_REUSE ? 0 : unused - KEPT_FOR_REUSE;
}

int64_t reclaim_observe(reclaimer *self, int64_t unused, int64_t now) {
    self->least_unused = weir_least(self->least_unused, unused);
    self->surplus = weir_least(self->surplus, surplus_of(unused));
    if (now >= self->period_end) {
        bool is_draining = unused - self->unused_at_start > KEPT_FOR_REUSE;
        *self = (reclaimer){
            .period_end = now + PERIOD,
            .unused_at_start = unused,
            .least_unused = unused,
            .surplus = is_draining ? 0 : surplus_of(self->least_unused),
        };
    }
    return surplus_of(unused) > 0 ? self->period_end : WEIR_FOREVER;
}

bool reclaim_step(reclaimer *self, weir_store *store, weir_error *error) {
    int64_t before = weir_store_unused(store);
    bool ok = weir_store_shrink(store, error);
    int64_t given = before - weir_store_unused(store);
    self->surplus = given > 0 ? self->surplus - given : 0;
    if (ok && given > 0 && !reclaim_is_due(self)) {
        weir_store_settle(store);
    }
    return ok;
}

bool reclaim_before_closing(weir_store *store, weir_error *error) {
    reclaimer self = {.surplus = surplus_of(weir_store_unused(store))};
    int64_t end = weir_nanoseconds() + CLOSING_NANOSECONDS;
    bool ok = true;
    while (ok && reclaim_is_due(&self) && weir_nanoseconds() < end) {
        ok = reclaim_step(&self, store, error);
    }
    return ok;
}
