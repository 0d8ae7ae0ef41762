#include "http/client/response.h"

#include "http/common/content_type.h"
#include "http/common/headers.h"
#include "set_child.h"
#include "set_text.h"

#include <weir/text.h>

typedef struct response_body {
    weir_blob *bytes;
    const weir_domain *domain; /* NULL is BLOB */
    weir_charset charset;
    bool is_text;
} response_body;

bool response_is_success(const transfer *done) {
    return transfer_status(done) / 100 == 2;
}

/* A repeat is spelled as the first was, which makes them namesakes. */
static bool add_header(weir_field headers, const transfer_header *header, weir_error *error) {
    weir_field field;
    if (!weir_field_child(headers, header->name, &field, error)) {
        return false;
    }
    weir_span name = weir_field_exists(field) ? weir_field_name(field) : header->name;
    weir_value value = weir_text_or_bytes(header->value);
    return weir_field_append(headers, name, &field, error) && weir_field_set(field, value, error);
}

/* A response that does not replace the message must not become the status of its reply. */
static bool record_head(const transfer *done, bool replaces, weir_message *message,
                        weir_error *error) {
    weir_field http;
    weir_field headers;
    if (!weir_field_ensure(weir_message_root(message), WEIR_SPAN("HTTP"), &http, error) ||
        (!replaces && !weir_field_ensure(http, WEIR_SPAN("Response"), &http, error)) ||
        !set_child(http, WEIR_SPAN("Status"), weir_integer_value(transfer_status(done)), error) ||
        !weir_field_remove_child(http, WEIR_SPAN("Headers"), error) ||
        !weir_field_ensure(http, WEIR_SPAN("Headers"), &headers, error)) {
        return false;
    }
    for (transfer_header header = {0}; transfer_next_header(done, &header);) {
        if (http_is_token(header.name) && !add_header(headers, &header, error)) {
            return false;
        }
    }
    return true;
}

/* ---- What kind of body it is ---- */

static bool ends_with(weir_span text, const char *end) {
    return text.length >= strlen(end) &&
           weir_span_is_ignoring_case(weir_span_after(text, text.length - strlen(end)), end);
}

static const weir_domain *domain_of_content_type(weir_span content_type) {
    static const struct {
        const char *ending;
        const char *domain;
    } known[] = {
        {"/json", "JSON"}, {"+json", "JSON"}, {"/xml", "XML"}, {"+xml", "XML"}, {"/csv", "CSV"},
    };
    weir_span media_type;
    weir_span parameters;
    weir_span_split(content_type, ';', &media_type, &parameters);
    for (size_t i = 0; i < WEIR_COUNT(known); i++) {
        if (ends_with(weir_span_trim(media_type), known[i].ending)) {
            weir_error never;
            return weir_domain_find(weir_span_of(known[i].domain), &never);
        }
    }
    return NULL;
}

static bool is_blob(const weir_domain *domain) {
    return !domain || strcmp(weir_domain_name(domain), "BLOB") == 0;
}

/* An unknown charset, such as "binary", matters only to a body that is to be parsed. */
static bool describe(const transfer *done, const weir_domain *wanted, response_body *body,
                     weir_error *error) {
    weir_span content_type = transfer_content_type(done);
    weir_span bytes = weir_blob_span(body->bytes);
    if (bytes.length == 0) {
        return true;
    }
    const weir_domain *domain = wanted ? wanted : domain_of_content_type(content_type);
    weir_charset charset;
    if (!http_content_type_charset(content_type, &charset, error)) {
        return is_blob(domain);
    }
    body->domain = domain;
    body->charset = charset;
    body->is_text = !is_blob(domain) || !weir_charset_is_utf8(charset) || weir_is_utf8(bytes);
    return true;
}

/* ---- In place of the message's body ---- */

static void label(weir_descriptor *descriptor, const response_body *body) {
    weir_span format = body->is_text ? WEIR_SPAN(WEIR_MQFMT_STRING) : WEIR_SPAN("");
    weir_span_copy(format, descriptor->format, sizeof descriptor->format);
    descriptor->coded_char_set_id =
        body->charset.ccsid != 0 ? body->charset.ccsid : WEIR_CCSID_UTF8;
    if (weir_charset_has_byte_order(body->charset)) {
        descriptor->encoding &= ~WEIR_INTEGER_ENCODING_MASK;
        descriptor->encoding |= body->charset.encoding;
    }
}

/* The old body is removed first, so that it is not written out for nothing. */
static bool replace_body(const response_body *body, weir_message *message, weir_error *error) {
    const weir_domain *old = weir_message_domain(message);
    weir_envelope envelope;
    if ((old && !weir_field_remove_child(weir_message_root(message),
                                         weir_span_of(weir_domain_name(old)), error)) ||
        !weir_message_save(message, &envelope, error)) {
        return false;
    }
    label(&envelope.descriptor, body);
    envelope.body = weir_blob_retain(body->bytes);
    bool ok = weir_message_load(message, &envelope, body->domain, error);
    weir_envelope_release(&envelope);
    return ok;
}

/* ---- As a new field ---- */

static bool fill(weir_field field, const response_body *body, weir_error *error) {
    if (!is_blob(body->domain)) {
        weir_field document;
        return weir_message_parse(field.message, body->domain, body->bytes, body->charset,
                                  &document, error) &&
               weir_field_copy(field, document, error);
    }
    if (!body->domain && body->is_text) {
        return set_decoded_text(field, body->charset, weir_blob_span(body->bytes), error);
    }
    return weir_field_set(field, weir_bytes_value(weir_blob_span(body->bytes)), error);
}

static bool add_field(const weir_path *location, const response_body *body, weir_message *message,
                      weir_error *error) {
    weir_field field;
    if (!weir_path_append(location, message, &field, error)) {
        return false;
    }
    if (fill(field, body, error)) {
        return true;
    }
    weir_error ignored;
    weir_field_remove(field, &ignored); /* Environment is never rewound */
    return false;
}

static bool place(const weir_path *location, const response_body *body, weir_message *message,
                  weir_error *error) {
    if (weir_path_is_root(location)) {
        return replace_body(body, message, error);
    }
    return weir_blob_span(body->bytes).length == 0 || add_field(location, body, message, error);
}

bool response_insert(const response_settings *settings, const transfer *done, weir_message *message,
                     weir_error *error) {
    if (!record_head(done, weir_path_is_root(settings->location), message, error)) {
        return false;
    }
    response_body body = {.bytes = weir_blob_copy(transfer_body(done), error)};
    if (!body.bytes) {
        return false;
    }
    bool is_success = response_is_success(done);
    bool ok = describe(done, is_success ? settings->domain : NULL, &body, error) &&
              place(settings->location, &body, message, error);
    if (!ok && !is_success) {
        ok = place(settings->location, &(response_body){.bytes = body.bytes}, message, error);
    }
    weir_blob_release(body.bytes);
    if (!ok) {
        weir_error_prefix(error, "the response cannot go into %s",
                          weir_path_text(settings->location));
    }
    return ok;
}
