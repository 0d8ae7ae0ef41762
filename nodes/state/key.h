/* The key that a node files a message under. */
#ifndef WEIR_NODES_STATE_KEY_H
#define WEIR_NODES_STATE_KEY_H

#include <weir/state.h>

/* Zero bytes are an id that was never set. */
static inline bool is_blank_key(weir_span key) {
    key = weir_span_trim(key);
    while (key.length > 0 && key.data[0] == '\0') {
        key = weir_span_after(key, 1);
    }
    return key.length == 0;
}

/* A blank key would make strangers count as one, so it is refused. */
static inline bool render_key(weir_context *context, const weir_template *key,
                              weir_message *message, weir_buffer *text, weir_error *error) {
    return weir_template_render(context, key, message, weir_escape_exact, text, error) &&
           (!is_blank_key(weir_buffer_span(text)) ||
            weir_fail(error, WEIR_ERROR_INVALID, "the key is empty in this message"));
}

#endif
