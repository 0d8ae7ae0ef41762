/* Two types in one plugin: an input that reads no queue, and a node with state. */
#include <weir/state.h>

static const weir_terminal terminals[] = {{.name = "out"}, {0}};

/* ---- Words: a message for each word of its text, and then nothing ---- */

typedef struct words_config {
    const char *text;
} words_config;

static bool receive(weir_context *context, const void *settings, weir_message *message,
                    weir_intake *intake, weir_error *error) {
    const words_config *config = settings;
    weir_span *rest = weir_context_state(context);
    *rest = rest->data ? *rest : weir_span_of(config->text);
    if (rest->length == 0) {
        return weir_context_sleep(context, WEIR_FOREVER, error);
    }
    weir_span word;
    weir_span_split(*rest, ' ', &word, rest);
    *intake = (weir_intake){.attempt = 1, .last_attempt = 1};
    weir_field body;
    return weir_field_target(weir_message_root(message), WEIR_SPAN("BLOB"), &body, error) &&
           weir_field_set(body, weir_bytes_value(word), error);
}

static const weir_property words_properties[] = {
    {.name = "text", .offset = offsetof(words_config, text), .required = true},
    {0},
};

static const weir_node_type words_type = {
    .abi = WEIR_NODE_ABI,
    .name = "Words",
    .terminals = terminals,
    .properties = words_properties,
    .config_size = sizeof(words_config),
    .state_size = sizeof(weir_span),
    .receive = receive,
    .set_aside = weir_set_aside,
};

/* ---- Previous: replaces each body with the one before it ---- */

static bool configure(weir_setup *setup, void *config, weir_error *error) {
    (void)config;
    return weir_setup_state(setup, 10, error);
}

static bool process(weir_context *context, const void *config, weir_message *message,
                    weir_error *error) {
    (void)config;
    weir_field body;
    if (!weir_field_child(weir_message_root(message), WEIR_SPAN("BLOB"), &body, error)) {
        return false;
    }
    weir_span latest = weir_field_value(body).span;
    weir_state state;
    bool ok = weir_state_open(context, WEIR_SPAN("body"), &state, error) &&
              weir_field_set(body, weir_bytes_value(state.exists ? state.value : WEIR_SPAN("none")),
                             error) &&
              weir_state_save(&state, latest, WEIR_FOREVER, error);
    weir_state_close(&state);
    return ok && weir_propagate(context, 0, message, error);
}

static const weir_node_type previous_type = {
    .abi = WEIR_NODE_ABI,
    .name = "Previous",
    .terminals = terminals,
    .configure = configure,
    .process = process,
};

WEIR_PLUGIN(&words_type, &previous_type);
