/* What MQInput and MQGet share: which message to get, and what becomes of one that keeps failing.
 */
#ifndef WEIR_NODES_MQ_SELECTION_H
#define WEIR_NODES_MQ_SELECTION_H

#include "mq/transaction.h"

#include <weir/node.h>

/* It comes first in both nodes' configurations. */
typedef struct mq_selection {
    const weir_template *queue;
    const weir_template *msg_id;
    const weir_template *correl_id;
    int transaction;
} mq_selection;

/* clang-format off */
#define MQ_SELECTION_PROPERTIES \
    { \
        .name = "queue", \
        .help = "The queue to get from.", \
        .type = WEIR_PROPERTY_QUEUE, \
        .offset = offsetof(mq_selection, queue), \
        .required = true, \
    }, \
    { \
        .name = "msgId", \
        .help = "Get only a message with this MsgId.", \
        .type = WEIR_PROPERTY_TEMPLATE, \
        .offset = offsetof(mq_selection, msg_id), \
    }, \
    { \
        .name = "correlId", \
        .help = "Get only a message with this CorrelId.", \
        .type = WEIR_PROPERTY_TEMPLATE, \
        .offset = offsetof(mq_selection, correl_id), \
    }
/* clang-format on */

bool selection_check(const mq_selection *selection, weir_error *error);

/* Fills in the ids to match. */
bool selection_options(weir_context *context, const mq_selection *selection, weir_message *message,
                       weir_get_options *options, weir_error *error);

/* An id of zeros would match anything, and take someone else's message. */
bool selection_check_id(const weir_id *id, const char *source, weir_error *error);

/* Whether the get of this message belongs in the flow's unit of work. */
bool selection_joins_unit(const mq_selection *selection, const weir_descriptor *got);

/* Sets the message aside, under syncpoint, and logs where. */
bool selection_set_aside(weir_context *context, weir_queue *source, const weir_envelope *envelope,
                         const weir_error *cause, bool past_depth, weir_error *error);

#endif
