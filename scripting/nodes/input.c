/* A Lua input node. Its function is called when the node's timer is due, and the message that it
 * makes is kept in the node's state in one commit with its position. From there the message has
 * its attempts, is set aside and is requeued like any other, and is never made a second time. */
#include "nodes/lua_node.h"

#include <weir/state.h>

#define POSITION_KEY WEIR_SPAN("position")

static int64_t poll_interval(const lua_node_config *config) {
    return config->settings[config->of->property_count - 1].bound.integer;
}

static bool configure(weir_setup *setup, void *config, weir_error *error) {
    if (!lua_node_configure(setup, config, error)) {
        return false;
    }
    if (poll_interval(config) == 0) {
        return weir_fail(error, WEIR_ERROR_INVALID, POLL_PROPERTY " cannot be 0");
    }
    return weir_setup_state(setup, weir_default_queue.max_depth, error);
}

static bool look_again(weir_state *state, weir_span position, int64_t delay, weir_error *error) {
    return weir_state_set_timer(state, delay, error) &&
           weir_state_save(state, position, WEIR_FOREVER, error);
}

/* Each start looks at once, so that --until-idle takes all that there is. */
static bool start(weir_context *context, weir_error *error) {
    weir_state state;
    bool ok = weir_state_open(context, POSITION_KEY, &state, error) &&
              look_again(&state, state.value, 0, error);
    weir_state_close(&state);
    return ok && weir_session_commit(weir_context_session(context), WEIR_WHOLE_UNIT, error);
}

/* The position is kept as a property is, so that it comes back with its type. */
static bool keep_message(weir_state *state, weir_message *message, weir_value position,
                         weir_error *error) {
    weir_buffer encoded = {0};
    weir_properties_append(&encoded,
                           &(weir_message_property){.name = POSITION_KEY, .value = position});
    bool ok = weir_buffer_check(&encoded, error) &&
              weir_state_delay(state->context, message, 0, error) &&
              look_again(state, weir_buffer_span(&encoded), 0, error);
    weir_buffer_free(&encoded);
    return ok;
}

static bool look(weir_state *state, const lua_node_config *config, weir_message *message,
                 weir_error *error) {
    weir_value last = weir_properties_find(state->value, POSITION_KEY);
    weir_value position;
    if (!lua_node_call(state->context, config, message, &last, &position, error)) {
        return false;
    }
    if (position.kind == WEIR_VALUE_NONE || position.kind == WEIR_VALUE_NULL) {
        weir_error_set(error, WEIR_ERROR_SCRIPT,
                       "receive must return the message's position, or false if there is none");
        lua_node_locate(config->of, error);
        return false;
    }
    if (position.kind == WEIR_VALUE_BOOLEAN && !position.boolean) {
        return look_again(state, state->value, poll_interval(config), error);
    }
    return keep_message(state, message, position, error);
}

static bool receive(weir_context *context, const void *config, weir_message *message,
                    weir_intake *intake, weir_error *error) {
    bool *has_started = weir_context_state(context);
    if (!*has_started && !(*has_started = start(context, error))) {
        return false;
    }
    weir_state state;
    bool ok = weir_state_receive(context, message, intake, &state, error);
    if (ok && state.exists) {
        intake->attempt = 0; /* nothing enters the flow yet, and a failure blocks the input */
        ok = look(&state, config, message, error);
    }
    weir_state_close(&state);
    return ok;
}

void lua_node_make_input(weir_node_type *type) {
    type->state_size = sizeof(bool);
    type->configure = configure;
    type->receive = receive;
    type->set_aside = weir_state_set_aside;
}
