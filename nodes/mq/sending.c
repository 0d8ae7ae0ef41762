#include "mq/sending.h"

#include "mq/queue_name.h"

enum {
    TERMINAL_OUT
};

enum {
    PERSISTENCE_AUTOMATIC,
    PERSISTENCE_YES,
    PERSISTENCE_NO,
    PERSISTENCE_QUEUE,
};

const char *const persistence_choices[] = {"automatic", "yes", "no", "queue", NULL};

const weir_terminal sending_terminals[] = {
    {.name = "out", .help = "The message, once it has been put.", .may_be_unwired = true},
    {0},
};

bool sending_configure(weir_setup *setup, void *settings, weir_error *error) {
    const mq_sending *sending = settings;
    (void)setup;
    if (sending->request && sending->transaction == TRANSACTION_YES) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "a request is sent outside the unit of work, or no reply could come; "
                         "leave out transaction=\"yes\"");
    }
    if (sending->expiry == 0 ||
        (sending->expiry != WEIR_FOREVER && sending->expiry > INT64_C(100) * WEIR_MAX_EXPIRY)) {
        return weir_fail_reason(error, WEIR_MQRC_EXPIRY_ERROR,
                                "expiry must be from 100ms to 1157d, or unlimited");
    }
    return true;
}

static bool adjust_descriptor(weir_context *context, const mq_sending *sending,
                              weir_message *message, weir_descriptor *descriptor,
                              weir_error *error) {
    static const int32_t persistence[] = {
        [PERSISTENCE_YES] = WEIR_MQPER_PERSISTENT,
        [PERSISTENCE_NO] = WEIR_MQPER_NOT_PERSISTENT,
        [PERSISTENCE_QUEUE] = WEIR_MQPER_PERSISTENCE_AS_Q_DEF,
    };
    if (sending->persistence != PERSISTENCE_AUTOMATIC) {
        descriptor->persistence = persistence[sending->persistence];
    }
    if (sending->expiry != WEIR_NOT_GIVEN) {
        descriptor->expiry = weir_expiry_from_deadline(sending->expiry, 0);
    }
    if (sending->request) {
        descriptor->msg_type = WEIR_MQMT_REQUEST;
    }
    if (!sending->reply_to_queue) {
        return true;
    }
    descriptor->reply_to_q_mgr[0] = '\0';
    return render_queue_name(context, sending->reply_to_queue, message, descriptor->reply_to_q,
                             error);
}

static int32_t put_options(const weir_context *context, const mq_sending *sending) {
    bool joins = sending->transaction == TRANSACTION_AUTOMATIC
                     ? !sending->request && weir_context_in_transaction(context)
                     : sending->transaction == TRANSACTION_YES;
    return (joins ? WEIR_MQPMO_SYNCPOINT : WEIR_MQPMO_NO_SYNCPOINT) |
           (sending->new_msg_id || sending->request ? WEIR_MQPMO_NEW_MSG_ID : 0);
}

static bool put_with_retries(weir_context *context, const mq_sending *sending,
                             mq_destination destination, weir_envelope *envelope,
                             weir_message *message, weir_error *error) {
    weir_put_options options = {.options = put_options(context, sending)};
    weir_retry retry = {.duration = sending->retry_for, .bounded = destination.chosen_by_message};
    size_t done = 0;
    while (!weir_queue_put(destination.queue, &options, envelope, 1, &done, error)) {
        if (!weir_context_retry(context, &retry, error)) {
            return false;
        }
        if (sending->expiry == WEIR_NOT_GIVEN) { /* the pause counts against the time left */
            weir_descriptor current;
            weir_message_descriptor(message, &current);
            envelope->descriptor.expiry = current.expiry;
        }
    }
    return true;
}

static bool show_id_sent(weir_message *message, const weir_id *id, weir_error *error) {
    weir_field descriptor;
    weir_field field;
    weir_span bytes = {(const char *)id->bytes, sizeof id->bytes};
    return weir_field_ensure(weir_message_root(message), WEIR_SPAN("MQMD"), &descriptor, error) &&
           weir_field_ensure(descriptor, WEIR_SPAN("MsgId"), &field, error) &&
           weir_field_set(field, weir_bytes_value(bytes), error);
}

bool sending_put(weir_context *context, const mq_sending *sending, mq_destination destination,
                 weir_envelope *envelope, weir_message *message, weir_error *error) {
    bool ok = adjust_descriptor(context, sending, message, &envelope->descriptor, error) &&
              put_with_retries(context, sending, destination, envelope, message, error);
    weir_envelope_release(envelope);
    if (ok && (sending->new_msg_id || sending->request)) {
        ok = show_id_sent(message, &envelope->descriptor.msg_id, error);
    }
    return ok && weir_propagate(context, TERMINAL_OUT, message, error);
}
