/* A session's unit of work. Puts are held here until it commits, and gets stay unsettled. */
#include "connectors/amqp/session.h"

#include <utlist.h>

static amqp_step *step_at(const amqp_session *session, size_t index) {
    return &((amqp_step *)session->unit.data)[index];
}

bool unit_reserve(amqp_session *session, weir_error *error) {
    return weir_buffer_make_room(&session->unit, sizeof(amqp_step), error);
}

void unit_add(amqp_session *session, amqp_step step) {
    weir_buffer_append(&session->unit, &step, sizeof step);
    session->base.unit_size++;
    session->base.held_puts += step.head != NULL;
}

bool unit_has_get(const amqp_session *session) {
    return session->base.unit_size > 0 && step_at(session, 0)->arrival;
}

static void release_put(amqp_session *session, amqp_step *step) {
    if (step->head) {
        weir_blob_release(step->head);
        weir_blob_release(step->body);
        endpoint_drop(&step->target->endpoint);
        step->head = NULL;
        session->base.held_puts--;
    }
}

/* Takes the steps out of the unit, and returns their gets, the latest first. */
static amqp_arrival *cut(amqp_session *session, weir_savepoint since) {
    amqp_arrival *gets = NULL;
    while (session->base.unit_size > since) {
        amqp_step *step = step_at(session, --session->base.unit_size);
        release_put(session, step);
        if (step->arrival) {
            DL_APPEND(gets, step->arrival);
        }
    }
    session->unit.length = since * sizeof(amqp_step);
    return gets;
}

static void undo(amqp_session *session, weir_savepoint since, weir_backout backout) {
    amqp_arrival *gets = cut(session, since);
    amqp_arrival *each = NULL;
    amqp_arrival *next = NULL;
    DL_FOREACH_SAFE(gets, each, next) {
        each->backouts += backout == WEIR_BACKOUT_COUNTED && !arrival_is_forfeit(each);
        arrival_return(each);
    }
}

void unit_rollback(weir_session *base, weir_savepoint since, weir_backout backout) {
    amqp_session *session = (amqp_session *)base;
    pthread_mutex_lock(&session->link->lock);
    undo(session, since, backout);
    pthread_mutex_unlock(&session->link->lock);
}

/* ---- Committing ---- */

static bool check_gets(amqp_session *session, weir_savepoint since, weir_error *error) {
    for (size_t i = since; i < session->base.unit_size; i++) {
        const amqp_arrival *arrival = step_at(session, i)->arrival;
        if (arrival && arrival_is_forfeit(arrival)) {
            weir_error_set_reason(error, WEIR_MQRC_BACKED_OUT,
                                  "the broker has taken back a message from %s",
                                  arrival->source->endpoint.queue);
            undo(session, since, WEIR_BACKOUT_UNCOUNTED);
            return false;
        }
    }
    return true;
}

static amqp_commit *gather_puts(amqp_session *session, weir_savepoint since, weir_error *error) {
    amqp_commit *commit = commit_new(session, session->base.held_puts, error);
    for (size_t i = since; commit && i < session->base.unit_size; i++) {
        const amqp_step *step = step_at(session, i);
        if (step->head) {
            commit_add(commit, step->target, step->head, step->body);
        }
    }
    return commit;
}

/* Those that were confirmed are not sent again, whatever became of the rest. */
static void release_confirmed(amqp_session *session, weir_savepoint since,
                              const amqp_commit *commit) {
    const amqp_departure *departure = commit->departures;
    for (size_t i = since; i < session->base.unit_size; i++) {
        amqp_step *step = step_at(session, i);
        if (step->head && (departure++)->state == DEPARTURE_CONFIRMED) {
            release_put(session, step);
        }
    }
}

static bool send_and_wait(amqp_session *session, weir_savepoint since, weir_error *error) {
    if (session->base.held_puts == 0) {
        return true;
    }
    if (session->link->is_down) {
        *error = session->link->outage;
        return false;
    }
    amqp_commit *commit = gather_puts(session, since, error);
    if (!commit) {
        return false;
    }
    commit->is_awaited = true;
    commit_start(commit);
    bool ok = true;
    while (ok && commit->pending > 0) {
        ok = session_wait(session, NULL, WEIR_FOREVER, true, error);
    }
    if (ok && commit->has_failed) {
        *error = session->verdict;
        ok = false;
    }
    release_confirmed(session, since, commit);
    commit_abandon(commit);
    return ok;
}

bool unit_flush(weir_session *base, weir_error *error) {
    amqp_session *session = (amqp_session *)base;
    pthread_mutex_lock(&session->link->lock);
    bool ok = check_gets(session, WEIR_WHOLE_UNIT, error) &&
              send_and_wait(session, WEIR_WHOLE_UNIT, error);
    pthread_mutex_unlock(&session->link->lock);
    return ok;
}

/* Only an input's commits run ahead, since its next get is what holds it back or shows a fault. */
static bool may_run_ahead(const amqp_session *session, weir_savepoint since) {
    const amqp_step *first = step_at(session, since);
    return first->is_streamed && !first->arrival->needs_verdict;
}

static bool send_off(amqp_session *session, weir_savepoint since, weir_error *error) {
    amqp_commit *commit = gather_puts(session, since, error);
    if (commit) {
        commit->gets = cut(session, since);
        commit_start(commit);
    }
    return commit != NULL;
}

bool unit_commit(weir_session *base, weir_savepoint since, weir_error *error) {
    amqp_session *session = (amqp_session *)base;
    pthread_mutex_lock(&session->link->lock);
    bool ok = check_gets(session, since, error) &&
              (may_run_ahead(session, since) || send_and_wait(session, since, error)) &&
              send_off(session, since, error);
    pthread_mutex_unlock(&session->link->lock);
    return ok;
}

weir_receipt *unit_commit_later(weir_session *base) {
    amqp_session *session = (amqp_session *)base;
    weir_error error;
    amqp_commit *commit = commit_new(session, 0, &error);
    if (!commit) {
        return NULL;
    }
    pthread_mutex_lock(&session->link->lock);
    commit->pending = 1;
    commit->gets = cut(session, WEIR_WHOLE_UNIT);
    commit_start(commit);
    pthread_mutex_unlock(&session->link->lock);
    return &commit->receipt;
}
