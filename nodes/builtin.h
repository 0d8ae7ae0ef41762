/* Each built-in type is defined in a file of its own, on the public node API alone. */
#ifndef WEIR_NODES_BUILTIN_H
#define WEIR_NODES_BUILTIN_H

#include <weir/node.h>

extern const weir_node_type mq_input_type;
extern const weir_node_type mq_get_type;
extern const weir_node_type mq_output_type;
extern const weir_node_type mq_reply_type;
extern const weir_node_type compute_type;
extern const weir_node_type parse_type;
extern const weir_node_type split_type;
extern const weir_node_type route_type;
extern const weir_node_type filter_type;
extern const weir_node_type try_catch_type;
extern const weir_node_type throw_type;
extern const weir_node_type discard_type;
extern const weir_node_type trace_type;
extern const weir_node_type collect_type;
extern const weir_node_type aggregate_type;
extern const weir_node_type deduplicate_type;
extern const weir_node_type delay_type;
extern const weir_node_type timer_type;
extern const weir_node_type validate_type;

#endif
