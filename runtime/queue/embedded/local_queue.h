/* A queue in memory: its messages in order of delivery, and the handles open on it.
 * Everything here needs the manager's lock. */
#ifndef WEIR_EMBEDDED_LOCAL_QUEUE_H
#define WEIR_EMBEDDED_LOCAL_QUEUE_H

#include <uthash.h>
#include <weir/host/field_setting.h>
#include <weir/host/queue_manager.h>

enum {
    HIGHEST_PRIORITY = 9,
    ID_BITS = 59,
};

typedef enum id_kind {
    BY_MSG_ID,
    BY_CORREL_ID,
    ID_KINDS
} id_kind;

typedef enum entry_state {
    ENTRY_UNCOMMITTED, /* put, and not yet committed */
    ENTRY_AVAILABLE,
    ENTRY_HELD, /* got, and not yet committed */
    ENTRY_GONE, /* removed while being loaded; the loader frees it */
} entry_state;

typedef struct queue_entry queue_entry;
typedef struct local_queue local_queue;
typedef struct queue_handle queue_handle;

/* What is always in memory of a message. A deep queue has millions, so it is kept small. */
struct queue_entry {
    queue_entry *prev;
    queue_entry *next;
    local_queue *queue;
    int64_t order; /* rises in order of delivery: the priority, inverted, above the id */
    int64_t body_id;
    int64_t deadline;              /* monotonic, or WEIR_FOREVER */
    struct entry_content *content; /* NULL if it is only in the store */
    struct {
        weir_id id;
        queue_entry *prev;
        queue_entry *next;
    } by[ID_KINDS];
    uint32_t expiry_slot; /* in the expiry heap, from 1; 0 if not there */
    int32_t backouts;
    uint8_t state;
    bool persistent;
    bool stored; /* in the store, or in a batch on its way there */
    bool shares_body;
    bool loading;
};

static inline int64_t entry_order(int priority, int64_t id) {
    int rank = priority < HIGHEST_PRIORITY ? HIGHEST_PRIORITY - priority : 0;
    return (int64_t)rank << ID_BITS | id;
}

static inline int64_t entry_id(const queue_entry *entry) {
    return entry->order & ((INT64_C(1) << ID_BITS) - 1);
}

/* 0 for the highest priority. */
static inline int entry_rank(const queue_entry *entry) {
    return (int)(entry->order >> ID_BITS);
}

typedef struct id_index {
    queue_entry **buckets; /* NULL until a get first asks for an id */
    size_t bucket_count;
} id_index;

struct local_queue {
    weir_queue_definition definition;
    int64_t id;
    queue_entry *first;
    queue_entry *last_of_rank[HIGHEST_PRIORITY + 1];
    int64_t count; /* of all entries */
    int64_t held;
    id_index indexes[ID_KINDS];
    queue_handle *readers;
    queue_handle *writers;
    int writers_awaiting_room;
    UT_hash_handle hh;
};

struct queue_handle {
    weir_queue base;
    local_queue *queue;
    weir_waiter *waiter;
    int32_t options;
    int64_t last_id_seen; /* later puts are ignored */

    /* Searches go on after these, or from the start if NULL. */
    queue_entry *frontier; /* nothing up to here is both available and wanted */
    queue_entry *browsed;

    const weir_get_options *awaited; /* the get that is asleep, or NULL */
    bool awaiting_room;

    int64_t read_ahead_end; /* the order of the last entry loaded */
    size_t read_ahead;

    queue_handle *prev_reader, *next_reader;
    queue_handle *prev_writer, *next_writer;

    size_t condition_count;
    weir_field_setting conditions[];
};

static inline bool is_browse(const weir_get_options *options) {
    return (options->options & (WEIR_MQGMO_BROWSE_FIRST | WEIR_MQGMO_BROWSE_NEXT)) != 0;
}

static inline bool asks_for_id(const weir_get_options *options) {
    return !weir_id_is_zero(&options->msg_id) || !weir_id_is_zero(&options->correl_id);
}

static inline int64_t queue_depth(const local_queue *queue) {
    return queue->count - queue->held;
}

bool entry_has_ids(const queue_entry *entry, const weir_get_options *options);

/* Links the entry in after all others of its priority. */
void queue_add(local_queue *queue, queue_entry *entry);
void queue_unlink(queue_entry *entry);

void queue_hold(queue_entry *entry);

/* Makes an uncommitted or held entry available, and wakes getters that may want it. */
void queue_offer(queue_entry *entry);

/* For a getter that leaves, and may have been the one woken for a message. */
void queue_wake_getters(local_queue *queue);

void queue_await_room(queue_handle *handle);
void queue_wake_putters(local_queue *queue);

void queue_attach(queue_handle *handle);
void queue_detach(queue_handle *handle);

#endif
