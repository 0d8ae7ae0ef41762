/* A worker's sessions on other queue managers, and their part in its unit of work.
 *
 * With more than one resource, every put is made durable before any get is settled, and the input's
 * get is settled last. So a crash can repeat a message, and never lose one. */
#include "engine/worker.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

/* It is added as an effect each time that a node begins to use it, with a savepoint to go back to.
 */
struct broker_session {
    weir_effect effect;
    const weir_resource *connection;
    weir_session *session;
    weir_buffer savepoints;
    broker_session *next; /* the input's is last */
};

/* ---- The link, which all workers share ---- */

typedef struct shared_link {
    weir_engine *engine;
    weir_link *link;
    struct shared_link *next;
} shared_link;

static void *start_link(weir_context *context, const void *connection, weir_error *error) {
    weir_engine *engine = context->worker->engine;
    shared_link *shared = weir_allocated(malloc(sizeof *shared), error);
    if (!shared || !(shared->link = weir_link_open(connection, engine->options.clock,
                                                   engine->options.log, error))) {
        free(shared);
        return NULL;
    }
    shared->engine = engine;
    pthread_mutex_lock(&engine->lock);
    LL_APPEND(engine->links, shared);
    pthread_mutex_unlock(&engine->lock);
    return shared;
}

static void stop_link(void *service) {
    shared_link *shared = service;
    pthread_mutex_lock(&shared->engine->lock);
    LL_DELETE(shared->engine->links, shared);
    pthread_mutex_unlock(&shared->engine->lock);
    weir_link_close(shared->link);
    free(shared);
}

static weir_link *find_link(weir_context *context, weir_error *error) {
    static const weir_service_type type = {.start = start_link, .stop = stop_link};
    const weir_resource *connection = context->node->connection;
    char key[2 * WEIR_ERROR_NAME_SIZE];
    snprintf(key, sizeof key, "%s %" PRIx64, connection->name, connection->fingerprint);
    shared_link *shared = weir_context_service(context, &type, key, connection, error);
    return shared ? shared->link : NULL;
}

void weir_engine_report_links(weir_engine *engine, weir_buffer *reports) {
    pthread_mutex_lock(&engine->lock);
    for (const shared_link *each = engine->links; each; each = each->next) {
        weir_link_report report = weir_link_inspect(each->link);
        weir_buffer_append(reports, &report, sizeof report);
    }
    pthread_mutex_unlock(&engine->lock);
}

/* ---- Sessions ---- */

static void end_use(weir_effect *effect, bool kept) {
    broker_session *used = (broker_session *)effect;
    weir_savepoint before;
    used->savepoints.length -= sizeof before;
    memcpy(&before, used->savepoints.data + used->savepoints.length, sizeof before);
    if (!kept) {
        weir_session_rollback(used->session, before, effect->context->worker->backout);
    }
}

static weir_session *connect_to_broker(weir_context *context, weir_error *error) {
    worker *self = context->worker;
    weir_stand_in *world = self->engine->options.stand_in;
    if (world) {
        return world->connect(world, context->node->connection->name, &self->waiter, error);
    }
    weir_link *link = find_link(context, error);
    return link ? link->queues.connect(&link->queues, &self->waiter, error) : NULL;
}

static broker_session *add_session(weir_context *context, weir_error *error) {
    worker *self = context->worker;
    broker_session *added = weir_allocated(malloc(sizeof *added), error);
    if (!added) {
        return NULL;
    }
    *added = (broker_session){
        .effect.end = end_use,
        .connection = context->node->connection,
        .session = connect_to_broker(context, error),
    };
    if (!added->session) {
        free(added);
        return NULL;
    }
    added->session->embedded = self->session;
    weir_span_copy(weir_span_of(added->connection->name), added->session->connection_name,
                   sizeof added->session->connection_name);
    if (added->connection == self->input->connection) {
        LL_APPEND(self->brokers, added);
    } else {
        LL_PREPEND(self->brokers, added);
    }
    return added;
}

