/* The steps of a unit of work, and how they commit and roll back. See session.h. */
#include "connectors/mq/fetch.h"

#include <utlist.h>

#define KIND(kind) (1U << (kind))

enum {
    GETS = KIND(MQ_GET_LOCKED) | KIND(MQ_GET_TAKEN) | KIND(MQ_GET_LOST),
    UNSAFE_PUTS = KIND(MQ_PUT_HELD) | KIND(MQ_PUT_SENT),
    IN_SYNCPOINT = KIND(MQ_PUT_SENT) | KIND(MQ_GET_TAKEN),
};

/* ---- Steps ---- */

static mq_step *end_of(const mq_session *session) {
    return mq_step_at(session, session->base.unit_size);
}

static bool has(const mq_session *session, weir_savepoint since, unsigned kinds) {
    for (size_t i = since; i < session->base.unit_size; i++) {
        if (KIND(mq_step_at(session, i)->kind) & kinds) {
            return true;
        }
    }
    return false;
}

static bool is_unsafe_put(const mq_step *step) {
    return KIND(step->kind) & UNSAFE_PUTS;
}

bool mq_unit_reserve(mq_session *session, weir_error *error) {
    return weir_buffer_make_room(&session->steps, sizeof(mq_step), error);
}

void mq_unit_add(mq_session *session, const mq_step *step) {
    weir_buffer_append(&session->steps, step, sizeof *step);
    step->queue->references++;
    session->base.unit_size++;
    session->base.held_puts += is_unsafe_put(step);
    session->lock_count += step->kind == MQ_GET_LOCKED;
}

static void set_kind(mq_session *session, mq_step *step, mq_step_kind kind) {
    session->base.held_puts -= is_unsafe_put(step);
    session->lock_count -= step->kind == MQ_GET_LOCKED;
    step->kind = kind;
    session->base.held_puts += is_unsafe_put(step);
}

/* Closing a handle ends its lock. */
static void drop_steps(mq_session *session, weir_savepoint since) {
    while (session->base.unit_size > since) {
        mq_step *step = end_of(session) - 1;
        set_kind(session, step, MQ_GET_LOST);
        mq_object_close(&session->connections[MQ_MAIN], &step->lock);
        weir_envelope_release(&step->message);
        mq_queue_release(step->queue);
        session->base.unit_size--;
    }
    session->steps.length = session->base.unit_size * sizeof(mq_step);
}

/* ---- Going back ---- */

/* Returns to the queue manager all that is under syncpoint. No attempt is counted here. */
static void back_out(mq_session *session) {
    mq_connection *connection = &session->connections[MQ_MAIN];
    for (size_t i = 0; i < session->base.unit_size; i++) {
        mq_step *step = mq_step_at(session, i);
        if (step->kind == MQ_GET_TAKEN) {
            step->tally.backouts++;
            mq_attempts_remember(&session->link->attempts, step->tally);
            set_kind(session, step, MQ_GET_LOST);
        } else if (step->kind == MQ_PUT_SENT) {
            set_kind(session, step, MQ_PUT_HELD);
        }
    }
    mq_result result = {0};
    if (connection->is_up) {
        mq_verbs(connection)->BACK(connection->hconn, MQ_INTO(result));
    }
    session->is_in_unit = false;
    if (mq_failed(result)) {
        mq_hang_up(connection);
    }
}

static void lose_locks(mq_session *session) {
    for (size_t i = 0; i < session->base.unit_size; i++) {
        mq_step *step = mq_step_at(session, i);
        if (step->kind == MQ_GET_LOCKED) {
            mq_object_close(&session->connections[MQ_MAIN], &step->lock);
            set_kind(session, step, MQ_GET_LOST);
        }
    }
}

void mq_unit_abort(mq_session *session) {
    back_out(session);
    lose_locks(session);
}

/* After a backout that was meant for later steps only. A get that a rival has taken meanwhile stays
 * lost, and the message is the rival's to handle. */
static void take_again(mq_session *session) {
    mq_connection *connection = &session->connections[MQ_MAIN];
    for (size_t i = 0; i < session->base.unit_size; i++) {
        mq_step *step = mq_step_at(session, i);
        const mq_object *object = &step->queue->objects[MQ_MAIN];
        if (step->kind != MQ_GET_LOST) {
            continue;
        }
        if (object->generation != connection->generation ||
            mq_failed(mq_fetch_again(step, object->hobj, MQGMO_SYNCPOINT))) {
            return;
        }
        session->is_in_unit = true;
        set_kind(session, step, MQ_GET_TAKEN);
    }
}

static void unwind_gets(mq_session *session, weir_savepoint since, weir_backout backout) {
    for (size_t i = session->base.unit_size; i-- > since;) {
        mq_step *step = mq_step_at(session, i);
        if (!(KIND(step->kind) & GETS)) {
            continue;
        }
        step->queue->next = step->before;
        step->queue->is_in_pass = false;
        step->queue->allowance++;
        if (backout == WEIR_BACKOUT_COUNTED) {
            step->tally.failures++;
            mq_attempts_remember(&session->link->attempts, step->tally);
        }
    }
}

