#include "queue/embedded/writer.h"

#include "queue/embedded/cache.h"
#include "queue/embedded/enqueue.h"
#include "queue/embedded/expiry.h"
#include "queue/embedded/hold.h"
#include "queue/embedded/reclaim.h"

#include <semaphore.h>
#include <weir/host/thread.h>

enum {
    GATHERING_TIME = 2,            /* milliseconds between writes that no one is waiting for */
    QUIET_TIME = 1000,             /* milliseconds without a write, before the store is settled */
    FULL_BATCH = 16 * 1024 * 1024, /* commits wait while the open batch is this large */
};

const int64_t weir_sync_bucket_ends[] = {
    250000,   500000,   1000000,   2500000,   5000000,    10000000,
    25000000, 50000000, 100000000, 250000000, 1000000000, 5000000000,
};

static void record_sync(weir_sync_times *times, int64_t nanoseconds) {
    size_t bucket = 0;
    while (bucket < WEIR_SYNC_BUCKETS - 1 && nanoseconds > weir_sync_bucket_ends[bucket]) {
        bucket++;
    }
    times->buckets[bucket]++;
    times->nanoseconds += (uint64_t)nanoseconds;
}

weir_store_figures weir_embedded_figures(weir_queue_manager *manager) {
    embedded_manager *embedded = (embedded_manager *)manager;
    weir_store_figures figures = {.room = weir_store_room(embedded->store)};
    pthread_mutex_lock(&embedded->lock);
    figures.syncs = embedded->sync_times;
    pthread_mutex_unlock(&embedded->lock);
    return figures;
}

void weir_embedded_join_changes(weir_queue_manager *manager, bool is_joining) {
    embedded_manager *embedded = (embedded_manager *)manager;
    pthread_mutex_lock(&embedded->lock);
    embedded->is_joining = is_joining;
    pthread_cond_signal(&embedded->work);
    pthread_mutex_unlock(&embedded->lock);
}

static bool is_urgent(const embedded_manager *manager) {
    return manager->awaited_batch == manager->open_batch || manager->batch.size >= FULL_BATCH ||
           manager->closing;
}

void writer_announce(embedded_manager *manager) {
    weir_receipt *first = NULL;
    int count = 0;
    while ((first = manager->receipts) &&
           (first->batch <= manager->durable_batch || manager->failed)) {
        manager->receipts = first->next;
        first->done(first, first->batch <= manager->durable_batch);
        count++;
    }
    manager->is_crowded = count > 1 || manager->receipts;
    pthread_cond_broadcast(&manager->written);
}

/* Releases the lock, for the one thread at a time that may change the store. */
static void begin_writing(embedded_manager *manager) {
    manager->is_writing = true;
    pthread_mutex_unlock(&manager->lock);
}

static void end_writing(embedded_manager *manager, bool ok, const weir_error *error) {
    manager->is_writing = false;
    if (!ok) {
        manager_fail(manager, error);
    }
    writer_announce(manager);
    if (is_urgent(manager)) {
        pthread_cond_signal(&manager->work);
    }
}

static bool may_write_batch(const embedded_manager *manager) {
    return !manager->is_writing && !manager->is_joining;
}

/* The two batches take turns, and keep their memory. */
static void write_open_batch(embedded_manager *manager) {
    weir_batch batch = manager->batch;
    size_t size = batch.size;
    int64_t number = manager->open_batch++;
    manager->batch = manager->spare_batch;
    manager->bytes_in_write = size;
    if (size >= FULL_BATCH) {
        pthread_cond_broadcast(&manager->written);
    }
    begin_writing(manager);

    weir_error error;
    int64_t start = weir_nanoseconds();
    bool ok = weir_store_write(manager->store, &batch, &error);
    int64_t duration = weir_nanoseconds() - start;
    weir_batch_clear(&batch);

    pthread_mutex_lock(&manager->lock);
    manager->spare_batch = batch;
    if (ok) {
        manager->durable_batch = number;
        manager->bytes_in_write = 0;
        manager->disk_room -= disk_needed_for(size);
    }
    if (ok && size > 0) {
        record_sync(&manager->sync_times, duration);
        manager->last_write_time = duration;
    }
    end_writing(manager, ok, &error);
}

static void give_space_back(embedded_manager *manager, reclaimer *space) {
    weir_error error;
    begin_writing(manager);
    bool ok = reclaim_step(space, manager->store, &error);
    pthread_mutex_lock(&manager->lock);
    end_writing(manager, ok, &error);
}

/* If another program fills the disk, the log can be reused only if the file already has it all. */
static void settle(embedded_manager *manager) {
    begin_writing(manager);
    weir_store_settle(manager->store);
    pthread_mutex_lock(&manager->lock);
    end_writing(manager, true, NULL);
}

/* Commits do not wake the thread meanwhile, unless they are urgent. */
static void gather(embedded_manager *manager) {
    weir_condition_wait(&manager->work, &manager->lock, GATHERING_TIME);
}

static void sleep_until(embedded_manager *manager, int64_t deadline) {
    cache_trim(manager);
    manager->writer_sleeps_until = deadline;
    weir_condition_wait(&manager->work, &manager->lock,
                        weir_time_until(manager->options.clock, deadline));
    manager->writer_sleeps_until = 0;
}

