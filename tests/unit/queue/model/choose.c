/* Which message a get or browse finds. */
#include "model.h"

bool is_visible(const model_handle *handle, const model_message *message) {
    for (int i = 0; i < HANDLES; i++) {
        if (model.handles[i].locked == message->serial && &model.handles[i] != handle) {
            return false;
        }
    }
    return message->queue == handle->queue && message->state == AVAILABLE;
}

model_message *next_item(const model_handle *handle, const model_sequence *sequence,
                         bool only_if_visible) {
    model_message *earliest = NULL;
    FOR_EACH_MESSAGE(message) {
        if (message->queue == handle->queue && message->state == AVAILABLE &&
            is_next_in(sequence, &message->descriptor) &&
            (!only_if_visible || is_visible(handle, message)) &&
            (!earliest || message->serial < earliest->serial)) {
            earliest = message;
        }
    }
    return earliest;
}

/* Whether every item is there, to the end of the group or else of the logical message. */
static bool runs_to_end(const model_handle *handle, const model_message *item, bool of_group) {
    while (item && is_visible(handle, item)) {
        model_sequence rest = sequence_after(&item->descriptor, item->length);
        if (of_group ? !is_open(&rest) : !rest.in_message) {
            return true;
        }
        item = next_item(handle, &rest, false);
    }
    return false;
}

static model_message *start_of(const model_handle *handle, const model_message *message,
                               int32_t number) {
    model_sequence start = {.group_id = message->descriptor.group_id, .number = number};
    return next_item(handle, &start, false);
}

bool has_segments_wanted(const model_handle *handle, const model_message *message,
                         int32_t options) {
    const weir_descriptor *descriptor = &message->descriptor;
    if (!(options & WANTS_SEGMENTS) || !has_flag(descriptor, WEIR_MQMF_SEGMENT)) {
        return true;
    }
    if (descriptor->offset == 0) {
        return runs_to_end(handle, message, false);
    }
    return !(options & WEIR_MQGMO_COMPLETE_MSG) &&
           runs_to_end(handle, start_of(handle, message, descriptor->msg_seq_number), false);
}

static bool id_matches(const weir_id *wanted, const weir_id *id) {
    return weir_id_is_zero(wanted) || weir_id_equal(wanted, id);
}

bool fits_place(const weir_get_options *options, const model_sequence *place) {
    return id_matches(&options->group_id, &place->group_id) &&
           (!(options->match & WEIR_MQMO_MATCH_MSG_SEQ_NUMBER) ||
            options->msg_seq_number == place->number) &&
           (!(options->match & WEIR_MQMO_MATCH_OFFSET) || options->offset == place->offset);
}

bool fits_match_options(const weir_get_options *options, const model_message *message) {
    const weir_descriptor *descriptor = &message->descriptor;
    model_sequence place = {.group_id = descriptor->group_id,
                            .number = descriptor->msg_seq_number,
                            .offset = descriptor->offset};
    return id_matches(&options->msg_id, &descriptor->msg_id) &&
           id_matches(&options->correl_id, &descriptor->correl_id) && fits_place(options, &place) &&
           (!(options->match & WEIR_MQMO_MATCH_MSG_TOKEN) || options->token == message->token);
}

bool meets_condition(const model_handle *handle, const model_message *message) {
    return handle->colour == 0 || handle->colour == message->colour;
}

static bool has_resuming_reader(const model_message *message) {
    for (const model_handle *other = model.handles; other < model.handles + HANDLES; other++) {
        if (other->queue == message->queue && other->resumes_groups && is_open(&other->getting) &&
            weir_id_equal(&other->getting.group_id, &message->descriptor.group_id)) {
            return true;
        }
    }
    return false;
}

static bool may_begin_with(const model_handle *handle, const model_message *message,
                           int32_t options) {
    const weir_descriptor *descriptor = &message->descriptor;
    bool logical = options & WEIR_MQGMO_LOGICAL_ORDER;
    bool wants_group = options & WEIR_MQGMO_ALL_MSGS_AVAILABLE;
    if (handle->resumes_groups && is_where_group_resumes(message) &&
        !(logical && has_resuming_reader(message))) {
        return has_segments_wanted(handle, message, options & WEIR_MQGMO_COMPLETE_MSG);
    }
    bool from_start = handle->resumes_groups && !(options & BROWSES) && (options & WANTS_SEGMENTS);
    if (((logical || from_start) && descriptor->offset != 0) ||
        ((logical || (from_start && wants_group)) && descriptor->msg_seq_number != 1)) {
        return false;
    }
    return (!wants_group || !has_flag(descriptor, WEIR_MQMF_MSG_IN_GROUP) ||
            runs_to_end(handle, start_of(handle, message, 1), true)) &&
           has_segments_wanted(handle, message, options);
}

static bool is_suitable(const model_handle *handle, const weir_get_options *options,
                        const model_message *message) {
    bool in_group = has_flag(&message->descriptor, WEIR_MQMF_MSG_IN_GROUP);
    return is_visible(handle, message) && message->serial <= handle->last_serial_seen &&
           options->grouping != (in_group ? WEIR_UNGROUPED_ONLY : WEIR_GROUPED_ONLY) &&
           meets_condition(handle, message) && fits_match_options(options, message) &&
           may_begin_with(handle, message, options->options);
}

static bool comes_before(const model_message *a, const model_message *b) {
    if (a->descriptor.msg_seq_number != b->descriptor.msg_seq_number) {
        return a->descriptor.msg_seq_number < b->descriptor.msg_seq_number;
    }
    return a->descriptor.offset != b->descriptor.offset
               ? a->descriptor.offset < b->descriptor.offset
               : a->serial < b->serial;
}

static model_message *lowest_in_group(const model_handle *handle, const weir_get_options *options,
                                      model_message *lowest) {
    FOR_EACH_MESSAGE(message) {
        if (weir_id_equal(&message->descriptor.group_id, &lowest->descriptor.group_id) &&
            comes_before(message, lowest) && is_suitable(handle, options, message)) {
            lowest = message;
        }
    }
    return lowest;
}

model_message *first_suitable(const model_handle *handle, const weir_get_options *options,
                              int64_t after) {
    bool by_sequence = options->grouping == WEIR_GROUPED_ONLY && !(options->options & BROWSES);
    FOR_EACH_MESSAGE(message) {
        if (place_of(message) > after && is_suitable(handle, options, message)) {
            return by_sequence ? lowest_in_group(handle, options, message) : message;
        }
    }
    return NULL;
}
