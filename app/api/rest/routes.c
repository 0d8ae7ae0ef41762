/* The paths, what each request must have, and IBM's form of an error. */
#include "api/rest/rest.h"

#define QUEUE_PATH "/ibmmq/rest/*/messaging/qmgr/*/queue/*"
#define CSRF_HEADER "ibm-mq-rest-csrf-token"

static int status_for(const weir_error *error) {
    switch (error->reason) {
    case 0:
        return weir_error_is(error, WEIR_ERROR_SYSTEM) ? STATUS_SERVER_ERROR : STATUS_BAD_REQUEST;
    case WEIR_MQRC_UNKNOWN_OBJECT_NAME:
    case WEIR_MQRC_UNKNOWN_ALIAS_BASE_Q:
    case WEIR_MQRC_Q_MGR_NAME_ERROR:
        return STATUS_NOT_FOUND;
    case WEIR_MQRC_PUT_INHIBITED:
    case WEIR_MQRC_GET_INHIBITED:
        return STATUS_WRONG_METHOD;
    case WEIR_MQRC_Q_MGR_QUIESCING:
    case WEIR_MQRC_Q_MGR_STOPPING:
        return STATUS_UNAVAILABLE;
    default:
        return STATUS_SERVER_ERROR;
    }
}

static void write_error(api_response *response, const weir_error *error) {
    bool has_status = response->status >= STATUS_BAD_REQUEST;
    response->status = has_status ? response->status : status_for(error);
    weir_buffer_free(&response->headers);
    weir_buffer_free(&response->body);
    yajl_gen json = json_writer_new(&response->body);
    if (!json) {
        return;
    }
    yajl_gen_map_open(json);
    json_key(json, "error");
    yajl_gen_array_open(json);
    yajl_gen_map_open(json);
    json_text_member(json, "type", "rest");
    json_text_member(json, "msgId", error->code);
    json_text_member(json, "message", error->text);
    json_text_member(json, "explanation", error->text);
    json_text_member(json, "action",
                     error->passing || response->status == STATUS_UNAVAILABLE
                         ? "Try again later."
                         : "Deal with the cause before trying again.");
    json_integer_member(json, "completionCode", error->reason != 0 ? WEIR_MQCC_FAILED : 0);
    json_integer_member(json, "reasonCode", error->reason);
    yajl_gen_map_close(json);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    yajl_gen_free(json);
}

static bool check_manager(api_call *call, weir_error *error) {
    server *owner = call->server;
    const char *given = call->parameters[REST_MANAGER];
    pthread_mutex_lock(&owner->view_lock);
    bool ok = strcmp(given, owner->manager_name) == 0 ||
              weir_fail_reason(error, WEIR_MQRC_Q_MGR_NAME_ERROR,
                               "this queue manager is %s, not '%s'", owner->manager_name, given);
    pthread_mutex_unlock(&owner->view_lock);
    return ok;
}

static bool check_request(api_call *call, weir_error *error) {
    const char *version = call->parameters[REST_VERSION];
    if (strcmp(version, "v1") != 0 && strcmp(version, "v2") != 0 && !rest_is_v3(call)) {
        return rest_fail(call, STATUS_NOT_FOUND, error, "the version must be v1, v2 or v3");
    }
    if (!call->request->is_called_off) {
        return rest_fail(call, STATUS_NOT_FOUND, error, "that path is served only over HTTP");
    }
    if (strcmp(call->request->method, "GET") != 0 && !rest_header(call, CSRF_HEADER)) {
        return rest_fail(call, STATUS_UNAUTHORIZED, error,
                         "the header " CSRF_HEADER " must be sent, with any value");
    }
    return check_manager(call, error);
}

/* A failure is answered here, so it is none to the caller. */
static bool serve(api_call *call, api_handler *handler, weir_error *error) {
    if (!check_request(call, error) || !handler(call, error)) {
        write_error(call->response, error);
    }
    return true;
}

static bool put(api_call *call, weir_session *session, weir_error *error) {
    weir_envelope message;
    bool ok = rest_read_message(call, &message, error) &&
              api_put(session, call->parameters[REST_QUEUE], &message, error);
    if (ok) {
        call->response->status = STATUS_CREATED;
        api_add_header(call, "Content-Type", "text/plain;charset=utf-8");
        api_add_header(call, "ibm-mq-md-messageId", rest_message_id(call, &message));
    }
    weir_envelope_release(&message);
    return ok;
}

static bool rest_put(api_call *call, weir_error *error) {
    return api_with_session(call, put, error);
}

static bool post_message(api_call *call, weir_error *error) {
    return serve(call, rest_put, error);
}

static bool delete_message(api_call *call, weir_error *error) {
    return serve(call, rest_get, error);
}

static bool get_message(api_call *call, weir_error *error) {
    return serve(call, rest_browse, error);
}

static bool get_list(api_call *call, weir_error *error) {
    return serve(call, rest_list, error);
}

const api_route rest_routes[] = {
    {"POST", QUEUE_PATH "/message", post_message},
    {"DELETE", QUEUE_PATH "/message", delete_message},
    {"GET", QUEUE_PATH "/message", get_message},
    {"GET", QUEUE_PATH "/messagelist", get_list},
    {0},
};
