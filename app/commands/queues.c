/* weir queues: each queue with its depth. */
#include "output.h"
#include "store/client.h"
#include "store/data_directory.h"
#include "json/writer.h"

#include <inttypes.h>

static struct { int json; } given;

static void write_json(const weir_queue_status *queues, size_t count, weir_buffer *text) {
    yajl_gen json = json_writer_new(text);
    if (!json) {
        return;
    }
    for (const weir_queue_status *queue = queues; queue < queues + count; queue++) {
        const weir_queue_definition *definition = &queue->definition;
        yajl_gen_map_open(json);
        json_text_member(json, "name", definition->name);
        json_integer_member(json, "depth", queue->depth);
        json_integer_member(json, "inFlight", queue->held);
        json_integer_member(json, "readers", queue->readers);
        json_integer_member(json, "writers", queue->writers);
        json_integer_member(json, "maxDepth", definition->max_depth);
        json_integer_member(json, "maxMessageLength", definition->max_message_length);
        json_integer_member(json, "backoutThreshold", definition->backout_threshold);
        json_text_member(json, "backoutQueue", definition->backout_queue);
        json_integer_member(json, "defaultPriority", definition->default_priority);
        json_key(json, "persistent");
        yajl_gen_bool(json, definition->default_persistence == WEIR_MQPER_PERSISTENT);
        yajl_gen_map_close(json);
        json_end_line(json);
    }
    yajl_gen_free(json);
}

static void write_table(const weir_queue_status *queues, size_t count, weir_buffer *text) {
    int width = 0;
    for (size_t i = 0; i < count; i++) {
        int length = (int)strlen(queues[i].definition.name);
        width = length > width ? length : width;
    }
    weir_buffer_format(text, "%-*s %9s %10s %10s %8s\n", width, "QUEUE", "DEPTH", "IN-FLIGHT",
                       "MAX-DEPTH", "READERS");
    for (const weir_queue_status *queue = queues; queue < queues + count; queue++) {
        weir_buffer_format(text, "%-*s %9" PRId64 " %10" PRId64 " %10" PRId64 " %8" PRId64 "\n",
                           width, queue->definition.name, queue->depth, queue->held,
                           queue->definition.max_depth, queue->readers);
    }
}

static exit_status list(weir_session *session, void *argument, weir_error *error) {
    (void)argument;
    weir_buffer found = {0};
    weir_buffer text = {0};
    bool ok = weir_session_inquire(session, NULL, &found, error);
    if (ok) {
        const weir_queue_status *queues = (const weir_queue_status *)found.data;
        (given.json ? write_json : write_table)(queues, found.length / sizeof *queues, &text);
        ok = output_finish(&text, error);
    }
    weir_buffer_free(&found);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

static exit_status run(const invocation *call) {
    if (!data_directory_has_store(call->data)) {
        fprintf(stderr, "weir: there is no store in %s yet, and so no queues\n", call->data);
        return EXIT_DONE;
    }
    return with_store(call, true, list, NULL);
}

static const struct poptOption options[] = {
    {"json", 0, POPT_ARG_NONE, &given.json, 0, "print a line of JSON for each queue", NULL},
    POPT_TABLEEND,
};

const command queues_command = {
    .name = "queues",
    .operands = "",
    .summary = "List the queues and their depths",
    .example = "weir queues --data /var/lib/weir",
    .options = options,
    .run = run,
};
