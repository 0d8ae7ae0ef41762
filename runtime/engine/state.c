/* Node state as messages on the node's queue.
 *
 * A key has a record, perhaps a timer, and its kept messages. Each has a CorrelId of its own: a
 * hash of the key, and a slot. All are hidden from ordinary gets, a timer only until it is due. So
 * the node's own worker simply waits on the queue. */
#include "base/binary.h"
#include "engine/kept.h"
#include "engine/worker.h"

#include <endian.h>
#include <stdio.h>
#include <xxhash.h>

#define TIMER_FORMAT "WEIRTIME"

enum {
    SLOT_RECORD = 1,
    SLOT_TIMER,
    FIRST_MESSAGE_SLOT,
};

static weir_queue *state_queue(weir_context *context, weir_error *error) {
    weir_open_options options = {
        .name = context->node->state_queue ? context->node->state_queue : "",
        .options = WEIR_MQOO_INPUT_SHARED | WEIR_MQOO_BROWSE | WEIR_MQOO_OUTPUT,
    };
    if (!context->state_queue) {
        context->state_queue = weir_queue_open(context->worker->session, &options, error);
    }
    return context->state_queue;
}

static weir_id id_of_key(weir_span key) {
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(key.data, key.length));
    weir_id id = {{0}};
    memcpy(id.bytes, &hash, sizeof hash);
    return id;
}

static weir_id id_of_slot(const weir_state *state, int64_t slot) {
    weir_id id = state->id;
    uint64_t number = htobe64((uint64_t)slot);
    memcpy(id.bytes + sizeof id - sizeof number, &number, sizeof number);
    return id;
}

static weir_envelope new_record(const weir_state *state, int64_t slot) {
    weir_envelope record = {.descriptor = weir_default_descriptor};
    record.descriptor.persistence = WEIR_MQPER_PERSISTENT;
    if (state) {
        record.descriptor.correl_id = id_of_slot(state, slot);
    }
    return record;
}

/* A timer's own work may go past the limit, since that is what makes room. */
static bool put_record(weir_context *context, weir_envelope *record, int64_t delay,
                       weir_error *error) {
    weir_put_options options = {
        .options = WEIR_MQPMO_SYNCPOINT,
        .dead_letter = true,
        .delay = delay,
        .past_depth = context->worker->input == context->node,
    };
    weir_retry retry = {.duration = WEIR_NOT_GIVEN};
    weir_queue *queue = state_queue(context, error);
    size_t done = 0;
    while (queue && !weir_queue_put(queue, &options, record, 1, &done, error) &&
           weir_context_retry(context, &retry, error)) {
    }
    return done == 1;
}

/* `*found` says whether there is a record to release. */
static bool read_slot(const weir_state *state, int64_t slot, bool removes, weir_envelope *record,
                      bool *found, weir_error *error) {
    weir_get_options options = {
        .options = removes ? WEIR_MQGMO_SYNCPOINT : WEIR_MQGMO_BROWSE_FIRST,
        .correl_id = id_of_slot(state, slot),
        .sees_hidden = true,
    };
    weir_queue *queue = state_queue(state->context, error);
    size_t count = 0;
    bool ok = queue && weir_queue_get(queue, &options, record, 1, &count, error);
    *found = count > 0;
    return ok;
}

static bool empty_slot(const weir_state *state, int64_t slot, weir_error *error) {
    weir_envelope record;
    bool found = false;
    bool ok = read_slot(state, slot, true, &record, &found, error);
    if (found) {
        weir_envelope_release(&record);
    }
    return ok;
}

static bool decode_record(weir_state *state, weir_error *error) {
    weir_reader reader = {.rest = weir_blob_span(state->record)};
    weir_span key = weir_read_span(&reader);
    weir_span timer = weir_read_span(&reader);
    state->count = weir_read_number(&reader);
    state->value = weir_read_span(&reader);
    if (reader.damaged || timer.length != sizeof state->timer ||
        (state->key.data && !weir_span_equal(key, state->key))) {
        return weir_fail(error, WEIR_ERROR_INVALID, "the node's state for this key cannot be read");
    }
    memcpy(state->timer.bytes, timer.data, timer.length);
    state->key = key;
    state->exists = true;
    return true;
}

/* The key may be unknown, and is then taken from its record. */
static bool open_by_id(weir_state *state, weir_error *error) {
    weir_envelope record;
    bool found = false;
    if (!key_lock_take(state->context, &state->id, error) ||
        !read_slot(state, SLOT_RECORD, false, &record, &found, error)) {
        return false;
    }
    if (!found) {
        return true;
    }
    state->record = weir_blob_retain(record.body);
    weir_envelope_release(&record);
    return decode_record(state, error);
}

