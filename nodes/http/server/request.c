/* A head is terminated strings: the method and the path; then for each header and query argument,
 * its name after one byte for its kind, and its value. Nothing in it is decoded yet. */
#include "http/server/request.h"

#include "http/common/content_type.h"
#include "http/server/methods.h"
#include "http/server/path_pattern.h"
#include "set_child.h"

#include <strings.h>
#include <weir/exchange.h>
#include <weir/text.h>

enum {
    USUAL_SIZE = 2000
};

/* ---- On the listener's thread ---- */

typedef struct copying {
    weir_buffer *head;
    bool hides_authorization;
} copying;

static void append_string(weir_buffer *head, const char *text) {
    weir_buffer_append(head, text, strlen(text) + 1);
}

static enum MHD_Result copy_pair(void *argument, enum MHD_ValueKind kind, const char *name,
                                 const char *value) {
    const copying *job = argument;
    bool is_hidden = kind == MHD_HEADER_KIND && job->hides_authorization &&
                     strcasecmp(name, MHD_HTTP_HEADER_AUTHORIZATION) == 0;
    if (name[0] != '\0' && !is_hidden) {
        weir_buffer_append_byte(job->head, (char)kind);
        append_string(job->head, name);
        append_string(job->head, value ? value : "");
    }
    return MHD_YES;
}

void request_copy_head(http_request *request, struct MHD_Connection *connection, const char *method,
                       const char *path, bool hides_authorization) {
    copying job = {&request->bytes, hides_authorization};
    weir_buffer_reserve(job.head, USUAL_SIZE);
    append_string(job.head, method);
    append_string(job.head, path);
    MHD_get_connection_values(connection, MHD_HEADER_KIND | MHD_GET_ARGUMENT_KIND, copy_pair, &job);
    request->head_length = job.head->length;
}

/* ---- From a sandbox ---- */

static void append_part(weir_buffer *head, weir_span text) {
    weir_buffer_append(head, text.data, strnlen(text.data, text.length));
    weir_buffer_append_byte(head, '\0');
}

/* In a query, + is a space, as libmicrohttpd has it. */
static void append_pair(weir_buffer *head, enum MHD_ValueKind kind, weir_span pair) {
    bool is_header = kind == MHD_HEADER_KIND;
    weir_span name;
    weir_span value;
    bool has_value = weir_span_split(pair, is_header ? ':' : '=', &name, &value);
    size_t start = head->length;
    if (name.length > 0) {
        weir_buffer_append_byte(head, (char)kind);
        append_part(head, name);
        append_part(head, has_value ? value : WEIR_SPAN(""));
    }
    for (size_t i = start; !is_header && i < head->length; i++) {
        if (head->data[i] == '+') {
            head->data[i] = ' ';
        }
    }
}

void request_read_items(http_request *request, weir_span items) {
    weir_buffer *bytes = &request->bytes;
    weir_span path;
    weir_span query;
    bool has_more = weir_span_split(weir_item_span(items, "url"), '?', &path, &query);
    append_part(bytes, weir_item_span(items, "method"));
    append_part(bytes, path);
    for (weir_span pair; has_more; append_pair(bytes, MHD_GET_ARGUMENT_KIND, pair)) {
        has_more = weir_span_split(query, '&', &pair, &query);
    }
    weir_span rest = items;
    for (weir_value line; weir_item_next(&rest, "header", &line) && line.kind == WEIR_VALUE_TEXT;) {
        append_pair(bytes, MHD_HEADER_KIND, line.span);
    }
    request->head_length = bytes->length;
    weir_buffer_append_span(bytes, weir_item_span(items, "body"));
}

/* ---- On a worker ---- */

typedef struct loading {
    weir_span method;
    weir_span path;
    weir_span pairs;
    weir_span content_type;
    weir_buffer scratch;
    bool has_bad_url;
} loading;

static weir_span take_string(weir_span *head) {
    weir_span text = weir_span_of(head->data);
    *head = weir_span_after(*head, text.length + 1);
    return text;
}

/* What is not UTF-8 stays as it was sent, and is refused once Root.HTTP is whole. */
static weir_span decode(loading *job, weir_span text) {
    weir_span decoded = url_decode(text, &job->scratch);
    bool is_text = weir_is_utf8(decoded) && !memchr(decoded.data, '\0', decoded.length);
    job->has_bad_url |= !is_text;
    return is_text ? decoded : text;
}

static bool add_parameters(loading *job, weir_field http, const char *path_pattern,
                           weir_error *error) {
    weir_span pattern = weir_span_of(path_pattern);
    weir_span path = job->path;
    weir_field parameters;
    bool ok = weir_field_ensure(http, WEIR_SPAN("Params"), &parameters, error);
    for (weir_span name, value; ok && path_next_parameter(&pattern, &path, &name, &value);) {
        ok = set_child(parameters, name, weir_text_or_bytes(decode(job, value)), error);
    }
    return ok;
}

static bool add_argument(loading *job, weir_field query, weir_span name, weir_span value,
                         weir_error *error) {
    weir_field argument;
    name = decode(job, name);
    return job->has_bad_url ||
           (weir_field_append(query, name, &argument, error) &&
            weir_field_set(argument, weir_text_or_bytes(decode(job, value)), error));
}

