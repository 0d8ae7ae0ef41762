/* Testing one node alone, from Check or any other framework. Link with pkg-config's weir-harness
 * or CMake's weir::harness.
 *
 * The node runs on the real engine, with Lua, and with queues and state in a temporary store. Each
 * of its terminals, `failure` too, leads to a recorder. A harness belongs to one thread. */
#ifndef WEIR_HARNESS_H
#define WEIR_HARNESS_H

#include <weir/node.h>

/* Where messages for the node are put. Put there through the session to set MQMD or Properties. */
#define WEIR_HARNESS_QUEUE "WEIR.HARNESS"

typedef struct weir_harness weir_harness;

typedef struct weir_harness_options {
    const weir_node_type *type;
    const char *domain;       /* of the messages sent; BLOB if NULL */
    const char *settings[32]; /* the node's attributes, each as "name=value" */
} weir_harness_options;

/* A message that reached a terminal. */
typedef struct weir_harness_output {
    const char *terminal;
    const char *body; /* terminated; the envelope has its length */
    weir_envelope envelope;
} weir_harness_output;

/* What the node did. No text is NULL. It lasts until the harness gives the next. */
typedef struct weir_harness_result {
    const char *terminals; /* all that were reached, in order, with spaces between */
    const char *body;      /* of the first output */
    weir_error error;      /* that went to `failure`, or that held the node up; else all zeros */
    const weir_harness_output *outputs;
    size_t output_count;
} weir_harness_result;

/* Fails, as a flow would at load, for a faulty descriptor or setting. */
WEIR_API weir_harness *weir_harness_new(const weir_harness_options *options, weir_error *error);
WEIR_API void weir_harness_free(weir_harness *harness);

/* Sends the node a message, and returns when it has come to rest. */
WEIR_API const weir_harness_result *weir_harness_send(weir_harness *harness, const char *body);

/* For inputs and timers: lets that many milliseconds pass, waits for the node to come to rest, and
 * gives all that it has done since the last result. */
WEIR_API const weir_harness_result *weir_harness_wait(weir_harness *harness, int64_t duration);

/* For a node that uses queues. Those that its settings name exist. A get gives the body, which
 * lasts until the next get, or NULL with an error if there is no message. */
WEIR_API bool weir_harness_put(weir_harness *harness, const char *queue, const char *body,
                               weir_error *error);
WEIR_API const char *weir_harness_get(weir_harness *harness, const char *queue, weir_error *error);

/* The test's own session, for anything else in <weir/queue.h>. */
WEIR_API weir_session *weir_harness_session(const weir_harness *harness);

#endif
