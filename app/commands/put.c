/* weir put: messages from files or standard input onto a queue. */
#include "adapter_option.h"
#include "connection_option.h"
#include "message_source.h"
#include "json/read_envelope.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#include <weir/text.h>

enum {
    BATCH_MESSAGES = 1024,
    BATCH_BYTES = 4 * 1024 * 1024,
    LONGEST_JSON_LINE = 7 * WEIR_MAX_BODY_SIZE, /* a byte may take six as an escape */
};

static struct {
    int lines;
    int json;
    int create;
    const char **settings;
    const char *command;
} given;

/* Messages are put in batches, and a batch goes as soon as the input pauses. */
typedef struct put_job {
    weir_adapter_command adapter;
    const char *queue_name;
    const char *const *files;
    int file_count;
    weir_field_setting *settings;
    size_t setting_count;
    weir_put_options options;

    weir_session *session;
    weir_queue *queue;
    weir_envelope batch[BATCH_MESSAGES];
    size_t batch_count;
    size_t batch_bytes;
    size_t total;
    error_queue_tally set_aside;
} put_job;

/* Whether the destination refused the message, and the unit of work goes on. */
static bool is_refusal(const weir_error *error) {
    return error->reason != 0 && error->reason != WEIR_MQRC_CONNECTION_BROKEN &&
           error->reason != WEIR_MQRC_Q_MGR_STOPPING && error->reason != WEIR_MQRC_BACKED_OUT;
}

/* A broker may refuse a put only at the commit, so with -EQN each is sent by itself. */
static bool sends_singly(const put_job *job) {
    return connection_is_given() && job->adapter.error_queue[0] != '\0';
}

/* After a refusal it goes on one at a time, as the rest of a batch is often refused too. */
static bool put_batch(put_job *job, size_t *accepted, weir_error *error) {
    for (size_t next = 0; next < job->batch_count;) {
        size_t count = next == 0 && !sends_singly(job) ? job->batch_count : 1;
        size_t done = 0;
        bool ok = weir_queue_put(job->queue, &job->options, job->batch + next, count, &done, error);
        *accepted += done;
        next += done;
        if (!ok && !(job->adapter.error_queue[0] != '\0' && is_refusal(error) &&
                     error_queue_take(&job->set_aside, &job->adapter, job->queue, &job->batch[next],
                                      error))) {
            return false;
        }
        next += !ok;
    }
    return true;
}

/* What was accepted before a refusal is committed, so that the count in the error is exact. */
static bool flush(put_job *job, weir_error *error) {
    size_t done = 0;
    bool accepted = put_batch(job, &done, error);
    bool committed = weir_session_commit(job->session, WEIR_WHOLE_UNIT, error);
    weir_session_rollback(job->session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_UNCOUNTED);
    job->total += committed || sends_singly(job) ? done : 0;
    error_queue_settle(&job->set_aside, committed);
    while (job->batch_count > 0) {
        weir_envelope_release(&job->batch[--job->batch_count]);
    }
    job->batch_bytes = 0;
    return accepted && committed;
}

static bool make_envelope(put_job *job, weir_span text, weir_envelope *envelope,
                          weir_error *error) {
    given_fields fields = {.format = job->adapter.has_format};
    bool ok = given.json ? json_read_envelope(text, envelope, &fields, error)
                         : (envelope->body = weir_blob_copy(text, error)) != NULL;
    for (size_t i = 0; ok && i < job->setting_count; i++) {
        ok = weir_field_setting_apply(&job->settings[i], envelope, error);
        if (job->settings[i].field) {
            note_given_field(&fields, job->settings[i].field);
        }
    }
    weir_adapter_prepare(&job->adapter, &envelope->descriptor, &job->options);
    infer_fields(envelope, fields);
    return ok;
}

static bool add(put_job *job, message_source *source, weir_span text, weir_error *error) {
    if (given.json && weir_span_trim(text).length == 0) {
        return true;
    }
    weir_envelope *envelope = &job->batch[job->batch_count];
    *envelope = (weir_envelope){.descriptor = weir_default_descriptor};
    if (!make_envelope(job, text, envelope, error)) {
        weir_envelope_release(envelope);
        weir_error_prefix(error, "%s, line %d", source->name, source->line);
        return false;
    }
    job->batch_count++;
    job->batch_bytes += text.length;
    if (job->batch_count < BATCH_MESSAGES && job->batch_bytes < BATCH_BYTES) {
        return true;
    }
    source_drop_text(source);
    return flush(job, error);
}

static bool put_file(put_job *job, const char *path, weir_error *error) {
    message_source source;
    size_t limit = given.json ? LONGEST_JSON_LINE : WEIR_MAX_BODY_SIZE + 1;
    if (!source_open(&source, path, given.lines || given.json, limit, error)) {
        return false;
    }
    source_result result = SOURCE_TEXT;
    bool ok = true;
    while (ok && result != SOURCE_END) {
        weir_span text;
        result = source_next(&source, job->batch_count == 0, &text, error);
        ok = result == SOURCE_TEXT         ? add(job, &source, text, error)
             : result == SOURCE_WOULD_WAIT ? flush(job, error)
                                           : result == SOURCE_END;
    }
    source_close(&source);
    return ok;
}

