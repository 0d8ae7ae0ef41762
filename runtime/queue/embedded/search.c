#include "queue/embedded/search.h"

#include "queue/embedded/cache.h"
#include "queue/embedded/expiry.h"
#include "queue/embedded/folds.h"
#include "queue/embedded/glance.h"
#include "queue/embedded/handle.h"
#include "queue/embedded/id_index.h"
#include "queue/embedded/options.h"
#include "queue/embedded/selection.h"
#include "queue/embedded/signposts.h"

/* A search for a message to begin with. It follows an id's index if it can, and else the queue. */
typedef struct search {
    queue_handle *handle;
    const weir_get_options *options;
    id_kind index; /* ID_KINDS for none */
    search_frontier *frontier;
} search;

static bool is_wanted(const search *wanted, const queue_entry *entry) {
    return suits(wanted->handle, wanted->options, entry) &&
           may_meet_conditions(wanted->handle, entry);
}

static queue_entry *next_candidate(const search *wanted, queue_entry *entry) {
    return wanted->index == ID_KINDS ? entry->next : id_index_next(entry, wanted->index);
}

static queue_entry *first_past_frontier(const search *wanted) {
    const search_frontier *frontier = wanted->frontier;
    queue_entry *last = frontier->last;
    if (wanted->index == ID_KINDS) {
        return last ? last->next : wanted->handle->queue->first;
    }
    const weir_id *id = &frontier->criteria.ids[wanted->index];
    if (last && last->state != ENTRY_CANCELLED &&
        weir_id_equal(id_of_kind(last, wanted->index), id)) {
        return next_candidate(wanted, last);
    }
    queue_entry *entry = id_index_first(wanted->handle->queue, wanted->index, id);
    while (entry && last && entry->order <= last->order) {
        entry = next_candidate(wanted, entry);
    }
    return entry;
}

/* It stops at a fold. */
static queue_entry *advance(const search *wanted) {
    search_frontier *frontier = wanted->frontier;
    queue_entry *entry = NULL;
    while ((entry = frontier_first_revisit(frontier))) {
        if (is_wanted(wanted, entry)) {
            return entry;
        }
        frontier_dismiss_revisit(frontier);
    }
    for (entry = first_past_frontier(wanted); entry; entry = next_candidate(wanted, entry)) {
        if (entry->state == ENTRY_FOLD) {
            break;
        }
        if (frontier->criteria.token != 0 && entry->order > frontier->criteria.token) {
            return NULL;
        }
        if (entry->order > frontier->after && is_wanted(wanted, entry)) {
            break;
        }
        frontier->last = entry;
    }
    return entry;
}

/* What a search by token most often wants is the message that has just been browsed. */
static queue_entry *entry_to_skip(const queue_handle *handle, int64_t after, int64_t token) {
    if (token > after) {
        const queue_entry *browsed = handle->under_cursor;
        return browsed && browsed->order == token ? browsed->prev
                                                  : signposts_seek(handle->queue, token - 1);
    }
    if (after == 0) {
        return NULL;
    }
    return handle->browsed ? handle->browsed : signposts_seek(handle->queue, after);
}

static frontier_kind frontier_for(const weir_get_options *options, int64_t after,
                                  bool is_selective) {
    if (after != 0) {
        return FRONTIER_OF_CURSOR;
    }
    if (is_selective) {
        return FRONTIER_OF_MATCHES;
    }
    return options->options & BROWSES ? FRONTIER_OF_BROWSE_FIRST : FRONTIER_OF_GETS;
}

static search begin_search(queue_handle *handle, const weir_get_options *options) {
    search_criteria criteria = criteria_of(handle, options);
    int64_t after = options->options & MOVES_CURSOR ? handle->base.browse_position : 0;
    id_kind index = 0;
    while (index < ID_KINDS && weir_id_is_zero(&criteria.ids[index])) {
        index++;
    }
    bool is_selective = index != ID_KINDS || criteria.position != 0 || criteria.token != 0;
    search_frontier *frontier = &handle->frontiers[frontier_for(options, after, is_selective)];
    frontier_aim(frontier, &criteria, after);
    if (options->sees_hidden) {
        frontier_reset(frontier); /* such entries come and go unannounced */
    }

    queue_entry *skipped = entry_to_skip(handle, after, criteria.token);
    if (skipped && (!frontier->last || frontier->last->order < skipped->order)) {
        frontier->last = skipped;
    }
    return (search){.handle = handle, .options = options, .index = index, .frontier = frontier};
}

static queue_entry *lowest_in_sequence(const search *wanted, message_group *group) {
    for (const group_member *member = group_first_unheld(group); member; member = member->next) {
        if (suits(wanted->handle, wanted->options, member->entry) &&
            meets_conditions_now(wanted->handle, member->entry)) {
            return member->entry;
        }
    }
    return NULL;
}

