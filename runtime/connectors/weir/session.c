/* A session on another Weir. Its puts are held, and go as one transfer when they are committed. */
#include "connectors/weir/peer.h"

#include <stdlib.h>
#include <weir/host/http_protocol.h>
#include <weir/host/transfer.h>

enum {
    STATUS_OK = 200,
    LARGEST_UNIT = LARGEST_BODY - 1024, /* which leaves room for the head */
};

typedef struct peer_session {
    weir_session base;
    peer_link *link;
    weir_waiter *waiter;
    http_client *client;
    weir_buffer items;  /* the held puts, which are the last of the unit, as they will be sent */
    weir_buffer starts; /* a size_t for each: where it is in `items` */
} peer_session;

typedef struct peer_queue {
    weir_queue base;
    char queue_manager[WEIR_QUEUE_NAME_LENGTH + 1];
} peer_queue;

/* ---- Transfers ---- */

static bool goes_on(void *waiter, weir_error *error) {
    return ((weir_waiter *)waiter)->wait(waiter, 0, error);
}

static bool ask(peer_session *self, weir_span request, weir_transfer_answer *answer,
                weir_error *error) {
    http_question question = {
        .method = "POST",
        .target = WEIR_TRANSFER_PATH,
        .body = request,
        .goes_on = goes_on,
        .argument = self->waiter,
    };
    weir_buffer body = {0};
    int status = 0;
    bool ok = weir_http_client_module.ask(self->client, &question, &status, &body, error) &&
              (status == STATUS_OK ||
               weir_fail(error, WEIR_ERROR_INVALID, "%s answered with status %d: %.200s",
                         self->link->client.url, status, weir_buffer_text(&body))) &&
              weir_transfer_read_answer(weir_buffer_span(&body), answer, error);
    weir_buffer_free(&body);
    return ok;
}

/* Whatever keeps an answer from coming, a wrong token too, is no fault of the messages. */
static bool transfer(weir_session *session, weir_span request, weir_transfer_answer *answer,
                     weir_error *error) {
    peer_session *self = (peer_session *)session;
    weir_link *link = &self->link->base;
    if (ask(self, request, answer, error)) {
        weir_error_prefix(&answer->cause, "on %s", link->report.name);
        weir_link_note(link, NULL);
        return true;
    }
    if (!weir_error_is(error, WEIR_ERROR_STOPPING)) {
        weir_link_note(link, error);
        weir_error_set_reason(error, WEIR_MQRC_Q_MGR_NOT_AVAILABLE, "%s", error->text);
        error->passing = true;
    }
    return false;
}

/* ---- The unit of work ---- */

/* How many of the held puts come before the savepoint. */
static size_t held_before(const weir_session *session, weir_savepoint since) {
    size_t sent = session->unit_size - session->held_puts;
    return since > sent ? since - sent : 0;
}

static size_t start_of(const peer_session *self, size_t index) {
    return index < self->base.held_puts ? ((const size_t *)self->starts.data)[index]
                                        : self->items.length;
}

static void drop_held(peer_session *self, size_t kept) {
    self->items.length = start_of(self, kept);
    self->starts.length = kept * sizeof(size_t);
    self->base.held_puts = kept;
    if (kept == 0) {
        weir_buffer_clear(&self->items);
        weir_buffer_clear(&self->starts);
    }
}

static bool send_held(peer_session *self, size_t first, weir_error *error) {
    if (first == self->base.held_puts) {
        return true;
    }
    weir_buffer request = {0};
    weir_transfer_answer answer;
    weir_transfer_write_head(&request, "", &(weir_batch_id){0});
    weir_buffer_append_span(&request,
                            weir_span_after(weir_buffer_span(&self->items), start_of(self, first)));
    bool ok = weir_buffer_check(&request, error) &&
              transfer(&self->base, weir_buffer_span(&request), &answer, error);
    weir_buffer_free(&request);
    if (ok && answer.stopped_at != WEIR_ALL_TAKEN) {
        *error = answer.cause;
        return false;
    }
    if (ok) {
        drop_held(self, first);
    }
    return ok;
}

static bool flush(weir_session *session, weir_error *error) {
    return send_held((peer_session *)session, 0, error);
}

static bool commit(weir_session *session, weir_savepoint since, weir_error *error) {
    if (!send_held((peer_session *)session, held_before(session, since), error)) {
        return false;
    }
    session->unit_size = since;
    return true;
}

static void rollback(weir_session *session, weir_savepoint since, weir_backout backout) {
    (void)backout;
    drop_held((peer_session *)session, held_before(session, since));
    session->unit_size = since;
}

static bool sync_nothing(weir_session *session, weir_error *error) {
    (void)session, (void)error;
    return true;
}

/* ---- Queues ---- */

static bool refuse(const weir_session *session, weir_error *error) {
    return weir_fail_reason(
        error, WEIR_MQRC_FUNCTION_NOT_SUPPORTED,
        "connection '%s' is another Weir, whose queues only take puts from here",
        session->manager_name);
}

