/* The embedded queue manager's state.
 *
 * One lock guards it all, and is never held across a read or write of the store. A commit changes
 * memory and adds to the open batch under that lock, so batches hold whole commits, in order. One
 * thread at a time takes a batch to disk, while sessions fill the next.
 *
 * Unless it says otherwise, each function in this folder needs the lock. */
#ifndef WEIR_EMBEDDED_MANAGER_H
#define WEIR_EMBEDDED_MANAGER_H

#include "queue/embedded/local_queue.h"
#include "queue/store/store.h"

#include <pthread.h>
#include <weir/host/embedded.h>

typedef struct embedded_session {
    weir_session base;
    struct embedded_manager *manager;
    weir_waiter *waiter;
    weir_buffer operations;    /* base.unit_size of them */
    weir_buffer state_changes; /* to handles' group states, for a rollback to undo */
    size_t unit_bytes;
    size_t unit_gets;
    int64_t last_receipt; /* the batch that its latest receipt waits for, or 0 */
    weir_buffer scratch;
} embedded_session;

typedef struct content_cache {
    struct entry_content *oldest;
    size_t bytes;
} content_cache;

typedef struct embedded_manager {
    weir_queue_manager base;
    weir_embedded_options options;
    char name[WEIR_QUEUE_NAME_LENGTH + 1];
    char former_name[WEIR_QUEUE_NAME_LENGTH + 1]; /* which waiting requests may still reply to */
    weir_store *store;
    _Atomic uint64_t next_unique; /* the end of the next MsgId */

    pthread_mutex_t lock;
    local_queue *queues; /* by name */
    weir_buffer routes;
    local_queue elsewhere; /* has no entries: what handles on other queue managers' queues are on */
    int64_t last_queue_id;
    int64_t last_message_id;
    int64_t last_reserved_id;
    struct shared_body *shared_bodies;
    weir_buffer expiry_heap;
    embedded_session own_session; /* for expiry reports */

    content_cache messages_cache;
    content_cache hidden_cache;
    content_cache passing_cache; /* holds a message only until it is on disk */
    size_t unstored_bytes;       /* of committed messages that are only in memory */
    pthread_cond_t loaded;

    weir_batch batch;
    weir_batch spare_batch; /* empty, except while a write has it */
    int64_t open_batch;     /* the number of `batch` */
    int64_t durable_batch;
    int64_t awaited_batch;  /* the highest that a receipt is waiting for */
    weir_receipt *receipts; /* in order of their batches */
    weir_receipt *last_receipt;
    size_t bytes_in_write;
    int64_t disk_room;
    int64_t disk_room_expiry; /* when a put must ask again, since others use the disk too */
    weir_sync_times sync_times;
    int64_t last_write_time;        /* nanoseconds */
    const embedded_session *holder; /* whose request holds the next write back; see hold.h */
    int64_t hold_end;
    pthread_t writer;
    bool is_writing;
    bool is_crowded;             /* several were waiting at the end of the last write */
    bool is_joining;             /* the open batch must not be written yet */
    int64_t writer_sleeps_until; /* a deadline while it has nothing to write, and else 0 */
    pthread_cond_t work;
    pthread_cond_t written;

    bool quiescing;
    bool closing;
    bool failed;
    weir_error failure;
} embedded_manager;

static inline embedded_session *session_of(const queue_handle *handle) {
    return (embedded_session *)handle->base.session;
}

static inline embedded_manager *lock_manager(const weir_session *session) {
    embedded_manager *manager = ((const embedded_session *)session)->manager;
    pthread_mutex_lock(&manager->lock);
    return manager;
}

static inline int64_t manager_now(const embedded_manager *manager) {
    return manager->options.clock->monotonic(manager->options.clock);
}

/* Fails every call from now on, and writes nothing more. */
void manager_fail(embedded_manager *manager, const weir_error *cause);

/* For steps that cannot be undone half way. The store stays as of its last whole batch. */
void manager_fail_memory(embedded_manager *manager);

bool manager_check(const embedded_manager *manager, weir_error *error);

/* Takes the entry off its queue and frees it. Its rows in the store are the caller's concern. */
void manager_forget(embedded_manager *manager, queue_entry *entry);

/* Removes its rows as well. */
void manager_discard(embedded_manager *manager, queue_entry *entry);

#endif
