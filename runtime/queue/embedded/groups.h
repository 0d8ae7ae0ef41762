/* A queue's messages by GroupId, each group in logical order: by sequence number and then offset.
 * Everything here needs the manager's lock. */
#ifndef WEIR_EMBEDDED_GROUPS_H
#define WEIR_EMBEDDED_GROUPS_H

#include "queue/embedded/entry.h"

#include <uthash.h>

/* A place in a group as one number, which rises in logical order and is never 0. */
typedef int64_t group_position;

#define GROUP_START ((group_position)1 << 32)

static inline group_position position_of(int32_t sequence, int32_t offset) {
    return (group_position)sequence * GROUP_START + offset;
}

static inline int32_t position_sequence(group_position position) {
    return (int32_t)(position / GROUP_START);
}

static inline int32_t position_offset(group_position position) {
    return (int32_t)(position % GROUP_START);
}

static inline bool has_more_segments(int32_t flags) {
    return (flags & WEIR_MQMF_SEGMENT) && !(flags & WEIR_MQMF_LAST_SEGMENT);
}

/* What must follow a message of that length, or 0 if it ends its group or is in none. */
group_position position_after(group_position position, int32_t flags, size_t length);

typedef struct group_member {
    queue_entry *entry;
    struct message_group *group;
    group_position position;
    group_position following;
    int32_t flags;
    struct group_member *prev, *next; /* a utlist: the first's `prev` is the last */
    index_links links;
} group_member;

typedef struct message_group {
    weir_id id;
    group_member *members;
    group_member *first_unheld; /* a hint: none before it is available */
    int64_t available;
    int32_t shortest;        /* the lowest sequence number that has ended it, or 0 */
    group_position progress; /* how far a reader that resumes groups has got, or 0 */
    void *tree;              /* see member_tree.h */

    /* Answers that hold until a member's availability changes; see completeness.h. */
    const group_member *judged_message; /* a first segment, or NULL */
    bool message_complete;
    bool completeness_known;
    bool complete;

    bool held_back; /* a search has passed over a member for want of others */
    UT_hash_handle hh;
} message_group;

message_group *group_find(const local_queue *queue, const weir_id *id);

/* NULL if memory ran out. */
message_group *group_find_or_add(local_queue *queue, const weir_id *id);

/* Frees the group if it has no members and no progress. */
void group_tidy(local_queue *queue, message_group *group);

/* For an entry that is not yet in its queue. A segment's OriginalLength is its length. */
bool group_join(local_queue *queue, queue_entry *entry, const weir_descriptor *descriptor);
void group_leave(queue_entry *entry);

/* Call when a member's entry has become available, or has stopped being. */
void group_note_availability(group_member *member, bool available);

/* Where a search through the members may start. */
group_member *group_first_unheld(message_group *group);

/* The first member at or after the position, and the first available one at it. `from` is where to
 * start, and may be NULL; none before it may be available and at the position. */
group_member *group_seek(message_group *group, group_member *from, group_position position);
group_member *group_available_at(message_group *group, group_member *from, group_position position);

/* The available member at `member->following`, or NULL. */
group_member *member_next_available(const group_member *member);

/* The member that a reader who resumes the group goes on with, or is holding; or NULL. */
group_member *group_resumption(message_group *group);

void groups_free(local_queue *queue);

#endif
