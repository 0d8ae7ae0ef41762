/* A *.flow.xml file: a <flow> of nodes and wires. */
#include "loader.h"

#define WIRE "wire"

static const weir_property flow_properties[] = {
    {
        .name = "name",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(weir_flow_options, name),
    },
    {
        .name = "scriptTimeLimit",
        .type = WEIR_PROPERTY_DURATION,
        .offset = offsetof(weir_flow_options, script_time_limit),
    },
    {
        .name = "scriptMemoryLimit",
        .type = WEIR_PROPERTY_SIZE,
        .offset = offsetof(weir_flow_options, script_memory_limit),
        .minimum = 1024 * 1024,
        .maximum = INT64_C(1) << 40,
    },
    {0},
};

typedef struct wire_ends {
    const char *from;
    const char *to;
} wire_ends;

static const weir_property wire_properties[] = {
    {
        .name = "from",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(wire_ends, from),
        .required = true,
    },
    {
        .name = "to",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(wire_ends, to),
        .required = true,
    },
    {0},
};

void check_flow_name(project_loader *loader, const weir_flow_options *flow) {
    weir_reporter *errors = &loader->problems.errors;
    weir_error error;
    if (!weir_name_check(weir_span_of(flow->name), &error)) {
        weir_report(errors, flow->file, flow->line, "name: %s", error.text);
    }
    const weir_flow **others = (const weir_flow **)loader->flows.data;
    for (size_t i = 0; i < loader->flows.length / sizeof(weir_flow *); i++) {
        const weir_flow_options *other = weir_flow_about(others[i]);
        if (strcmp(other->name, flow->name) == 0) {
            weir_report(errors, flow->file, flow->line, "there is already a flow '%s', in %s",
                        flow->name, other->file);
        }
    }
}

static weir_flow_options read_options(project_loader *loader, const document *file,
                                      const weir_binder *binder, const weir_element *root) {
    weir_flow_options options = {
        .name = document_stem(loader, file),
        .file = root->file,
        .line = root->line,
        .hidden_prefix = loader->hidden_prefix,
        .script_memory_limit = WEIR_DEFAULT_SCRIPT_MEMORY,
    };
    if (weir_bind(binder, root, flow_properties, &options) && options.script_time_limit == 0) {
        weir_report(binder->errors, root->file, root->line, "scriptTimeLimit cannot be 0");
    }
    if (options.script_time_limit == WEIR_NOT_GIVEN) {
        options.script_time_limit = WEIR_DEFAULT_SCRIPT_TIME;
    }
    check_flow_name(loader, &options);
    return options;
}

static void add_unknown(const project_loader *loader, weir_flow *flow, const weir_binder *binder,
                        const weir_element *element) {
    weir_suggestion nearest = {.wanted = weir_span_of(element->name)};
    weir_registry_suggest(loader->options.registry, &nearest);
    for (const subflow *each = loader->subflows; each; each = each->next) {
        weir_suggest(&nearest, each->name);
    }
    weir_suggest(&nearest, WIRE);
    weir_report(binder->errors, element->file, element->line, "there is no node type '%s'%s",
                element->name, nearest.hint);
    weir_flow_add_node(flow, NULL, element);
}

static void add_typed(project_loader *loader, weir_flow *flow, const weir_binder *binder,
                      weir_registered *entry, const weir_element *element) {
    weir_error error;
    const weir_node_type *type = weir_registry_type(loader->options.registry, entry, &error);
    if (!type) {
        weir_report(binder->errors, element->file, element->line, "<%s> needs %s", element->name,
                    error.text);
    }
    if (type && type->resource) {
        fingerprint_resources(loader, type->resource);
    }
    if (entry->fingerprint != 0) { /* nothing says what the file's scripts use as they run */
        fingerprint_number(&loader->fingerprint, entry->fingerprint);
        loader->usage.variables = true;
        loader->usage.resources = true;
    }
    weir_flow_add_node(flow, type, element);
}

static void add_node(project_loader *loader, weir_flow *flow, const weir_binder *binder,
                     const weir_element *element, bool in_subflow) {
    weir_registered *type = weir_registry_find(loader->options.registry, element->name);
    subflow *called = find_subflow(loader, element->name);
    if (in_subflow && strcmp(element->name, "Input") == 0) {
        weir_flow_add_input(flow, element);
    } else if (in_subflow && strcmp(element->name, "Output") == 0) {
        weir_flow_add_output(flow, element);
    } else if (type) {
        add_typed(loader, flow, binder, type, element);
    } else if (called) {
        add_call(loader, flow, binder, called, element);
    } else if (!in_subflow || strcmp(element->name, "property") != 0) {
        add_unknown(loader, flow, binder, element);
    }
}

static void add_wire(const weir_binder *binder, weir_flow *flow, const weir_element *element) {
    wire_ends ends = {0};
    weir_bind(binder, element, wire_properties, &ends);
    weir_refuse_children(binder, element);
    if (ends.from && ends.to) {
        weir_flow_add_wire(flow, ends.from, ends.to, element->file, element->line);
    }
}

void add_contents(project_loader *loader, weir_flow *flow, const weir_binder *binder,
                  const weir_element *root) {
    fingerprint_text(&loader->fingerprint, basename(root->file));
    fingerprint_element(&loader->fingerprint, root, true);
    for (const weir_namespace *each = binder->namespaces; each; each = each->next) {
        fingerprint_text(&loader->fingerprint, each->prefix);
        fingerprint_text(&loader->fingerprint, each->uri);
    }
    for (const weir_element *each = root->children; each; each = each->next) {
        if (strcmp(each->name, WIRE) != 0) {
            add_node(loader, flow, binder, each, strcmp(root->name, "subflow") == 0);
        }
    }
    for (const weir_element *each = root->children; each; each = each->next) {
        if (strcmp(each->name, WIRE) == 0) {
            add_wire(binder, flow, each);
        }
    }
}

void load_flow_file(project_loader *loader, const char *path) {
    document file;
    if (!document_load(loader, path, "flow", &file)) {
        return;
    }
    fingerprint_begin(loader);
    weir_binder binder = document_binder(loader, &file);
    const weir_element *root = variables_fill_in(loader, &binder, file.root);
    if (!root || !weir_buffer_reserve(&loader->flows, sizeof(weir_flow *))) {
        return;
    }
    weir_flow_options options = read_options(loader, &file, &binder, root);
    weir_flow *flow = weir_flow_new(&options, &binder);
    if (flow) {
        add_contents(loader, flow, &binder, root);
        weir_flow_finish(flow);
        weir_buffer_append(&loader->flows, &flow, sizeof(weir_flow *));
        uint64_t fingerprint = fingerprint_end(loader);
        weir_buffer_append(&loader->fingerprints, &fingerprint, sizeof fingerprint);
    }
}
