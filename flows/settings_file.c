/* weir.xml: the queue manager, its queues, and the resources that nodes use. */
#include "loader.h"

#include <search.h>
#include <weir/host/connector.h>

enum {
    LARGEST_COUNT = 999999999
};

static const weir_property manager_properties[] = {
    {
        .name = "name",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(weir_project, queue_manager),
    },
    {
        .name = "autoCreate",
        .type = WEIR_PROPERTY_BOOLEAN,
        .offset = offsetof(weir_project, auto_create),
    },
    {0},
};

typedef struct queue_settings {
    weir_queue_definition definition;
    const char *name;
    const char *backout_queue;
    bool persistent;
} queue_settings;

static const weir_property queue_properties[] = {
    {
        .name = "name",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(queue_settings, name),
        .required = true,
    },
    {
        .name = "maxDepth",
        .type = WEIR_PROPERTY_INTEGER,
        .offset = offsetof(queue_settings, definition.max_depth),
        .maximum = LARGEST_COUNT,
    },
    {
        .name = "maxMessageLength",
        .type = WEIR_PROPERTY_SIZE,
        .offset = offsetof(queue_settings, definition.max_message_length),
        .maximum = WEIR_MAX_BODY_SIZE,
    },
    {
        .name = "backoutThreshold",
        .type = WEIR_PROPERTY_INTEGER,
        .offset = offsetof(queue_settings, definition.backout_threshold),
        .maximum = LARGEST_COUNT,
    },
    {
        .name = "backoutQueue",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(queue_settings, backout_queue),
    },
    {
        .name = "defaultPriority",
        .type = WEIR_PROPERTY_INTEGER,
        .offset = offsetof(queue_settings, definition.default_priority),
        .maximum = 9,
    },
    {
        .name = "persistent",
        .type = WEIR_PROPERTY_BOOLEAN,
        .offset = offsetof(queue_settings, persistent),
        .fallback = "true",
    },
    {0},
};

/* A name that was not given is fine here. */
static bool check_name(const weir_binder *binder, const weir_element *element, const char *name) {
    weir_error error;
    if (name && !weir_queue_name_check(weir_span_of(name), &error)) {
        weir_report(binder->errors, element->file, element->line, "%s", error.text);
        return false;
    }
    return true;
}

static void read_manager(project_loader *loader, const weir_binder *binder,
                         const weir_element *element) {
    weir_bind(binder, element, manager_properties, &loader->project);
    check_name(binder, element, loader->project.queue_manager);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

bool defines_queue(const project_loader *loader, const char *name) {
    return tfind(name, &loader->queue_names, compare_names) != NULL;
}

/* The names themselves are in the loader's arena. */
static void leave_name(void *name) {
    (void)name;
}

void forget_queues(project_loader *loader) {
    tdestroy(loader->queue_names, leave_name);
    weir_buffer_free(&loader->queues);
}

static void read_queue(project_loader *loader, const weir_binder *binder,
                       const weir_element *element) {
    queue_settings settings = {.definition = weir_default_queue};
    weir_queue_definition *definition = &settings.definition;
    weir_bind(binder, element, queue_properties, &settings);
    bool named = check_name(binder, element, settings.name) && settings.name;
    if (!check_name(binder, element, settings.backout_queue) || !named) {
        return;
    }
    if (defines_queue(loader, settings.name)) {
        weir_report(binder->errors, element->file, element->line, "the queue %s is defined twice",
                    settings.name);
    }
    if (settings.backout_queue) {
        if (strcmp(settings.backout_queue, settings.name) == 0) {
            weir_report(binder->errors, element->file, element->line,
                        "%s cannot be its own backoutQueue", settings.name);
        }
        weir_queue_use use = {
            .name = settings.backout_queue, .file = element->file, .line = element->line};
        weir_buffer_append(&loader->queue_uses, &use, sizeof use);
        weir_span_copy(weir_span_of(use.name), definition->backout_queue,
                       sizeof definition->backout_queue);
    }
    weir_span_copy(weir_span_of(settings.name), definition->name, sizeof definition->name);
    definition->default_persistence = settings.persistent;
    weir_buffer_append(&loader->queues, definition, sizeof *definition);
    loader->queues.failed |= !tsearch(settings.name, &loader->queue_names, compare_names);
}

static const weir_resource *add_resource(project_loader *loader, const weir_binder *binder,
                                         const weir_element *element,
                                         const weir_resource_type *type) {
    weir_resource *added = weir_resource_add(&loader->resources, type, binder, element);
    if (added) {
        fingerprint_element(&added->fingerprint, element, false);
    }
    return added;
}

/* The resource is described by a node type, whose module is loaded only for that reason. */
static void read_resource(project_loader *loader, const weir_binder *binder,
                          const weir_element *element, const char *node_type) {
    weir_error error;
    weir_registered *entry = weir_registry_find(loader->options.registry, node_type);
    const weir_node_type *type =
        entry ? weir_registry_type(loader->options.registry, entry, &error) : NULL;
    if (type && type->resource) {
        add_resource(loader, binder, element, type->resource);
    } else {
        weir_report(binder->errors, element->file, element->line, "<%s> needs the %s node%s%s",
                    element->name, node_type, entry && !type ? ": " : ", which is not installed",
                    entry && !type ? error.text : "");
    }
}

static bool check_connection(const project_loader *loader, const weir_resource *added,
                             weir_error *error) {
    const weir_resource *first_default = NULL;
    weir_connection_find(loader->resources, NULL, &first_default, error);
    if (added->name[0] == '\0' || strcmp(added->name, WEIR_EMBEDDED_CONNECTION) == 0) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "it needs a name, other than '" WEIR_EMBEDDED_CONNECTION "'");
    }
    if (strlen(added->name) > WEIR_LONGEST_CONNECTION_NAME) {
        return weir_fail(error, WEIR_ERROR_INVALID, "its name can have %d characters",
                         WEIR_LONGEST_CONNECTION_NAME);
    }
    return !((const weir_connection_settings *)added->settings)->is_default ||
           first_default == added ||
           weir_fail(error, WEIR_ERROR_INVALID, "'%s' is the default already", first_default->name);
}

