/* MQInput: starts a flow with each message on a queue. */
#include "builtin.h"
#include "mq/queue_name.h"
#include "mq/selection.h"

#include <weir/convert.h>
#include <weir/traits.h>

typedef struct input_config {
    mq_selection selection;
    const weir_domain *domain;
    int64_t instances;
    const weir_template *order_by;
    bool logical_order;
    bool commit_by_group;
} input_config;

typedef struct input_state {
    bool has_options;
    weir_get_options options;
    weir_adapter_block taken;
} input_state;

static bool check_groups(const weir_setup *setup, const input_config *config, weir_error *error) {
    static const char *const implied[] = {"logicalOrder", "allMessagesAvailable",
                                          "completeMessage"};
    const mq_selection *selection = &config->selection;
    bool values[] = {config->logical_order, selection->all_messages_available,
                     selection->complete_message};
    if (!config->commit_by_group) {
        return true;
    }
    for (size_t i = 0; i < WEIR_COUNT(implied); i++) {
        if (!values[i] && weir_setup_is_given(setup, implied[i])) {
            return weir_fail(error, WEIR_ERROR_INVALID, "commitByGroup cannot go with %s=\"false\"",
                             implied[i]);
        }
    }
    return selection->transaction != TRANSACTION_NO ||
           weir_fail(error, WEIR_ERROR_INVALID, "commitByGroup cannot go with transaction=\"no\"");
}

static bool configure(weir_setup *setup, void *settings, weir_error *error) {
    input_config *config = settings;
    if (!selection_configure(setup, &config->selection, error)) {
        return false;
    }
    if (!weir_template_constant(config->selection.queue)) {
        return weir_fail(
            error, WEIR_ERROR_INVALID,
            "an input has no message yet to fill {...} in from; use ${NAME} in 'queue'");
    }
    if (config->selection.command.quantity > 1) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "an input takes messages one by one, so leave out -QTY");
    }
    bool is_outside_unit = config->selection.transaction == TRANSACTION_NO;
    weir_setup_traits(setup, is_outside_unit ? 0 : WEIR_OPENS_UNIT | WEIR_REDELIVERS);
    weir_setup_gets(setup, (weir_getting){.queue = config->selection.queue,
                                          .is_outside_unit = is_outside_unit});
    weir_setup_domain(setup, 0, config->domain);
    weir_setup_instances(setup, (int)config->instances);
    weir_setup_order_by(setup, config->order_by);
    return check_groups(setup, config, error) &&
           (!(config->logical_order || config->commit_by_group) ||
            weir_setup_needs(setup, WEIR_CAN_GROUP, error));
}

static weir_queue *open_input(weir_context *context, const input_config *config,
                              weir_error *error) {
    return open_named_queue(context, config->selection.queue, WEIR_MQOO_INPUT_SHARED, NULL, error);
}

/* The options are kept, since a command may tie them to the first message's ids. */
static bool take(weir_context *context, const input_config *config, weir_queue *queue,
                 weir_message *message, weir_error *error) {
    input_state *state = weir_context_state(context);
    if (!state->has_options) {
        int32_t order = config->logical_order ? WEIR_MQGMO_LOGICAL_ORDER : 0;
        state->options = (weir_get_options){
            .options = WEIR_MQGMO_SYNCPOINT | order,
            .wait = WEIR_FOREVER,
            .is_stream = true,
        };
        state->has_options =
            selection_options(context, &config->selection, message, &state->options, error);
    }
    weir_adapter_command command = config->selection.command;
    command.join_groups |= config->commit_by_group;
    return state->has_options &&
           weir_adapter_get(queue, &command, &state->options, &state->taken, error);
}

/* One that cannot be converted is loaded as it came. */
static bool load_converted(weir_message *message, weir_envelope member, const input_config *config,
                           bool *converted, weir_error *error) {
    weir_charset charset = {.ccsid = config->selection.command.ccsid};
    weir_blob_retain(member.properties);
    weir_blob_retain(member.body);
    *converted = weir_envelope_convert(&member, charset, false, error);
    bool loaded = weir_message_load(message, &member, config->domain, error);
    weir_envelope_release(&member);
    return loaded;
}

