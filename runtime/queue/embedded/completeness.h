/* Whether all of a group, or of a message in segments, is on its queue. Only available entries
 * count, and of two at one position, the earlier. Everything here needs the manager's lock. */
#ifndef WEIR_EMBEDDED_COMPLETENESS_H
#define WEIR_EMBEDDED_COMPLETENESS_H

#include "queue/embedded/groups.h"

bool group_is_complete(message_group *group);

/* The first segment of the member's logical message if all of it is there, and else NULL. */
group_member *member_complete_message(group_member *member);

/* Whether it is complete, and no other handle has locked a part. If not, the group is noted as held
 * back, so that searches are told when that changes. */
bool group_is_whole_for(const queue_handle *handle, message_group *group);
bool message_is_whole_for(const queue_handle *handle, group_member *member);

#endif
