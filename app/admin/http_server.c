/* Reading requests within limits, and sending their answers. */
#include "admin/gate.h"
#include "http/common/endpoint.h"
#include "http/common/header_list.h"
#include "http/common/lingering.h"

#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <weir/host/http_protocol.h>
#include <weir/host/thread.h>

enum {
    MOST_CONNECTIONS = 512,
    MOST_FROM_ONE_ADDRESS = 256,
    CONNECTION_MEMORY = 128 * 1024, /* holds the headers of a request and of its answer */
    MOST_BUFFERED = 1024 * 1024 * 1024,
    STRANGER_IDLE_SECONDS = 10, /* until a connection has shown the token */
    IDLE_SECONDS = 120,
    SENDING_GRACE = 2000, /* at a stop, for clients that are slow to read their answers */
    STOP_PAUSE = 2,
};

static const refusal too_large = {MHD_HTTP_CONTENT_TOO_LARGE, "the body is larger than 160 MiB"};
static const refusal needless_body = {MHD_HTTP_BAD_REQUEST, "that path takes no body"};
static const refusal unknown_coding = {MHD_HTTP_NOT_IMPLEMENTED,
                                       "the only Transfer-Encoding that is read is chunked"};
static const refusal busy = {MHD_HTTP_SERVICE_UNAVAILABLE,
                             "the server is busy or stopping; nothing was done"};

static const char *const constant_headers[][2] = {
    {API_HEADER, API_VERSION},
    {"Cache-Control", "no-store"},
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
};

struct http_server {
    http_server_options options;
    endpoint endpoint;
    atomic_size_t buffered_size;
    atomic_bool is_stopping;
    atomic_int answering; /* requests that are with the API */
    atomic_int unsent;    /* those, and the ones whose answers are on their way */
};

typedef struct exchange {
    api_request request;
    http_server *server;
    struct MHD_Connection *connection;
    weir_buffer body;
    size_t reserved; /* its part of buffered_size */
    size_t received;
    const refusal *refused;
    api_settlement *settlement;
    bool is_cut_short; /* refused with its body unread */
    bool is_unsent;
    char target[];
} exchange;

static int socket_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static const char *header(const api_request *request, const char *name) {
    const exchange *each = (const exchange *)request;
    return MHD_lookup_connection_value(each->connection, MHD_HEADER_KIND, name);
}

typedef struct header_search {
    const char *name;
    weir_buffer *values;
} header_search;

static enum MHD_Result gather_header(void *argument, enum MHD_ValueKind kind, const char *name,
                                     const char *value) {
    const header_search *wanted = argument;
    (void)kind;
    if (value && strcasecmp(name, wanted->name) == 0) {
        weir_buffer_format(wanted->values, "%s,", value);
    }
    return MHD_YES;
}

static void header_list(const api_request *request, const char *name, weir_buffer *values) {
    const exchange *each = (const exchange *)request;
    header_search wanted = {name, values};
    MHD_get_connection_values(each->connection, MHD_HEADER_KIND, gather_header, &wanted);
}

static bool has_hung_up(const exchange *each) {
    struct pollfd watched = {.fd = socket_of(each->connection), .events = POLLRDHUP};
    return poll(&watched, 1, 0) > 0;
}

static bool is_called_off(const api_request *request) {
    const exchange *each = (const exchange *)request;
    return each->server->is_stopping || has_hung_up(each);
}

/* ---- Answering ---- */

static void add_usual_headers(api_response *response) {
    for (size_t i = 0; i < WEIR_COUNT(constant_headers); i++) {
        header_list_add(&response->headers, constant_headers[i][0],
                        weir_span_of(constant_headers[i][1]));
    }
    /* A Basic challenge would make a browser ask, and then send the token for any page. */
    if (response->status == MHD_HTTP_UNAUTHORIZED) {
        header_list_add(&response->headers, MHD_HTTP_HEADER_WWW_AUTHENTICATE, WEIR_SPAN("Bearer"));
    }
}