/* Loads each member as a message of its own. */
static bool load_members(weir_context *context, const input_config *config, bool converts,
                         weir_message *first, weir_error *error) {
    const input_state *state = weir_context_state(context);
    bool converted = true;
    for (size_t i = 0; i < block_size(&state->taken); i++) {
        const weir_envelope *member = block_member(&state->taken, i);
        weir_message *message = i == 0 ? first : weir_context_add_message(context, error);
        if (!message ||
            !(converts && converted ? load_converted(message, *member, config, &converted, error)
                                    : weir_message_load(message, member, config->domain, error))) {
            return false;
        }
    }
    return converted;
}

/* What cannot be joined or converted is loaded as it came, for the failure terminal. */
static bool load(weir_context *context, const input_config *config, const weir_queue *queue,
                 weir_message *message, weir_error *error) {
    input_state *state = weir_context_state(context);
    const weir_adapter_command *command = &config->selection.command;
    bool ok = selection_check_whole(queue, error);
    if (ok && !command->join_groups) {
        return load_members(context, config, command->convert, message, error);
    }
    if (ok && weir_adapter_make(command, &state->taken, error)) {
        return weir_message_load(message, &state->taken.envelope, config->domain, error);
    }
    load_members(context, config, false, message, error);
    return false;
}

static bool receive(weir_context *context, const void *settings, weir_message *message,
                    weir_intake *intake, weir_error *error) {
    const input_config *config = settings;
    const input_state *state = weir_context_state(context);
    weir_queue *queue = open_input(context, config, error);
    if (!queue || !take(context, config, queue, message, error)) {
        return false;
    }
    if (block_size(&state->taken) == 0) {
        return true;
    }
    bool loaded = load(context, config, queue, message, error);
    if (!loaded && weir_error_is(error, WEIR_ERROR_SYSTEM)) {
        return false;
    }
    const weir_descriptor *got = &block_member(&state->taken, 0)->descriptor;
    *intake = (weir_intake){
        .attempt = got->backout_count + 1,
        .last_attempt = weir_queue_backout_threshold(queue),
        .transactional = !loaded || selection_joins_unit(&config->selection, got),
    };
    return loaded && (intake->transactional ||
                      weir_session_commit(weir_context_session(context), WEIR_WHOLE_UNIT, error));
}

static bool set_aside(weir_context *context, const void *settings, const weir_error *cause,
                      bool at_any_cost, weir_error *error) {
    const input_config *config = settings;
    const input_state *state = weir_context_state(context);
    weir_aside aside = {.cause = cause,
                        .error_queue = config->selection.command.error_queue,
                        .past_depth = at_any_cost};
    weir_queue *queue = open_input(context, config, error);
    return queue && selection_set_aside(context, queue, &state->taken, &aside, error);
}

static void release_state(void *state) {
    weir_adapter_block_release(&((input_state *)state)->taken);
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
        .help =
            "How many messages are handled at once. Without orderBy, more than one gives up their order.",
        .type = WEIR_PROPERTY_INTEGER,
        .offset = offsetof(input_config, instances),
        .fallback = "1",
        .minimum = 1,
        .maximum = 256,
    },
    {
        .name = "orderBy",
        .help = "With several instances: messages with the same key keep their order.",
        .type = WEIR_PROPERTY_KEY,
        .offset = offsetof(input_config, order_by),
    },
    {
        .name = "logicalOrder",
        .help = "Take a group's messages one after another, by sequence number.",
        .type = WEIR_PROPERTY_BOOLEAN,
        .offset = offsetof(input_config, logical_order),
        .fallback = "false",
    },
    {
        .name = "commitByGroup",
        .help = "Wait for a whole group, and run all of it in one unit of work.",
        .type = WEIR_PROPERTY_BOOLEAN,
        .offset = offsetof(input_config, commit_by_group),
        .fallback = "false",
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
    .state_size = sizeof(input_state),
    .configure = configure,
    .receive = receive,
    .set_aside = set_aside,
    .release_state = release_state,
};
