/* Collect: gathers messages by key, and sends each set on as one message. */
#include "builtin.h"
#include "state/key.h"
#include "state/limit.h"
#include "state/local.h"
#include "state/taking.h"

#include <weir/text.h>
#include <weir/traits.h>

enum {
    TERMINAL_OUT,
    TERMINAL_TIMEOUT,
};

typedef struct collect_config {
    const weir_template *key;
    const weir_template *count;
    const weir_expression *until;
    int64_t timeout;
    const char *root;
    int64_t limit;
} collect_config;

static bool configure(weir_setup *setup, void *settings, weir_error *error) {
    const collect_config *config = settings;
    weir_setup_traits(setup, WEIR_KEEPS_DOMAIN);
    if (!config->count && !config->until && !weir_setup_is_given(setup, "timeout")) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "it needs count, until or timeout to end a set");
    }
    return check_lifetime("timeout", config->timeout, error) &&
           weir_setup_state(setup, config->limit, error);
}

static bool remove_body(weir_message *message, weir_error *error) {
    const weir_domain *domain = weir_message_domain(message);
    return weir_field_remove_child(weir_message_root(message),
                                   weir_span_of(weir_domain_name(domain)), error);
}

static int32_t latest_expiry(const kept_list *parts) {
    int64_t latest = 0;
    for (size_t i = 0; i < parts->count; i++) {
        int64_t left = weir_expiry_to_deadline(parts->items[i].envelope.descriptor.expiry, 0);
        latest = left > latest ? left : latest;
    }
    return weir_expiry_from_deadline(latest, 0);
}

/* The whole has the first message's descriptor, properties and Local. It lives as long as any part
 * would have, or one that expires would take the others with it. */
static bool combine(const collect_config *config, weir_span key, const kept_list *parts,
                    weir_message *message, weir_error *error) {
    weir_kept first = parts->items[0];
    first.envelope.descriptor.expiry = latest_expiry(parts);
    bool ok = weir_kept_restore(&first, message, error) && remove_body(message, error);
    for (size_t i = 0; ok && i < parts->count; i++) {
        weir_field document;
        ok = parse_kept(message, &parts->items[i], &document, error) &&
             (!weir_field_exists(document) ||
              weir_message_gather(message, weir_span_of(config->root), document, error));
    }
    weir_value shown = weir_text_or_bytes(key);
    return ok && set_local(message, "Collect", "Key", shown, error) &&
           set_local(message, "Collect", "Count", weir_integer_value((int64_t)parts->count), error);
}

static bool finish(const collect_config *config, weir_state *state, weir_message *message,
                   weir_error *error) {
    kept_list parts;
    bool ok = take_all(state, &parts, error) && combine(config, state->key, &parts, message, error);
    kept_list_release(&parts);
    return ok;
}

static bool reaches_count(weir_context *context, const collect_config *config,
                          weir_message *message, int64_t count, bool *complete, weir_error *error) {
    weir_buffer text = {0};
    int64_t wanted = 0;
    bool ok =
        weir_template_render(context, config->count, message, weir_escape_exact, &text, error) &&
        weir_parse_integer(weir_buffer_span(&text), &wanted, error);
    weir_buffer_free(&text);
    if (!ok) {
        weir_error_prefix(error, "count");
    }
    *complete = count >= wanted;
    return ok;
}

static bool completes_set(weir_context *context, const collect_config *config,
                          weir_message *message, int64_t count, bool *complete, weir_error *error) {
    weir_value passed = weir_boolean_value(false);
    *complete = false;
    if (config->count && !reaches_count(context, config, message, count, complete, error)) {
        return false;
    }
    bool ok = *complete || !config->until ||
              weir_evaluate(context, config->until, message, &passed, error);
    *complete |= passed.boolean;
    return ok;
}

static bool add(weir_context *context, const collect_config *config, weir_state *state,
                weir_message *message, bool *complete, weir_error *error) {
    if (!check_body(message, error) || !weir_state_keep(state, message, WEIR_SPAN(""), error) ||
        !completes_set(context, config, message, state->count, complete, error)) {
        return false;
    }
    if (*complete) {
        return finish(config, state, message, error);
    }
    return (state->exists || weir_state_set_timer(state, config->timeout, error)) &&
           weir_state_save(state, WEIR_SPAN(""), WEIR_FOREVER, error);
}

static bool process(weir_context *context, const void *settings, weir_message *message,
                    weir_error *error) {
    const collect_config *config = settings;
    weir_buffer key = {0};
    weir_state state = {0};
    bool complete = false;
    bool ok = (!config->key || render_key(context, config->key, message, &key, error)) &&
              weir_state_open(context, weir_buffer_span(&key), &state, error) &&
              add(context, config, &state, message, &complete, error);
    weir_state_close(&state);
    weir_buffer_free(&key);
    return ok && (!complete || weir_propagate(context, TERMINAL_OUT, message, error));
}

static bool receive(weir_context *context, const void *settings, weir_message *message,
                    weir_intake *intake, weir_error *error) {
    weir_state state;
    intake->terminal = TERMINAL_TIMEOUT;
    bool ok = weir_state_receive(context, message, intake, &state, error) &&
              (!state.exists || finish(settings, &state, message, error));
    weir_state_close(&state);
    return ok;
}

static const weir_terminal terminals[] = {
    {.name = "out", .help = "A complete set as one message, with Local.Collect.Key and Count."},
    {.name = "timeout", .help = "A set whose time ran out, in the same form."},
    {0},
};

static const weir_property properties[] = {
    {
        .name = "key",
        .help = "Which set a message belongs to. Without it there is one set at a time.",
        .type = WEIR_PROPERTY_KEY,
        .offset = offsetof(collect_config, key),
    },
    {
        .name = "count",
        .help = "A set is complete at this many messages, as the latest of them gives it.",
        .type = WEIR_PROPERTY_KEY,
        .offset = offsetof(collect_config, count),
    },
    {
        .name = "until",
        .help = "A set is complete with the message that passes this test.",
        .type = WEIR_PROPERTY_TEST,
        .offset = offsetof(collect_config, until),
    },
    {
        .name = "timeout",
        .help = "How long after its first message a set is ended, complete or not.",
        .type = WEIR_PROPERTY_DURATION,
        .offset = offsetof(collect_config, timeout),
        .fallback = "1h",
    },
    {
        .name = "root",
        .help =
            "The element that holds XML parts. JSON parts make an array, and CSV or BLOB parts are joined.",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(collect_config, root),
        .fallback = "Collection",
    },
    STATE_LIMIT_PROPERTY(collect_config),
    {0},
};

const weir_node_type collect_type = {
    .abi = WEIR_NODE_ABI,
    .name = "Collect",
    .help =
        "Gathers messages by key, and sends each set on as one, with the first's headers and Local.",
    .terminals = terminals,
    .properties = properties,
    .config_size = sizeof(collect_config),
    .configure = configure,
    .process = process,
    .receive = receive,
    .set_aside = weir_state_set_aside,
};
