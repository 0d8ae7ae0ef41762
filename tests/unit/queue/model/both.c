#include "both.h"

#include "queue/fixture.h"

#include <limits.h>
#include <stdio.h>

char situation[64];

static const char *const queue_names[QUEUES] = {"A", "B"};
static test_client third;
static test_client *const clients[SESSIONS] = {&first, &second, &third};
static weir_queue *handles[HANDLES];

/* A watched get that found nothing, and how often its session had been woken by then. */
static struct watch {
    const weir_get_options *options; /* NULL if there is none */
    int wakes;
} watches[HANDLES];

/* Check's own assertions write to a pipe even when they pass, which would take most of the time. */
#define agree(real, expected)                                                    \
    do {                                                                         \
        if ((long long)(real) != (long long)(expected)) {                        \
            ck_abort_msg("%s: %s is %lld, and should be %lld", situation, #real, \
                         (long long)(real), (long long)(expected));              \
        }                                                                        \
    } while (0)

static void open_handle(int number, model_handle handle) {
    char condition[32];
    snprintf(condition, sizeof condition, "Properties.colour=%d", handle.colour);
    weir_open_options options = {
        .name = queue_names[handle.queue],
        .options = ALL_ACCESS,
        .conditions = (const char *[]){condition},
        .condition_count = handle.colour != 0,
        .resumes_groups = handle.resumes_groups,
        .ignore_later_puts = handle.last_serial_seen != INT_MAX,
    };
    handles[number] = open_with(clients[number % SESSIONS], &options);
    both_forget_watch(number);
    model_open(number, handle);
}

static void close_handle(int number) {
    const model_sequence *putting = &model.handles[number].putting;
    int warning = 0;
    agree(weir_queue_close_with(handles[number], WEIR_MQCO_NONE, &warning, &error), true);
    agree(warning, putting->logical ? unfinished(putting) : 0);
}

void both_reopen(int handle, int queue, int colour, bool resumes_groups, bool ignores_later_puts) {
    close_handle(handle);
    open_handle(handle, (model_handle){.queue = queue,
                                       .colour = colour,
                                       .resumes_groups = resumes_groups,
                                       .last_serial_seen =
                                           ignores_later_puts ? model.last_serial : INT_MAX});
}

static void connect_all(void) {
    connect_client(&third);
    for (int i = 0; i < HANDLES; i++) {
        const model_handle *before = &model.handles[i];
        open_handle(i, (model_handle){.queue = before->queue,
                                      .colour = before->colour,
                                      .resumes_groups = before->resumes_groups,
                                      .last_serial_seen = INT_MAX});
    }
}

void both_start(void) {
    memset(&model, 0, sizeof model);
    for (int queue = 0; queue < QUEUES; queue++) {
        model.queues[queue].max_depth = weir_default_queue.max_depth;
    }
    connect_all();
}

void both_stop(void) {
    for (int i = 0; i < HANDLES; i++) {
        close_handle(i);
    }
    disconnect_client(&third);
}

void both_restart(bool clean) {
    if (clean) {
        both_stop();
        restart();
    } else {
        crash_with(both_stop);
    }
    model_restart(clean);
    connect_all();
}

/* A body is its message's serial, over and over. */
static char body_byte(int serial, size_t index) {
    return (char)(serial >> (index % 2 * 8));
}

static weir_envelope envelope_of(const model_message *message) {
    char *body = NULL;
    weir_envelope envelope = {.descriptor = message->descriptor,
                              .body = weir_blob_new(message->length, &body, &error)};
    for (size_t i = 0; i < message->length; i++) {
        body[i] = body_byte(message->serial, i);
    }
    char colour = (char)('0' + message->colour);
    weir_value value = weir_text_value((weir_span){&colour, 1});
    agree(weir_envelope_set_property(&envelope, WEIR_SPAN("colour"), value, &error), true);
    return envelope;
}

static void compare_descriptors(const weir_descriptor *real, const weir_descriptor *expected) {
    agree(weir_id_equal(&real->msg_id, &expected->msg_id), true);
    agree(weir_id_equal(&real->correl_id, &expected->correl_id), true);
    agree(weir_id_equal(&real->group_id, &expected->group_id), true);
    agree(weir_id_is_zero(&real->msg_id), false);
    agree(weir_id_is_zero(&real->group_id), real->msg_flags == WEIR_MQMF_NONE);
    agree(real->msg_seq_number, expected->msg_seq_number);
    agree(real->offset, expected->offset);
    agree(real->msg_flags, expected->msg_flags);
    agree(real->priority, expected->priority);
    agree(real->persistence, expected->persistence);
    agree(real->expiry, expected->expiry);
    agree(real->backout_count, expected->backout_count);
}

