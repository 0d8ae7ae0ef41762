/* Getting and browsing: finding the first message that suits, and waiting for one. */
#include "queue/embedded/id_index.h"
#include "queue/embedded/manager.h"
#include "queue/store/record.h"

enum {
    MOST_BYTES_AT_ONCE = 4 * 1024 * 1024 /* a get of many stops after this much */
};

typedef struct search {
    queue_handle *handle;
    const weir_get_options *options;
    bool browsing;
    const weir_id *id; /* to look up in the index of `kind`; NULL to walk the queue */
    id_kind kind;
} search;

static queue_entry *next_candidate(const search *wanted, const queue_entry *entry) {
    return wanted->id ? id_index_next(entry, wanted->kind) : entry->next;
}

static queue_entry *first_candidate(const search *wanted) {
    const queue_handle *handle = wanted->handle;
    const queue_entry *after = wanted->browsing ? handle->browsed : handle->frontier;
    if (!wanted->id) {
        return after ? after->next : handle->queue->first;
    }
    if (after && weir_id_equal(&after->by[wanted->kind].id, wanted->id)) {
        return id_index_next(after, wanted->kind);
    }
    return id_index_first(handle->queue, wanted->kind, wanted->id);
}

static bool may_suit(const search *wanted, const queue_entry *entry) {
    const queue_handle *handle = wanted->handle;
    return entry->state == ENTRY_AVAILABLE && entry_id(entry) <= handle->last_id_seen &&
           (!wanted->browsing || entry->order > handle->base.browse_position) &&
           (!wanted->id || entry_has_ids(entry, wanted->options));
}

static bool meets_conditions(const queue_handle *handle, const queue_entry *entry,
                             weir_record *record) {
    weir_record_read(weir_blob_span(entry->content->record), record);
    record->descriptor.backout_count = entry->backouts;
    for (size_t i = 0; i < handle->condition_count; i++) {
        if (!weir_field_setting_matches(&handle->conditions[i], &record->descriptor,
                                        record->properties)) {
            return false;
        }
    }
    return true;
}

/* Remembers a rejection, so that no search has to go over the entry again. A browse passes only
 * available entries for good: one that is not yet committed may still turn up ahead of it. */
static void pass_over(const search *wanted, queue_entry *entry, bool *unbroken) {
    if (!wanted->browsing && !wanted->id) {
        wanted->handle->frontier = entry;
    } else if (wanted->browsing && !wanted->id) {
        *unbroken &= entry->state == ENTRY_AVAILABLE;
        if (*unbroken) {
            wanted->handle->browsed = entry;
        }
    }
}

/* The first entry that suits, with its record, or that must be loaded before that can be told. */
static queue_entry *scan(const search *wanted, weir_record *record) {
    bool unbroken = true;
    queue_entry *entry = first_candidate(wanted);
    for (; entry; entry = next_candidate(wanted, entry)) {
        if (may_suit(wanted, entry) &&
            (!entry->content || meets_conditions(wanted->handle, entry, record))) {
            break;
        }
        pass_over(wanted, entry, &unbroken);
    }
    return entry;
}

static bool find(const search *wanted, queue_entry **found, weir_record *record,
                 weir_error *error) {
    embedded_manager *manager = session_of(wanted->handle)->manager;
    do {
        if (!manager_check(manager, error)) {
            return false;
        }
        expiry_sweep(manager);
        *found = scan(wanted, record);
        if (!*found || (*found)->content) {
            return true;
        }
    } while (cache_load(wanted->handle, *found, error));
    return false;
}

static bool fill_envelope(embedded_manager *manager, const queue_entry *entry,
                          const weir_record *record, weir_envelope *envelope, weir_error *error) {
    envelope->descriptor = record->descriptor;
    if (entry->deadline != WEIR_FOREVER) {
        envelope->descriptor.expiry =
            weir_expiry_from_deadline(entry->deadline, manager_now(manager));
    }
    envelope->properties = NULL;
    if (record->properties.length > 0 &&
        !(envelope->properties = weir_blob_copy(record->properties, error))) {
        return false;
    }
    envelope->body = weir_blob_retain(entry->content->body);
    return true;
}