static void *run_writer(void *argument) {
    embedded_manager *manager = argument;
    reclaimer space = {0};
    int64_t settle_at = WEIR_FOREVER;
    pthread_mutex_lock(&manager->lock);
    int64_t known_batch = manager->open_batch;
    while (!manager->failed) {
        int64_t next_expiry = expiry_sweep(manager);
        int64_t now = manager_now(manager);
        int64_t next_look = reclaim_observe(&space, weir_store_unused(manager->store), now);
        if (known_batch != manager->open_batch) {
            known_batch = manager->open_batch;
            settle_at = now + QUIET_TIME;
            if (!is_urgent(manager)) {
                gather(manager);
            }
        } else if (manager->holder) {
            hold_await(manager);
        } else if (!may_write_batch(manager)) {
            gather(manager);
        } else if ((manager->batch.size > 0 || weir_store_is_untidy(manager->store)) &&
                   !manager->failed) {
            write_open_batch(manager);
        } else if (manager->closing || manager->failed) {
            break;
        } else if (reclaim_is_due(&space)) {
            give_space_back(manager, &space);
        } else if (now >= settle_at) {
            settle(manager);
            settle_at = WEIR_FOREVER;
        } else {
            sleep_until(manager, weir_least(next_expiry, weir_least(next_look, settle_at)));
        }
    }
    pthread_mutex_unlock(&manager->lock);
    return NULL;
}

bool writer_start(embedded_manager *manager, weir_error *error) {
    manager->disk_room = weir_store_room(manager->store);
    return weir_thread_start(&manager->writer, "weir-store", run_writer, manager, error);
}

void writer_stop(embedded_manager *manager) {
    pthread_mutex_lock(&manager->lock);
    manager->closing = true;
    pthread_cond_signal(&manager->work);
    pthread_mutex_unlock(&manager->lock);
    pthread_join(manager->writer, NULL);
}

void writer_notify(embedded_manager *manager) {
    if (manager->writer_sleeps_until != 0 && manager->batch.size > 0) {
        manager->writer_sleeps_until = 0;
        pthread_cond_signal(&manager->work);
    }
}

bool writer_admit(embedded_manager *manager, weir_error *error) {
    while (manager->batch.size >= FULL_BATCH && !manager->failed) {
        pthread_cond_signal(&manager->work);
        pthread_cond_wait(&manager->written, &manager->lock);
    }
    return manager_check(manager, error);
}

static int64_t batch_of_latest_commit(const embedded_manager *manager) {
    return manager->open_batch - (manager->batch.size == 0);
}

void writer_await(embedded_manager *manager, int64_t batch) {
    while (manager->durable_batch < batch && !manager->failed) {
        pthread_cond_wait(&manager->written, &manager->lock);
    }
}

static void add_receipt(embedded_manager *manager, weir_receipt *receipt, int64_t batch) {
    if (batch <= manager->durable_batch || manager->failed) {
        receipt->done(receipt, !manager->failed);
        return;
    }
    if (batch == manager->open_batch && manager->awaited_batch != batch) {
        manager->awaited_batch = batch;
        pthread_cond_signal(&manager->work);
    }
    receipt->batch = batch;
    receipt->next = NULL;
    *(manager->receipts ? &manager->last_receipt->next : &manager->receipts) = receipt;
    manager->last_receipt = receipt;
}

int64_t writer_add_receipt(embedded_manager *manager, weir_receipt *receipt) {
    int64_t batch = batch_of_latest_commit(manager);
    hold_release(manager);
    add_receipt(manager, receipt, batch);
    return batch;
}

/* Each has a semaphore of its own, so that only those whose batch is done wake, and none of them
 * needs the lock again. */
typedef struct sleeper {
    weir_receipt receipt;
    sem_t woken;
    bool is_on_disk;
} sleeper;

static void wake_sleeper(weir_receipt *receipt, bool is_on_disk) {
    sleeper *self = (sleeper *)receipt;
    self->is_on_disk = is_on_disk;
    sem_post(&self->woken);
}

/* A lone session does the write, which saves waking the thread and being woken by it. A crowd
 * leaves it to the thread, whose batches are larger. */
bool writer_sync(const embedded_session *session, weir_error *error) {
    embedded_manager *manager = session->manager;
    sleeper self = {.receipt.done = wake_sleeper};
    sem_init(&self.woken, 0, 0);
    pthread_mutex_lock(&manager->lock);
    int64_t batch = batch_of_latest_commit(manager);
    if (manager->holder == session) {
        hold_await(manager);
    } else {
        hold_release(manager);
    }
    if (batch == manager->open_batch && may_write_batch(manager) && !manager->is_crowded &&
        !manager->failed) {
        write_open_batch(manager);
    }
    add_receipt(manager, &self.receipt, batch);
    pthread_mutex_unlock(&manager->lock);
    while (sem_wait(&self.woken) != 0) {
        /* only a signal interrupts it */
    }
    sem_destroy(&self.woken);
    return self.is_on_disk || weir_embedded_check(&manager->base, error);
}
