#include "queue/embedded/logical_order.h"

int unfinished_reason(const group_state *state) {
    if (state->next == 0) {
        return 0;
    }
    return is_inside_message(state) ? WEIR_MQRC_INCOMPLETE_MSG : WEIR_MQRC_INCOMPLETE_GROUP;
}

group_state state_after(const weir_descriptor *descriptor, size_t length, bool logical,
                        bool syncpoint) {
    group_position position = position_of(descriptor->msg_seq_number, descriptor->offset);
    return (group_state){
        .group_id = descriptor->group_id,
        .next = position_after(position, descriptor->msg_flags, length),
        .in_group = descriptor->msg_flags & WEIR_MQMF_MSG_IN_GROUP,
        .logical = logical,
        .syncpoint = syncpoint,
        .persistent = descriptor->persistence == WEIR_MQPER_PERSISTENT,
    };
}

int departure_warning(const group_state *state, const weir_descriptor *descriptor, bool syncpoint) {
    if (state->next == 0 || !state->logical) {
        return 0;
    }
    if (!weir_id_equal(&descriptor->group_id, &state->group_id) ||
        position_of(descriptor->msg_seq_number, descriptor->offset) != state->next) {
        return unfinished_reason(state);
    }
    return syncpoint != state->syncpoint ? WEIR_MQRC_INCONSISTENT_UOW : 0;
}

static bool changes_persistence(const group_state *state, const weir_descriptor *descriptor) {
    return (descriptor->persistence == WEIR_MQPER_PERSISTENT) != state->persistent;
}

int put_departure_warning(const group_state *state, const weir_descriptor *descriptor,
                          bool syncpoint) {
    int warning = departure_warning(state, descriptor, syncpoint);
    bool is_mixed = state->next != 0 && state->logical && changes_persistence(state, descriptor);
    return warning == 0 && is_mixed ? WEIR_MQRC_INCONSISTENT_PERSISTENCE : warning;
}

bool check_same_syncpoint(const group_state *state, bool syncpoint, weir_error *error) {
    return syncpoint == state->syncpoint ||
           weir_fail_reason(error, WEIR_MQRC_INCONSISTENT_UOW,
                            "a group's messages must all be under syncpoint, or none");
}

static bool check_continues(const group_state *state, bool syncpoint,
                            const weir_descriptor *descriptor, weir_error *error) {
    bool in_group = descriptor->msg_flags & WEIR_MQMF_MSG_IN_GROUP;
    bool is_segment = descriptor->msg_flags & WEIR_MQMF_SEGMENT;
    if (in_group != state->in_group || (is_inside_message(state) && !is_segment)) {
        return weir_fail_reason(error, unfinished_reason(state),
                                "the %s before this message has not been ended",
                                is_inside_message(state) ? "segmented message" : "group");
    }
    if (changes_persistence(state, descriptor)) {
        return weir_fail_reason(error, WEIR_MQRC_INCONSISTENT_PERSISTENCE,
                                "a group's messages must all be persistent, or none");
    }
    return check_same_syncpoint(state, syncpoint, error);
}

bool place_in_logical_order(const group_state *state, bool syncpoint, weir_descriptor *descriptor,
                            weir_error *error) {
    bool continues = state->next != 0;
    if (continues && !check_continues(state, syncpoint, descriptor, error)) {
        return false;
    }
    group_position position = continues ? state->next : GROUP_START;
    descriptor->group_id = continues ? state->group_id : (weir_id){{0}};
    descriptor->msg_seq_number = position_sequence(position);
    descriptor->offset = position_offset(position);
    return true;
}
