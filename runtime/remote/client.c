/* The queue interface, with each call sent to a server. */
#include "envelope/descriptor_codec.h"
#include "queue/definition.h"
#include "remote/link.h"

#include <stdlib.h>

typedef struct remote_queue {
    weir_queue base;
    weir_buffer options; /* encoded, for opening it again on another server */
    bool fails_if_quiescing;
    int generation;
    int64_t handle;
} remote_queue;

static remote_link *link_of(const weir_queue *queue) {
    return (remote_link *)queue->session;
}

static bool define(weir_session *session, const weir_queue_definition *definition, bool replace,
                   weir_error *error) {
    remote_link *link = (remote_link *)session;
    exchange_result result = EXCHANGE_AGAIN;
    while (result == EXCHANGE_AGAIN && link_begin(link, REQUEST_DEFINE, error)) {
        weir_write_definition(&link->request, definition);
        weir_write_number(&link->request, replace);
        result = link_exchange(link, false, error);
    }
    return result == EXCHANGE_OK;
}

static bool remove_from(weir_session *session, const char *name, weir_removal what,
                        weir_error *error) {
    remote_link *link = (remote_link *)session;
    exchange_result result = EXCHANGE_AGAIN;
    while (result == EXCHANGE_AGAIN && link_begin(link, REQUEST_REMOVE, error)) {
        write_string(&link->request, name);
        weir_write_number(&link->request, what);
        result = link_exchange(link, true, error);
    }
    return result == EXCHANGE_OK;
}

static bool inquire(weir_session *session, const char *name, weir_buffer *statuses,
                    weir_error *error) {
    remote_link *link = (remote_link *)session;
    exchange_result result = EXCHANGE_AGAIN;
    while (result == EXCHANGE_AGAIN && link_begin(link, REQUEST_INQUIRE, error)) {
        write_string(&link->request, name);
        result = link_exchange(link, false, error);
    }
    while (result == EXCHANGE_OK && link->reply.rest.length > 0 && !link->reply.damaged) {
        weir_queue_status status;
        read_status(&link->reply, &status);
        weir_buffer_append(statuses, &status, sizeof status);
    }
    return result == EXCHANGE_OK && link_check_reply(link, error) &&
           weir_buffer_check(statuses, error);
}

static bool is_open(const remote_queue *queue) {
    const remote_link *link = link_of(&queue->base);
    return link->socket >= 0 && queue->generation == link->generation;
}

static bool ensure_open(remote_queue *queue, weir_error *error) {
    remote_link *link = link_of(&queue->base);
    if (is_open(queue)) {
        return true;
    }
    exchange_result result = EXCHANGE_AGAIN;
    while (result == EXCHANGE_AGAIN && link_begin(link, REQUEST_OPEN, error)) {
        weir_buffer_append_span(&link->request, weir_buffer_span(&queue->options));
        weir_write_number(&link->request, queue->base.browse_position);
        link->fails_if_quiescing = queue->fails_if_quiescing;
        result = link_exchange(link, false, error);
    }
    if (result != EXCHANGE_OK) {
        return false;
    }
    queue->generation = link->generation;
    queue->handle = weir_read_number(&link->reply);
    read_handle_state(&link->reply, &queue->base);
    weir_read_text(&link->reply, queue->base.name, sizeof queue->base.name);
    weir_read_text(&link->reply, queue->base.resolved_name, sizeof queue->base.resolved_name);
    return link_check_reply(link, error);
}

static bool begin_on_queue(remote_queue *queue, request_kind kind, weir_error *error) {
    remote_link *link = link_of(&queue->base);
    if (!ensure_open(queue, error) || !link_begin(link, kind, error)) {
        return false;
    }
    weir_write_number(&link->request, queue->handle);
    return true;
}

static void free_queue(remote_queue *queue) {
    weir_buffer_free(&queue->options);
    free(queue);
}

