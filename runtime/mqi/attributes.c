/* MQINQ and MQSET. */
#include "mqi/fields.h"
#include "mqi/object.h"

enum {
    MOST_SELECTORS = 256
};

/* The kinds of object that have an attribute. */
enum {
    LOCAL = 1,
    ALIAS = 2,
    MANAGER = 4,
    QUEUE = LOCAL | ALIAS,
};

typedef struct attribute {
    MQLONG selector;
    int kinds;
    int64_t number;
    const char *text;
    size_t width; /* of the text; 0 for a number */
} attribute;

typedef struct attribute_lists {
    MQLONG selector_count;
    const MQLONG *selectors;
    MQLONG number_count;
    MQLONG *numbers;
    MQLONG text_length;
    MQCHAR *text;
} attribute_lists;

static attribute choose(const attribute *attributes, size_t count, MQLONG selector) {
    for (size_t i = 0; i < count; i++) {
        if (attributes[i].selector == selector) {
            return attributes[i];
        }
    }
    return (attribute){0};
}

#define NUMBER(selector, kinds, value) \
    { selector, kinds, value, NULL, 0 }
#define TEXT(selector, kinds, value, width) \
    { selector, kinds, 0, value, width }

static attribute of_queue(const weir_queue_status *status, MQLONG selector) {
    const weir_queue_definition *queue = &status->definition;
    const attribute attributes[] = {
        NUMBER(MQIA_BACKOUT_THRESHOLD, LOCAL, queue->backout_threshold),
        NUMBER(MQIA_CURRENT_Q_DEPTH, LOCAL, status->depth),
        NUMBER(MQIA_DEF_BIND, QUEUE, MQBND_BIND_ON_OPEN),
        NUMBER(MQIA_DEF_INPUT_OPEN_OPTION, LOCAL, queue->default_input_option),
        NUMBER(MQIA_DEF_PERSISTENCE, QUEUE, queue->default_persistence),
        NUMBER(MQIA_DEF_PRIORITY, QUEUE, queue->default_priority),
        NUMBER(MQIA_DEFINITION_TYPE, LOCAL, queue->definition_type),
        NUMBER(MQIA_DIST_LISTS, LOCAL, MQDL_NOT_SUPPORTED),
        NUMBER(MQIA_INHIBIT_GET, QUEUE, queue->inhibit_get),
        NUMBER(MQIA_INHIBIT_PUT, QUEUE, queue->inhibit_put),
        NUMBER(MQIA_MAX_MSG_LENGTH, LOCAL, queue->max_message_length),
        NUMBER(MQIA_MAX_Q_DEPTH, LOCAL, queue->max_depth),
        NUMBER(MQIA_MSG_DELIVERY_SEQUENCE, LOCAL, queue->delivery_sequence),
        NUMBER(MQIA_NPM_CLASS, LOCAL, MQNPM_CLASS_HIGH),
        NUMBER(MQIA_OPEN_INPUT_COUNT, LOCAL, status->readers),
        NUMBER(MQIA_OPEN_OUTPUT_COUNT, LOCAL, status->writers),
        NUMBER(MQIA_PROPERTY_CONTROL, QUEUE, queue->property_control),
        NUMBER(MQIA_Q_TYPE, QUEUE, queue->type),
        NUMBER(MQIA_SHAREABILITY, LOCAL, queue->shareable),
        NUMBER(MQIA_TRIGGER_CONTROL, LOCAL, MQTC_OFF),
        NUMBER(MQIA_USAGE, LOCAL, MQUS_NORMAL),
        TEXT(MQCA_BACKOUT_REQ_Q_NAME, LOCAL, queue->backout_queue, MQ_Q_NAME_LENGTH),
        TEXT(MQCA_BASE_Q_NAME, ALIAS, queue->target, MQ_Q_NAME_LENGTH),
        TEXT(MQCA_CLUSTER_NAME, QUEUE, "", MQ_CLUSTER_NAME_LENGTH),
        TEXT(MQCA_Q_DESC, QUEUE, queue->description, MQ_Q_DESC_LENGTH),
        TEXT(MQCA_Q_NAME, QUEUE, queue->name, MQ_Q_NAME_LENGTH),
        TEXT(MQCA_REMOTE_Q_MGR_NAME, 0, "", MQ_Q_MGR_NAME_LENGTH),
        TEXT(MQCA_REMOTE_Q_NAME, 0, "", MQ_Q_NAME_LENGTH),
        TEXT(MQCA_XMIT_Q_NAME, 0, "", MQ_Q_NAME_LENGTH),
    };
    return choose(attributes, WEIR_COUNT(attributes), selector);
}

