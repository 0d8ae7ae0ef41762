#include "http/common/endpoint.h"

#include "http/common/header_list.h"

#include <stdio.h>
#include <weir/charset.h>

#define TLS_VERSIONS "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"

/* Later complaints are about single clients, who have been answered. */
WEIR_PRINTF(2, 0)
static void keep_first_complaint(void *argument, const char *format, va_list arguments) {
    endpoint *self = argument;
    if (!atomic_exchange(&self->has_complained, true)) {
        vsnprintf(self->complaint, sizeof self->complaint, format, arguments);
    }
}

/* The library takes over the socket. */
static struct MHD_Daemon *start_library(endpoint *self, const endpoint_settings *settings,
                                        int listening) {
    struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)weir_buffer_text(&self->certificate)},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)weir_buffer_text(&self->key)},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, (void *)TLS_VERSIONS},
        {MHD_OPTION_END, 0, NULL},
    };
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listening, NULL},
        {MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1, NULL},
        {MHD_OPTION_ARRAY, 0, (void *)settings->options},
        {settings->certificate ? MHD_OPTION_ARRAY : MHD_OPTION_END, 0, tls},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags =
        settings->flags | MHD_USE_ERROR_LOG | (settings->certificate ? MHD_USE_TLS : 0);
    // clang-format off
    return MHD_start_daemon(flags, 0, NULL, NULL, settings->handle, settings->argument,
                            MHD_OPTION_EXTERNAL_LOGGER, keep_first_complaint, self,
                            MHD_OPTION_ARRAY, options,
                            MHD_OPTION_END);
    // clang-format on
}

static bool fail_to_start(const endpoint *self, const endpoint_settings *settings,
                          weir_error *error) {
    weir_span complaint = weir_span_trim(weir_span_of(self->complaint));
    if (settings->certificate) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         "%s and %s must be a certificate and its unencrypted key, in PEM: %.*s",
                         settings->certificate, settings->key, WEIR_SPAN_ARGS(complaint));
    }
    return weir_fail(error, WEIR_ERROR_SYSTEM, "cannot serve %s: %.*s", settings->address,
                     WEIR_SPAN_ARGS(complaint));
}

bool endpoint_start(endpoint *self, const endpoint_settings *settings, weir_error *error) {
    if (settings->certificate &&
        !(weir_read_text_file(settings->certificate, &self->certificate, error) &&
          weir_read_text_file(settings->key, &self->key, error))) {
        return false;
    }
    char bound[ADDRESS_TEXT_SIZE];
    int listening = address_listen(settings->address, bound, error);
    if (listening < 0) {
        return false;
    }
    snprintf(self->url, sizeof self->url, "%s://%s", settings->certificate ? "https" : "http",
             bound);
    self->handle = start_library(self, settings, listening);
    return self->handle || fail_to_start(self, settings, error);
}

enum MHD_Result endpoint_respond(struct MHD_Connection *connection, unsigned status,
                                 weir_span headers, struct MHD_Response *response) {
    bool ok = true;
    for (const char *name, *value; ok && header_list_next(&headers, &name, &value);) {
        ok = MHD_add_response_header(response, name, value);
    }
    ok = ok && MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return ok ? MHD_YES : MHD_NO;
}

void endpoint_stop(endpoint *self) {
    if (self->handle) {
        MHD_stop_daemon(self->handle);
    }
    weir_buffer_free(&self->certificate);
    weir_buffer_free(&self->key);
}
