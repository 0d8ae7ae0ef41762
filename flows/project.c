/* Finding a project's files, and putting together what they define. */
#include "loader.h"

#include <dirent.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <weir/host/risks.h>

#define SETTINGS_FILE "weir.xml"
#define NODES_FOLDER "nodes"
#define FLOW_SUFFIX ".flow.xml"
#define SUBFLOW_SUFFIX ".subflow.xml"

static bool has_suffix(const char *name, const char *suffix) {
    weir_span whole = weir_span_of(name);
    size_t length = strlen(suffix);
    return whole.length > length &&
           weir_span_is_ignoring_case(weir_span_after(whole, whole.length - length), suffix);
}

bool weir_project_is_flow_file(const char *path) {
    return basename(path)[0] != '.' && has_suffix(path, FLOW_SUFFIX);
}

static bool is_folder(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISDIR(about.st_mode);
}

void weir_project_folder(const char *path, weir_buffer *folder) {
    weir_span name = weir_span_of(path);
    if (!is_folder(path)) {
        const char *slash = strrchr(path, '/');
        name = slash ? (weir_span){path, (size_t)(slash - path) + 1} : WEIR_SPAN(".");
    }
    while (name.length > 1 && name.data[name.length - 1] == '/') {
        name.length--;
    }
    weir_buffer_append_span(folder, name);
}

/* Moves the text into the project's memory, and frees the buffer. */
static const char *keep(project_loader *loader, weir_buffer *text) {
    const char *kept =
        text->failed ? NULL : weir_arena_copy(&loader->arena, weir_buffer_span(text));
    loader->problems.items.failed |= !kept;
    weir_buffer_free(text);
    return kept ? kept : "";
}

static const char *path_in_folder(project_loader *loader, const char *name) {
    weir_buffer path = {0};
    if (strcmp(loader->folder, ".") != 0) {
        weir_buffer_format(&path, "%s/", loader->folder);
    }
    weir_buffer_append_text(&path, name);
    return keep(loader, &path);
}

/* Names that start with a dot are editors' and file systems' own. */
static int is_project_file(const struct dirent *entry) {
    return entry->d_name[0] != '.' &&
           (has_suffix(entry->d_name, FLOW_SUFFIX) || has_suffix(entry->d_name, SUBFLOW_SUFFIX) ||
            strcasecmp(entry->d_name, SETTINGS_FILE) == 0);
}

static bool is_wanted(const project_loader *loader, const char *name) {
    const char *const *wanted = loader->options.only_files;
    while (wanted && *wanted && strcmp(*wanted, name) != 0) {
        wanted++;
    }
    return !wanted || *wanted;
}

/* A single flow file takes only the settings and subflows from beside it. */
static void load_folder(project_loader *loader, bool with_flows) {
    struct dirent **entries = NULL;
    int count = scandir(loader->folder, &entries, is_project_file, alphasort);
    if (count < 0) {
        weir_error error;
        weir_error_set_errno(&error, "cannot read the folder");
        weir_report(&loader->problems.errors, loader->folder, 0, "%s", error.text);
    } else if (count == 0 && with_flows && !loader->options.home) {
        weir_report(&loader->problems.errors, loader->folder, 0,
                    "this is not a project: it has no *" FLOW_SUFFIX " file and no " SETTINGS_FILE);
    }
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (has_suffix(name, SUBFLOW_SUFFIX)) {
            load_subflow_file(loader, path_in_folder(loader, name));
        } else if (!has_suffix(name, FLOW_SUFFIX)) {
            load_settings_file(loader, path_in_folder(loader, name));
        }
    }
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (with_flows && has_suffix(name, FLOW_SUFFIX) && is_wanted(loader, name)) {
            load_flow_file(loader, path_in_folder(loader, name));
        }
        free(entries[i]);
    }
    free(entries);
}

static void find_risks(project_loader *loader) {
    weir_risk_options options = {
        .warnings = &loader->problems.warnings,
        .notes = loader->options.with_notes ? &loader->problems.notes : NULL,
        .queues = (const weir_queue_definition *)loader->queues.data,
        .queue_count = loader->queues.length / sizeof *options.queues,
    };
    const weir_flow **flows = (const weir_flow **)loader->flows.data;
    for (size_t i = 0; i < loader->flows.length / sizeof(weir_flow *); i++) {
        loader->problems.items.failed |= !weir_flow_find_risks(flows[i], &options);
    }
    check_queue_names(loader);
}

