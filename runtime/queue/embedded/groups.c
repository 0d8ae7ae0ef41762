#include "queue/embedded/groups.h"

#include "queue/embedded/local_queue.h"
#include "queue/embedded/member_tree.h"

#include <stdlib.h>
#include <utlist.h>

enum {
    LONGEST_WALK = 16
};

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
    *group = (message_group){.id = *id};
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

group_member *group_seek(message_group *group, group_member *from, group_position position) {
    for (int steps = 0; from && from->position < position; from = from->next) {
        if (++steps == LONGEST_WALK && member_tree_ensure(group)) {
            return member_tree_seek(group, position);
        }
    }
    return from;
}

/* Two members can have one position, if a GroupId is used again. The later goes after. */
static void insert_in_order(message_group *group, group_member *member) {
    bool is_last = !group->members || group->members->prev->position <= member->position;
    group_member *after = is_last ? NULL : group_seek(group, group->members, member->position + 1);
    DL_PREPEND_ELEM(group->members, after, member);
    member_tree_add(member);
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
    member_tree_remove(member);
    DL_DELETE(group->members, member);
    free(member);
    entry->member = NULL;
    group_tidy(entry->queue, group);
}

void group_note_availability(group_member *member, bool available) {
    message_group *group = member->group;
    group->available += available ? 1 : -1;
    group->completeness_known = false;
    group->judged_message = NULL;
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

group_member *group_available_at(message_group *group, group_member *from,
                                 group_position position) {
    group_member *member = group_seek(group, from, position);
    for (; member && member->position == position; member = member->next) {
        if (member->entry->state == ENTRY_AVAILABLE) {
            return member;
        }
    }
    return NULL;
}

group_member *member_next_available(const group_member *member) {
    return member->following != 0
               ? group_available_at(member->group, member->next, member->following)
               : NULL;
}

group_member *group_resumption(message_group *group) {
    group_member *member =
        group->progress != 0 ? group_seek(group, group->members, group->progress) : NULL;
    for (; member && member->position == group->progress; member = member->next) {
        if (member->entry->state == ENTRY_AVAILABLE || member->entry->state == ENTRY_HELD) {
            return member;
        }
    }
    return NULL;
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
        member_tree_free(group);
        free(group);
        group = next;
    }
}