static attribute of_manager(const weir_session *session, MQLONG selector) {
    const attribute attributes[] = {
        NUMBER(MQIA_CODED_CHAR_SET_ID, MANAGER, WEIR_CCSID_UTF8),
        NUMBER(MQIA_COMMAND_LEVEL, MANAGER, MQCMDL_LEVEL_900),
        NUMBER(MQIA_DIST_LISTS, MANAGER, MQDL_NOT_SUPPORTED),
        NUMBER(MQIA_MAX_MSG_LENGTH, MANAGER, WEIR_MAX_BODY_SIZE),
        NUMBER(MQIA_MAX_PRIORITY, MANAGER, 9),
        NUMBER(MQIA_MAX_PROPERTIES_LENGTH, MANAGER, WEIR_MAX_PROPERTIES_SIZE),
        NUMBER(MQIA_PLATFORM, MANAGER, MQPL_UNIX),
        NUMBER(MQIA_SYNCPOINT, MANAGER, MQSP_AVAILABLE),
        TEXT(MQCA_COMMAND_INPUT_Q_NAME, MANAGER, "", MQ_Q_NAME_LENGTH),
        TEXT(MQCA_DEAD_LETTER_Q_NAME, MANAGER, WEIR_DEAD_LETTER_QUEUE, MQ_Q_NAME_LENGTH),
        TEXT(MQCA_DEF_XMIT_Q_NAME, MANAGER, "", MQ_Q_NAME_LENGTH),
        TEXT(MQCA_Q_MGR_DESC, MANAGER, "Weir", MQ_Q_MGR_DESC_LENGTH),
        TEXT(MQCA_Q_MGR_NAME, MANAGER, weir_session_manager_name(session), MQ_Q_MGR_NAME_LENGTH),
        TEXT(MQCA_VERSION, MANAGER, "09000000", MQ_VERSION_LENGTH),
    };
    return choose(attributes, WEIR_COUNT(attributes), selector);
}

static mqi_status check_lists(const attribute_lists *lists) {
    if (lists->selector_count < 0) {
        return MQRC_SELECTOR_COUNT_ERROR;
    }
    if (lists->selector_count > MOST_SELECTORS) {
        return MQRC_SELECTOR_LIMIT_EXCEEDED;
    }
    if (lists->selector_count > 0 && !lists->selectors) {
        return MQRC_SELECTOR_ERROR;
    }
    if (lists->number_count < 0) {
        return MQRC_INT_ATTR_COUNT_ERROR;
    }
    if (lists->number_count > 0 && !lists->numbers) {
        return MQRC_INT_ATTRS_ARRAY_ERROR;
    }
    if (lists->text_length < 0) {
        return MQRC_CHAR_ATTR_LENGTH_ERROR;
    }
    return lists->text_length > 0 && !lists->text ? MQRC_CHAR_ATTRS_ERROR : MQRC_NONE;
}

static mqi_status fetch(mqi_connection *connection, const weir_queue *queue,
                        weir_queue_status *status) {
    weir_buffer statuses = {0};
    weir_error error;
    mqi_status result = MQRC_NONE;
    if (!weir_session_inquire(connection->session, weir_queue_name(queue), &statuses, &error)) {
        result = mqi_refusal(connection, &error);
    }
    mqi_fill(status, sizeof *status, weir_buffer_span(&statuses));
    weir_buffer_free(&statuses);
    return result == MQRC_UNKNOWN_OBJECT_NAME ? MQRC_Q_DELETED : result;
}

/* Each of these two takes what it fills off the front of its list. */
static mqi_status give_number(attribute_lists *lists, const attribute *found, bool applies) {
    if (lists->number_count == 0) {
        return mqi_warning(MQRC_INT_ATTR_COUNT_TOO_SMALL);
    }
    int64_t number = found->number < INT32_MAX ? found->number : INT32_MAX;
    *lists->numbers++ = applies ? (MQLONG)number : MQIAV_NOT_APPLICABLE;
    lists->number_count--;
    return MQRC_NONE;
}

