/* Carrying out one client's requests. */
#include "envelope/descriptor_codec.h"
#include "queue/definition.h"
#include "remote/connection.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_HANDLES = 65536
};

typedef bool handler(connection *client, weir_reader *request, weir_error *error);

static bool check_request(const weir_reader *request, weir_error *error) {
    return !request->damaged ||
           weir_fail_reason(error, WEIR_MQRC_UNEXPECTED_ERROR, "the request is malformed");
}

static bool hello(connection *client, weir_reader *request, weir_error *error) {
    if (weir_read_number(request) != PROTOCOL_VERSION) {
        return weir_fail_reason(error, WEIR_MQRC_Q_MGR_NOT_AVAILABLE,
                                "the running server is another version of Weir; restart it");
    }
    weir_write_span(&client->results, weir_span_of(weir_session_manager_name(client->session)));
    bool stays = weir_read_number(request) != 0;
    return !stays || server_check_lasting(client->server, error);
}

static bool yield(connection *client, weir_reader *request, weir_error *error) {
    (void)request;
    return server_yield(client->server) ||
           weir_fail(error, WEIR_ERROR_INVALID, "a server is already running on it, as process %d",
                     (int)getpid());
}

static bool goodbye(connection *client, weir_reader *request, weir_error *error) {
    (void)request;
    (void)error;
    client->said_goodbye = true;
    return true;
}

/* If the nudge is here already, the socket would never stir for it. */
static bool await(connection *client, weir_reader *request, weir_error *error) {
    int64_t duration = read_duration(request);
    if (!check_request(request, error)) {
        return false;
    }
    weir_span received = weir_buffer_span(&client->received);
    bool is_nudged = request->rest.data + request->rest.length < received.data + received.length;
    client->is_awaiting = true;
    bool ok = is_nudged || weir_session_await(client->session, duration, error);
    client->is_awaiting = false;
    return ok;
}

static bool define(connection *client, weir_reader *request, weir_error *error) {
    weir_queue_definition definition;
    weir_read_definition(request, &definition);
    bool replace = weir_read_number(request) != 0;
    return check_request(request, error) &&
           weir_session_define(client->session, &definition, replace, error);
}

static bool remove_from(connection *client, weir_reader *request, weir_error *error) {
    const char *name = read_string(request);
    uint64_t what = (uint64_t)weir_read_number(request);
    request->damaged |= what > WEIR_REMOVE_QUEUE_AND_MESSAGES;
    return check_request(request, error) &&
           weir_session_remove(client->session, name, (weir_removal)what, error);
}

static bool inquire(connection *client, weir_reader *request, weir_error *error) {
    const char *name = read_string(request);
    weir_buffer found = {0};
    bool ok = check_request(request, error) &&
              weir_session_inquire(client->session, name[0] != '\0' ? name : NULL, &found, error);
    const weir_queue_status *statuses = (const weir_queue_status *)found.data;
    for (size_t i = 0; ok && i < found.length / sizeof *statuses; i++) {
        write_status(&client->results, &statuses[i]);
    }
    weir_buffer_free(&found);
    return ok;
}

static size_t handle_count(const connection *client) {
    return client->queues.length / sizeof(weir_queue *);
}

static weir_queue **handle_slot(const connection *client, size_t handle) {
    return (weir_queue **)client->queues.data + handle;
}

static weir_queue **find_handle(connection *client, weir_reader *request, weir_error *error) {
    uint64_t handle = (uint64_t)weir_read_number(request);
    if (handle < handle_count(client) && *handle_slot(client, handle)) {
        return handle_slot(client, handle);
    }
    weir_error_set_reason(error, WEIR_MQRC_HOBJ_ERROR, "the queue is not open");
    return NULL;
}

