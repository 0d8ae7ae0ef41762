/* The rules of a get or browse. */
#include "model.h"

#include <check.h>

typedef struct call {
    int handle_number;
    model_handle *handle;
    const weir_get_options *options;
    model_sequence *sequence;
    model_result result;
} call;

static bool asks(const call *get, int32_t option) {
    return (get->options->options & option) != 0;
}

static model_message *refuse(call *get, int reason) {
    get->result.reason = reason;
    return NULL;
}

static model_message *find_under_cursor(call *get) {
    model_message *message = message_numbered(get->handle->under_cursor);
    if (!message || !is_visible(get->handle, message)) {
        return refuse(get, WEIR_MQRC_NO_MSG_UNDER_CURSOR);
    }
    if (asks(get, WEIR_MQGMO_COMPLETE_MSG) && message->descriptor.offset != 0) {
        return refuse(get, WEIR_MQRC_INVALID_MSG_UNDER_CURSOR);
    }
    int32_t joining = get->options->options & WEIR_MQGMO_COMPLETE_MSG;
    return has_segments_wanted(get->handle, message, joining) ? message : NULL;
}

static model_message *find_next_item(call *get) {
    if (!fits_place(get->options, get->sequence)) {
        return refuse(get, WEIR_MQRC_MATCH_OPTIONS_ERROR);
    }
    if (get->sequence->in_message && asks(get, WEIR_MQGMO_COMPLETE_MSG)) {
        return refuse(get, WEIR_MQRC_INCOMPLETE_MSG);
    }
    model_message *message = next_item(get->handle, get->sequence, true);
    if (message && !get->handle->resumes_groups && !fits_match_options(get->options, message)) {
        return refuse(get, WEIR_MQRC_MATCH_OPTIONS_ERROR);
    }
    bool is_ready = message && (get->sequence->in_message ||
                                has_segments_wanted(get->handle, message, get->options->options));
    return is_ready ? message : NULL;
}

static bool must_be_finished(const call *get, const model_sequence *sequence) {
    return get->handle->resumes_groups && !asks(get, BROWSES) && is_open(sequence) &&
           (asks(get, WEIR_MQGMO_LOGICAL_ORDER | WEIR_MQGMO_ALL_MSGS_AVAILABLE) ||
            (sequence->in_message && asks(get, WANTS_SEGMENTS)));
}

static model_message *find_rest(const call *get) {
    model_message *message =
        must_be_finished(get, get->sequence) ? next_item(get->handle, get->sequence, true) : NULL;
    int32_t joining = get->options->options & WEIR_MQGMO_COMPLETE_MSG;
    bool suits = message && fits_match_options(get->options, message) &&
                 meets_condition(get->handle, message) &&
                 has_segments_wanted(get->handle, message, joining);
    return suits ? message : NULL;
}

static model_message *find(call *get) {
    model_handle *handle = get->handle;
    bool logical = asks(get, WEIR_MQGMO_LOGICAL_ORDER);
    if (logical && is_open(get->sequence) &&
        !asks(get, BROWSES | WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT) &&
        get->sequence->syncpoint != asks(get, WEIR_MQGMO_SYNCPOINT)) {
        return refuse(get, WEIR_MQRC_INCONSISTENT_UOW);
    }
    if (asks(get, UNDER_CURSOR)) {
        return find_under_cursor(get);
    }
    if (asks(get, WEIR_MQGMO_BROWSE_FIRST) || (asks(get, MOVES_CURSOR) && !handle->has_browsed)) {
        handle->cursor = handle->under_cursor = 0;
        handle->browsing = (model_sequence){0};
        handle->has_browsed = true;
        handle->browses_logically = logical;
    }
    if (asks(get, MOVES_CURSOR) && handle->browses_logically != logical) {
        return refuse(get, WEIR_MQRC_INCONSISTENT_BROWSE);
    }
    if (logical && is_open(get->sequence)) {
        return find_next_item(get);
    }
    model_message *rest = find_rest(get);
    int64_t after = asks(get, MOVES_CURSOR) ? handle->cursor : 0;
    return rest ? rest : first_suitable(handle, get->options, after);
}

static void gather(call *get, const model_message *message) {
    model_result *result = &get->result;
    result->descriptor = message->descriptor;
    result->colour = message->colour;
    if (message->deadline != WEIR_FOREVER) {
        result->descriptor.expiry = (int32_t)((message->deadline - model.now + 99) / 100);
    }
    while (message) {
        ck_assert_uint_lt(result->part_count, MOST_SEGMENTS);
        result->parts[result->part_count].serial = message->serial;
        result->parts[result->part_count++].length = message->length;
        result->length += message->length;
        result->descriptor.msg_flags = message->descriptor.msg_flags;
        model_sequence rest = sequence_after(&message->descriptor, message->length);
        bool joins = asks(get, WEIR_MQGMO_COMPLETE_MSG) && rest.in_message;
        message = joins ? next_item(get->handle, &rest, false) : NULL;
    }
    if (asks(get, WEIR_MQGMO_COMPLETE_MSG)) {
        result->descriptor.msg_flags &= ~(WEIR_MQMF_SEGMENT | WEIR_MQMF_LAST_SEGMENT);
    }
    if (result->descriptor.msg_flags == WEIR_MQMF_NONE) {
        result->descriptor.group_id = (weir_id){{0}};
    }
}

