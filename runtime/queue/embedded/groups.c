#include "queue/embedded/groups.h"

#include "queue/embedded/local_queue.h"

#include <stdlib.h>
#include <utlist.h>

group_position position_after(group_position position, int32_t flags, size_t length) {
    if (has_more_segments(flags)) {
        return position + (group_position)length;
    }
    bool has_more = (flags & WEIR_MQMF_MSG_IN_GROUP) && !(flags & WEIR_MQMF_LAST_MSG_IN_GROUP);
    return has_more ? position_of(position_sequence(position) + 1, 0) : 0;
}

message_group *group_find(const local_queue *queue, const weir_id *id) {
    message_group *group = NULL;
    HASH_FIND(hh, queue->groups, id, sizeof *id, group);
    return group;
}

message_group *group_find_or_add(local_queue *queue, const weir_id *id) {
    message_group *group = group_find(queue, id);
    if (group || !(group = malloc(sizeof *group))) {
        return group;
    }
    *group = (message_group){.id = *id, .in_delivery_order = true};
    HASH_ADD(hh, queue->groups, id, sizeof *id, group);
    if (!group->hh.tbl) {
        free(group);
        return NULL;
    }
    return group;
}

void group_tidy(local_queue *queue, message_group *group) {
    if (!group->members && group->progress == 0) {
        HASH_DEL(queue->groups, group);
        free(group);
    }
}

/* Members mostly come in order, or else in reverse, and either costs one step. */
static void insert_in_order(message_group *group, group_member *member) {
    group_member *before = group->members ? group->members->prev : NULL;
    if (before && group->members->position > member->position) {
        before = NULL;
    }
    while (before && before->position > member->position) {
        before = before->prev;
    }
    DL_APPEND_ELEM(group->members, before, member);
    int64_t order = member->entry->order;
    group->in_delivery_order &= (!before || before->entry->order < order) &&
                                (!member->next || member->next->entry->order > order);
}

bool group_join(local_queue *queue, queue_entry *entry, const weir_descriptor *descriptor) {
    if (weir_id_is_zero(&descriptor->group_id)) {
        return true;
    }
    group_member *member = malloc(sizeof *member);
    message_group *group = member ? group_find_or_add(queue, &descriptor->group_id) : NULL;
    if (!group) {
        free(member);
        return false;
    }
    group_position position = position_of(descriptor->msg_seq_number, descriptor->offset);
    size_t length = descriptor->original_length > 0 ? (size_t)descriptor->original_length : 0;
    *member = (group_member){
        .entry = entry,
        .group = group,
        .position = position,
        .following = position_after(position, descriptor->msg_flags, length),
        .flags = descriptor->msg_flags,
    };
    if (member->following == 0 &&
        (group->shortest == 0 || group->shortest > descriptor->msg_seq_number)) {
        group->shortest = descriptor->msg_seq_number;
    }
    insert_in_order(group, member);
    entry->member = member;
    return true;
}

void group_leave(queue_entry *entry) {
    group_member *member = entry->member;
    message_group *group = member->group;
    if (entry->state == ENTRY_AVAILABLE) {
        group_note_availability(member, false);
    }
    if (group->first_unheld == member) {
        group->first_unheld = member->next;
    }
    DL_DELETE(group->members, member);
    free(member);
    entry->member = NULL;
    group_tidy(entry->queue, group);
}

void group_note_availability(group_member *member, bool available) {
    message_group *group = member->group;
    group->available += available ? 1 : -1;
    group->completeness_known = false;
    if (available && group->first_unheld && group->first_unheld->position >= member->position) {
        group->first_unheld = NULL;
    }
}

group_member *group_first_unheld(message_group *group) {
    group_member *member = group->first_unheld ? group->first_unheld : group->members;
    while (member && member->next && member->entry->state == ENTRY_HELD) {
        member = member->next;
    }
    return group->first_unheld = member;
}

static bool is_available(const group_member *member) {
    return member->entry->state == ENTRY_AVAILABLE;
}

/* Two members can have one position, if a GroupId is used again. */
static group_member *available_at(group_member *from, group_position position) {
    for (; from && from->position <= position; from = from->next) {
        if (from->position == position && is_available(from)) {
            return from;
        }
    }
    return NULL;
}

group_member *member_next_available(const group_member *member) {
    return member->following != 0 ? available_at(member->next, member->following) : NULL;
}

static bool work_out_completeness(message_group *group) {
    const group_member *member = available_at(group->members, GROUP_START);
    while (member && member->following != 0) {
        member = member_next_available(member);
    }
    return member != NULL;
}

/* While a large group is arriving or being backed out, the count answers without a walk. */
bool group_is_complete(message_group *group) {
    if (!group->completeness_known) {
        group->completeness_known = true;
        group->complete = group->shortest != 0 && group->available >= group->shortest &&
                          work_out_completeness(group);
    }
    return group->complete;
}

static group_member *first_segment(group_member *member) {
    group_position start = position_of(position_sequence(member->position), 0);
    if (member->position == start) {
        return member;
    }
    while (member != member->group->members && member->prev->position >= start) {
        member = member->prev;
    }
    return available_at(member, start);
}

static bool reaches_last_segment(const group_member *member) {
    while (member && has_more_segments(member->flags)) {
        member = member_next_available(member);
    }
    return member != NULL;
}

/* Looking ahead first makes the usual case, segments arriving in order, one step each. */
group_member *member_complete_message(group_member *member) {
    if (!reaches_last_segment(member)) {
        return NULL;
    }
    group_member *first = first_segment(member);
    return first == member || (first && reaches_last_segment(first)) ? first : NULL;
}

void groups_free(local_queue *queue) {
    message_group *group = queue->groups;
    HASH_CLEAR(hh, queue->groups);
    while (group) {
        message_group *next = group->hh.next;
        for (group_member *member = group->members, *after = NULL; member; member = after) {
            after = member->next;
            free(member);
        }
        free(group);
        group = next;
    }
}
