/* A queue in memory: its messages in order of delivery, and the handles open on it.
 * Everything here needs the manager's lock. */
#ifndef WEIR_EMBEDDED_LOCAL_QUEUE_H
#define WEIR_EMBEDDED_LOCAL_QUEUE_H

#include "queue/embedded/frontier.h"
#include "queue/embedded/logical_order.h"

#include <weir/host/field_setting.h>
#include <weir/host/queue_manager.h>

enum {
    INPUT_OPTIONS = WEIR_MQOO_INPUT_AS_Q_DEF | WEIR_MQOO_INPUT_SHARED | WEIR_MQOO_INPUT_EXCLUSIVE,
    BIND_OPTIONS = WEIR_MQOO_BIND_ON_OPEN | WEIR_MQOO_BIND_NOT_FIXED | WEIR_MQOO_BIND_ON_GROUP,
};

typedef struct id_index {
    queue_entry **buckets; /* NULL until a get first asks for an id */
    size_t bucket_count;
} id_index;

/* An alias or a model is one too, with no entries. */
struct local_queue {
    weir_queue_definition definition;
    int64_t id;
    queue_entry *first;
    queue_entry *last_of_rank[HIGHEST_PRIORITY + 1];
    weir_buffer signposts; /* of entries, in order */
    int since_signpost[HIGHEST_PRIORITY + 1];
    int64_t count; /* of all entries */
    int64_t held;
    int64_t uncommitted;
    id_index indexes[ID_KINDS];
    message_group *groups;

    queue_handle *readers;
    queue_handle *writers;
    int writers_awaiting_room;
    int handle_count; /* of every kind */
    bool deleted;     /* it has no name any more, and goes with its last handle and entry */
    UT_hash_handle hh;
};

/* A handle has several frontiers, so that one kind of search does not cost another its place. */
typedef enum frontier_kind {
    FRONTIER_OF_GETS,
    FRONTIER_OF_BROWSE_FIRST,
    FRONTIER_OF_MATCHES,
    FRONTIER_OF_CURSOR,
    FRONTIER_KINDS
} frontier_kind;

/* A get that has found nothing, and wants its waiter woken. */
typedef struct awaited_message {
    bool asleep;
    bool takes_any;
    weir_id msg_id;
    weir_id correl_id;
} awaited_message;

/* Where puts were asked to go, for routes to decide on. */
typedef struct put_address {
    char name[WEIR_QUEUE_NAME_LENGTH + 1]; /* for an alias, its target */
    char queue_manager[WEIR_QUEUE_NAME_LENGTH + 1];
    bool is_foreign; /* that queue manager is a connection */
    int32_t binding; /* one of BIND_OPTIONS, or 0 */
    bool is_bound;
    char bound_to[WEIR_QUEUE_NAME_LENGTH + 1]; /* a connection, or empty for the local instance */
} put_address;

struct queue_handle {
    weir_queue base;
    local_queue *queue;
    local_queue *opened; /* the alias, or else the queue itself */
    weir_waiter *waiter;
    int32_t options; /* with INPUT_AS_Q_DEF resolved */
    bool made_queue;
    bool resumes_groups;
    int64_t last_id_seen; /* later puts are ignored */

    queue_entry *browsed; /* a browse goes on after this, or from the start if NULL */
    queue_entry *under_cursor;
    queue_entry *locked;
    bool has_browsed;
    bool browses_logically;
    group_state putting;
    group_state getting;
    group_state browsing;

    awaited_message awaited;
    bool awaiting_room;

    int64_t read_ahead_end; /* the order of the last entry loaded */
    size_t read_ahead;

    queue_handle *prev_reader, *next_reader;
    queue_handle *prev_writer, *next_writer;

    search_frontier frontiers[FRONTIER_KINDS];
    put_address address;
    size_t condition_count;
    weir_field_setting conditions[];
};

static inline int64_t queue_depth(const local_queue *queue) {
    return queue->count - queue->held;
}

static inline bool queue_is_searched_by_id(const local_queue *queue) {
    return queue->indexes[BY_MSG_ID].buckets || queue->indexes[BY_CORREL_ID].buckets;
}

static inline bool queue_is_temporary(const local_queue *queue) {
    return queue->definition.type == WEIR_MQQT_LOCAL &&
           queue->definition.definition_type == WEIR_MQQDT_TEMPORARY_DYNAMIC;
}

static inline bool is_visible(const queue_entry *entry, const queue_handle *handle) {
    return entry->state == ENTRY_AVAILABLE && entry->hiding == NOT_HIDDEN &&
           (!entry->locked || handle->locked == entry);
}

/* An id of zeros matches any. */
bool entry_has_ids(const queue_entry *entry, const weir_id *msg_id, const weir_id *correl_id);

/* A new uncommitted entry, linked in after all others of its priority. NULL if memory ran out. */
queue_entry *queue_add(local_queue *queue, int64_t id, const weir_descriptor *descriptor);
void queue_unlink(queue_entry *entry);

/* These change only the list itself. With a NULL `before`, the entry becomes the first. */
void queue_splice_in(queue_entry *before, queue_entry *entry);
void queue_cut_out(const queue_entry *entry);

int64_t queue_oldest_age(const local_queue *queue, int64_t now);

void queue_hold(queue_entry *entry);

/* The get of an uncommitted entry, and its undoing. A cancelled entry is in no index, so that one
 * id can be put and got any number of times in a unit of work. */
void queue_cancel(queue_entry *entry);
void queue_reinstate(queue_entry *entry);

/* Makes an uncommitted or held entry available, and announces it. */
void queue_offer(queue_entry *entry);

/* Has searches look at an available entry again, and wakes getters that may want it. */
void queue_announce(queue_entry *entry);

/* Announces the member that a reader who resumes the group would take next. */
void queue_announce_progress(message_group *group);

/* Sets the handle's state for gets. A group that it leaves unfinished is open to other readers. */
void queue_set_getting(queue_handle *handle, const group_state *state);

/* Moves the handle's lock to the entry, or with NULL ends it. */
void queue_lock(queue_handle *handle, queue_entry *entry);

/* For any change that a sleeping get should notice, and for a getter that was woken for a message
 * and did not take it. */
void queue_wake_getters(local_queue *queue);

bool queue_has_sleeping_getter(const local_queue *queue);

void queue_await_room(queue_handle *handle);
void queue_wake_putters(local_queue *queue);

void queue_attach(queue_handle *handle);
void queue_detach(queue_handle *handle);

#endif