bool brokers_attach(weir_context *context, weir_error *error) {
    const weir_resource *connection = context->node->connection;
    context->session = context->worker->session;
    if (!connection) {
        return true;
    }
    LL_SEARCH_SCALAR(context->worker->brokers, context->broker, connection, connection);
    if (!context->broker && !(context->broker = add_session(context, error))) {
        return false;
    }
    context->session = context->broker->session;
    return true;
}

void brokers_close(worker *self) {
    broker_session *each = NULL;
    broker_session *next = NULL;
    LL_FOREACH_SAFE(self->brokers, each, next) {
        weir_session_disconnect(each->session);
        weir_buffer_free(&each->savepoints);
        free(each);
    }
}

bool broker_begin_use(weir_context *context, weir_error *error) {
    broker_session *used = context->broker;
    weir_savepoint now = weir_session_savepoint(used->session);
    if (!weir_buffer_make_room(&used->savepoints, sizeof now, error) ||
        !weir_context_add_effect(context, &used->effect, error)) {
        return false;
    }
    weir_buffer_append(&used->savepoints, &now, sizeof now);
    return true;
}

/* ---- Committing ---- */

size_t brokers_at_work(const worker *self) {
    size_t count = 0;
    for (const broker_session *each = self->brokers; each; each = each->next) {
        count += each->session->unit_size > 0;
    }
    return count;
}

/* The session that holds the input's get, or NULL. */
static const broker_session *input_broker(const worker *self) {
    return self->intake.transactional ? self->contexts[self->input->index].broker : NULL;
}

/* If the input's own message went back, it must not run again in place: it would overtake earlier
 * ones that went back with it. */
static bool start_again(const broker_session *used, weir_error *error) {
    weir_context *context = used->effect.context;
    const worker *self = context->worker;
    return used == input_broker(self)
               ? weir_fail(error, WEIR_ERROR_STOPPING, "the broker took the message back")
               : weir_context_start_again(context, error);
}

static bool send_with_retries(broker_session *used, bool commits, weir_error *error) {
    weir_context *context = used->effect.context;
    weir_session *session = used->session;
    weir_retry retry = {.duration = WEIR_FOREVER};
    while (!(commits ? weir_session_commit(session, WEIR_WHOLE_UNIT, error)
                     : session->methods->flush(session, error))) {
        if (error->reason == WEIR_MQRC_BACKED_OUT) {
            return start_again(used, error);
        }
        if (!weir_context_retry(context, &retry, error)) {
            weir_context_blame(context, error);
            return false;
        }
    }
    return true;
}

/* Whether all that the message did, from its own get on, was on one broker. */
static bool is_on_one_broker(const worker *self) {
    const broker_session *source = input_broker(self);
    return source && self->session->unit_size == 0 &&
           effect_count(self) == source->savepoints.length / sizeof(weir_savepoint);
}

/* A broker that is the only resource commits its gets and puts as it best can. */
bool brokers_send(worker *self, weir_error *error) {
    bool is_alone = is_on_one_broker(self);
    for (broker_session *each = self->brokers; each; each = each->next) {
        if (each->session->unit_size > 0 && (is_alone || each->session->held_puts > 0) &&
            !(weir_session_sync(self->session, error) &&
              send_with_retries(each, is_alone, error))) {
            return false;
        }
    }
    return true;
}

/* All is durable or about to be, so a get that cannot be settled only comes again. */
static void settle(worker *self, broker_session *used, bool may_defer) {
    weir_session *session = used->session;
    weir_receipt *receipt = may_defer && session->methods->commit_later
                                ? session->methods->commit_later(session)
                                : NULL;
    weir_error error;
    if (receipt) {
        weir_session_when_synced(self->session, receipt);
    } else if (!weir_session_sync(self->session, &error) ||
               !weir_session_commit(session, WEIR_WHOLE_UNIT, &error)) {
        context_log_error(used->effect.context, WEIR_LOG_WARNING,
                          "done, but the broker may send the message again", &error);
        weir_session_rollback(session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_UNCOUNTED);
    }
}

void brokers_settle(worker *self) {
    bool may_defer = brokers_at_work(self) == 1;
    for (broker_session *each = self->brokers; each; each = each->next) {
        if (each->session->unit_size > 0) {
            settle(self, each, may_defer);
        }
    }
}