void mq_rollback(weir_session *base, weir_savepoint since, weir_backout backout) {
    mq_session *session = (mq_session *)base;
    bool backs_out =
        since == WEIR_WHOLE_UNIT ? session->is_in_unit : has(session, since, IN_SYNCPOINT);
    bool was_whole = !has(session, WEIR_WHOLE_UNIT, KIND(MQ_GET_LOST));
    unwind_gets(session, since, backout);
    if (backs_out) {
        back_out(session);
    }
    drop_steps(session, since);
    if (backs_out && !session->connections[MQ_MAIN].is_up) {
        lose_locks(session);
    } else if (backs_out && was_whole) {
        take_again(session);
    }
}

/* Ends steps that can no longer commit. */
static bool fail_as_backed_out(mq_session *session, weir_savepoint since, const char *cause,
                               weir_error *error) {
    weir_error_set_reason(error, MQRC_BACKED_OUT, "the unit of work was backed out: %s", cause);
    error->passing = true;
    mq_rollback(&session->base, since, WEIR_BACKOUT_UNCOUNTED);
    return false;
}

static bool check_intact(mq_session *session, weir_savepoint since, weir_error *error) {
    return !has(session, since, KIND(MQ_GET_LOST)) ||
           fail_as_backed_out(session, since, "the queue manager took a message back", error);
}

/* For a failure that the error tells of: if it cost the unit a get, it ends the unit. */
static bool fail_unit(mq_session *session, weir_savepoint since, weir_error *error) {
    const weir_error cause = *error;
    return has(session, since, KIND(MQ_GET_LOST)) &&
           fail_as_backed_out(session, since, cause.text, error);
}

/* ---- Going forward ---- */

static void wake_readers(mq_link *link) {
    mq_session *each = NULL;
    pthread_mutex_lock(&link->lock);
    LL_FOREACH(link->sessions, each) {
        if (atomic_exchange(&each->awaits_puts, false)) {
            each->waiter->wake(each->waiter);
        }
    }
    pthread_mutex_unlock(&link->lock);
}

/* After any failure but 2003 the outcome is unknown, and so is the state of the connection. */
static bool call_commit(mq_connection *connection, bool *is_unknown, weir_error *error) {
    mq_session *session = connection->session;
    mq_result result;
    mq_verbs(connection)->CMIT(connection->hconn, MQ_INTO(result));
    if (!mq_failed(result) && result.reason != MQRC_BACKED_OUT) {
        return true;
    }
    *is_unknown = result.reason != MQRC_BACKED_OUT;
    mq_fail(connection, result, "MQCMIT", "", error);
    if (*is_unknown) {
        weir_error_prefix(error, "the commit may or may not have taken effect");
        weir_log_format(session->link->base.log, WEIR_LOG_WARNING, "connection '%s': %s",
                        session->link->base.report.name, error->text);
        error->passing = true;
        mq_unit_abort(session);
        mq_hang_up(connection);
    }
    return false;
}

static void back_out_side(mq_session *session) {
    mq_connection *side = &session->connections[MQ_SIDE];
    mq_result result = {0};
    if (side->is_up) {
        mq_verbs(side)->BACK(side->hconn, MQ_INTO(result));
    }
    if (mq_failed(result)) {
        mq_hang_up(side);
    }
}

/* A refusal that will not be waited out fails this attempt. The next meets it at the node, which
 * can wait, divert the message or use its failure terminal. */
static void note_refusal(const mq_connection *connection, const mq_step *put, weir_error *error) {
    if (connection->is_up && error->reason != 0) {
        error->passing &= !put->is_impatient;
        put->queue->has_refused = !error->passing;
    }
}

/* On the main connection they stay sent if a later one is refused, for the next try to go on. */
static bool send_held(mq_connection *connection, weir_savepoint since, weir_error *error) {
    mq_session *session = connection->session;
    for (size_t i = since; i < session->base.unit_size; i++) {
        mq_step *step = mq_step_at(session, i);
        if (step->kind != MQ_PUT_HELD) {
            continue;
        }
        if (!mq_send(connection, step, error)) {
            note_refusal(connection, step, error);
            return false;
        }
        step->queue->has_refused = false;
        if (connection == &session->connections[MQ_MAIN]) {
            set_kind(session, step, MQ_PUT_SENT);
            session->is_in_unit = true;
        }
    }
    return true;
}

bool mq_unit_rehearse(mq_session *session, weir_savepoint since, weir_error *error) {
    mq_connection *side = &session->connections[MQ_SIDE];
    bool ok = true;
    for (size_t i = since; ok && i < session->base.unit_size; i++) {
        const mq_step *step = mq_step_at(session, i);
        ok = step->kind != MQ_PUT_HELD || mq_send(side, step, error);
    }
    back_out_side(session);
    return ok;
}

