/* Queues, wherever they are: in this process, behind the local socket or on a broker.
 *
 * A session is one thread's connection to a queue manager, and has one unit of work. Options and
 * reason codes are IBM MQ's. */
#ifndef WEIR_QUEUE_H
#define WEIR_QUEUE_H

#include <weir/clock.h>
#include <weir/envelope.h>

#define WEIR_DEAD_LETTER_QUEUE "SYSTEM.DEAD.LETTER.QUEUE"
#define WEIR_DEFAULT_MODEL_QUEUE "SYSTEM.DEFAULT.MODEL.QUEUE"

/* The properties that a message gains when it is set aside. */
#define WEIR_LETTER_FLOW "weir.flow"
#define WEIR_LETTER_NODE "weir.node"
#define WEIR_LETTER_CAUSE "weir.cause"
#define WEIR_LETTER_SOURCE_QUEUE "weir.sourceQueue"
#define WEIR_LETTER_CONNECTION "weir.connection" /* if that queue is another queue manager's */

typedef struct weir_session weir_session;
typedef struct weir_queue weir_queue;

/* ---- Definitions ---- */

typedef struct weir_queue_definition {
    char name[WEIR_QUEUE_NAME_LENGTH + 1];
    char description[64 + 1];
    char target[WEIR_QUEUE_NAME_LENGTH + 1];        /* of an alias */
    char backout_queue[WEIR_QUEUE_NAME_LENGTH + 1]; /* empty for the dead-letter queue */
    int64_t type;                                   /* WEIR_MQQT_LOCAL, _MODEL or _ALIAS */
    int64_t definition_type;   /* WEIR_MQQDT_*; for a model, that of the queues it makes */
    int64_t backout_threshold; /* attempts that a message gets */
    int64_t max_depth;
    int64_t max_message_length;
    int64_t default_priority;
    int64_t default_persistence;
    int64_t inhibit_put;
    int64_t inhibit_get;
    int64_t shareable;
    int64_t default_input_option; /* WEIR_MQOO_INPUT_SHARED or _EXCLUSIVE */
    int64_t delivery_sequence;    /* WEIR_MQMDS_* */
    int64_t property_control;     /* WEIR_MQPROP_COMPATIBILITY, _NONE, _ALL or _FORCE_MQRFH2 */
} weir_queue_definition;

typedef struct weir_queue_status {
    weir_queue_definition definition;
    int64_t depth;       /* with uncommitted puts, and without uncommitted gets */
    int64_t held;        /* uncommitted gets */
    int64_t uncommitted; /* puts */
    int64_t readers;     /* handles open to get */
    int64_t writers;
    int64_t oldest_age; /* milliseconds since its oldest message, held or not, came to it; or 0 */
} weir_queue_status;

/* A local queue with every attribute at its default, and no name. */
WEIR_API extern const weir_queue_definition weir_default_queue;

/* Up to 48 of A-Z a-z 0-9 . _ / % and -. */
WEIR_API bool weir_queue_name_check(weir_span name, weir_error *error);

WEIR_API const char *weir_session_manager_name(const weir_session *session);

/* Creates the queue. One that exists keeps its messages, and its attributes unless `replace`. Its
 * type cannot be replaced (2100), nor the target of an alias that is open (2042). */
WEIR_API bool weir_session_define(weir_session *session, const weir_queue_definition *definition,
                                  bool replace, weir_error *error);

typedef enum weir_removal {
    WEIR_REMOVE_MESSAGES,
    WEIR_REMOVE_EMPTY_QUEUE, /* 2055 if it has messages */
    WEIR_REMOVE_QUEUE_AND_MESSAGES,
} weir_removal;

/* Refused with 2042 while the queue is open or has uncommitted messages. */
WEIR_API bool weir_session_remove(weir_session *session, const char *name, weir_removal what,
                                  weir_error *error);

/* Appends a weir_queue_status for the named queue, or with NULL for each queue in name order. */
WEIR_API bool weir_session_inquire(weir_session *session, const char *name, weir_buffer *statuses,
                                   weir_error *error);

/* ---- Handles ---- */

