/* The array of messages, and what time, opening and restarting do to it. */
#include "model.h"

#include <check.h>

model_world model;

int64_t place_of(const model_message *message) {
    int64_t priority = message->descriptor.priority < 9 ? message->descriptor.priority : 9;
    return ((9 - priority) << 32) + message->serial;
}

model_message *message_numbered(int serial) {
    FOR_EACH_MESSAGE(message) {
        if (message->serial == serial) {
            return message;
        }
    }
    return NULL;
}

void add_message(const model_message *message) {
    ck_assert_uint_lt(model.message_count, MOST_MESSAGES);
    size_t index = model.message_count++;
    for (; index > 0 && place_of(&model.messages[index - 1]) > place_of(message); index--) {
        model.messages[index] = model.messages[index - 1];
    }
    model.messages[index] = *message;
}

void remove_message(model_message *message) {
    for (int i = 0; i < HANDLES; i++) {
        if (model.handles[i].locked == message->serial) {
            model.handles[i].locked = 0;
        }
    }
    model.message_count--;
    memmove(message, message + 1,
            (model.messages + model.message_count - message) * sizeof *message);
}

weir_queue_status model_status(int queue) {
    weir_queue_status status = {0};
    FOR_EACH_MESSAGE(message) {
        if (message->queue == queue) {
            status.depth += message->state != HELD;
            status.held += message->state == HELD;
            status.uncommitted += message->state == UNCOMMITTED;
        }
    }
    return status;
}

void model_advance(int64_t milliseconds) {
    model.now += milliseconds;
    for (size_t i = model.message_count; i-- > 0;) {
        if (model.messages[i].state == AVAILABLE && model.messages[i].deadline <= model.now) {
            consume(&model.messages[i], &(model_sequence){0});
        }
    }
}

void model_open(int number, model_handle handle) {
    handle.opened = model.handles[number].opened + 1;
    model.handles[number] = handle;
}

/* The caller opens the handles again. */
void model_restart(bool clean) {
    for (int session = 0; session < SESSIONS; session++) {
        model_rollback(session, 0, clean);
    }
    for (size_t i = model.message_count; i-- > 0;) {
        if (!clean && model.messages[i].descriptor.persistence != WEIR_MQPER_PERSISTENT) {
            remove_message(&model.messages[i]);
        }
    }
}
