/* One message's way from its input to a commit, whatever goes wrong on it. */
#include "engine/worker.h"

#include <stdio.h>

enum {
    TERMINAL_OUT
};

/* Only the move is tried again, for as long as it takes: the flow has had its turns. */
static bool set_aside(weir_context *input, const weir_error *cause, weir_error *error) {
    worker *self = input->worker;
    const flow_node *node = input->node;
    weir_retry retry = {.duration = WEIR_FOREVER};
    do {
        bool at_any_cost = self->stopping && !self->intake.transactional;
        if (node->type->set_aside(input, node->config, self->message, cause, at_any_cost, error)) {
            return true;
        }
        if (at_any_cost) {
            return false;
        }
        weir_error_prefix(error, "cannot set a failed message aside");
        error->passing = true;
    } while (weir_context_retry(input, &retry, error) || !self->intake.transactional);
    return false;
}

/* `taken` is the point in the unit of work just after the input's get. */
static bool give_up(weir_context *input, weir_savepoint taken, const weir_error *cause,
                    weir_error *error) {
    worker *self = input->worker;
    int failure = input->node->failure;
    weir_session_rollback(self->session, taken, WEIR_BACKOUT_COUNTED);
    if (is_wired(input->node, failure) && !weir_error_is(cause, WEIR_ERROR_STOPPING)) {
        context_log_error(input, WEIR_LOG_ERROR, "sent to the input's failure terminal", cause);
        if (propagate_caught(input, failure, self->message, cause, error)) {
            return true;
        }
        if (weir_error_is(error, WEIR_ERROR_STOPPING) && self->intake.transactional) {
            return false;
        }
        context_log_error(input, WEIR_LOG_ERROR, "the failure path failed too", error);
        weir_session_rollback(self->session, taken, WEIR_BACKOUT_COUNTED);
    }
    return set_aside(input, cause, error);
}

static bool roll_back_for_retry(weir_context *input, const weir_error *cause) {
    worker *self = input->worker;
    char outcome[64];
    snprintf(outcome, sizeof outcome, "attempt %d of %d rolled back", self->intake.attempt,
             self->intake.last_attempt);
    context_log_error(input, WEIR_LOG_WARNING, outcome, cause);
    weir_session_rollback(self->session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_COUNTED);
    return true;
}

/* Leaves the unit of work ready to commit, or fails. */
static bool run_flow(weir_context *input, weir_error *error) {
    worker *self = input->worker;
    const weir_intake *intake = &self->intake;
    weir_savepoint taken = weir_session_savepoint(self->session);
    if (weir_propagate_or_catch(input, TERMINAL_OUT, input->node->catcher, self->message, error)) {
        return true;
    }
    self->abandoning = false;
    if (intake->transactional && weir_error_is(error, WEIR_ERROR_STOPPING)) {
        return false;
    }
    weir_error cause = *error;
    if (intake->transactional && intake->attempt < intake->last_attempt) {
        return roll_back_for_retry(input, &cause);
    }
    return give_up(input, taken, &cause, error);
}

static bool receive(weir_context *input, weir_error *error) {
    worker *self = input->worker;
    const flow_node *node = input->node;
    self->intake = (weir_intake){0};
    self->abandoning = false;
    self->reason = WAIT_FOR_INPUT;
    bool ok = node->type->receive(input, node->config, self->message, &self->intake, error);
    self->reason = WAIT_IN_FLOW;
    return ok;
}

bool deliver_next(worker *self, weir_error *error) {
    weir_context *input = &self->contexts[self->input->index];
    if (!(self->message = weir_message_new(self->workspace, error))) {
        return false;
    }
    bool ok = receive(input, error) && (self->intake.attempt == 0 || run_flow(input, error)) &&
              weir_session_commit(self->session, WEIR_WHOLE_UNIT, error);
    if (!ok) {
        weir_session_rollback(self->session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_UNCOUNTED);
    }
    weir_message_free(self->message);
    self->message = NULL;
    return ok;
}
