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

static const char *name_from_path(project_loader *loader, const char *path) {
    const char *slash = strrchr(path, '/');
    weir_span name = weir_span_of(slash ? slash + 1 : path);
    weir_span_split(name, '.', &name, &(weir_span){0});
    const char *copy = weir_arena_copy(&loader->arena, name);
    return copy ? copy : "";
}

static void check_name(project_loader *loader, const weir_flow_options *flow) {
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

static weir_flow_options read_options(project_loader *loader, const document *file) {
    const weir_element *root = file->root;
    weir_flow_options options = {
        .name = name_from_path(loader, root->file),
        .file = root->file,
        .line = root->line,
        .script_memory_limit = WEIR_DEFAULT_SCRIPT_MEMORY,
    };
    if (weir_bind(&file->binder, root, flow_properties, &options) &&
        options.script_time_limit == 0) {
        weir_report(file->binder.errors, root->file, root->line, "scriptTimeLimit cannot be 0");
    }
    if (options.script_time_limit == WEIR_NOT_GIVEN) {
        options.script_time_limit = WEIR_DEFAULT_SCRIPT_TIME;
    }
    check_name(loader, &options);
    return options;
}

static void add_node(project_loader *loader, weir_flow *flow, const weir_element *element) {
    const weir_node_type *type = weir_registry_find(loader->options.registry, element->name);
    if (!type) {
        weir_suggestion nearest = {.wanted = weir_span_of(element->name)};
        weir_registry_suggest(loader->options.registry, &nearest);
        weir_suggest(&nearest, WIRE);
        weir_report(&loader->problems.errors, element->file, element->line,
                    "there is no node type '%s'%s", element->name, nearest.hint);
    }
    weir_flow_add_node(flow, type, element);
}

static void add_wire(const weir_binder *binder, weir_flow *flow, const weir_element *element) {
    wire_ends ends = {0};
    weir_bind(binder, element, wire_properties, &ends);
    weir_refuse_children(binder, element);
    if (ends.from && ends.to) {
        weir_flow_add_wire(flow, ends.from, ends.to, element->line);
    }
}

void load_flow_file(project_loader *loader, const char *path) {
    document file;
    if (!document_load(loader, path, "flow", &file)) {
        return;
    }
    weir_flow_options options = read_options(loader, &file);
    weir_flow *flow = weir_flow_new(&options, &file.binder);
    if (!flow) {
        return;
    }
    for (const weir_element *each = file.root->children; each; each = each->next) {
        if (strcmp(each->name, WIRE) != 0) {
            add_node(loader, flow, each);
        }
    }
    for (const weir_element *each = file.root->children; each; each = each->next) {
        if (strcmp(each->name, WIRE) == 0) {
            add_wire(&file.binder, flow, each);
        }
    }
    weir_flow_finish(flow);
    weir_buffer_append(&loader->flows, &flow, sizeof(weir_flow *));
}
