/* Putting a message: whole or in segments, in its place in a group, and with its arrival report. */
#include "formats/rfh2.h"
#include "queue/embedded/destination.h"
#include "queue/embedded/expiry.h"
#include "queue/embedded/handle.h"
#include "queue/embedded/methods.h"
#include "queue/embedded/options.h"
#include "queue/embedded/put_descriptor.h"
#include "queue/embedded/reports.h"
#include "queue/embedded/unit.h"
#include "queue/store/record.h"

enum {
    SEGMENT_MULTIPLE = 16
};

/* The size of the segments that the message must go in, or 0 if it goes whole. */
static size_t segment_size(const local_queue *queue, const weir_put_options *options,
                           const weir_envelope *message) {
    size_t size = options->segment_size;
    size_t longest = (size_t)queue->definition.max_message_length;
    size_t length = weir_blob_span(message->body).length;
    bool may_split = message->descriptor.msg_flags & WEIR_MQMF_SEGMENTATION_ALLOWED;
    if (size == 0 && may_split && length > longest) {
        size = longest - longest % SEGMENT_MULTIPLE;
    }
    return length > size ? size : 0;
}

/* The properties go with the first segment, whose descriptor a get of the whole message has. */
static bool enqueue_segment(queue_handle *handle, const destination *chosen, const outgoing *whole,
                            size_t start, size_t size, weir_error *error) {
    weir_span rest = weir_span_after(weir_blob_span(whole->envelope.body), start);
    weir_span bytes = {rest.data, rest.length < size ? rest.length : size};
    outgoing segment = *whole;
    weir_descriptor *descriptor = &segment.envelope.descriptor;
    bool is_last = bytes.length == rest.length && !has_more_segments(descriptor->msg_flags);
    descriptor->msg_flags &= ~WEIR_MQMF_LAST_SEGMENT;
    descriptor->msg_flags |= WEIR_MQMF_SEGMENT | (is_last ? WEIR_MQMF_LAST_SEGMENT : 0);
    descriptor->offset += (int32_t)start;
    descriptor->original_length = (int32_t)bytes.length;
    segment.envelope.properties = start == 0 ? whole->envelope.properties : NULL;
    segment.envelope.body = weir_blob_copy(bytes, error);
    segment.body_checksum = weir_checksum(bytes);
    bool ok =
        segment.envelope.body && destination_enqueue(session_of(handle), chosen, &segment, error);
    weir_blob_release(segment.envelope.body);
    return ok;
}

static bool enqueue_segments(queue_handle *handle, const weir_put_options *options,
                             const destination *chosen, const outgoing *whole, size_t size,
                             weir_error *error) {
    if (options->segment_size == 0 && !(options->options & WEIR_MQPMO_SYNCPOINT) &&
        whole->envelope.descriptor.persistence == WEIR_MQPER_PERSISTENT &&
        handle->base.session->unit_size > 0) {
        return weir_fail_reason(
            error, WEIR_MQRC_UOW_NOT_AVAILABLE,
            "a message cannot be split outside syncpoint while a unit of work is open");
    }
    size_t length = weir_blob_span(whole->envelope.body).length;
    bool ok = true;
    for (size_t start = 0; ok && start < length; start += size) {
        ok = enqueue_segment(handle, chosen, whole, start, size, error);
    }
    return ok;
}

static bool complete(queue_handle *handle, const weir_put_options *options, size_t split_size,
                     weir_envelope *message, weir_error *error) {
    embedded_manager *manager = session_of(handle)->manager;
    weir_descriptor *descriptor = &message->descriptor;
    bool syncpoint = options->options & WEIR_MQPMO_SYNCPOINT;
    bool logical = options->options & WEIR_MQPMO_LOGICAL_ORDER;
    descriptor_complete(manager, handle->opened, options->options, descriptor);
    descriptor_imply_flags(descriptor);
    if (split_size > 0) {
        descriptor->msg_flags |= WEIR_MQMF_SEGMENTATION_ALLOWED;
    }
    if (logical && !place_in_logical_order(&handle->putting, syncpoint, descriptor, error)) {
        return false;
    }
    bool had_group_id = !weir_id_is_zero(&descriptor->group_id);
    if (!descriptor_complete_group(manager, weir_blob_span(message->body).length, descriptor,
                                   error)) {
        return false;
    }
    if (!had_group_id && !weir_id_is_zero(&descriptor->group_id)) {
        destination_steer_group(manager, &handle->address, &descriptor->group_id);
    }
    int warning = logical ? 0 : put_departure_warning(&handle->putting, descriptor, syncpoint);
    bool too_urgent = descriptor->priority > HIGHEST_PRIORITY;
    handle->base.outcome.warning =
        warning == 0 && too_urgent ? WEIR_MQRC_PRIORITY_EXCEEDS_MAXIMUM : warning;
    return true;
}

