/* MQGet: gets a message in the middle of a flow, and adds it to the one passing through.
 *
 * The get only reserves the message. It is removed once it is in the tree, so one that cannot be
 * inserted is still on its queue, whatever the transaction mode. */
#include "builtin.h"
#include "mq/queue_name.h"
#include "mq/selection.h"

enum {
    TERMINAL_OUT,
    TERMINAL_NO_MESSAGE,
};

enum {
    DATA_BLOB,
    DATA_STRING,
};

typedef struct get_config {
    mq_selection selection;
    const weir_path *location;
    int data_type;
    const weir_domain *domain;
    bool select_by_msg_id;
    bool select_by_correl_id;
    bool browse;
    int64_t wait;
} get_config;

/* A message that has been got, and is not yet removed. */
typedef struct reservation {
    weir_queue *queue;
    weir_savepoint start;
    weir_envelope envelope;
    bool at_fault; /* an insertion failed because of what this message holds */
} reservation;

static bool configure(weir_setup *setup, void *settings, weir_error *error) {
    const get_config *config = settings;
    if (config->select_by_msg_id && config->selection.msg_id) {
        return weir_fail(error, WEIR_ERROR_INVALID, "give selectByMsgId or msgId, not both");
    }
    if (config->select_by_correl_id && config->selection.correl_id) {
        return weir_fail(error, WEIR_ERROR_INVALID, "give selectByCorrelId or correlId, not both");
    }
    if (!weir_path_is_root(config->location) &&
        !weir_path_check_appendable(config->location, error)) {
        weir_error_prefix(error, "location");
        return false;
    }
    if (config->wait > 0) {
        weir_setup_awaits_flows(setup);
    }
    return selection_check(&config->selection, error);
}

static bool select_by_descriptor(const get_config *config, const weir_message *message,
                                 weir_get_options *options, weir_error *error) {
    weir_descriptor incoming;
    weir_message_descriptor(message, &incoming);
    if (config->select_by_msg_id) {
        options->msg_id = incoming.msg_id;
    }
    if (config->select_by_correl_id) {
        options->correl_id = incoming.correl_id;
    }
    return (!config->select_by_msg_id ||
            selection_check_id(&incoming.msg_id, "Root.MQMD.MsgId", error)) &&
           (!config->select_by_correl_id ||
            selection_check_id(&incoming.correl_id, "Root.MQMD.CorrelId", error));
}

static bool reserve(weir_context *context, const get_config *config, weir_message *message,
                    reservation *fetched, size_t *count, weir_error *error) {
    weir_get_options options = {
        .options = config->browse ? WEIR_MQGMO_BROWSE_FIRST : WEIR_MQGMO_SYNCPOINT,
        .wait = config->wait,
    };
    int32_t access = config->browse ? WEIR_MQOO_BROWSE : WEIR_MQOO_INPUT_SHARED;
    fetched->start = weir_session_savepoint(weir_context_session(context));
    fetched->queue = open_named_queue(context, config->selection.queue, access, message, error);
    fetched->at_fault = false;
    return fetched->queue && select_by_descriptor(config, message, &options, error) &&
           selection_options(context, &config->selection, message, &options, error) &&
           weir_queue_get(fetched->queue, &options, &fetched->envelope, 1, count, error);
}

static bool fill_with_text(weir_field field, const weir_envelope *fetched, weir_error *error) {
    weir_buffer decoded = {0};
    bool ok = weir_charset_decode(weir_descriptor_charset(&fetched->descriptor),
                                  weir_blob_span(fetched->body), &decoded, error);
    weir_span text = weir_buffer_span(&decoded);
    weir_span_skip(&text, "\xEF\xBB\xBF"); /* a byte order mark is not part of the text */
    ok = ok && weir_field_set(field, weir_text_value(text), error);
    weir_buffer_free(&decoded);
    return ok;
}

static bool fill(const get_config *config, weir_field field, const weir_envelope *fetched,
                 weir_error *error) {
    if (config->domain) {
        weir_field document;
        return weir_message_parse(field.message, config->domain, fetched->body,
                                  weir_descriptor_charset(&fetched->descriptor), &document,
                                  error) &&
               weir_field_copy(field, document, error);
    }
    if (config->data_type == DATA_STRING) {
        return fill_with_text(field, fetched, error);
    }
    return weir_field_set(field, weir_bytes_value(weir_blob_span(fetched->body)), error);
}

static bool insert(const get_config *config, weir_message *message, reservation *fetched,
                   weir_error *error) {
    if (weir_path_is_root(config->location)) {
        return weir_message_load(message, &fetched->envelope, config->domain, error);
    }
    weir_field field;
    if (!weir_path_append(config->location, message, &field, error)) {
        return false;
    }
    if (fill(config, field, &fetched->envelope, error)) {
        return true;
    }
    fetched->at_fault = !weir_error_is(error, WEIR_ERROR_SYSTEM);
    weir_error_prefix(error, "the message from %s cannot go into %s",
                      weir_queue_name(fetched->queue), weir_path_text(config->location));
    weir_error ignored;
    weir_field_remove(field, &ignored); /* Environment is never rewound */
    return false;
}

