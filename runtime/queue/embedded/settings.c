#include "queue/embedded/settings.h"

#include "base/binary.h"
#include "queue/embedded/enqueue.h"
#include "queue/embedded/writer.h"

#define DEFAULT_NAME "QM1"
#define NAME_SETTING "name"
#define FORMER_NAME_SETTING "formerName"
#define RESERVED_ID_SETTING "lastReservedId"

enum {
    IDS_PER_RESERVATION = 65536
};

static bool read_name(weir_store *store, const char *setting, char name[WEIR_QUEUE_NAME_LENGTH + 1],
                      weir_error *error) {
    weir_buffer value = {0};
    bool ok = weir_store_read_setting(store, setting, &value, error);
    weir_span_copy(weir_buffer_span(&value), name, WEIR_QUEUE_NAME_LENGTH + 1);
    weir_buffer_free(&value);
    return ok;
}

static void rename_locked(embedded_manager *manager, const char *name) {
    if (strcmp(name, manager->name) != 0) {
        memcpy(manager->former_name, manager->name, sizeof manager->name);
        weir_span_copy(weir_span_of(name), manager->name, sizeof manager->name);
        weir_batch_set_setting(&manager->batch, FORMER_NAME_SETTING,
                               weir_span_of(manager->former_name));
        weir_batch_set_setting(&manager->batch, NAME_SETTING, weir_span_of(manager->name));
    }
}

bool settings_recover_name(embedded_manager *manager, weir_error *error) {
    if (!read_name(manager->store, NAME_SETTING, manager->name, error) ||
        !read_name(manager->store, FORMER_NAME_SETTING, manager->former_name, error)) {
        return false;
    }
    if (manager->name[0] == '\0') {
        weir_span_copy(WEIR_SPAN(DEFAULT_NAME), manager->name, sizeof manager->name);
    }
    if (manager->options.name) {
        rename_locked(manager, manager->options.name);
    }
    return true;
}

bool settings_recover_message_ids(embedded_manager *manager, weir_error *error) {
    weir_buffer value = {0};
    int64_t stored = 0;
    bool ok = weir_store_last_id(manager->store, &stored, error) &&
              weir_store_read_setting(manager->store, RESERVED_ID_SETTING, &value, error);
    int64_t reserved = weir_read_number(&(weir_reader){.rest = weir_buffer_span(&value)});
    bool is_in_range = reserved > stored && reserved < INT64_C(1) << (ID_BITS - 1);
    manager->last_message_id = manager->last_reserved_id = is_in_range ? reserved : stored;
    weir_buffer_free(&value);
    return ok;
}

static void reserve_ids(embedded_manager *manager, int64_t last) {
    weir_buffer value = {0};
    weir_write_number(&value, last);
    if (value.failed) {
        manager_fail_memory(manager);
    } else {
        weir_batch_set_setting(&manager->batch, RESERVED_ID_SETTING, weir_buffer_span(&value));
    }
    manager->last_reserved_id = last;
    weir_buffer_free(&value);
}

/* The reservation is in a batch before any commit of its ids, so it is on disk before they show. */
int64_t settings_next_message_id(embedded_manager *manager) {
    if (manager->last_message_id == manager->last_reserved_id) {
        reserve_ids(manager, manager->last_reserved_id + IDS_PER_RESERVATION);
    }
    return ++manager->last_message_id;
}

void settings_release_message_ids(embedded_manager *manager) {
    pthread_mutex_lock(&manager->lock);
    if (manager->last_message_id != manager->last_reserved_id) {
        reserve_ids(manager, manager->last_message_id);
    }
    pthread_mutex_unlock(&manager->lock);
}

void weir_embedded_rename(weir_queue_manager *base, const char *name) {
    embedded_manager *manager = (embedded_manager *)base;
    pthread_mutex_lock(&manager->lock);
    rename_locked(manager, name);
    writer_notify(manager);
    pthread_mutex_unlock(&manager->lock);
}

bool weir_embedded_save_notes(weir_session *session, const weir_note *notes, size_t count,
                              weir_error *error) {
    embedded_manager *manager = ((embedded_session *)session)->manager;
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        size += notes[i].value.length;
    }
    pthread_mutex_lock(&manager->lock);
    bool ok = manager_check(manager, error) &&
              check_disk_for_notes((embedded_session *)session, size, error);
    for (size_t i = 0; ok && i < count; i++) {
        weir_batch_set_setting(&manager->batch, notes[i].name, notes[i].value);
    }
    writer_notify(manager);
    pthread_mutex_unlock(&manager->lock);
    session->is_unsynced = true;
    return ok;
}

bool weir_embedded_read_note(weir_session *session, const char *name, weir_buffer *value,
                             weir_error *error) {
    session->is_unsynced = true;
    return weir_session_sync(session, error) &&
           weir_store_read_setting(((embedded_session *)session)->manager->store, name, value,
                                   error);
}
