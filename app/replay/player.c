#include "replay/player.h"

#include "trace/credentials.h"
#include "trace/transcript.h"

#include <stdlib.h>

enum {
    WAITING_STEP = 100,
    LONGEST_WAIT = 60 * 60 * 1000, /* of the sandbox's time, for one message */
};

struct player {
    weir_observer observer;
    weir_observation observation;
    weir_sandbox_options options;
    weir_sandbox *sandbox; /* NULL until it is needed */
    weir_buffer inputs;    /* the weir_context pointers that have asked for a message */

    /* The message that is being played. */
    event_list *recorded;
    bool is_fed;
    bool has_ended;
    transcript replayed;
    const event *last_answer; /* since the last step */
};

static player *player_of(weir_observation *observation) {
    return (player *)((char *)observation - offsetof(player, observation));
}

/* ---- Feeding the input ---- */

static weir_context *input_at(const player *self, size_t index) {
    bool exists = index < self->inputs.length / sizeof(weir_context *);
    return exists ? ((weir_context **)self->inputs.data)[index] : NULL;
}

static bool is_recorded_input(const player *self, const weir_context *input) {
    weir_span arrival = arrival_of(self->recorded);
    return weir_span_is(weir_item_span(arrival, "flow"), weir_context_flow_name(input)) &&
           weir_span_is(weir_item_span(arrival, "node"), weir_context_full_name(input));
}

static bool load(weir_message *message, weir_span items, weir_error *error) {
    weir_span name = weir_item_span(items, "domain");
    const weir_domain *domain = name.length > 0 ? weir_domain_find(name, error) : NULL;
    weir_envelope envelope = {0};
    bool ok =
        (domain || name.length == 0) && weir_items_read_envelope(items, &envelope, error) &&
        weir_message_load(message, &envelope, domain, error) &&
        (domain || weir_field_remove_child(weir_message_root(message), WEIR_SPAN("BLOB"), error)) &&
        weir_message_unpack_local(message, weir_item_span(items, "local"), error);
    weir_envelope_release(&envelope);
    return ok;
}

static weir_intake read_intake(weir_span arrival, const weir_clock *clock) {
    int64_t patience = weir_item_integer(arrival, "patience");
    return (weir_intake){
        .attempt = (int)weir_item_integer(arrival, "attempt"),
        .last_attempt = (int)weir_item_integer(arrival, "lastAttempt"),
        .transactional = weir_item_integer(arrival, "transactional") != 0,
        .terminal = (int)weir_item_integer(arrival, "terminal"),
        .deadline = patience > 0 ? weir_deadline_after(clock, patience) : 0,
    };
}

static bool await_turn(player *self, weir_context *input, weir_error *error) {
    size_t index = 0;
    while (input_at(self, index) && input_at(self, index) != input) {
        index++;
    }
    if (!input_at(self, index)) {
        weir_buffer_append(&self->inputs, &input, sizeof(weir_context *));
    }
    return weir_context_sleep(input, WEIR_FOREVER, error);
}

static bool feed(void *host, weir_context *input, weir_message *message, weir_intake *intake,
                 weir_error *error) {
    player *self = host;
    if (!self->recorded || self->is_fed || !is_recorded_input(self, input)) {
        return await_turn(self, input, error);
    }
    self->is_fed = true;
    weir_span arrival = arrival_of(self->recorded);
    *intake = read_intake(arrival, weir_context_clock(input));
    const event *first = &self->recorded->all[1];
    for (const event *each = first; weir_span_is(each->name, "message"); each++) {
        message = each == first ? message : weir_context_add_message(input, error);
        if (!message || !load(message, each->items, error)) {
            return false;
        }
    }
    return !transcript_read_fault(arrival, error);
}

/* ---- Answering for the world ---- */

static bool needs_response(const char *kind) {
    return strcmp(kind, "http") == 0 || strcmp(kind, "sql") == 0 || strcmp(kind, "get") == 0;
}

/* A question must be the very one that was asked, though another node may now ask it. What is only
 * sent meets the fate of what its node sent before. */
static const event *find_answer(player *self, weir_context *context, const char *kind,
                                weir_span request) {
    event_pattern pattern = {.name = "exchange", .kind = weir_span_of(kind)};
    if (needs_response(kind)) {
        pattern.request = request;
    } else {
        pattern.node = weir_span_of(weir_context_full_name(context));
    }
    const event *last = self->last_answer;
    bool is_retry =
        last && weir_span_is(last->kind, kind) &&
        (exchange_is_retried(kind) || weir_item_integer(last->items, "passing") != 0) &&
        (!pattern.request.data || weir_span_equal(request, weir_item_span(last->items, "request")));
    return is_retry ? last : event_list_take(self->recorded, pattern);
}

static bool answer(void *host, weir_context *context, const weir_exchange *exchange,
                   weir_buffer *response, weir_error *error) {
    player *self = host;
    weir_buffer request = {0};
    copy_without_credentials(exchange->request, &request);
    const event *found = find_answer(self, context, exchange->kind, weir_buffer_span(&request));
    weir_buffer_free(&request);
    self->last_answer = found;
    if (!found) {
        return !needs_response(exchange->kind) ||
               weir_fail(error, ERROR_NOT_RECORDED, "the recording lacks this call");
    }
    weir_buffer_append_span(response, weir_item_span(found->items, "response"));
    return !transcript_read_fault(found->items, error);
}

