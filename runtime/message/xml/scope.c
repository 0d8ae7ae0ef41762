#include "message/xml/scope.h"

#include "message/xml/syntax.h"

void weir_xml_write_declaration(weir_buffer *output, const name_binding *binding) {
    weir_buffer_append_text(output, binding->prefix.length > 0 ? " xmlns:" : " xmlns");
    weir_buffer_append_span(output, binding->prefix);
    weir_buffer_append_text(output, "=\"");
    weir_xml_escape_attribute(output, binding->uri);
    weir_buffer_append_byte(output, '"');
}

void weir_xml_inherit(weir_buffer *scope, const name_binding *binding, weir_buffer *declarations) {
    if (scope_find(scope, binding->prefix).binding) {
        return;
    }
    scope_declare(scope, binding, 0);
    if (binding->uri.length > 0) {
        weir_xml_write_declaration(declarations, binding);
    }
}

void weir_xml_insert_declarations(weir_buffer *bytes, size_t start,
                                  const weir_buffer *declarations) {
    bytes->failed |= declarations->failed;
    if (declarations->length == 0 || !weir_buffer_reserve(bytes, declarations->length)) {
        return;
    }
    char *at = bytes->data + start;
    while (!xml_is_space(*at) && *at != '/' && *at != '>') {
        at++;
    }
    memmove(at + declarations->length, at, (size_t)(bytes->data + bytes->length - at));
    memcpy(at, declarations->data, declarations->length);
    bytes->length += declarations->length;
}
