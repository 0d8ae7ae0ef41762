/* Queues, wherever they are: in this process, behind the local socket or on a broker.
 *
 * A session is one thread's connection to a queue manager, and has one unit of work. Options and
 * reason codes are IBM MQ's. */
#ifndef WEIR_QUEUE_H
#define WEIR_QUEUE_H

#include <weir/clock.h>
#include <weir/envelope.h>

#define WEIR_DEAD_LETTER_QUEUE "SYSTEM.DEAD.LETTER.QUEUE"

/* The properties that a message gains when it is set aside. */
#define WEIR_LETTER_FLOW "weir.flow"
#define WEIR_LETTER_NODE "weir.node"
#define WEIR_LETTER_CAUSE "weir.cause"
#define WEIR_LETTER_SOURCE_QUEUE "weir.sourceQueue"

typedef struct weir_session weir_session;
typedef struct weir_queue weir_queue;

/* ---- Definitions ---- */

typedef struct weir_queue_definition {
    char name[WEIR_QUEUE_NAME_LENGTH + 1];
    char backout_queue[WEIR_QUEUE_NAME_LENGTH + 1]; /* empty for the dead-letter queue */
    int64_t backout_threshold;                      /* attempts that a message gets */
    int64_t max_depth;
    int64_t max_message_length;
    int64_t default_priority;
    int64_t default_persistence;
} weir_queue_definition;

typedef struct weir_queue_status {
    weir_queue_definition definition;
    int64_t depth;   /* with uncommitted puts, and without uncommitted gets */
    int64_t held;    /* uncommitted gets */
    int64_t readers; /* handles open to get or browse */
    int64_t writers;
} weir_queue_status;

/* Every attribute at its default, and no name. */
WEIR_API extern const weir_queue_definition weir_default_queue;

/* Up to 48 of A-Z a-z 0-9 . _ / % and -. */
WEIR_API bool weir_queue_name_check(weir_span name, weir_error *error);

/* Creates the queue. One that exists keeps its messages, and its attributes unless `replace`. */
WEIR_API bool weir_session_define(weir_session *session, const weir_queue_definition *definition,
                                  bool replace, weir_error *error);

/* Appends a weir_queue_status for the named queue, or with NULL for each queue in name order. */
WEIR_API bool weir_session_inquire(weir_session *session, const char *name, weir_buffer *statuses,
                                   weir_error *error);

/* ---- Handles ---- */

typedef struct weir_open_options {
    const char *name;
    const char *queue_manager; /* NULL or empty for the session's own */
    int32_t options;           /* WEIR_MQOO_INPUT_SHARED, _BROWSE and _OUTPUT */

    /* Gets and browses see only messages that meet them all. Each is Field=value, for an MQMD
     * field or Properties.name, or Properties.name alone for any value. */
    const char *const *conditions;
    size_t condition_count;

    bool ignore_later_puts; /* so that emptying a busy queue comes to an end */
    int64_t browse_after;   /* an earlier handle's browse position, to go on from; or 0 */
} weir_open_options;

WEIR_API weir_queue *weir_queue_open(weir_session *session, const weir_open_options *options,
                                     weir_error *error);

/* The unit of work goes on. NULL is allowed. */
WEIR_API void weir_queue_close(weir_queue *queue);

WEIR_API const char *weir_queue_name(const weir_queue *queue);

/* The attempts that the queue gave a message when it was opened or last read. */
WEIR_API int weir_queue_backout_threshold(const weir_queue *queue);

/* ---- Put and get ---- */

typedef struct weir_put_options {
    int32_t options;  /* WEIR_MQPMO_SYNCPOINT, _NEW_MSG_ID and _NEW_CORREL_ID */
    bool dead_letter; /* its cause may take its properties past their limit */
    bool past_depth;  /* a last resort for a message that is nowhere else */
} weir_put_options;

/* Puts in order until one is refused; `*done` says how many went. Their descriptors are filled in
 * as they were stored. A full queue or disk is a passing fault. */
WEIR_API bool weir_queue_put(weir_queue *queue, const weir_put_options *options,
                             weir_envelope *envelopes, size_t count, size_t *done,
                             weir_error *error);

typedef struct weir_get_options {
    int32_t options; /* WEIR_MQGMO_SYNCPOINT, _SYNCPOINT_IF_PERSISTENT, _BROWSE_FIRST, _NEXT */
    int64_t wait;    /* milliseconds to wait for the first message, or WEIR_FOREVER */
    weir_id msg_id;  /* all zeros matches any */
    weir_id correl_id;
} weir_get_options;

/* Gets up to `capacity` messages, fewer if they are large. No message is success with a count of
 * 0. The caller releases the envelopes. */
WEIR_API bool weir_queue_get(weir_queue *queue, const weir_get_options *options,
                             weir_envelope *envelopes, size_t capacity, size_t *count,
                             weir_error *error);

/* Puts a message that came from `source` on its backout queue, or failing that the dead-letter
 * queue, under syncpoint, with its cause and no expiry. `destination` gets the queue's name. */
WEIR_API bool weir_queue_set_aside(weir_queue *source, const weir_envelope *envelope,
                                   const weir_error *cause, bool past_depth,
                                   char destination[WEIR_QUEUE_NAME_LENGTH + 1], weir_error *error);

/* ---- The unit of work ---- */

/* A point in a unit of work. WEIR_WHOLE_UNIT is its start. */
typedef size_t weir_savepoint;
#define WEIR_WHOLE_UNIT ((weir_savepoint)0)

WEIR_API weir_savepoint weir_session_savepoint(const weir_session *session);

/* Commits all that was done since the savepoint, as one; what came before stays open. Other
 * sessions in the process see it at once, and it reaches the disk in order, a little later. */
WEIR_API bool weir_session_commit(weir_session *session, weir_savepoint since, weir_error *error);

typedef enum weir_backout {
    WEIR_BACKOUT_COUNTED,  /* each message got has its BackoutCount raised */
    WEIR_BACKOUT_UNCOUNTED /* the messages were not tried, and are as they were */
} weir_backout;

/* Undoes all that was done since the savepoint. Messages got return to their places. */
WEIR_API void weir_session_rollback(weir_session *session, weir_savepoint since,
                                    weir_backout backout);

/* Waits until every commit so far is on disk. Call it before anything that the session read or
 * wrote is shown outside the process. */
WEIR_API bool weir_session_sync(weir_session *session, weir_error *error);

#endif