static bool record_descriptor(weir_message *message, const reservation *fetched,
                              weir_error *error) {
    weir_field folder;
    weir_field field;
    return weir_field_ensure(weir_message_local(message), WEIR_SPAN("MQGet"), &folder, error) &&
           weir_field_ensure(folder, WEIR_SPAN("MQMD"), &field, error) &&
           weir_field_set_descriptor(field, &fetched->envelope.descriptor, error);
}

/* A message at fault uses up an attempt, and after its last one stops blocking those behind it. */
static void give_back(weir_context *context, const reservation *fetched, weir_error *cause) {
    weir_session *session = weir_context_session(context);
    int attempt = fetched->envelope.descriptor.backout_count + 1;
    weir_error error;
    weir_context_blame(context, cause);
    if (fetched->at_fault && attempt >= weir_queue_backout_threshold(fetched->queue) &&
        selection_set_aside(context, fetched->queue, &fetched->envelope, cause, false, &error) &&
        weir_session_commit(session, fetched->start, &error)) {
        return;
    }
    weir_session_rollback(session, fetched->start,
                          fetched->at_fault ? WEIR_BACKOUT_COUNTED : WEIR_BACKOUT_UNCOUNTED);
}

static bool settle(weir_context *context, const get_config *config, weir_message *message,
                   reservation *fetched, weir_error *error) {
    bool inserted =
        insert(config, message, fetched, error) && record_descriptor(message, fetched, error);
    if (config->browse) {
        return inserted;
    }
    if (!inserted) {
        give_back(context, fetched, error);
        return false;
    }
    return selection_joins_unit(&config->selection, &fetched->envelope.descriptor) ||
           weir_session_commit(weir_context_session(context), fetched->start, error);
}

static bool process(weir_context *context, const void *settings, weir_message *message,
                    weir_error *error) {
    const get_config *config = settings;
    reservation fetched;
    size_t count = 0;
    if (!reserve(context, config, message, &fetched, &count, error)) {
        return false;
    }
    if (count == 0) {
        return weir_propagate(context, TERMINAL_NO_MESSAGE, message, error);
    }
    bool ok = settle(context, config, message, &fetched, error);
    weir_envelope_release(&fetched.envelope);
    return ok && weir_propagate(context, TERMINAL_OUT, message, error);
}

static const weir_terminal terminals[] = {
    {.name = "out", .help = "The incoming message, with the fetched one as a new field."},
    {.name = "nomessage", .help = "The incoming message as it came, if there was none to get."},
    {0},
};

static const char *const data_types[] = {"BLOB", "String", NULL};

static const weir_property properties[] = {
    MQ_SELECTION_PROPERTIES,
    {
        .name = "location",
        .help = "Where the new field goes. Root alone replaces the message.",
        .type = WEIR_PROPERTY_PATH,
        .offset = offsetof(get_config, location),
        .required = true,
    },
    {
        .name = "dataType",
        .help = "Whether the field holds the body's bytes or its text.",
        .type = WEIR_PROPERTY_CHOICE,
        .offset = offsetof(get_config, data_type),
        .choices = data_types,
        .fallback = "BLOB",
    },
    {
        .name = "domain",
        .help = "Parse the body, and make the field a subtree.",
        .type = WEIR_PROPERTY_DOMAIN,
        .offset = offsetof(get_config, domain),
    },
    {
        .name = "selectByMsgId",
        .help = "Get only a message whose MsgId is Root.MQMD.MsgId.",
        .type = WEIR_PROPERTY_BOOLEAN,
        .offset = offsetof(get_config, select_by_msg_id),
        .fallback = "false",
    },
    {
        .name = "selectByCorrelId",
        .help = "Get only a message whose CorrelId is Root.MQMD.CorrelId.",
        .type = WEIR_PROPERTY_BOOLEAN,
        .offset = offsetof(get_config, select_by_correl_id),
        .fallback = "false",
    },
    {
        .name = "transaction",
        .help = "Whether the get is in the flow's unit of work; automatic: if it is persistent.",
        .type = WEIR_PROPERTY_CHOICE,
        .offset = offsetof(get_config, selection.transaction),
        .choices = transaction_choices,
        .fallback = "automatic",
    },
    {
        .name = "wait",
        .help = "How long to wait for a message.",
        .type = WEIR_PROPERTY_DURATION,
        .offset = offsetof(get_config, wait),
        .fallback = "0ms",
    },
    {
        .name = "browse",
        .help = "Leave the message on its queue.",
        .type = WEIR_PROPERTY_BOOLEAN,
        .offset = offsetof(get_config, browse),
        .fallback = "false",
    },
    {0},
};

const weir_node_type mq_get_type = {
    .abi = WEIR_NODE_ABI,
    .name = "MQGet",
    .help = "Gets a message from a queue, and adds it to the one passing through.",
    .terminals = terminals,
    .properties = properties,
    .config_size = sizeof(get_config),
    .configure = configure,
    .process = process,
};
