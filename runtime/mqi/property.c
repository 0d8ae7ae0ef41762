/* MQSETMP, MQINQMP and MQDLTMP. A message has at most one property of each name. */
#include "mqi/fields.h"
#include "mqi/message_handle.h"
#include "mqi/property_name.h"
#include "mqi/property_value.h"

/* A property, and where its encoding starts and ends. */
typedef struct place {
    weir_message_property property;
    size_t start;
    size_t end;
} place;

/* Without a match, the place is the empty one after the last property. */
static bool find_from(const mqi_message *message, size_t offset, weir_span pattern, place *found) {
    weir_span all = weir_blob_span(message->properties);
    weir_span rest = weir_span_after(all, offset);
    found->start = offset;
    while (weir_properties_next(&rest, &found->property)) {
        found->end = all.length - rest.length;
        if (mqi_property_name_matches(found->property.name, pattern)) {
            return true;
        }
        found->start = found->end;
    }
    found->end = found->start;
    return false;
}

static bool find_under_cursor(const mqi_message *message, place *found) {
    return message->cursor < message->after_cursor &&
           find_from(message, message->cursor, WEIR_SPAN("%"), found);
}

/* Puts other bytes in a place. The cursor stays with its property. */
static mqi_status splice(mqi_message *message, const place *old, weir_span replacement) {
    weir_span all = weir_blob_span(message->properties);
    weir_span tail = weir_span_after(all, old->end);
    size_t new_end = old->start + replacement.length;
    if (new_end + tail.length > WEIR_MAX_PROPERTIES_SIZE && new_end > old->end) {
        return MQRC_PROPERTIES_TOO_BIG;
    }
    char *data = NULL;
    weir_error error;
    weir_blob *edited = weir_blob_new(new_end + tail.length, &data, &error);
    if (!edited) {
        return MQRC_STORAGE_NOT_AVAILABLE;
    }
    mqi_fill(data, old->start, all);
    mqi_fill(data + old->start, replacement.length, replacement);
    mqi_fill(data + new_end, tail.length, tail);
    weir_blob_release(message->properties);
    message->properties = edited;
    if (message->cursor > old->start) {
        message->cursor = message->cursor - old->end + new_end;
    }
    if (message->after_cursor > old->start) {
        message->after_cursor = message->after_cursor - old->end + new_end;
    }
    return MQRC_NONE;
}

static mqi_status store(mqi_message *message, MQLONG options,
                        const weir_message_property *property) {
    if (!mqi_is_property_name(property->name, message->checks_names)) {
        return MQRC_PROPERTY_NAME_ERROR;
    }
    place old;
    bool exists = find_from(message, 0, property->name, &old);
    if (options == MQSMPO_SET_PROP_UNDER_CURSOR) {
        if (!exists || old.start != message->cursor || old.end != message->after_cursor) {
            return MQRC_PROPERTY_NOT_AVAILABLE;
        }
    } else if (exists && options != MQSMPO_SET_FIRST) {
        return MQRC_FUNCTION_NOT_SUPPORTED; /* it would be a second of that name */
    }
    weir_buffer encoded = {0};
    weir_properties_append(&encoded, property);
    mqi_status status = encoded.failed ? MQRC_STORAGE_NOT_AVAILABLE
                                       : splice(message, &old, weir_buffer_span(&encoded));
    weir_buffer_free(&encoded);
    return status;
}

static mqi_status set(mqi_message *message, const MQSMPO *smpo, MQCHARV *name, const MQPD *pd,
                      MQLONG type, MQLONG length, const void *value) {
    if (!MQI_IS(MQSMPO, smpo)) {
        return MQRC_SMPO_ERROR;
    }
    if (smpo->Options < 0 || smpo->Options > MQSMPO_SET_PROP_BEFORE_CURSOR ||
        mqi_several_bits(smpo->Options)) {
        return MQRC_OPTIONS_ERROR;
    }
    if (pd && !MQI_IS(MQPD, pd)) {
        return MQRC_PD_ERROR;
    }
    weir_message_property property = {.type = type};
    weir_buffer storage = {0};
    mqi_status status = mqi_read_property_name(name, &property.name);
    if (!mqi_failed(status)) {
        status = mqi_read_value(&property, smpo, length, value, &storage);
    }
    if (!mqi_failed(status)) {
        status =
            storage.failed ? MQRC_STORAGE_NOT_AVAILABLE : store(message, smpo->Options, &property);
    }
    weir_buffer_free(&storage);
    return status;
}

/* Where an inquiry's results go. */
typedef struct answer {
    MQLONG *type;
    MQLONG capacity;
    void *value;
    MQLONG *length;
} answer;

static mqi_status check_inquiry(const MQIMPO *impo, const MQPD *pd, const answer *out) {
    MQLONG moves = MQIMPO_INQ_NEXT | MQIMPO_INQ_PROP_UNDER_CURSOR;
    MQLONG known = moves | MQIMPO_CONVERT_TYPE | MQIMPO_CONVERT_VALUE | MQIMPO_QUERY_LENGTH;
    if (!MQI_IS(MQIMPO, impo)) {
        return MQRC_IMPO_ERROR;
    }
    if ((impo->Options & ~known) || mqi_several_bits(impo->Options & moves)) {
        return MQRC_OPTIONS_ERROR;
    }
    if (pd && !MQI_IS(MQPD, pd)) {
        return MQRC_PD_ERROR;
    }
    if (!out->type) {
        return MQRC_PROPERTY_TYPE_ERROR;
    }
    return out->length ? mqi_check_buffer(out->capacity, out->value) : MQRC_DATA_LENGTH_ERROR;
}