static bool find_free_handle(connection *client, size_t *handle, weir_error *error) {
    for (*handle = 0; *handle < handle_count(client); ++*handle) {
        if (!*handle_slot(client, *handle)) {
            return true;
        }
    }
    if (*handle == MOST_HANDLES) {
        return weir_fail_reason(error, WEIR_MQRC_HANDLE_NOT_AVAILABLE,
                                "a client can have %d queues open", MOST_HANDLES);
    }
    weir_buffer_append(&client->queues, &(weir_queue *){NULL}, sizeof(weir_queue *));
    return weir_buffer_check(&client->queues, error);
}

static bool open_queue(connection *client, weir_reader *request, weir_error *error) {
    const char *conditions[MOST_CONDITIONS];
    weir_open_options options;
    read_open_options(request, &options, conditions);
    options.browse_after = weir_read_number(request);
    size_t handle = 0;
    weir_queue *queue = NULL;
    if (!check_request(request, error) || !find_free_handle(client, &handle, error) ||
        !(queue = weir_queue_open(client->session, &options, error))) {
        return false;
    }
    *handle_slot(client, handle) = queue;
    weir_write_number(&client->results, (int64_t)handle);
    write_handle_state(&client->results, queue);
    weir_write_span(&client->results, weir_span_of(queue->name));
    weir_write_span(&client->results, weir_span_of(queue->resolved_name));
    return true;
}

static bool close_queue(connection *client, weir_reader *request, weir_error *error) {
    weir_queue **queue = find_handle(client, request, error);
    int32_t options = (int32_t)weir_read_number(request);
    int warning = 0;
    if (!queue || !weir_queue_close_with(*queue, options, &warning, error)) {
        return false;
    }
    *queue = NULL;
    weir_write_number(&client->results, warning);
    client->reply_reveals_nothing = options == WEIR_MQCO_NONE;
    return true;
}

static bool put(connection *client, weir_reader *request, weir_error *error) {
    weir_queue **queue = find_handle(client, request, error);
    weir_put_options options;
    read_put_options(request, &options);
    bool ok = queue != NULL;
    while (ok && request->rest.length > 0) {
        weir_envelope envelope;
        size_t done = 0;
        ok = read_envelope(request, &envelope, error) && check_request(request, error) &&
             weir_queue_put(*queue, &options, &envelope, 1, &done, error);
        if (ok) {
            weir_write_descriptor(&client->results, &envelope.descriptor);
            weir_write_number(&client->results, (*queue)->outcome.warning);
        }
        weir_envelope_release(&envelope);
    }
    client->reply_reveals_nothing = options.options & WEIR_MQPMO_SYNCPOINT;
    return ok;
}

static bool get(connection *client, weir_reader *request, weir_error *error) {
    weir_queue **queue = find_handle(client, request, error);
    weir_get_options options;
    read_get_options(request, &options);
    uint64_t capacity = (uint64_t)weir_read_number(request);
    request->damaged |= capacity == 0 || capacity > MOST_PER_FRAME;
    if (!queue || !check_request(request, error)) {
        return false;
    }
    weir_envelope *envelopes = weir_allocated(malloc(capacity * sizeof *envelopes), error);
    size_t count = 0;
    bool ok = envelopes && weir_queue_get(*queue, &options, envelopes, capacity, &count, error);
    write_handle_state(&client->results, *queue);
    for (size_t i = 0; i < count; i++) {
        write_envelope(&client->results, &envelopes[i]);
        weir_envelope_release(&envelopes[i]);
    }
    free(envelopes);
    client->reply_reveals_nothing = ok && count > 0 && (*queue)->durable_reservations == count;
    return ok;
}

static bool commit(connection *client, weir_reader *request, weir_error *error) {
    weir_savepoint since = (weir_savepoint)weir_read_number(request);
    return check_request(request, error) && weir_session_commit(client->session, since, error);
}

static bool rollback(connection *client, weir_reader *request, weir_error *error) {
    weir_savepoint since = (weir_savepoint)weir_read_number(request);
    bool counted = weir_read_number(request) == WEIR_BACKOUT_COUNTED;
    if (!check_request(request, error)) {
        return false;
    }
    weir_session_rollback(client->session, since,
                          counted ? WEIR_BACKOUT_COUNTED : WEIR_BACKOUT_UNCOUNTED);
    return true;
}