static void read_connection(project_loader *loader, const weir_binder *binder,
                            const weir_element *element) {
    const weir_attribute *url = weir_element_attribute(element, "url");
    if (url && !url->value) {
        return;
    }
    weir_error error;
    const weir_connector *connector =
        weir_registry_connector(loader->options.registry, url ? url->value : "", &error);
    const weir_resource *added =
        connector ? add_resource(loader, binder, element, &connector->resource) : NULL;
    if (!connector || (added && !check_connection(loader, added, &error))) {
        weir_report(binder->errors, element->file, element->line, "<connection>: %s", error.text);
    }
}

static void read_database(project_loader *loader, const weir_binder *binder,
                          const weir_element *element) {
    read_resource(loader, binder, element, "Database");
}

static void read_listener(project_loader *loader, const weir_binder *binder,
                          const weir_element *element) {
    read_resource(loader, binder, element, "HTTPInput");
}

/* Routes refer to the other elements, wherever those stand, and so are read after them. */
static void read_element(project_loader *loader, const weir_binder *binder,
                         const weir_element *element, bool routes_only) {
    static const struct {
        const char *name;
        void (*read)(project_loader *, const weir_binder *, const weir_element *);
        bool is_route;
    } kinds[] = {
        {"queueManager", read_manager, false},      {"queue", read_queue, false},
        {"connection", read_connection, false},     {"database", read_database, false},
        {"listener", read_listener, false},         {"remoteQueue", read_remote_queue, true},
        {"clusterQueue", read_cluster_queue, true},
    };
    weir_suggestion nearest = {.wanted = weir_span_of(element->name)};
    for (size_t i = 0; i < WEIR_COUNT(kinds); i++) {
        if (strcmp(element->name, kinds[i].name) == 0) {
            if (kinds[i].is_route == routes_only) {
                kinds[i].read(loader, binder, element);
            }
            if (!kinds[i].is_route && !routes_only) {
                weir_refuse_children(binder, element);
            }
            return;
        }
        weir_suggest(&nearest, kinds[i].name);
    }
    if (!routes_only) {
        weir_report(binder->errors, element->file, element->line, "<weir> cannot hold <%s>%s",
                    element->name, nearest.hint);
    }
}

void load_settings_file(project_loader *loader, const char *path) {
    document file;
    if (!document_load(loader, path, "weir", &file)) {
        return;
    }
    weir_binder binder = document_binder(loader, &file);
    const weir_element *root = variables_fill_in(loader, &binder, file.root);
    if (!root) {
        return;
    }
    loader->settings_file = path;
    weir_bind(&binder, root, NULL, NULL);
    for (const weir_element *each = root->children; each; each = each->next) {
        read_element(loader, &binder, each, false);
    }
    for (const weir_element *each = root->children; each; each = each->next) {
        read_element(loader, &binder, each, true);
    }
}
