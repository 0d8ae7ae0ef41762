/* weir requeue: dead letters back to where they came from, each move in one commit. */
#include "matching.h"
#include "store/client.h"

enum {
    BATCH_MESSAGES = 256,
    MOST_MATCHES = 32,
};

static struct {
    int all;
    const char **matches;
    const char *to;
    int dry_run;
} given;

typedef struct destination {
    char name[WEIR_QUEUE_NAME_LENGTH + 1];
    weir_queue *queue;
    size_t moved;
    size_t uncommitted;
} destination;

typedef struct requeue_job {
    weir_open_options open;
    weir_get_options get;
    const char *conditions[MOST_MATCHES + 1];
    weir_session *session;
    weir_buffer destinations;
    weir_envelope batch[BATCH_MESSAGES];
} requeue_job;

static destination *destination_at(const requeue_job *job, size_t index) {
    size_t count = job->destinations.length / sizeof(destination);
    return index < count ? (destination *)job->destinations.data + index : NULL;
}

static weir_span target_of(const weir_envelope *letter) {
    if (given.to) {
        return weir_span_of(given.to);
    }
    weir_value source = weir_properties_find(weir_blob_span(letter->properties),
                                             WEIR_SPAN(WEIR_LETTER_SOURCE_QUEUE));
    return source.kind == WEIR_VALUE_TEXT ? source.span : WEIR_SPAN("");
}

static destination *find_destination(requeue_job *job, weir_span name, weir_error *error) {
    size_t index = 0;
    for (destination *known; (known = destination_at(job, index)); index++) {
        if (weir_span_is(name, known->name)) {
            return known;
        }
    }
    destination added = {0};
    weir_span_copy(name, added.name, sizeof added.name);
    weir_open_options options = {.name = added.name, .options = WEIR_MQOO_OUTPUT};
    if (!weir_queue_name_check(name, error) ||
        !(added.queue = weir_queue_open(job->session, &options, error))) {
        return NULL;
    }
    weir_buffer_append(&job->destinations, &added, sizeof added);
    if (!weir_buffer_check(&job->destinations, error)) {
        weir_queue_close(added.queue);
    }
    return destination_at(job, index);
}

static bool strip_cause(weir_envelope *letter, weir_error *error) {
    static const char *const names[] = {
        WEIR_LETTER_FLOW,
        WEIR_LETTER_NODE,
        WEIR_LETTER_CAUSE,
        WEIR_LETTER_SOURCE_QUEUE,
    };
    bool ok = true;
    for (size_t i = 0; ok && i < WEIR_COUNT(names); i++) {
        ok = weir_envelope_set_property(letter, weir_span_of(names[i]), (weir_value){0}, error);
    }
    return ok;
}

/* Puts the letters from `first` on that go to one queue, and says where the next begin. */
static bool put_run(requeue_job *job, size_t *first, size_t count, weir_error *error) {
    weir_envelope *letters = job->batch;
    destination *target = find_destination(job, target_of(&letters[*first]), error);
    if (!target) {
        return false;
    }
    size_t start = *first;
    while (*first < count && weir_span_is(target_of(&letters[*first]), target->name)) {
        if (!strip_cause(&letters[(*first)++], error)) {
            return false;
        }
    }
    weir_put_options options = {.options = WEIR_MQPMO_SYNCPOINT};
    size_t done = 0;
    target->uncommitted += *first - start;
    return given.dry_run ||
           weir_queue_put(target->queue, &options, letters + start, *first - start, &done, error);
}

static bool move_batch(requeue_job *job, size_t count, weir_error *error) {
    bool ok = true;
    for (size_t first = 0; ok && first < count;) {
        ok = put_run(job, &first, count, error);
    }
    ok = ok && weir_session_commit(job->session, WEIR_WHOLE_UNIT, error);
    weir_session_rollback(job->session, WEIR_WHOLE_UNIT, WEIR_BACKOUT_UNCOUNTED);
    for (size_t i = 0; i < count; i++) {
        weir_envelope_release(&job->batch[i]);
    }
    destination *each = NULL;
    for (size_t i = 0; (each = destination_at(job, i)); i++) {
        each->moved += ok ? each->uncommitted : 0;
        each->uncommitted = 0;
    }
    return ok;
}