static weir_queue *open_queue(weir_session *session, const weir_open_options *options,
                              weir_error *error) {
    peer_queue *queue = NULL;
    if ((!(options->options & WEIR_MQOO_OUTPUT) && !refuse(session, error)) ||
        !weir_queue_name_check(weir_span_of(options->name), error) ||
        !(queue = weir_allocated(calloc(1, sizeof *queue), error))) {
        return NULL;
    }
    queue->base.session = session;
    weir_span_copy(weir_span_of(options->name), queue->base.name, sizeof queue->base.name);
    memcpy(queue->base.resolved_name, queue->base.name, sizeof queue->base.name);
    if (options->queue_manager && strcmp(options->queue_manager, session->manager_name) != 0) {
        weir_span_copy(weir_span_of(options->queue_manager), queue->queue_manager,
                       sizeof queue->queue_manager);
    }
    return &queue->base;
}

static bool close_queue(weir_queue *queue, int32_t options, int *warning, weir_error *error) {
    *warning = 0;
    if (options != WEIR_MQCO_NONE) {
        return refuse(queue->session, error);
    }
    free(queue);
    return true;
}

static bool fill_ids(weir_descriptor *descriptor, int32_t options, weir_error *error) {
    bool has_id = !(options & WEIR_MQPMO_NEW_MSG_ID) && !weir_id_is_zero(&descriptor->msg_id);
    return (has_id || weir_random_id(&descriptor->msg_id, error)) &&
           (!(options & WEIR_MQPMO_NEW_CORREL_ID) || weir_random_id(&descriptor->correl_id, error));
}

static bool hold(const peer_queue *queue, const weir_put_options *options, weir_envelope *envelope,
                 weir_error *error) {
    peer_session *self = (peer_session *)queue->base.session;
    if (!fill_ids(&envelope->descriptor, options->options, error)) {
        return false;
    }
    weir_transfer_item item = {.segment_size = options->segment_size, .envelope = *envelope};
    memcpy(item.queue, queue->base.name, sizeof item.queue);
    memcpy(item.queue_manager, queue->queue_manager, sizeof item.queue_manager);
    size_t start = self->items.length;
    weir_transfer_write_item(&self->items, &item);
    if (!weir_buffer_check(&self->items, error) ||
        !weir_buffer_make_room(&self->starts, sizeof start, error) ||
        (self->items.length > LARGEST_UNIT &&
         !weir_fail_reason(error, WEIR_MQRC_SYNCPOINT_LIMIT_REACHED,
                           "one unit of work can send 160 MiB to another Weir"))) {
        self->items.length = start;
        self->items.failed = false;
        return false;
    }
    weir_buffer_append(&self->starts, &start, sizeof start);
    self->base.held_puts++;
    self->base.unit_size++;
    return true;
}

static bool put(weir_queue *queue, const weir_put_options *options, weir_envelope *envelopes,
                size_t count, size_t *done, weir_error *error) {
    weir_session *session = queue->session;
    if (options->options & WEIR_MQPMO_LOGICAL_ORDER) {
        return weir_fail_reason(error, WEIR_MQRC_OPTIONS_ERROR,
                                "a put in logical order reaches another Weir only by a route");
    }
    for (; *done < count; ++*done) {
        weir_savepoint before = session->unit_size;
        if (!hold((peer_queue *)queue, options, &envelopes[*done], error) ||
            (!(options->options & WEIR_MQPMO_SYNCPOINT) && !commit(session, before, error))) {
            rollback(session, before, WEIR_BACKOUT_UNCOUNTED);
            return false;
        }
    }
    return true;
}

static bool get(weir_queue *queue, const weir_get_options *options, weir_envelope *envelopes,
                size_t capacity, size_t *count, weir_error *error) {
    (void)options, (void)envelopes, (void)capacity;
    *count = 0;
    return refuse(queue->session, error);
}

static bool define(weir_session *session, const weir_queue_definition *definition, bool replace,
                   weir_error *error) {
    (void)definition, (void)replace;
    return refuse(session, error);
}

static bool remove_from(weir_session *session, const char *name, weir_removal what,
                        weir_error *error) {
    (void)name, (void)what;
    return refuse(session, error);
}

static bool inquire(weir_session *session, const char *name, weir_buffer *statuses,
                    weir_error *error) {
    (void)name, (void)statuses;
    return refuse(session, error);
}

/* ---- Sessions ---- */

static bool await(weir_session *session, int64_t duration, weir_error *error) {
    peer_session *self = (peer_session *)session;
    int64_t deadline = weir_deadline_after(self->link->base.clock, duration);
    return self->waiter->wait(self->waiter, deadline, error);
}

static void disconnect(weir_session *session) {
    peer_session *self = (peer_session *)session;
    weir_http_client_module.close(self->client);
    weir_buffer_free(&self->items);
    weir_buffer_free(&self->starts);
    free(self);
}

weir_session *peer_connect(weir_queue_manager *manager, weir_waiter *waiter, weir_error *error) {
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
        .sync = sync_nothing,
        .disconnect = disconnect,
        .flush = flush,
        .transfer = transfer,
    };
    peer_link *link = (peer_link *)manager;
    peer_session *self = weir_allocated(calloc(1, sizeof *self), error);
    if (!self || !(self->client = weir_http_client_module.open(&link->client, error))) {
        free(self);
        return NULL;
    }
    self->base.methods = &methods;
    self->link = link;
    self->waiter = waiter;
    weir_span_copy(weir_span_of(link->base.report.name), self->base.manager_name,
                   sizeof self->base.manager_name);
    return &self->base;
}
