/* What the store keeps. The input is the kind, and the bytes of a message's record with its
 * descriptor, of properties or of a queue's definition; or a document to keep in Local.
 *
 * Whatever is read is written as bytes that give the same again, and those are refused if they are
 * cut short. A record with a changed bit is not intact. Local is unpacked as it was packed. */
#include "support/messages.h"

#include "queue/definition.h"
#include "queue/store/record.h"

/* Reads the bytes and writes what they held. False if they are damaged. */
typedef bool rewriter(weir_span bytes, weir_buffer *written);

static void check_record(const weir_record *record, weir_buffer *written) {
    weir_record read;
    require(weir_record_read(weir_buffer_span(written), &read));
    require(read.arrived_at == record->arrived_at && read.expires_at == record->expires_at);
    require(read.hidden_until == record->hidden_until);
    require(read.body_checksum == record->body_checksum);
    require_same(read.properties, record->properties);
    for (size_t i = 0; i < WEIR_DESCRIPTOR_FIELD_COUNT; i++) {
        weir_value before = weir_descriptor_get(&record->descriptor, &weir_descriptor_fields[i]);
        weir_value after = weir_descriptor_get(&read.descriptor, &weir_descriptor_fields[i]);
        require(before.kind == WEIR_VALUE_INTEGER ? after.integer == before.integer
                                                  : weir_span_equal(after.span, before.span));
    }

    require(weir_record_is_intact(weir_buffer_span(written)));
    char *changed = &written->data[record->body_checksum % written->length];
    *changed ^= 1;
    require(!weir_record_is_intact(weir_buffer_span(written)));
    *changed ^= 1;
}

static bool rewrite_record(weir_span bytes, weir_buffer *written) {
    weir_record record;
    if (!weir_record_read(bytes, &record)) {
        return false;
    }
    weir_record_write(written, &record);
    check_record(&record, written);
    return true;
}

static bool rewrite_properties(weir_span bytes, weir_buffer *written) {
    for (weir_message_property property; weir_properties_next(&bytes, &property);) {
        weir_properties_append(written, &property);
    }
    return bytes.length == 0;
}

static bool rewrite_definition(weir_span bytes, weir_buffer *written) {
    weir_reader reader = {.rest = bytes};
    weir_queue_definition definition;
    weir_read_definition(&reader, &definition);
    if (reader.damaged) {
        return false;
    }
    if (!weir_definition_check(&definition, &error)) {
        require_cause();
    }
    weir_write_definition(written, &definition);
    return true;
}

static bool rewrite_with(rewriter *rewrite, weir_span bytes, weir_span *result) {
    weir_buffer written = {0};
    bool ok = rewrite(bytes, &written);
    *result = keep(&written);
    return ok;
}

static void check_rewriting(rewriter *rewrite, weir_span bytes) {
    weir_span first;
    weir_span second;
    if (!rewrite_with(rewrite, bytes, &first) || first.length == 0) {
        return;
    }
    require(rewrite_with(rewrite, first, &second));
    require_same(second, first);
    require(!rewrite_with(rewrite, (weir_span){first.data, first.length - 1}, &second));
}

/* Local.Kept in the domain's format, or the reason why it has none. */
static weir_span spell_kept(weir_message *message, const weir_domain *domain) {
    weir_field kept;
    weir_buffer text = {0};
    require(weir_field_child(weir_message_local(message), WEIR_SPAN("Kept"), &kept, &error));
    if (!weir_field_serialize(kept, domain, &text, &error)) {
        weir_buffer_append_text(&text, error.text);
    }
    return keep(&text);
}

static void check_unpacking(weir_message *original, const weir_domain *domain) {
    weir_buffer bytes = {0};
    require(weir_message_pack_local(original, &bytes, &error));
    weir_span packed = keep(&bytes);
    weir_message *restored = new_message("BLOB", WEIR_SPAN(""), 0);
    require(weir_message_unpack_local(restored, packed, &error));
    require(
        !weir_message_unpack_local(restored, (weir_span){packed.data, packed.length - 1}, &error));
    require_cause();
    require_same(outline(weir_message_local(restored)), outline(weir_message_local(original)));
    require_same(spell_kept(restored, domain), spell_kept(original, domain));
    weir_message_free(restored);
}

/* A packed Local has a checksum, so the way to vary it is to vary what it holds. */
static void check_local(const char *domain, weir_span document) {
    weir_message *message = new_message(domain, document, 0);
    weir_field body;
    weir_field kept;
    if (reach_body(message, domain, &body)) {
        require(weir_field_ensure(weir_message_local(message), WEIR_SPAN("Kept"), &kept, &error));
        require(weir_field_copy(kept, body, &error));
        check_unpacking(message, weir_message_domain(message));
    }
    weir_message_free(message);
}

void fuzz(weir_span input) {
    static rewriter *const rewriters[] = {rewrite_record, rewrite_properties, rewrite_definition};
    size_t kind = take_choice(&input, WEIR_COUNT(rewriters) + 1);
    if (kind < WEIR_COUNT(rewriters)) {
        check_rewriting(rewriters[kind], input);
    } else {
        const char *domain = take_choice(&input, 2) ? "JSON" : "XML";
        check_local(domain, input);
    }
}
