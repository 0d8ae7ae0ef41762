/* A message as HTTP headers and a body of text. */
#include "api/rest/rest.h"
#include "http/common/content_type.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>
#include <weir/text.h>

#define CORRELATION_HEADER "ibm-mq-md-correlationId"
#define EXPIRY_HEADER "ibm-mq-md-expiry"
#define PERSISTENCE_HEADER "ibm-mq-md-persistence"
#define PRIORITY_HEADER "ibm-mq-md-priority"
#define PROPERTIES_HEADER "ibm-mq-usr"
#define REPLY_HEADER "ibm-mq-md-replyTo"

enum {
    MILLISECONDS_IN_TENTH = 100,
    HIGHEST_PRIORITY = 9,
    LONGEST_PROPERTIES_HEADER = 32 * 1024,
};

/* ---- From a request ---- */

/* A time to live of 0 is unlimited, as in JMS. */
static bool read_expiry(const char *text, int32_t *expiry, weir_error *error) {
    api_range range = {0, (int64_t)WEIR_MAX_EXPIRY * MILLISECONDS_IN_TENTH};
    int64_t left = 0;
    if (text && strcasecmp(text, "unlimited") != 0 &&
        !api_parse_number(EXPIRY_HEADER, text, range, &left, error)) {
        return false;
    }
    *expiry = left == 0 ? WEIR_MQEI_UNLIMITED
                        : (int32_t)((left + MILLISECONDS_IN_TENTH - 1) / MILLISECONDS_IN_TENTH);
    return true;
}

static bool read_persistence(const char *text, int32_t *persistence, weir_error *error) {
    if (!text) {
        return true;
    }
    bool is_persistent = strcasecmp(text, "persistent") == 0;
    *persistence = is_persistent ? WEIR_MQPER_PERSISTENT : WEIR_MQPER_NOT_PERSISTENT;
    return is_persistent || strcasecmp(text, "nonPersistent") == 0 ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     PERSISTENCE_HEADER ": '%s' is not persistent or nonPersistent", text);
}

static bool read_priority(const char *text, int32_t *priority, weir_error *error) {
    int64_t given = *priority;
    bool ok =
        !text || strcasecmp(text, "asDestination") == 0 ||
        api_parse_number(PRIORITY_HEADER, text, (api_range){0, HIGHEST_PRIORITY}, &given, error);
    *priority = (int32_t)given;
    return ok;
}

static bool read_reply_to(const char *text, weir_descriptor *descriptor, weir_error *error) {
    if (!text) {
        return true;
    }
    weir_span queue;
    weir_span manager;
    bool has_manager = weir_span_split(weir_span_of(text), '@', &queue, &manager);
    if (!weir_queue_name_check(queue, error) ||
        (has_manager && !weir_queue_name_check(manager, error))) {
        return weir_fail(error, WEIR_ERROR_INVALID,
                         REPLY_HEADER ": '%s' is not QUEUE or QUEUE@MANAGER", text);
    }
    weir_span_copy(queue, descriptor->reply_to_q, sizeof descriptor->reply_to_q);
    weir_span_copy(manager, descriptor->reply_to_q_mgr, sizeof descriptor->reply_to_q_mgr);
    descriptor->msg_type = WEIR_MQMT_REQUEST;
    return true;
}

static bool read_properties(api_call *call, weir_envelope *message, weir_error *error) {
    weir_buffer list = {0};
    weir_buffer encoded = {0};
    call->request->header_list(call->request, PROPERTIES_HEADER, &list);
    bool ok = weir_buffer_check(&list, error) &&
              rest_read_properties(weir_buffer_span(&list), &encoded, error) &&
              weir_buffer_check(&encoded, error) &&
              (encoded.length == 0 ||
               (message->properties = weir_blob_copy(weir_buffer_span(&encoded), error)));
    weir_buffer_free(&list);
    weir_buffer_free(&encoded);
    return ok;
}

static bool read_correlation(api_call *call, weir_envelope *message, weir_error *error) {
    const char *own = NULL;
    return rest_read_correlation_id(call, rest_header(call, CORRELATION_HEADER),
                                    &message->descriptor.correl_id, &own, error) &&
           (!own || weir_envelope_set_property(message, WEIR_SPAN(CORRELATION_PROPERTY),
                                               weir_text_value(weir_span_of(own)), error));
}

static bool is_text_type(weir_span type) {
    static const char *const types[] = {
        "text/plain", "text/html", "text/xml", "application/json", "application/xml",
    };
    for (size_t i = 0; i < WEIR_COUNT(types); i++) {
        if (weir_span_is_ignoring_case(weir_span_trim(type), types[i])) {
            return true;
        }
    }
    return false;
}