static mqi_status give_text(attribute_lists *lists, const attribute *found, bool applies) {
    size_t room = (size_t)lists->text_length;
    size_t width = found->width < room ? found->width : room;
    if (width > 0) {
        mqi_write_text(lists->text, width, found->text);
        if (!applies) {
            memset(lists->text, '*', width);
        }
        lists->text += width;
        lists->text_length -= (MQLONG)width;
    }
    return width < found->width ? mqi_warning(MQRC_CHAR_ATTRS_TOO_SHORT) : MQRC_NONE;
}

static mqi_status inquire(mqi_connection *connection, const mqi_object *object,
                          attribute_lists *lists) {
    if (!(object->options & MQOO_INQUIRE)) {
        return MQRC_NOT_OPEN_FOR_INQUIRE;
    }
    weir_queue_status queue = {0};
    mqi_status status = object->queue ? fetch(connection, object->queue, &queue) : MQRC_NONE;
    int kind = !object->queue ? MANAGER : queue.definition.type == MQQT_ALIAS ? ALIAS : LOCAL;
    for (MQLONG i = 0; i < lists->selector_count && !mqi_failed(status); i++) {
        attribute found = object->queue ? of_queue(&queue, lists->selectors[i])
                                        : of_manager(connection->session, lists->selectors[i]);
        if (found.selector == 0) {
            return MQRC_SELECTOR_ERROR;
        }
        bool applies = found.kinds & kind;
        mqi_status given =
            found.text ? give_text(lists, &found, applies) : give_number(lists, &found, applies);
        if (!applies) {
            status = mqi_warning(MQRC_SELECTOR_NOT_FOR_TYPE);
        } else if (status == MQRC_NONE) {
            status = given;
        }
    }
    return status;
}

static mqi_status apply(const attribute_lists *lists, weir_queue_definition *definition) {
    for (MQLONG i = 0; i < lists->selector_count; i++) {
        MQLONG selector = lists->selectors[i];
        if (selector != MQIA_INHIBIT_GET && selector != MQIA_INHIBIT_PUT) {
            return MQRC_SELECTOR_ERROR;
        }
        if (i >= lists->number_count) {
            return MQRC_INT_ATTR_COUNT_ERROR;
        }
        if (lists->numbers[i] != 0 && lists->numbers[i] != 1) {
            return MQRC_INHIBIT_VALUE_ERROR;
        }
        *(selector == MQIA_INHIBIT_GET ? &definition->inhibit_get : &definition->inhibit_put) =
            lists->numbers[i];
    }
    return MQRC_NONE;
}

static mqi_status set(mqi_connection *connection, const mqi_object *object,
                      attribute_lists *lists) {
    if (!(object->options & MQOO_SET)) {
        return MQRC_NOT_OPEN_FOR_SET;
    }
    weir_queue_status queue = {0};
    mqi_status status = fetch(connection, object->queue, &queue);
    if (mqi_failed(status) || mqi_failed(status = apply(lists, &queue.definition))) {
        return status;
    }
    weir_error error;
    return weir_session_define(connection->session, &queue.definition, true, &error)
               ? MQRC_NONE
               : mqi_refusal(connection, &error);
}

typedef mqi_status attribute_verb(mqi_connection *, const mqi_object *, attribute_lists *);

static mqi_status run(attribute_verb *verb, MQHCONN hconn, MQHOBJ hobj, attribute_lists *lists) {
    mqi_connection *connection = NULL;
    mqi_status status = mqi_enter(hconn, &connection);
    if (mqi_failed(status)) {
        return status;
    }
    const mqi_object *object = mqi_object_find(connection, hobj);
    status = object ? check_lists(lists) : MQRC_HOBJ_ERROR;
    if (!mqi_failed(status)) {
        status = verb(connection, object, lists);
    }
    mqi_leave(connection);
    return status;
}

void MQINQ(MQHCONN hconn, MQHOBJ hobj, MQLONG selector_count, MQLONG *selectors,
           MQLONG number_count, MQLONG *numbers, MQLONG text_length, MQCHAR *text,
           MQLONG *completion, MQLONG *reason) {
    attribute_lists lists = {selector_count, selectors, number_count, numbers, text_length, text};
    mqi_report(run(inquire, hconn, hobj, &lists), completion, reason);
}

void MQSET(MQHCONN hconn, MQHOBJ hobj, MQLONG selector_count, MQLONG *selectors,
           MQLONG number_count, MQLONG *numbers, MQLONG text_length, MQCHAR *text,
           MQLONG *completion, MQLONG *reason) {
    attribute_lists lists = {selector_count, selectors, number_count, numbers, text_length, text};
    mqi_report(run(set, hconn, hobj, &lists), completion, reason);
}
