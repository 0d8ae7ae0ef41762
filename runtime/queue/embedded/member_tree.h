/* Finds a position in a large group in logarithmic time. A group gets its tree when a walk along
 * its members first proves long, so small and orderly ones do not pay for it. */
#ifndef WEIR_EMBEDDED_MEMBER_TREE_H
#define WEIR_EMBEDDED_MEMBER_TREE_H

#include "queue/embedded/groups.h"

/* False if memory ran out. */
bool member_tree_ensure(message_group *group);

/* The first member at or after the position, or NULL. */
group_member *member_tree_seek(const message_group *group, group_position position);

/* These do nothing if the group has no tree. If memory runs out, it loses the one it has. */
void member_tree_add(group_member *member);
void member_tree_remove(const group_member *member);
void member_tree_free(message_group *group);

#endif