static bool create_if_asked(weir_session *session, const char *name, weir_error *error) {
    weir_queue_definition definition = weir_default_queue;
    weir_span_copy(weir_span_of(name), definition.name, sizeof definition.name);
    return !given.create || name[0] == '\0' ||
           weir_session_define(session, &definition, false, error);
}

static bool open_queue(put_job *job, weir_error *error) {
    weir_open_options options = {.name = job->queue_name,
                                 .queue_manager = job->adapter.cluster.queue_manager,
                                 .options = WEIR_MQOO_OUTPUT};
    return weir_queue_name_check(weir_span_of(job->queue_name), error) &&
           weir_adapter_check_manager(job->adapter.queue_manager, job->session, error) &&
           (job->adapter.cluster.given || create_if_asked(job->session, job->queue_name, error)) &&
           create_if_asked(job->session, job->adapter.error_queue, error) &&
           adapter_option_check_error_queue(&job->adapter, job->session, error) &&
           (job->queue = weir_queue_open(job->session, &options, error));
}

static exit_status put_all(weir_session *session, void *argument, weir_error *error) {
    put_job *job = argument;
    job->session = session;
    if (!open_queue(job, error)) {
        return EXIT_FAILED;
    }
    bool ok = true;
    for (int i = 0; ok && i < job->file_count; i++) {
        ok = put_file(job, job->files[i], error);
    }
    ok = flush(job, error) && ok;
    weir_queue_close(job->queue);
    bool finished = ok;
    ok = error_queue_conclude(&job->set_aside, ok, error);
    if (!ok && job->total > 0) {
        weir_error_prefix(error, "%s %zu message%s", finished ? "put" : "stopped after putting",
                          job->total, job->total == 1 ? "" : "s");
    }
    return ok ? EXIT_DONE : EXIT_FAILED;
}

static exit_status check_and_put(const invocation *call, put_job *job) {
    weir_error error;
    for (size_t i = 0; i < job->setting_count; i++) {
        if (!weir_field_setting_parse(given.settings[i], &job->settings[i], &error)) {
            /* A value that the queue manager would refuse is a failed put, with its reason code. */
            return error.reason != 0 ? fail_with(&error)
                                     : fail_usage(call, "--set: %s", error.text);
        }
        if (!job->settings[i].has_value) {
            return fail_usage(call, "--set: '%s' needs =value", given.settings[i]);
        }
        if (!adapter_option_check_field(&job->adapter, "--set", &job->settings[i], &error)) {
            return fail_usage(call, "%s", error.text);
        }
    }
    for (int i = 0; i < job->file_count; i++) {
        if (strcmp(job->files[i], "-") != 0 && access(job->files[i], R_OK) != 0) {
            weir_error_set_errno(&error, "cannot read %s", job->files[i]);
            return fail_with(&error);
        }
    }
    return with_queues(call, &job->adapter, given.create ? NULL : job->queue_name, put_all, job);
}

static exit_status run(const invocation *call) {
    static const char *const standard_input[] = {"-"};
    static put_job job = {.options.options = WEIR_MQPMO_SYNCPOINT};
    weir_error error;
    if (!adapter_option_parse(given.command, WEIR_ADAPTER_TARGET, &job.adapter, &error)) {
        return fail_usage(call, "%s", error.text);
    }
    int first_file = job.adapter.queue[0] != '\0' ? 0 : 1;
    if (call->operand_count < first_file) {
        return fail_usage(call, "put needs QUEUE, or --command with -QN");
    }
    if (sends_singly(&job)) {
        job.options.options = WEIR_MQPMO_NO_SYNCPOINT;
    }
    bool has_files = call->operand_count > first_file;
    job.queue_name = first_file == 0 ? job.adapter.queue : call->operands[0];
    job.files = has_files ? call->operands + first_file : standard_input;
    job.file_count = has_files ? call->operand_count - first_file : 1;
    job.setting_count = count_strings(given.settings);
    job.settings = weir_allocated(calloc(job.setting_count + 1, sizeof *job.settings), &error);
    exit_status status = job.settings ? check_and_put(call, &job) : fail_with(&error);
    free(job.settings);
    return status;
}

static const struct poptOption options[] = {
    {"lines", 0, POPT_ARG_NONE, &given.lines, 0, "put a message for each line", NULL},
    {"json", 0, POPT_ARG_NONE, &given.json, 0, "read lines as 'weir get --json' prints them", NULL},
    {"set", 0, POPT_ARG_ARGV, &given.settings, 0, "set an MQMD field or Properties.name",
     "Field=value"},
    {"create", 0, POPT_ARG_NONE, &given.create, 0, "create the queue if there is none", NULL},
    {"command", 0, POPT_ARG_STRING, &given.command, 0,
     "adapter commands, whose -QN takes the place of QUEUE", "'-QN q ...'"},
    {NULL, 0, POPT_ARG_INCLUDE_TABLE, connection_options, 0, NULL, NULL},
    POPT_TABLEEND,
};

const command put_command = {
    .name = "put",
    .operands = "QUEUE [FILE...]",
    .summary = "Put a message for each file, or from standard input",
    .example = "weir put ORDERS.IN order.xml --set CorrelId=C-17 --set Expiry=10s",
    .most_operands = INT_MAX,
    .options = options,
    .run = run,
};
