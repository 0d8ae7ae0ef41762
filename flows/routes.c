/* weir.xml's <remoteQueue> and <clusterQueue>, and the route and forwarder of each <connection>. */
#include "loader.h"

#include <stdio.h>
#include <weir/host/connector.h>
#include <weir/host/transfer.h>

#define FORWARDER_PREFIX "forward-to-"

enum {
    USUAL_WEIGHT = 50
};

typedef struct route_settings {
    const char *name;
    const char *queue_manager;
    const char *queue;
    int64_t weight;
    int bind;
    bool prefers_local;
} route_settings;

#define TEXT(attribute, member) \
    .name = (attribute), .type = WEIR_PROPERTY_TEXT, .offset = offsetof(route_settings, member)

static const weir_property remote_properties[] = {
    {TEXT("name", name), .required = true},
    {TEXT("queueManager", queue_manager), .required = true},
    {TEXT("queue", queue)},
    {0},
};

static const weir_property cluster_properties[] = {
    {TEXT("name", name), .required = true},
    {
        .name = "bind",
        .type = WEIR_PROPERTY_CHOICE,
        .offset = offsetof(route_settings, bind),
        .choices = (const char *const[]){"onOpen", "notFixed", "onGroup", NULL},
        .fallback = "onOpen",
    },
    {
        .name = "preferLocal",
        .type = WEIR_PROPERTY_BOOLEAN,
        .offset = offsetof(route_settings, prefers_local),
        .fallback = "true",
    },
    {0},
};

static const int32_t bindings[] = {
    WEIR_MQOO_BIND_ON_OPEN,
    WEIR_MQOO_BIND_NOT_FIXED,
    WEIR_MQOO_BIND_ON_GROUP,
};

static const weir_property instance_properties[] = {
    {TEXT("queueManager", queue_manager), .required = true},
    {TEXT("queue", queue)},
    {
        .name = "weight",
        .type = WEIR_PROPERTY_INTEGER,
        .offset = offsetof(route_settings, weight),
        .minimum = 1,
        .maximum = WEIR_HIGHEST_WEIGHT,
    },
    {0},
};

/* With a NULL connection, any will do. */
static const weir_route *find_route(const project_loader *loader, const char *name,
                                    const char *connection) {
    const weir_route *routes = (const weir_route *)loader->routes.data;
    for (size_t i = 0; i < loader->routes.length / sizeof *routes; i++) {
        if (strcmp(routes[i].name, name) == 0 &&
            (!connection || strcmp(routes[i].connection, connection) == 0)) {
            return &routes[i];
        }
    }
    return NULL;
}

/* The members of a cluster may share one weir.xml, with a connection to each. */
static bool is_this_one(const project_loader *loader, const char *queue_manager) {
    const char *own = loader->project.queue_manager;
    return strcmp(queue_manager, WEIR_EMBEDDED_CONNECTION) == 0 ||
           (own && strcmp(queue_manager, own) == 0);
}

static void report(project_loader *loader, const weir_element *element, const weir_error *error) {
    weir_report(&loader->problems.errors, element->file, element->line, "<%s>: %s", element->name,
                error->text);
}

static bool add_route(project_loader *loader, const weir_element *element,
                      const route_settings *given, weir_error *error) {
    weir_span remote_name = weir_span_of(given->queue ? given->queue : given->name);
    weir_route route = {
        .weight = given->weight,
        .binding = bindings[given->bind],
        .prefers_local = given->prefers_local,
    };
    weir_span_copy(weir_span_of(given->name), route.name, sizeof route.name);
    weir_span_copy(remote_name, route.remote_name, sizeof route.remote_name);
    const weir_resource *connection = NULL;
    if (!weir_queue_name_check(remote_name, error) ||
        (!is_this_one(loader, given->queue_manager) &&
         !weir_connection_find(loader->resources, given->queue_manager, &connection, error))) {
        return false;
    }
    if (connection) {
        weir_span_copy(weir_span_of(connection->name), route.connection, sizeof route.connection);
    } else if (!weir_span_is(remote_name, given->name)) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "on this queue manager it is the queue %s, so leave out 'queue'",
                         given->name);
    } else {
        weir_queue_use use = {.name = given->name, .file = element->file, .line = element->line};
        weir_buffer_append(&loader->queue_uses, &use, sizeof use);
    }
    if (find_route(loader, route.name, route.connection)) {
        return weir_fail(error, WEIR_ERROR_INVALID, "%s has an instance on %s already", route.name,
                         given->queue_manager);
    }
    weir_buffer_append(&loader->routes, &route, sizeof route);
    return true;
}

static bool check_new_name(const project_loader *loader, const char *name, weir_error *error) {
    return weir_queue_name_check(weir_span_of(name), error) &&
           (!find_route(loader, name, NULL) ||
            weir_fail(error, WEIR_ERROR_INVALID, "the queue %s is defined twice", name));
}

