/* HTTPInput: starts a flow with each request for a path. */
#include "http/server/module.h"
#include "http/server/outbox.h"
#include "http/server/path_pattern.h"
#include "http/server/stand_in.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>
#include <weir/exchange.h>
#include <weir/traits.h>

typedef struct input_config {
    listener_choice listener;
    route_rules rules;
    const char *method_list;
    const weir_domain *domain;
    int64_t instances;
} input_config;

/* The request is held until its unit of work commits, so that after a rollback it runs again. */
typedef struct input_state {
    weir_effect holding;
    http_request request;
    unsigned refusal; /* the status, if the request itself is at fault */
    mailbox *mailbox; /* NULL in a sandbox */
    outbox *outbox;
    route *route;
    route_taker taker;
} input_state;

static bool claim_requests(weir_setup *setup, const input_config *config, weir_error *error) {
    weir_buffer what = {0};
    bool ok = true;
    for (method_set method = 1; ok && method <= config->rules.methods; method <<= 1) {
        if (method & config->rules.methods) {
            what.length = 0;
            methods_format(method, &what);
            weir_buffer_append_byte(&what, ' ');
            path_pattern_append_shape(config->rules.path, &what);
            weir_buffer_format(&what, " on %s", config->listener.settings->address);
            const char *text = weir_buffer_text(&what);
            ok = weir_buffer_check(&what, error) && weir_setup_claim(setup, text, error);
        }
    }
    weir_buffer_free(&what);
    return ok;
}

static bool configure(weir_setup *setup, void *settings, weir_error *error) {
    input_config *config = settings;
    route_rules *rules = &config->rules;
    if (!listener_choose(setup, &config->listener, error) ||
        !path_pattern_check(rules->path, error) ||
        !methods_parse(config->method_list, &rules->methods, error) ||
        !check_time_limit("timeout", rules->limits.timeout, error)) {
        return false;
    }
    if (rules->token && (rules->token[0] == '\0' || strpbrk(rules->token, " \t\r\n"))) {
        return weir_fail(error, WEIR_ERROR_INVALID, "the token is empty, or has white space in it");
    }
    const listener_settings *shared = config->listener.settings;
    int64_t room = shared->max_buffered_size - shared->max_header_size;
    if (rules->limits.max_body_size > room) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "the listener's maxBufferedSize leaves room for a maxBodySize of only "
                         "%" PRId64 " bytes",
                         room);
    }
    weir_setup_traits(setup, WEIR_OPENS_UNIT);
    if (weir_setup_is_given(setup, "domain") ||
        (config->method_list && strcasecmp(config->method_list, "POST") == 0)) {
        weir_setup_domain(setup, 0, config->domain); /* other requests may well have no body */
    }
    weir_setup_instances(setup, (int)config->instances);
    weir_setup_awaits_flows(setup);
    return claim_requests(setup, config, error);
}

/* ---- The route, which instances, and versions of the project, share ---- */

static void *open_route(weir_context *context, const void *argument, weir_error *error) {
    const input_config *config = argument;
    listener *found = listener_find(context, config->listener.settings, error);
    return found ? route_open(listener_routes(found), &config->rules, error) : NULL;
}

static void close_route(void *service) {
    route_close(service);
}

static route *find_route(weir_context *context, const input_config *config, weir_error *error) {
    static const weir_service_type type = {.start = open_route, .stop = close_route};
    weir_buffer key = {0};
    weir_buffer_format(&key, "%s %x %s", config->listener.settings->address, config->rules.methods,
                       config->rules.path);
    const char *text = weir_buffer_text(&key);
    route *found = weir_buffer_check(&key, error)
                       ? weir_context_service(context, &type, text, config, error)
                       : NULL;
    weir_buffer_free(&key);
    return found;
}

static bool start(weir_context *context, const void *settings, weir_error *error) {
    const input_config *config = settings;
    input_state *state = weir_context_state(context);
    if (weir_context_is_sandboxed(context)) {
        return (state->outbox = outbox_find(context, config->listener.settings, error)) != NULL;
    }
    listener *found = listener_find(context, config->listener.settings, error);
    if (!found) {
        return false;
    }
    state->mailbox = listener_mailbox(found);
    return (state->outbox = outbox_find(context, config->listener.settings, error)) &&
           (state->route = find_route(context, config, error));
}

/* Not in `start`, since the deploy that this version belongs to could then still fail. */
static bool begin_serving(weir_context *context, const input_config *config, weir_error *error) {
    input_state *state = weir_context_state(context);
    if (!route_serve(state->route, &config->rules, error)) {
        return false;
    }
    state->taker.context = context;
    mailbox_notify(state->mailbox, NOTICE_SERVE);
    return true;
}

/* ---- Requests ---- */

static bool holds_request(const input_state *state) {
    return state->request.bytes.data != NULL;
}

static void end_holding(weir_effect *effect, bool kept) {
    if (kept) {
        weir_buffer_free(&((input_state *)effect)->request.bytes);
    }
}

static bool await_request(weir_context *context, weir_error *error) {
    input_state *state = weir_context_state(context);
    if (holds_request(state) &&
        weir_time_until(weir_context_clock(context), state->request.deadline) > 0) {
        return true;
    }
    weir_buffer_free(&state->request.bytes);
    while (!route_take(state->route, &state->taker, &state->request)) {
        mailbox_hurry(state->mailbox);
        if (!weir_context_sleep(context, WEIR_FOREVER, error)) {
            return false;
        }
    }
    return true;
}

