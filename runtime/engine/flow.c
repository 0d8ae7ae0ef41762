/* Making a flow's nodes from their types and settings. */
#include "engine/graph.h"
#include "engine/template.h"

enum {
    LONGEST_NAME = 64
};

struct weir_setup {
    weir_flow *flow;
    flow_node *node;
    const weir_element *settings;
};

bool weir_name_check(weir_span name, weir_error *error) {
    bool valid = name.length > 0 && name.length <= LONGEST_NAME;
    for (size_t i = 0; valid && i < name.length; i++) {
        unsigned char c = (unsigned char)name.data[i];
        valid = (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ||
                c == '_' || c == '-' || c >= 0x80;
    }
    return valid || weir_fail(error, WEIR_ERROR_INVALID,
                              "'%.*s' cannot be a name: use 1 to %d letters, digits, _ and -",
                              WEIR_SPAN_ARGS(name), LONGEST_NAME);
}

static void *allocate(const weir_binder *binder, size_t size, const char *file, int line) {
    void *block = weir_arena_allocate_zeroed(binder->arena, size);
    if (!block) {
        weir_report(binder->errors, file, line, "out of memory");
    }
    return block;
}

weir_flow *weir_flow_new(const weir_flow_options *options, const weir_binder *binder) {
    weir_flow *flow = allocate(binder, sizeof *flow, options->file, options->line);
    if (flow) {
        flow->about = *options;
        flow->binder = binder;
    }
    return flow;
}

const weir_flow_options *weir_flow_about(const weir_flow *flow) {
    return &flow->about;
}

flow_node *flow_find_node(const weir_flow *flow, weir_span name) {
    flow_node *node = flow->nodes;
    while (node && !weir_span_is(name, node->name)) {
        node = node->next;
    }
    return node;
}

static int terminal_number(const flow_node *node, weir_span name) {
    for (int i = 0; i < node->terminal_count; i++) {
        if (weir_span_is(name, node->terminals[i].name)) {
            return i;
        }
    }
    return NO_TERMINAL;
}

int node_find_terminal(const flow_node *node, weir_span name, weir_error *error) {
    int found = terminal_number(node, name);
    if (found == NO_TERMINAL) {
        weir_suggestion nearest = {.wanted = name};
        weir_buffer list = {0};
        for (int i = 0; i < node->terminal_count; i++) {
            weir_suggest(&nearest, node->terminals[i].name);
            weir_buffer_format(&list, "%s%s", i > 0 ? ", " : "", node->terminals[i].name);
        }
        weir_error_set(error, WEIR_ERROR_INVALID, "%s '%s' has no terminal '%.*s' (it has %s)%s",
                       node->type->name, node->name, WEIR_SPAN_ARGS(name), weir_buffer_text(&list),
                       nearest.hint);
        weir_buffer_free(&list);
    }
    return found;
}

/* The array doubles whenever its count reaches a power of two. */
static bool add_terminal(weir_setup *setup, weir_span name, bool may_be_unwired, int *terminal,
                         weir_error *error) {
    weir_arena *arena = setup->flow->binder->arena;
    flow_node *node = setup->node;
    size_t count = (size_t)node->terminal_count;
    if ((count & (count - 1)) == 0) {
        node_terminal *grown = weir_arena_allocate(arena, (2 * count + 1) * sizeof *grown);
        if (!grown) {
            return weir_fail_memory(error);
        }
        node->terminals = count > 0 ? memcpy(grown, node->terminals, count * sizeof *grown) : grown;
    }
    const char *copy = weir_arena_copy(arena, name);
    if (!copy) {
        return weir_fail_memory(error);
    }
    node->terminals[count] = (node_terminal){.name = copy, .may_be_unwired = may_be_unwired};
    *terminal = node->terminal_count++;
    return true;
}

bool weir_setup_terminal(weir_setup *setup, weir_span name, int *terminal, weir_error *error) {
    if (weir_span_is(name, "failure") || weir_span_is(name, "in")) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "every node has a terminal '%.*s' of its own; choose another name",
                         WEIR_SPAN_ARGS(name));
    }
    *terminal = terminal_number(setup->node, name);
    return *terminal != NO_TERMINAL ||
           (weir_name_check(name, error) && add_terminal(setup, name, false, terminal, error));
}

bool weir_setup_is_given(const weir_setup *setup, const char *property) {
    return element_attribute(setup->settings, property) != NULL;
}

const weir_template *weir_setup_queue(weir_setup *setup, const char *queue_manager,
                                      const char *name, weir_error *error) {
    const weir_binder *binder = setup->flow->binder;
    weir_queue_use use = {
        .name = weir_arena_copy(binder->arena, weir_span_of(name)),
        .file = setup->node->file,
        .line = setup->node->line,
        .queue_manager = weir_arena_copy(binder->arena, weir_span_of(queue_manager)),
    };
    if (!use.name || !use.queue_manager) {
        return weir_allocated(NULL, error);
    }
    weir_buffer_append(binder->queue_uses, &use, sizeof use);
    return weir_allocated(template_of_text(binder->arena, use.name), error);
}

void weir_setup_instances(weir_setup *setup, int instances) {
    setup->node->instances = instances;
}

void weir_setup_awaits_flows(weir_setup *setup) {
    setup->flow->awaits_flows = true;
}

