/* MQInput: starts a flow with each message on a queue. */
#include "builtin.h"
#include "mq/queue_name.h"
#include "mq/selection.h"

typedef struct input_config {
    mq_selection selection;
    const weir_domain *domain;
    int64_t instances;
} input_config;

static bool configure(weir_setup *setup, void *settings, weir_error *error) {
    const input_config *config = settings;
    if (!weir_template_constant(config->selection.queue)) {
        return weir_fail(
            error, WEIR_ERROR_INVALID,
            "an input has no message yet to fill {...} in from; use ${NAME} in 'queue'");
    }
    weir_setup_instances(setup, (int)config->instances);
    return selection_check(&config->selection, error);
}

static weir_queue *open_input(weir_context *context, const input_config *config,
                              weir_message *message, weir_error *error) {
    return open_named_queue(context, config->selection.queue, WEIR_MQOO_INPUT_SHARED, message,
                            error);
}

static bool receive(weir_context *context, const void *settings, weir_message *message,
                    weir_intake *intake, weir_error *error) {
    const input_config *config = settings;
    weir_get_options options = {.options = WEIR_MQGMO_SYNCPOINT, .wait = WEIR_FOREVER};
    weir_envelope got;
    size_t count = 0;
    weir_queue *queue = open_input(context, config, message, error);
    if (!queue || !selection_options(context, &config->selection, message, &options, error) ||
        !weir_queue_get(queue, &options, &got, 1, &count, error)) {
        return false;
    }
    if (count == 0) {
        return true;
    }
    *intake = (weir_intake){
        .attempt = got.descriptor.backout_count + 1,
        .last_attempt = weir_queue_backout_threshold(queue),
        .transactional = selection_joins_unit(&config->selection, &got.descriptor),
    };
    bool ok = weir_message_load(message, &got, config->domain, error);
    weir_envelope_release(&got);
    return ok && (intake->transactional ||
                  weir_session_commit(weir_context_session(context), WEIR_WHOLE_UNIT, error));
}

static bool set_aside(weir_context *context, const void *settings, weir_message *message,
                      const weir_error *cause, bool at_any_cost, weir_error *error) {
    weir_envelope unchanged;
    weir_queue *queue = open_input(context, settings, message, error);
    if (!queue || !weir_message_save(message, &unchanged, error)) {
        return false;
    }
    bool ok = selection_set_aside(context, queue, &unchanged, cause, at_any_cost, error);
    weir_envelope_release(&unchanged);
    return ok;
}

static const weir_terminal terminals[] = {
    {.name = "out", .help = "Each message from the queue."},
    {0},
};

static const weir_property properties[] = {
    MQ_SELECTION_PROPERTIES,
    {
        .name = "domain",
        .help = "How bodies are parsed.",
        .type = WEIR_PROPERTY_DOMAIN,
        .offset = offsetof(input_config, domain),
        .fallback = "BLOB",
    },
    {
        .name = "transaction",
        .help = "Whether the get is in the flow's unit of work; automatic: if it is persistent.",
        .type = WEIR_PROPERTY_CHOICE,
        .offset = offsetof(input_config, selection.transaction),
        .choices = transaction_choices,
        .fallback = "yes",
    },
    {
        .name = "instances",
        .help = "How many messages are handled at once. More than one gives up their order.",
        .type = WEIR_PROPERTY_INTEGER,
        .offset = offsetof(input_config, instances),
        .fallback = "1",
        .minimum = 1,
        .maximum = 256,
    },
    {0},
};

const weir_node_type mq_input_type = {
    .abi = WEIR_NODE_ABI,
    .name = "MQInput",
    .help = "Starts the flow with each message on a queue.",
    .terminals = terminals,
    .properties = properties,
    .config_size = sizeof(input_config),
    .configure = configure,
    .receive = receive,
    .set_aside = set_aside,
};
