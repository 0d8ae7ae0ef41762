#include "queue/embedded/local_queue.h"

#include "queue/embedded/completeness.h"
#include "queue/embedded/id_index.h"
#include "queue/embedded/signposts.h"

#include <stdlib.h>
#include <utlist.h>

enum {
    READING = INPUT_OPTIONS | WEIR_MQOO_BROWSE
};

static bool id_matches(const weir_id *actual, const weir_id *wanted) {
    return weir_id_is_zero(wanted) || weir_id_equal(actual, wanted);
}

bool entry_has_ids(const queue_entry *entry, const weir_id *msg_id, const weir_id *correl_id) {
    return id_matches(&entry->by[BY_MSG_ID].id, msg_id) &&
           id_matches(&entry->by[BY_CORREL_ID].id, correl_id);
}

void queue_splice_in(queue_entry *before, queue_entry *entry) {
    queue_entry **link = before ? &before->next : &entry->queue->first;
    entry->prev = before;
    entry->next = *link;
    *link = entry;
    if (entry->next) {
        entry->next->prev = entry;
    }
}

void queue_cut_out(const queue_entry *entry) {
    local_queue *queue = entry->queue;
    queue_entry *before = entry->prev;
    int rank = entry_rank(entry);
    if (queue->last_of_rank[rank] == entry) {
        queue->last_of_rank[rank] = before && entry_rank(before) == rank ? before : NULL;
    }
    *(before ? &before->next : &queue->first) = entry->next;
    if (entry->next) {
        entry->next->prev = before;
    }
}

static void link_entry(local_queue *queue, queue_entry *entry) {
    queue_entry *before = NULL;
    for (int rank = entry_rank(entry); rank >= 0 && !before; rank--) {
        before = queue->last_of_rank[rank];
    }
    queue_splice_in(before, entry);
    queue->last_of_rank[entry_rank(entry)] = entry;
}

queue_entry *queue_add(local_queue *queue, int64_t id, const weir_descriptor *descriptor) {
    queue_entry *entry = malloc(sizeof *entry);
    if (!entry) {
        return NULL;
    }
    bool is_fifo = queue->definition.delivery_sequence == WEIR_MQMDS_FIFO;
    *entry = (queue_entry){
        .queue = queue,
        .order = entry_order(is_fifo ? 0 : descriptor->priority, id),
        .deadline = WEIR_FOREVER,
        .by[BY_MSG_ID].id = descriptor->msg_id,
        .by[BY_CORREL_ID].id = descriptor->correl_id,
        .state = ENTRY_UNCOMMITTED,
        .persistent = descriptor->persistence == WEIR_MQPER_PERSISTENT,
        .reports_expiry = descriptor->report & WEIR_MQRO_EXPIRATION,
        .is_request = descriptor->msg_type == WEIR_MQMT_REQUEST,
    };
    if (!group_join(queue, entry, descriptor)) {
        free(entry);
        return NULL;
    }
    link_entry(queue, entry);
    signposts_add(entry);
    queue->count++;
    queue->uncommitted++;
    id_indexes_add(entry);
    return entry;
}

static void step_back_from(queue_handle *handle, const queue_entry *entry) {
    for (frontier_kind kind = 0; kind < FRONTIER_KINDS; kind++) {
        if (handle->frontiers[kind].last == entry) {
            handle->frontiers[kind].last = entry->prev;
        }
    }
    if (handle->browsed == entry) {
        handle->browsed = entry->prev;
    }
    if (handle->under_cursor == entry) {
        handle->under_cursor = NULL;
    }
    if (handle->locked == entry) {
        handle->locked = NULL;
    }
}

/* Where a GroupId is used again, the member that takes this one's place may complete the group. */
static group_member *understudy_of(const queue_entry *entry) {
    const group_member *member = entry->member;
    return member && member->group->held_back && entry->state == ENTRY_AVAILABLE
               ? group_available_at(member->group, member->next, member->position)
               : NULL;
}

static void leave_state(queue_entry *entry) {
    entry->queue->held -= entry->state == ENTRY_HELD || entry->state == ENTRY_CANCELLED;
    entry->queue->uncommitted -= entry->state == ENTRY_UNCOMMITTED;
}

void queue_unlink(queue_entry *entry) {
    local_queue *queue = entry->queue;
    const group_member *understudy = understudy_of(entry);
    for (queue_handle *handle = queue->readers; handle; handle = handle->next_reader) {
        step_back_from(handle, entry);
    }
    signposts_remove(entry);
    id_indexes_remove(entry);
    if (entry->member) {
        group_leave(entry);
    }
    queue_cut_out(entry);
    queue->count--;
    leave_state(entry);
    queue_wake_putters(queue);
    if (understudy) {
        queue_announce(understudy->entry);
    }
}

/* Only the first of each priority can be the oldest. */
int64_t queue_oldest_age(const local_queue *queue, int64_t now) {
    int64_t oldest = now;
    for (const queue_entry *first = queue->first; first;
         first = queue->last_of_rank[entry_rank(first)]->next) {
        oldest = first->arrival < oldest ? first->arrival : oldest;
    }
    return now - oldest;
}

void queue_hold(queue_entry *entry) {
    const group_member *understudy = understudy_of(entry);
    entry->state = ENTRY_HELD;
    entry->queue->held++;
    if (entry->member) {
        group_note_availability(entry->member, false);
    }
    queue_wake_putters(entry->queue);
    if (understudy) {
        queue_announce(understudy->entry);
    }
}

