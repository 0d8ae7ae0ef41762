#include "mq/selection.h"

#include <stdio.h>

bool selection_check_id(const weir_id *id, const char *source, weir_error *error) {
    return !weir_id_is_zero(id) ||
           weir_fail_reason(error, WEIR_MQRC_MATCH_OPTIONS_ERROR,
                            "%s is empty or all zeros, so there is no id to select by", source);
}

static bool parse_id(weir_span text, const char *property, weir_id *id, weir_error *error) {
    if (!weir_id_parse(text, id, error)) {
        weir_error_prefix(error, "%s", property);
        return false;
    }
    return selection_check_id(id, property, error);
}

static bool check_constant_id(const weir_template *pattern, const char *property,
                              weir_error *error) {
    const char *constant = pattern ? weir_template_constant(pattern) : NULL;
    weir_id id;
    return !constant || parse_id(weir_span_of(constant), property, &id, error);
}

bool selection_check(const mq_selection *selection, weir_error *error) {
    return check_constant_id(selection->msg_id, "msgId", error) &&
           check_constant_id(selection->correl_id, "correlId", error);
}

static bool render_id(weir_context *context, const weir_template *pattern, const char *property,
                      weir_message *message, weir_id *id, weir_error *error) {
    if (!pattern) {
        return true;
    }
    weir_buffer text = {0};
    bool ok = weir_template_render(context, pattern, message, weir_escape_exact, &text, error) &&
              parse_id(weir_buffer_span(&text), property, id, error);
    weir_buffer_free(&text);
    return ok;
}

bool selection_options(weir_context *context, const mq_selection *selection, weir_message *message,
                       weir_get_options *options, weir_error *error) {
    return render_id(context, selection->msg_id, "msgId", message, &options->msg_id, error) &&
           render_id(context, selection->correl_id, "correlId", message, &options->correl_id,
                     error);
}

bool selection_joins_unit(const mq_selection *selection, const weir_descriptor *got) {
    return selection->transaction == TRANSACTION_AUTOMATIC
               ? got->persistence == WEIR_MQPER_PERSISTENT
               : selection->transaction == TRANSACTION_YES;
}

bool selection_set_aside(weir_context *context, weir_queue *source, const weir_envelope *envelope,
                         const weir_error *cause, bool past_depth, weir_error *error) {
    char destination[WEIR_QUEUE_NAME_LENGTH + 1];
    if (!weir_queue_set_aside(source, envelope, cause, past_depth, destination, error)) {
        return false;
    }
    char reason[WEIR_ERROR_LINE_SIZE];
    char text[2 * WEIR_ERROR_LINE_SIZE];
    snprintf(text, sizeof text, "moved a message from %s to %s: %s", weir_queue_name(source),
             destination, weir_error_describe(cause, reason));
    weir_context_log(context, WEIR_LOG_ERROR, weir_span_of(text));
    return true;
}
