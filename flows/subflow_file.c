/* A *.subflow.xml file, and each use of it as a node. */
#include "loader.h"

#include <utlist.h>

/* One <property> and its value in one call. As variables, a list of them hides the project's. */
typedef struct argument {
    weir_variables variables;
    const char *name;
    const char *value;
    const weir_variables *outer;
} argument;

/* Adds to each problem the call that it was found in. */
typedef struct call_reporter {
    weir_reporter reporter;
    weir_reporter *outer;
    const weir_element *call;
} call_reporter;

subflow *find_subflow(const project_loader *loader, const char *name) {
    subflow *found = loader->subflows;
    while (found && strcmp(found->name, name) != 0) {
        found = found->next;
    }
    return found;
}

static const char *name_subflow(project_loader *loader, const document *file) {
    static const weir_property properties[] = {{.name = "name", .type = WEIR_PROPERTY_TEXT}, {0}};
    weir_binder binder = document_binder(loader, file);
    weir_element alone = *file->root;
    alone.children = NULL;
    const weir_element *root = variables_fill_in(loader, &binder, &alone);
    const char *name = document_stem(loader, file);
    if (root) {
        weir_bind(&binder, root, properties, &name);
    }
    return name;
}

void load_subflow_file(project_loader *loader, const char *path) {
    weir_reporter *errors = &loader->problems.errors;
    document file;
    if (!document_load(loader, path, "subflow", &file)) {
        return;
    }
    const char *name = name_subflow(loader, &file);
    const subflow *namesake = find_subflow(loader, name);
    subflow *added = weir_arena_allocate(&loader->arena, sizeof *added);
    weir_error error;
    if (!weir_allocated(added, &error) || !weir_name_check(weir_span_of(name), &error)) {
        weir_report(errors, path, file.root->line, "%s", error.text);
    } else if (namesake) {
        weir_report(errors, path, file.root->line, "there is already a subflow '%s', in %s", name,
                    namesake->file.root->file);
    } else if (weir_registry_find(loader->options.registry, name)) {
        weir_report(errors, path, file.root->line, "there is already a node type '%s'", name);
    } else {
        *added = (subflow){.name = name, .file = file};
        LL_APPEND(loader->subflows, added);
    }
}

static void report_in_call(weir_reporter *reporter, const weir_error *error) {
    const call_reporter *self = (const call_reporter *)reporter;
    weir_error placed = *error;
    weir_error_set(&placed, error->code, "%s; in <%s> at %s:%d", error->text, self->call->name,
                   self->call->file, self->call->line);
    weir_error_locate(&placed, error->file, error->line);
    self->outer->report(self->outer, &placed);
}

static const char *find_argument(const weir_variables *variables, const char *name) {
    const argument *self = (const argument *)variables;
    return strcmp(self->name, name) == 0 ? self->value : self->outer->find(self->outer, name);
}

typedef struct declaration {
    const char *name;
    const char *fallback;
    const char *help;
} declaration;

static const weir_property declaration_properties[] = {
    {.name = "name",
     .type = WEIR_PROPERTY_TEXT,
     .offset = offsetof(declaration, name),
     .required = true},
    {.name = "default", .type = WEIR_PROPERTY_TEXT, .offset = offsetof(declaration, fallback)},
    {.name = "help", .type = WEIR_PROPERTY_TEXT, .offset = offsetof(declaration, help)},
    {0},
};

/* A default may use the properties before it. */
static void add_argument(const project_loader *loader, weir_binder *inner,
                         const weir_element *element, const weir_element *call,
                         weir_buffer *accepted) {
    declaration declared = {0};
    argument *added = weir_arena_allocate(inner->arena, sizeof *added);
    element = variables_fill_in(loader, inner, element);
    accepted->failed |= !added;
    if (!added || !element || !weir_bind(inner, element, declaration_properties, &declared)) {
        return;
    }
    const weir_attribute *given = weir_element_attribute(call, declared.name);
    const char *value = given ? given->value : declared.fallback;
    *added = (argument){{find_argument}, declared.name, value ? value : "", inner->variables};
    inner->variables = &added->variables;
    weir_property property = {
        .name = declared.name, .type = WEIR_PROPERTY_TEXT, .required = !declared.fallback};
    weir_buffer_append(accepted, &property, sizeof property);
}

/* Gives the inner binder the call's arguments as variables, and checks the call against them. */
static bool bind_arguments(const project_loader *loader, const weir_binder *outer,
                           weir_binder *inner, const subflow *called, const weir_element *call) {
    weir_buffer accepted = {0};
    weir_buffer_append(&accepted, &(weir_property){.name = "name", .type = WEIR_PROPERTY_TEXT},
                       sizeof(weir_property));
    for (const weir_element *each = called->file.root->children; each; each = each->next) {
        if (strcmp(each->name, "property") == 0) {
            add_argument(loader, inner, each, call, &accepted);
        }
    }
    weir_buffer_append(&accepted, &(weir_property){0}, sizeof(weir_property));
    if (accepted.failed) {
        weir_report(outer->errors, call->file, call->line, "out of memory");
    }
    const char *unused = NULL;
    bool ok =
        !accepted.failed && weir_bind(outer, call, (const weir_property *)accepted.data, &unused);
    weir_buffer_free(&accepted);
    return weir_refuse_children(outer, call) && ok;
}

void add_call(project_loader *loader, weir_flow *flow, const weir_binder *binder, subflow *called,
              const weir_element *element) {
    call_reporter errors = {{report_in_call}, binder->errors, element};
    call_reporter warnings = {{report_in_call}, binder->warnings, element};
    weir_binder inner = document_binder(loader, &called->file);
    inner.errors = &errors.reporter;
    inner.warnings = &warnings.reporter;
    if (called->is_open) {
        weir_report(binder->errors, element->file, element->line,
                    "subflow '%s' would contain itself", called->name);
    }
    const weir_element *root =
        !called->is_open && bind_arguments(loader, binder, &inner, called, element)
            ? variables_fill_in(loader, &inner, called->file.root)
            : NULL;
    if (!root) {
        weir_flow_add_node(flow, NULL, element);
    } else if (weir_flow_begin_call(flow, element, &inner)) {
        called->is_open = true;
        add_contents(loader, flow, &inner, root);
        called->is_open = false;
        weir_flow_end_call(flow);
    }
}
