/* The `command` property of the MQ nodes: an adapter command string, which says some of the same
 * things as the other properties, and must agree with them. */
#ifndef WEIR_NODES_MQ_COMMAND_H
#define WEIR_NODES_MQ_COMMAND_H

#include <weir/adapter.h>
#include <weir/node.h>

bool command_parse(const char *text, weir_adapter_side side, weir_adapter_command *command,
                   weir_error *error);

/* Settles `*queue` from -QN and the property, and has the command's queues created at deploy. */
bool command_settle_queue(weir_setup *setup, const weir_adapter_command *command,
                          const weir_template **queue, weir_error *error);
bool command_provide_queues(weir_setup *setup, const weir_adapter_command *command,
                            weir_error *error);

/* Fails if the property is given and does not agree with the command of that name. */
bool command_check_agrees(const weir_setup *setup, const char *property, const char *name,
                          bool agrees, weir_error *error);

#endif
