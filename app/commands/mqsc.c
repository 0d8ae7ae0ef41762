/* weir mqsc: runs a script of IBM MQ's MQSC commands. */
#include "mqsc/run.h"
#include "mqsc/script.h"
#include "store/client.h"

#include <stdlib.h>
#include <unistd.h>

static struct { int skip_unsupported; } given;

typedef struct mqsc_job {
    bool is_typed; /* at a terminal, where each command is answered before the next is read */
    weir_buffer text;
    mqsc_script script;
    mqsc_run run;
} mqsc_job;

static bool run_line(mqsc_job *job, weir_span line, weir_error *error) {
    bool ok = mqsc_script_add_line(&job->script, line, error);
    for (weir_span text; ok && !job->run.ended && mqsc_script_next(&job->script, &text);) {
        job->run.line = job->script.command_line;
        ok = mqsc_execute(&job->run, text, error);
    }
    return ok;
}

/* A line ends with LF, CRLF or CR. */
static bool run_text(mqsc_job *job, weir_error *error) {
    bool ok = true;
    for (const char *next = weir_buffer_text(&job->text); ok && *next && !job->run.ended;) {
        weir_span line = {next, strcspn(next, "\r\n")};
        next += line.length;
        next += *next == '\r';
        next += *next == '\n';
        ok = run_line(job, line, error);
    }
    return ok;
}

static bool run_typed(mqsc_job *job, weir_error *error) {
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    fprintf(stderr, "Type MQSC commands for %s, and END to finish.\n",
            weir_session_manager_name(job->run.session));
    while (ok && !job->run.ended && getline(&line, &capacity, stdin) >= 0) {
        ok = run_line(job, weir_span_of(line), error);
        fflush(stdout);
    }
    free(line);
    return ok;
}

static exit_status run_script(weir_session *session, void *argument, weir_error *error) {
    mqsc_job *job = argument;
    mqsc_run *run = &job->run;
    run->session = session;
    if (!(job->is_typed ? run_typed : run_text)(job, error) ||
        !weir_buffer_check(&job->script.command, error)) {
        return EXIT_FAILED;
    }
    if (job->script.continuation) {
        run->line = job->script.command_line;
        weir_error_set(error, WEIR_ERROR_PARSE,
                       "AMQ8405I: the script ends after a %c, so its last command was not run",
                       job->script.continuation);
        mqsc_report_failure(run, error);
    }
    size_t total = run->done + run->unsupported + run->failed;
    printf("%zu command%s: %zu done, %zu not fully supported, %zu failed.\n", total,
           total == 1 ? "" : "s", run->done, run->unsupported, run->failed);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        weir_error_set_errno(error, "cannot write to standard output");
        return EXIT_FAILED;
    }
    return EXIT_DONE;
}

static exit_status run(const invocation *call) {
    static mqsc_job job;
    bool has_file = call->operand_count > 0 && strcmp(call->operands[0], "-") != 0;
    const char *path = has_file ? call->operands[0] : NULL;
    job.run.file = path ? path : "standard input";
    job.is_typed = !path && isatty(STDIN_FILENO);

    weir_error error;
    exit_status status = job.is_typed || mqsc_script_load(path, &job.text, &error)
                             ? with_store(call, NULL, run_script, &job)
                             : fail_with(&error);
    weir_buffer_free(&job.text);
    mqsc_script_free(&job.script);
    bool falls_short = job.run.unsupported > 0 && !given.skip_unsupported;
    if (falls_short && job.run.failed == 0 && status == EXIT_DONE) {
        print_error("the rest was done; --skip-unsupported would count that as success");
    }
    return falls_short || job.run.failed > 0 ? EXIT_FAILED : status;
}

static const struct poptOption options[] = {
    {"skip-unsupported", 0, POPT_ARG_NONE, &given.skip_unsupported, 0,
     "name what Weir lacks, such as channels, but do not fail for it", NULL},
    POPT_TABLEEND,
};

const command mqsc_command = {
    .name = "mqsc",
    .operands = "[FILE]",
    .summary = "Define, alter, delete, clear and display queues with an MQSC script",
    .example = "weir mqsc <<< \"DEFINE QLOCAL(ORDERS.IN) MAXDEPTH(50000) REPLACE\"",
    .most_operands = 1,
    .options = options,
    .run = run,
};
