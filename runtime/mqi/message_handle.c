#include "mqi/message_handle.h"

#include "mqi/connection.h"
#include "mqi/fields.h"

#include <stdlib.h>

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static mqi_message *table;
static MQHMSG last_handle;

static void lock_table(void) {
    pthread_mutex_lock(&table_lock);
}

void mqi_message_unlock(void) {
    pthread_mutex_unlock(&table_lock);
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(lock_table, mqi_message_unlock, mqi_message_unlock);
}

static bool may_own_handles(MQHCONN hconn) {
    mqi_connection *connection = mqi_connection_find(hconn);
    if (connection) {
        mqi_connection_release(connection);
    }
    return connection || hconn == MQHC_UNASSOCIATED_HCONN;
}

static mqi_message *look_up(MQHCONN hconn, MQHMSG handle) {
    mqi_message *message = NULL;
    HASH_FIND(hh, table, &handle, sizeof handle, message);
    return message && (message->owner == hconn || message->owner == MQHC_UNASSOCIATED_HCONN)
               ? message
               : NULL;
}

mqi_status mqi_message_lock(MQHCONN hconn, MQHMSG handle, mqi_message **message) {
    if (!may_own_handles(hconn)) {
        return MQRC_HCONN_ERROR;
    }
    lock_table();
    if (!(*message = look_up(hconn, handle))) {
        mqi_message_unlock();
        return MQRC_HMSG_ERROR;
    }
    return MQRC_NONE;
}

bool mqi_message_handle_exists(MQHCONN hconn, MQHMSG handle) {
    lock_table();
    bool exists = look_up(hconn, handle) != NULL;
    mqi_message_unlock();
    return exists;
}

void mqi_replace_properties(MQHCONN hconn, MQHMSG handle, weir_blob *properties) {
    lock_table();
    mqi_message *message = look_up(hconn, handle);
    if (message) {
        weir_blob_release(message->properties);
        message->properties = weir_blob_retain(properties);
        message->cursor = 0;
        message->after_cursor = 0;
    }
    mqi_message_unlock();
}

static bool retain_properties(MQHCONN hconn, MQHMSG handle, weir_blob **properties) {
    if (handle == MQHM_NONE) {
        return true;
    }
    lock_table();
    const mqi_message *message = look_up(hconn, handle);
    *properties = message ? weir_blob_retain(message->properties) : NULL;
    mqi_message_unlock();
    return message != NULL;
}

static weir_blob *merge(weir_span older, weir_span newer) {
    weir_buffer encoded = {0};
    weir_message_property property;
    while (weir_properties_next(&older, &property)) {
        if (weir_properties_find(newer, property.name).kind == WEIR_VALUE_NONE) {
            weir_properties_append(&encoded, &property);
        }
    }
    weir_buffer_append_span(&encoded, newer);
    weir_error error;
    weir_blob *merged = encoded.failed ? NULL : weir_blob_copy(weir_buffer_span(&encoded), &error);
    weir_buffer_free(&encoded);
    return merged;
}

mqi_status mqi_merge_properties(MQHCONN hconn, MQHMSG older, MQHMSG newer, weir_blob **merged) {
    weir_blob *first = NULL;
    weir_blob *second = NULL;
    mqi_status status = MQRC_NONE;
    if (!retain_properties(hconn, older, &first) || !retain_properties(hconn, newer, &second)) {
        status = MQRC_HMSG_ERROR;
    } else if (!first || !second) {
        *merged = weir_blob_retain(first ? first : second);
    } else if (!(*merged = merge(weir_blob_span(first), weir_blob_span(second)))) {
        status = MQRC_STORAGE_NOT_AVAILABLE;
    }
    weir_blob_release(first);
    weir_blob_release(second);
    return status;
}

static void delete_message(mqi_message *message) {
    HASH_DEL(table, message);
    weir_blob_release(message->properties);
    free(message);
}

void mqi_delete_message_handles(MQHCONN owner) {
    mqi_message *message = NULL;
    mqi_message *next = NULL;
    lock_table();
    HASH_ITER(hh, table, message, next) {
        if (message->owner == owner) {
            delete_message(message);
        }
    }
    mqi_message_unlock();
}

static mqi_status create_handle(MQHCONN hconn, const MQCMHO *cmho, MQHMSG *hmsg) {
    if (!may_own_handles(hconn)) {
        return MQRC_HCONN_ERROR;
    }
    if (!MQI_IS(MQCMHO, cmho)) {
        return MQRC_CMHO_ERROR;
    }
    if (cmho->Options < MQCMHO_DEFAULT_VALIDATION || cmho->Options > MQCMHO_VALIDATE) {
        return MQRC_OPTIONS_ERROR;
    }
    if (!hmsg) {
        return MQRC_HMSG_ERROR;
    }
    mqi_message *message = malloc(sizeof *message);
    if (!message) {
        return MQRC_STORAGE_NOT_AVAILABLE;
    }
    *message = (mqi_message){.owner = hconn, .checks_names = cmho->Options != MQCMHO_NO_VALIDATION};
    lock_table();
    *hmsg = message->handle = ++last_handle;
    HASH_ADD(hh, table, handle, sizeof message->handle, message);
    bool added = message->hh.tbl != NULL;
    mqi_message_unlock();
    if (!added) {
        free(message);
    }
    return added ? MQRC_NONE : MQRC_STORAGE_NOT_AVAILABLE;
}

static mqi_status delete_handle(MQHCONN hconn, MQHMSG *hmsg, const MQDMHO *dmho) {
    if (!MQI_IS(MQDMHO, dmho)) {
        return MQRC_DMHO_ERROR;
    }
    if (!hmsg) {
        return MQRC_HMSG_ERROR;
    }
    mqi_message *message = NULL;
    mqi_status status = mqi_message_lock(hconn, *hmsg, &message);
    if (!mqi_failed(status)) {
        delete_message(message);
        mqi_message_unlock();
        *hmsg = MQHM_UNUSABLE_HMSG;
    }
    return status;
}

void MQCRTMH(MQHCONN hconn, void *cmho, MQHMSG *hmsg, MQLONG *completion, MQLONG *reason) {
    mqi_report(create_handle(hconn, cmho, hmsg), completion, reason);
}

void MQDLTMH(MQHCONN hconn, MQHMSG *hmsg, void *dmho, MQLONG *completion, MQLONG *reason) {
    mqi_report(delete_handle(hconn, hmsg, dmho), completion, reason);
}
