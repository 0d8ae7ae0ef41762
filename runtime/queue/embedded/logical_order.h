/* Where a handle is within a group or a segmented message. It has one such state for each of put,
 * get and browse. Everything here needs the manager's lock. */
#ifndef WEIR_EMBEDDED_LOGICAL_ORDER_H
#define WEIR_EMBEDDED_LOGICAL_ORDER_H

#include "queue/embedded/groups.h"

typedef struct group_state {
    weir_id group_id;
    group_position next; /* 0 if nothing is unfinished */
    bool in_group;
    bool logical; /* how the latest call was made */
    bool syncpoint;
    bool persistent;
} group_state;

static inline bool is_inside_message(const group_state *state) {
    return state->next != 0 && position_offset(state->next) != 0;
}

/* 2242 or 2241 if the state is in the middle of something, and else 0. */
int unfinished_reason(const group_state *state);

/* The state after a message of that length, which must have been completed as for a put. */
group_state state_after(const weir_descriptor *descriptor, size_t length, bool logical,
                        bool syncpoint);

/* For a call that is not in logical order: the warning, if it breaks off one that was, or 0. */
int departure_warning(const group_state *state, const weir_descriptor *descriptor, bool syncpoint);
int put_departure_warning(const group_state *state, const weir_descriptor *descriptor,
                          bool syncpoint);

bool check_same_syncpoint(const group_state *state, bool syncpoint, weir_error *error);

/* For a put in logical order: checks that the message may come next, and gives it its place. */
bool place_in_logical_order(const group_state *state, bool syncpoint, weir_descriptor *descriptor,
                            weir_error *error);

#endif
