/* Getting and browsing: taking what a search finds, and waiting if it finds nothing. */
#include "queue/embedded/cache.h"
#include "queue/embedded/delivery.h"
#include "queue/embedded/expiry.h"
#include "queue/embedded/glance.h"
#include "queue/embedded/handle.h"
#include "queue/embedded/methods.h"
#include "queue/embedded/options.h"
#include "queue/embedded/reports.h"
#include "queue/embedded/routes.h"
#include "queue/embedded/search.h"
#include "queue/embedded/selection.h"
#include "queue/embedded/unit.h"

enum {
    MOST_BYTES_AT_ONCE = 4 * 1024 * 1024 /* a get of many stops after this much */
};

static bool is_logical(const weir_get_options *options) {
    return options->options & WEIR_MQGMO_LOGICAL_ORDER;
}

static group_state state_after_delivery(const weir_get_options *options, const delivery *message,
                                        bool syncpoint) {
    size_t length = weir_blob_span(message->stored.body).length;
    group_state state =
        state_after(&message->stored.descriptor, length, is_logical(options), syncpoint);
    /* The rest of a message that could not be joined will never follow it whole. */
    state.next = message->warning != 0 ? 0 : state.next;
    return state;
}

/* Inside a group, a browse in logical order keeps its place at the group's first message. */
static void browse(queue_handle *handle, const weir_get_options *options, const delivery *message) {
    if (options->options & MOVES_CURSOR) {
        if (!is_logical(options) || handle->browsing.next == 0) {
            handle->browsed = message->first;
            handle->base.browse_position = message->first->order;
        }
        handle->under_cursor = message->first;
        handle->browsing = state_after_delivery(options, message, false);
    }
    queue_lock(handle, options->options & WEIR_MQGMO_LOCK ? message->first : NULL);
}

static bool hold_segments(queue_handle *handle, const delivery *message, group_position progress,
                          weir_error *error) {
    embedded_session *session = session_of(handle);
    queue_entry *entry = message->first;
    for (size_t left = message->segment_count; left-- > 0;) {
        if (!unit_reserve(session, 0, error)) {
            return false;
        }
        queue_entry *next = left > 0 ? member_next_available(entry->member)->entry : NULL;
        expiry_remove(session->manager, entry);
        if (entry->state == ENTRY_UNCOMMITTED) {
            queue_cancel(entry);
        } else {
            queue_hold(entry);
        }
        if (handle->locked == entry) {
            queue_lock(handle, NULL);
        }
        unit_record(session, entry, 0, progress);
        entry = next;
    }
    return true;
}

static bool check_unit_is_free(const queue_handle *handle, const delivery *message, bool in_unit,
                               weir_error *error) {
    return in_unit || message->segment_count == 1 || !message->first->persistent ||
           handle->base.session->unit_size == 0 ||
           weir_fail_reason(
               error, WEIR_MQRC_UOW_NOT_AVAILABLE,
               "segments cannot be joined outside syncpoint while a unit of work is open");
}

/* A backout count, or the rest of a group, may come from a later batch than the message. */
static bool is_as_on_disk(const embedded_manager *manager, const queue_entry *entry) {
    return entry->stored && entry->content->batch <= manager->durable_batch &&
           entry->backouts == 0 && !entry->member;
}

static bool take(queue_handle *handle, const weir_get_options *options, delivery *message,
                 weir_error *error) {
    embedded_session *session = session_of(handle);
    weir_savepoint before = session->base.unit_size;
    bool in_unit =
        (options->options & WEIR_MQGMO_SYNCPOINT) ||
        ((options->options & WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT) && message->first->persistent);
    group_state next = state_after_delivery(options, message, in_unit);
    group_position progress = keeps_progress(handle, options, &next) ? next.next : 0;
    if (!is_logical(options) && message->warning == 0) {
        message->warning =
            departure_warning(&handle->getting, &message->stored.descriptor, in_unit);
    }
    bool continues = is_logical(options) && handle->getting.next != 0;
    if ((continues && !check_same_syncpoint(&handle->getting, in_unit, error)) ||
        !check_unit_is_free(handle, message, in_unit, error) ||
        !hold_segments(handle, message, progress, error) ||
        !unit_change_state(handle, before, &handle->getting, &next, error) ||
        (!weir_transmission_connection(handle->base.resolved_name) &&
         !report_send(session, WEIR_MQFB_COD, &message->stored, error))) {
        unit_rollback(session, before, WEIR_BACKOUT_UNCOUNTED);
        return false;
    }
    handle->base.durable_reservations += in_unit && is_as_on_disk(session->manager, message->first);
    return in_unit || unit_commit(session, before, error);
}

