/* Luhn: checks the last digit of a card number. */
#include <weir/node.h>

enum {
    TERMINAL_VALID,
    TERMINAL_INVALID,
};

typedef struct luhn_config {
    const weir_path *number;
} luhn_config;

static bool is_valid(weir_span digits) {
    size_t sum = 0;
    for (size_t i = 0; i < digits.length; i++) {
        size_t digit = (size_t)(digits.data[digits.length - 1 - i] - '0');
        if (digit > 9) {
            return false;
        }
        sum += i % 2 == 0 ? digit : digit * 2 % 10 + digit / 5;
    }
    return digits.length > 1 && sum % 10 == 0;
}

static bool process(weir_context *context, const void *settings, weir_message *message,
                    weir_error *error) {
    const luhn_config *config = settings;
    weir_field field;
    if (!weir_path_find(config->number, message, &field, error)) {
        return false;
    }
    weir_value number = weir_field_value(field);
    bool valid = number.kind == WEIR_VALUE_TEXT && is_valid(number.span);
    return weir_propagate(context, valid ? TERMINAL_VALID : TERMINAL_INVALID, message, error);
}

static const weir_node_type luhn_type = {
    .abi = WEIR_NODE_ABI,
    .name = "Luhn",
    .help = "Checks the last digit of a card number.",
    .terminals = (const weir_terminal[]){{.name = "valid"}, {.name = "invalid"}, {0}},
    .properties =
        (const weir_property[]){
            {.name = "number",
             .type = WEIR_PROPERTY_PATH,
             .offset = offsetof(luhn_config, number),
             .required = true},
            {0},
        },
    .config_size = sizeof(luhn_config),
    .process = process,
};

WEIR_PLUGIN(&luhn_type);
