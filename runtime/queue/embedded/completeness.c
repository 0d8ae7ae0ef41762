#include "queue/embedded/completeness.h"

#include "queue/embedded/local_queue.h"

typedef enum extent {
    OF_MESSAGE,
    OF_GROUP,
} extent;

/* With no handle, locks do not count. */
static bool reaches_end(const group_member *member, extent of, const queue_handle *handle) {
    for (; member; member = member_next_available(member)) {
        if (handle && !is_visible(member->entry, handle)) {
            return false;
        }
        if (of == OF_GROUP ? member->following == 0 : !has_more_segments(member->flags)) {
            return true;
        }
    }
    return false;
}

static group_member *first_member(message_group *group) {
    return group_available_at(group, group_first_unheld(group), GROUP_START);
}

/* While a large group is arriving or being backed out, the count answers without a walk. */
bool group_is_complete(message_group *group) {
    if (!group->completeness_known) {
        group->completeness_known = true;
        group->complete = group->shortest != 0 && group->available >= group->shortest &&
                          reaches_end(first_member(group), OF_GROUP, NULL);
    }
    return group->complete;
}

static group_member *first_segment(group_member *member) {
    message_group *group = member->group;
    group_position start = position_of(position_sequence(member->position), 0);
    return member->position == start ? member : group_available_at(group, group->members, start);
}

/* Looking ahead first makes the usual case, segments arriving in order, one step each. */
group_member *member_complete_message(group_member *member) {
    if (has_more_segments(member->flags) && !member_next_available(member)) {
        return NULL;
    }
    message_group *group = member->group;
    group_member *first = first_segment(member);
    if (first && first != group->judged_message) {
        group->judged_message = first;
        group->message_complete = reaches_end(first, OF_MESSAGE, NULL);
    }
    return first && group->message_complete ? first : NULL;
}

static bool is_locked_against(const queue_handle *handle, const message_group *group) {
    for (const queue_handle *other = handle->queue->readers; other; other = other->next_reader) {
        const group_member *locked = other->locked ? other->locked->member : NULL;
        if (other != handle && locked && locked->group == group) {
            return true;
        }
    }
    return false;
}

bool group_is_whole_for(const queue_handle *handle, message_group *group) {
    bool whole = group_is_complete(group) && (!is_locked_against(handle, group) ||
                                              reaches_end(first_member(group), OF_GROUP, handle));
    group->held_back |= !whole;
    return whole;
}

bool message_is_whole_for(const queue_handle *handle, group_member *member) {
    const group_member *first = member_complete_message(member);
    bool whole = first && (!is_locked_against(handle, member->group) ||
                           reaches_end(first, OF_MESSAGE, handle));
    member->group->held_back |= !whole;
    return whole;
}
