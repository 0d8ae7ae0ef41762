#include "queue/embedded/search.h"

#include "queue/embedded/id_index.h"
#include "queue/embedded/options.h"

enum {
    WHOLE_MESSAGES =
        WEIR_MQGMO_COMPLETE_MSG | WEIR_MQGMO_ALL_SEGMENTS_AVAILABLE | WEIR_MQGMO_ALL_MSGS_AVAILABLE,
    GROUP_OPTIONS = WHOLE_MESSAGES | WEIR_MQGMO_LOGICAL_ORDER,
    PLACE_MATCHES =
        WEIR_MQMO_MATCH_MSG_SEQ_NUMBER | WEIR_MQMO_MATCH_OFFSET | WEIR_MQMO_MATCH_MSG_TOKEN,
};

typedef struct search {
    queue_handle *handle;
    const weir_get_options *options;
    int64_t after; /* the browse position, or 0 */

    /* Conditions can be tried only on loaded entries, and loading more evicts those already tried.
     * So after a load, entries before this order that are not in memory count as rejected. */
    int64_t tried_before;
} search;

/* ---- What a get wants ---- */

static int64_t criteria_of(const weir_get_options *options) {
    return (int64_t)options->grouping << 32 | (options->options & GROUP_OPTIONS);
}

static bool asks_for_id(const weir_get_options *options) {
    return !weir_id_is_zero(&options->msg_id) || !weir_id_is_zero(&options->correl_id);
}

bool takes_any_message(const queue_handle *handle, const weir_get_options *options) {
    return !(options->options & BROWSES) && criteria_of(options) == 0 && !asks_for_id(options) &&
           weir_id_is_zero(&options->group_id) && !(options->match & PLACE_MATCHES) &&
           handle->condition_count == 0 && handle->last_id_seen == INT64_MAX;
}

static bool matches_place(const weir_get_options *options, const weir_id *group_id,
                          group_position position) {
    return (weir_id_is_zero(&options->group_id) ||
            (group_id && weir_id_equal(group_id, &options->group_id))) &&
           (!(options->match & WEIR_MQMO_MATCH_MSG_SEQ_NUMBER) ||
            position_sequence(position) == options->msg_seq_number) &&
           (!(options->match & WEIR_MQMO_MATCH_OFFSET) ||
            position_offset(position) == options->offset);
}

static bool matches(const weir_get_options *options, const queue_entry *entry) {
    const group_member *member = entry->member;
    return entry_has_ids(entry, &options->msg_id, &options->correl_id) &&
           matches_place(options, member ? &member->group->id : NULL,
                         member ? member->position : GROUP_START) &&
           (!(options->match & WEIR_MQMO_MATCH_MSG_TOKEN) || entry->order == options->token);
}

static bool can_join_segments(const queue_handle *handle, const group_member *member) {
    while (member && is_visible(member->entry, handle) && has_more_segments(member->flags)) {
        member = member_next_available(member);
    }
    return member && is_visible(member->entry, handle);
}

static bool has_its_segments(const search *wanted, group_member *member) {
    int32_t options = wanted->options->options;
    if (options & WEIR_MQGMO_COMPLETE_MSG) {
        return position_offset(member->position) == 0 && can_join_segments(wanted->handle, member);
    }
    return !(options & WHOLE_MESSAGES) || member_complete_message(member);
}

/* In logical order, a group belongs to the reader that is in it. */
static bool is_resumable(const search *wanted, const group_member *member) {
    bool logical = wanted->options->options & WEIR_MQGMO_LOGICAL_ORDER;
    return wanted->handle->resumes_groups && member->position == member->group->progress &&
           (!logical || member->group->abandoned);
}

static bool may_come_first(const search *wanted, const group_member *member) {
    int32_t options = wanted->options->options;
    bool goes_in_order = wanted->handle->resumes_groups && !(options & BROWSES);
    if ((options & WEIR_MQGMO_LOGICAL_ORDER) ||
        (goes_in_order && (options & WEIR_MQGMO_ALL_MSGS_AVAILABLE))) {
        return member->position == GROUP_START;
    }
    return !goes_in_order || !(options & WHOLE_MESSAGES) || position_offset(member->position) == 0;
}

static bool suits_grouping(const search *wanted, group_member *member) {
    const weir_get_options *options = wanted->options;
    bool in_group = member && (member->flags & WEIR_MQMF_MSG_IN_GROUP);
    if (options->grouping == (in_group ? WEIR_UNGROUPED_ONLY : WEIR_GROUPED_ONLY)) {
        return false;
    }
    if (!member) {
        return true;
    }
    if (is_resumable(wanted, member)) {
        return !(options->options & WEIR_MQGMO_COMPLETE_MSG) || has_its_segments(wanted, member);
    }
    bool needs_group = in_group && (options->options & WEIR_MQGMO_ALL_MSGS_AVAILABLE);
    return may_come_first(wanted, member) && (!needs_group || group_is_complete(member->group)) &&
           has_its_segments(wanted, member);
}

