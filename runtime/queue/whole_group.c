/* Getting all of a group's messages at once. */
#include <weir/host/queue_manager.h>

void weir_envelopes_release(weir_buffer *envelopes) {
    weir_envelope *each = (weir_envelope *)envelopes->data;
    for (size_t i = 0; i < envelopes->length / sizeof *each; i++) {
        weir_envelope_release(&each[i]);
    }
    weir_buffer_clear(envelopes);
}

static bool has_more_in_group(const weir_descriptor *descriptor) {
    int32_t flags = descriptor->msg_flags;
    return (flags & WEIR_MQMF_MSG_IN_GROUP) && !(flags & WEIR_MQMF_LAST_MSG_IN_GROUP);
}

/* `*got` is NULL if there was no message. */
static bool get_next(weir_queue *queue, const weir_get_options *options, weir_buffer *envelopes,
                     const weir_envelope **got, weir_error *error) {
    weir_envelope *next = (weir_envelope *)weir_buffer_reserve(envelopes, sizeof *next);
    size_t count = 0;
    if (!weir_allocated(next, error) || !weir_queue_get(queue, options, next, 1, &count, error)) {
        return false;
    }
    envelopes->length += count * sizeof *next;
    *got = count > 0 ? next : NULL;
    return true;
}

/* `*broken` is the first message's token if a later one was not to be had, and else 0. */
static bool try_group(weir_queue *queue, const weir_get_options *options, weir_buffer *envelopes,
                      int64_t *broken, weir_error *error) {
    weir_get_options first = *options;
    first.options = (options->options & WEIR_MQGMO_FAIL_IF_QUIESCING) | WEIR_MQGMO_SYNCPOINT |
                    WEIR_MQGMO_LOGICAL_ORDER | WEIR_MQGMO_ALL_MSGS_AVAILABLE |
                    WEIR_MQGMO_COMPLETE_MSG;
    weir_get_options later = {.options = first.options};
    const weir_envelope *got = NULL;
    bool ok = get_next(queue, &first, envelopes, &got, error);
    int64_t token = queue->outcome.token;
    *broken = 0;
    while (ok && got && queue->outcome.warning == 0 && has_more_in_group(&got->descriptor)) {
        ok = get_next(queue, &later, envelopes, &got, error);
        *broken = got ? 0 : token;
    }
    return ok;
}

/* A group that broke because a member expired, or went to another reader, is not offered again. One
 * that is, such as the rest of a resumed group, is still waiting for a member. */
bool weir_queue_get_group(weir_queue *queue, const weir_get_options *options,
                          weir_buffer *envelopes, weir_error *error) {
    weir_savepoint start = weir_session_savepoint(queue->session);
    size_t earlier = envelopes->length;
    int64_t broken = 0;
    int64_t broken_before = 0;
    bool ok = true;
    do {
        broken_before = broken;
        ok = try_group(queue, options, envelopes, &broken, error);
        if (ok && broken == 0) {
            return true;
        }
        weir_session_rollback(queue->session, start, WEIR_BACKOUT_UNCOUNTED);
        while (envelopes->length > earlier) {
            envelopes->length -= sizeof(weir_envelope);
            weir_envelope_release((weir_envelope *)(envelopes->data + envelopes->length));
        }
    } while (ok && broken != broken_before);
    return ok;
}
