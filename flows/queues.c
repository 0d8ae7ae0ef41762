/* Making the queues that a project defines or names. */
#include <weir/adapter.h>
#include <weir/host/project.h>

static bool inquire_one(weir_session *session, const char *name, weir_queue_status *status,
                        weir_error *error) {
    weir_buffer found = {0};
    bool exists = weir_session_inquire(session, name, &found, error);
    if (exists) {
        memcpy(status, found.data, sizeof *status);
    }
    weir_buffer_free(&found);
    return exists;
}

static bool check_definition(const weir_queue_definition *definition, weir_session *session,
                             weir_error *error) {
    weir_queue_status old;
    return !inquire_one(session, definition->name, &old, error) ||
           old.definition.type == definition->type ||
           weir_fail_reason(error, WEIR_MQRC_OBJECT_ALREADY_EXISTS,
                            "weir.xml defines %s, which exists and is not a local queue",
                            definition->name);
}

static bool is_created(const weir_project *project, const weir_queue_use *use) {
    return use->name[0] != '\0' && (project->auto_create || use->state_records > 0);
}

static bool is_defined(const weir_project *project, const char *name) {
    for (size_t i = 0; i < project->queue_count; i++) {
        if (strcmp(project->queues[i].name, name) == 0) {
            return true;
        }
    }
    for (size_t i = 0; i < project->route_count; i++) {
        const weir_route *route = &project->routes[i];
        if (route->connection[0] != '\0' && strcmp(route->name, name) == 0) {
            return true;
        }
    }
    return false;
}

bool weir_project_forwards_to(const weir_project *project, const char *connection) {
    for (size_t i = 0; i < project->route_count; i++) {
        if (strcmp(project->routes[i].connection, connection) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_destination(const weir_project *project, const char *name,
                              const weir_session *session, weir_error *error) {
    const char *own = weir_session_manager_name(session);
    bool is_own = strcmp(name, own) == 0;
    return is_own != weir_project_forwards_to(project, name) ||
           weir_fail_reason(
               error, WEIR_MQRC_UNKNOWN_REMOTE_Q_MGR,
               "-CQMN names '%s', which is %s a <connection> of weir.xml %s this queue manager, %s",
               name, is_own ? "both" : "neither", is_own ? "and" : "nor", own);
}

static bool check_use(const weir_project *project, const weir_queue_use *use, weir_session *session,
                      weir_error *error) {
    weir_queue_status status;
    if (use->is_destination) {
        return check_destination(project, use->queue_manager, session, error);
    }
    if (use->queue_manager && !weir_adapter_check_manager(use->queue_manager, session, error)) {
        return false;
    }
    if (use->name[0] == '\0' || is_created(project, use) || is_defined(project, use->name) ||
        inquire_one(session, use->name, &status, error)) {
        return true;
    }
    weir_suggestion nearest = {.wanted = weir_span_of(use->name)};
    for (size_t i = 0; i < project->queue_count; i++) {
        weir_suggest(&nearest, project->queues[i].name);
    }
    if (nearest.hint[0] != '\0') {
        weir_error_set_reason(error, error->reason, "there is no queue '%s'%s", use->name,
                              nearest.hint);
    }
    weir_error_prefix(error, "autoCreate is false");
    return false;
}

bool weir_project_check_queues(const weir_project *project, weir_session *session,
                               weir_error *error) {
    for (size_t i = 0; i < project->queue_count; i++) {
        if (!check_definition(&project->queues[i], session, error)) {
            return false;
        }
    }
    for (size_t i = 0; i < project->queue_use_count; i++) {
        const weir_queue_use *use = &project->queue_uses[i];
        if (!check_use(project, use, session, error)) {
            weir_error_locate(error, use->file, use->line);
            return false;
        }
    }
    return true;
}

static bool create(const weir_queue_use *use, weir_session *session, weir_error *error) {
    weir_queue_definition definition = weir_default_queue;
    weir_span_copy(weir_span_of(use->name), definition.name, sizeof definition.name);
    definition.max_depth = use->state_records > 0 ? use->state_records : definition.max_depth;
    return weir_session_define(session, &definition, use->state_records > 0, error);
}

bool weir_project_define_queues(const weir_project *project, weir_session *session,
                                weir_error *error) {
    bool ok = weir_routes_set(session, project->routes, project->route_count, error);
    for (size_t i = 0; ok && i < project->queue_count; i++) {
        ok = weir_session_define(session, &project->queues[i], true, error);
    }
    for (size_t i = 0; ok && i < project->queue_use_count; i++) {
        const weir_queue_use *use = &project->queue_uses[i];
        ok = !is_created(project, use) || create(use, session, error);
    }
    return ok;
}
