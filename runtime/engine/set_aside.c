/* Dead letters for an input whose messages come from no queue. */
#include "engine/worker.h"

static bool set_text(weir_envelope *letter, const char *name, const char *text, weir_error *error) {
    return weir_envelope_set_property(letter, weir_span_of(name),
                                      weir_text_value(weir_span_of(text)), error);
}

static bool put_letter(weir_queue *queue, weir_message *message, const weir_error *cause,
                       bool at_any_cost, weir_error *error) {
    weir_envelope letter;
    if (!weir_message_save(message, &letter, error)) {
        return false;
    }
    weir_put_options put = {
        .options = WEIR_MQPMO_SYNCPOINT,
        .dead_letter = true,
        .past_depth = at_any_cost,
    };
    char line[WEIR_ERROR_LINE_SIZE];
    size_t done = 0;
    letter.descriptor.expiry = WEIR_MQEI_UNLIMITED;
    bool ok = set_text(&letter, WEIR_LETTER_FLOW, cause->flow, error) &&
              set_text(&letter, WEIR_LETTER_NODE, cause->node, error) &&
              set_text(&letter, WEIR_LETTER_CAUSE, weir_error_describe(cause, line), error) &&
              weir_queue_put(queue, &put, &letter, 1, &done, error);
    weir_envelope_release(&letter);
    return ok;
}

static weir_queue *open_dead_letter_queue(weir_session *session, weir_error *error) {
    weir_queue_definition definition = weir_default_queue;
    weir_span_copy(WEIR_SPAN(WEIR_DEAD_LETTER_QUEUE), definition.name, sizeof definition.name);
    weir_open_options options = {.name = definition.name, .options = WEIR_MQOO_OUTPUT};
    return weir_session_define(session, &definition, false, error)
               ? weir_queue_open(session, &options, error)
               : NULL;
}

bool weir_set_aside(weir_context *context, const void *config, const weir_error *cause,
                    bool at_any_cost, weir_error *error) {
    const worker *self = context->worker;
    weir_message **messages = (weir_message **)self->messages.data;
    weir_queue *queue = open_dead_letter_queue(self->session, error);
    bool ok = queue != NULL;
    (void)config;
    for (size_t i = 0; ok && i < self->messages.length / sizeof(weir_message *); i++) {
        ok = put_letter(queue, messages[i], cause, at_any_cost, error);
    }
    weir_queue_close(queue);
    if (ok) {
        context_log_error(context, WEIR_LOG_ERROR, "moved to " WEIR_DEAD_LETTER_QUEUE, cause);
    }
    return ok;
}
