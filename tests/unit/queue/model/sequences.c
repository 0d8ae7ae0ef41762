/* What follows what, in a group or a logical message. */
#include "model.h"

bool has_flag(const weir_descriptor *descriptor, int32_t flag) {
    return (descriptor->msg_flags & flag) != 0;
}

bool is_open(const model_sequence *sequence) {
    return sequence->in_group || sequence->in_message;
}

bool is_next_in(const model_sequence *sequence, const weir_descriptor *descriptor) {
    return weir_id_equal(&descriptor->group_id, &sequence->group_id) &&
           descriptor->msg_seq_number == sequence->number && descriptor->offset == sequence->offset;
}

model_sequence sequence_after(const weir_descriptor *descriptor, size_t length) {
    bool in_message =
        has_flag(descriptor, WEIR_MQMF_SEGMENT) && !has_flag(descriptor, WEIR_MQMF_LAST_SEGMENT);
    bool ends_group = has_flag(descriptor, WEIR_MQMF_LAST_MSG_IN_GROUP) && !in_message;
    return (model_sequence){
        .in_group = has_flag(descriptor, WEIR_MQMF_MSG_IN_GROUP) && !ends_group,
        .in_message = in_message,
        .persistence = descriptor->persistence,
        .group_id = descriptor->group_id,
        .number = descriptor->msg_seq_number + (in_message ? 0 : 1),
        .offset = in_message ? descriptor->offset + (int32_t)length : 0,
    };
}

int unfinished(const model_sequence *sequence) {
    if (sequence->in_message) {
        return WEIR_MQRC_INCOMPLETE_MSG;
    }
    return sequence->in_group ? WEIR_MQRC_INCOMPLETE_GROUP : 0;
}