static bool add_to_unit(queue_handle *handle, const weir_put_options *options, outgoing *message,
                        weir_error *error) {
    embedded_session *session = session_of(handle);
    weir_savepoint before = session->base.unit_size;
    weir_envelope *envelope = &message->envelope;
    size_t size = segment_size(handle->queue, options, envelope);
    destination chosen;
    if (!complete(handle, options, size, envelope, error) ||
        !destination_choose(session->manager, &handle->address, handle->queue,
                            &envelope->descriptor, &chosen, error) ||
        !queue_check_put(handle->opened, chosen.queue, error)) {
        return false;
    }
    group_state next = state_after(&envelope->descriptor, weir_blob_span(envelope->body).length,
                                   options->options & WEIR_MQPMO_LOGICAL_ORDER,
                                   options->options & WEIR_MQPMO_SYNCPOINT);
    return (size > 0 ? enqueue_segments(handle, options, &chosen, message, size, error)
                     : destination_enqueue(session, &chosen, message, error)) &&
           unit_change_state(handle, before, &handle->putting, &next, error) &&
           (options->dead_letter || chosen.remote_name ||
            report_send(session, WEIR_MQFB_COA, envelope, error));
}

static bool put_locked(queue_handle *handle, const weir_put_options *options, outgoing *message,
                       weir_error *error) {
    embedded_session *session = session_of(handle);
    weir_savepoint before = session->base.unit_size;
    expiry_sweep(session->manager);
    if (!handle_check_usable(handle, options->options, error) ||
        !add_to_unit(handle, options, message, error)) {
        unit_rollback(session, before, WEIR_BACKOUT_UNCOUNTED);
        if (error->reason == WEIR_MQRC_Q_FULL || error->reason == WEIR_MQRC_PUT_INHIBITED) {
            queue_await_room(handle);
        }
        return false;
    }
    return (options->options & WEIR_MQPMO_SYNCPOINT) || unit_commit(session, before, error);
}

/* A segment's body is only part of something, so a header in it is left where it is. */
static bool prepare(const embedded_session *session, const weir_put_options *options,
                    outgoing *message, weir_error *error) {
    weir_envelope *envelope = &message->envelope;
    bool is_segment = envelope->descriptor.msg_flags & (WEIR_MQMF_SEGMENT | WEIR_MQMF_LAST_SEGMENT);
    bool has_header = strcmp(envelope->descriptor.format, WEIR_MQFMT_RF_HEADER_2) == 0;
    if (!descriptor_check(&envelope->descriptor, error) ||
        (has_header && !is_segment && !options->dead_letter &&
         !weir_rfh2_absorb(envelope, error))) {
        return false;
    }
    message->body_checksum = unit_checksum_of(session, envelope->body);
    if (weir_blob_span(envelope->body).length > WEIR_MAX_BODY_SIZE ||
        (!options->dead_letter &&
         weir_blob_span(envelope->properties).length > WEIR_MAX_PROPERTIES_SIZE)) {
        return weir_fail_reason(error, WEIR_MQRC_MSG_TOO_BIG_FOR_Q_MGR,
                                "a message may have 100 MiB of body and 4 MiB of properties");
    }
    return true;
}

/* The caller's descriptor goes on describing the caller's body, header and all. */
static void tell_caller(const weir_envelope *stored, weir_envelope *given) {
    weir_descriptor described = given->descriptor;
    given->descriptor = stored->descriptor;
    if (stored->body != given->body) {
        memcpy(given->descriptor.format, described.format, sizeof described.format);
        given->descriptor.encoding = described.encoding;
        given->descriptor.coded_char_set_id = described.coded_char_set_id;
    }
}

static bool put_one(queue_handle *handle, const weir_put_options *options, weir_envelope *envelope,
                    weir_error *error) {
    embedded_manager *manager = session_of(handle)->manager;
    outgoing message = {
        .envelope = *envelope, .delay = options->delay, .past_depth = options->past_depth};
    weir_blob_retain(envelope->properties);
    weir_blob_retain(envelope->body);
    bool ok = prepare(session_of(handle), options, &message, error);
    if (ok) {
        pthread_mutex_lock(&manager->lock);
        ok = put_locked(handle, options, &message, error);
        pthread_mutex_unlock(&manager->lock);
    }
    if (ok) {
        tell_caller(&message.envelope, envelope);
    }
    weir_envelope_release(&message.envelope);
    return ok;
}

bool embedded_put(weir_queue *queue, const weir_put_options *options, weir_envelope *envelopes,
                  size_t count, size_t *done, weir_error *error) {
    queue_handle *handle = (queue_handle *)queue;
    if (!check_put_options(handle, options->options, error)) {
        return false;
    }
    while (*done < count && put_one(handle, options, &envelopes[*done], error)) {
        ++*done;
    }
    return *done == count;
}