static bool take_request(weir_context *context, const input_config *config, weir_error *error) {
    input_state *state = weir_context_state(context);
    if (!state->mailbox) {
        return stand_in_take(context, &config->rules, &state->request, error);
    }
    return (state->taker.context || begin_serving(context, config, error)) &&
           await_request(context, error);
}

static bool receive(weir_context *context, const void *settings, weir_message *message,
                    weir_intake *intake, weir_error *error) {
    const input_config *config = settings;
    input_state *state = weir_context_state(context);
    state->holding.end = end_holding;
    if (!take_request(context, config, error) ||
        !weir_context_add_effect(context, &state->holding, error)) {
        return false;
    }
    *intake = (weir_intake){
        .attempt = 1,
        .last_attempt = 1,
        .transactional = true,
        .deadline = state->request.deadline,
    };
    return request_load(&state->request, config->rules.path, config->domain, message,
                        &state->refusal, error);
}

static void log_failure(weir_context *context, unsigned status, const weir_error *cause) {
    char line[WEIR_ERROR_LINE_SIZE];
    char text[sizeof "answered 500: " + sizeof line];
    snprintf(text, sizeof text, "answered %u: %s", status, weir_error_describe(cause, line));
    bool is_fault = status == MHD_HTTP_INTERNAL_SERVER_ERROR;
    weir_context_log(context, is_fault ? WEIR_LOG_ERROR : WEIR_LOG_WARNING, weir_span_of(text));
}

static http_answer *answer_failure(const input_state *state, unsigned status,
                                   const weir_error *cause) {
    const weir_id *id = &state->request.id;
    if (state->refusal != 0) {
        return answer_with_text(id, status, "%s", cause->text);
    }
    char id_text[REQUEST_ID_TEXT_SIZE];
    return answer_with_text(id, status, "request %s %s", request_id_text(id, id_text),
                            cause->passing ? "could not be handled now, and was rolled back"
                                           : "failed, and was rolled back");
}

/* The caller is told, and decides whether to send it again. A dead letter would make two. */
static bool set_aside(weir_context *context, const void *settings, const weir_error *cause,
                      bool at_any_cost, weir_error *error) {
    const input_state *state = weir_context_state(context);
    (void)settings;
    (void)at_any_cost;
    unsigned status = state->refusal;
    if (status == 0) {
        status = cause->passing ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
    log_failure(context, status, cause);
    return outbox_add(state->outbox, context, answer_failure(state, status, cause), error);
}

static void release_state(void *argument) {
    input_state *state = argument;
    if (state->route) {
        route_leave(state->route, &state->taker);
    }
    if (holds_request(state) && state->mailbox) {
        mailbox_post(state->mailbox,
                     answer_with_text(&state->request.id, MHD_HTTP_SERVICE_UNAVAILABLE,
                                      "the server is stopping; the request was rolled back"));
    }
    weir_buffer_free(&state->request.bytes);
}

static const weir_terminal terminals[] = {
    {.name = "out", .help = "Each request, with Root.HTTP. Root.MQMD.MsgId is its RequestId."},
    {0},
};

static const weir_property properties[] = {
    {
        .name = "path",
        .help =
            "Such as /orders/:id. A last segment of * takes the rest. Both fill Root.HTTP.Params.",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(input_config, rules.path),
        .required = true,
    },
    {
        .name = "method",
        .help = "One or more, such as \"PUT POST\". GET takes HEAD too. Without it, all are taken.",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(input_config, method_list),
    },
    {
        .name = "domain",
        .help = "How bodies are parsed. One that is malformed gets 400.",
        .type = WEIR_PROPERTY_DOMAIN,
        .offset = offsetof(input_config, domain),
        .fallback = "BLOB",
    },
    {
        .name = "timeout",
        .help = "How long a request waits for its reply before it gets 504.",
        .type = WEIR_PROPERTY_DURATION,
        .offset = offsetof(input_config, rules.limits.timeout),
        .fallback = "30s",
    },
    {
        .name = "token",
        .help =
            "A bearer token that requests must have, such as ${file:api.token}. Others get 401.",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(input_config, rules.token),
    },
    {
        .name = "maxBodySize",
        .help = "A larger body gets 413.",
        .type = WEIR_PROPERTY_SIZE,
        .offset = offsetof(input_config, rules.limits.max_body_size),
        .fallback = "32MiB",
        .maximum = WEIR_MAX_BODY_SIZE,
    },
    {
        .name = "maxWaiting",
        .help = "How many requests may wait for a free instance. More get 503.",
        .type = WEIR_PROPERTY_INTEGER,
        .offset = offsetof(input_config, rules.limits.max_waiting),
        .fallback = "4096",
        .minimum = 1,
        .maximum = 1000000,
    },
    {
        .name = "instances",
        .help = "How many requests run at once. One that only awaits its reply does not count.",
        .type = WEIR_PROPERTY_INTEGER,
        .offset = offsetof(input_config, instances),
        .fallback = "1",
        .minimum = 1,
        .maximum = 256,
    },
    LISTENER_PROPERTY(input_config),
    {0},
};

const weir_node_type http_input_type = {
    .abi = WEIR_NODE_ABI,
    .name = "HTTPInput",
    .help = "Starts the flow with each HTTP request for a path. An HTTPReply answers it.",
    .terminals = terminals,
    .properties = properties,
    .resource = &listener_resource,
    .config_size = sizeof(input_config),
    .state_size = sizeof(input_state),
    .configure = configure,
    .start = start,
    .receive = receive,
    .set_aside = set_aside,
    .release_state = release_state,
};