bool weir_state_open(weir_context *context, weir_span key, weir_state *state, weir_error *error) {
    *state =
        (weir_state){.context = context, .key = key, .id = id_of_key(key), .value = WEIR_SPAN("")};
    return open_by_id(state, error);
}

void weir_state_close(weir_state *state) {
    weir_blob_release(state->record);
    state->record = NULL;
}

bool weir_state_save(weir_state *state, weir_span value, int64_t lifetime, weir_error *error) {
    weir_buffer encoded = {0};
    weir_write_span(&encoded, state->key);
    weir_write_span(&encoded, (weir_span){(const char *)state->timer.bytes, sizeof state->timer});
    weir_write_number(&encoded, state->count);
    weir_write_span(&encoded, value);
    weir_envelope record = new_record(state, SLOT_RECORD);
    record.descriptor.expiry = weir_expiry_from_deadline(lifetime, 0);
    bool ok = weir_buffer_check(&encoded, error) &&
              (record.body = weir_blob_copy(weir_buffer_span(&encoded), error)) &&
              (!state->exists || empty_slot(state, SLOT_RECORD, error)) &&
              put_record(state->context, &record, WEIR_FOREVER, error);
    state->exists |= ok;
    weir_envelope_release(&record);
    weir_buffer_free(&encoded);
    return ok;
}

/* A timer that has just been received is not found here, and is known by its id to be out of date.
 */
static bool cancel_timer(weir_state *state, weir_error *error) {
    bool had_timer = !weir_id_is_zero(&state->timer);
    state->timer = (weir_id){{0}};
    return !had_timer || empty_slot(state, SLOT_TIMER, error);
}

bool weir_state_forget(weir_state *state, weir_error *error) {
    bool existed = state->exists;
    state->exists = false;
    state->count = 0;
    return cancel_timer(state, error) && (!existed || empty_slot(state, SLOT_RECORD, error));
}

bool weir_state_set_timer(weir_state *state, int64_t delay, weir_error *error) {
    weir_envelope record = new_record(state, SLOT_TIMER);
    memcpy(record.descriptor.format, TIMER_FORMAT, sizeof TIMER_FORMAT);
    if (!cancel_timer(state, error) || !put_record(state->context, &record, delay, error)) {
        return false;
    }
    state->timer = record.descriptor.msg_id;
    return true;
}

static bool keep(weir_context *context, weir_message *message, weir_span label,
                 weir_envelope record, int64_t delay, weir_error *error) {
    bool ok = kept_pack(context, message, label, &record, error) &&
              put_record(context, &record, delay, error);
    weir_envelope_release(&record);
    return ok;
}

bool weir_state_keep(weir_state *state, weir_message *message, weir_span label, weir_error *error) {
    weir_envelope record = new_record(state, FIRST_MESSAGE_SLOT + state->count++);
    return keep(state->context, message, label, record, WEIR_FOREVER, error);
}

bool weir_state_delay(weir_context *context, weir_message *message, int64_t delay,
                      weir_error *error) {
    return keep(context, message, WEIR_SPAN(""), new_record(NULL, 0), delay, error);
}

/* The record must be the one that was last got. Its age comes from its queue, which keeps time
 * through both restarts and steps of the wall clock. */
static bool unpack(const weir_context *context, const weir_envelope *record, weir_kept *kept,
                   weir_error *error) {
    const weir_clock *clock = weir_context_clock(context);
    int64_t age = clock->monotonic(clock) - weir_queue_outcome(context->state_queue)->arrival;
    return kept_unpack(record, age, kept, error);
}

/* What a timer takes must become dead letters if its flow fails for good. */
static bool note_taken(worker *self, const weir_kept *kept, weir_error *error) {
    weir_envelope *letter = weir_buffer_make_room(&self->taken, sizeof *letter, error);
    self->taken.length += letter ? sizeof *letter : 0;
    return letter && kept_to_letter(kept, letter, error);
}

