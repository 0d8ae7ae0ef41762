#include "api/client.h"

#include "admin/modules.h"
#include "admin/token_file.h"
#include "output.h"
#include "store/data_directory.h"

#include <ctype.h>
#include <weir/host/http_client.h>
#include <weir/host/remote.h>

enum {
    PATIENCE = 5 * 60 * 1000 /* a deploy may have to wait its turn */
};

static struct {
    const char *server;
    const char *token_file;
    const char *ca_file;
} given;

const struct poptOption server_options[] = {
    {"server", 0, POPT_ARG_STRING, &given.server, 0,
     "ask the server there, by its admin API (default: $WEIR_SERVER)", "URL"},
    {"token-file", 0, POPT_ARG_STRING, &given.token_file, 0,
     "read its token from this file (default: the token is $WEIR_TOKEN)", "FILE"},
    {"ca", 0, POPT_ARG_STRING, &given.ca_file, 0, "trust only the certificates in this PEM file",
     "FILE"},
    POPT_TABLEEND,
};

bool api_is_remote(const invocation *call) {
    return given.server || given.token_file || given.ca_file || call->default_server;
}

static bool find_token(char token[TOKEN_SIZE], weir_error *error) {
    if (given.token_file) {
        return token_read(given.token_file, token, error);
    }
    const char *value = environment_value("WEIR_TOKEN");
    return value
               ? token_parse(weir_span_of(value), "WEIR_TOKEN", token, error)
               : weir_fail(
                     error, WEIR_ERROR_INVALID,
                     "give the server's token with --token-file or WEIR_TOKEN; it is in " TOKEN_FILE
                     " in the server's data directory");
}

static bool ask_by_http(const invocation *call, weir_control *control, weir_error *error) {
    const char *url = given.server ? given.server : call->default_server;
    if (!url) {
        return weir_fail(error, WEIR_ERROR_INVALID, "--token-file and --ca need --server");
    }
    char token[TOKEN_SIZE];
    const http_client_module *http = NULL;
    if (!find_token(token, error) || !(http = admin_module_load("http_client", error))) {
        return false;
    }
    http_client_options options = {
        .url = url, .token = token, .ca_file = given.ca_file, .patience = PATIENCE};
    http_question question = {
        .method = control->method, .target = control->target, .body = control->body};
    http_client *client = http->open(&options, error);
    bool ok = client && http->ask(client, &question, &control->status, &control->answer, error);
    http->close(client);
    return ok;
}

static bool ask_locally(const char *data, weir_control *control, weir_error *error) {
    data_directory directory;
    int socket = -1;
    if (data_directory_has_store(data)) {
        if (!data_directory_open(&directory, data, error)) {
            return false;
        }
        bool ok = data_directory_connect(&directory, &socket, error);
        data_directory_close(&directory);
        if (!ok) {
            return false;
        }
    }
    if (socket >= 0 && weir_client_control(socket, control, error)) {
        return true;
    }
    if (socket < 0 || error->reason == WEIR_MQRC_Q_MGR_NOT_AVAILABLE) {
        weir_error_set(error, WEIR_ERROR_INVALID,
                       "no server is running on the store in %s; 'weir run' starts one", data);
    }
    return false;
}

bool api_ask(const invocation *call, const char *method, weir_buffer *target, weir_span body,
             api_reply *reply, weir_error *error) {
    weir_control control = {.method = method, .target = weir_buffer_text(target), .body = body};
    bool ok = weir_buffer_check(target, error) &&
              (api_is_remote(call) ? ask_by_http(call, &control, error)
                                   : ask_locally(call->data, &control, error));
    *reply = (api_reply){.text = control.answer};
    if (!ok || !(reply->json = json_read_object(weir_buffer_span(&reply->text), error))) {
        return false;
    }
    const char *refusal = json_text_of(reply->json, "error");
    return refusal[0] == '\0' || weir_fail(error, WEIR_ERROR_INVALID, "%s", refusal);
}

void api_reply_free(api_reply *reply) {
    json_free(reply->json);
    weir_buffer_free(&reply->text);
}

bool api_reply_print(api_reply *reply, weir_error *error) {
    weir_buffer_append_byte(&reply->text, '\n');
    return output_finish(&reply->text, error);
}

void target_add(weir_buffer *target, const char *name, const char *value) {
    weir_buffer_format(target, "%c%s=", strchr(weir_buffer_text(target), '?') ? '&' : '?', name);
    for (const unsigned char *c = (const unsigned char *)value; *c != '\0'; c++) {
        weir_buffer_format(target, isalnum(*c) ? "%c" : "%%%02X", *c);
    }
}

bool target_add_flows(weir_buffer *target, const invocation *call, bool all) {
    for (int i = 0; i < call->operand_count; i++) {
        target_add(target, "flow", call->operands[i]);
    }
    if (all) {
        target_add(target, "all", "true");
    }
    return all != (call->operand_count > 0);
}