void queue_cancel(queue_entry *entry) {
    id_indexes_remove(entry);
    leave_state(entry);
    entry->state = ENTRY_CANCELLED;
    entry->queue->held++;
    queue_wake_putters(entry->queue);
}

void queue_reinstate(queue_entry *entry) {
    leave_state(entry);
    entry->state = ENTRY_UNCOMMITTED;
    entry->queue->uncommitted++;
    id_indexes_add(entry);
}

static void revisit(queue_entry *entry) {
    for (queue_handle *handle = entry->queue->readers; handle; handle = handle->next_reader) {
        for (frontier_kind kind = 0; kind < FRONTIER_KINDS; kind++) {
            frontier_revisit(&handle->frontiers[kind], entry, entry->queue->count);
        }
    }
}

/* A member can complete its group or its logical message, and so make the others wanted too. */
static void revisit_companions(group_member *member) {
    message_group *group = member->group;
    int32_t sequence = position_sequence(member->position);
    if (group_is_complete(group)) {
        group->held_back = false;
        for (member = group->members; member; member = member->next) {
            revisit(member->entry);
        }
    } else if ((member->flags & WEIR_MQMF_SEGMENT) && member_complete_message(member)) {
        member = group_seek(group, group->members, position_of(sequence, 0));
        for (; member && position_sequence(member->position) == sequence; member = member->next) {
            revisit(member->entry);
        }
    }
}

static void wake_getter(queue_handle *handle) {
    handle->awaited.asleep = false;
    handle->waiter->wake(handle->waiter);
}

/* Of the getters that would take any message, one is enough. */
void queue_announce(queue_entry *entry) {
    bool taker_woken = false;
    revisit(entry);
    if (entry->member && entry->member->group->held_back) {
        revisit_companions(entry->member);
    }
    for (queue_handle *handle = entry->queue->readers; handle; handle = handle->next_reader) {
        const awaited_message *awaited = &handle->awaited;
        if (awaited->asleep && !(awaited->takes_any && taker_woken) &&
            (entry->member || entry_has_ids(entry, &awaited->msg_id, &awaited->correl_id))) {
            taker_woken |= awaited->takes_any;
            wake_getter(handle);
        }
    }
}

void queue_announce_progress(message_group *group) {
    const group_member *member = group_resumption(group);
    if (member && member->entry->state == ENTRY_AVAILABLE) {
        queue_announce(member->entry);
    }
}

void queue_set_getting(queue_handle *handle, const group_state *state) {
    const group_state *before = &handle->getting;
    bool leaves = handle->resumes_groups && before->next != 0 &&
                  (state->next == 0 || !weir_id_equal(&state->group_id, &before->group_id));
    message_group *left = leaves ? group_find(handle->queue, &before->group_id) : NULL;
    handle->getting = *state;
    if (left) {
        queue_announce_progress(left);
    }
}

void queue_offer(queue_entry *entry) {
    leave_state(entry);
    entry->state = ENTRY_AVAILABLE;
    if (entry->member) {
        group_note_availability(entry->member, true);
    }
    if (entry->hiding == NOT_HIDDEN) {
        queue_announce(entry);
    }
}

void queue_lock(queue_handle *handle, queue_entry *entry) {
    queue_entry *unlocked = handle->locked;
    handle->locked = entry;
    if (unlocked && unlocked != entry) {
        unlocked->locked = false;
        if (unlocked->state == ENTRY_AVAILABLE) {
            queue_announce(unlocked);
        }
    }
    if (entry) {
        entry->locked = true;
    }
}

void queue_wake_getters(local_queue *queue) {
    for (queue_handle *handle = queue->readers; handle; handle = handle->next_reader) {
        if (handle->awaited.asleep) {
            wake_getter(handle);
        }
    }
}

bool queue_has_sleeping_getter(const local_queue *queue) {
    const queue_handle *handle = queue->readers;
    while (handle && !handle->awaited.asleep) {
        handle = handle->next_reader;
    }
    return handle != NULL;
}

void queue_await_room(queue_handle *handle) {
    handle->queue->writers_awaiting_room += !handle->awaiting_room;
    handle->awaiting_room = true;
}

void queue_wake_putters(local_queue *queue) {
    if (queue->writers_awaiting_room == 0 || queue_depth(queue) >= queue->definition.max_depth) {
        return;
    }
    for (queue_handle *handle = queue->writers; handle; handle = handle->next_writer) {
        if (handle->awaiting_room) {
            handle->awaiting_room = false;
            handle->waiter->wake(handle->waiter);
        }
    }
    queue->writers_awaiting_room = 0;
}

void queue_attach(queue_handle *handle) {
    if (handle->options & READING) {
        DL_APPEND2(handle->queue->readers, handle, prev_reader, next_reader);
    }
    if (handle->options & WEIR_MQOO_OUTPUT) {
        DL_APPEND2(handle->queue->writers, handle, prev_writer, next_writer);
    }
}

void queue_detach(queue_handle *handle) {
    if (handle->options & READING) {
        DL_DELETE2(handle->queue->readers, handle, prev_reader, next_reader);
    }
    for (frontier_kind kind = 0; kind < FRONTIER_KINDS; kind++) {
        frontier_reset(&handle->frontiers[kind]);
    }
    if (handle->options & WEIR_MQOO_OUTPUT) {
        DL_DELETE2(handle->queue->writers, handle, prev_writer, next_writer);
        handle->queue->writers_awaiting_room -= handle->awaiting_room;
    }
}
