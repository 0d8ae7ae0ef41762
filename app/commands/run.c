/* weir run: the server. It holds the store, runs a project's flows and serves queue commands. */
#include "command_line.h"
#include "log.h"
#include "server/watch.h"
#include "service_manager.h"
#include "store/events.h"

enum {
    LOCK_PAUSE = 2
};

static struct {
    int until_idle;
    int watch;
    const char *variables;
    admin_options http;
} given;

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

/* Returns when it is time to stop: true for a signal or an idle end, false for a fault. */
static bool await_end(server *self, weir_waiter *waiter, watch *watched, weir_error *error) {
    int64_t interval = watched ? WATCH_INTERVAL : WEIR_FOREVER;
    do {
        if (!weir_embedded_check(self->host.queues, error)) {
            return false;
        }
        if (watched) {
            watch_look(watched, self);
        }
        weir_engine_state state =
            given.until_idle ? weir_engine_inspect(self->engine, error) : WEIR_ENGINE_BUSY;
        if (state == WEIR_ENGINE_BLOCKED) {
            weir_error_prefix(error, "flow '%s' is blocked at '%s'", error->flow, error->node);
        }
        if (state != WEIR_ENGINE_BUSY) {
            return state == WEIR_ENGINE_IDLE;
        }
    } while (waiter->wait(waiter, weir_deadline_after(weir_system_clock(), interval), error));
    weir_log_format(self->log, WEIR_LOG_INFO, "stopping");
    notify_service_manager("STOPPING=1", self->log);
    return true;
}

static void log_ready(server *self) {
    pthread_mutex_lock(&self->view_lock);
    size_t count = 0;
    for (size_t i = 0; i < flow_count(&self->flows); i++) {
        count += !flow_at(&self->flows, i)->is_forwarder;
    }
    pthread_mutex_unlock(&self->view_lock);
    weir_log_format(self->log, WEIR_LOG_INFO, "ready: running %zu flow%s on the store in %s", count,
                    count == 1 ? "" : "s", self->directory.path);
}

static bool serve(server *self, weir_waiter *waiter, project_load *load, const char *path,
                  weir_error *error) {
    const char *name = load ? load->loaded.project->queue_manager : NULL;
    if (!server_open(self, name, waiter, given.until_idle ? waiter : NULL, error)) {
        return false;
    }
    watch watched = {0};
    if (load && given.watch) {
        watch_begin(&watched, path, self, load->loaded.project);
    }
    bool ok = server_start(self, load, path, error);
    if (ok && !given.until_idle) {
        log_ready(self);
        notify_service_manager("READY=1", self->log);
    }
    ok = ok && await_end(self, waiter, given.watch ? &watched : NULL, error);
    watch_end(&watched);
    return server_close(self, error) && ok;
}

static exit_status run_server(const char *data, project_load *load, const char *path) {
    server self = {
        .log = program_log(),
        .variables_file = given.variables,
        .admin.options = given.http,
    };
    events wakes;
    weir_error error;
    if (!events_open(&wakes, &error)) {
        return fail_with(&error);
    }
    bool ok = data_directory_open(&self.directory, data, &error) &&
              take_store(&self.directory, &error) &&
              serve(&self, &wakes.waiter, load, path, &error);
    data_directory_close(&self.directory);
    events_close(&wakes);
    return ok ? EXIT_DONE : fail_with(&error);
}

static exit_status run(const invocation *call) {
    if (given.watch && (call->operand_count == 0 || given.until_idle)) {
        return fail_usage(call, "--watch needs a PROJECT, and does not go with --until-idle");
    }
    if (!given.http.certificate != !given.http.key || (given.http.key && !given.http.address)) {
        return fail_usage(call, "--http-certificate and --http-key go together, and with --http");
    }
    if (call->operand_count == 0) {
        return run_server(call->data, NULL, NULL);
    }
    weir_error error;
    project_load *load = load_in_place(call->operands[0], given.variables, &error);
    if (!load) {
        return fail_with(&error);
    }
    project_print_problems(load->loaded.project);
    exit_status status = load->loaded.project->error_count == 0
                             ? run_server(call->data, load, call->operands[0])
                             : EXIT_FAILED;
    load_release(load);
    return status;
}

static exit_status run_logged(const invocation *call) {
    return run_with_server_log(call, run);
}

static const struct poptOption options[] = {
    {"until-idle", 0, POPT_ARG_NONE, &given.until_idle, 0, "stop when nothing is left to do", NULL},
    {"watch", 0, POPT_ARG_NONE, &given.watch, 0, "deploy the project whenever its files change",
     NULL},
    {"vars", 0, POPT_ARG_STRING, &given.variables, 0, "read NAME=value lines from this file",
     "FILE"},
    {"http", 0, POPT_ARG_STRING, &given.http.address, 0,
     "serve the admin API and console on this port or host:port", "ADDR"},
    {"http-certificate", 0, POPT_ARG_STRING, &given.http.certificate, 0,
     "use HTTPS, with this PEM certificate chain", "FILE"},
    {"http-key", 0, POPT_ARG_STRING, &given.http.key, 0, "the certificate's private key", "FILE"},
    {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)log_options, 0, NULL, NULL},
    POPT_TABLEEND,
};

const command run_command = {
    .name = "run",
    .operands = "[PROJECT]",
    .summary = "Serve the queues, and run a project or what was last deployed",
    .example = "weir run my-project --until-idle",
    .most_operands = 1,
    .options = options,
    .run = run_logged,
};
