/* One message's way from its input to a commit, whatever goes wrong on it. */
#include "engine/observation.h"

#include <stdio.h>

static weir_message *message_at(const worker *self, size_t index) {
    size_t count = self->messages.length / sizeof(weir_message *);
    return index < count ? ((weir_message **)self->messages.data)[index] : NULL;
}

weir_message *weir_context_add_message(weir_context *context, weir_error *error) {
    worker *self = context->worker;
    if (!weir_buffer_make_room(&self->messages, sizeof(weir_message *), error)) {
        return NULL;
    }
    weir_message *message = weir_message_new(self->workspace, error);
    if (message) {
        weir_buffer_append(&self->messages, &message, sizeof(weir_message *));
    }
    return message;
}

int weir_context_failed_attempts(const weir_context *context) {
    return context->worker->failed_attempts;
}

static void free_messages(worker *self) {
    for (size_t i = 0; (self->message = message_at(self, i)); i++) {
        weir_message_free(self->message);
    }
    weir_buffer_clear(&self->messages);
}

static bool send_one(weir_context *input, weir_error *error) {
    worker *self = input->worker;
    const flow_node *node = input->node;
    if (self->resent_to != NO_TERMINAL) {
        return propagate_to(self, node, self->resent_to, self->message, error);
    }
    return weir_propagate_or_catch(input, self->intake.terminal, node->catcher, self->message,
                                   error);
}

/* Sends each message on its way, or with a cause to `failure`, until one fails. */
static bool send_each(weir_context *input, const weir_error *cause, weir_error *error) {
    worker *self = input->worker;
    bool ok = true;
    for (size_t i = 0; ok && message_at(self, i); i++) {
        self->message = message_at(self, i);
        observe(input, WEIR_STEP_STARTED, self->message);
        ok = cause ? propagate_caught(input, input->node->failure, self->message, cause, error)
                   : send_one(input, error);
        self->abandoning = false;
    }
    return ok;
}

/* A new message that holds what the input loaded into the old, with that many more backouts. */
static weir_message *renew(worker *self, weir_message *old, int backouts, weir_error *error) {
    weir_envelope envelope;
    if (!weir_message_save(old, &envelope, error)) {
        return NULL;
    }
    envelope.descriptor.backout_count += backouts;
    weir_buffer local = {0};
    weir_message *renewed = weir_message_new(self->workspace, error);
    if (renewed && !(weir_message_load(renewed, &envelope, weir_message_domain(old), error) &&
                     weir_message_pack_local(old, &local, error) &&
                     weir_message_unpack_local(renewed, weir_buffer_span(&local), error))) {
        weir_message_free(renewed);
        renewed = NULL;
    }
    weir_buffer_free(&local);
    weir_envelope_release(&envelope);
    return renewed;
}

/* Starts each message afresh, as a new get would. */
static bool renew_messages(worker *self, int backouts, weir_error *error) {
    for (size_t i = 0; (self->message = message_at(self, i)); i++) {
        weir_message *renewed = renew(self, self->message, backouts, error);
        if (!renewed) {
            return false;
        }
        weir_message_free(self->message);
        ((weir_message **)self->messages.data)[i] = renewed;
    }
    return true;
}

static bool is_ordered(const worker *self) {
    return self->input->order_by && self->input->instances > 1;
}

/* Such a message would lose its turn, or be lost, if it went back to where it came from. */
static bool runs_again_in_place(const worker *self) {
    return is_ordered(self) || !self->intake.transactional;
}

/* `taken` is the point in the unit of work just after the input's get. */
static bool send_all(weir_context *input, work_mark taken, const weir_error *cause,
                     weir_error *error) {
    worker *self = input->worker;
    while (!send_each(input, cause, error) || !work_commit_effects(self, error)) {
        observe_error(input, WEIR_STEP_UNDONE, error);
        if (!self->must_restart || !runs_again_in_place(self)) {
            return false;
        }
        self->must_restart = false;
        work_undo(self, taken, WEIR_BACKOUT_UNCOUNTED);
        key_locks_release(self);
        if (!renew_messages(self, 0, error)) {
            return false;
        }
    }
    return true;
}

