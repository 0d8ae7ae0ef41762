/* weir run: the server. It holds the store, runs a project's flows and serves queue commands. */
#include "command_line.h"
#include "loaded_project.h"
#include "store/events.h"
#include "store/host.h"

#include <weir/host/engine.h>

enum {
    LOCK_PAUSE = 2
};

static struct {
    int until_idle;
    const char *variables;
} given;

typedef struct server {
    const weir_project *project;
    weir_language *language;
    data_directory directory;
    events events;
    store_host host;
} server;

/* A keeper gives the store up when asked; another server refuses. */
static bool take_store(const data_directory *directory, weir_error *error) {
    for (int attempt = 0; data_directory_pace(directory, attempt, LOCK_PAUSE, error); attempt++) {
        bool locked = false;
        int socket = -1;
        if (!data_directory_try_lock(directory, &locked, error) || locked) {
            return locked;
        }
        if (!data_directory_connect(directory, &socket, error)) {
            return false;
        }
        if (socket >= 0 && !weir_client_ask_for_store(socket, error)) {
            weir_error_prefix(error, "cannot use the store in %s", directory->path);
            return false;
        }
    }
    return false;
}

static bool define_queues(server *self, weir_error *error) {
    weir_queue_manager *queues = self->host.queues;
    weir_session *session = queues->connect(queues, &self->events.waiter, error);
    bool ok = session && weir_project_define_queues(self->project, session, error);
    weir_session_disconnect(session);
    return ok;
}

/* Returns when it is time to stop: true for a signal or an idle end, false for a fault. */
static bool await_end(server *self, weir_engine *engine, weir_error *error) {
    weir_waiter *waiter = &self->events.waiter;
    do {
        if (!weir_embedded_check(self->host.queues, error)) {
            return false;
        }
        weir_engine_state state =
            given.until_idle ? weir_engine_inspect(engine, error) : WEIR_ENGINE_BUSY;
        if (state == WEIR_ENGINE_BLOCKED) {
            weir_error_prefix(error, "flow '%s' is blocked at '%s'", error->flow, error->node);
        }
        if (state != WEIR_ENGINE_BUSY) {
            return state == WEIR_ENGINE_IDLE;
        }
    } while (waiter->wait(waiter, WEIR_FOREVER, error));
    weir_log_format(weir_standard_log(), WEIR_LOG_INFO, "stopping");
    return true;
}

static bool run_flows(server *self, weir_error *error) {
    weir_engine_options options = {
        .flows = self->project->flows,
        .flow_count = self->project->flow_count,
        .language = self->language,
        .queues = self->host.queues,
        .clock = weir_system_clock(),
        .log = weir_standard_log(),
        .on_rest = given.until_idle ? &self->events.waiter : NULL,
    };
    weir_engine *engine = weir_engine_start(&options, error);
    if (!engine) {
        return false;
    }
    if (!given.until_idle) {
        weir_log_format(options.log, WEIR_LOG_INFO, "ready: running %zu flow%s on the store in %s",
                        options.flow_count, options.flow_count == 1 ? "" : "s",
                        self->directory.path);
    }
    bool ok = await_end(self, engine, error);
    weir_engine_stop(engine);
    return ok;
}

static bool serve(server *self, weir_error *error) {
    if (!host_open(&self->host, &self->directory, self->project->queue_manager,
                   &self->events.waiter, error)) {
        return false;
    }
    bool ok = define_queues(self, error) && host_serve(&self->host, NULL, -1, error) &&
              run_flows(self, error);
    return host_close(&self->host, error) && ok;
}

static exit_status run_project(const char *data, const weir_project *project,
                               weir_language *language) {
    server self = {.project = project, .language = language};
    weir_error error;
    if (!events_open(&self.events, &error)) {
        return fail_with(&error);
    }
    bool ok = data_directory_open(&self.directory, data, &error) &&
              take_store(&self.directory, &error) && serve(&self, &error);
    data_directory_close(&self.directory);
    events_close(&self.events);
    return ok ? EXIT_DONE : fail_with(&error);
}

static exit_status run(const invocation *call) {
    if (call->operand_count == 0) {
        fputs("weir: no PROJECT was given, so only the queues are served\n", stderr);
        return run_project(call->data, &(weir_project){0}, NULL);
    }
    loaded_project loaded;
    weir_error error;
    exit_status status = EXIT_FAILED;
    if (!project_open(&loaded, call->operands[0], given.variables, &error)) {
        fail_with(&error);
    } else {
        project_print_problems(loaded.project);
        if (loaded.project->error_count == 0) {
            status = run_project(call->data, loaded.project, loaded.language);
        }
    }
    project_close(&loaded);
    return status;
}

static const struct poptOption options[] = {
    {"until-idle", 0, POPT_ARG_NONE, &given.until_idle, 0, "stop when nothing is left to do", NULL},
    {"vars", 0, POPT_ARG_STRING, &given.variables, 0, "read NAME=value lines from this file",
     "FILE"},
    POPT_TABLEEND,
};

const command run_command = {
    .name = "run",
    .operands = "[PROJECT]",
    .summary = "Run a project's flows, and serve the queues",
    .example = "weir run my-project --until-idle",
    .most_operands = 1,
    .options = options,
    .run = run,
};