/* Commits the puts since the savepoint, all or none, and nothing else. */
static bool make_durable(mq_session *session, weir_savepoint since, weir_error *error) {
    if (!has(session, since, KIND(MQ_PUT_HELD))) {
        return true;
    }
    bool uses_side = session->is_in_unit;
    mq_connection *connection = &session->connections[uses_side ? MQ_SIDE : MQ_MAIN];
    bool is_unknown = false;
    if (!send_held(connection, since, error) || !call_commit(connection, &is_unknown, error)) {
        (uses_side ? back_out_side : back_out)(session);
        if (!session->connections[MQ_MAIN].is_up) {
            lose_locks(session);
        }
        return false;
    }
    session->is_in_unit = uses_side;
    for (size_t i = since; i < session->base.unit_size; i++) {
        if (is_unsafe_put(mq_step_at(session, i))) {
            set_kind(session, mq_step_at(session, i), MQ_PUT_DURABLE);
        }
    }
    wake_readers(session->link);
    return true;
}

bool mq_flush(weir_session *base, weir_error *error) {
    mq_session *session = (mq_session *)base;
    return check_intact(session, WEIR_WHOLE_UNIT, error) &&
           (make_durable(session, WEIR_WHOLE_UNIT, error) ||
            fail_unit(session, WEIR_WHOLE_UNIT, error));
}

/* Joining segments outside syncpoint is refused while a unit is open, so such a get joins it. */
static bool take_locked(mq_session *session, mq_step *step, MQLONG syncpoint, weir_error *error) {
    mq_connection *connection = &session->connections[MQ_MAIN];
    mq_result result = mq_fetch_again(step, step->lock.hobj, syncpoint);
    if (result.reason == MQRC_UOW_NOT_AVAILABLE) {
        syncpoint = MQGMO_SYNCPOINT;
        result = mq_fetch_again(step, step->lock.hobj, syncpoint);
    }
    if (mq_failed(result)) {
        set_kind(session, step, MQ_GET_LOST); /* as when it has expired */
        return mq_queue_fail(connection, step->queue, result, "MQGET", error);
    }
    session->is_in_unit |= syncpoint == MQGMO_SYNCPOINT;
    set_kind(session, step, MQ_GET_TAKEN);
    mq_object_close(connection, &step->queue->spare);
    step->queue->spare = step->lock;
    step->lock = (mq_object){0};
    return true;
}

static bool take_all_locked(mq_session *session, weir_savepoint since, MQLONG syncpoint,
                            weir_error *error) {
    for (size_t i = since; i < session->base.unit_size; i++) {
        mq_step *step = mq_step_at(session, i);
        if (step->kind == MQ_GET_LOCKED && !take_locked(session, step, syncpoint, error)) {
            return false;
        }
    }
    return true;
}

/* A put refused after another was sent costs a backout, in which a rival may take the input before
 * it can be set aside, and then fail in the same way. So a unit that has failed before is tried out
 * first. */
static bool needs_rehearsal(const mq_session *session) {
    const mq_step *first = mq_step_at(session, 0);
    return session->base.held_puts > 1 && first->kind == MQ_GET_TAKEN &&
           first->tally.failures > 0 && !has(session, WEIR_WHOLE_UNIT, KIND(MQ_PUT_SENT));
}

/* With an unknown outcome, gets alone count as done: the caller has the messages, and at worst they
 * come again. Gets with puts went together or not at all, and the next get shows which. */
static bool commit_as_one(mq_session *session, weir_error *error) {
    mq_connection *connection = &session->connections[MQ_MAIN];
    bool has_puts = session->base.held_puts > 0;
    bool is_unknown = false;
    if (needs_rehearsal(session) && !mq_unit_rehearse(session, WEIR_WHOLE_UNIT, error) &&
        (!error->passing || !connection->is_up)) {
        return false;
    }
    if (!send_held(connection, WEIR_WHOLE_UNIT, error) ||
        !take_all_locked(session, WEIR_WHOLE_UNIT, MQGMO_SYNCPOINT, error) ||
        (!call_commit(connection, &is_unknown, error) && (has_puts || !is_unknown))) {
        return false;
    }
    session->is_in_unit = false;
    if (has_puts) {
        wake_readers(session->link);
    }
    return true;
}

/* Part of a unit commits its puts and then its gets. A get that is already under syncpoint, being
 * past the limit on locks, stays with the rest of the unit. */
static bool commit_apart(mq_session *session, weir_savepoint since, weir_error *error) {
    return make_durable(session, since, error) &&
           take_all_locked(session, since, MQGMO_NO_SYNCPOINT, error);
}

bool mq_commit(weir_session *base, weir_savepoint since, weir_error *error) {
    mq_session *session = (mq_session *)base;
    if (!check_intact(session, since, error)) {
        return false;
    }
    bool is_atomic = since == WEIR_WHOLE_UNIT && (session->is_in_unit || has(session, since, GETS));
    if (!(is_atomic ? commit_as_one(session, error) : commit_apart(session, since, error))) {
        return fail_unit(session, since, error);
    }
    for (size_t i = since; i < base->unit_size; i++) {
        if (mq_step_at(session, i)->kind == MQ_GET_TAKEN) {
            mq_attempts_forget(&session->link->attempts, mq_step_at(session, i)->tally.key);
        }
    }
    drop_steps(session, since);
    return true;
}
