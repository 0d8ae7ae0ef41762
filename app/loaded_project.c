#include "loaded_project.h"

#include "log.h"

#include <stdio.h>
#include <stdlib.h>
#include <weir/host/builtin_nodes.h>
#include <weir/host/lua.h>

bool register_own_types(weir_registry *registry, weir_error *error) {
    for (const weir_node_type *const *type = weir_builtin_nodes(); *type; type++) {
        if (!weir_registry_add(registry, *type, error)) {
            return false;
        }
    }
    return weir_registry_add_modules(registry, error);
}

static weir_language *new_language(const char *path, const weir_variables *variables,
                                   const weir_clock *clock, weir_error *error) {
    weir_buffer folder = {0};
    weir_project_folder(path, &folder);
    weir_lua_options options = {
        .directory = weir_buffer_text(&folder),
        .variables = variables,
        .clock = clock,
    };
    weir_language *language =
        weir_buffer_check(&folder, error) ? weir_lua_new(&options, error) : NULL;
    weir_buffer_free(&folder);
    return language;
}

static bool open_by_clock(loaded_project *loaded, weir_project_options options,
                          const char *variables_file, const weir_clock *clock, weir_error *error) {
    *loaded = (loaded_project){0};
    if (!register_own_types(&loaded->registry, error) ||
        !(loaded->variables = weir_variables_load(variables_file, error)) ||
        !(loaded->language = new_language(options.path, loaded->variables, clock, error))) {
        return false;
    }
    options.registry = &loaded->registry;
    options.node_path = getenv("WEIR_NODE_PATH");
    options.variables = options.variables ? options.variables : loaded->variables;
    options.language = loaded->language;
    loaded->project = weir_project_load(&options, error);
    return loaded->project != NULL;
}

bool project_open_with(loaded_project *loaded, weir_project_options options,
                       const char *variables_file, weir_error *error) {
    return open_by_clock(loaded, options, variables_file, weir_system_clock(), error);
}

bool project_open_for_sandbox(loaded_project *loaded, const char *path, const char *variables_file,
                              const weir_clock *clock, weir_error *error) {
    weir_project_options options = {.path = path, .lacks_secrets = true};
    return open_by_clock(loaded, options, variables_file, clock, error);
}

bool project_open(loaded_project *loaded, const char *path, const char *variables_file,
                  weir_error *error) {
    return project_open_with(loaded, (weir_project_options){.path = path}, variables_file, error);
}

void project_close(loaded_project *loaded) {
    weir_project_free(loaded->project);
    if (loaded->language) {
        loaded->language->free(loaded->language);
    }
    weir_variables_free(loaded->variables);
    weir_registry_free(&loaded->registry);
}

static void log_problem(const weir_problem *problem) {
    weir_log_level level =
        problem->severity == WEIR_SEVERITY_ERROR ? WEIR_LOG_ERROR : WEIR_LOG_WARNING;
    if (problem->line > 0) {
        weir_log_format(program_log(), level, "%s:%d: %s", problem->file, problem->line,
                        problem->text);
    } else {
        weir_log_format(program_log(), level, "%s: %s", problem->file, problem->text);
    }
}

void print_problem(const weir_problem *problem) {
    if (is_serving()) {
        log_problem(problem);
        return;
    }
    weir_buffer line = {0};
    weir_append_printable(&line, weir_span_of(problem->file));
    if (problem->line > 0) {
        weir_buffer_format(&line, ":%d", problem->line);
    }
    if (problem->severity != WEIR_SEVERITY_ERROR) {
        weir_buffer_format(&line, ": %s", weir_severity_name(problem->severity));
    }
    weir_buffer_append_text(&line, ": ");
    weir_append_printable(&line, weir_span_of(problem->text));
    fprintf(stderr, "%s\n", line.failed ? "out of memory" : weir_buffer_text(&line));
    weir_buffer_free(&line);
}

void project_print_problems(const weir_project *project) {
    for (size_t i = 0; i < project->problem_count; i++) {
        print_problem(&project->problems[i]);
    }
}
