/* One message's way from its input to a commit, whatever goes wrong on it. */
#include "engine/worker.h"

#include <stdio.h>

enum {
    TERMINAL_OUT
};

static weir_message *message_at(const worker *self, size_t index) {
    size_t count = self->messages.length / sizeof(weir_message *);
    return index < count ? ((weir_message **)self->messages.data)[index] : NULL;
}

weir_message *weir_context_add_message(weir_context *context, weir_error *error) {
    worker *self = context->worker;
    if (!weir_allocated(weir_buffer_reserve(&self->messages, sizeof(weir_message *)), error)) {
        return NULL;
    }
    weir_message *message = weir_message_new(self->workspace, error);
    if (message) {
        weir_buffer_append(&self->messages, &message, sizeof(weir_message *));
    }
    return message;
}

static void free_messages(worker *self) {
    for (size_t i = 0; (self->message = message_at(self, i)); i++) {
        weir_message_free(self->message);
    }
    weir_buffer_clear(&self->messages);
}

/* Sends each message to `out`, or with a cause to `failure`, until one fails. */
static bool send_all(weir_context *input, const weir_error *cause, weir_error *error) {
    worker *self = input->worker;
    const flow_node *node = input->node;
    bool ok = true;
    for (size_t i = 0; ok && message_at(self, i); i++) {
        self->message = message_at(self, i);
        ok = cause ? propagate_caught(input, node->failure, self->message, cause, error)
                   : weir_propagate_or_catch(input, TERMINAL_OUT, node->catcher, self->message,
                                             error);
        self->abandoning = false;
    }
    return ok;
}

/* Only the move is tried again, for as long as it takes: the flow has had its turns. */
static bool set_aside(weir_context *input, const weir_error *cause, weir_error *error) {
    worker *self = input->worker;
    const flow_node *node = input->node;
    weir_savepoint before = weir_session_savepoint(self->session);
    weir_retry retry = {.duration = WEIR_FOREVER};
    do {
        bool at_any_cost = self->stopping && !self->intake.transactional;
        if (node->type->set_aside(input, node->config, cause, at_any_cost, error)) {
            return true;
        }
        weir_session_rollback(self->session, before, WEIR_BACKOUT_UNCOUNTED);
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
    weir_session_rollback(self->session, taken, WEIR_BACKOUT_COUNTED);
    if (is_wired(input->node, input->node->failure) && !weir_error_is(cause, WEIR_ERROR_STOPPING)) {
        context_log_error(input, WEIR_LOG_ERROR, "sent to the input's failure terminal", cause);
        if (send_all(input, cause, error)) {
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
    if (send_all(input, NULL, error)) {
        return true;
    }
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
    self->reason = WAIT_FOR_INPUT;
    bool ok = node->type->receive(input, node->config, self->message, &self->intake, error);
    self->reason = WAIT_IN_FLOW;
    return ok;
}

static bool receive_and_run(weir_context *input, weir_error *error) {
    worker *self = input->worker;
    if (receive(input, error)) {
        return self->intake.attempt == 0 || run_flow(input, error);
    }
    if (self->intake.attempt == 0) {
        return false;
    }
    weir_context_blame(input, error);
    weir_error cause = *error;
    return give_up(input, weir_session_savepoint(self->session), &cause, error);
}

bool deliver_next(worker *self, weir_error *error) {
    weir_context *input = &self->contexts[self->input->index];
    bool ok = (self->message = weir_context_add_message(input, error)) &&
              receive_and_run(input, error) &&
              weir_session_commit(self->session, WEIR_WHOLE_UNIT, error);
    if (!ok) {
        weir_session_rollback(self->session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_UNCOUNTED);
    }
    free_messages(self);
    return ok;
}