static bool close_queue(weir_queue *queue, int32_t options, int *warning, weir_error *error) {
    remote_queue *remote = (remote_queue *)queue;
    remote_link *link = link_of(queue);
    exchange_result result = options != 0 || is_open(remote) ? EXCHANGE_AGAIN : EXCHANGE_OK;
    while (result == EXCHANGE_AGAIN && begin_on_queue(remote, REQUEST_CLOSE, error)) {
        weir_write_number(&link->request, options);
        result = EXCHANGE_OK;
        if (options != 0) {
            result = link_exchange(link, true, error);
        } else {
            link_exchange_quietly(link, queue->session->unit_size);
        }
        *warning = (int)weir_read_number(&link->reply);
    }
    if (options != 0 && result != EXCHANGE_OK) {
        return false;
    }
    free_queue(remote);
    return true;
}

static weir_queue *open_queue(weir_session *session, const weir_open_options *options,
                              weir_error *error) {
    if (options->condition_count > MOST_CONDITIONS) {
        weir_error_set(error, WEIR_ERROR_LIMIT, "there can be at most %d conditions",
                       MOST_CONDITIONS);
        return NULL;
    }
    remote_queue *queue = weir_allocated(calloc(1, sizeof *queue), error);
    if (!queue) {
        return NULL;
    }
    queue->base = (weir_queue){.session = session, .browse_position = options->browse_after};
    queue->fails_if_quiescing = options->options & WEIR_MQOO_FAIL_IF_QUIESCING;
    write_open_options(&queue->options, options);
    if (!weir_buffer_check(&queue->options, error) || !ensure_open(queue, error)) {
        free_queue(queue);
        return NULL;
    }
    return &queue->base;
}

static bool fits_in_frame(const weir_envelope *envelope) {
    return weir_blob_span(envelope->body).length <= WEIR_MAX_BODY_SIZE &&
           weir_blob_span(envelope->properties).length <= 2 * WEIR_MAX_PROPERTIES_SIZE;
}

static exchange_result put_frame(remote_queue *queue, const weir_put_options *options,
                                 weir_envelope *envelopes, size_t count, size_t *done,
                                 weir_error *error) {
    remote_link *link = link_of(&queue->base);
    if (!begin_on_queue(queue, REQUEST_PUT, error)) {
        return EXCHANGE_FAILED;
    }
    write_put_options(&link->request, options);
    link->fails_if_quiescing = options->options & WEIR_MQPMO_FAIL_IF_QUIESCING;
    size_t end = *done;
    while (end < count && end - *done < MOST_PER_FRAME && link->request.length < FRAME_BYTES &&
           fits_in_frame(&envelopes[end])) {
        write_envelope(&link->request, &envelopes[end++]);
    }
    exchange_result result = link_exchange(link, !(options->options & WEIR_MQPMO_SYNCPOINT), error);
    while (*done < end && link->reply.rest.length > 0 && !link->reply.damaged) {
        weir_read_descriptor(&link->reply, &envelopes[(*done)++].descriptor);
        queue->base.outcome.warning = (int)weir_read_number(&link->reply);
    }
    return link_check_reply(link, error) ? result : EXCHANGE_FAILED;
}

static bool put(weir_queue *queue, const weir_put_options *options, weir_envelope *envelopes,
                size_t count, size_t *done, weir_error *error) {
    while (*done < count) {
        if (!fits_in_frame(&envelopes[*done])) {
            return weir_fail_reason(error, WEIR_MQRC_MSG_TOO_BIG_FOR_Q_MGR,
                                    "a message may have 100 MiB of body and 4 MiB of properties");
        }
        if (put_frame((remote_queue *)queue, options, envelopes, count, done, error) ==
            EXCHANGE_FAILED) {
            return false;
        }
    }
    return true;
}

static bool read_messages(weir_queue *queue, weir_envelope *envelopes, size_t capacity,
                          size_t *count, weir_error *error) {
    remote_link *link = link_of(queue);
    read_handle_state(&link->reply, queue);
    bool ok = true;
    while (ok && *count < capacity && link->reply.rest.length > 0 && !link->reply.damaged) {
        ok = read_envelope(&link->reply, &envelopes[(*count)++], error);
    }
    if (ok && link_check_reply(link, error)) {
        link_drop_reply(link);
        return true;
    }
    while (*count > 0) {
        weir_envelope_release(&envelopes[--*count]);
    }
    link_close(link); /* so that nothing got and never seen can be committed */
    return false;
}

