/* Discard: ends a path on purpose. */
#include "builtin.h"

static bool process(weir_context *context, const void *settings, weir_message *message,
                    weir_error *error) {
    (void)context;
    (void)settings;
    (void)message;
    (void)error;
    return true;
}

const weir_node_type discard_type = {
    .abi = WEIR_NODE_ABI,
    .name = "Discard",
    .help = "Drops the message on purpose.",
    .process = process,
};