void both_put(int handle, int32_t options, model_message message) {
    message.serial = ++model.last_serial;
    weir_envelope envelope = envelope_of(&message);
    size_t done = 0;
    bool ok = weir_queue_put(handles[handle], &(weir_put_options){.options = options}, &envelope, 1,
                             &done, &error);
    model_result expected = model_put(handle, options, message, &envelope.descriptor);
    agree(ok ? 0 : error.reason, expected.reason);
    if (ok) {
        agree(warning_on(handles[handle]), expected.warning);
        compare_descriptors(&envelope.descriptor, &expected.descriptor);
    }
    weir_envelope_release(&envelope);
}

static void compare_message(const weir_get_options *options, const weir_envelope *real,
                            const model_result *expected) {
    weir_span body = weir_blob_span(real->body);
    bool is_cut = options->has_buffer && options->buffer_length < expected->length;
    agree(body.length, is_cut ? options->buffer_length : expected->length);
    size_t at = 0;
    for (size_t part = 0; part < expected->part_count; part++) {
        for (size_t i = 0; i < expected->parts[part].length && at < body.length; i++, at++) {
            agree(body.data[at], body_byte(expected->parts[part].serial, i));
        }
    }
    compare_descriptors(&real->descriptor, &expected->descriptor);
    weir_value colour = weir_properties_find(weir_blob_span(real->properties), WEIR_SPAN("colour"));
    agree(colour.span.data[0] - '0', expected->colour);
}

static void compare_outcome(const weir_outcome *real, const model_result *expected) {
    agree(real->warning, expected->warning);
    agree(real->length, expected->length);
    model_message *message =
        expected->part_count > 0 ? message_numbered(expected->parts[0].serial) : NULL;
    if (message) {
        message->token = message->token != 0 ? message->token : real->token;
        agree(real->token, message->token);
    }
}

void both_forget_watch(int handle) {
    watches[handle].options = NULL;
}

/* If the same get now finds a message, its session must have been woken. */
static bool get_watched(int handle, const weir_get_options *options, weir_envelope *envelopes,
                        size_t capacity, size_t *count) {
    struct watch *watch = &watches[handle];
    const test_client *client = clients[handle % SESSIONS];
    bool was_woken = client->wakes > watch->wakes;
    bool ok = weir_queue_get(handles[handle], options, envelopes, capacity, count, &error);
    if (watch->options == options && *count > 0) {
        agree(was_woken, true);
    }
    *watch = (struct watch){ok && *count == 0 && options->watch ? options : NULL, client->wakes};
    return ok;
}

size_t both_get(int handle, const weir_get_options *options, size_t capacity) {
    weir_envelope envelopes[MOST_AT_ONCE];
    size_t count = 0;
    bool ok = get_watched(handle, options, envelopes, capacity, &count);

    weir_get_options next = *options;
    model_result expected = model_get(handle, &next);
    agree(ok ? 0 : error.reason, expected.reason);
    agree(count > 0, expected.part_count > 0);
    if (next.options & WEIR_MQGMO_BROWSE_FIRST) {
        next.options ^= MOVES_CURSOR;
    }
    for (size_t i = 0; i < count; i++) {
        expected = i > 0 ? model_get(handle, &next) : expected;
        agree(expected.part_count > 0, true);
        compare_message(options, &envelopes[i], &expected);
        weir_envelope_release(&envelopes[i]);
    }
    if (ok) {
        compare_outcome(weir_queue_outcome(handles[handle]), &expected);
    }
    return count;
}

void both_commit(int session, size_t since) {
    agree(weir_session_commit(clients[session]->session, since, &error), true);
    model_commit(session, since);
}

void both_rollback(int session, size_t since, bool counted) {
    weir_session_rollback(clients[session]->session, since,
                          counted ? WEIR_BACKOUT_COUNTED : WEIR_BACKOUT_UNCOUNTED);
    model_rollback(session, since, counted);
    for (int handle = session; handle < HANDLES; handle += SESSIONS) {
        both_forget_watch(handle); /* it may be somewhere else in its group now */
    }
}

void both_advance(int64_t milliseconds) {
    fake_clock_advance(milliseconds);
    model_advance(milliseconds);
}

void both_alter(int queue, model_queue attributes) {
    weir_queue_definition definition = queue_named(queue_names[queue]);
    definition.max_depth = attributes.max_depth;
    definition.inhibit_put = attributes.inhibit_put;
    definition.inhibit_get = attributes.inhibit_get;
    define(&definition);
    model.queues[queue] = attributes;
}

void both_sync(void) {
    agree(weir_session_sync(first.session, &error), true);
}

void both_compare_depths(void) {
    weir_buffer found = {0};
    for (int queue = 0; queue < QUEUES; queue++) {
        agree(weir_session_inquire(first.session, queue_names[queue], &found, &error), true);
        const weir_queue_status *real = (const weir_queue_status *)found.data + queue;
        weir_queue_status expected = model_status(queue);
        agree(real->depth, expected.depth);
        agree(real->held, expected.held);
        agree(real->uncommitted, expected.uncommitted);
    }
    weir_buffer_free(&found);
    for (int session = 0; session < SESSIONS; session++) {
        agree(weir_session_savepoint(clients[session]->session), model.units[session].size);
    }
}