/* Takes the response's buffers. */
static enum MHD_Result respond(const exchange *each, api_response *response) {
    add_usual_headers(response);
    struct MHD_Response *sent = response->headers.failed
                                    ? NULL
                                    : MHD_create_response_from_buffer_with_free_callback(
                                          response->body.length, response->body.data, free);
    enum MHD_Result result = MHD_NO;
    if (sent) {
        result = endpoint_respond(each->connection, (unsigned)response->status,
                                  weir_buffer_span(&response->headers), sent);
    } else {
        weir_buffer_free(&response->body);
    }
    weir_buffer_free(&response->headers);
    return result;
}

static enum MHD_Result refuse(const exchange *each, const refusal *why) {
    api_response response = {.status = why->status};
    header_list_add(&response.headers, MHD_HTTP_HEADER_CONTENT_TYPE, WEIR_SPAN("application/json"));
    weir_buffer_format(&response.body, "{\"error\":\"%s\"}", why->reason);
    return respond(each, &response);
}

static enum MHD_Result answer(exchange *each) {
    http_server *self = each->server;
    each->is_unsent = true;
    self->unsent++;
    self->answering++;
    if (self->is_stopping || each->body.failed) {
        self->answering--;
        return refuse(each, &busy);
    }
    api_response response = {0};
    each->request.body = weir_buffer_span(&each->body);
    self->options.answer(self->options.owner, &each->request, &response);
    self->answering--;
    each->settlement = response.settlement;

    /* A first write to a client that has gone succeeds, and would pass for a delivery. */
    if (each->settlement && has_hung_up(each)) {
        weir_buffer_free(&response.headers);
        weir_buffer_free(&response.body);
        return MHD_NO;
    }
    return respond(each, &response);
}

/* ---- Reading ---- */

/* Only here does the library show the target as it was sent. */
static void *new_exchange(void *argument, const char *target, struct MHD_Connection *connection) {
    size_t size = target ? strlen(target) + 1 : 0;
    exchange *each = target ? malloc(sizeof *each + size) : NULL;
    if (each) {
        *each = (exchange){
            .request = {.target = each->target,
                        .header = header,
                        .header_list = header_list,
                        .is_called_off = is_called_off},
            .server = argument,
            .connection = connection,
        };
        memcpy(each->target, target, size);
    }
    return each;
}

static const refusal *reserve(exchange *each, uint64_t size) {
    if (size > LARGEST_BODY) {
        return &too_large;
    }
    if (size <= each->reserved) {
        return NULL;
    }
    size_t more = size - each->reserved;
    each->reserved = size;
    size_t before = atomic_fetch_add(&each->server->buffered_size, more);
    return before + more > MOST_BUFFERED ? &busy : NULL;
}

/* A refusal that is sent before the body ends the connection, so one with no body waits. */
static enum MHD_Result read_head(exchange *each, const char *method) {
    api_request *request = &each->request;
    request->method = strcmp(method, MHD_HTTP_METHOD_HEAD) == 0 ? MHD_HTTP_METHOD_GET : method;
    const char *coding = header(request, MHD_HTTP_HEADER_TRANSFER_ENCODING);
    const char *length_text = header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    uint64_t length = length_text && !coding ? strtoull(length_text, NULL, 10) : 0;
    bool has_token = false;
    each->refused = gate_check(&each->server->options, request, &has_token);
    if (has_token) {
        MHD_set_connection_option(each->connection, MHD_CONNECTION_OPTION_TIMEOUT,
                                  (unsigned)IDLE_SECONDS);
    }
    if (!coding && length == 0) {
        return MHD_YES;
    }
    if (!each->refused && !has_token) {
        each->refused = &needless_body;
    }
    if (!each->refused) {
        bool is_readable = !coding || strcasecmp(coding, "chunked") == 0;
        each->refused = is_readable ? reserve(each, length) : &unknown_coding;
    }
    each->is_cut_short = each->refused != NULL;
    return each->refused ? refuse(each, each->refused) : MHD_YES;
}

