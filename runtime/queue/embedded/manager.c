/* The embedded queue manager's life: opening, failing and closing. */
#include "queue/embedded/manager.h"

#include "queue/embedded/cache.h"
#include "queue/embedded/catalog.h"
#include "queue/embedded/expiry.h"
#include "queue/embedded/methods.h"
#include "queue/embedded/reclaim.h"
#include "queue/embedded/recovery.h"
#include "queue/embedded/routes.h"
#include "queue/embedded/rows.h"
#include "queue/embedded/settings.h"
#include "queue/embedded/unit.h"
#include "queue/embedded/writer.h"

#include <stdlib.h>
#include <sys/random.h>

static void wake_all_getters(const embedded_manager *manager) {
    for (local_queue *queue = manager->queues; queue; queue = queue->hh.next) {
        queue_wake_getters(queue);
    }
}

void manager_fail(embedded_manager *manager, const weir_error *cause) {
    if (manager->failed) {
        return;
    }
    manager->failed = true;
    manager->failure = *cause;
    manager->failure.reason = WEIR_MQRC_RESOURCE_PROBLEM;
    writer_announce(manager);
    pthread_cond_signal(&manager->work);
    wake_all_getters(manager);
    if (manager->options.on_failure) {
        manager->options.on_failure->wake(manager->options.on_failure);
    }
}

void manager_fail_memory(embedded_manager *manager) {
    weir_error cause;
    weir_error_set(&cause, WEIR_ERROR_SYSTEM, "the queue manager ran out of memory");
    manager_fail(manager, &cause);
}

bool manager_check(const embedded_manager *manager, weir_error *error) {
    if (manager->failed) {
        *error = manager->failure;
    }
    return !manager->failed;
}

void manager_forget(embedded_manager *manager, queue_entry *entry) {
    local_queue *queue = entry->queue;
    expiry_remove(manager, entry);
    content_drop(manager, entry);
    queue_unlink(entry);
    entry->state = ENTRY_GONE;
    entry_tidy(entry);
    catalog_tidy(manager, queue);
}

void manager_discard(embedded_manager *manager, queue_entry *entry) {
    const group_member *member = entry->member;
    if (member && member == group_resumption(member->group)) {
        rows_set_progress(manager, entry->queue, member->group, 0);
    }
    if (entry->stored) {
        rows_remove(manager, entry, 0);
    }
    manager_forget(manager, entry);
}

static void free_manager(embedded_manager *manager) {
    catalog_free(manager);
    weir_buffer_free(&manager->routes);
    rows_free_shared(manager);
    unit_free(&manager->own_session);
    weir_buffer_free(&manager->expiry_heap);
    weir_batch_free(&manager->batch);
    weir_batch_free(&manager->spare_batch);
    weir_store_close(manager->store);
    pthread_cond_destroy(&manager->written);
    pthread_cond_destroy(&manager->work);
    pthread_cond_destroy(&manager->loaded);
    pthread_mutex_destroy(&manager->lock);
    free(manager);
}

/* Counting from a random start keeps ids apart across restarts and stores, with nothing to sync. */
static bool seed_ids(embedded_manager *manager, weir_error *error) {
    uint64_t start = 0;
    if (getrandom(&start, sizeof start, 0) != sizeof start) {
        return weir_fail_errno(error, "cannot get random bytes");
    }
    manager->next_unique = start;
    return true;
}

/* Takes over the store. */
static weir_queue_manager *open_on(weir_store *store, const weir_embedded_options *options,
                                   weir_error *error) {
    embedded_manager *manager = weir_allocated(calloc(1, sizeof *manager), error);
    if (!manager) {
        weir_store_close(store);
        return NULL;
    }
    manager->base.connect = embedded_connect;
    manager->options = *options;
    manager->own_session.manager = manager;
    manager->elsewhere.definition = weir_default_queue;
    manager->open_batch = 1;
    manager->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    pthread_cond_init(&manager->loaded, NULL);
    pthread_cond_init(&manager->work, NULL);
    pthread_cond_init(&manager->written, NULL);

    manager->store = store;
    if (seed_ids(manager, error) && recover(manager, error) && routes_recover(manager, error) &&
        writer_start(manager, error)) {
        return &manager->base;
    }
    free_manager(manager);
    return NULL;
}

weir_queue_manager *weir_embedded_open(const weir_embedded_options *options, weir_error *error) {
    weir_store *store = weir_store_open(options->path, error);
    return store ? open_on(store, options, error) : NULL;
}

int64_t weir_embedded_sweep(weir_queue_manager *manager) {
    embedded_manager *embedded = (embedded_manager *)manager;
    pthread_mutex_lock(&embedded->lock);
    int64_t next = embedded->failed ? WEIR_FOREVER : expiry_sweep(embedded);
    pthread_mutex_unlock(&embedded->lock);
    return next;
}

void weir_embedded_crash(weir_queue_manager *manager) {
    embedded_manager *embedded = (embedded_manager *)manager;
    weir_error cause;
    if (writer_sync(&embedded->own_session, &cause)) {
        weir_error_set(&cause, WEIR_ERROR_STOPPING, "the server has crashed");
        pthread_mutex_lock(&embedded->lock);
        manager_fail(embedded, &cause);
        pthread_mutex_unlock(&embedded->lock);
    }
}

weir_queue_manager *weir_embedded_restart(weir_queue_manager *manager, weir_error *error) {
    embedded_manager *embedded = (embedded_manager *)manager;
    weir_embedded_options options = embedded->options;
    writer_stop(embedded);
    weir_store *store = embedded->store;
    embedded->store = NULL;
    free_manager(embedded);
    if (weir_store_is_untidy(store) && !weir_store_write(store, &(weir_batch){0}, error)) {
        weir_store_close(store);
        return NULL;
    }
    return open_on(store, &options, error);
}

void weir_embedded_quiesce(weir_queue_manager *manager) {
    embedded_manager *embedded = (embedded_manager *)manager;
    pthread_mutex_lock(&embedded->lock);
    embedded->quiescing = true;
    wake_all_getters(embedded);
    pthread_mutex_unlock(&embedded->lock);
}

bool weir_embedded_check(weir_queue_manager *manager, weir_error *error) {
    embedded_manager *embedded = (embedded_manager *)manager;
    pthread_mutex_lock(&embedded->lock);
    bool ok = manager_check(embedded, error);
    pthread_mutex_unlock(&embedded->lock);
    return ok;
}

bool weir_embedded_close(weir_queue_manager *manager, weir_error *error) {
    embedded_manager *embedded = (embedded_manager *)manager;
    settings_release_message_ids(embedded);
    writer_stop(embedded);
    bool ok = manager_check(embedded, error) && preserve(embedded, error) &&
              reclaim_before_closing(embedded->store, error);
    free_manager(embedded);
    return ok;
}