static bool add_declared_terminals(weir_setup *setup, weir_error *error) {
    flow_node *node = setup->node;
    int number = 0;
    for (const weir_terminal *each = node->type->terminals; each && each->name; each++) {
        if (!add_terminal(setup, weir_span_of(each->name), each->may_be_unwired, &number, error)) {
            return false;
        }
    }
    return add_terminal(setup, WEIR_SPAN("failure"), true, &node->failure, error) &&
           (!is_input(node) ||
            add_terminal(setup, WEIR_SPAN("catch"), true, &node->catcher, error));
}

static bool bind_child_list(const weir_binder *binder, const weir_element *element,
                            const weir_child *kind, weir_list *list) {
    size_t count = 0;
    for (const weir_element *child = element->children; child; child = child->next) {
        count += strcmp(child->name, kind->name) == 0;
    }
    if (!(list->items = allocate(binder, count * kind->size, element->file, element->line))) {
        return false;
    }
    bool ok = true;
    for (const weir_element *child = element->children; child; child = child->next) {
        if (strcmp(child->name, kind->name) == 0) {
            void *item = (char *)list->items + list->count++ * kind->size;
            ok &= weir_bind(binder, child, kind->properties, item);
            ok &= weir_refuse_children(binder, child);
        }
    }
    return ok;
}

static bool check_child(const weir_binder *binder, const weir_element *element,
                        const weir_element *child, const weir_child *kinds) {
    weir_suggestion nearest = {.wanted = weir_span_of(child->name)};
    for (const weir_child *kind = kinds; kind && kind->name; kind++) {
        if (strcmp(child->name, kind->name) == 0) {
            return true;
        }
        weir_suggest(&nearest, kind->name);
    }
    weir_report(binder->errors, child->file, child->line, "<%s> cannot hold <%s>%s", element->name,
                child->name, nearest.hint);
    return false;
}

static bool bind_children(const weir_binder *binder, const weir_element *element,
                          const weir_child *kinds, void *config) {
    bool ok = true;
    for (const weir_element *child = element->children; child; child = child->next) {
        ok &= check_child(binder, element, child, kinds);
    }
    for (const weir_child *kind = kinds; kind && kind->name; kind++) {
        ok &= bind_child_list(binder, element, kind, (weir_list *)((char *)config + kind->offset));
    }
    return ok;
}

/* `settings` is the element without its name. */
static bool configure_node(weir_flow *flow, flow_node *node, const weir_element *settings) {
    const weir_binder *binder = flow->binder;
    const weir_node_type *type = node->type;
    weir_setup setup = {.flow = flow, .node = node, .settings = settings};
    void *config = allocate(binder, type->config_size, node->file, node->line);
    if (!config) {
        return false;
    }
    node->config = config;
    bool bound = weir_bind(binder, settings, type->properties, config);
    bound &= bind_children(binder, settings, type->children, config);

    weir_error error;
    if (!add_declared_terminals(&setup, &error) ||
        (bound && type->configure && !type->configure(&setup, config, &error))) {
        weir_report(binder->errors, node->file, node->line, "%s '%s': %s", type->name, node->name,
                    error.text);
        return false;
    }
    return bound;
}

/* Splits the attributes into the name and copies of the others. */
static const weir_attribute *separate_name(const weir_binder *binder, const weir_element *element,
                                           weir_element *settings) {
    const weir_attribute *name = NULL;
    *settings = *element;
    settings->attributes = NULL;
    weir_attribute **link = &settings->attributes;
    for (const weir_attribute *each = element->attributes; each; each = each->next) {
        if (strcmp(each->name, "name") == 0) {
            name = each;
        } else if ((*link = allocate(binder, sizeof **link, element->file, element->line))) {
            **link = *each;
            link = &(*link)->next;
            *link = NULL;
        }
    }
    return name;
}

static bool check_node_name(const weir_flow *flow, const weir_element *element,
                            const weir_attribute *name) {
    weir_reporter *errors = flow->binder->errors;
    weir_error error;
    if (!name) {
        weir_report(errors, element->file, element->line, "<%s> needs the attribute 'name'",
                    element->name);
        return false;
    }
    if (!name->value) {
        return false;
    }
    if (!weir_name_check(weir_span_of(name->value), &error)) {
        weir_report(errors, element->file, name->line, "%s", error.text);
        return false;
    }
    const flow_node *namesake = flow_find_node(flow, weir_span_of(name->value));
    if (namesake) {
        weir_report(errors, element->file, name->line, "there is already a node '%s', on line %d",
                    name->value, namesake->line);
    }
    return !namesake;
}

void weir_flow_add_node(weir_flow *flow, const weir_node_type *type, const weir_element *element) {
    flow_node *node = allocate(flow->binder, sizeof *node, element->file, element->line);
    if (!node) {
        return;
    }
    weir_element settings;
    const weir_attribute *name = separate_name(flow->binder, element, &settings);
    bool named = (type || name) && check_node_name(flow, element, name);
    *node = (flow_node){
        .name = named ? name->value : "",
        .type = type,
        .namespaces = flow->binder->namespaces,
        .file = element->file,
        .line = element->line,
        .index = flow->node_count++,
        .catcher = NO_TERMINAL,
        .instances = 1,
    };
    node->broken = !type || !configure_node(flow, node, &settings) || !named;

    flow_node **link = &flow->nodes;
    while (*link) {
        link = &(*link)->next;
    }
    *link = node;
}
