/* Sessions and handles on the embedded queue manager. */
#include "queue/embedded/manager.h"

#include <stdlib.h>

static embedded_manager *lock_manager(const weir_session *session) {
    embedded_manager *manager = ((const embedded_session *)session)->manager;
    pthread_mutex_lock(&manager->lock);
    return manager;
}

static bool define(weir_session *session, const weir_queue_definition *definition, bool replace,
                   weir_error *error) {
    embedded_manager *manager = lock_manager(session);
    bool ok = manager_check(manager, error) && catalog_define(manager, definition, replace, error);
    writer_notify(manager);
    pthread_mutex_unlock(&manager->lock);
    return ok;
}

static bool inquire(weir_session *session, const char *name, weir_buffer *statuses,
                    weir_error *error) {
    embedded_manager *manager = lock_manager(session);
    bool ok = manager_check(manager, error) && catalog_inquire(manager, name, statuses, error);
    pthread_mutex_unlock(&manager->lock);
    return ok;
}

/* The conditions' texts are kept in the same block, after the conditions. */
static queue_handle *new_handle(const weir_open_options *options, weir_error *error) {
    size_t count = options->condition_count;
    size_t size = sizeof(queue_handle) + count * sizeof(weir_field_setting);
    for (size_t i = 0; i < count; i++) {
        size += strlen(options->conditions[i]) + 1;
    }
    queue_handle *handle = weir_allocated(calloc(1, size), error);
    if (!handle) {
        return NULL;
    }
    char *text = (char *)&handle->conditions[count];
    for (size_t i = 0; i < count; i++) {
        char *end = stpcpy(text, options->conditions[i]);
        if (!weir_field_setting_parse(text, &handle->conditions[i], error)) {
            free(handle);
            return NULL;
        }
        text = end + 1;
    }
    handle->condition_count = count;
    handle->options = options->options;
    handle->base.browse_position = options->browse_after;
    weir_span_copy(weir_span_of(options->name), handle->base.name, sizeof handle->base.name);
    return handle;
}

static bool check_is_local(const embedded_manager *manager, const char *name, weir_error *error) {
    if (!name || name[0] == '\0' || strcmp(name, manager->name) == 0 ||
        strcmp(name, manager->former_name) == 0) {
        return true;
    }
    return weir_fail_reason(error, WEIR_MQRC_UNKNOWN_REMOTE_Q_MGR,
                            "there is no way to queue manager '%s' from %s", name, manager->name);
}

static weir_queue *open_queue(weir_session *session, const weir_open_options *options,
                              weir_error *error) {
    queue_handle *handle = new_handle(options, error);
    if (!handle) {
        return NULL;
    }
    handle->base.session = session;
    handle->waiter = ((embedded_session *)session)->waiter;

    embedded_manager *manager = lock_manager(session);
    if (check_is_local(manager, options->queue_manager, error)) {
        handle->queue = catalog_find(manager, options->name, error);
    }
    if (handle->queue) {
        handle->base.backout_threshold = (int)handle->queue->definition.backout_threshold;
        handle->last_id_seen = options->ignore_later_puts ? manager->last_message_id : INT64_MAX;
        queue_attach(handle);
    }
    pthread_mutex_unlock(&manager->lock);

    if (!handle->queue) {
        free(handle);
        return NULL;
    }
    return &handle->base;
}

static void close_queue(weir_queue *queue) {
    embedded_manager *manager = lock_manager(queue->session);
    queue_detach((queue_handle *)queue);
    pthread_mutex_unlock(&manager->lock);
    free(queue);
}

static bool commit(weir_session *session, weir_savepoint since, weir_error *error) {
    embedded_manager *manager = lock_manager(session);
    bool ok = unit_commit((embedded_session *)session, since, error);
    pthread_mutex_unlock(&manager->lock);
    return ok;
}

static void rollback(weir_session *session, weir_savepoint since, weir_backout backout) {
    embedded_manager *manager = lock_manager(session);
    unit_rollback((embedded_session *)session, since, backout);
    pthread_mutex_unlock(&manager->lock);
}

static bool sync_all(weir_session *session, weir_error *error) {
    embedded_manager *manager = lock_manager(session);
    bool ok = writer_sync(manager, error);
    pthread_mutex_unlock(&manager->lock);
    return ok;
}

static void disconnect(weir_session *session) {
    embedded_session *embedded = (embedded_session *)session;
    weir_session_rollback(session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_COUNTED);
    weir_buffer_free(&embedded->operations);
    weir_buffer_free(&embedded->scratch);
    free(embedded);
}

weir_session *embedded_connect(weir_queue_manager *manager, weir_waiter *waiter,
                               weir_error *error) {
    static const weir_session_methods methods = {
        .define = define,
        .inquire = inquire,
        .open = open_queue,
        .close = close_queue,
        .put = embedded_put,
        .get = embedded_get,
        .commit = commit,
        .rollback = rollback,
        .sync = sync_all,
        .disconnect = disconnect,
    };
    embedded_session *session = weir_allocated(calloc(1, sizeof *session), error);
    if (!session) {
        return NULL;
    }
    session->base.methods = &methods;
    session->manager = (embedded_manager *)manager;
    session->waiter = waiter;
    return &session->base;
}
