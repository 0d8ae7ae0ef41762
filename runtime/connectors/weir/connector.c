/* <connection url="https://..." token="..."/> */
#include "connectors/weir/peer.h"

typedef struct peer_settings {
    weir_connection_settings common;
    const char *token;
    const char *ca_file;
    int64_t timeout;
} peer_settings;

static const weir_property properties[] = {
    WEIR_CONNECTION_PROPERTIES,
    {
        .name = "token",
        .help = "The other Weir's admin token.",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(peer_settings, token),
        .required = true,
    },
    {
        .name = "caFile",
        .help = "The only authorities to trust, in place of the system's.",
        .type = WEIR_PROPERTY_PLACE,
        .offset = offsetof(peer_settings, ca_file),
    },
    {
        .name = "timeout",
        .help = "How long the other Weir may be silent before it counts as down.",
        .type = WEIR_PROPERTY_DURATION,
        .offset = offsetof(peer_settings, timeout),
        .fallback = "30s",
    },
    {0},
};

static http_client_options client_options(const peer_settings *settings) {
    return (http_client_options){
        .url = settings->common.url,
        .token = settings->token,
        .ca_file = settings->ca_file,
        .patience = settings->timeout,
    };
}

static bool check(const void *given, weir_error *error) {
    enum {
        SHORTEST_TIMEOUT = 1000,
        LONGEST_TIMEOUT = 3600 * 1000
    };
    const peer_settings *settings = given;
    if (settings->timeout < SHORTEST_TIMEOUT || settings->timeout > LONGEST_TIMEOUT) {
        return weir_fail(error, WEIR_ERROR_INVALID, "timeout must be from 1s to 1h");
    }
    if (!weir_is_ascii_word(weir_span_of(settings->token))) {
        return weir_fail(error, WEIR_ERROR_INVALID, "a token is one word of ASCII");
    }
    http_client_options options = client_options(settings);
    http_client *client = weir_http_client_module.open(&options, error);
    weir_http_client_module.close(client);
    return client != NULL;
}

static bool keep(peer_link *link, const char **text, weir_error *error) {
    return !*text || (*text = weir_arena_copy(&link->arena, weir_span_of(*text))) ||
           weir_fail_memory(error);
}

static bool open_link(weir_link *base, const void *settings, weir_error *error) {
    peer_link *link = (peer_link *)base;
    base->queues.connect = peer_connect;
    link->client = client_options(settings);
    return keep(link, &link->client.url, error) && keep(link, &link->client.token, error) &&
           keep(link, &link->client.ca_file, error);
}

static void close_link(weir_link *base) {
    weir_arena_free(&((peer_link *)base)->arena);
}

const weir_connector weir_module_connector = {
    .resource.name = "connection",
    .resource.help = "Another Weir.",
    .resource.properties = properties,
    .resource.size = sizeof(peer_settings),
    .resource.check = check,
    .kind = "Weir",
    .link_size = sizeof(peer_link),
    .open = open_link,
    .close = close_link,
};