static bool get(weir_queue *queue, const weir_get_options *options, weir_envelope *envelopes,
                size_t capacity, size_t *count, weir_error *error) {
    int32_t harmless = WEIR_MQGMO_SYNCPOINT | WEIR_MQGMO_BROWSE_FIRST | WEIR_MQGMO_BROWSE_NEXT |
                       WEIR_MQGMO_BROWSE_MSG_UNDER_CURSOR | WEIR_MQGMO_UNLOCK;
    remote_link *link = link_of(queue);
    weir_get_options remaining = *options;
    int64_t deadline = weir_deadline_after(weir_system_clock(), options->wait);
    exchange_result result = EXCHANGE_AGAIN;
    while (result == EXCHANGE_AGAIN && begin_on_queue((remote_queue *)queue, REQUEST_GET, error)) {
        write_get_options(&link->request, &remaining);
        link->fails_if_quiescing = options->options & WEIR_MQGMO_FAIL_IF_QUIESCING;
        weir_write_number(&link->request,
                          capacity < MOST_PER_FRAME ? (int64_t)capacity : MOST_PER_FRAME);
        result = link_exchange(link, !(options->options & harmless), error);
        remaining.wait = weir_time_until(weir_system_clock(), deadline);
    }
    return result == EXCHANGE_OK && read_messages(queue, envelopes, capacity, count, error);
}

/* A new server knows of no watches, so its arrival is one more reason to end early. */
static bool await(weir_session *session, int64_t duration, weir_error *error) {
    remote_link *link = (remote_link *)session;
    if (!link_begin(link, REQUEST_AWAIT, error)) {
        return false;
    }
    weir_write_number(&link->request, duration);
    return link_exchange_await(link, error) != EXCHANGE_FAILED;
}

/* There is a unit of work, so there is a connection, and its loss is never EXCHANGE_AGAIN. */
static bool commit(weir_session *session, weir_savepoint since, weir_error *error) {
    remote_link *link = (remote_link *)session;
    if (!link_begin(link, REQUEST_COMMIT, error)) {
        return false;
    }
    weir_write_number(&link->request, (int64_t)since);
    return link_exchange(link, true, error) == EXCHANGE_OK;
}

static void rollback(weir_session *session, weir_savepoint since, weir_backout backout) {
    remote_link *link = (remote_link *)session;
    weir_error ignored;
    if (link->unit_lost) {
        session->unit_size = since;
        link->unit_lost = since > 0;
    } else if (link_begin(link, REQUEST_ROLLBACK, &ignored)) {
        weir_write_number(&link->request, (int64_t)since);
        weir_write_number(&link->request, backout);
        link_exchange_quietly(link, since);
    }
}

/* The server has synced before each reply. */
static bool sync_all(weir_session *session, weir_error *error) {
    (void)session;
    (void)error;
    return true;
}

static void disconnect(weir_session *session) {
    remote_link *link = (remote_link *)session;
    link_close(link);
    weir_buffer_free(&link->request);
    weir_buffer_free(&link->received);
    free(link);
}

weir_session *weir_client_connect(weir_dialer *dialer, weir_error *error) {
    static const weir_session_methods methods = {
        .define = define,
        .remove = remove_from,
        .inquire = inquire,
        .open = open_queue,
        .close = close_queue,
        .put = put,
        .get = get,
        .await = await,
        .commit = commit,
        .rollback = rollback,
        .sync = sync_all,
        .disconnect = disconnect,
    };
    remote_link *link = weir_allocated(malloc(sizeof *link), error);
    if (!link) {
        return NULL;
    }
    *link = (remote_link){
        .session.methods = &methods, .dialer = dialer, .socket = -1, .interrupter = -1};
    if (!link_begin(link, REQUEST_HELLO, error)) {
        disconnect(&link->session);
        return NULL;
    }
    return &link->session;
}

void weir_client_interrupt_on(weir_session *session, int descriptor) {
    ((remote_link *)session)->interrupter = descriptor;
}

bool weir_client_finish(weir_session *session, bool *was_last, weir_error *error) {
    remote_link *link = (remote_link *)session;
    weir_session_rollback(session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_COUNTED);
    exchange_result result = EXCHANGE_AGAIN;
    if (link->socket >= 0 && link_begin(link, REQUEST_GOODBYE, error)) {
        result = link_exchange(link, false, error);
    }
    *was_last = weir_read_number(&link->reply) != 0;
    disconnect(session);
    return result != EXCHANGE_FAILED;
}
