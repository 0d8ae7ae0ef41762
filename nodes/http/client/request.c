/* HTTPRequest: calls a service in the middle of a flow, at least once. */
#include "http/client/response.h"
#include "http/client/url.h"
#include "http/common/content_type.h"
#include "http/common/headers.h"

#include <ctype.h>
#include <strings.h>
#include <unistd.h>
#include <weir/traits.h>

enum {
    TERMINAL_OUT,
    TERMINAL_ERROR,
};

enum {
    METHOD_POST,
    METHOD_PUT,
    METHOD_PATCH,
    METHOD_GET, /* from here on, no body is sent unless the flow says so */
    METHOD_DELETE,
    METHOD_OPTIONS,
    METHOD_HEAD,
};

static const char *const methods[] = {"POST",   "PUT",     "PATCH", "GET",
                                      "DELETE", "OPTIONS", "HEAD",  NULL};

enum {
    LONGEST_RETRY_AFTER = 5 * 60 * 1000
};

typedef struct request_config {
    request_url url;
    int method;
    bool send_body;
    weir_list headers;
    transfer_settings transfer;
    response_settings response;
    int64_t retry_for;
} request_config;

typedef struct request_state {
    transfer *transfer;
    weir_buffer rendered;
} request_state;

/* ---- At load ---- */

static bool configure_method(const weir_setup *setup, request_config *config, weir_error *error) {
    config->transfer.method = methods[config->method];
    if (!weir_setup_is_given(setup, "sendBody")) {
        config->send_body = config->method < METHOD_GET;
    }
    return config->method != METHOD_HEAD || !config->send_body ||
           weir_fail(error, WEIR_ERROR_INVALID, "a HEAD request cannot have a body");
}

static bool check_headers(const weir_list *headers, weir_error *error) {
    const http_header_setting *each = headers->items;
    for (size_t i = 0; i < headers->count; i++) {
        if (strcasecmp(each[i].name, "Host") == 0 && !weir_template_constant(each[i].value)) {
            return weir_fail(error, WEIR_ERROR_INVALID,
                             "header '%s': a message cannot choose the host", each[i].name);
        }
    }
    return http_headers_check(headers, error);
}

/* libcurl would send a token just as it is, line ends and all. */
static bool check_token(const char *token, weir_error *error) {
    const char *end = token;
    while (isgraph((unsigned char)*end)) {
        end++;
    }
    return (end != token && *end == '\0') ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     "token: it must be one word of ASCII, without 'Bearer ' before it");
}

static bool check_credentials(const request_config *config, weir_error *error) {
    const transfer_settings *given = &config->transfer;
    int ways = (given->username != NULL) + (given->token != NULL) + config->url.has_user +
               http_headers_have(&config->headers, "Authorization");
    if (ways > 1) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "give only one of username, token, an Authorization header and a user "
                         "in the url");
    }
    if (given->password && !given->username) {
        return weir_fail(error, WEIR_ERROR_INVALID, "a password needs a username");
    }
    if (given->username && strchr(given->username, ':')) {
        return weir_fail(error, WEIR_ERROR_INVALID, "username: it cannot hold a colon");
    }
    return !given->token || check_token(given->token, error);
}

static bool check_readable(const char *property, const char *path, weir_error *error) {
    return !path || access(path, R_OK) == 0 ||
           weir_fail_errno(error, "%s: cannot read %s", property, path);
}

static bool check_tls(const transfer_settings *given, weir_error *error) {
    if ((given->key_file || given->key_password) && !given->certificate_file) {
        return weir_fail(error, WEIR_ERROR_INVALID, "a key needs a certificate");
    }
    return check_readable("ca", given->ca_file, error) &&
           check_readable("certificate", given->certificate_file, error) &&
           check_readable("key", given->key_file, error);
}

static bool check_connection(const transfer_settings *given, weir_error *error) {
    if (given->timeout == 0 || given->connect_timeout == 0) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "a timeout cannot be 0; for no limit, write 'unlimited'");
    }
    return !given->proxy || given->proxy[0] == '\0' || url_check_proxy(given->proxy, error);
}

static bool check_location(const weir_path *location, weir_error *error) {
    if (weir_path_is_root(location) || weir_path_check_appendable(location, error)) {
        return true;
    }
    weir_error_prefix(error, "location");
    return false;
}

static bool is_safe_to_repeat(const request_config *config) {
    const http_header_setting *headers = config->headers.items;
    for (size_t i = 0; i < config->headers.count; i++) {
        if (weir_span_is_ignoring_case(weir_span_of(headers[i].name), "Idempotency-Key")) {
            return true;
        }
    }
    return config->method != METHOD_POST && config->method != METHOD_PATCH;
}

