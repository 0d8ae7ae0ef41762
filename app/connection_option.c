#include "connection_option.h"

#include "loaded_project.h"

#include <semaphore.h>
#include <time.h>
#include <weir/host/connector.h>

static struct {
    const char *connection;
    const char *project;
    const char *variables;
} given;

struct poptOption connection_options[] = {
    {"connection", 0, POPT_ARG_STRING, &given.connection, 0,
     "use this <connection> of weir.xml, not the store", "NAME"},
    {"project", 0, POPT_ARG_STRING, &given.project, 0,
     "the folder of that weir.xml (default: this one)", "DIR"},
    {"vars", 0, POPT_ARG_STRING, &given.variables, 0, "read NAME=value lines for it from this file",
     "FILE"},
    POPT_TABLEEND,
};

bool connection_is_given(void) {
    return given.connection && strcmp(given.connection, WEIR_EMBEDDED_CONNECTION) != 0;
}

/* Nothing cuts its waits short: a signal ends the process, and the broker takes its gets back. */
typedef struct command_waiter {
    weir_waiter waiter;
    sem_t wakes;
} command_waiter;

static bool wait_until(weir_waiter *waiter, int64_t deadline, weir_error *error) {
    enum {
        LONGEST = 3600 * 1000
    };
    (void)error;
    int64_t left = weir_time_until(weir_system_clock(), deadline);
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    int64_t nanoseconds = end.tv_nsec + (left < LONGEST ? left : LONGEST) * 1000000;
    end.tv_sec += nanoseconds / 1000000000;
    end.tv_nsec = nanoseconds % 1000000000;
    sem_clockwait(&((command_waiter *)waiter)->wakes, CLOCK_MONOTONIC, &end);
    return true;
}

static void wake(weir_waiter *waiter) {
    sem_post(&((command_waiter *)waiter)->wakes);
}

static exit_status work_on_link(weir_link *link, store_work *work, void *argument,
                                weir_error *error) {
    command_waiter waiter = {.waiter = {.wait = wait_until, .wake = wake}};
    sem_init(&waiter.wakes, 0, 0);
    weir_session *session = link->queues.connect(&link->queues, &waiter.waiter, error);
    exit_status status = EXIT_FAILED;
    if (session) {
        weir_span_copy(weir_span_of(given.connection), session->connection_name,
                       sizeof session->connection_name);
        status = work(session, argument, error);
        if (status != EXIT_FAILED && !weir_session_sync(session, error)) {
            status = EXIT_FAILED;
        }
    }
    weir_session_disconnect(session);
    sem_destroy(&waiter.wakes);
    return status;
}

/* What goes wrong ends the command with an error, so a log would only say it twice. */
static exit_status work_in_project(const weir_project *project, store_work *work, void *argument) {
    if (project->error_count > 0) {
        project_print_problems(project);
        return EXIT_FAILED;
    }
    weir_error error;
    const weir_resource *connection = NULL;
    weir_link *link = NULL;
    if (!weir_connection_find(project->resources, given.connection, &connection, &error) ||
        !(link = weir_link_open(connection, weir_system_clock(), weir_silent_log(), &error))) {
        return fail_with(&error);
    }
    exit_status status = work_on_link(link, work, argument, &error);
    weir_link_close(link);
    return status == EXIT_FAILED ? fail_with(&error) : status;
}

exit_status with_queues(const invocation *call, weir_adapter_command *adapter,
                        const char *needed_queue, store_work *work, void *argument) {
    if (!given.connection && (given.project || given.variables)) {
        return fail_usage(call, "--project and --vars go with --connection");
    }
    if (!connection_is_given()) {
        return with_store(call, needed_queue, work, argument);
    }
    if (strcmp(adapter->queue_manager, given.connection) == 0) {
        adapter->queue_manager[0] = '\0';
    }
    static const char *const no_flows[] = {NULL};
    weir_project_options options = {
        .path = given.project ? given.project : ".",
        .only_files = no_flows,
    };
    loaded_project loaded;
    weir_error error;
    exit_status status = project_open_with(&loaded, options, given.variables, &error)
                             ? work_in_project(loaded.project, work, argument)
                             : fail_with(&error);
    project_close(&loaded);
    return status;
}