static bool is_under_syncpoint(const call *get) {
    return asks(get, WEIR_MQGMO_SYNCPOINT) ||
           (asks(get, WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT) &&
            get->result.descriptor.persistence == WEIR_MQPER_PERSISTENT);
}

static void check_against_sequence(call *get) {
    const model_sequence *sequence = get->sequence;
    bool changes_syncpoint = is_open(sequence) && sequence->syncpoint != is_under_syncpoint(get);
    if (asks(get, WEIR_MQGMO_LOGICAL_ORDER)) {
        get->result.reason = changes_syncpoint ? WEIR_MQRC_INCONSISTENT_UOW : 0;
    } else if (sequence->logical && !is_next_in(sequence, &get->result.descriptor)) {
        get->result.warning = unfinished(sequence);
    } else if (sequence->logical && changes_syncpoint) {
        get->result.warning = WEIR_MQRC_INCONSISTENT_UOW;
    }
}

static void take(call *get) {
    model_sequence rest = sequence_after(&get->result.descriptor, get->result.length);
    model_operation operation = {
        .is_get = true,
        .before = *get->sequence,
        .changes_sequence = is_open(get->sequence) || is_open(&rest),
        .progress = must_be_finished(get, &rest) ? rest : (model_sequence){0},
    };
    for (size_t i = 0; i < get->result.part_count; i++) {
        model_message *message = message_numbered(get->result.parts[i].serial);
        if (get->handle->locked == message->serial) {
            get->handle->locked = 0;
        }
        if (is_under_syncpoint(get)) {
            message->state = HELD;
            operation.serial = message->serial;
            operation.is_later_segment = i > 0;
            add_to_unit(get->handle_number, operation);
        } else {
            consume(message, &operation.progress);
        }
    }
}

static void move_cursor(call *get) {
    const model_message *message = message_numbered(get->result.parts[0].serial);
    if (asks(get, MOVES_CURSOR)) {
        get->handle->under_cursor = message->serial;
        if (!asks(get, WEIR_MQGMO_LOGICAL_ORDER) || !is_open(get->sequence)) {
            get->handle->cursor = place_of(message);
        }
    }
    get->handle->locked = asks(get, WEIR_MQGMO_LOCK) ? message->serial : 0;
}

static void deliver(call *get) {
    model_result *result = &get->result;
    bool too_long = get->options->has_buffer && result->length > get->options->buffer_length;
    if (too_long && !asks(get, WEIR_MQGMO_ACCEPT_TRUNCATED_MSG)) {
        result->warning = WEIR_MQRC_TRUNCATED_MSG_FAILED;
        return;
    }
    if (!asks(get, BROWSES)) {
        check_against_sequence(get);
    }
    if (result->reason == 0 && result->part_count > 1 && !asks(get, BROWSES) &&
        !is_under_syncpoint(get) && result->descriptor.persistence == WEIR_MQPER_PERSISTENT &&
        model.units[get->handle_number % SESSIONS].size > 0) {
        result->reason = WEIR_MQRC_UOW_NOT_AVAILABLE;
    }
    if (result->reason != 0) {
        *result = (model_result){.reason = result->reason};
        return;
    }
    if (too_long) {
        result->warning = WEIR_MQRC_TRUNCATED_MSG_ACCEPTED;
    }
    if (asks(get, BROWSES)) {
        move_cursor(get);
    } else {
        take(get);
    }
    if (!asks(get, WEIR_MQGMO_BROWSE_MSG_UNDER_CURSOR)) {
        *get->sequence = sequence_after(&result->descriptor, result->length);
        get->sequence->logical = asks(get, WEIR_MQGMO_LOGICAL_ORDER);
        get->sequence->syncpoint = is_under_syncpoint(get);
    }
}

model_result model_get(int handle_number, const weir_get_options *options) {
    model_handle *handle = &model.handles[handle_number];
    call get = {.handle_number = handle_number, .handle = handle, .options = options};
    get.sequence = asks(&get, BROWSES) ? &handle->browsing : &handle->getting;
    if (asks(&get, WEIR_MQGMO_UNLOCK)) {
        get.result.warning = handle->locked ? 0 : WEIR_MQRC_NO_MSG_LOCKED;
        handle->locked = 0;
        return get.result;
    }
    if (model.queues[handle->queue].inhibit_get) {
        return (model_result){.reason = WEIR_MQRC_GET_INHIBITED};
    }
    const model_message *message = find(&get);
    if (message) {
        gather(&get, message);
        deliver(&get);
    } else if (asks(&get, MOVES_CURSOR) && get.result.reason == 0) {
        handle->locked = 0;
    }
    return get.result;
}
