#include "http/server/answer.h"

#include "http/common/endpoint.h"
#include "http/common/header_list.h"

#include <stdlib.h>

http_answer *answer_new(const weir_id *request_id, unsigned status, weir_span headers,
                        weir_blob *body, weir_error *error) {
    http_answer *answer = weir_allocated(malloc(sizeof *answer + headers.length), error);
    if (answer) {
        *answer = (http_answer){
            .request_id = *request_id,
            .status = status,
            .headers = {memcpy(answer + 1, headers.data, headers.length), headers.length},
            .body = weir_blob_retain(body),
        };
    }
    return answer;
}

/* The text may quote the request, so no browser is to take it for a page. */
static void add_usual_headers(weir_buffer *headers, unsigned status) {
    header_list_add(headers, MHD_HTTP_HEADER_CONTENT_TYPE, WEIR_SPAN("text/plain; charset=UTF-8"));
    header_list_add(headers, MHD_HTTP_HEADER_X_CONTENT_TYPE_OPTIONS, WEIR_SPAN("nosniff"));
    if (status == MHD_HTTP_UNAUTHORIZED) {
        header_list_add(headers, MHD_HTTP_HEADER_WWW_AUTHENTICATE, WEIR_SPAN("Bearer"));
    }
    if (status == MHD_HTTP_SERVICE_UNAVAILABLE) {
        header_list_add(headers, MHD_HTTP_HEADER_RETRY_AFTER, WEIR_SPAN("1"));
    }
}

/* Frees the headers. */
static http_answer *answer_with_line(const weir_id *request_id, unsigned status,
                                     weir_buffer *headers, weir_error *problem) {
    weir_span line = weir_span_of(problem->text);
    problem->text[line.length++] = '\n';
    add_usual_headers(headers, status);
    weir_error ignored;
    weir_blob *body = headers->failed ? NULL : weir_blob_copy(line, &ignored);
    http_answer *answer =
        body ? answer_new(request_id, status, weir_buffer_span(headers), body, &ignored) : NULL;
    weir_blob_release(body);
    weir_buffer_free(headers);
    return answer;
}

http_answer *answer_with_text(const weir_id *request_id, unsigned status, const char *format, ...) {
    weir_error problem;
    va_list arguments;
    va_start(arguments, format);
    weir_error_set_list(&problem, WEIR_ERROR_INVALID, format, arguments);
    va_end(arguments);
    return answer_with_line(request_id, status, &(weir_buffer){0}, &problem);
}

http_answer *answer_wrong_method(const weir_id *request_id, method_set allowed) {
    weir_buffer names = {0};
    weir_buffer headers = {0};
    weir_error problem;
    methods_format(allowed, &names);
    weir_error_set(&problem, WEIR_ERROR_INVALID, "this path takes only %s",
                   weir_buffer_text(&names));
    header_list_add(&headers, MHD_HTTP_HEADER_ALLOW, weir_buffer_span(&names));
    weir_buffer_free(&names);
    return answer_with_line(request_id, MHD_HTTP_METHOD_NOT_ALLOWED, &headers, &problem);
}

static void release_body(void *body) {
    weir_blob_release(body);
}

enum MHD_Result answer_send(const http_answer *answer, struct MHD_Connection *connection) {
    weir_span bytes = weir_blob_span(answer->body);
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        bytes.length, (void *)bytes.data, release_body, answer->body);
    if (!response) {
        return MHD_NO;
    }
    weir_blob_retain(answer->body);
    return endpoint_respond(connection, answer->status, answer->headers, response);
}

void answer_free(http_answer *answer) {
    if (answer) {
        weir_blob_release(answer->body);
        free(answer);
    }
}
