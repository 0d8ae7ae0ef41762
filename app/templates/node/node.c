/* Example: adds a field to each message. <weir/node.h> describes all that a node can do. */
#include <weir/node.h>

enum {
    TERMINAL_OUT
};

typedef struct node_config {
    const weir_path *location;
    const char *text;
} node_config;

static bool process(weir_context *context, const void *settings, weir_message *message,
                    weir_error *error) {
    const node_config *config = settings;
    weir_field field;
    return weir_path_append(config->location, message, &field, error) &&
           weir_field_set(field, weir_text_value(weir_span_of(config->text)), error) &&
           weir_propagate(context, TERMINAL_OUT, message, error);
}

static const weir_terminal terminals[] = {
    {.name = "out", .help = "The message with its new field."},
    {0},
};

static const weir_property properties[] = {
    {
        .name = "location",
        .help = "Where the field goes, such as Root.XML.Order.Note.",
        .type = WEIR_PROPERTY_PATH,
        .offset = offsetof(node_config, location),
        .required = true,
    },
    {
        .name = "text",
        .help = "What the field holds.",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(node_config, text),
        .fallback = "seen",
    },
    {0},
};

static const weir_node_type node_type = {
    .abi = WEIR_NODE_ABI,
    .name = "Example",
    .help = "Adds a field to each message.",
    .terminals = terminals,
    .properties = properties,
    .config_size = sizeof(node_config),
    .process = process,
};

WEIR_PLUGIN(&node_type);
