/* MQOutput: puts the message on a queue. */
#include "builtin.h"
#include "mq/queue_name.h"
#include "mq/sending.h"

typedef struct output_config {
    mq_sending sending;
    const weir_template *queue;
} output_config;

static bool configure(weir_setup *setup, void *settings, weir_error *error) {
    output_config *config = settings;
    return sending_configure(setup, &config->sending, error) &&
           command_settle_queue(setup, &config->sending.command, &config->queue, error);
}

static bool process(weir_context *context, const void *settings, weir_message *message,
                    weir_error *error) {
    const output_config *config = settings;
    mq_destination destination = {
        .queue = open_named_queue(context, config->queue, WEIR_MQOO_OUTPUT, message, error),
        .chosen_by_message = !weir_template_constant(config->queue),
    };
    weir_envelope envelope;
    return destination.queue && weir_message_save(message, &envelope, error) &&
           sending_put(context, &config->sending, destination, &envelope, message, error);
}

static const weir_property properties[] = {
    {
        .name = "queue",
        .help = "The queue to put on, unless the command names it.",
        .type = WEIR_PROPERTY_QUEUE,
        .offset = offsetof(output_config, queue),
        .required = true,
        .alternative = "command",
    },
    MQ_SENDING_PROPERTIES,
    {0},
};

const weir_node_type mq_output_type = {
    .abi = WEIR_NODE_ABI,
    .name = "MQOutput",
    .help = "Puts the message on a queue.",
    .terminals = sending_terminals,
    .properties = properties,
    .config_size = sizeof(output_config),
    .configure = configure,
    .process = process,
};