static bool ensure_index(const search *wanted, weir_error *error) {
    local_queue *queue = wanted->handle->queue;
    if (wanted->index == ID_KINDS || queue->indexes[wanted->index].buckets) {
        return true;
    }
    embedded_manager *manager = session_of(wanted->handle)->manager;
    return (wanted->index == BY_GROUP_ID || unfold_all(manager, queue, error)) &&
           id_index_build(queue, wanted->index, error);
}

static bool look_for_start(queue_handle *handle, const weir_get_options *options,
                           queue_entry **found, weir_error *error) {
    search wanted = begin_search(handle, options);
    if (!ensure_index(&wanted, error)) {
        return false;
    }
    while ((*found = advance(&wanted)) && (*found)->state == ENTRY_FOLD) {
        if (!unfold(session_of(handle)->manager, found, error)) {
            return false;
        }
    }

    /* A browse has one cursor, so it cannot go by sequence, against the order of delivery. */
    bool by_sequence = options->grouping == WEIR_GROUPED_ONLY && !(options->options & BROWSES);
    if (*found && by_sequence && ((*found)->content || handle->condition_count == 0)) {
        *found = lowest_in_sequence(&wanted, (*found)->member->group);
    }
    return true;
}

static bool fail_to_match(weir_error *error) {
    return weir_fail_reason(error, WEIR_MQRC_MATCH_OPTIONS_ERROR,
                            "the match options do not fit the next message in logical order");
}

static group_member *member_at(const queue_handle *handle, const group_state *state) {
    message_group *group = group_find(handle->queue, &state->group_id);
    group_member *member = group ? group_seek(group, group_first_unheld(group), state->next) : NULL;
    for (; member && member->position == state->next; member = member->next) {
        if (is_visible(member->entry, handle)) {
            return member;
        }
    }
    return NULL;
}

static bool look_for_next(const queue_handle *handle, const weir_get_options *options,
                          const group_state *state, queue_entry **found, weir_error *error) {
    if (!matches_place(options, &state->group_id, state->next)) {
        return fail_to_match(error);
    }
    if (is_inside_message(state) && (options->options & WEIR_MQGMO_COMPLETE_MSG)) {
        return weir_fail_reason(error, WEIR_MQRC_INCOMPLETE_MSG,
                                "some segments of this message have been got already");
    }
    group_member *member = member_at(handle, state);
    if (member && !handle->resumes_groups && !matches(options, member->entry)) {
        return fail_to_match(error);
    }
    bool is_ready =
        member && (is_inside_message(state) || has_its_segments(handle, options->options, member));
    *found = is_ready ? member->entry : NULL;
    return true;
}

static bool look_under_cursor(const queue_handle *handle, int32_t options, queue_entry **found,
                              weir_error *error) {
    queue_entry *entry = handle->under_cursor;
    if (!entry || !is_visible(entry, handle)) {
        return weir_fail_reason(error, WEIR_MQRC_NO_MSG_UNDER_CURSOR,
                                "there is no message under the cursor");
    }
    bool joins = entry->member && (options & WEIR_MQGMO_COMPLETE_MSG);
    if (joins && position_offset(entry->member->position) != 0) {
        return weir_fail_reason(error, WEIR_MQRC_INVALID_MSG_UNDER_CURSOR,
                                "the cursor is not on a message's first segment");
    }
    *found = !joins || has_its_segments(handle, options, entry->member) ? entry : NULL;
    return true;
}

/* What was complete when this handle began on it comes before anything else. */
static queue_entry *look_for_rest(const queue_handle *handle, const weir_get_options *options) {
    bool goes_on =
        !(options->options & BROWSES) && keeps_progress(handle, options, &handle->getting);
    group_member *member = goes_on ? member_at(handle, &handle->getting) : NULL;
    bool is_ready = member && matches(options, member->entry) &&
                    has_its_segments(handle, options->options & WEIR_MQGMO_COMPLETE_MSG, member) &&
                    meets_conditions_now(handle, member->entry);
    return is_ready ? member->entry : NULL;
}

static bool look(queue_handle *handle, const weir_get_options *options, queue_entry **found,
                 weir_error *error) {
    const group_state *state = options->options & BROWSES ? &handle->browsing : &handle->getting;
    if (options->options & UNDER_CURSOR) {
        return look_under_cursor(handle, options->options, found, error);
    }
    if ((options->options & WEIR_MQGMO_LOGICAL_ORDER) && state->next != 0) {
        return look_for_next(handle, options, state, found, error);
    }
    return (*found = look_for_rest(handle, options)) ||
           look_for_start(handle, options, found, error);
}

bool search_queue(queue_handle *handle, const weir_get_options *options, queue_entry **found,
                  weir_error *error) {
    do {
        expiry_sweep(session_of(handle)->manager);
        if (!handle_check_get(handle, options->options, error) ||
            !look(handle, options, found, error)) {
            return false;
        }
        if (!*found || (*found)->content || is_glance(handle, options)) {
            return true;
        }
    } while (cache_load(handle, *found, error));
    return false;
}
