#include "mq/command.h"

bool command_parse(const char *text, weir_adapter_side side, weir_adapter_command *command,
                   weir_error *error) {
    if (text && !weir_adapter_parse(weir_span_of(text), side, command, error)) {
        weir_error_prefix(error, "command");
        return false;
    }
    return true;
}

bool command_check_agrees(const weir_setup *setup, const char *property, const char *name,
                          bool agrees, weir_error *error) {
    return agrees || !weir_setup_is_given(setup, property) ||
           weir_fail(error, WEIR_ERROR_INVALID, "the command's %s contradicts the attribute '%s'",
                     name, property);
}

bool command_provide_queues(weir_setup *setup, const weir_adapter_command *command,
                            weir_error *error) {
    return (command->queue_manager[0] == '\0' && command->error_queue[0] == '\0') ||
           weir_setup_queue(setup, command->queue_manager, command->error_queue, error);
}

bool command_settle_queue(weir_setup *setup, const weir_adapter_command *command,
                          const weir_template **queue, weir_error *error) {
    if (command->queue[0] != '\0') {
        const char *constant = *queue ? weir_template_constant(*queue) : NULL;
        bool agrees = constant && strcmp(constant, command->queue) == 0;
        if (!command_check_agrees(setup, "queue", "-QN", agrees, error) ||
            !(*queue = weir_setup_queue(setup, "", command->queue, error))) {
            return false;
        }
    }
    return *queue ? command_provide_queues(setup, command, error)
                  : weir_fail(error, WEIR_ERROR_INVALID,
                              "it needs the attribute 'queue', or -QN in 'command'");
}
