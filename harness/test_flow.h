/* The flow around a tested node: an MQInput before it, and a recorder on each terminal. */
#ifndef WEIR_HARNESS_TEST_FLOW_H
#define WEIR_HARNESS_TEST_FLOW_H

#include <weir/harness.h>
#include <weir/host/flow.h>

typedef struct test_flow {
    weir_reporter errors;
    weir_error first_error;
    weir_registry registry;
    weir_arena arena;
    weir_language *language;
    weir_buffer queue_uses;
    weir_flow *flow;
} test_flow;

/* It starts as zeros. Free it whatever the result. */
bool test_flow_build(test_flow *self, const weir_harness_options *options,
                     const weir_node_type *recorder, weir_error *error);
void test_flow_free(test_flow *self);

#endif
