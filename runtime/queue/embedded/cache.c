#include "queue/embedded/cache.h"

#include "queue/embedded/folds.h"
#include "queue/store/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <utlist.h>

enum {
    CACHE_BYTES = 8 * 1024 * 1024,
    /* Node state is read by key, in no order, so reading ahead does nothing for it. */
    HIDDEN_CACHE_BYTES = 128 * 1024 * 1024,
    MOST_READ_AHEAD = 256,
    READ_AHEAD_BYTES = 1024 * 1024,
};

bool content_attach(queue_entry *entry, weir_blob *record, weir_blob *body, uint64_t body_checksum,
                    weir_error *error) {
    entry->content = weir_allocated(malloc(sizeof *entry->content), error);
    if (!entry->content) {
        weir_blob_release(record);
        weir_blob_release(body);
        return false;
    }
    *entry->content = (entry_content){
        .record = record,
        .body = body,
        .body_checksum = body_checksum,
        .size = sizeof(entry_content) + weir_blob_span(record).length + weir_blob_span(body).length,
        .entry = entry,
    };
    return true;
}

void content_drop(embedded_manager *manager, queue_entry *entry) {
    entry_content *content = entry->content;
    if (!content) {
        return;
    }
    if (content->cache) {
        DL_DELETE(content->cache->oldest, content);
        content->cache->bytes -= content->size;
    } else if (!entry->stored && entry->state != ENTRY_UNCOMMITTED &&
               entry->state != ENTRY_CANCELLED) {
        manager->unstored_bytes -= content->size;
    }
    weir_blob_release(content->record);
    weir_blob_release(content->body);
    free(content);
    entry->content = NULL;
}

void entry_read(const queue_entry *entry, weir_record *record) {
    weir_record_read(weir_blob_span(entry->content->record), record);
    record->descriptor.backout_count = entry->backouts;
}

bool cache_load_now(embedded_manager *manager, queue_entry *entry, weir_error *error) {
    weir_fetch fetch = {.message_id = entry_id(entry), .body_id = entry->body_id};
    size_t count = 1;
    if (!weir_store_fetch(manager->store, &fetch, &count, SIZE_MAX, error)) {
        return false;
    }
    if (!fetch.record) {
        return weir_fail_reason(error, WEIR_MQRC_RESOURCE_PROBLEM,
                                "stored message %" PRId64 " is damaged", entry_id(entry));
    }
    if (!content_attach(entry, fetch.record, fetch.body, fetch.body_checksum, error)) {
        return false;
    }
    cache_add(manager, entry->content, 0);
    return true;
}

bool entry_envelope(embedded_manager *manager, queue_entry *entry, weir_envelope *envelope,
                    weir_error *error) {
    envelope->properties = NULL;
    envelope->body = NULL;
    if (!entry->content && !cache_load_now(manager, entry, error)) {
        return false;
    }
    weir_record record;
    entry_read(entry, &record);
    envelope->descriptor = record.descriptor;
    if (entry->deadline != WEIR_FOREVER && entry->hiding != HIDDEN_UNTIL_DEADLINE) {
        envelope->descriptor.expiry =
            weir_expiry_from_deadline(entry->deadline, manager_now(manager));
    }
    envelope->body = weir_blob_retain(entry->content->body);
    return record.properties.length == 0 ||
           (envelope->properties = weir_blob_copy(record.properties, error));
}

/* A message that is put behind more than the cache holds would leave it before it is got. Dropped
 * early, its memory is reused while the processor still has it. */
static content_cache *cache_for(embedded_manager *manager, const entry_content *content,
                                bool is_new) {
    const queue_entry *entry = content->entry;
    if (entry->hiding != NOT_HIDDEN) {
        return &manager->hidden_cache;
    }
    bool is_far_back = (size_t)(entry->queue->count - 1) * content->size > CACHE_BYTES &&
                       !queue_is_searched_by_id(entry->queue);
    return is_new && is_far_back ? &manager->passing_cache : &manager->messages_cache;
}

