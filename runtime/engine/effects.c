/* A worker's whole unit of work: what its session did, and the effects outside the queues. */
#include "engine/worker.h"

static weir_effect *effect_at(const worker *self, size_t index) {
    return ((weir_effect **)self->effects.data)[index];
}

bool weir_context_add_effect(weir_context *context, weir_effect *effect, weir_error *error) {
    weir_buffer *effects = &context->worker->effects;
    if (!weir_buffer_make_room(effects, sizeof(weir_effect *), error)) {
        return false;
    }
    effect->context = context;
    weir_buffer_append(effects, &effect, sizeof(weir_effect *));
    return true;
}

uint64_t weir_context_undo_scope(const weir_context *context) {
    return context->worker->undo_scope;
}

bool weir_context_may_undo_between(const weir_context *context, uint64_t earlier, uint64_t later) {
    const undo_point *point = context->worker->undo_points;
    while (point && point->scope > later) {
        point = point->outer;
    }
    return point && point->scope > earlier;
}

bool weir_context_start_again(weir_context *context, weir_error *error) {
    return worker_give_way(context->worker, error);
}

static void end_effects(worker *self, size_t first, bool kept) {
    for (size_t count = effect_count(self); count > first; count--) {
        weir_effect *effect = effect_at(self, count - 1);
        self->effects.length -= sizeof(weir_effect *);
        effect->end(effect, kept);
    }
    self->committed_effects = self->committed_effects < first ? self->committed_effects : first;
    self->undo_scope++;
}

void work_undo_effects(worker *self, size_t first) {
    end_effects(self, first, false);
}

void work_undo(worker *self, work_mark since, weir_backout backout) {
    self->backout = backout;
    work_undo_effects(self, since.effects);
    weir_session_rollback(self->session, since.queues, backout);
}

bool work_commit_effects(worker *self, weir_error *error) {
    for (; self->committed_effects < effect_count(self); self->committed_effects++) {
        weir_effect *effect = effect_at(self, self->committed_effects);
        if (effect->commit &&
            !(weir_session_sync(self->session, error) && effect->commit(effect, error))) {
            weir_context_blame(effect->context, error);
            return false;
        }
    }
    return !self->brokers || brokers_send(self, error);
}

bool work_commit(worker *self, weir_error *error) {
    if (!work_commit_effects(self, error) ||
        !weir_session_commit(self->session, WEIR_WHOLE_UNIT, error)) {
        return false;
    }
    if (self->brokers) {
        brokers_settle(self);
    }
    end_effects(self, 0, true);
    return true;
}
