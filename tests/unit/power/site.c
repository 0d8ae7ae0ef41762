#include "site.h"

#include "support/test.h"

#include <stdlib.h>
#include <weir/host/builtin_nodes.h>
#include <weir/host/lua.h>
#include <weir/host/project.h>

static weir_registry registry;
static weir_language *language;
static weir_variables *variables;
static weir_project *project;

/* ---- Witness: a node with an effect outside the queues ---- */

static sightings *world;
static int running_version;

typedef struct sighting {
    weir_effect effect;
    int number;
} sighting;

static bool show(weir_effect *effect, weir_error *error) {
    (void)error;
    int number = ((const sighting *)effect)->number;
    world->is_out_of_order |= number != world->count && number != world->count - 1;
    world->count = number + 1;
    world->version = running_version;
    return true;
}

static void end_sighting(weir_effect *effect, bool kept) {
    (void)effect;
    (void)kept;
}

static bool witness(weir_context *context, const void *config, weir_message *message,
                    weir_error *error) {
    (void)config;
    weir_envelope envelope = {0};
    if (!weir_message_save(message, &envelope, error)) {
        return false;
    }
    sighting *next = weir_context_state(context);
    *next = (sighting){.effect = {.commit = show, .end = end_sighting}};
    memcpy(&next->number, weir_blob_span(envelope.body).data, sizeof next->number);
    weir_envelope_release(&envelope);
    return weir_context_add_effect(context, &next->effect, error) &&
           weir_propagate(context, 0, message, error);
}

static const weir_node_type witness_type = {
    .abi = WEIR_NODE_ABI,
    .name = "Witness",
    .help = "Shows the test each message's number.",
    .terminals = (const weir_terminal[]){{.name = "out", .help = "The message."}, {0}},
    .state_size = sizeof(sighting),
    .process = witness,
};

/* ---- The project ---- */

void flows_load(void) {
    for (const weir_node_type *const *type = weir_builtin_nodes(); *type; type++) {
        assert_ok(weir_registry_add(&registry, *type, &error));
    }
    assert_ok(weir_registry_add(&registry, &witness_type, &error));
    variables = weir_variables_load(NULL, &error);
    language = weir_lua_new(&(weir_lua_options){.directory = FLOWS_PATH}, &error);
    assert_ok(variables && language);
    weir_project_options options = {
        .path = FLOWS_PATH, .registry = &registry, .variables = variables, .language = language};
    project = weir_project_load(&options, &error);
    assert_ok(project != NULL);
    ck_assert_msg(project->error_count == 0, "%s", project->problems[0].text);
    ck_assert_int_eq(project->flow_count, FLOW_COUNT);
}

void flows_unload(void) {
    weir_project_free(project);
    language->free(language);
    weir_variables_free(variables);
    weir_registry_free(&registry);
}

/* ---- A life ---- */

static void raise_signal(weir_waiter *waiter) {
    site_signal *self = (site_signal *)waiter;
    self->is_raised = true;
    sem_post(self->changed);
}

bool site_define_queues(const site *self, weir_error *error) {
    static const weir_span own[] = {{"LEDGER", 6}, {"HELD", 4}};
    for (size_t i = 0; i < WEIR_COUNT(own); i++) {
        weir_queue_definition definition = weir_default_queue;
        weir_span_copy(own[i], definition.name, sizeof definition.name);
        if (!weir_session_define(self->session, &definition, false, error)) {
            return false;
        }
    }
    return weir_project_define_queues(project, self->session, error);
}

bool site_open(site *self, weir_error *error) {
    site_signal signal = {.waiter.wake = raise_signal, .changed = &self->changed};
    *self = (site){.on_rest = signal, .on_failure = signal, .on_message = signal};
    sem_init(&self->changed, 0, 0);
    weir_embedded_options store = {
        .path = STORE_PATH,
        .clock = weir_system_clock(),
        .log = weir_silent_log(),
        .on_failure = &self->on_failure.waiter,
    };
    self->queues = weir_embedded_open(&store, error);
    if (!self->queues) {
        return false;
    }
    weir_engine_options engine = {
        .queues = self->queues,
        .clock = weir_system_clock(),
        .log = weir_silent_log(),
        .on_rest = &self->on_rest.waiter,
    };
    self->engine = weir_engine_new(&engine, error);
    self->session = self->queues->connect(self->queues, &self->on_message.waiter, error);
    return self->engine && self->session;
}

bool site_start_flows(site *self, int version, sightings *seen, weir_error *error) {
    site_stop_flows(self);
    world = seen;
    running_version = version;
    for (size_t i = 0; i < FLOW_COUNT; i++) {
        self->runners[i] = weir_runner_new(self->engine, project->flows[i], error);
        if (!self->runners[i] || !weir_runner_start(self->runners[i], error)) {
            return false;
        }
    }
    return true;
}

void site_stop_flows(site *self) {
    size_t count = 0;
    while (count < FLOW_COUNT && self->runners[count]) {
        count++;
    }
    weir_runners_stop(self->runners, count);
    for (size_t i = 0; i < count; i++) {
        weir_runner_free(self->runners[i]);
        self->runners[i] = NULL;
    }
}

bool site_await_rest(site *self, weir_error *error) {
    while (weir_embedded_check(self->queues, error)) {
        weir_engine_state state = weir_engine_inspect(self->engine, error);
        if (state != WEIR_ENGINE_BUSY) {
            return state == WEIR_ENGINE_IDLE;
        }
        sem_wait(&self->changed);
    }
    return false;
}

bool site_close(site *self, weir_error *error) {
    site_stop_flows(self);
    weir_engine_free(self->engine);
    weir_session_disconnect(self->session);
    bool ok = self->queues && weir_embedded_close(self->queues, error);
    sem_destroy(&self->changed);
    return ok;
}

bool site_browse(const site *self, const char *queue, weir_buffer *envelopes, weir_error *error) {
    weir_open_options open = {.name = queue, .options = WEIR_MQOO_BROWSE};
    weir_get_options next = {.options = WEIR_MQGMO_BROWSE_NEXT};
    weir_queue *opened = weir_queue_open(self->session, &open, error);
    bool ok = opened != NULL;
    for (size_t count = 1; ok && count > 0;) {
        weir_envelope envelope;
        ok = weir_queue_get(opened, &next, &envelope, 1, &count, error);
        weir_buffer_append(envelopes, &envelope, ok ? count * sizeof envelope : 0);
    }
    weir_queue_close(opened);
    return ok;
}
