/* Passes each call to the queue manager that the session belongs to. */
#include <weir/host/queue_manager.h>

bool weir_session_define(weir_session *session, const weir_queue_definition *definition,
                         bool replace, weir_error *error) {
    return session->methods->define(session, definition, replace, error);
}

bool weir_session_inquire(weir_session *session, const char *name, weir_buffer *statuses,
                          weir_error *error) {
    return session->methods->inquire(session, name, statuses, error);
}

weir_queue *weir_queue_open(weir_session *session, const weir_open_options *options,
                            weir_error *error) {
    return session->methods->open(session, options, error);
}

void weir_queue_close(weir_queue *queue) {
    if (queue) {
        queue->session->methods->close(queue);
    }
}

const char *weir_queue_name(const weir_queue *queue) {
    return queue->name;
}

int weir_queue_backout_threshold(const weir_queue *queue) {
    return queue->backout_threshold;
}

bool weir_queue_put(weir_queue *queue, const weir_put_options *options, weir_envelope *envelopes,
                    size_t count, size_t *done, weir_error *error) {
    *done = 0;
    return queue->session->methods->put(queue, options, envelopes, count, done, error);
}

bool weir_queue_get(weir_queue *queue, const weir_get_options *options, weir_envelope *envelopes,
                    size_t capacity, size_t *count, weir_error *error) {
    *count = 0;
    return queue->session->methods->get(queue, options, envelopes, capacity, count, error);
}

weir_savepoint weir_session_savepoint(const weir_session *session) {
    return session->unit_size;
}

bool weir_session_commit(weir_session *session, weir_savepoint since, weir_error *error) {
    return since >= session->unit_size || session->methods->commit(session, since, error);
}

void weir_session_rollback(weir_session *session, weir_savepoint since, weir_backout backout) {
    if (since < session->unit_size) {
        session->methods->rollback(session, since, backout);
    }
}

bool weir_session_sync(weir_session *session, weir_error *error) {
    return session->methods->sync(session, error);
}

void weir_session_disconnect(weir_session *session) {
    if (session) {
        session->methods->disconnect(session);
    }
}