bool weir_state_take(weir_state *state, int64_t position, weir_kept *kept, weir_error *error) {
    worker *self = state->context->worker;
    weir_envelope record;
    bool found = false;
    *kept = (weir_kept){0};
    if (!read_slot(state, FIRST_MESSAGE_SLOT + position, true, &record, &found, error)) {
        return false;
    }
    if (!found) {
        return weir_fail(error, WEIR_ERROR_INVALID, "a message is missing from the node's state");
    }
    bool ok = unpack(state->context, &record, kept, error) &&
              (!self->receiving || note_taken(self, kept, error));
    weir_envelope_release(&record);
    return ok;
}

static bool open_for_timer(const weir_descriptor *timer, weir_state *state, weir_error *error) {
    memcpy(state->id.bytes, timer->correl_id.bytes, sizeof(XXH128_canonical_t));
    bool ok = open_by_id(state, error);
    state->exists &= ok && weir_id_equal(&state->timer, &timer->msg_id);
    state->timer = (weir_id){{0}};
    return ok;
}

static int count_inputs(const flow_node *node) {
    int count = 0;
    for (const node_input *input = node->inputs; input; input = input->next) {
        count++;
    }
    return count;
}

/* It is left to expire on the queue, which sends the report. No member of a group can be hidden. */
static bool report_expiry(weir_context *context, weir_envelope expired, weir_error *error) {
    expired.descriptor.msg_flags = 0;
    expired.descriptor.group_id = (weir_id){{0}};
    return !(expired.descriptor.report & WEIR_MQRO_EXPIRATION) ||
           put_record(context, &expired, WEIR_FOREVER, error);
}

/* `*is_gone` says that it had expired, and there is no message. */
static bool load_message(weir_context *context, const weir_envelope *record, weir_message *message,
                         bool *is_gone, weir_error *error) {
    worker *self = context->worker;
    weir_kept kept;
    bool is_delayed = is_kept_message(record);
    bool ok =
        is_delayed ? unpack(context, record, &kept, error) : kept_from_letter(record, &kept, error);
    if (!is_delayed && context->node->inputs) {
        self->resent_to =
            kept.input > 0 && kept.input < count_inputs(context->node) ? kept.input : 0;
    }
    kept.envelope.descriptor.backout_count = record->descriptor.backout_count;
    ok = ok && (!kept.has_expired || report_expiry(context, kept.envelope, error));
    *is_gone = ok && kept.has_expired;
    ok = *is_gone ||
         (note_taken(self, &kept, error) && ok && weir_kept_restore(&kept, message, error));
    weir_kept_release(&kept);
    return ok;
}

bool weir_state_receive(weir_context *context, weir_message *message, weir_intake *intake,
                        weir_state *state, weir_error *error) {
    *state = (weir_state){.context = context};
    weir_get_options options = {.options = WEIR_MQGMO_SYNCPOINT, .wait = WEIR_FOREVER};
    weir_queue *queue = state_queue(context, error);
    weir_envelope due;
    size_t count = 0;
    if (!queue || !weir_queue_get(queue, &options, &due, 1, &count, error)) {
        return false;
    }
    if (count == 0) {
        return true;
    }
    bool is_timer = strcmp(due.descriptor.format, TIMER_FORMAT) == 0;
    bool is_gone = false;
    bool ok = is_timer ? open_for_timer(&due.descriptor, state, error)
                       : load_message(context, &due, message, &is_gone, error);
    if (is_timer ? state->exists : !is_gone && (ok || !weir_error_is(error, WEIR_ERROR_SYSTEM))) {
        intake->attempt = due.descriptor.backout_count + 1;
        intake->last_attempt = weir_queue_backout_threshold(queue);
        intake->transactional = true;
    }
    weir_envelope_release(&due);
    return ok;
}

/* A timer that took no message has its own set aside, so that the failure is not lost. */
bool weir_state_set_aside(weir_context *context, const void *config, const weir_error *cause,
                          bool at_any_cost, weir_error *error) {
    const worker *self = context->worker;
    const weir_envelope *letters = (const weir_envelope *)self->taken.data;
    size_t count = self->taken.length / sizeof *letters;
    const weir_envelope empty = {.descriptor = weir_default_descriptor};
    weir_aside aside = {.cause = cause, .past_depth = at_any_cost};
    (void)config;
    for (size_t i = 0; i < count || i == 0; i++) {
        if (!weir_queue_set_aside(context->state_queue, count > 0 ? &letters[i] : &empty, &aside,
                                  error)) {
            return false;
        }
    }
    char outcome[WEIR_ERROR_NAME_SIZE];
    snprintf(outcome, sizeof outcome, "moved what it held to %s", aside.destination);
    context_log_error(context, WEIR_LOG_ERROR, outcome, cause);
    return true;
}
