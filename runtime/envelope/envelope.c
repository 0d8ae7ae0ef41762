#include <weir/envelope.h>

void weir_envelope_release(weir_envelope *envelope) {
    weir_blob_release(envelope->properties);
    weir_blob_release(envelope->body);
    envelope->properties = NULL;
    envelope->body = NULL;
}

bool weir_envelope_set_property(weir_envelope *envelope, weir_span name, weir_value value,
                                weir_error *error) {
    weir_buffer encoded = {0};
    weir_span old = weir_blob_span(envelope->properties);
    weir_message_property property;
    while (weir_properties_next(&old, &property)) {
        if (!weir_span_equal(property.name, name)) {
            weir_properties_append(&encoded, &property);
        }
    }
    if (value.kind != WEIR_VALUE_NONE) {
        weir_properties_append(&encoded, &(weir_message_property){.name = name, .value = value});
    }

    weir_blob *properties = NULL;
    bool ok = weir_buffer_check(&encoded, error);
    if (ok && encoded.length > 0) {
        properties = weir_blob_copy(weir_buffer_span(&encoded), error);
        ok = properties != NULL;
    }
    weir_buffer_free(&encoded);
    if (ok) {
        weir_blob_release(envelope->properties);
        envelope->properties = properties;
    }
    return ok;
}