/* False if the caller wants the name and has too little room for it. */
static bool give_name(MQIMPO *impo, weir_span name) {
    MQCHARV *returned = &impo->ReturnedName;
    char *address = mqi_varying_address(returned, impo);
    size_t room = returned->VSBufSize > 0 ? (size_t)returned->VSBufSize : 0;
    returned->VSLength = (MQLONG)name.length;
    return !address || mqi_fill(address, room, name) == name.length;
}

static mqi_status give_value(MQIMPO *impo, weir_message_property *property, const answer *out) {
    weir_buffer converted = {0};
    weir_buffer bytes = {0};
    MQLONG wanted = impo->Options & MQIMPO_CONVERT_TYPE ? *out->type : MQTYPE_AS_SET;
    mqi_status status = mqi_convert_type(property, wanted, &converted);
    if (!mqi_failed(status)) {
        status = mqi_write_value(property, impo, &bytes);
    }
    if (converted.failed || bytes.failed) {
        status = MQRC_STORAGE_NOT_AVAILABLE;
    }
    if (!mqi_failed(status)) {
        *out->type = property->type;
        *out->length = (MQLONG)bytes.length;
        if (!(impo->Options & MQIMPO_QUERY_LENGTH) &&
            mqi_fill(out->value, (size_t)out->capacity, weir_buffer_span(&bytes)) < bytes.length) {
            status = MQRC_PROPERTY_VALUE_TOO_BIG;
        }
    }
    weir_buffer_free(&converted);
    weir_buffer_free(&bytes);
    return status;
}

/* The cursor moves even if there is too little room, so a retry asks for what is under it. */
static mqi_status inquire(mqi_message *message, MQIMPO *impo, MQCHARV *name, MQPD *pd,
                          const answer *out) {
    weir_span pattern;
    mqi_status status = check_inquiry(impo, pd, out);
    if (mqi_failed(status) || mqi_failed(status = mqi_read_property_name(name, &pattern))) {
        return status;
    }
    place found;
    size_t from = impo->Options & MQIMPO_INQ_NEXT ? message->after_cursor : 0;
    if (impo->Options & MQIMPO_INQ_PROP_UNDER_CURSOR ? !find_under_cursor(message, &found)
                                                     : !find_from(message, from, pattern, &found)) {
        return MQRC_PROPERTY_NOT_AVAILABLE;
    }
    message->cursor = found.start;
    message->after_cursor = found.end;
    if (pd) {
        *pd = (MQPD){MQPD_DEFAULT};
    }
    bool name_fits = give_name(impo, found.property.name);
    status = give_value(impo, &found.property, out);
    return name_fits || mqi_failed(status) ? status : MQRC_PROPERTY_NAME_TOO_BIG;
}

static mqi_status delete_property(mqi_message *message, const MQDMPO *dmpo, MQCHARV *name) {
    if (!MQI_IS(MQDMPO, dmpo)) {
        return MQRC_DMPO_ERROR;
    }
    if (dmpo->Options & ~MQDMPO_DEL_PROP_UNDER_CURSOR) {
        return MQRC_OPTIONS_ERROR;
    }
    place found;
    bool exists = false;
    if (dmpo->Options == MQDMPO_DEL_PROP_UNDER_CURSOR) {
        exists = find_under_cursor(message, &found);
    } else {
        weir_span wanted;
        mqi_status status = mqi_read_property_name(name, &wanted);
        if (mqi_failed(status) || !mqi_is_property_name(wanted, false)) {
            return mqi_failed(status) ? status : MQRC_PROPERTY_NAME_ERROR;
        }
        exists = find_from(message, 0, wanted, &found);
    }
    return exists ? splice(message, &found, WEIR_SPAN(""))
                  : mqi_warning(MQRC_PROPERTY_NOT_AVAILABLE);
}

void MQSETMP(MQHCONN hconn, MQHMSG hmsg, void *smpo, void *name, void *pd, MQLONG type,
             MQLONG length, void *value, MQLONG *completion, MQLONG *reason) {
    mqi_message *message = NULL;
    mqi_status status = mqi_message_lock(hconn, hmsg, &message);
    if (!mqi_failed(status)) {
        status = set(message, smpo, name, pd, type, length, value);
        mqi_message_unlock();
    }
    mqi_report(status, completion, reason);
}

void MQINQMP(MQHCONN hconn, MQHMSG hmsg, void *impo, void *name, void *pd, MQLONG *type,
             MQLONG capacity, void *value, MQLONG *length, MQLONG *completion, MQLONG *reason) {
    mqi_message *message = NULL;
    mqi_status status = mqi_message_lock(hconn, hmsg, &message);
    if (!mqi_failed(status)) {
        status = inquire(message, impo, name, pd, &(answer){type, capacity, value, length});
        mqi_message_unlock();
    }
    mqi_report(status, completion, reason);
}

void MQDLTMP(MQHCONN hconn, MQHMSG hmsg, void *dmpo, void *name, MQLONG *completion,
             MQLONG *reason) {
    mqi_message *message = NULL;
    mqi_status status = mqi_message_lock(hconn, hmsg, &message);
    if (!mqi_failed(status)) {
        status = delete_property(message, dmpo, name);
        mqi_message_unlock();
    }
    mqi_report(status, completion, reason);
}