static bool hand_over(queue_handle *handle, const weir_get_options *options, delivery *message,
                      weir_envelope *envelope, weir_error *error) {
    if (!delivery_present(handle, options, message, envelope, error)) {
        return false;
    }
    weir_outcome got = {.length = weir_blob_span(envelope->body).length,
                        .token = message->first->order,
                        .arrival = message->first->arrival};
    bool too_long = options->has_buffer && got.length > delivery_room(options, envelope);
    if (too_long && !(options->options & WEIR_MQGMO_ACCEPT_TRUNCATED_MSG)) {
        got.warning = WEIR_MQRC_TRUNCATED_MSG_FAILED;
        handle->base.outcome = got;
        queue_wake_getters(handle->queue);
        return true;
    }
    if (options->options & BROWSES) {
        browse(handle, options, message);
    } else if (!take(handle, options, message, error)) {
        weir_envelope_release(envelope);
        return false;
    }
    got.warning = too_long ? WEIR_MQRC_TRUNCATED_MSG_ACCEPTED : message->warning;
    handle->base.outcome = got;
    return true;
}

static bool check_group_state(const queue_handle *handle, const weir_get_options *options,
                              weir_error *error) {
    int32_t given = options->options;
    if ((given & WEIR_MQGMO_BROWSE_NEXT) && handle->has_browsed &&
        handle->browses_logically != is_logical(options)) {
        return weir_fail_reason(error, WEIR_MQRC_INCONSISTENT_BROWSE,
                                "a browse must keep to logical order, or keep out of it");
    }
    bool is_definite = !(given & (BROWSES | WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT));
    return !is_logical(options) || !is_definite || handle->getting.next == 0 ||
           check_same_syncpoint(&handle->getting, given & WEIR_MQGMO_SYNCPOINT, error);
}

static bool get_one(queue_handle *handle, const weir_get_options *options, weir_envelope *envelope,
                    bool *got, weir_error *error) {
    delivery message;
    *got = false;
    if (is_glance(handle, options)) {
        return glance_at_next(handle, options, envelope, got, error);
    }
    do {
        if (!search_queue(handle, options, &message.first, error)) {
            return false;
        }
        if (!message.first) {
            return true;
        }
        *got = delivery_assemble(session_of(handle)->manager, options, &message, error) &&
               hand_over(handle, options, &message, envelope, error);
        weir_envelope_release(&message.stored);
    } while (message.lost_segment);
    return *got;
}

/* A failure after the first message is left for the next get to meet. */
static bool get_available(queue_handle *handle, const weir_get_options *options,
                          weir_envelope *envelopes, size_t capacity, size_t *count,
                          weir_error *error) {
    const weir_session *session = handle->base.session;
    const weir_outcome *outcome = &handle->base.outcome;
    bool goes_on = true;
    for (size_t bytes = 0; goes_on && *count < capacity && bytes < MOST_BYTES_AT_ONCE;) {
        size_t steps = session->unit_size;
        if (!get_one(handle, options, &envelopes[*count], &goes_on, error)) {
            return *count > 0;
        }
        if (goes_on) {
            bytes += outcome->length + weir_blob_span(envelopes[(*count)++].properties).length;
            goes_on = outcome->warning == 0 && session->unit_size <= steps + 1;
        }
    }
    return true;
}

