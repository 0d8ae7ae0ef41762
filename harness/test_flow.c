#include "test_flow.h"

#include <stdio.h>
#include <weir/host/builtin_nodes.h>
#include <weir/host/lua.h>

/* With no folder in it, so that files are named from the working folder. */
#define FLOW_FILE "harness"

/* Recorders are named after terminals, and none can have these names. */
#define SOURCE_NODE "in"
#define TESTED_NODE "node-under-test"

static bool has_failed(const test_flow *self) {
    return self->first_error.code[0] != '\0';
}

static void keep_first(weir_reporter *reporter, const weir_error *error) {
    test_flow *self = (test_flow *)reporter;
    if (!has_failed(self)) {
        self->first_error = *error;
    }
}

static void ignore(weir_reporter *reporter, const weir_error *error) {
    (void)reporter;
    (void)error;
}

static void add_attribute(test_flow *self, weir_element *element, weir_span name, weir_span value) {
    weir_attribute *added = weir_arena_allocate(&self->arena, sizeof *added);
    const char *name_copy = weir_arena_copy(&self->arena, name);
    const char *value_copy = weir_arena_copy(&self->arena, value);
    if (!added || !name_copy || !value_copy) {
        weir_report(&self->errors, FLOW_FILE, 0, "out of memory");
        return;
    }
    *added = (weir_attribute){name_copy, value_copy, value_copy, .next = element->attributes};
    element->attributes = added;
}

static weir_element new_element(test_flow *self, const weir_node_type *type, const char *name) {
    weir_element element = {.name = type->name, .file = FLOW_FILE, .text = WEIR_SPAN("")};
    add_attribute(self, &element, WEIR_SPAN("name"), weir_span_of(name));
    return element;
}

static void add_tested(test_flow *self, const weir_harness_options *options) {
    weir_element element = new_element(self, options->type, TESTED_NODE);
    for (size_t i = 0; i < WEIR_COUNT(options->settings) && options->settings[i]; i++) {
        weir_span name;
        weir_span value;
        if (!weir_span_split(weir_span_of(options->settings[i]), '=', &name, &value)) {
            weir_report(&self->errors, FLOW_FILE, 0, "the setting '%s' is not name=value",
                        options->settings[i]);
        }
        add_attribute(self, &element, name, value);
    }
    weir_flow_add_node(self->flow, options->type, &element);
}

static void add_source(test_flow *self, const char *domain) {
    const weir_node_type *const *type = weir_builtin_nodes();
    while (strcmp((*type)->name, "MQInput") != 0) {
        type++;
    }
    weir_element element = new_element(self, *type, SOURCE_NODE);
    add_attribute(self, &element, WEIR_SPAN("queue"), WEIR_SPAN(WEIR_HARNESS_QUEUE));
    add_attribute(self, &element, WEIR_SPAN("domain"), weir_span_of(domain ? domain : "BLOB"));
    weir_flow_add_node(self->flow, *type, &element);
    weir_flow_add_wire(self->flow, SOURCE_NODE, TESTED_NODE, FLOW_FILE, 0);
}

static void add_recorders(test_flow *self, const weir_node_type *recorder) {
    const char *terminal = NULL;
    for (int i = 0; (terminal = weir_flow_terminal(self->flow, TESTED_NODE, i)); i++) {
        char from[2 * WEIR_ERROR_NAME_SIZE];
        snprintf(from, sizeof from, TESTED_NODE ".%s", terminal);
        weir_element element = new_element(self, recorder, terminal);
        weir_flow_add_node(self->flow, recorder, &element);
        weir_flow_add_wire(self->flow, from, terminal, FLOW_FILE, 0);
    }
}

bool test_flow_build(test_flow *self, const weir_harness_options *options,
                     const weir_node_type *recorder, weir_error *error) {
    if (!weir_registry_add(&self->registry, options->type, error) ||
        !(self->language = weir_lua_new(&(weir_lua_options){.directory = "."}, error))) {
        return false;
    }
    self->errors.report = keep_first;
    weir_binder binder = {
        .arena = &self->arena,
        .language = self->language,
        .errors = &self->errors,
        .warnings = &(weir_reporter){ignore},
        .queue_uses = &self->queue_uses,
    };
    weir_flow_options about = {
        .name = "harness",
        .file = FLOW_FILE,
        .script_time_limit = WEIR_DEFAULT_SCRIPT_TIME,
        .script_memory_limit = WEIR_DEFAULT_SCRIPT_MEMORY,
    };
    if ((self->flow = weir_flow_new(&about, &binder))) {
        add_tested(self, options);
        if (options->type->process) {
            add_source(self, options->domain);
        }
        add_recorders(self, recorder);
        weir_flow_finish(self->flow);
    }
    if (has_failed(self)) {
        *error = self->first_error;
        return false;
    }
    return weir_buffer_check(&self->queue_uses, error);
}

void test_flow_free(test_flow *self) {
    if (self->flow) {
        weir_flow_release(self->flow);
    }
    if (self->language) {
        self->language->free(self->language);
    }
    weir_buffer_free(&self->queue_uses);
    weir_arena_free(&self->arena);
    weir_registry_free(&self->registry);
}
