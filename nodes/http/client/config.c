#include "http/client/config.h"

#include <strings.h>
#include <unistd.h>
#include <weir/traits.h>

static const char *const methods[] = {"POST",   "PUT",     "PATCH", "GET",
                                      "DELETE", "OPTIONS", "HEAD",  NULL};

const weir_property request_properties[] = {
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
    /* libcurl would send a token just as it is, line ends and all. */
    return !given->token || weir_is_ascii_word(weir_span_of(given->token)) ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     "token: it must be one word of ASCII, without 'Bearer ' before it");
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
    return http_headers_have(&config->headers, "Idempotency-Key") ||
           (config->method != METHOD_POST && config->method != METHOD_PATCH);
}

static void declare_conduct(weir_setup *setup, const request_config *config) {
    weir_setup_traits(setup, WEIR_MAY_FAIL | (is_safe_to_repeat(config) ? 0 : WEIR_ACTS_AT_ONCE));
    if (weir_path_is_root(config->response.location)) {
        weir_setup_domain(setup, TERMINAL_OUT, config->response.domain);
    } else {
        weir_setup_traits(setup, WEIR_KEEPS_DOMAIN);
    }
}

bool request_configure(weir_setup *setup, void *settings, weir_error *error) {
    request_config *config = settings;
    declare_conduct(setup, config);
    weir_setup_awaits_flows(setup); /* the service may be a flow of this very server */
    return url_configure(&config->url, error) && configure_method(setup, config, error) &&
           check_headers(&config->headers, error) && check_credentials(config, error) &&
           check_tls(&config->transfer, error) && check_connection(&config->transfer, error) &&
           check_location(config->response.location, error);
}