/* The bytes are kept as they came, and labelled with their character set. */
static bool read_body(api_call *call, weir_envelope *message, weir_error *error) {
    const char *header = rest_header(call, "Content-Type");
    weir_span type;
    weir_span parameters;
    weir_span_split(weir_span_of(header ? header : ""), ';', &type, &parameters);
    if (!is_text_type(type)) {
        return rest_fail(call, STATUS_UNSUPPORTED_TYPE, error,
                         "the Content-Type must be text/plain, text/html, text/xml, "
                         "application/json or application/xml");
    }
    weir_descriptor *descriptor = &message->descriptor;
    weir_charset charset;
    weir_buffer text = {0};
    bool is_text = http_content_type_charset(parameters, &charset, error) &&
                   weir_charset_decode(charset, call->request->body, &text, error);
    weir_buffer_free(&text);
    if (!is_text) {
        call->response->status = STATUS_UNSUPPORTED_TYPE;
        return false;
    }
    descriptor->coded_char_set_id = charset.ccsid;
    descriptor->encoding = charset.encoding != 0 ? charset.encoding : descriptor->encoding;
    weir_span_copy(WEIR_SPAN(WEIR_MQFMT_STRING), descriptor->format, sizeof descriptor->format);
    return (message->body = weir_blob_copy(call->request->body, error)) != NULL;
}

bool rest_read_message(api_call *call, weir_envelope *message, weir_error *error) {
    *message = (weir_envelope){.descriptor = weir_default_descriptor};
    weir_descriptor *descriptor = &message->descriptor;
    return read_expiry(rest_header(call, EXPIRY_HEADER), &descriptor->expiry, error) &&
           read_persistence(rest_header(call, PERSISTENCE_HEADER), &descriptor->persistence,
                            error) &&
           read_priority(rest_header(call, PRIORITY_HEADER), &descriptor->priority, error) &&
           read_reply_to(rest_header(call, REPLY_HEADER), descriptor, error) &&
           read_properties(call, message, error) && read_correlation(call, message, error) &&
           read_body(call, message, error);
}

/* ---- To a response ---- */

static void add_number(api_call *call, const char *name, int64_t number) {
    char digits[sizeof "-9223372036854775808"];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    api_add_header(call, name, digits);
}

/* Frees the value. An empty one is left out. */
static void add_buffer(api_call *call, const char *name, weir_buffer *value) {
    if (value->length > 0) {
        api_add_header(call, name, weir_buffer_text(value));
    }
    call->response->headers.failed |= value->failed;
    weir_buffer_free(value);
}

static void write_reply_to(api_call *call, const weir_descriptor *descriptor) {
    weir_buffer value = {0};
    weir_append_printable(&value, weir_span_of(descriptor->reply_to_q));
    if (value.length > 0 && descriptor->reply_to_q_mgr[0] != '\0') {
        weir_buffer_append_byte(&value, '@');
        weir_append_printable(&value, weir_span_of(descriptor->reply_to_q_mgr));
    }
    add_buffer(call, REPLY_HEADER, &value);
}

static void write_descriptor(api_call *call, const weir_envelope *message) {
    const weir_descriptor *descriptor = &message->descriptor;
    const char *correlation = rest_correlation_id(call, message);
    api_add_header(call, "ibm-mq-md-messageId", rest_message_id(call, message));
    if (correlation) {
        api_add_header(call, CORRELATION_HEADER, correlation);
    }
    if (descriptor->expiry == WEIR_MQEI_UNLIMITED) {
        api_add_header(call, EXPIRY_HEADER, "unlimited");
    } else {
        add_number(call, EXPIRY_HEADER, (int64_t)descriptor->expiry * MILLISECONDS_IN_TENTH);
    }
    api_add_header(call, PERSISTENCE_HEADER,
                   descriptor->persistence == WEIR_MQPER_PERSISTENT ? "persistent"
                                                                    : "nonPersistent");
    write_reply_to(call, descriptor);
    if (rest_is_v3(call)) {
        add_number(call, PRIORITY_HEADER, descriptor->priority);
    }
}

static bool write_properties(api_call *call, const weir_envelope *message, weir_error *error) {
    weir_buffer list = {0};
    rest_write_properties(weir_blob_span(message->properties), &list);
    bool fits = list.length <= LONGEST_PROPERTIES_HEADER;
    add_buffer(call, PROPERTIES_HEADER, &list);
    return fits || weir_fail(error, WEIR_ERROR_LIMIT, "its properties need a header of over %d KiB",
                             LONGEST_PROPERTIES_HEADER / 1024);
}

bool rest_write_message(api_call *call, const weir_envelope *message, weir_error *error) {
    const weir_descriptor *descriptor = &message->descriptor;
    bool ok = (strcmp(descriptor->format, WEIR_MQFMT_STRING) == 0 ||
               weir_fail_reason(error, WEIR_MQRC_FORMAT_ERROR, "its Format is not MQSTR")) &&
              weir_charset_decode(weir_descriptor_charset(descriptor),
                                  weir_blob_span(message->body), &call->response->body, error) &&
              (!rest_is_v3(call) || write_properties(call, message, error));
    if (!ok) {
        call->response->status = STATUS_NOT_IMPLEMENTED;
        weir_error_prefix(error, "message %s stays on its queue", rest_message_id(call, message));
        return false;
    }
    api_add_header(call, "Content-Type", "text/plain;charset=utf-8");
    write_descriptor(call, message);
    return weir_buffer_check(&call->response->headers, error) &&
           weir_buffer_check(&call->response->body, error);
}