/* The library cannot answer in the middle of a body, so the rest of a refused one is dropped. */
static enum MHD_Result read_body(exchange *each, weir_span part) {
    each->received += part.length;
    if (!each->refused && !(each->refused = reserve(each, each->received))) {
        weir_buffer_append_span(&each->body, part);
    }
    return each->received <= 2 * (size_t)LARGEST_BODY ? MHD_YES : MHD_NO;
}

/* It is called for the head, for each part of the body, and at the end. */
static enum MHD_Result handle(void *argument, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *data,
                              size_t *size, void **slot) {
    exchange *each = *slot;
    (void)argument;
    (void)connection;
    (void)path;
    (void)version;
    if (!each) {
        return MHD_NO;
    }
    if (!each->request.method) {
        return read_head(each, method);
    }
    if (*size > 0) {
        weir_span part = {data, *size};
        *size = 0;
        return read_body(each, part);
    }
    return each->refused ? refuse(each, each->refused) : answer(each);
}

static void linger(int socket) {
    const weir_clock *clock = weir_system_clock();
    lingering one = {0};
    shutdown(socket, SHUT_WR);
    lingering_add(&one, socket, clock->monotonic(clock));
    while (one.count > 0) {
        poll(one.sockets, one.count, (int)weir_time_until(clock, one.deadlines[0]));
        lingering_run(&one, clock->monotonic(clock));
    }
}

static void end_exchange(void *argument, struct MHD_Connection *connection, void **slot,
                         enum MHD_RequestTerminationCode how) {
    http_server *self = argument;
    exchange *each = *slot;
    if (!each) {
        return;
    }
    bool was_sent = how == MHD_REQUEST_TERMINATED_COMPLETED_OK;
    if (each->settlement) {
        each->settlement->settle(each->settlement, was_sent);
    }
    self->buffered_size -= each->reserved;
    self->unsent -= each->is_unsent;
    if (each->is_cut_short && was_sent) {
        linger(socket_of(connection));
    }
    weir_buffer_free(&each->body);
    free(each);
    *slot = NULL;
}

/* ---- The module ---- */

static void stop(http_server *self) {
    const weir_clock *clock = weir_system_clock();
    self->is_stopping = true;
    while (self->answering > 0) {
        poll(NULL, 0, STOP_PAUSE);
    }
    int64_t deadline = weir_deadline_after(clock, SENDING_GRACE);
    while (self->unsent > 0 && weir_time_until(clock, deadline) > 0) {
        poll(NULL, 0, STOP_PAUSE);
    }
    endpoint_stop(&self->endpoint);
    free(self);
}

/* The library's threads inherit the mask, and so take no signals. */
static bool start_threads(http_server *self, weir_error *error) {
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS, NULL},
        {MHD_OPTION_PER_IP_CONNECTION_LIMIT, MOST_FROM_ONE_ADDRESS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, STRANGER_IDLE_SECONDS, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY, NULL},
        {MHD_OPTION_THREAD_STACK_SIZE, WEIR_THREAD_STACK_SIZE, NULL},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)new_exchange, self},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)end_exchange, self},
        {MHD_OPTION_END, 0, NULL},
    };
    endpoint_settings wanted = {
        .address = self->options.address,
        .certificate = self->options.certificate,
        .key = self->options.key,
        .flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC,
        .options = options,
        .handle = handle,
    };
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    bool ok = endpoint_start(&self->endpoint, &wanted, error);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return ok;
}

static bool check_exposure(const http_server_options *options, weir_error *error) {
    return options->certificate || address_is_loopback(options->address) ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     "%s is not loopback, so it needs --http-certificate and --http-key",
                     options->address);
}

static http_server *start(const http_server_options *options, weir_error *error) {
    if (!address_check(options->address, error) || !check_exposure(options, error)) {
        return NULL;
    }
    http_server *self = weir_allocated(calloc(1, sizeof *self), error);
    if (!self) {
        return NULL;
    }
    self->options = *options;
    if (!start_threads(self, error)) {
        stop(self);
        return NULL;
    }
    return self;
}

static const char *url(const http_server *self) {
    return self->endpoint.url;
}

const http_server_module weir_http_server_module = {.start = start, .url = url, .stop = stop};
