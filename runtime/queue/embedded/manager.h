/* The embedded queue manager's state.
 *
 * One lock guards it all, and is never held across a read or write of the store. A commit changes
 * memory and adds to the open batch under that lock, so batches hold whole commits, in order. The
 * writer thread takes the batch to disk while sessions fill the next.
 *
 * Unless it says otherwise, each function in this folder needs the lock. */
#ifndef WEIR_EMBEDDED_MANAGER_H
#define WEIR_EMBEDDED_MANAGER_H

#include "queue/embedded/local_queue.h"
#include "queue/store/store.h"

#include <pthread.h>
#include <weir/host/embedded.h>

<<<<<<< /work/main/runtime/queue/./embedded/manager.h
    /* A message's record and body, while they are in memory. */
    typedef struct entry_content {
    weir_blob *record;
    weir_blob *body;
    int64_t batch; /* it can be read back once this batch is on disk */
    queue_entry *entry;
    struct entry_content *prev, *next; /* in the cache, if the entry is stored */
} entry_content;

/* A put or a get in a unit of work. */
typedef struct operation {
    queue_entry *entry;
    weir_blob *body; /* kept for the latest few, to recognise it when it is put again */
    size_t origin;   /* the first operation with this body; its own index if none is earlier */
    size_t size;     /* the bytes that a put adds */
    group_position progress; /* where a get leaves its group, for readers that resume; or 0 */
    bool cancels;            /* it is the get of an earlier put in this unit */

    /* Worked out during the commit, for an origin: the stored body and who else will refer to it */
    int64_t body_id;
    int64_t heirs;
    bool shares_body;
} operation;

=======
>>>>>>> ./embedded/manager.h
typedef struct embedded_session {
    weir_session base;
    struct embedded_manager *manager;
    weir_waiter *waiter;
    weir_buffer operations;    /* base.unit_size of them */
    weir_buffer state_changes; /* to handles' group states, for a rollback to undo */
    size_t unit_bytes;
    size_t unit_gets;
    weir_buffer scratch;
} embedded_session;

