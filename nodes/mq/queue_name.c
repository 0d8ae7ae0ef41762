#include "mq/queue_name.h"

bool render_queue_name(weir_context *context, const weir_template *pattern, weir_message *message,
                       char name[WEIR_QUEUE_NAME_LENGTH + 1], weir_error *error) {
    weir_buffer text = {0};
    bool ok = weir_template_render(context, pattern, message, weir_escape_exact, &text, error) &&
              weir_queue_name_check(weir_buffer_span(&text), error) &&
              weir_span_copy(weir_buffer_span(&text), name, WEIR_QUEUE_NAME_LENGTH + 1);
    weir_buffer_free(&text);
    return ok;
}

weir_queue *open_named_queue(weir_context *context, const weir_template *pattern, int32_t options,
                             weir_message *message, weir_error *error) {
    char rendered[WEIR_QUEUE_NAME_LENGTH + 1];
    const char *constant = weir_template_constant(pattern);
    if (!constant && !render_queue_name(context, pattern, message, rendered, error)) {
        return NULL;
    }
    weir_open_options open = {
        .name = constant ? constant : rendered, .options = options, .resumes_groups = true};
    return weir_context_queue(context, &open, error);
}
