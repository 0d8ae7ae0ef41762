#include "http/common/headers.h"

#include <ctype.h>
#include <strings.h>

const weir_property http_header_properties[] = {
    {
        .name = "name",
        .help = "The header's name.",
        .type = WEIR_PROPERTY_TEXT,
        .offset = offsetof(http_header_setting, name),
        .required = true,
    },
    {
        .name = "value",
        .help = "Its value. A control character in it, such as a line end, is an error.",
        .type = WEIR_PROPERTY_TEMPLATE,
        .offset = offsetof(http_header_setting, value),
        .required = true,
        .may_be_text = true,
    },
    {0},
};

bool http_is_token(weir_span text) {
    for (size_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (!isalnum(c) && (c == '\0' || !strchr("!#$%&'*+-.^_`|~", c))) {
            return false;
        }
    }
    return text.length > 0;
}

/* The value may be a secret, so the error does not show it. */
static bool check_value(weir_span value, weir_error *error) {
    for (size_t i = 0; i < value.length; i++) {
        unsigned char c = (unsigned char)value.data[i];
        if (iscntrl(c)) {
            return weir_fail(error, WEIR_ERROR_INVALID,
                             "a header cannot hold the control character 0x%02x", c);
        }
    }
    return true;
}

static bool check_name(const char *name, weir_error *error) {
    static const char *const framing[] = {"Connection", "Content-Length", "Transfer-Encoding"};
    for (size_t i = 0; i < WEIR_COUNT(framing); i++) {
        if (strcasecmp(name, framing[i]) == 0) {
            return weir_fail(error, WEIR_ERROR_INVALID, "Weir sets this one itself");
        }
    }
    return http_is_token(weir_span_of(name)) ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     "a name has letters, digits and marks such as '-', and no space or colon");
}

bool http_headers_check(const weir_list *headers, weir_error *error) {
    const http_header_setting *each = headers->items;
    for (size_t i = 0; i < headers->count; i++) {
        const char *constant = weir_template_constant(each[i].value);
        if (!check_name(each[i].name, error) ||
            (constant && !check_value(weir_span_trim(weir_span_of(constant)), error))) {
            weir_error_prefix(error, "header '%s'", each[i].name);
            return false;
        }
    }
    return true;
}

bool http_headers_have(const weir_list *headers, const char *name) {
    const http_header_setting *each = headers->items;
    for (size_t i = 0; i < headers->count; i++) {
        if (strcasecmp(each[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool escape_value(weir_buffer *text, weir_value value, weir_error *error) {
    if (value.kind == WEIR_VALUE_BYTES) {
        return weir_escape_display(text, value, error);
    }
    return weir_escape_exact(text, value, error);
}

static bool render_one(weir_context *context, const http_header_setting *header,
                       weir_message *message, weir_buffer *text, weir_buffer *rendered,
                       weir_error *error) {
    weir_buffer_clear(text);
    if (!weir_template_render(context, header->value, message, escape_value, text, error)) {
        return false;
    }
    weir_span value = weir_span_trim(weir_buffer_span(text));
    if (!check_value(value, error)) {
        return false;
    }
    header_list_add(rendered, header->name, value);
    return weir_buffer_check(rendered, error);
}

bool http_headers_render(weir_context *context, const weir_list *headers, weir_message *message,
                         weir_buffer *rendered, weir_error *error) {
    const http_header_setting *each = headers->items;
    weir_buffer text = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < headers->count; i++) {
        if (!(ok = render_one(context, &each[i], message, &text, rendered, error))) {
            weir_error_prefix(error, "header '%s'", each[i].name);
        }
    }
    weir_buffer_free(&text);
    return ok;
}
