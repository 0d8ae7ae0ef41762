/* The far side of <weir/queue.h>: what a queue manager implements, and how to connect to one. */
#ifndef WEIR_HOST_QUEUE_MANAGER_H
#define WEIR_HOST_QUEUE_MANAGER_H

#include <weir/queue.h>

/* How a session's thread sleeps. Its owner supplies it, so the owner decides what cuts a wait
 * short, and knows exactly when the thread has nothing to do. */
typedef struct weir_waiter weir_waiter;
struct weir_waiter {
    /* Returns true at the monotonic deadline, or if woken during or since the last wait. */
    bool (*wait)(weir_waiter *waiter, int64_t deadline, weir_error *error);

    /* Any thread, perhaps with a queue manager's lock held: it must not call back. */
    void (*wake)(weir_waiter *waiter);

    /* A session sets this around a wait for an answer that is on its way, such as whether a broker
     * has a message, so that the thread does not count as having nothing to do. */
    bool expects_answer;
};

/* The `wake` of a waiter that never sleeps. */
static inline void weir_ignore_wake(weir_waiter *waiter) {
    (void)waiter;
}

struct weir_transfer_answer;

/* Each does what its namesake in <weir/queue.h> says. With no options, `close` cannot fail. */
typedef struct weir_session_methods {
    bool (*define)(weir_session *session, const weir_queue_definition *definition, bool replace,
                   weir_error *error);
    bool (*remove)(weir_session *session, const char *name, weir_removal what, weir_error *error);
    bool (*inquire)(weir_session *session, const char *name, weir_buffer *statuses,
                    weir_error *error);
    weir_queue *(*open)(weir_session *session, const weir_open_options *options, weir_error *error);
    bool (*close)(weir_queue *queue, int32_t options, int *warning, weir_error *error);
    bool (*put)(weir_queue *queue, const weir_put_options *options, weir_envelope *envelopes,
                size_t count, size_t *done, weir_error *error);
    bool (*get)(weir_queue *queue, const weir_get_options *options, weir_envelope *envelopes,
                size_t capacity, size_t *count, weir_error *error);
    bool (*await)(weir_session *session, int64_t duration, weir_error *error);
    bool (*commit)(weir_session *session, weir_savepoint since, weir_error *error);
    void (*rollback)(weir_session *session, weir_savepoint since, weir_backout backout);
    bool (*sync)(weir_session *session, weir_error *error);
    void (*when_synced)(weir_session *session, weir_receipt *receipt); /* NULL: `sync` will do */
    void (*disconnect)(weir_session *session);

    /* The rest are for connectors. This makes the held puts durable, and leaves the gets open. */
    bool (*flush)(weir_session *session, weir_error *error);

    /* Optional. Ends a unit that has no held puts. Its gets are settled once the receipt is done,
     * if that says that all is on disk. NULL leaves the unit as it was. */
    weir_receipt *(*commit_later)(weir_session *session);

    /* Optional. Puts a dead letter, which has its properties, on the broker and under syncpoint.
     * Without this, or if it fails for good, it goes to the embedded queue manager. */
    bool (*set_aside)(weir_queue *source, weir_envelope *letter, weir_aside *aside,
                      weir_error *error);

    /* Only for another Weir: sends a request of <weir/host/transfer.h>, and reads its answer. */
    bool (*transfer)(weir_session *session, weir_span request, struct weir_transfer_answer *answer,
                     weir_error *error);
} weir_session_methods;

/* An implementation's session and handle begin with these, and keep them current. */
struct weir_session {
    const weir_session_methods *methods;
    size_t unit_size; /* operations in the open unit of work */
    bool is_unsynced; /* it has read or written since its last sync; kept by the callers of these */
    char manager_name[WEIR_QUEUE_NAME_LENGTH + 1];

    size_t held_puts; /* a connector's: those of the unit that are not yet durable */

    /* Set by the engine on a connector's session: the same worker's on Weir's own queues. */
    weir_session *embedded;
    char connection_name[WEIR_ERROR_NAME_SIZE];
};

struct weir_queue {
    weir_session *session;
    char name[WEIR_QUEUE_NAME_LENGTH + 1];
    char resolved_name[WEIR_QUEUE_NAME_LENGTH + 1];
    int backout_threshold;
    weir_outcome outcome;
    int64_t browse_position; /* of the last message browsed, or 0 */

    /* How many of the last get's messages it only reserved, and found as the disk has them. A crash
     * would change nothing that they show. An implementation may leave this at 0. */
    size_t durable_reservations;
};

typedef struct weir_queue_manager weir_queue_manager;
struct weir_queue_manager {
    /* The waiter is woken when a get may now succeed, and when a queue that refused a put as full
     * has room. It is borrowed for the life of the session. */
    weir_session *(*connect)(weir_queue_manager *manager, weir_waiter *waiter, weir_error *error);
};

/* For a broker that keeps no attributes: those of the embedded queue of that name, if the session
 * knows of one, and else the defaults. */
WEIR_API weir_queue_definition weir_session_stand_in(const weir_session *session, const char *name);

/* Backs out the unit of work and frees the session. Close its queues first. NULL is allowed. */
WEIR_API void weir_session_disconnect(weir_session *session);

#endif
