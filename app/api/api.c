/* From a request's target to its handler, and from an error to a response. */
#include "api/call.h"
#include "http/common/header_list.h"

/* The console's are last, as they match any name at the top. */
static const api_route *const route_tables[] = {
    flow_routes,  deployment_routes, queue_routes,   browse_routes, rest_routes,
    trace_routes, transfer_routes,   metrics_routes, health_routes, console_routes,
};

/* NULL if memory ran out, or if it is malformed or not text. */
static const char *decode(weir_arena *arena, weir_span text, bool in_query) {
    weir_buffer bytes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < text.length; i++) {
        if (text.data[i] == '%') {
            ok = text.length - i > 2 && weir_hex_decode(&bytes, (weir_span){text.data + i + 1, 2});
            i += 2;
        } else {
            weir_buffer_append(&bytes, in_query && text.data[i] == '+' ? " " : &text.data[i], 1);
        }
    }
    weir_span decoded = weir_buffer_span(&bytes);
    ok = ok && !bytes.failed && weir_is_utf8(decoded) && !memchr(decoded.data, 0, decoded.length);
    const char *kept = ok ? weir_arena_copy(arena, decoded) : NULL;
    weir_buffer_free(&bytes);
    return kept;
}

const char *api_query_at(api_call *call, const char *name, size_t position) {
    for (weir_span rest = call->query; rest.length > 0;) {
        weir_span key;
        weir_span value;
        weir_span_split(rest, '&', &key, &rest);
        weir_span_split(key, '=', &key, &value);
        if (weir_span_is(key, name) && position-- == 0) {
            return decode(&call->arena, value, true);
        }
    }
    return NULL;
}

bool api_query_flag(api_call *call, const char *name, bool *flag, weir_error *error) {
    const char *value = api_query(call, name);
    *flag = false;
    if (value && !weir_parse_boolean(weir_span_of(value), flag, error)) {
        weir_error_prefix(error, "%s", name);
        return false;
    }
    return true;
}

void api_add_header(api_call *call, const char *name, const char *value) {
    header_list_add(&call->response->headers, name, weir_span_of(value));
}

static bool matches(api_call *call, const char *route, weir_span path) {
    weir_span pattern = weir_span_of(route);
    size_t count = 0;
    for (bool has_more = true; has_more;) {
        weir_span wanted;
        weir_span step;
        has_more = weir_span_split(pattern, '/', &wanted, &pattern);
        if (weir_span_split(path, '/', &step, &path) != has_more) {
            return false;
        }
        if (weir_span_is(wanted, "*")
                ? !(call->parameters[count++] = decode(&call->arena, step, false))
                : !weir_span_equal(wanted, step)) {
            return false;
        }
    }
    return true;
}

/* Gives the path, and notes the query. */
static weir_span split_target(api_call *call) {
    weir_span path;
    weir_span_split(weir_span_of(call->request->target), '?', &path, &call->query);
    return path;
}

/* The table that has the request's route, or NULL. */
static const api_route *find_route(api_call *call, const api_route **found, bool *is_known) {
    weir_span path = split_target(call);
    for (size_t i = 0; i < WEIR_COUNT(route_tables); i++) {
        for (const api_route *route = route_tables[i]; route->path; route++) {
            if (!matches(call, route->path, path)) {
                continue;
            }
            if (strcmp(route->method, call->request->method) == 0) {
                *found = route;
                return route_tables[i];
            }
            *is_known = true;
        }
    }
    return NULL;
}

/* HTTP requires a 405 to say which other methods the path takes. */
static void add_allow_header(api_call *call) {
    weir_span path = split_target(call);
    weir_buffer methods = {0};
    for (size_t i = 0; i < WEIR_COUNT(route_tables); i++) {
        for (const api_route *route = route_tables[i]; route->path; route++) {
            if (strcmp(route->method, call->request->method) != 0 &&
                !strstr(weir_buffer_text(&methods), route->method) &&
                matches(call, route->path, path)) {
                weir_buffer_format(&methods, "%s%s", methods.length > 0 ? ", " : "", route->method);
            }
        }
    }
    api_add_header(call, "Allow", weir_buffer_text(&methods));
    weir_buffer_free(&methods);
}

static bool is_public(const api_route *table) {
    return table == health_routes || table == console_routes;
}

bool api_is_public(const api_request *request) {
    api_call call = {.request = request};
    const api_route *route = NULL;
    bool is_known = false;
    const api_route *table = find_route(&call, &route, &is_known);
    weir_arena_free(&call.arena);
    return is_public(table);
}

static bool dispatch(api_call *call, weir_error *error) {
    const api_route *route = NULL;
    bool is_known = false;
    const api_route *table = find_route(call, &route, &is_known);
    if (!table) {
        call->response->status = is_known ? STATUS_WRONG_METHOD : STATUS_NOT_FOUND;
        return weir_fail(error, WEIR_ERROR_INVALID,
                         is_known ? "that path does not take that method"
                                  : "there is no such path");
    }
    if (!decode(&call->arena, call->query, true)) {
        return weir_fail(error, WEIR_ERROR_INVALID, "the query is not percent-encoded UTF-8");
    }
    if (!is_public(table) && !call->server->has_started) {
        call->response->status = STATUS_UNAVAILABLE;
        return weir_fail(error, WEIR_ERROR_INVALID, "the server is starting");
    }
    return route->handler(call, error);
}

static int status_for(const weir_error *error) {
    if (error->reason == WEIR_MQRC_UNKNOWN_OBJECT_NAME) {
        return STATUS_NOT_FOUND;
    }
    if (error->passing || error->reason == WEIR_MQRC_Q_MGR_QUIESCING) {
        return STATUS_UNAVAILABLE;
    }
    if (weir_error_is(error, WEIR_ERROR_SYSTEM) || error->reason == WEIR_MQRC_RESOURCE_PROBLEM) {
        return STATUS_SERVER_ERROR;
    }
    return weir_error_is(error, WEIR_ERROR_QUEUE) ? STATUS_CONFLICT : STATUS_BAD_REQUEST;
}

static void write_error(api_response *response, const weir_error *error) {
    weir_buffer_free(&response->headers);
    weir_buffer_free(&response->body);
    response->status = response->status != STATUS_OK ? response->status : status_for(error);
    yajl_gen json = json_writer_new(&response->body);
    if (json) {
        char line[WEIR_ERROR_LINE_SIZE];
        yajl_gen_map_open(json);
        json_text_member(json, "error", weir_error_describe(error, line));
        yajl_gen_map_close(json);
        yajl_gen_free(json);
    }
}

void api_answer(server *owner, const api_request *request, api_response *response) {
    api_call call = {owner, request, response, .json = json_writer_new(&response->body)};
    weir_error error;
    response->status = STATUS_OK;
    if (!weir_buffer_check(&response->body, &error) || !dispatch(&call, &error) ||
        !weir_buffer_check(&response->body, &error) ||
        !weir_buffer_check(&response->headers, &error)) {
        write_error(response, &error);
    }
    if (response->status == STATUS_WRONG_METHOD) {
        add_allow_header(&call);
    }
    if (!header_list_has(&response->headers, "Content-Type")) {
        api_add_header(&call, "Content-Type", "application/json");
    }
    if (call.json) {
        yajl_gen_free(call.json);
    }
    weir_arena_free(&call.arena);
}