typedef struct weir_open_options {
    const char *name;
    const char *queue_manager; /* NULL or empty for the session's own */
    const char *dynamic_name; /* for the queue that opening a model makes; a final * is filled in */
    int32_t options;          /* WEIR_MQOO_* */

    /* Gets and browses see only messages that meet them all. Each is Field=value, for an MQMD
     * field or Properties.name, or Properties.name alone for any value. */
    const char *const *conditions;
    size_t condition_count;

    bool ignore_later_puts; /* so that emptying a busy queue comes to an end */

    /* For a reader that must finish the groups it begins, across restarts too. How far it has got
     * in each commits with the get, and the rest stays available to such readers, in order, though
     * it is no longer complete. In logical order, ids choose only a group's first message. */
    bool resumes_groups;

    int64_t browse_after; /* an earlier handle's browse position, to go on from; or 0 */
} weir_open_options;

WEIR_API weir_queue *weir_queue_open(weir_session *session, const weir_open_options *options,
                                     weir_error *error);

/* The unit of work goes on. NULL is allowed. */
WEIR_API void weir_queue_close(weir_queue *queue);

/* With WEIR_MQCO_* options. If it fails the queue is still open. `*warning` is a reason, or 0. */
WEIR_API bool weir_queue_close_with(weir_queue *queue, int32_t options, int *warning,
                                    weir_error *error);

/* The name that was opened, or for a model that of the queue it made. */
WEIR_API const char *weir_queue_name(const weir_queue *queue);

/* The local queue that the handle leads to, which differs from its name for an alias. */
WEIR_API const char *weir_queue_resolved_name(const weir_queue *queue);

/* The attempts that the queue gave a message when it was opened or last read. */
WEIR_API int weir_queue_backout_threshold(const weir_queue *queue);

/* More about the last message of the handle's latest put or get. */
typedef struct weir_outcome {
    int warning;     /* a reason that goes with MQCC_WARNING, or 0 */
    size_t length;   /* of the message got, before any truncation */
    int64_t token;   /* names the message got for as long as it is on its queue; never 0 */
    int64_t arrival; /* when it was put, in monotonic time. Only in the queue manager's process */
} weir_outcome;

WEIR_API const weir_outcome *weir_queue_outcome(const weir_queue *queue);

/* ---- Put and get ---- */

typedef struct weir_put_options {
    int32_t options;  /* WEIR_MQPMO_*. Of the context, only an empty PutDate and PutTime are set */
    bool dead_letter; /* it is stored as it is, raises no report, and may have long properties */
    bool past_depth;  /* a last resort for a message that is nowhere else */
    size_t segment_size; /* if not 0, a longer body is put as segments of this size */

    /* The user chose the Persistence. Otherwise a broker makes persistent what is left to the
     * queue, as Weir's own queues do, and may drop it for a temporary queue. */
    bool exact_persistence;

    /* The caller would not wait for ever for room, so a commit that finds none must not either. */
    bool is_impatient;

    /* Gets do not see the message for this many milliseconds, or WEIR_FOREVER. It must be in no
     * group, and with a finite delay cannot expire. Only in the queue manager's own process. */
    int64_t delay;
} weir_put_options;

/* Puts in order until one is refused; `*done` says how many went. Their descriptors are filled in
 * as they were stored. An MQRFH2 at the start of a body becomes properties. A full queue or disk
 * is a passing fault. */
WEIR_API bool weir_queue_put(weir_queue *queue, const weir_put_options *options,
                             weir_envelope *envelopes, size_t count, size_t *done,
                             weir_error *error);

typedef enum weir_grouping {
    WEIR_GROUPED_OR_NOT,
    WEIR_GROUPED_ONLY, /* and of a group's messages, the lowest in sequence comes first */
    WEIR_UNGROUPED_ONLY,
} weir_grouping;