static void draw(weir_observation *observation, weir_context *context, const char *kind,
                 void *value, size_t size) {
    event_list *recorded = player_of(observation)->recorded;
    event_pattern here = {
        .name = "draw",
        .kind = weir_span_of(kind),
        .node = weir_span_of(weir_context_full_name(context)),
    };
    const event *found = event_list_take(recorded, here);
    weir_span before = found ? weir_item_span(found->items, "value") : WEIR_SPAN("");
    if (before.length == size) {
        memcpy(value, before.data, size);
    }
}

/* ---- Watching ---- */

static void note_step(weir_observation *observation, const weir_step *step) {
    player *self = player_of(observation);
    self->last_answer = NULL;
    transcript_step(&self->replayed, step);
}

static void note_exchange(weir_observation *observation, weir_context *context,
                          const weir_exchange *exchange, weir_span response,
                          const weir_error *fault) {
    transcript_exchange(&player_of(observation)->replayed, context, exchange, response, fault);
}

static void note_end(weir_observation *observation, weir_context *input, weir_ending ending) {
    (void)input;
    player *self = player_of(observation);
    transcript_end(&self->replayed, ending);
    self->has_ended = true;
}

static weir_observation *begin(weir_observer *observer, const weir_arrival *arrival) {
    player *self = (player *)observer;
    transcript_begin(&self->replayed, arrival);
    return &self->observation;
}

/* ---- Playing ---- */

player *player_new(const weir_project *project, weir_fake_clock *clock, weir_error *error) {
    player *self = weir_allocated(malloc(sizeof *self), error);
    if (!self) {
        return NULL;
    }
    *self = (player){
        .observer.begin = begin,
        .observation = {.step = note_step, .end = note_end, .hear = note_exchange, .draw = draw},
    };
    self->options = (weir_sandbox_options){
        .project = project,
        .clock = clock,
        .log = weir_silent_log(),
        .observer = &self->observer,
        .answer = answer,
        .feed = feed,
        .host = self,
        .answers_gets = true,
    };
    return self;
}

static void close_sandbox(player *self) {
    weir_sandbox_close(self->sandbox);
    self->sandbox = NULL;
    weir_buffer_free(&self->inputs);
}

void player_free(player *self) {
    if (self) {
        close_sandbox(self);
        free(self);
    }
}

static bool move_to(player *self, int64_t time, weir_error *error) {
    if (!self->sandbox) {
        weir_fake_clock_set(self->options.clock, time);
        self->sandbox = weir_sandbox_open(&self->options, error);
    }
    int64_t ahead = time - self->options.clock->now;
    return self->sandbox && weir_sandbox_advance(self->sandbox, ahead > 0 ? ahead : 0, error);
}

/* A queue that the message chose, as for its reply, is not among the project's. */
static bool define_recorded_queues(player *self, const event_list *recorded, weir_error *error) {
    weir_session *session = weir_sandbox_session(self->sandbox, NULL, error);
    bool ok = session != NULL;
    for (size_t i = 0; ok && i < recorded->count; i++) {
        weir_span name = weir_item_span(weir_item_span(recorded->all[i].items, "request"), "queue");
        if (name.length > 0) {
            weir_queue_definition definition = weir_session_stand_in(session, "");
            weir_span_copy(name, definition.name, sizeof definition.name);
            ok = weir_session_define(session, &definition, false, error);
        }
    }
    return ok;
}

static bool wake_input(const player *self) {
    bool exists = false;
    for (size_t i = 0; input_at(self, i); i++) {
        if (is_recorded_input(self, input_at(self, i))) {
            weir_context_wake(input_at(self, i));
            exists = true;
        }
    }
    return exists;
}

static bool run_to_end(player *self, weir_error *error) {
    bool ok = weir_sandbox_advance(self->sandbox, 0, error);
    for (int64_t waited = 0; ok && !self->has_ended && waited < LONGEST_WAIT;
         waited += WAITING_STEP) {
        ok = weir_sandbox_advance(self->sandbox, WAITING_STEP, error);
    }
    if (ok && !self->has_ended) {
        close_sandbox(self);
        weir_buffer_free(&self->replayed.items);
        weir_error_set(error, WEIR_ERROR_LIMIT, "it would still be waiting after an hour");
    }
    return ok && weir_buffer_check(&self->replayed.items, error);
}

bool player_play(player *self, event_list *recorded, weir_buffer *replayed, weir_error *error) {
    weir_span arrival = arrival_of(recorded);
    if (!move_to(self, weir_item_integer(arrival, "time"), error) ||
        !define_recorded_queues(self, recorded, error)) {
        return false;
    }
    self->recorded = recorded;
    self->is_fed = false;
    self->has_ended = false;
    self->replayed = (transcript){.limit = SIZE_MAX};
    bool ok = true;
    if (wake_input(self)) {
        ok = run_to_end(self, error);
    } else {
        weir_span node = weir_item_span(arrival, "node");
        weir_span flow = weir_item_span(arrival, "flow");
        weir_error_set(error, WEIR_ERROR_INVALID,
                       "the project has no input '%.*s' in a flow '%.*s'", WEIR_SPAN_ARGS(node),
                       WEIR_SPAN_ARGS(flow));
    }
    if (!ok) {
        close_sandbox(self);
    }
    self->recorded = NULL;
    *replayed = self->replayed.items;
    return ok;
}