void read_remote_queue(project_loader *loader, const weir_binder *binder,
                       const weir_element *element) {
    route_settings given = {0};
    weir_error error;
    weir_refuse_children(binder, element);
    if (!weir_bind(binder, element, remote_properties, &given)) {
        return;
    }
    bool clashes = defines_queue(loader, given.name) && !is_this_one(loader, given.queue_manager);
    if (clashes) {
        weir_error_set(&error, WEIR_ERROR_INVALID, "%s is a <queue> too", given.name);
    }
    if (clashes || !check_new_name(loader, given.name, &error) ||
        !add_route(loader, element, &given, &error)) {
        report(loader, element, &error);
    }
}

static void read_instance(project_loader *loader, const weir_binder *binder,
                          const weir_element *element, route_settings given) {
    weir_error error;
    if (strcmp(element->name, "instance") != 0) {
        weir_report(binder->errors, element->file, element->line,
                    "<clusterQueue> holds <instance>, not <%s>", element->name);
    } else if (weir_bind(binder, element, instance_properties, &given) &&
               weir_refuse_children(binder, element) &&
               !add_route(loader, element, &given, &error)) {
        report(loader, element, &error);
    }
}

/* A <queue> of the same name is the local instance, whether it is listed or not. */
void read_cluster_queue(project_loader *loader, const weir_binder *binder,
                        const weir_element *element) {
    route_settings given = {.queue_manager = WEIR_EMBEDDED_CONNECTION, .weight = USUAL_WEIGHT};
    weir_error error;
    if (!weir_bind(binder, element, cluster_properties, &given)) {
        return;
    }
    if (!check_new_name(loader, given.name, &error) ||
        (!element->children && !weir_fail(&error, WEIR_ERROR_INVALID, "it needs an <instance>"))) {
        report(loader, element, &error);
        return;
    }
    for (const weir_element *each = element->children; each; each = each->next) {
        read_instance(loader, binder, each, given);
    }
    if (defines_queue(loader, given.name) && !find_route(loader, given.name, "") &&
        !add_route(loader, element, &given, &error)) {
        report(loader, element, &error);
    }
}

void check_sources_are_local(project_loader *loader) {
    const weir_queue_use *uses = (const weir_queue_use *)loader->queue_uses.data;
    for (size_t i = 0; i < loader->queue_uses.length / sizeof *uses; i++) {
        const weir_route *route = uses[i].is_read ? find_route(loader, uses[i].name, NULL) : NULL;
        weir_error error;
        if (route && !find_route(loader, route->name, "") &&
            !weir_route_refuse_get(route, &error)) {
            weir_report(&loader->problems.errors, uses[i].file, uses[i].line, "%s", error.text);
        }
    }
}

/* ---- Forwarders ---- */

static void add_forwarder(project_loader *loader, const weir_resource *connection) {
    char name[sizeof FORWARDER_PREFIX + WEIR_ERROR_NAME_SIZE];
    snprintf(name, sizeof name, FORWARDER_PREFIX "%s", connection->name);
    weir_binder binder = document_binder(loader, &(document){0});
    weir_attribute target = {"connection", connection->name, .written = connection->name};
    weir_attribute node_name = {"name", "forwarder", "forwarder", .next = &target};
    weir_element node = {
        .name = weir_forwarder_type.name, .file = loader->settings_file, .attributes = &node_name};
    weir_flow_options options = {
        .name = weir_arena_copy(&loader->arena, weir_span_of(name)),
        .file = loader->settings_file,
        .hidden_prefix = loader->hidden_prefix,
    };
    loader->flows.failed |= !options.name;
    bool has_room = weir_buffer_reserve(&loader->flows, sizeof(weir_flow *)) != NULL;
    weir_flow *flow = has_room ? weir_flow_new(&options, &binder) : NULL;
    if (flow) {
        check_flow_name(loader, &options);
        weir_flow_add_node(flow, &weir_forwarder_type, &node);
        weir_flow_finish(flow);
        weir_buffer_append(&loader->flows, &flow, sizeof(weir_flow *));
        weir_buffer_append(&loader->fingerprints, &connection->fingerprint, sizeof(uint64_t));
        loader->project.forwarder_count++;
    }
}

void add_forwarders(project_loader *loader) {
    for (const weir_resource *each = loader->resources; each && loader->problems.error_count == 0;
         each = each->next) {
        if (strcmp(each->type->name, "connection") == 0 && !is_this_one(loader, each->name)) {
            weir_route route = {0};
            weir_span_copy(weir_span_of(each->name), route.connection, sizeof route.connection);
            weir_buffer_append(&loader->routes, &route, sizeof route);
            add_forwarder(loader, each);
        }
    }
}
