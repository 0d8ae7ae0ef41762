/* A flow as it is built and run: nodes, their terminals, and the wires from those. */
#ifndef WEIR_ENGINE_GRAPH_H
#define WEIR_ENGINE_GRAPH_H

#include <weir/host/flow.h>

enum {
    NO_TERMINAL = -1
};

typedef struct flow_node flow_node;

typedef struct flow_wire {
    const flow_node *target;
    struct flow_wire *next;
} flow_wire;

typedef struct node_terminal {
    const char *name;
    bool may_be_unwired;
    flow_wire *wires; /* in the order of the file */
} node_terminal;

struct flow_node {
    const char *name;
    const weir_node_type *type; /* NULL if unknown */
    const void *config;
    const weir_namespace *namespaces;
    const char *file;
    int line;
    size_t index; /* in the flow */
    bool broken;  /* an error was reported, and its terminals may not all be known */

    node_terminal *terminals;
    int terminal_count;
    int failure;
    int catcher; /* an input's `catch` */
    int instances;
    flow_node *next;
};

struct weir_flow {
    weir_flow_options about;
    const weir_binder *binder; /* while it is being built */
    flow_node *nodes;
    size_t node_count;
    bool awaits_flows;
};

static inline bool is_input(const flow_node *node) {
    return node->type && node->type->receive;
}

static inline bool is_wired(const flow_node *node, int terminal) {
    return node->terminals[terminal].wires != NULL;
}

const weir_attribute *element_attribute(const weir_element *element, const char *name);

flow_node *flow_find_node(const weir_flow *flow, weir_span name);

/* NO_TERMINAL, with an error that gives the nearest, if there is none of that name. */
int node_find_terminal(const flow_node *node, weir_span name, weir_error *error);

#endif
