/* What is always in memory of a queued message. A deep queue has millions, so it is kept small. */
#ifndef WEIR_EMBEDDED_ENTRY_H
#define WEIR_EMBEDDED_ENTRY_H

#include <weir/envelope.h>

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

struct queue_entry {
    queue_entry *prev;
    queue_entry *next;
    local_queue *queue;
    int64_t order; /* rises in order of delivery: the priority, inverted, above the id */
    int64_t body_id;
    int64_t deadline;              /* monotonic, or WEIR_FOREVER */
    struct entry_content *content; /* NULL if it is only in the store */
    struct group_member *member;   /* NULL if it has no GroupId */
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
    bool locked; /* by a browse: available to that handle alone */
    bool reports_expiry;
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

#endif
