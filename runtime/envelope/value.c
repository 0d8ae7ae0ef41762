#include <weir/value.h>

#include <inttypes.h>
#include <weir/text.h>

void weir_value_format(weir_buffer *buffer, weir_value value) {
    switch (value.kind) {
    case WEIR_VALUE_NONE:
    case WEIR_VALUE_NULL:
        break;
    case WEIR_VALUE_BOOLEAN:
        weir_buffer_append_text(buffer, value.boolean ? "true" : "false");
        break;
    case WEIR_VALUE_INTEGER:
        weir_buffer_format(buffer, "%" PRId64, value.integer);
        break;
    case WEIR_VALUE_NUMBER:
    case WEIR_VALUE_TEXT:
        weir_buffer_append_span(buffer, value.span);
        break;
    case WEIR_VALUE_BYTES:
        weir_hex_encode(buffer, value.span);
        break;
    }
}