typedef struct embedded_manager {
    weir_queue_manager base;
    weir_embedded_options options;
    char name[WEIR_QUEUE_NAME_LENGTH + 1];
    char former_name[WEIR_QUEUE_NAME_LENGTH + 1]; /* which waiting requests may still reply to */
    weir_store *store;
    _Atomic uint64_t next_unique; /* the end of the next MsgId */

    pthread_mutex_t lock;
    local_queue *queues; /* by name */
    int64_t last_queue_id;
    int64_t last_message_id;
    struct shared_body *shared_bodies;
    weir_buffer expiry_heap;
    embedded_session own_session; /* for expiry reports */

    struct entry_content *cache; /* oldest first */
    size_t cached_bytes;
    size_t unstored_bytes; /* of committed messages that are only in memory */
    pthread_cond_t loaded;

    weir_batch batch;
    int64_t open_batch; /* the number of `batch` */
    int64_t durable_batch;
    int64_t awaited_batch; /* the highest that a session is waiting for */
    size_t bytes_in_write;
    int64_t disk_room;
    pthread_t writer;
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

<<<<<<< /work/main/runtime/queue/./embedded/manager.h
/* recovery.c: no lock, since no other thread is running */

bool recover(embedded_manager *manager, weir_error *error);

/* Writes what is only in memory, for the next start. */
bool preserve(embedded_manager *manager, weir_error *error);

/* catalog.c */

local_queue *catalog_look_up(embedded_manager *manager, const char *name);

/* The local or model queue that a name leads to. `*opened` is the one that has the name. */
local_queue *catalog_resolve(embedded_manager *manager, const char *queue_manager, const char *name,
                             local_queue **opened, weir_error *error);

local_queue *catalog_add(embedded_manager *manager, int64_t id,
                         const weir_queue_definition *definition, weir_error *error);
bool catalog_define(embedded_manager *manager, const weir_queue_definition *definition,
                    bool replace, weir_error *error);
bool catalog_inquire(embedded_manager *manager, const char *name, weir_buffer *statuses,
                     weir_error *error);
bool catalog_remove(embedded_manager *manager, const char *name, weir_removal what,
                    weir_error *error);

/* Takes away the queue's name and its available messages. */
void catalog_delete(embedded_manager *manager, local_queue *queue);

/* Frees a deleted queue, once it has no handle and no entry. */
void catalog_tidy(embedded_manager *manager, local_queue *queue);

void catalog_free(embedded_manager *manager);

/* rows.c */

/* Adds the entry's row to the batch. Its body_id and shares_body are set. */
void rows_add(embedded_manager *manager, queue_entry *entry);

/* Adds a row for the entry's body, which `heirs` more messages will refer to. */
void rows_add_body(embedded_manager *manager, queue_entry *entry, int64_t heirs);

/* Removes a stored entry's row, and its body's unless `heirs` or others refer to it. Returns
 * whether the heirs share the body. */
bool rows_remove(embedded_manager *manager, const queue_entry *entry, int64_t heirs);

void rows_set_progress(embedded_manager *manager, const local_queue *queue, message_group *group,
                       group_position next);

/* Counts a recovered row that shares its body. */
void rows_count_shared(embedded_manager *manager, int64_t body_id);
void rows_free_shared(embedded_manager *manager);

/* cache.c */

size_t content_size(const entry_content *content);

/* Takes over the blobs, also if it fails. Needs no lock. */
bool content_attach(queue_entry *entry, weir_blob *record, weir_blob *body, weir_error *error);
void content_drop(embedded_manager *manager, queue_entry *entry);

/* Decodes the record of an entry that has its content. */
void entry_read(const queue_entry *entry, weir_record *record);

/* The entry's message as it is now. If it is not in memory it is read without releasing the lock,
 * which is for the rare cases that cannot search again. The envelope is always safe to release. */
bool entry_envelope(embedded_manager *manager, queue_entry *entry, weir_envelope *envelope,
                    weir_error *error);

/* Lets a stored entry's content be dropped once that batch is on disk. */
void cache_add(embedded_manager *manager, entry_content *content, int64_t batch);
void cache_trim(embedded_manager *manager);

/* Loads the entry and reads ahead, or waits for whoever is doing so. The lock is released
 * meanwhile, so the caller must search again. */
bool cache_load(queue_handle *handle, queue_entry *entry, weir_error *error);

/* expiry.c */

/* Watches an entry that has become available, or stops. */
void expiry_add(embedded_manager *manager, queue_entry *entry);
void expiry_remove(embedded_manager *manager, queue_entry *entry);

/* Discards or reveals all that is due, and returns the next deadline. */
int64_t expiry_sweep(embedded_manager *manager);

/* writer.c */

bool writer_start(embedded_manager *manager, weir_error *error);

/* Writes the last batch and ends the thread. Takes the lock itself. */
void writer_stop(embedded_manager *manager);

/* Call after adding to the batch. */
void writer_notify(embedded_manager *manager);

/* These release the lock while they wait: for the batch to have room, and to be on disk. */
bool writer_admit(embedded_manager *manager, weir_error *error);
bool writer_sync(embedded_manager *manager, weir_error *error);

/* unit.c */

/* Makes sure that unit_record() will succeed. Needs no lock. */
bool unit_reserve(embedded_session *session, size_t put_size, weir_error *error);

/* Whether a recent operation had this very body. Needs no lock. */
bool unit_knows_body(const embedded_session *session, const weir_blob *body);

/* Notes the get of a held or cancelled entry, or the put of an uncommitted one. */
void unit_record(embedded_session *session, queue_entry *entry, size_t put_size,
                 group_position progress);

/* Changes one of a handle's group states, until a rollback to `since` or before. */
bool unit_change_state(embedded_session *session, weir_savepoint since, group_state *state,
                       const group_state *next, weir_error *error);
void unit_forget_handle(embedded_session *session, const queue_handle *handle);

/* A commit first waits for the batch to have room; unit_apply() is the rest of it. */
bool unit_commit(embedded_session *session, weir_savepoint since, weir_error *error);
void unit_apply(embedded_session *session, weir_savepoint since);
void unit_rollback(embedded_session *session, weir_savepoint since, weir_backout backout);
void unit_free(embedded_session *session);

/* enqueue.c */

/* A message whose descriptor is complete. */
typedef struct outgoing {
    weir_envelope envelope;
    uint64_t body_checksum;
    int64_t delay;
    bool past_depth;
} outgoing;

/* Adds it to the queue and to the session's unit of work. */
bool enqueue(embedded_session *session, local_queue *queue, const outgoing *message,
             weir_error *error);

/* reports.c */

/* Adds the report with that feedback to the unit of work, if the message asks for it. */
bool report_send(embedded_session *session, int32_t feedback, const weir_envelope *original,
                 weir_error *error);

/* Commits the entry's expiry report. The caller then discards it, without releasing the lock. */
void report_expiry(embedded_manager *manager, queue_entry *entry);

/* handle.c: whether a call with those options can go ahead just now */

bool handle_check_get(const queue_handle *handle, int32_t options, weir_error *error);
bool handle_check_put(const queue_handle *handle, int32_t options, weir_error *error);
bool queue_check_put(const local_queue *opened, const local_queue *queue, weir_error *error);

/* The methods of the queue interface, which take the lock themselves */

weir_session *embedded_connect(weir_queue_manager *manager, weir_waiter *waiter, weir_error *error);
weir_queue *embedded_open(weir_session *session, const weir_open_options *options,
                          weir_error *error);
bool embedded_close(weir_queue *queue, int32_t options, int *warning, weir_error *error);
bool embedded_put(weir_queue *queue, const weir_put_options *options, weir_envelope *envelopes,
                  size_t count, size_t *done, weir_error *error);
bool embedded_get(weir_queue *queue, const weir_get_options *options, weir_envelope *envelopes,
                  size_t capacity, size_t *count, weir_error *error);

=======
>>>>>>> ./embedded/manager.h
#endif
