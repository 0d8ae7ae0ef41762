/* weir put: messages from files or standard input onto a queue. */
#include "message_source.h"
#include "store/client.h"
#include "json/read_envelope.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>
#include <weir/host/field_setting.h>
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
} given;

/* Messages are put in batches, and a batch goes as soon as the input pauses. */
typedef struct put_job {
    const char *queue_name;
    const char *const *files;
    int file_count;
    weir_field_setting *settings;
    size_t setting_count;

    weir_session *session;
    weir_queue *queue;
    weir_envelope batch[BATCH_MESSAGES];
    size_t batch_count;
    size_t batch_bytes;
    size_t total;
} put_job;

/* What was accepted before a refusal is committed, so that the count in the error is exact. */
static bool flush(put_job *job, weir_error *error) {
    weir_put_options options = {.options = WEIR_MQPMO_SYNCPOINT};
    size_t done = 0;
    bool accepted =
        weir_queue_put(job->queue, &options, job->batch, job->batch_count, &done, error);
    size_t uncommitted = weir_session_savepoint(job->session);
    bool committed = weir_session_commit(job->session, WEIR_WHOLE_UNIT, error);
    job->total += committed ? uncommitted : 0;
    while (job->batch_count > 0) {
        weir_envelope_release(&job->batch[--job->batch_count]);
    }
    job->batch_bytes = 0;
    return accepted && committed;
}

static bool make_envelope(const put_job *job, weir_span text, weir_envelope *envelope,
                          weir_error *error) {
    bool has_format = false;
    bool ok = given.json ? json_read_envelope(text, envelope, &has_format, error)
                         : (envelope->body = weir_blob_copy(text, error)) != NULL;
    if (ok && !has_format && weir_is_utf8(weir_blob_span(envelope->body))) {
        weir_span_copy(WEIR_SPAN(WEIR_MQFMT_STRING), envelope->descriptor.format,
                       sizeof envelope->descriptor.format);
    }
    for (size_t i = 0; ok && i < job->setting_count; i++) {
        ok = weir_field_setting_apply(&job->settings[i], envelope, error);
    }
    return ok;
}

static bool add(put_job *job, const message_source *source, weir_span text, weir_error *error) {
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
    return (job->batch_count < BATCH_MESSAGES && job->batch_bytes < BATCH_BYTES) ||
           flush(job, error);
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

static bool open_queue(put_job *job, weir_error *error) {
    weir_queue_definition definition = weir_default_queue;
    weir_span name = weir_span_of(job->queue_name);
    weir_span_copy(name, definition.name, sizeof definition.name);
    weir_open_options options = {.name = job->queue_name, .options = WEIR_MQOO_OUTPUT};
    return weir_queue_name_check(name, error) &&
           (!given.create || weir_session_define(job->session, &definition, false, error)) &&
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
    if (!ok && job->total > 0) {
        weir_error_prefix(error, "stopped after putting %zu message%s", job->total,
                          job->total == 1 ? "" : "s");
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
    }
    for (int i = 0; i < job->file_count; i++) {
        if (strcmp(job->files[i], "-") != 0 && access(job->files[i], R_OK) != 0) {
            weir_error_set_errno(&error, "cannot read %s", job->files[i]);
            return fail_with(&error);
        }
    }
    return with_store(call, given.create, put_all, job);
}

static exit_status run(const invocation *call) {
    static const char *const standard_input[] = {"-"};
    static put_job job;
    bool has_files = call->operand_count > 1;
    job.queue_name = call->operands[0];
    job.files = has_files ? call->operands + 1 : standard_input;
    job.file_count = has_files ? call->operand_count - 1 : 1;
    job.setting_count = count_strings(given.settings);

    weir_error error;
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
    POPT_TABLEEND,
};

const command put_command = {
    .name = "put",
    .operands = "QUEUE [FILE...]",
    .summary = "Put a message for each file, or from standard input",
    .example = "weir put ORDERS.IN order.xml --set CorrelId=C-17 --set Expiry=10s",
    .fewest_operands = 1,
    .most_operands = INT_MAX,
    .options = options,
    .run = run,
};
