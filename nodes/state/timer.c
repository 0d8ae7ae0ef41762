/* Timer: starts a flow at regular times. Its schedule is state, so a restart does not reset it. */
#include "builtin.h"
#include "state/limit.h"
#include "state/local.h"

#include <inttypes.h>
#include <stdio.h>
#include <weir/text.h>
#include <weir/traits.h>

typedef struct timer_config {
    int64_t every;
} timer_config;

/* Kept as three numerals with spaces between. */
typedef struct schedule {
    int64_t every;
    int64_t due;  /* wall time */
    int64_t tick; /* the number of the next, from 1 */
} schedule;

/* While it runs, a timer goes by the monotonic clock, so steps of the wall clock move no tick. */
typedef struct timer_state {
    bool has_started;
    int64_t origin; /* monotonic. Ticks are due at whole intervals from it */
} timer_state;

static bool configure(weir_setup *setup, void *settings, weir_error *error) {
    const timer_config *config = settings;
    weir_setup_traits(setup, WEIR_OPENS_UNIT);
    weir_setup_disposable_state(setup);
    return check_lifetime("every", config->every, error) &&
           weir_setup_state(setup, weir_default_queue.max_depth, error);
}

static schedule read_schedule(const weir_state *state) {
    schedule plan = {0};
    int64_t *numbers[] = {&plan.every, &plan.due, &plan.tick};
    weir_span rest = state->value;
    for (size_t i = 0; i < WEIR_COUNT(numbers); i++) {
        weir_span numeral;
        weir_error absent;
        weir_span_split(rest, ' ', &numeral, &rest);
        weir_parse_integer(numeral, numbers[i], &absent);
    }
    return plan;
}

static bool plan_tick(weir_state *state, schedule plan, int64_t delay, weir_error *error) {
    char text[3 * sizeof "-9223372036854775808"];
    snprintf(text, sizeof text, "%" PRId64 " %" PRId64 " %" PRId64, plan.every, plan.due,
             plan.tick);
    return weir_state_set_timer(state, delay, error) &&
           weir_state_save(state, weir_span_of(text), WEIR_FOREVER, error);
}

static int64_t wall_time(const weir_context *context) {
    const weir_clock *clock = weir_context_clock(context);
    return clock->wall(clock);
}

/* A new timer ticks at once, and so does one whose interval has been changed. */
static bool start(weir_context *context, const timer_config *config, timer_state *self,
                  weir_error *error) {
    weir_state state;
    bool ok = weir_state_open(context, WEIR_SPAN("schedule"), &state, error);
    schedule plan = read_schedule(&state);
    int64_t now = wall_time(context);
    if (ok && plan.every != config->every) {
        plan = (schedule){config->every, now, state.exists ? plan.tick : 1};
        ok = plan_tick(&state, plan, 0, error);
    }
    self->origin = weir_deadline_after(weir_context_clock(context), plan.due - now);
    weir_state_close(&state);
    return ok && weir_session_commit(weir_context_session(context), WEIR_WHOLE_UNIT, error);
}

/* Ticks keep to their times without drifting. Those that were missed make one. */
static bool tick(weir_context *context, weir_state *state, weir_message *message,
                 weir_error *error) {
    timer_state *self = weir_context_state(context);
    const weir_clock *clock = weir_context_clock(context);
    int64_t now = clock->monotonic(clock);
    self->origin = self->origin < now ? self->origin : now;
    schedule plan = read_schedule(state);
    int64_t delay = plan.every - (now - self->origin) % plan.every;
    schedule next = {plan.every, wall_time(context) + delay, plan.tick + 1};
    return plan_tick(state, next, delay, error) &&
           set_local(message, "Timer", "Count", weir_integer_value(plan.tick), error);
}

static bool receive(weir_context *context, const void *settings, weir_message *message,
                    weir_intake *intake, weir_error *error) {
    timer_state *self = weir_context_state(context);
    if (!self->has_started && !(self->has_started = start(context, settings, self, error))) {
        return false;
    }
    weir_state state;
    bool ok = weir_state_receive(context, message, intake, &state, error);
    if (ok && state.exists && !(ok = tick(context, &state, message, error))) {
        intake->attempt = 0; /* no message's fault, and giving up would end the schedule */
    }
    weir_state_close(&state);
    return ok;
}

static const weir_terminal terminals[] = {
    {.name = "out", .help = "A message with no body. Local.Timer.Count numbers the ticks from 1."},
    {0},
};

static const weir_property properties[] = {
    {
        .name = "every",
        .help = "The time between ticks. The first is at once, and missed ones make a single tick.",
        .type = WEIR_PROPERTY_DURATION,
        .offset = offsetof(timer_config, every),
        .required = true,
    },
    {0},
};

const weir_node_type timer_type = {
    .abi = WEIR_NODE_ABI,
    .name = "Timer",
    .help = "Starts the flow at regular times.",
    .terminals = terminals,
    .properties = properties,
    .config_size = sizeof(timer_config),
    .state_size = sizeof(timer_state),
    .configure = configure,
    .receive = receive,
    .set_aside = weir_state_set_aside,
};