void cache_add(embedded_manager *manager, entry_content *content, int64_t batch) {
    content->batch = batch;
    content->cache = cache_for(manager, content, batch != 0);
    DL_APPEND(content->cache->oldest, content);
    content->cache->bytes += content->size;
}

static void trim(embedded_manager *manager, const content_cache *cache, size_t limit) {
    entry_content *oldest = cache->oldest;
    while (oldest && cache->bytes > limit && oldest->batch <= manager->durable_batch) {
        entry_content *next = oldest->next;
        queue_entry *entry = oldest->entry;
        content_drop(manager, entry);
        fold_if_unused(manager, entry);
        oldest = next;
    }
}

void cache_trim(embedded_manager *manager) {
    trim(manager, &manager->passing_cache, 0);
    trim(manager, &manager->messages_cache, CACHE_BYTES);
    trim(manager, &manager->hidden_cache, HIDDEN_CACHE_BYTES);
}

/* The window doubles while a handle reads straight on, and closes when it jumps about. */
static size_t next_window(queue_handle *handle, const queue_entry *entry) {
    const queue_entry *before = entry->prev;
    bool straight_on =
        entry->order > handle->read_ahead_end &&
        (!before || before->state != ENTRY_AVAILABLE || before->order == handle->read_ahead_end);
    size_t window = straight_on ? handle->read_ahead * 2 + 1 : 1;
    handle->read_ahead = window < MOST_READ_AHEAD ? window : MOST_READ_AHEAD;
    return handle->read_ahead;
}

void entry_set_aside(embedded_manager *manager, queue_entry *entry) {
    weir_log_format(manager->options.log, WEIR_LOG_ERROR,
                    "stored message %" PRId64 " on %s is damaged, and will not be delivered",
                    entry_id(entry), entry->queue->definition.name);
    manager_forget(manager, entry);
}

/* `fetch` is NULL if the entry was not read. Meanwhile it may have gone, or been read by another.
 */
static bool finish_loading(embedded_manager *manager, queue_entry *entry, const weir_fetch *fetch,
                           weir_error *error) {
    entry->loading = false;
    entry->pins--;
    if (entry->state == ENTRY_GONE || entry->content) {
        weir_blob_release(fetch ? fetch->record : NULL);
        weir_blob_release(fetch ? fetch->body : NULL);
        entry_tidy(entry);
    } else if (fetch && fetch->record) {
        if (!content_attach(entry, fetch->record, fetch->body, fetch->body_checksum, error)) {
            return false;
        }
        cache_add(manager, entry->content, 0);
    } else if (fetch && entry->state == ENTRY_AVAILABLE) {
        entry_set_aside(manager, entry);
    }
    return true;
}

bool cache_load(queue_handle *handle, queue_entry *entry, weir_error *error) {
    embedded_manager *manager = session_of(handle)->manager;
    if (entry->loading) {
        pthread_cond_wait(&manager->loaded, &manager->lock);
        return true;
    }
    queue_entry *entries[MOST_READ_AHEAD];
    weir_fetch fetches[MOST_READ_AHEAD];
    size_t count = 0;
    size_t left = next_window(handle, entry);
    for (; entry && entry->state != ENTRY_FOLD && left > 0; entry = entry->next, left--) {
        if (entry->state == ENTRY_AVAILABLE && !entry->content && !entry->loading) {
            entry->loading = true;
            entry->pins++;
            fetches[count] = (weir_fetch){.message_id = entry_id(entry), .body_id = entry->body_id};
            entries[count++] = entry;
        }
    }

    size_t fetched = count;
    pthread_mutex_unlock(&manager->lock);
    bool ok = weir_store_fetch(manager->store, fetches, &fetched, READ_AHEAD_BYTES, error);
    pthread_mutex_lock(&manager->lock);

    cache_trim(manager);
    for (size_t i = 0; i < count; i++) {
        if (i < fetched) {
            handle->read_ahead_end = entries[i]->order;
        }
        ok &= finish_loading(manager, entries[i], i < fetched ? &fetches[i] : NULL, error);
    }
    pthread_cond_broadcast(&manager->loaded);
    return ok;
}
