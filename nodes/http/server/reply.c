/* HTTPReply: answers a request with the message, once the unit of work is on disk. */
#include "http/common/content_type.h"
#include "http/common/headers.h"
#include "http/server/daemon.h"
#include "http/server/module.h"
#include "http/server/outbox.h"

#include <weir/text.h>
#include <weir/traits.h>

enum {
    TERMINAL_OUT
};

enum {
    LOWEST_STATUS = 200,
    HIGHEST_STATUS = 599,
};

typedef struct reply_config {
    listener_choice listener;
    const weir_template *status;
    weir_list headers;
} reply_config;

typedef struct reply_state {
    outbox *outbox;
    weir_buffer text;
} reply_state;

static bool parse_status(weir_span text, unsigned *status, weir_error *error) {
    int64_t number = 0;
    if (!weir_parse_integer(text, &number, error) || number < LOWEST_STATUS ||
        number > HIGHEST_STATUS) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "the status must be from %d to %d, not '%.*s%s'", LOWEST_STATUS,
                         HIGHEST_STATUS, WEIR_EXCERPT_ARGS(text));
    }
    *status = (unsigned)number;
    return true;
}

static bool configure(weir_setup *setup, void *settings, weir_error *error) {
    reply_config *config = settings;
    const char *constant = config->status ? weir_template_constant(config->status) : NULL;
    weir_setup_traits(setup, WEIR_KEEPS_DOMAIN);
    unsigned status = 0;
    return listener_choose(setup, &config->listener, error) &&
           (!constant || parse_status(weir_span_of(constant), &status, error)) &&
           http_headers_check(&config->headers, error);
}

static bool start(weir_context *context, const void *settings, weir_error *error) {
    const reply_config *config = settings;
    reply_state *state = weir_context_state(context);
    state->outbox = outbox_find(context, config->listener.settings, error);
    return state->outbox != NULL;
}

static bool read_transport_field(weir_message *message, weir_span name, weir_value *value,
                                 weir_error *error) {
    weir_field http;
    weir_field field;
    if (!weir_field_child(weir_message_root(message), WEIR_SPAN("HTTP"), &http, error) ||
        !weir_field_child(http, name, &field, error)) {
        return false;
    }
    *value = weir_field_value(field);
    return true;
}

static bool find_request_id(weir_message *message, const weir_descriptor *descriptor, weir_id *id,
                            weir_error *error) {
    weir_value given;
    if (!read_transport_field(message, WEIR_SPAN("RequestId"), &given, error)) {
        return false;
    }
    *id = descriptor->correl_id;
    bool is_id = given.kind == WEIR_VALUE_BYTES || given.kind == WEIR_VALUE_TEXT;
    if (given.kind != WEIR_VALUE_NONE && !(is_id && weir_id_parse(given.span, id, error))) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "Root.HTTP.RequestId must be 24 bytes, or 48 hexadecimal digits");
    }
    return !weir_id_is_zero(id) ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     "there is no request to reply to: neither Root.HTTP.RequestId nor "
                     "Root.MQMD.CorrelId is set");
}

static bool find_status(weir_context *context, const reply_config *config, weir_message *message,
                        unsigned *status, weir_error *error) {
    weir_buffer *text = &((reply_state *)weir_context_state(context))->text;
    weir_buffer_clear(text);
    if (config->status) {
        return weir_template_render(context, config->status, message, weir_escape_exact, text,
                                    error) &&
               parse_status(weir_buffer_span(text), status, error);
    }
    weir_value given;
    if (!read_transport_field(message, WEIR_SPAN("Status"), &given, error)) {
        return false;
    }
    *status = MHD_HTTP_OK;
    weir_value_format(text, given);
    return given.kind == WEIR_VALUE_NONE || parse_status(weir_buffer_span(text), status, error);
}

static bool render_own_headers(weir_context *context, const reply_config *config,
                               weir_message *message, weir_buffer *headers, weir_error *error) {
    weir_buffer_clear(headers);
    return http_headers_render(context, &config->headers, message, headers, error) &&
           (headers->length <= LARGEST_REPLY_HEADERS ||
            weir_fail(error, WEIR_ERROR_LIMIT,
                      "the headers take %zu bytes, more than the limit of %d", headers->length,
                      LARGEST_REPLY_HEADERS));
}

static void add_content_type(const weir_message *message, const weir_envelope *saved,
                             weir_buffer *headers) {
    char text[HTTP_CONTENT_TYPE_SIZE];
    http_default_content_type(weir_message_domain(message), saved, text);
    header_list_add(headers, MHD_HTTP_HEADER_CONTENT_TYPE, weir_span_of(text));
}

static http_answer *make_answer(weir_context *context, const reply_config *config,
                                weir_message *message, const weir_envelope *saved,
                                weir_error *error) {
    weir_buffer *headers = &((reply_state *)weir_context_state(context))->text;
    weir_id id;
    unsigned status = 0;
    if (!find_request_id(message, &saved->descriptor, &id, error) ||
        !find_status(context, config, message, &status, error) ||
        !render_own_headers(context, config, message, headers, error)) {
        return NULL;
    }
    bool has_body = status != MHD_HTTP_NO_CONTENT && status != MHD_HTTP_RESET_CONTENT &&
                    status != MHD_HTTP_NOT_MODIFIED && weir_blob_span(saved->body).length > 0;
    if (has_body && !header_list_has(headers, MHD_HTTP_HEADER_CONTENT_TYPE)) {
        add_content_type(message, saved, headers);
    }
    if (!weir_buffer_check(headers, error)) {
        return NULL;
    }
    http_answer *answer =
        answer_new(&id, status, weir_buffer_span(headers), has_body ? saved->body : NULL, error);
    if (answer) {
        weir_span_copy(weir_span_of(weir_context_name(context)), answer->node, sizeof answer->node);
    }
    return answer;
}

static bool process(weir_context *context, const void *settings, weir_message *message,
                    weir_error *error) {
    const reply_state *state = weir_context_state(context);
    weir_envelope saved;
    if (!weir_message_save(message, &saved, error)) {
        return false;
    }
    http_answer *answer = make_answer(context, settings, message, &saved, error);
    weir_envelope_release(&saved);
    return answer && outbox_add(state->outbox, context, answer, error) &&
           weir_propagate(context, TERMINAL_OUT, message, error);
}

static void release_state(void *state) {
    weir_buffer_free(&((reply_state *)state)->text);
}

static const weir_terminal terminals[] = {
    {
        .name = "out",
        .help = "The message. The reply is sent only when the flow has committed.",
        .may_be_unwired = true,
    },
    {0},
};

static const weir_property properties[] = {
    {
        .name = "status",
        .help = "From 200 to 599. Without it: Root.HTTP.Status, or else 200.",
        .type = WEIR_PROPERTY_TEMPLATE,
        .offset = offsetof(reply_config, status),
    },
    LISTENER_PROPERTY(reply_config),
    {0},
};

static const weir_child children[] = {
    HTTP_HEADER_CHILD(reply_config, headers),
    {0},
};

const weir_node_type http_reply_type = {
    .abi = WEIR_NODE_ABI,
    .name = "HTTPReply",
    .help = "Answers the request that Root.HTTP.RequestId names, or else Root.MQMD.CorrelId, with "
            "the message's body, once the flow's work is on disk.",
    .terminals = terminals,
    .properties = properties,
    .children = children,
    .resource = &listener_resource,
    .config_size = sizeof(reply_config),
    .state_size = sizeof(reply_state),
    .configure = configure,
    .start = start,
    .process = process,
    .release_state = release_state,
};