/* An entry that is not loaded may still meet them. */
static bool may_meet_conditions(const search *wanted, const queue_entry *entry) {
    const queue_handle *handle = wanted->handle;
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

/* All but the conditions, and the place that the search has got to. */
static bool suits(const search *wanted, const queue_entry *entry) {
    return is_visible(entry, wanted->handle) && entry_id(entry) <= wanted->handle->last_id_seen &&
           matches(wanted->options, entry) && suits_grouping(wanted, entry->member);
}

static bool is_ahead(const search *wanted, const queue_entry *entry) {
    return entry->order > wanted->after && (entry->content || entry->order >= wanted->tried_before);
}

static bool is_wanted(const search *wanted, const queue_entry *entry) {
    return is_ahead(wanted, entry) && suits(wanted, entry) && may_meet_conditions(wanted, entry);
}

/* ---- Ways of looking ---- */

static queue_entry *look_by_id(const search *wanted, id_kind kind, const weir_id *id) {
    const queue_entry *browsed = wanted->after != 0 ? wanted->handle->browsed : NULL;
    queue_entry *entry = browsed && weir_id_equal(&browsed->by[kind].id, id)
                             ? id_index_next(browsed, kind)
                             : id_index_first(wanted->handle->queue, kind, id);
    while (entry && !is_wanted(wanted, entry)) {
        entry = id_index_next(entry, kind);
    }
    return entry;
}

/* A browse has one cursor, so it cannot go by sequence where that is not the order of delivery. */
static bool goes_by_sequence(const weir_get_options *options) {
    return options->grouping == WEIR_GROUPED_ONLY && !(options->options & BROWSES);
}

static queue_entry *look_in_group(const search *wanted, message_group *group) {
    const queue_entry *browsed = wanted->after != 0 ? wanted->handle->browsed : NULL;
    bool first_will_do = group->in_delivery_order || goes_by_sequence(wanted->options);
    bool goes_on =
        group->in_delivery_order && browsed && browsed->member && browsed->member->group == group;
    queue_entry *best = NULL;
    const group_member *member = goes_on ? browsed->member->next : group_first_unheld(group);
    for (; member && !(best && first_will_do); member = member->next) {
        if ((!best || member->entry->order < best->order) && is_wanted(wanted, member->entry)) {
            best = member->entry;
        }
    }
    return best;
}

static queue_entry *look_at_revisits(const search *wanted) {
    search_frontier *frontier = &wanted->handle->frontier;
    for (size_t i = frontier->revisit_count; i-- > 0;) {
        queue_entry *entry = frontier->revisits[i];
        if (is_wanted(wanted, entry)) {
            return entry;
        }
        if (i + 1 == frontier->revisit_count && is_ahead(wanted, entry)) {
            frontier->revisit_count--;
        }
    }
    return NULL;
}

/* `frontier` is where to note the entries that are ruled out, or NULL. */
static queue_entry *walk(const search *wanted, queue_entry *after, search_frontier *frontier) {
    queue_handle *handle = wanted->handle;
    bool browsing = wanted->options->options & MOVES_CURSOR;
    if (browsing && handle->browsed && (!after || handle->browsed->order > after->order)) {
        after = handle->browsed;
        frontier = NULL;
    }
    queue_entry *entry = after ? after->next : handle->queue->first;
    for (; entry; entry = entry->next) {
        if (!is_ahead(wanted, entry)) {
            frontier = NULL;
        } else if (suits(wanted, entry)) {
            if (may_meet_conditions(wanted, entry)) {
                break;
            }
            handle->browsed = browsing ? entry : handle->browsed;
        }
        if (frontier) {
            frontier->last = entry;
        }
    }
    return entry;
}

static queue_entry *look_along_queue(const search *wanted) {
    search_frontier *frontier = &wanted->handle->frontier;
    if (wanted->options->match & PLACE_MATCHES) {
        return walk(wanted, NULL, NULL);
    }
    if (frontier->criteria != criteria_of(wanted->options)) {
        frontier->criteria = criteria_of(wanted->options);
        frontier->last = NULL;
        frontier->revisit_count = 0;
    }
    queue_entry *revisited = look_at_revisits(wanted);
    return revisited ? revisited : walk(wanted, frontier->last, frontier);
}

static bool look_for_start(const search *wanted, queue_entry **found, weir_error *error) {
    const weir_get_options *options = wanted->options;
    local_queue *queue = wanted->handle->queue;
    if (!weir_id_is_zero(&options->group_id)) {
        message_group *group = group_find(queue, &options->group_id);
        *found = group ? look_in_group(wanted, group) : NULL;
        return true;
    }
    if (asks_for_id(options)) {
        id_kind kind = weir_id_is_zero(&options->msg_id) ? BY_CORREL_ID : BY_MSG_ID;
        if (!id_index_ensure(queue, kind, error)) {
            return false;
        }
        *found =
            look_by_id(wanted, kind, kind == BY_MSG_ID ? &options->msg_id : &options->correl_id);
    } else {
        *found = look_along_queue(wanted);
    }
    if (*found && (*found)->content && goes_by_sequence(options)) {
        *found = look_in_group(wanted, (*found)->member->group);
    }
    return true;
}

static bool fail_to_match(weir_error *error) {
    return weir_fail_reason(error, WEIR_MQRC_MATCH_OPTIONS_ERROR,
                            "the match options do not fit the next message in logical order");
}

/* A browse has not removed the group's earlier members, so it goes on from the last it saw. */
static group_member *member_at(const queue_handle *handle, const group_state *state) {
    message_group *group = group_find(handle->queue, &state->group_id);
    group_member *member = group ? group_first_unheld(group) : NULL;
    group_member *seen = handle->under_cursor ? handle->under_cursor->member : NULL;
    if (seen && seen->group == group && seen->position < state->next) {
        member = seen;
    }
    for (; member && member->position <= state->next; member = member->next) {
        if (member->position == state->next && is_visible(member->entry, handle)) {
            return member;
        }
    }
    return NULL;
}

static bool look_for_next(const search *wanted, const group_state *state, queue_entry **found,
                          weir_error *error) {
    const weir_get_options *options = wanted->options;
    if (!matches_place(options, &state->group_id, state->next)) {
        return fail_to_match(error);
    }
    if (is_inside_message(state) && (options->options & WEIR_MQGMO_COMPLETE_MSG)) {
        return weir_fail_reason(error, WEIR_MQRC_INCOMPLETE_MSG,
                                "some segments of this message have been got already");
    }
    group_member *member = member_at(wanted->handle, state);
    if (member && !wanted->handle->resumes_groups && !matches(options, member->entry)) {
        return fail_to_match(error);
    }
    bool is_ready = member && (is_inside_message(state) || has_its_segments(wanted, member));
    *found = is_ready ? member->entry : NULL;
    return true;
}

static bool look_under_cursor(const search *wanted, queue_entry **found, weir_error *error) {
    queue_entry *entry = wanted->handle->under_cursor;
    if (!entry || !is_visible(entry, wanted->handle)) {
        return weir_fail_reason(error, WEIR_MQRC_NO_MSG_UNDER_CURSOR,
                                "there is no message under the cursor");
    }
    bool joins = entry->member && (wanted->options->options & WEIR_MQGMO_COMPLETE_MSG);
    if (joins && position_offset(entry->member->position) != 0) {
        return weir_fail_reason(error, WEIR_MQRC_INVALID_MSG_UNDER_CURSOR,
                                "the cursor is not on a message's first segment");
    }
    *found = !joins || can_join_segments(wanted->handle, entry->member) ? entry : NULL;
    return true;
}

bool keeps_progress(const queue_handle *handle, const weir_get_options *options,
                    const group_state *state) {
    int32_t for_groups = WEIR_MQGMO_LOGICAL_ORDER | WEIR_MQGMO_ALL_MSGS_AVAILABLE;
    return handle->resumes_groups && state->next != 0 &&
           (options->options & (is_inside_message(state) ? GROUP_OPTIONS : for_groups));
}

/* What was complete when this handle began on it comes before anything else. */
static queue_entry *look_for_rest(const search *wanted, const group_state *state) {
    bool goes_on = !(wanted->options->options & BROWSES) &&
                   keeps_progress(wanted->handle, wanted->options, state);
    group_member *member = goes_on ? member_at(wanted->handle, state) : NULL;
    bool joins = wanted->options->options & WEIR_MQGMO_COMPLETE_MSG;
    return member && matches(wanted->options, member->entry) &&
                   may_meet_conditions(wanted, member->entry) &&
                   (!joins || has_its_segments(wanted, member))
               ? member->entry
               : NULL;
}

static bool look(const search *wanted, queue_entry **found, weir_error *error) {
    int32_t options = wanted->options->options;
    const queue_handle *handle = wanted->handle;
    const group_state *state = options & BROWSES ? &handle->browsing : &handle->getting;
    if (options & UNDER_CURSOR) {
        return look_under_cursor(wanted, found, error);
    }
    if ((options & WEIR_MQGMO_LOGICAL_ORDER) && state->next != 0) {
        return look_for_next(wanted, state, found, error);
    }
    return (*found = look_for_rest(wanted, state)) || look_for_start(wanted, found, error);
}

bool search_queue(queue_handle *handle, const weir_get_options *options, queue_entry **found,
                  weir_error *error) {
    search wanted = {
        .handle = handle,
        .options = options,
        .after = options->options & MOVES_CURSOR ? handle->base.browse_position : 0,
    };
    int64_t offers = handle->queue->offers;
    do {
        expiry_sweep(session_of(handle)->manager);
        if (!handle_check_get(handle, options->options, error) || !look(&wanted, found, error)) {
            return false;
        }
        if (!*found && wanted.tried_before != 0 && offers != handle->queue->offers) {
            handle->waiter->wake(handle->waiter); /* one may have come among those passed over */
        }
        if (!*found || (*found)->content) {
            return true;
        }
        if (handle->condition_count > 0 && !goes_by_sequence(options)) {
            wanted.tried_before = (*found)->order;
        }
    } while (cache_load(handle, *found, error));
    return false;
}
