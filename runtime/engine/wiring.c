/* Joining a flow's nodes, and checking the graph that results. */
#include "engine/graph.h"

#include <utlist.h>

/* Finds the node of "node" or "node.terminal". Without a terminal, `*terminal` is left as it is. */
static flow_node *find_end(const weir_flow *flow, const char *end, weir_span *terminal, int line) {
    weir_span name;
    weir_span after;
    if (weir_span_split(weir_span_trim(weir_span_of(end)), '.', &name, &after)) {
        *terminal = after;
    }
    flow_node *found = name.length > 0 ? flow_find_node(flow, name) : NULL;
    if (!found) {
        weir_suggestion nearest = {.wanted = name};
        for (const flow_node *node = flow->nodes; node; node = node->next) {
            weir_suggest(&nearest, node->name);
        }
        weir_report(flow->binder->errors, flow->about.file, line, "there is no node '%.*s'%s",
                    WEIR_SPAN_ARGS(name), nearest.hint);
    }
    return found;
}

/* A node whose settings were wrong may lack the terminals that they would have added. */
static bool has_all_terminals(const flow_node *node) {
    return node->type && !(node->broken && node->type->adds_terminals);
}

static node_terminal *find_source(const weir_flow *flow, const char *from, int line) {
    weir_span name = WEIR_SPAN("out");
    flow_node *node = find_end(flow, from, &name, line);
    if (!node || !has_all_terminals(node)) {
        return NULL;
    }
    weir_error error;
    int terminal = node_find_terminal(node, name, &error);
    if (terminal == NO_TERMINAL) {
        weir_report(flow->binder->errors, flow->about.file, line, "%s", error.text);
        return NULL;
    }
    return &node->terminals[terminal];
}

static const flow_node *find_target(const weir_flow *flow, const char *to, int line) {
    weir_span name = WEIR_SPAN("in");
    const flow_node *node = find_end(flow, to, &name, line);
    if (node && is_input(node)) {
        weir_report(flow->binder->errors, flow->about.file, line,
                    "%s '%s' is an input: no wire can lead to it", node->type->name, node->name);
    } else if (node && !weir_span_is(name, "in")) {
        weir_report(flow->binder->errors, flow->about.file, line,
                    "'%s' has no input terminal '%.*s'; a wire leads to 'in'", node->name,
                    WEIR_SPAN_ARGS(name));
    }
    return node;
}

void weir_flow_add_wire(weir_flow *flow, const char *from, const char *to, int line) {
    const weir_binder *binder = flow->binder;
    node_terminal *source = find_source(flow, from, line);
    const flow_node *target = find_target(flow, to, line);
    if (!source) {
        return;
    }
    flow_wire *wire = NULL;
    LL_SEARCH_SCALAR(source->wires, wire, target, target);
    if (wire && target) {
        weir_report(binder->warnings, flow->about.file, line,
                    "'%s' is already wired to '%s', so each message will go there twice", from, to);
    }
    if (!(wire = weir_arena_allocate_zeroed(binder->arena, sizeof *wire))) {
        weir_report(binder->errors, flow->about.file, line, "out of memory");
        return;
    }
    wire->target = target;
    LL_APPEND(source->wires, wire);
}

static void warn_of_loose_ends(const weir_flow *flow, const flow_node *node) {
    for (int i = 0; i < node->terminal_count; i++) {
        if (!is_wired(node, i) && !node->terminals[i].may_be_unwired) {
            weir_report(flow->binder->warnings, node->file, node->line,
                        "'%s.%s' is not wired, so a message that reaches it fails; to drop such "
                        "messages, wire it to a Discard node",
                        node->name, node->terminals[i].name);
        }
    }
}

void weir_flow_finish(weir_flow *flow) {
    bool may_have_input = false;
    for (const flow_node *node = flow->nodes; node; node = node->next) {
        may_have_input |= is_input(node) || !node->type;
        if (!node->broken) {
            warn_of_loose_ends(flow, node);
        }
    }
    if (!may_have_input) {
        weir_report(flow->binder->errors, flow->about.file, flow->about.line,
                    "flow '%s' has no input node, so nothing would ever run", flow->about.name);
    }
    flow->binder = NULL;
}