/* After a refusal it goes on one at a time, to move all that comes before the one refused. */
static bool move_all(requeue_job *job, weir_error *error) {
    weir_queue *source = weir_queue_open(job->session, &job->open, error);
    size_t capacity = BATCH_MESSAGES;
    size_t count = 1;
    bool ok = source != NULL;
    while (ok && count > 0) {
        ok = weir_queue_get(source, &job->get, job->batch, capacity, &count, error);
        if (ok && !move_batch(job, count, error)) {
            ok = count > 1 && !given.dry_run && error->reason != WEIR_MQRC_CONNECTION_BROKEN;
            capacity = 1;
        }
    }
    weir_queue_close(source);
    return ok;
}

/* Fails if a message that the user asked for has no source to go back to. */
static bool check_none_left_out(requeue_job *job, weir_error *error) {
    weir_open_options open = job->open;
    weir_get_options get = job->get;
    open.condition_count--;
    open.options = WEIR_MQOO_BROWSE;
    get.options = WEIR_MQGMO_BROWSE_NEXT;
    weir_queue *source = weir_queue_open(job->session, &open, error);
    size_t left_out = 0;
    size_t count = 1;
    bool ok = source != NULL;
    while (ok && count > 0) {
        ok = weir_queue_get(source, &get, job->batch, BATCH_MESSAGES, &count, error);
        for (size_t i = 0; i < count; i++) {
            left_out += target_of(&job->batch[i]).length == 0;
            weir_envelope_release(&job->batch[i]);
        }
    }
    weir_queue_close(source);
    return ok && (left_out == 0 || weir_fail(error, WEIR_ERROR_INVALID,
                                             "left %zu on %s with no " WEIR_LETTER_SOURCE_QUEUE
                                             " property; name a queue for them with --to",
                                             left_out, open.name));
}

static size_t report_and_close(requeue_job *job) {
    size_t total = 0;
    destination *each = NULL;
    for (size_t i = 0; (each = destination_at(job, i)); i++) {
        if (each->moved > 0) {
            printf("%s %zu message%s to %s\n", given.dry_run ? "would requeue" : "requeued",
                   each->moved, each->moved == 1 ? "" : "s", each->name);
        }
        total += each->moved;
        weir_queue_close(each->queue);
    }
    weir_buffer_free(&job->destinations);
    return total;
}

static exit_status requeue(weir_session *session, void *argument, weir_error *error) {
    requeue_job *job = argument;
    job->session = session;
    bool ok = move_all(job, error) && (given.to || check_none_left_out(job, error));
    if (report_and_close(job) == 0 && ok) {
        fprintf(stderr, "weir: there is no message to requeue on %s\n", job->open.name);
        return EXIT_NO_MESSAGE;
    }
    return ok ? EXIT_DONE : EXIT_FAILED;
}

static exit_status run(const invocation *call) {
    static requeue_job job;
    weir_error error;
    if (!given.all == !given.matches) {
        return fail_usage(call, "give either --all or --match");
    }
    if (!matching_apply(given.matches, &job.open, &job.get, &error)) {
        return fail_usage(call, "%s", error.text);
    }
    if (job.open.condition_count > MOST_MATCHES) {
        return fail_usage(call, "--match can be given %d times", MOST_MATCHES);
    }
    for (size_t i = 0; i < job.open.condition_count; i++) {
        job.conditions[i] = job.open.conditions[i];
    }
    if (!given.to) {
        job.conditions[job.open.condition_count++] = "Properties." WEIR_LETTER_SOURCE_QUEUE;
    }
    job.open.conditions = job.conditions;
    job.open.name = call->operands[0];
    job.open.options = given.dry_run ? WEIR_MQOO_BROWSE : WEIR_MQOO_INPUT_SHARED;
    job.open.ignore_later_puts = true; /* a message that fails again must not go round for ever */
    job.get.options = given.dry_run ? WEIR_MQGMO_BROWSE_NEXT : WEIR_MQGMO_SYNCPOINT;
    return with_store(call, job.open.name, requeue, &job);
}

static const struct poptOption options[] = {
    {"all", 0, POPT_ARG_NONE, &given.all, 0, "every message on the queue", NULL},
    {"match", 0, POPT_ARG_ARGV, &given.matches, 0,
     "only those with this MQMD field or Properties.name", "Field=value"},
    {"to", 0, POPT_ARG_STRING, &given.to, 0, "move them here, not to their source", "QUEUE"},
    {"dry-run", 0, POPT_ARG_NONE, &given.dry_run, 0, "say what would move, and move nothing", NULL},
    POPT_TABLEEND,
};

const command requeue_command = {
    .name = "requeue",
    .operands = "QUEUE",
    .summary = "Return dead letters to their source, with a fresh count of attempts",
    .example = "weir requeue " WEIR_DEAD_LETTER_QUEUE " --match Properties.weir.flow=enrich",
    .fewest_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = run,
};
