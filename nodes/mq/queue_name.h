/* Queue names that a message may choose. */
#ifndef WEIR_NODES_MQ_QUEUE_NAME_H
#define WEIR_NODES_MQ_QUEUE_NAME_H

#include <weir/node.h>

bool render_queue_name(weir_context *context, const weir_template *pattern, weir_message *message,
                       char name[WEIR_QUEUE_NAME_LENGTH + 1], weir_error *error);

/* `options` are those of weir_open_options. */
weir_queue *open_named_queue(weir_context *context, const weir_template *pattern, int32_t options,
                             weir_message *message, weir_error *error);

#endif