static bool control(connection *client, weir_reader *request, weir_error *error) {
    weir_controller *controller = server_controller(client->server);
    weir_control exchange = {0};
    exchange.method = read_string(request);
    exchange.target = read_string(request);
    exchange.body = weir_read_span(request);
    request->damaged |= !controller;
    if (!check_request(request, error) || !controller) {
        return false;
    }
    controller->answer(controller, &exchange);
    weir_write_number(&client->results, exchange.status);
    weir_write_span(&client->results, weir_buffer_span(&exchange.answer));
    bool ok = weir_buffer_check(&exchange.answer, error);
    weir_buffer_free(&exchange.answer);
    return ok;
}

static bool carry_out(connection *client, uint64_t kind, weir_reader *request, weir_error *error) {
    static handler *const handlers[REQUEST_KINDS] = {
        [REQUEST_HELLO] = hello,       [REQUEST_YIELD] = yield,     [REQUEST_GOODBYE] = goodbye,
        [REQUEST_AWAIT] = await,       [REQUEST_DEFINE] = define,   [REQUEST_REMOVE] = remove_from,
        [REQUEST_INQUIRE] = inquire,   [REQUEST_OPEN] = open_queue, [REQUEST_CLOSE] = close_queue,
        [REQUEST_PUT] = put,           [REQUEST_GET] = get,         [REQUEST_COMMIT] = commit,
        [REQUEST_ROLLBACK] = rollback, [REQUEST_CONTROL] = control,
    };
    bool is_known = kind < REQUEST_KINDS && handlers[kind];
    request->damaged |= !is_known;
    client->reply_reveals_nothing = kind <= REQUEST_AWAIT;
    return is_known ? handlers[kind](client, request, error) : check_request(request, error);
}

/* Returns whether the connection goes on. If the sync fails there is no reply at all, since the
 * server cannot say what the disk holds. */
static bool answer(connection *client, weir_reader *request) {
    weir_error error;
    weir_error sync_error;
    uint64_t kind = (uint64_t)weir_read_number(request);
    bool ok = kind == REQUEST_NUDGE || carry_out(client, kind, request, &error);
    frame_discard(&client->received);
    if (kind == REQUEST_NUDGE) {
        return true;
    }
    if (client->said_goodbye || client->interrupted || client->results.failed ||
        (!client->reply_reveals_nothing && !weir_session_sync(client->session, &sync_error))) {
        return false;
    }
    write_reply_head(&client->reply, ok ? REPLY_OK : REPLY_FAILED,
                     weir_session_savepoint(client->session), &error);
    bool sent = frame_send_with(client->socket, &client->reply, &client->results);
    weir_buffer_clear(&client->results);
    return sent;
}

/* Returns whether it stopped between requests, or in one that had done nothing. */
static bool answer_all(connection *client) {
    weir_reader request;
    while (frame_receive(client->socket, &client->received, &request) && server_admit(client)) {
        if (!answer(client, &request)) {
            return client->interrupted;
        }
        server_release(client);
    }
    return true;
}

void connection_serve(connection *client, weir_queue_manager *queues) {
    weir_error error;
    if (!(client->session = queues->connect(queues, &client->waiter, &error))) {
        write_reply_head(&client->reply, REPLY_FAILED, 0, &error);
        frame_send(client->socket, &client->reply);
    } else if (answer_all(client) && server_has_closed(client->server)) {
        weir_session_rollback(client->session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_UNCOUNTED);
        write_reply_head(&client->reply, REPLY_MOVED, 0, NULL);
        frame_send(client->socket, &client->reply);
    }
    for (size_t i = 0; i < handle_count(client); i++) {
        weir_queue_close(*handle_slot(client, i));
    }
    weir_session_disconnect(client->session);
    weir_buffer_free(&client->queues);
    weir_buffer_free(&client->received);
    weir_buffer_free(&client->results);
    weir_buffer_free(&client->reply);
}
