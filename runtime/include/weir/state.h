/* What a node remembers from one message to the next.
 *
 * State lives on a queue of the node's own, so it commits and rolls back with the message, survives
 * a kill, and is bounded by that queue's depth. It is kept by key. Opening a key locks it until the
 * unit of work ends, so a node with several instances needs no locks of its own. */
#ifndef WEIR_STATE_H
#define WEIR_STATE_H

#include <weir/node.h>

/* In `configure`: gives the node its queue, which holds that many records. A key takes one, its
 * timer one, and each kept message one. While it is full, what adds a record waits. */
WEIR_API bool weir_setup_state(weir_setup *setup, int64_t most_records, weir_error *error);

/* Says that the state is of no use without the node, as a schedule is, so that a deploy may remove
 * the node without being told to discard it. */
WEIR_API void weir_setup_disposable_state(weir_setup *setup);

/* One key's state. Read the first three members; change them only through the functions. */
typedef struct weir_state {
    bool exists;
    weir_span value;
    int64_t count; /* of kept messages */

    weir_context *context;
    weir_span key;
    weir_id id;
    weir_id timer;
    weir_blob *record;
} weir_state;

/* The key is borrowed. Close the state whatever the result. */
WEIR_API bool weir_state_open(weir_context *context, weir_span key, weir_state *state,
                              weir_error *error);
WEIR_API void weir_state_close(weir_state *state);

/* Makes the key exist, with the value and with the messages and timer that it has been given.
 * After `lifetime` it is forgotten; one that keeps messages must live WEIR_FOREVER. */
WEIR_API bool weir_state_save(weir_state *state, weir_span value, int64_t lifetime,
                              weir_error *error);

/* Forgets the key and its timer. Take its messages first. */
WEIR_API bool weir_state_forget(weir_state *state, weir_error *error);

/* These two count once the state is saved. A key has one timer, which a new one replaces. */
WEIR_API bool weir_state_keep(weir_state *state, weir_message *message, weir_span label,
                              weir_error *error);
WEIR_API bool weir_state_set_timer(weir_state *state, int64_t delay, weir_error *error);

/* A message as it was kept, with Root and Local. Its Expiry has gone on counting down. */
typedef struct weir_kept {
    weir_envelope envelope;
    const weir_domain *domain; /* NULL if it had no body */
    weir_span label;
    weir_span local;
    int input;        /* that it came in by */
    bool has_expired; /* its Expiry is then 1 */
    weir_blob *record;
} weir_kept;

/* Removes the message at a position from 0. Release `kept` whatever the result. */
WEIR_API bool weir_state_take(weir_state *state, int64_t position, weir_kept *kept,
                              weir_error *error);
WEIR_API bool weir_kept_restore(const weir_kept *kept, weir_message *message, weir_error *error);
WEIR_API void weir_kept_release(weir_kept *kept);

/* Keeps a message under no key, until weir_state_receive() gives it back after the delay. If it has
 * expired by then, it is discarded instead, with any report that it asks for. */
WEIR_API bool weir_state_delay(weir_context *context, weir_message *message, int64_t delay,
                               weir_error *error);

/* For the `receive` of a node with timers: waits for one, and fills in the intake. If it was a
 * key's, `state->exists` is true, and the node loads the message. Otherwise there is nothing more
 * to do: the message is a delayed one or a requeued dead letter, or the timer was out of date.
 * Close the state whatever the result. */
WEIR_API bool weir_state_receive(weir_context *context, weir_message *message, weir_intake *intake,
                                 weir_state *state, weir_error *error);

/* The `set_aside` of such a node: each message that its `receive` took becomes a dead letter, which
 * `weir requeue` sends in to the node again. */
WEIR_API bool weir_state_set_aside(weir_context *context, const void *config,
                                   const weir_error *cause, bool at_any_cost, weir_error *error);

#endif
