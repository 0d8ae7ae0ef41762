#include "queue/embedded/hold.h"

#include <weir/host/thread.h>

enum {
    LONGEST_HOLD = 2000000 /* nanoseconds */
};

/* Waiting longer than a write takes would cost more than the second sync that it saves. */
void hold_for_reply(embedded_session *sender, const local_queue *queue) {
    embedded_manager *manager = sender->manager;
    if (!manager->holder && !manager->receipts && queue_has_sleeping_getter(queue)) {
        manager->holder = sender;
        manager->hold_end = weir_nanoseconds() + weir_least(manager->last_write_time, LONGEST_HOLD);
    }
}

void hold_release(embedded_manager *manager) {
    if (manager->holder) {
        manager->holder = NULL;
        pthread_cond_broadcast(&manager->written);
    }
}

/* The end is read once, or a stream of requests could put the write off for good. */
void hold_await(embedded_manager *manager) {
    int64_t end = manager->hold_end;
    while (manager->holder && weir_nanoseconds() < end) {
        weir_condition_wait_until(&manager->written, &manager->lock, end);
    }
    manager->holder = NULL;
}
