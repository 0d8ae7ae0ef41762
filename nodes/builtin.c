#include "builtin.h"

#include <weir/host/builtin_nodes.h>

const weir_node_type *const *weir_builtin_nodes(void) {
    static const weir_node_type *const types[] = {
        &mq_input_type,    &mq_get_type,  &mq_output_type, &mq_reply_type, &compute_type,
        &parse_type,       &split_type,   &route_type,     &filter_type,   &try_catch_type,
        &throw_type,       &discard_type, &trace_type,     &collect_type,  &aggregate_type,
        &deduplicate_type, &delay_type,   &timer_type,     &validate_type, NULL,
    };
    return types;
}
