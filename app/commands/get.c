/* weir get and weir browse: messages from a queue to standard output. */
#include "matching.h"
#include "output.h"
#include "store/client.h"
#include "json/writer.h"

#include <weir/text.h>

enum {
    BATCH_MESSAGES = 1024
};

static struct {
    int all;
    const char *count;
    const char *wait;
    const char **matches;
    int lines;
    int json;
} given;

typedef struct get_job {
    weir_open_options open;
    weir_get_options get;
    int64_t wanted;
    int64_t total;

    weir_session *session;
    weir_buffer text;
    yajl_gen json;
    bool warned_of_line_ends;
    weir_envelope batch[BATCH_MESSAGES];
    size_t ends[BATCH_MESSAGES]; /* where each message's text ends */
} get_job;

static void format(get_job *job, const weir_envelope *envelope) {
    weir_span body = weir_blob_span(envelope->body);
    if (job->json) {
        json_write_envelope(job->json, envelope, &job->text);
        return;
    }
    weir_buffer_append_span(&job->text, body);
    if (!given.lines) {
        return;
    }
    weir_buffer_append_byte(&job->text, '\n');
    if (!job->warned_of_line_ends && body.length > 1 && memchr(body.data, '\n', body.length - 1)) {
        job->warned_of_line_ends = true;
        fputs("weir: warning: a body has more than one line; --json keeps messages apart\n",
              stderr);
    }
}

/* Removes the messages that were written out whole, and returns the others to the queue. */
static bool print_and_remove(get_job *job, size_t count, weir_error *error) {
    for (size_t i = 0; i < count; i++) {
        format(job, &job->batch[i]);
        job->ends[i] = job->text.length;
        weir_envelope_release(&job->batch[i]);
    }
    size_t written = 0;
    bool printed = weir_buffer_check(&job->text, error) &&
                   output_write(weir_buffer_span(&job->text), &written, error);
    weir_buffer_clear(&job->text);

    size_t whole = printed ? count : 0;
    while (whole < count && written > 0 && job->ends[whole] <= written) {
        whole++;
    }
    bool removes = job->get.options & WEIR_MQGMO_SYNCPOINT;
    bool synced = !removes || output_sync(error);
    weir_session_rollback(job->session, synced ? whole : 0, WEIR_BACKOUT_UNCOUNTED);
    if (!weir_session_commit(job->session, WEIR_WHOLE_UNIT, error)) {
        weir_error_prefix(error, "the last %zu printed may still be on the queue", whole);
        return false;
    }
    job->total += (int64_t)count;
    return printed && synced;
}

static bool get_until_done(get_job *job, weir_queue *queue, weir_error *error) {
    size_t count = 1;
    while (count > 0 && job->total < job->wanted) {
        int64_t left = job->wanted - job->total;
        size_t capacity = left < BATCH_MESSAGES ? (size_t)left : BATCH_MESSAGES;
        if (!weir_queue_get(queue, &job->get, job->batch, capacity, &count, error) ||
            (count > 0 && !print_and_remove(job, count, error))) {
            return false;
        }
    }
    return true;
}

static exit_status get_all(weir_session *session, void *argument, weir_error *error) {
    get_job *job = argument;
    job->session = session;
    job->json = given.json ? json_writer_new(&job->text) : NULL;
    weir_queue *queue = weir_queue_open(session, &job->open, error);
    bool ok = queue && weir_buffer_check(&job->text, error) && get_until_done(job, queue, error);
    weir_queue_close(queue);
    if (job->json) {
        yajl_gen_free(job->json);
    }
    weir_buffer_free(&job->text);
    if (ok && job->total == 0) {
        fprintf(stderr, "weir: no message is available on %s (reason %d)\n", job->open.name,
                WEIR_MQRC_NO_MSG_AVAILABLE);
        return EXIT_NO_MESSAGE;
    }
    return ok ? EXIT_DONE : EXIT_FAILED;
}

static exit_status run(const invocation *call, int32_t access, int32_t get_options) {
    static get_job job;
    weir_error error;
    job.wanted = given.all ? INT64_MAX : 1;
    if (given.all && given.count) {
        return fail_usage(call, "give --all or --count, not both");
    }
    if (given.count &&
        (!weir_parse_integer(weir_span_of(given.count), &job.wanted, &error) || job.wanted < 1)) {
        return fail_usage(call, "--count: '%s' is not a number from 1", given.count);
    }
    if (given.wait && !weir_parse_duration(weir_span_of(given.wait), &job.get.wait, &error)) {
        return fail_usage(call, "--wait: %s", error.text);
    }
    if (!matching_apply(given.matches, &job.open, &job.get, &error)) {
        return fail_usage(call, "%s", error.text);
    }
    job.open.name = call->operands[0];
    job.open.options = access;
    job.open.ignore_later_puts = given.all && job.get.wait == 0;
    job.get.options = get_options;
    return with_store(call, false, get_all, &job);
}

static exit_status run_get(const invocation *call) {
    return run(call, WEIR_MQOO_INPUT_SHARED, WEIR_MQGMO_SYNCPOINT);
}

static exit_status run_browse(const invocation *call) {
    return run(call, WEIR_MQOO_BROWSE, WEIR_MQGMO_BROWSE_NEXT);
}

static const struct poptOption options[] = {
    {"all", 0, POPT_ARG_NONE, &given.all, 0, "every message, not only the first", NULL},
    {"count", 0, POPT_ARG_STRING, &given.count, 0, "up to this many messages", "N"},
    {"wait", 0, POPT_ARG_STRING, &given.wait, 0, "wait this long for each, such as 10s",
     "DURATION"},
    {"match", 0, POPT_ARG_ARGV, &given.matches, 0,
     "only those with this MQMD field or Properties.name", "Field=value"},
    {"lines", 0, POPT_ARG_NONE, &given.lines, 0, "end each body with a line end", NULL},
    {"json", 0, POPT_ARG_NONE, &given.json, 0, "print each whole message as a line of JSON", NULL},
    POPT_TABLEEND,
};

const command get_command = {
    .name = "get",
    .operands = "QUEUE",
    .summary = "Print messages, and remove each once it is written out",
    .example = "weir get REPLIES --match CorrelId=C-17 --wait 10s",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = run_get,
};

const command browse_command = {
    .name = "browse",
    .operands = "QUEUE",
    .summary = "Print messages, and leave them on the queue",
    .example = "weir browse " WEIR_DEAD_LETTER_QUEUE " --all --json",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = run_browse,
};
