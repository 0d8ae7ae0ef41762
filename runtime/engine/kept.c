#include "engine/kept.h"

#include "envelope/descriptor_codec.h"

#define KEPT_PROPERTY "weir.kept"
#define DOMAIN_PROPERTY "weir.domain"
#define INPUT_PROPERTY "weir.input"

enum {
    KEPT_FORMAT = 1
};

bool kept_pack(const weir_context *context, weir_message *message, weir_span label,
               weir_envelope *record, weir_error *error) {
    weir_envelope saved;
    if (!weir_message_save(message, &saved, error)) {
        return false;
    }
    const weir_domain *domain = weir_message_domain(message);
    weir_buffer packed = {0};
    weir_write_number(&packed, KEPT_FORMAT);
    weir_write_descriptor(&packed, &saved.descriptor);
    weir_write_number(&packed, 0); /* spare */
    weir_write_span(&packed, weir_span_of(domain ? weir_domain_name(domain) : ""));
    weir_write_span(&packed, label);
    weir_write_number(&packed, weir_context_input(context));
    weir_write_span(&packed, weir_blob_span(saved.properties));
    record->body = weir_blob_retain(saved.body);
    bool ok = weir_message_pack_local(message, &packed, error) &&
              weir_buffer_check(&packed, error) &&
              weir_envelope_set_property(record, WEIR_SPAN(KEPT_PROPERTY),
                                         weir_bytes_value(weir_buffer_span(&packed)), error);
    weir_buffer_free(&packed);
    weir_envelope_release(&saved);
    return ok;
}

static weir_value property_of(const weir_envelope *envelope, weir_span name) {
    return weir_properties_find(weir_blob_span(envelope->properties), name);
}

bool is_kept_message(const weir_envelope *record) {
    return property_of(record, WEIR_SPAN(KEPT_PROPERTY)).kind == WEIR_VALUE_BYTES;
}

bool kept_unpack(const weir_envelope *record, int64_t age, weir_kept *kept, weir_error *error) {
    weir_value packed = property_of(record, WEIR_SPAN(KEPT_PROPERTY));
    weir_reader reader = {.rest = packed.kind == WEIR_VALUE_BYTES ? packed.span : WEIR_SPAN("")};
    *kept = (weir_kept){.record = weir_blob_retain(record->properties),
                        .envelope.body = weir_blob_retain(record->body)};
    bool is_known = weir_read_number(&reader) == KEPT_FORMAT;
    weir_read_descriptor(&reader, &kept->envelope.descriptor);
    int64_t lifetime = weir_expiry_to_deadline(kept->envelope.descriptor.expiry, 0);
    kept->envelope.descriptor.expiry = weir_expiry_from_deadline(lifetime, age);
    kept->has_expired = age >= lifetime;
    weir_read_number(&reader); /* spare */
    weir_span domain = weir_read_span(&reader);
    kept->label = weir_read_span(&reader);
    kept->input = (int)weir_read_number(&reader);
    weir_span properties = weir_read_span(&reader);
    kept->local = reader.rest;
    if (!is_known || reader.damaged) {
        return weir_fail(error, WEIR_ERROR_INVALID, "a message in the node's state cannot be read");
    }
    return (domain.length == 0 || (kept->domain = weir_domain_find(domain, error))) &&
           (properties.length == 0 ||
            (kept->envelope.properties = weir_blob_copy(properties, error)));
}

bool kept_to_letter(const weir_kept *kept, weir_envelope *letter, weir_error *error) {
    *letter = kept->envelope;
    weir_blob_retain(letter->properties);
    weir_blob_retain(letter->body);
    weir_span domain = weir_span_of(kept->domain ? weir_domain_name(kept->domain) : "BLOB");
    return weir_envelope_set_property(letter, WEIR_SPAN(DOMAIN_PROPERTY), weir_text_value(domain),
                                      error) &&
           (kept->input == 0 || weir_envelope_set_property(letter, WEIR_SPAN(INPUT_PROPERTY),
                                                           weir_integer_value(kept->input), error));
}

bool kept_from_letter(const weir_envelope *letter, weir_kept *kept, weir_error *error) {
    weir_value domain = property_of(letter, WEIR_SPAN(DOMAIN_PROPERTY));
    weir_value input = property_of(letter, WEIR_SPAN(INPUT_PROPERTY));
    weir_error unknown;
    *kept = (weir_kept){
        .envelope = *letter,
        .domain = weir_domain_find(domain.kind == WEIR_VALUE_TEXT ? domain.span : WEIR_SPAN("BLOB"),
                                   &unknown),
        .input = input.kind == WEIR_VALUE_INTEGER ? (int)input.integer : 0,
    };
    weir_blob_retain(letter->properties);
    weir_blob_retain(letter->body);
    return weir_envelope_set_property(&kept->envelope, WEIR_SPAN(DOMAIN_PROPERTY), (weir_value){0},
                                      error) &&
           weir_envelope_set_property(&kept->envelope, WEIR_SPAN(INPUT_PROPERTY), (weir_value){0},
                                      error);
}

bool weir_kept_restore(const weir_kept *kept, weir_message *message, weir_error *error) {
    return weir_message_load(message, &kept->envelope, kept->domain, error) &&
           weir_message_unpack_local(message, kept->local, error);
}

void weir_kept_release(weir_kept *kept) {
    weir_envelope_release(&kept->envelope);
    weir_blob_release(kept->record);
    kept->record = NULL;
}
