/* Dead letters for an input whose messages come from no queue. */
#include "engine/worker.h"

bool weir_set_aside(weir_context *context, const void *config, const weir_error *cause,
                    bool at_any_cost, weir_error *error) {
    const worker *self = context->worker;
    weir_message **messages = (weir_message **)self->messages.data;
    weir_aside aside = {.cause = cause, .past_depth = at_any_cost};
    (void)config;
    for (size_t i = 0; i < self->messages.length / sizeof(weir_message *); i++) {
        weir_envelope envelope;
        if (!weir_message_save(messages[i], &envelope, error)) {
            return false;
        }
        bool ok = weir_session_set_aside(self->session, &envelope, &aside, error);
        weir_envelope_release(&envelope);
        if (!ok) {
            return false;
        }
    }
    context_log_error(context, WEIR_LOG_ERROR, "moved to " WEIR_DEAD_LETTER_QUEUE, cause);
    return true;
}