static void watch(queue_handle *handle, const weir_get_options *options, bool will_sleep) {
    handle->awaited = (awaited_message){
        .asleep = true,
        .takes_any = will_sleep && takes_any_message(handle, options),
        .msg_id = options->msg_id,
        .correl_id = options->correl_id,
    };
}

static bool await_message(queue_handle *handle, const weir_get_options *options, int64_t deadline,
                          weir_error *error) {
    embedded_manager *manager = session_of(handle)->manager;
    watch(handle, options, true);
    pthread_mutex_unlock(&manager->lock);
    bool ok = handle->waiter->wait(handle->waiter, deadline, error);
    pthread_mutex_lock(&manager->lock);
    handle->awaited.asleep = false;
    return ok;
}

static bool get_or_wait(queue_handle *handle, const weir_get_options *options,
                        weir_envelope *envelopes, size_t capacity, size_t *count,
                        weir_error *error) {
    const weir_clock *clock = session_of(handle)->manager->options.clock;
    int64_t wait = options->options & UNDER_CURSOR ? 0 : options->wait;
    int64_t deadline = 0;
    bool has_slept = false;
    while (get_available(handle, options, envelopes, capacity, count, error)) {
        if (*count > 0) {
            return true;
        }
        deadline = has_slept ? deadline : weir_deadline_after(clock, wait);
        if (weir_time_until(clock, deadline) == 0) {
            return true;
        }
        has_slept = true;
        if (!await_message(handle, options, deadline, error)) {
            break;
        }
    }
    if (has_slept) {
        queue_wake_getters(handle->queue);
    }
    return false;
}

static void position_cursor(queue_handle *handle, const weir_get_options *options) {
    if (options->options & WEIR_MQGMO_BROWSE_FIRST) {
        handle->browsed = NULL;
        handle->under_cursor = NULL;
        handle->base.browse_position = 0;
        handle->browsing = (group_state){0};
    }
    if (options->options & MOVES_CURSOR) {
        handle->has_browsed = true;
        handle->browses_logically = is_logical(options);
    }
}

static bool get_locked(queue_handle *handle, const weir_get_options *options,
                       weir_envelope *envelopes, size_t capacity, size_t *count,
                       weir_error *error) {
    handle->awaited.asleep = false;
    if (options->options & WEIR_MQGMO_UNLOCK) {
        handle->base.outcome.warning = handle->locked ? 0 : WEIR_MQRC_NO_MSG_LOCKED;
        queue_lock(handle, NULL);
        return true;
    }
    if (!handle_check_get(handle, options->options, error) ||
        !check_group_state(handle, options, error)) {
        return false;
    }
    position_cursor(handle, options);
    if (!get_or_wait(handle, options, envelopes, capacity, count, error)) {
        return false;
    }
    if (*count == 0 && (options->options & MOVES_CURSOR)) {
        queue_lock(handle, NULL);
    }
    if (*count == 0 && options->watch) {
        watch(handle, options, false);
    }
    return true;
}

bool embedded_get(weir_queue *queue, const weir_get_options *options, weir_envelope *envelopes,
                  size_t capacity, size_t *count, weir_error *error) {
    enum {
        ONE_AT_A_TIME = WEIR_MQGMO_CONVERT | WEIR_MQGMO_LOCK | UNDER_CURSOR
    };
    queue_handle *handle = (queue_handle *)queue;
    embedded_manager *manager = session_of(handle)->manager;
    queue->durable_reservations = 0;
    if (!check_get_options(handle, options, error)) {
        return false;
    }
    bool is_single = options->has_buffer || (options->options & ONE_AT_A_TIME);

    pthread_mutex_lock(&manager->lock);
    bool ok = get_locked(handle, options, envelopes, is_single ? 1 : capacity, count, error);
    queue->backout_threshold = (int)handle->queue->definition.backout_threshold;
    pthread_mutex_unlock(&manager->lock);

    if (is_single && *count == 1) {
        delivery_finish(options, envelopes, &queue->outcome);
    }
    return ok;
}