/* In a replay the host gives each input its messages, and the node itself does nothing. */
static bool is_fed(const worker *self) {
    const weir_stand_in *world = self->engine->options.stand_in;
    return world && world->feed;
}

static bool feed(weir_context *input, weir_error *error) {
    worker *self = input->worker;
    weir_stand_in *world = self->engine->options.stand_in;
    return world->feed(world, input, self->message, &self->intake, error) &&
           ((self->intake.terminal >= 0 && self->intake.terminal < input->node->terminal_count) ||
            weir_fail(error, WEIR_ERROR_INVALID, "the node lacks the message's terminal"));
}

/* Only the move is tried again, for as long as it takes: the flow has had its turns. */
static bool set_aside(weir_context *input, const weir_error *cause, weir_error *error) {
    worker *self = input->worker;
    const flow_node *node = input->node;
    work_mark before = work_so_far(self);
    weir_retry retry = {.duration = WEIR_FOREVER};
    self->ending = WEIR_ENDING_SET_ASIDE;
    if (is_fed(self)) {
        return true;
    }
    do {
        bool at_any_cost = self->stopping && !self->intake.transactional;
        if (context_enter(input, error) &&
            node->type->set_aside(input, node->config, cause, at_any_cost, error)) {
            return true;
        }
        work_undo(self, before, WEIR_BACKOUT_UNCOUNTED);
        if (at_any_cost) {
            return false;
        }
        weir_error_prefix(error, "cannot set a failed message aside");
        error->passing = true;
    } while (weir_context_retry(input, &retry, error) || !self->intake.transactional);
    return false;
}

static bool give_up(weir_context *input, work_mark taken, const weir_error *cause,
                    weir_error *error) {
    worker *self = input->worker;
    count_up(&self->meter->sent[0], 1);
    work_undo(self, taken, WEIR_BACKOUT_COUNTED);
    if (is_wired(input->node, input->node->failure) && !weir_error_is(cause, WEIR_ERROR_STOPPING)) {
        context_log_error(input, WEIR_LOG_ERROR, "sent to the input's failure terminal", cause);
        if (send_all(input, taken, cause, error)) {
            return true;
        }
        if (weir_error_is(error, WEIR_ERROR_STOPPING) && self->intake.transactional) {
            return false;
        }
        context_log_error(input, WEIR_LOG_ERROR, "the failure path failed too", error);
        work_undo(self, taken, WEIR_BACKOUT_COUNTED);
    }
    return set_aside(input, cause, error);
}

static void log_retry(weir_context *input, const weir_error *cause) {
    const weir_intake *intake = &input->worker->intake;
    char outcome[64];
    snprintf(outcome, sizeof outcome, "attempt %d of %d rolled back", intake->attempt,
             intake->last_attempt);
    context_log_error(input, WEIR_LOG_WARNING, outcome, cause);
}

/* Leaves the unit of work ready to commit, or fails. */
static bool run_flow(weir_context *input, weir_error *error) {
    worker *self = input->worker;
    weir_intake *intake = &self->intake;
    work_mark taken = work_so_far(self);
    while (!send_all(input, taken, NULL, error)) {
        if (intake->transactional && weir_error_is(error, WEIR_ERROR_STOPPING)) {
            return false;
        }
        weir_error cause = *error;
        count_up(&self->meter->errors, 1);
        if (!intake->transactional || intake->attempt >= intake->last_attempt) {
            return give_up(input, taken, &cause, error);
        }
        log_retry(input, &cause);
        if (!runs_again_in_place(self)) {
            work_undo(self, ALL_WORK, WEIR_BACKOUT_COUNTED);
            self->failed_attempts++;
            self->ending = WEIR_ENDING_ROLLED_BACK;
            return true;
        }
        work_undo(self, taken, WEIR_BACKOUT_COUNTED);
        intake->attempt++;
        count_up(&self->meter->messages, 1);
        if (!renew_messages(self, 1, error)) {
            return false;
        }
    }
    return true;
}

