#include "queue/embedded/selection.h"

#include "queue/embedded/cache.h"
#include "queue/embedded/completeness.h"
#include "queue/embedded/options.h"

enum {
    WHOLE_MESSAGES =
        WEIR_MQGMO_COMPLETE_MSG | WEIR_MQGMO_ALL_SEGMENTS_AVAILABLE | WEIR_MQGMO_ALL_MSGS_AVAILABLE,
    GROUP_OPTIONS = WHOLE_MESSAGES | WEIR_MQGMO_LOGICAL_ORDER,
    PLACE_MATCHES =
        WEIR_MQMO_MATCH_MSG_SEQ_NUMBER | WEIR_MQMO_MATCH_OFFSET | WEIR_MQMO_MATCH_MSG_TOKEN,
};

/* A reader that resumes groups takes each from its start, though it may browse them freely. */
static bool goes_in_order(const queue_handle *handle, int32_t options) {
    return handle->resumes_groups && !(options & BROWSES) && (options & WHOLE_MESSAGES);
}

search_criteria criteria_of(const queue_handle *handle, const weir_get_options *options) {
    int32_t match = options->match & PLACE_MATCHES;
    return (search_criteria){
        .rules = (options->options & GROUP_OPTIONS) | (int64_t)match << 32 |
                 (int64_t)options->grouping << 40 |
                 (int64_t)goes_in_order(handle, options->options) << 48 |
                 (int64_t)options->sees_hidden << 49,
        .position =
            (match & WEIR_MQMO_MATCH_MSG_SEQ_NUMBER ? position_of(options->msg_seq_number, 0) : 0) +
            (match & WEIR_MQMO_MATCH_OFFSET ? (uint32_t)options->offset : 0),
        .token = match & WEIR_MQMO_MATCH_MSG_TOKEN ? options->token : 0,
        .ids = {[BY_MSG_ID] = options->msg_id,
                [BY_CORREL_ID] = options->correl_id,
                [BY_GROUP_ID] = options->group_id},
    };
}

bool takes_any_message(const queue_handle *handle, const weir_get_options *options) {
    static const search_criteria none;
    search_criteria criteria = criteria_of(handle, options);
    return !(options->options & BROWSES) && memcmp(&criteria, &none, sizeof none) == 0 &&
           handle->condition_count == 0 && handle->last_id_seen == INT64_MAX;
}

bool keeps_progress(const queue_handle *handle, const weir_get_options *options,
                    const group_state *state) {
    int32_t for_groups = WEIR_MQGMO_LOGICAL_ORDER | WEIR_MQGMO_ALL_MSGS_AVAILABLE;
    return handle->resumes_groups && state->next != 0 &&
           (options->options & (is_inside_message(state) ? GROUP_OPTIONS : for_groups));
}

bool matches_place(const weir_get_options *options, const weir_id *group_id,
                   group_position position) {
    return (weir_id_is_zero(&options->group_id) ||
            (group_id && weir_id_equal(group_id, &options->group_id))) &&
           (!(options->match & WEIR_MQMO_MATCH_MSG_SEQ_NUMBER) ||
            position_sequence(position) == options->msg_seq_number) &&
           (!(options->match & WEIR_MQMO_MATCH_OFFSET) ||
            position_offset(position) == options->offset);
}

bool matches(const weir_get_options *options, const queue_entry *entry) {
    const group_member *member = entry->member;
    return entry_has_ids(entry, &options->msg_id, &options->correl_id) &&
           matches_place(options, member ? &member->group->id : NULL,
                         member ? member->position : GROUP_START) &&
           (!(options->match & WEIR_MQMO_MATCH_MSG_TOKEN) || entry->order == options->token);
}

bool has_its_segments(const queue_handle *handle, int32_t options, group_member *member) {
    if ((options & WEIR_MQGMO_COMPLETE_MSG) && position_offset(member->position) != 0) {
        return false;
    }
    return !(options & WHOLE_MESSAGES) || !(member->flags & WEIR_MQMF_SEGMENT) ||
           message_is_whole_for(handle, member);
}

static bool has_reader_inside(const local_queue *queue, const message_group *group) {
    for (const queue_handle *reader = queue->readers; reader; reader = reader->next_reader) {
        if (reader->resumes_groups && reader->getting.next != 0 &&
            weir_id_equal(&reader->getting.group_id, &group->id)) {
            return true;
        }
    }
    return false;
}

/* In logical order, a group belongs to the reader that is in it. */
static bool is_resumable(const queue_handle *handle, int32_t options, const group_member *member) {
    return handle->resumes_groups && member->position == member->group->progress &&
           member == group_resumption(member->group) &&
           !((options & WEIR_MQGMO_LOGICAL_ORDER) &&
             has_reader_inside(handle->queue, member->group));
}

static bool may_come_first(const queue_handle *handle, int32_t options,
                           const group_member *member) {
    bool in_order = goes_in_order(handle, options);
    if ((options & WEIR_MQGMO_LOGICAL_ORDER) ||
        (in_order && (options & WEIR_MQGMO_ALL_MSGS_AVAILABLE))) {
        return member->position == GROUP_START;
    }
    return !in_order || position_offset(member->position) == 0;
}

static bool member_suits(const queue_handle *handle, int32_t options, group_member *member) {
    if (is_resumable(handle, options, member)) {
        return has_its_segments(handle, options & WEIR_MQGMO_COMPLETE_MSG, member);
    }
    bool needs_group =
        (member->flags & WEIR_MQMF_MSG_IN_GROUP) && (options & WEIR_MQGMO_ALL_MSGS_AVAILABLE);
    return may_come_first(handle, options, member) &&
           (!needs_group || group_is_whole_for(handle, member->group)) &&
           has_its_segments(handle, options, member);
}

bool suits(const queue_handle *handle, const weir_get_options *options, const queue_entry *entry) {
    bool in_group = entry->member && (entry->member->flags & WEIR_MQMF_MSG_IN_GROUP);
    bool is_seen = options->sees_hidden
                       ? entry->state == ENTRY_AVAILABLE || entry->state == ENTRY_UNCOMMITTED
                       : is_visible(entry, handle);
    return is_seen && entry_id(entry) <= handle->last_id_seen &&
           options->grouping != (in_group ? WEIR_UNGROUPED_ONLY : WEIR_GROUPED_ONLY) &&
           matches(options, entry) &&
           (!entry->member || member_suits(handle, options->options, entry->member));
}

bool may_meet_conditions(const queue_handle *handle, const queue_entry *entry) {
    if (handle->condition_count == 0 || !entry->content) {
        return true;
    }
    weir_record record;
    entry_read(entry, &record);
    for (size_t i = 0; i < handle->condition_count; i++) {
        if (!weir_field_setting_matches(&handle->conditions[i], &record.descriptor,
                                        record.properties)) {
            return false;
        }
    }
    return true;
}

bool meets_conditions_now(const queue_handle *handle, queue_entry *entry) {
    embedded_manager *manager = session_of(handle)->manager;
    weir_error ignored;
    if (handle->condition_count > 0 && !entry->content) {
        cache_trim(manager);
        cache_load_now(manager, entry, &ignored);
    }
    return may_meet_conditions(handle, entry);
}
