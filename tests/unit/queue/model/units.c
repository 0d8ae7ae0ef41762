/* Units of work, and how far they have got in groups. */
#include "model.h"

void add_to_unit(int handle, model_operation operation) {
    model_unit *unit = &model.units[handle % SESSIONS];
    operation.handle = handle;
    operation.opened = model.handles[handle].opened;
    unit->operations[unit->size++] = operation;
}

static model_progress *progress_of(const model_message *message) {
    for (size_t i = 0; i < model.progress_count; i++) {
        model_progress *progress = &model.progress[i];
        if (progress->queue == message->queue &&
            weir_id_equal(&progress->rest.group_id, &message->descriptor.group_id)) {
            return progress;
        }
    }
    return NULL;
}

bool is_where_group_resumes(const model_message *message) {
    const model_progress *progress = progress_of(message);
    if (!progress || !is_next_in(&progress->rest, &message->descriptor)) {
        return false;
    }
    FOR_EACH_MESSAGE(other) {
        if (other->queue == message->queue && other->state != UNCOMMITTED &&
            other->serial < message->serial && is_next_in(&progress->rest, &other->descriptor)) {
            return false;
        }
    }
    return true;
}

void consume(model_message *message, const model_sequence *rest) {
    model_progress *progress = progress_of(message);
    if (is_open(rest)) {
        progress = progress ? progress : &model.progress[model.progress_count++];
        *progress = (model_progress){message->queue, *rest};
    } else if (progress && is_where_group_resumes(message)) {
        *progress = model.progress[--model.progress_count];
    }
    remove_message(message);
}

void model_commit(int session, size_t since) {
    model_unit *unit = &model.units[session];
    for (size_t i = since; i < unit->size; i++) {
        model_message *message = message_numbered(unit->operations[i].serial);
        if (unit->operations[i].is_get) {
            consume(message, &unit->operations[i].progress);
        } else {
            message->state = AVAILABLE;
        }
    }
    unit->size = since;
    model_advance(0);
}

void model_rollback(int session, size_t since, bool counted) {
    model_unit *unit = &model.units[session];
    while (unit->size > since) {
        const model_operation *operation = &unit->operations[--unit->size];
        model_message *message = message_numbered(operation->serial);
        model_handle *handle = &model.handles[operation->handle];
        if (handle->opened == operation->opened && operation->changes_sequence) {
            *(operation->is_get ? &handle->getting : &handle->putting) = operation->before;
        }
        if (operation->is_get) {
            message->state = AVAILABLE;
            message->descriptor.backout_count += counted;
        } else {
            remove_message(message);
        }
    }
    model_advance(0);
}
