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

/* `*whole` is false if a later message expired, or went to another reader, after the first. */
static bool try_group(weir_queue *queue, const weir_get_options *options, weir_buffer *envelopes,
                      bool *whole, weir_error *error) {
    weir_get_options first = *options;
    first.options = (options->options & WEIR_MQGMO_FAIL_IF_QUIESCING) | WEIR_MQGMO_SYNCPOINT |
                    WEIR_MQGMO_LOGICAL_ORDER | WEIR_MQGMO_ALL_MSGS_AVAILABLE |
                    WEIR_MQGMO_COMPLETE_MSG;
    weir_get_options later = {.options = first.options};
    const weir_envelope *got = NULL;
    bool ok = get_next(queue, &first, envelopes, &got, error);
    *whole = true;
    while (ok && got && queue->outcome.warning == 0 && has_more_in_group(&got->descriptor)) {
        ok = get_next(queue, &later, envelopes, &got, error);
        *whole = got != NULL;
    }
    return ok;
}

bool weir_queue_get_group(weir_queue *queue, const weir_get_options *options,
                          weir_buffer *envelopes, weir_error *error) {
    weir_savepoint start = weir_session_savepoint(queue->session);
    size_t earlier = envelopes->length;
    bool whole = false;
    bool ok = true;
    while (ok && !whole) {
        ok = try_group(queue, options, envelopes, &whole, error);
        if (ok && whole) {
            break;
        }
        weir_session_rollback(queue->session, start, WEIR_BACKOUT_UNCOUNTED);
        while (envelopes->length > earlier) {
            envelopes->length -= sizeof(weir_envelope);
            weir_envelope_release((weir_envelope *)(envelopes->data + envelopes->length));
        }
    }
    return ok;
}