static bool take(const search *wanted, queue_entry *entry, weir_error *error) {
    embedded_session *session = session_of(wanted->handle);
    if (wanted->browsing) {
        wanted->handle->browsed = entry;
        wanted->handle->base.browse_position = entry->order;
        return true;
    }
    if (!unit_reserve(session, 0, error)) {
        return false;
    }
    int32_t options = wanted->options->options;
    bool in_unit = (options & WEIR_MQGMO_SYNCPOINT) ||
                   ((options & WEIR_MQGMO_SYNCPOINT_IF_PERSISTENT) && entry->persistent);
    weir_savepoint before = session->base.unit_size;
    expiry_remove(session->manager, entry);
    queue_hold(entry);
    unit_record(session, entry, 0);
    return in_unit || unit_commit(session, before, error);
}

/* A failure after the first message is left for the next get to meet. */
static bool get_available(const search *wanted, weir_envelope *envelopes, size_t capacity,
                          size_t *count, weir_error *error) {
    embedded_manager *manager = session_of(wanted->handle)->manager;
    for (size_t bytes = 0; *count < capacity && bytes < MOST_BYTES_AT_ONCE; ++*count) {
        weir_envelope *envelope = &envelopes[*count];
        queue_entry *entry = NULL;
        weir_record record;
        if (!find(wanted, &entry, &record, error)) {
            return *count > 0;
        }
        if (!entry) {
            break;
        }
        bytes += content_size(entry->content);
        if (!fill_envelope(manager, entry, &record, envelope, error)) {
            return *count > 0;
        }
        if (!take(wanted, entry, error)) {
            weir_envelope_release(envelope);
            return *count > 0;
        }
    }
    return true;
}

static bool await_message(const search *wanted, int64_t deadline, weir_error *error) {
    queue_handle *handle = wanted->handle;
    embedded_manager *manager = session_of(handle)->manager;
    handle->awaited = wanted->options;
    pthread_mutex_unlock(&manager->lock);
    bool ok = handle->waiter->wait(handle->waiter, deadline, error);
    pthread_mutex_lock(&manager->lock);
    bool was_woken = !handle->awaited;
    handle->awaited = NULL;
    if (!ok && was_woken) {
        queue_wake_getters(handle->queue);
    }
    return ok;
}

static bool get_or_wait(const search *wanted, weir_envelope *envelopes, size_t capacity,
                        size_t *count, weir_error *error) {
    const weir_clock *clock = session_of(wanted->handle)->manager->options.clock;
    int64_t deadline = weir_deadline_after(clock, wanted->options->wait);
    while (get_available(wanted, envelopes, capacity, count, error)) {
        if (*count > 0 || weir_time_until(clock, deadline) == 0) {
            return true;
        }
        if (!await_message(wanted, deadline, error)) {
            break;
        }
    }
    return false;
}

static bool check_options(const queue_handle *handle, const weir_get_options *options,
                          weir_error *error) {
    const char *name = handle->base.name;
    if (is_browse(options) && !(handle->options & WEIR_MQOO_BROWSE)) {
        return weir_fail_reason(error, WEIR_MQRC_NOT_OPEN_FOR_BROWSE, "%s is not open for browsing",
                                name);
    }
    if (!is_browse(options) && !(handle->options & WEIR_MQOO_INPUT_SHARED)) {
        return weir_fail_reason(error, WEIR_MQRC_NOT_OPEN_FOR_INPUT, "%s is not open for getting",
                                name);
    }
    return options->wait >= 0 ||
           weir_fail_reason(error, WEIR_MQRC_WAIT_INTERVAL_ERROR, "a wait cannot be negative");
}

bool embedded_get(weir_queue *queue, const weir_get_options *options, weir_envelope *envelopes,
                  size_t capacity, size_t *count, weir_error *error) {
    queue_handle *handle = (queue_handle *)queue;
    embedded_manager *manager = session_of(handle)->manager;
    if (!check_options(handle, options, error)) {
        return false;
    }
    search wanted = {.handle = handle, .options = options, .browsing = is_browse(options)};
    if (asks_for_id(options)) {
        wanted.kind = weir_id_is_zero(&options->msg_id) ? BY_CORREL_ID : BY_MSG_ID;
        wanted.id = wanted.kind == BY_MSG_ID ? &options->msg_id : &options->correl_id;
    }

    pthread_mutex_lock(&manager->lock);
    if (options->options & WEIR_MQGMO_BROWSE_FIRST) {
        handle->browsed = NULL;
        queue->browse_position = 0;
    }
    bool ok = (!wanted.id || id_index_ensure(handle->queue, wanted.kind, error)) &&
              get_or_wait(&wanted, envelopes, capacity, count, error);
    queue->backout_threshold = (int)handle->queue->definition.backout_threshold;
    pthread_mutex_unlock(&manager->lock);
    return ok;
}
