#include "support/messages.h"

#include "message/field.h"
#include "support/fake_clock.h"

weir_message *new_message(const char *domain, weir_span body, int32_t ccsid) {
    static weir_workspace *workspace;
    if (!workspace) {
        require(workspace = weir_workspace_new(&fake_clock, &error));
    }
    weir_envelope envelope = {weir_default_descriptor, .body = weir_blob_copy(body, &error)};
    envelope.descriptor.coded_char_set_id = ccsid;
    weir_message *message = weir_message_new(workspace, &error);
    require(message && envelope.body);
    require(weir_message_load(message, &envelope, weir_domain_find(weir_span_of(domain), &error),
                              &error));
    weir_envelope_release(&envelope);
    return message;
}

bool reach_body(weir_message *message, const char *domain, weir_field *body) {
    weir_field first;
    return weir_field_child(weir_message_root(message), weir_span_of(domain), body, &error) &&
           weir_field_first_child(*body, &first, &error);
}

bool save_body(weir_message *message, weir_span *body) {
    weir_envelope envelope;
    if (!weir_message_save(message, &envelope, &error)) {
        return false;
    }
    weir_buffer bytes = {0};
    weir_buffer_append_span(&bytes, weir_blob_span(envelope.body));
    weir_envelope_release(&envelope);
    *body = keep(&bytes);
    return true;
}

static void append_outline(weir_buffer *text, weir_field field) {
    weir_value value = weir_field_value(field);
    bool is_quoted = value.kind == WEIR_VALUE_TEXT && value.span.length > 0;
    const name_binding *binding = field_is_node(field) ? field_node(field)->binding : NULL;
    weir_buffer_append_span(text, binding ? binding->uri : WEIR_SPAN(""));
    weir_buffer_append_span(text, weir_field_name(field));
    weir_buffer_append_text(text, weir_field_is_array(field) ? "[" : "(");
    weir_buffer_append_text(text, is_quoted ? "'" : value.kind == WEIR_VALUE_NULL ? "null" : "");
    weir_value_format(text, value);

    weir_field inner = weir_field_next_attribute(field, WEIR_NO_FIELD);
    for (; weir_field_exists(inner); inner = weir_field_next_attribute(field, inner)) {
        append_outline(text, inner);
    }
    require(weir_field_first_child(field, &inner, &error));
    for (; weir_field_exists(inner); inner = weir_field_next_sibling(inner)) {
        append_outline(text, inner);
    }
    weir_buffer_append_byte(text, ')');
}

weir_span outline(weir_field field) {
    weir_buffer text = {0};
    append_outline(&text, field);
    return keep(&text);
}