static void declare_conduct(weir_setup *setup, const request_config *config) {
    weir_setup_traits(setup, WEIR_MAY_FAIL | (is_safe_to_repeat(config) ? 0 : WEIR_ACTS_AT_ONCE));
    if (weir_path_is_root(config->response.location)) {
        weir_setup_domain(setup, TERMINAL_OUT, config->response.domain);
    } else {
        weir_setup_traits(setup, WEIR_KEEPS_DOMAIN);
    }
}

static bool configure(weir_setup *setup, void *settings, weir_error *error) {
    request_config *config = settings;
    declare_conduct(setup, config);
    weir_setup_awaits_flows(setup); /* the service may be a flow of this very server */
    return url_configure(&config->url, error) && configure_method(setup, config, error) &&
           check_headers(&config->headers, error) && check_credentials(config, error) &&
           check_tls(&config->transfer, error) && check_connection(&config->transfer, error) &&
           check_location(config->response.location, error);
}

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

static const weir_property properties[] = {
    {
        .name = "url",
        .help =
            "Where to send it. An {expression} may stand in the path, or in a value of the query.",
        .type = WEIR_PROPERTY_TEMPLATE,
        .offset = offsetof(request_config, url.pattern),
        .required = true,
    },
    {
        .name = "method",
        .help = "The request's method.",
        .type = WEIR_PROPERTY_CHOICE,
        .offset = offsetof(request_config, method),
        .choices = methods,
        .fallback = "POST",
    },
    {
        .name = "sendBody",
        .help = "Whether the message's body is sent. By default it is with POST, PUT and PATCH.",
        .type = WEIR_PROPERTY_BOOLEAN,
        .offset = offsetof(request_config, send_body),
    },
    {
        .name = "location",
        .help = "Where the response's body goes, as a new field. Root alone replaces the body.",
        .type = WEIR_PROPERTY_PATH,
        .offset = offsetof(request_config, response.location),
        .fallback = "Root",
    },
    {
        .name = "domain",
        .help = "How to read a 2xx response. By default, as its Content-Type says.",
        .type = WEIR_PROPERTY_DOMAIN,
        .offset = offsetof(request_config, response.domain),
    },
    {
        .name = "timeout",
        .help = "The longest that one try may take, from connecting to the last byte.",
        .type = WEIR_PROPERTY_DURATION,
        .offset = offsetof(request_config, transfer.timeout),
        .fallback = "30s",
    },
    {
        .name = "connectTimeout",
        .help = "The longest that DNS, connecting and the TLS handshake may take.",
        .type = WEIR_PROPERTY_DURATION,
        .offset = offsetof(request_config, transfer.connect_timeout),
        .fallback = "10s",
    },
    {
        .name = "retryFor",
        .help = "How long to keep trying while the service is unreachable or busy.",
        .type = WEIR_PROPERTY_DURATION,
        .offset = offsetof(request_config, retry_for),
    },
    {
        .name = "maxResponseSize",
        .help = "The longest response body, once it is decompressed.",
        .type = WEIR_PROPERTY_SIZE,
        .offset = offsetof(request_config, transfer.max_response_size),
        .minimum = 1,
        .maximum = WEIR_MAX_BODY_SIZE,
        .fallback = "100MiB",
    },
    {
        .name = "username",
        .help = "For basic authentication.",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(request_config, transfer.username),
    },
    {
        .name = "password",
        .help = "For basic authentication. Take it from a variable.",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(request_config, transfer.password),
    },
    {
        .name = "token",
        .help = "A bearer token. Take it from a variable.",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(request_config, transfer.token),
    },
    {
        .name = "ca",
        .help = "A PEM file of the authorities to trust, in place of the system's.",
        .type = WEIR_PROPERTY_PLACE,
        .offset = offsetof(request_config, transfer.ca_file),
    },
    {
        .name = "certificate",
        .help = "A PEM file of the client's certificate and its chain.",
        .type = WEIR_PROPERTY_PLACE,
        .offset = offsetof(request_config, transfer.certificate_file),
    },
    {
        .name = "key",
        .help = "A PEM file of its private key, unless that is in the certificate's file.",
        .type = WEIR_PROPERTY_PLACE,
        .offset = offsetof(request_config, transfer.key_file),
    },
    {
        .name = "keyPassword",
        .help = "For a key that is encrypted. Take it from a variable.",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(request_config, transfer.key_password),
    },
    {
        .name = "proxy",
        .help = "The URL of an HTTP proxy; empty for none. The environment's is not used.",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(request_config, transfer.proxy),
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
    .properties = properties,
    .children = children,
    .config_size = sizeof(request_config),
    .state_size = sizeof(request_state),
    .configure = configure,
    .start = start,
    .process = process,
    .release_state = release_state,
};

WEIR_PLUGIN(&http_request_type);