static void load_flows(project_loader *loader) {
    bool whole_folder = is_folder(loader->options.path);
    if (is_folder(loader->folder)) {
        load_folder(loader, whole_folder);
    }
    if (!whole_folder && has_suffix(loader->options.path, ".lua")) {
        weir_report(&loader->problems.errors, loader->options.path, 0,
                    "a script is loaded with the flow that uses it; give that flow, or its folder");
    } else if (!whole_folder) {
        load_flow_file(loader, loader->options.path);
    }
    check_sources_are_local(loader);
    if (loader->problems.error_count == 0) {
        find_risks(loader);
    }
    add_forwarders(loader);
}

static bool finish(project_loader *loader, weir_error *error) {
    if (!weir_buffer_check(&loader->problems.items, error) ||
        !weir_buffer_check(&loader->flows, error) || !weir_buffer_check(&loader->queues, error) ||
        !weir_buffer_check(&loader->queue_uses, error) ||
        !weir_buffer_check(&loader->routes, error) ||
        !weir_buffer_check(&loader->fingerprints, error) ||
        !weir_buffer_check(&loader->usage.files, error)) {
        return false;
    }
    weir_project *project = &loader->project;
    project->problem_count = problems_finish(&loader->problems);
    if (loader->hidden_prefix) {
        problems_hide_prefix(&loader->problems, loader->hidden_prefix);
    }
    project->problems = (const weir_problem *)loader->problems.items.data;
    project->error_count = loader->problems.error_count;
    project->resources = loader->resources;
    project->flows = (const weir_flow **)loader->flows.data;
    project->fingerprints = (const uint64_t *)loader->fingerprints.data;
    project->files = weir_buffer_span(&loader->usage.files);
    project->flow_count = loader->flows.length / sizeof(weir_flow *) - project->forwarder_count;
    project->routes = (const weir_route *)loader->routes.data;
    project->route_count = loader->routes.length / sizeof *project->routes;
    project->queues = (const weir_queue_definition *)loader->queues.data;
    project->queue_count = loader->queues.length / sizeof *project->queues;
    project->queue_uses = (const weir_queue_use *)loader->queue_uses.data;
    project->queue_use_count = loader->queue_uses.length / sizeof *project->queue_uses;
    return true;
}

weir_project *weir_project_load(const weir_project_options *options, weir_error *error) {
    project_loader *loader = weir_allocated(calloc(1, sizeof *loader), error);
    if (!loader) {
        return NULL;
    }
    loader->options = *options;
    loader->project.auto_create = true;
    problems_init(&loader->problems, &loader->arena);
    weir_buffer folder = {0};
    weir_project_folder(options->path, &folder);
    loader->folder = keep(loader, &folder);
    loader->hidden_prefix = options->home ? path_in_folder(loader, "") : NULL;

    options->language->usage = &loader->usage;
    load_node_files(loader, path_in_folder(loader, NODES_FOLDER));
    if (options->types_only) {
        load_all_modules(loader);
    } else {
        load_flows(loader);
    }
    options->language->usage = NULL;
    if (!finish(loader, error)) {
        weir_project_free(&loader->project);
        return NULL;
    }
    return &loader->project;
}

void weir_project_free(weir_project *project) {
    project_loader *loader = (project_loader *)project;
    if (!loader) {
        return;
    }
    const weir_flow **flows = (const weir_flow **)loader->flows.data;
    for (size_t i = 0; i < loader->flows.length / sizeof(weir_flow *); i++) {
        weir_flow_release(flows[i]);
    }
    weir_buffer_free(&loader->problems.items);
    weir_buffer_free(&loader->flows);
    weir_buffer_free(&loader->fingerprints);
    weir_buffer_free(&loader->usage.files);
    forget_queues(loader);
    weir_buffer_free(&loader->routes);
    weir_buffer_free(&loader->claims);
    weir_buffer_free(&loader->queue_uses);
    weir_arena_free(&loader->arena);
    free(loader);
}
