/* A server's start and end, and the stopping and starting of its flows. */
#include "api/api.h"
#include "server/deploy.h"
#include "trace/tracer.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static void answer(weir_controller *controller, weir_control *control) {
    api_request request = {
        .method = control->method, .target = control->target, .body = control->body};
    api_response response = {0};
    api_answer((server *)controller, &request, &response);
    control->status = response.status;
    control->answer = response.body;
    weir_buffer_free(&response.headers);
}

/* The server's own session never waits for a message. */
bool server_open(server *self, const char *name, weir_waiter *on_failure, weir_waiter *on_rest,
                 weir_error *error) {
    const weir_clock *clock = weir_system_clock();
    self->controller.answer = answer;
    self->waiter.wake = weir_ignore_wake;
    self->start_time = clock->wall(clock);
    pthread_mutex_init(&self->change_lock, NULL);
    pthread_mutex_init(&self->transfer_lock, NULL);
    pthread_mutex_init(&self->view_lock, NULL);
    if (!host_open(&self->host, &self->directory, name, on_failure, error)) {
        return false;
    }
    remove_copies(self);
    weir_queue_manager *queues = self->host.queues;
    char crash_file[PATH_MAX];
    snprintf(crash_file, sizeof crash_file, "%s/in-flight", self->directory.path);
    weir_engine_options options = {
        .queues = queues,
        .clock = clock,
        .log = self->log,
        .on_rest = on_rest,
        .crash_file = crash_file,
    };
    if ((self->session = queues->connect(queues, &self->waiter, error)) &&
        (self->engine = weir_engine_new(&options, error)) &&
        (self->tracer = tracer_new(self->engine, error)) && admin_open(self, error)) {
        return true;
    }
    weir_error ignored;
    server_close(self, &ignored);
    return false;
}

/* A project that cannot be remembered can still be run. */
static bool take_project(server *self, deployment *first, const char *path, weir_error *error) {
    weir_buffer folder = {0};
    weir_project_folder(path, &folder);
    bool ok =
        weir_buffer_check(&folder, error) && (realpath(weir_buffer_text(&folder), self->home) ||
                                              weir_fail_errno(error, "cannot find %s", path));
    weir_buffer_free(&folder);
    if (ok && !(bundle_gather(&first->files, path, first->load->loaded.project, error) &&
                notes_save_home(self, error))) {
        weir_log_format(self->log, WEIR_LOG_WARNING, "cannot remember the project: %s",
                        error->text);
        bundle_free(&first->files);
    }
    return ok;
}

static bool resume(server *self, deployment *first, weir_error *error) {
    if (!notes_read_home(self, error) || !bundle_fill_from(&first->files, &self->deployed, error) ||
        !(first->load = load_copy(self, &first->files, NULL, error))) {
        return false;
    }
    const weir_project *project = first->load->loaded.project;
    project_print_problems(project);
    return project->error_count == 0 ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     "what was last deployed no longer loads; put that right, or name a PROJECT "
                     "to run in its place");
}

static void log_stopped_flows(const server *self) {
    for (size_t i = 0; i < flow_count(&self->flows); i++) {
        const served_flow *flow = flow_at(&self->flows, i);
        if (flow->is_stopped) {
            weir_log_format(self->log, WEIR_LOG_WARNING,
                            "flow '%s' was stopped, and stays so until 'weir start %s'", flow->name,
                            flow->name);
        }
    }
}

bool server_start(server *self, project_load *load, const char *path, weir_error *error) {
    deployment first = {.server = self, .load = load, .is_start = true};
    if (load) {
        load->users++;
    }
    bool ok = notes_read_bundle(self, false, &self->deployed, error);
    ok = ok && (load ? take_project(self, &first, path, error) : resume(self, &first, error)) &&
         deploy(&first, error);
    deployment_free(&first);
    log_stopped_flows(self);
    self->has_started = ok;
    return ok && host_serve(&self->host, &self->controller, NULL, -1, error);
}

bool server_close(server *self, weir_error *error) {
    self->is_closing = true;
    pthread_mutex_lock(&self->change_lock);
    flows_stop(&self->flows);
    weir_session_disconnect(self->session);
    pthread_mutex_unlock(&self->change_lock);

    admin_close(self);
    bool ok = host_close(&self->host, error);
    flows_free(&self->flows);
    tracer_free(self->tracer);
    weir_engine_free(self->engine);
    bundle_free(&self->deployed);
    remove_copies(self);
    return ok;
}

bool server_begin_change(server *self, weir_error *error) {
    pthread_mutex_lock(&self->change_lock);
    if (self->is_closing) {
        pthread_mutex_unlock(&self->change_lock);
        return weir_fail_reason(error, WEIR_MQRC_Q_MGR_QUIESCING, "the server is stopping");
    }
    return true;
}

bool server_end_change(server *self, bool ok, weir_error *error) {
    ok = ok && weir_session_sync(self->session, error);
    pthread_mutex_unlock(&self->change_lock);
    return ok;
}

/* A flow stops even on a full disk, though that is then not remembered. */
bool server_switch(server *self, const flow_list *flows, bool stop, weir_error *error) {
    if (stop) {
        flows_stop(flows);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < flow_count(flows); i++) {
        served_flow *flow = flow_at(flows, i);
        ok = stop || weir_runner_start(flow->runner, error);
        if (ok && flow->is_stopped != stop) {
            flow->is_stopped = stop;
            weir_log_format(self->log, WEIR_LOG_INFO, "%s flow '%s'", stop ? "stopped" : "started",
                            flow->name);
        }
    }
    weir_error later;
    return notes_save_stopped(self, &self->flows, ok ? error : &later) && ok;
}