static bool receive(weir_context *input, weir_error *error) {
    worker *self = input->worker;
    const flow_node *node = input->node;
    self->reason = WAIT_FOR_INPUT;
    self->receiving = true;
    bool ok = context_enter(input, error) &&
              (is_fed(self)
                   ? feed(input, error)
                   : node->type->receive(input, node->config, self->message, &self->intake, error));
    self->receiving = false;
    self->reason = WAIT_IN_FLOW;
    return ok;
}

static bool await_key(weir_context *input, weir_error *error) {
    worker *self = input->worker;
    weir_buffer key = {0};
    weir_message *view = weir_message_fork_with(self->message, input->node->namespaces, error);
    self->receiving = true;
    bool ok = view && weir_template_render(input, input->node->order_by, view, weir_escape_display,
                                           &key, error);
    self->receiving = false;
    weir_message_free(view);
    if (!ok) {
        weir_error_prefix(error, "orderBy");
    }
    ok = ok && order_await_key(self, weir_buffer_span(&key), error);
    weir_buffer_free(&key);
    return ok;
}

static bool receive_in_order(weir_context *input, weir_error *error) {
    worker *self = input->worker;
    if (!order_await_turn(self, error)) {
        return false;
    }
    bool ok = receive(input, error);
    order_take_ticket(self);
    return ok && (self->intake.attempt == 0 || await_key(input, error));
}

/* What a node with timers could not put together is not fit for its failure terminal either. */
static bool refuse(weir_context *input, weir_error *error) {
    worker *self = input->worker;
    if (self->intake.transactional && weir_error_is(error, WEIR_ERROR_STOPPING)) {
        return false;
    }
    count_up(&self->meter->errors, 1);
    weir_context_blame(input, error);
    observe_error(input, WEIR_STEP_FAILED, error);
    weir_error cause = *error;
    return is_input(input->node) ? give_up(input, work_so_far(self), &cause, error)
                                 : set_aside(input, &cause, error);
}

/* Not even the failure terminal sees a message that crashes the process. */
static bool run_unless_fatal(weir_context *input, weir_error *error) {
    weir_error cause;
    if (suspects_admit(input->worker, &cause)) {
        return run_flow(input, error);
    }
    count_up(&input->worker->meter->errors, 1);
    weir_context_blame(input, &cause);
    return set_aside(input, &cause, error);
}

static bool receive_and_commit(weir_context *input, weir_error *error) {
    worker *self = input->worker;
    bool ok = is_ordered(self) ? receive_in_order(input, error) : receive(input, error);
    if (self->intake.attempt == 0) {
        return ok && work_commit(self, error);
    }
    observe_arrival(input, ok ? NULL : error);
    lap begun = meter_begin_message(&self->watch, self->meter);
    count_up(&input->meter->messages, is_input(input->node));
    ok = (ok ? run_unless_fatal(input, error) : refuse(input, error)) && work_commit(self, error);
    meter_end_message(&self->watch, begun, self->meter);
    return ok;
}

bool deliver_next(worker *self, weir_error *error) {
    weir_context *input = &self->contexts[self->input->index];
    self->intake = (weir_intake){0};
    self->resent_to = NO_TERMINAL;
    self->must_restart = false;
    int failed_before = self->failed_attempts;
    bool ok = (self->message = weir_context_add_message(input, error)) &&
              receive_and_commit(input, error);
    if (!ok) {
        work_undo(self, ALL_WORK, WEIR_BACKOUT_UNCOUNTED);
    } else if (self->failed_attempts == failed_before) {
        self->failed_attempts = 0;
    }
    suspects_dismiss(self, ok);
    observe_end(input, ok);
    key_locks_release(self);
    if (is_ordered(self)) {
        order_leave(self, ok);
    }
    weir_envelopes_release(&self->taken);
    free_messages(self);
    return ok;
}
