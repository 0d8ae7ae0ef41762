/* HTTPRequest: calls a service in the middle of a flow, at least once. */
#include "http/client/config.h"
#include "http/common/content_type.h"

enum {
    LONGEST_RETRY_AFTER = 5 * 60 * 1000
};

typedef struct request_state {
    transfer *transfer;
    weir_buffer rendered;
} request_state;

/* ---- On each thread ---- */

static bool start(weir_context *context, const void *settings, weir_error *error) {
    const request_config *config = settings;
    request_state *state = weir_context_state(context);
    state->transfer = transfer_open(context, &config->transfer, error);
    return state->transfer != NULL;
}

static void release_state(void *kept) {
    request_state *state = kept;
    transfer_close(state->transfer);
    weir_buffer_free(&state->rendered);
}

/* ---- With a message ---- */

static bool prepare_url(weir_context *context, const request_config *config, weir_message *message,
                        weir_error *error) {
    request_state *state = weir_context_state(context);
    weir_buffer_clear(&state->rendered);
    return url_render(context, &config->url, message, &state->rendered, error) &&
           transfer_set_url(state->transfer, weir_buffer_text(&state->rendered), error);
}

static bool prepare_headers(weir_context *context, const request_config *config,
                            weir_message *message, weir_error *error) {
    request_state *state = weir_context_state(context);
    weir_buffer_clear(&state->rendered);
    bool ok = http_headers_render(context, &config->headers, message, &state->rendered, error);
    weir_span rest = weir_buffer_span(&state->rendered);
    const char *name;
    const char *value;
    while (ok && header_list_next(&rest, &name, &value)) {
        ok = transfer_add_header(state->transfer, name, value, error);
    }
    return ok;
}

static bool prepare_body(const request_config *config, weir_message *message, transfer *call,
                         weir_error *error) {
    if (!config->send_body) {
        /* These methods must state a length even so. */
        return config->method >= METHOD_GET || transfer_set_body(call, NULL, error);
    }
    weir_envelope saved;
    if (!weir_message_save(message, &saved, error)) {
        return false;
    }
    bool ok = true;
    if (!http_headers_have(&config->headers, "Content-Type")) {
        char type[HTTP_CONTENT_TYPE_SIZE];
        http_default_content_type(weir_message_domain(message), &saved, type);
        ok = transfer_add_header(call, "Content-Type", type, error);
    }
    ok = ok && transfer_set_body(call, saved.body, error);
    weir_envelope_release(&saved);
    return ok;
}

static bool check_status(const transfer *done, weir_retry *retry, weir_error *error) {
    int status = transfer_status(done);
    if (status != 429 && status != 502 && status != 503 && status != 504) {
        return true;
    }
    retry->least_pause = transfer_retry_after(done, LONGEST_RETRY_AFTER);
    weir_error_set(error, HTTP_ERROR, "the status is %d", status);
    error->passing = true;
    return false;
}

static void name_request(const request_config *config, weir_error *error) {
    weir_error_prefix(error, "%s %s", config->transfer.method, config->url.origin);
}

static bool perform_with_retries(weir_context *context, const request_config *config,
                                 transfer *call, weir_error *error) {
    weir_retry retry = {.duration = config->retry_for};
    do {
        retry.least_pause = 0;
        if (transfer_perform(call, context, error) && check_status(call, &retry, error)) {
            return true;
        }
        name_request(config, error);
    } while (weir_context_retry(context, &retry, error));
    return false;
}

static bool process(weir_context *context, const void *settings, weir_message *message,
                    weir_error *error) {
    const request_config *config = settings;
    transfer *call = ((request_state *)weir_context_state(context))->transfer;
    bool ok = prepare_url(context, config, message, error) &&
              prepare_headers(context, config, message, error) &&
              prepare_body(config, message, call, error) &&
              weir_session_sync(weir_context_session(context), error) &&
              perform_with_retries(context, config, call, error) &&
              response_insert(&config->response, call, message, error);
    int status = transfer_status(call);
    int terminal = response_is_success(call) ? TERMINAL_OUT : TERMINAL_ERROR;
    transfer_clear(call); /* a loop in the flow may bring the message back here */
    if (!ok) {
        return false;
    }
    if (weir_propagate(context, terminal, message, error)) {
        return true;
    }
    if (!weir_context_is_wired(context, terminal)) {
        weir_error_prefix(error, "the status is %d", status);
        name_request(config, error);
    }
    return false;
}

/* ---- The descriptor ---- */

static const weir_terminal terminals[] = {
    {
        .name = "out",
        .help = "The message with the response, if its status is 2xx.",
        .may_be_unwired = true,
    },
    {
        .name = "error",
        .help = "The same for any other status, except 429, 502, 503 and 504, which are retried.",
    },
    {0},
};

static const weir_child children[] = {
    HTTP_HEADER_CHILD(request_config, headers),
    {0},
};

static const weir_node_type http_request_type = {
    .abi = WEIR_NODE_ABI,
    .name = "HTTPRequest",
    .help = "Calls an HTTP service, at least once, and puts the response in the message.",
    .terminals = terminals,
    .properties = request_properties,
    .children = children,
    .config_size = sizeof(request_config),
    .state_size = sizeof(request_state),
    .configure = request_configure,
    .start = start,
    .process = process,
    .release_state = release_state,
};

WEIR_PLUGIN(&http_request_type);
