/* What is in memory of a queued message, apart from its content. */
#ifndef WEIR_EMBEDDED_ENTRY_H
#define WEIR_EMBEDDED_ENTRY_H

#include <stdlib.h>
#include <weir/clock.h>
#include <weir/envelope.h>

enum {
    HIGHEST_PRIORITY = 9,
    ID_BITS = 59,
};

typedef enum id_kind {
    BY_MSG_ID,
    BY_CORREL_ID,
    BY_GROUP_ID, /* kept apart, since most entries have none */
    ID_KINDS
} id_kind;

typedef enum entry_state {
    ENTRY_UNCOMMITTED, /* put, and not yet committed */
    ENTRY_AVAILABLE,
    ENTRY_HELD,      /* got, and not yet committed */
    ENTRY_CANCELLED, /* put and got again in one unit of work */
    ENTRY_GONE,      /* removed, and waiting for its last pin to go */
    ENTRY_FOLD,      /* it stands for a run of available entries; see folds.h */
} entry_state;

typedef enum entry_hiding {
    NOT_HIDDEN,
    HIDDEN_UNTIL_DEADLINE, /* which is then not an expiry */
    HIDDEN_FOR_GOOD,
} entry_hiding;

typedef struct queue_entry queue_entry;
typedef struct local_queue local_queue;
typedef struct queue_handle queue_handle;

/* An entry's neighbours in an id's index. */
typedef struct index_links {
    queue_entry *prev;
    queue_entry *next;
} index_links;

struct queue_entry {
    queue_entry *prev;
    queue_entry *next;
    local_queue *queue;
    int64_t order; /* rises in order of delivery: the priority, inverted, above the id */
    int64_t body_id;
    int64_t arrival;               /* monotonic */
    int64_t deadline;              /* monotonic, or WEIR_FOREVER */
    struct entry_content *content; /* NULL if it is only in the store */
    struct group_member *member;   /* NULL if it has no GroupId */
    struct {
        weir_id id;
        index_links links;
    } by[BY_GROUP_ID];
    uint32_t expiry_slot; /* in the expiry heap, from 1; 0 if not there */
    int32_t backouts;
    uint32_t pins; /* loads and revisits that point to it */
    uint8_t state;
    uint8_t hiding;
    bool persistent : 1;
    bool stored : 1; /* in the store, or in a batch on its way there */
    bool shares_body : 1;
    bool loading : 1;
    bool locked : 1; /* by a browse: available to that handle alone */
    bool reports_expiry : 1;
    bool has_signpost : 1;
    bool is_request : 1; /* known only until its put is committed */
};

static inline void entry_tidy(queue_entry *entry) {
    if (entry->state == ENTRY_GONE && entry->pins == 0) {
        free(entry);
    }
}

static inline int64_t entry_order(int priority, int64_t id) {
    int rank = priority < HIGHEST_PRIORITY ? HIGHEST_PRIORITY - priority : 0;
    return (int64_t)rank << ID_BITS | id;
}

static inline int64_t entry_id(const queue_entry *entry) {
    return entry->order & ((INT64_C(1) << ID_BITS) - 1);
}

/* `until` is monotonic, or WEIR_FOREVER. */
static inline void entry_hide(queue_entry *entry, int64_t until) {
    entry->hiding = until == WEIR_FOREVER ? HIDDEN_FOR_GOOD : HIDDEN_UNTIL_DEADLINE;
    entry->deadline = until == WEIR_FOREVER ? entry->deadline : until;
}

/* 0 for the highest priority. */
static inline int entry_rank(const queue_entry *entry) {
    return (int)(entry->order >> ID_BITS);
}

#endif
