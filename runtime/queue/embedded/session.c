/* Sessions on the embedded queue manager. */
#include "queue/embedded/catalog.h"
#include "queue/embedded/methods.h"
#include "queue/embedded/routes.h"
#include "queue/embedded/unit.h"
#include "queue/embedded/writer.h"

#include <stdlib.h>

/* A name that leads to another queue manager exists, and so is not created. */
static bool define(weir_session *session, const weir_queue_definition *definition, bool replace,
                   weir_error *error) {
    embedded_manager *manager = lock_manager(session);
    bool ok = manager_check(manager, error) &&
              ((!replace && routes_lead_away(manager, definition->name)) ||
               catalog_define(manager, definition, replace, error));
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

static bool remove_from(weir_session *session, const char *name, weir_removal what,
                        weir_error *error) {
    embedded_manager *manager = lock_manager(session);
    bool ok = manager_check(manager, error) && catalog_remove(manager, name, what, error);
    writer_notify(manager);
    pthread_mutex_unlock(&manager->lock);
    return ok;
}

static bool await(weir_session *session, int64_t duration, weir_error *error) {
    const embedded_session *embedded = (const embedded_session *)session;
    int64_t deadline = weir_deadline_after(embedded->manager->options.clock, duration);
    return embedded->waiter->wait(embedded->waiter, deadline, error);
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
    return writer_sync((embedded_session *)session, error);
}

static void when_synced(weir_session *session, weir_receipt *receipt) {
    embedded_manager *manager = lock_manager(session);
    ((embedded_session *)session)->last_receipt = writer_add_receipt(manager, receipt);
    pthread_mutex_unlock(&manager->lock);
}

static void disconnect(weir_session *session) {
    embedded_session *embedded = (embedded_session *)session;
    weir_session_rollback(session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_COUNTED);
    if (embedded->last_receipt > 0) {
        embedded_manager *manager = lock_manager(session);
        writer_await(manager, embedded->last_receipt);
        pthread_mutex_unlock(&manager->lock);
    }
    unit_free(embedded);
    free(embedded);
}

weir_session *embedded_connect(weir_queue_manager *manager, weir_waiter *waiter,
                               weir_error *error) {
    static const weir_session_methods methods = {
        .define = define,
        .inquire = inquire,
        .remove = remove_from,
        .open = embedded_open,
        .close = embedded_close,
        .put = embedded_put,
        .get = embedded_get,
        .await = await,
        .commit = commit,
        .rollback = rollback,
        .sync = sync_all,
        .when_synced = when_synced,
        .disconnect = disconnect,
    };
    embedded_session *session = weir_allocated(calloc(1, sizeof *session), error);
    if (!session) {
        return NULL;
    }
    session->base.methods = &methods;
    session->manager = (embedded_manager *)manager;
    session->waiter = waiter;
    memcpy(session->base.manager_name, session->manager->name, sizeof session->base.manager_name);
    return &session->base;
}