typedef struct weir_get_options {
    int64_t wait;    /* milliseconds to wait for the first message, or WEIR_FOREVER */
    int32_t options; /* WEIR_MQGMO_*; `wait` counts whether or not it has _WAIT */

    weir_id msg_id; /* each id must match, unless it is all zeros */
    weir_id correl_id;
    weir_id group_id;
    int32_t match; /* WEIR_MQMO_*, which says whether the next three count */
    int32_t msg_seq_number;
    int32_t offset;
    int64_t token;
    weir_grouping grouping;

    weir_charset charset; /* what WEIR_MQGMO_CONVERT converts to */

    /* The caller has nowhere to take properties, so the options and the queue decide whether they
     * are dropped or come as an MQRFH2 before the body. */
    bool lacks_message_handle;

    /* For a get by id, under syncpoint or as a browse: it also sees messages that are delayed or
     * not yet committed. The caller, in the queue manager's own process, must have that id to
     * itself. */
    bool sees_hidden;

    /* If not 0, a plain WEIR_MQGMO_BROWSE_NEXT may cut a body to this length. Its cost then does
     * not grow with the body, and it takes no room in the cache. The outcome has the whole length.
     * Only in the queue manager's own process. */
    size_t glance_length;

    bool is_stream; /* the caller takes message after message, so a broker may send them ahead */

    bool watch; /* if there is no message, one that may suit ends the next weir_session_await() */

    /* For a caller with a buffer of its own. A body is cut to `buffer_length`, with the warning
     * 2079, or with 2080 if the message has stayed on its queue. */
    bool has_buffer;
    size_t buffer_length;
    size_t extension_length; /* of the buffer, what a message with any MsgFlags cannot use */
} weir_get_options;

/* Gets up to `capacity` messages. It stops after much data, and after a message with a warning or
 * one that took more than one step in the unit of work. No message is success with a count of 0.
 * The caller releases the envelopes. */
WEIR_API bool weir_queue_get(weir_queue *queue, const weir_get_options *options,
                             weir_envelope *envelopes, size_t capacity, size_t *count,
                             weir_error *error);

/* Sleeps for at most that long, until a get that was watched is worth trying again. It may also
 * end early for no reason. */
WEIR_API bool weir_session_await(weir_session *session, int64_t duration, weir_error *error);

/* Gets the first complete group, or message that is in none, under syncpoint and in logical order,
 * with segments joined. Appends a weir_envelope for each message, none if there is nothing to get.
 * It stops at a message that comes with a warning, which is left in the queue's outcome. */
WEIR_API bool weir_queue_get_group(weir_queue *queue, const weir_get_options *options,
                                   weir_buffer *envelopes, weir_error *error);

/* Releases each envelope in the buffer, and empties it. */
WEIR_API void weir_envelopes_release(weir_buffer *envelopes);

typedef struct weir_aside {
    const weir_error *cause;
    const char *error_queue; /* in place of the source's backout queue; may be NULL or empty */
    bool past_depth;
    char destination[WEIR_QUEUE_NAME_LENGTH + 1]; /* where the message went */
} weir_aside;

/* Puts a message that came from `source`, or was meant for it, on its backout queue, or failing
 * that the dead-letter queue: under syncpoint, with its cause and no expiry. */
WEIR_API bool weir_queue_set_aside(weir_queue *source, const weir_envelope *envelope,
                                   weir_aside *aside, weir_error *error);

/* The same for a message that came from no queue, and so goes to the dead-letter queue. */
WEIR_API bool weir_session_set_aside(weir_session *session, const weir_envelope *envelope,
                                     weir_aside *aside, weir_error *error);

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

/* Waits until all that the session has read or committed is on disk, with every commit before it.
 * Call it before any of that is shown outside the process. */
WEIR_API bool weir_session_sync(weir_session *session, weir_error *error);

/* A sync that holds no thread. `done` is called once, and may free the receipt: at once if there is
 * nothing to wait for, and else by the thread that writes, so it must be quick and use no queue. */
typedef struct weir_receipt weir_receipt;
struct weir_receipt {
    void (*done)(weir_receipt *receipt, bool is_on_disk);
    int64_t batch; /* the rest is the queue manager's */
    weir_receipt *next;
};

/* The receipt is done by the time that weir_session_disconnect() returns. */
WEIR_API void weir_session_when_synced(weir_session *session, weir_receipt *receipt);

#endif