static bool add_header(loading *job, weir_field headers, weir_span name, weir_span value,
                       weir_error *error) {
    if (weir_span_is_ignoring_case(name, MHD_HTTP_HEADER_CONTENT_TYPE)) {
        job->content_type = value;
    }
    weir_field header;
    return !weir_is_utf8(name) ||
           (weir_field_append(headers, name, &header, error) &&
            weir_field_set(header, weir_text_or_bytes(weir_span_trim(value)), error));
}

static bool add_pairs(loading *job, weir_field http, weir_error *error) {
    weir_field query;
    weir_field headers;
    bool ok = weir_field_ensure(http, WEIR_SPAN("Query"), &query, error) &&
              weir_field_ensure(http, WEIR_SPAN("Headers"), &headers, error);
    for (weir_span rest = job->pairs; ok && rest.length > 0;) {
        bool is_header = rest.data[0] == MHD_HEADER_KIND;
        weir_span name = weir_span_after(take_string(&rest), 1);
        weir_span value = take_string(&rest);
        ok = is_header ? add_header(job, headers, name, value, error)
                       : add_argument(job, query, name, value, error);
    }
    return ok;
}

static bool make_transport_header(loading *job, const weir_id *id, const char *path_pattern,
                                  weir_message *message, weir_error *error) {
    weir_span id_bytes = {(const char *)id->bytes, sizeof id->bytes};
    weir_field http;
    return weir_field_ensure(weir_message_root(message), WEIR_SPAN("HTTP"), &http, error) &&
           set_child(http, WEIR_SPAN("RequestId"), weir_bytes_value(id_bytes), error) &&
           set_child(http, WEIR_SPAN("Method"), weir_text_value(job->method), error) &&
           set_child(http, WEIR_SPAN("Path"), weir_text_or_bytes(decode(job, job->path)), error) &&
           add_parameters(job, http, path_pattern, error) && add_pairs(job, http, error) &&
           weir_buffer_check(&job->scratch, error);
}

/* The Format is chosen as `weir put` chooses it. */
static bool load_body(const http_request *request, weir_charset charset, const weir_domain *domain,
                      bool has_body, weir_message *message, weir_error *error) {
    weir_span body = request_body(request);
    weir_envelope envelope = {.descriptor = weir_default_descriptor};
    weir_descriptor *descriptor = &envelope.descriptor;
    descriptor->msg_id = request->id;
    descriptor->coded_char_set_id = charset.ccsid;
    if (weir_charset_has_byte_order(charset)) {
        descriptor->encoding = charset.encoding;
    }
    if (charset.ccsid != 0 || weir_is_utf8(body)) {
        weir_span_copy(WEIR_SPAN(WEIR_MQFMT_STRING), descriptor->format, sizeof descriptor->format);
    }
    if (!has_body) {
        return weir_message_set_descriptor(message, descriptor, error);
    }
    bool ok = (envelope.body = weir_blob_copy(body, error)) &&
              weir_message_load(message, &envelope, domain, error);
    weir_envelope_release(&envelope);
    return ok;
}

static bool parse_body(weir_message *message, unsigned *refusal, weir_error *error) {
    const weir_domain *domain = weir_message_domain(message);
    weir_field body;
    if (!domain || weir_field_child(weir_message_root(message),
                                    weir_span_of(weir_domain_name(domain)), &body, error)) {
        return true;
    }
    *refusal = weir_error_is(error, WEIR_ERROR_SYSTEM) ? 0 : MHD_HTTP_BAD_REQUEST;
    return false;
}

/* A request that is refused is still loaded as far as it can be, for the failure terminal. */
bool request_load(const http_request *request, const char *path_pattern, const weir_domain *domain,
                  weir_message *message, unsigned *refusal, weir_error *error) {
    loading job = {.pairs = {request->bytes.data, request->head_length}};
    job.method = take_string(&job.pairs);
    job.path = take_string(&job.pairs);
    *refusal = 0;
    bool ok = make_transport_header(&job, &request->id, path_pattern, message, error);
    weir_buffer_free(&job.scratch);
    if (!ok) {
        return false;
    }
    weir_charset charset;
    bool knows_charset = http_content_type_charset(job.content_type, &charset, error);
    bool has_body =
        request_body(request).length > 0 || method_has_body(method_named(job.method.data));
    if (!load_body(request, knows_charset ? charset : (weir_charset){0}, domain, has_body, message,
                   error)) {
        return false;
    }
    if (job.has_bad_url) {
        *refusal = MHD_HTTP_BAD_REQUEST;
        return weir_fail(error, WEIR_ERROR_PARSE, "the path or the query is not UTF-8 text");
    }
    if (!knows_charset) {
        *refusal = MHD_HTTP_UNSUPPORTED_MEDIA_TYPE;
        return false;
    }
    return parse_body(message, refusal, error);
}

const char *request_id_text(const weir_id *id, char text[REQUEST_ID_TEXT_SIZE]) {
    weir_buffer digits = {0};
    weir_hex_encode(&digits, (weir_span){(const char *)id->bytes, sizeof id->bytes});
    weir_span_copy(weir_buffer_span(&digits), text, REQUEST_ID_TEXT_SIZE);
    weir_buffer_free(&digits);
    return text;
}
