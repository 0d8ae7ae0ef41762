#include "envelope/descriptor_codec.h"

static bool is_default(const weir_descriptor *descriptor, const weir_descriptor_field *field) {
    const char *place = (const char *)descriptor + field->offset;
    const char *usual = (const char *)&weir_default_descriptor + field->offset;
    if (field->kind == WEIR_VALUE_TEXT) {
        return place[0] == '\0';
    }
    if (field->kind == WEIR_VALUE_INTEGER) {
        return memcmp(place, usual, sizeof(int32_t)) == 0;
    }
    return memcmp(place, usual, field->size) == 0;
}

static const weir_descriptor_field *lowest_field(uint32_t mask) {
    return &weir_descriptor_fields[__builtin_ctz(mask)];
}

static void write_value(weir_buffer *buffer, weir_value value) {
    if (value.kind == WEIR_VALUE_INTEGER) {
        weir_write_number(buffer, value.integer);
    } else {
        weir_write_span(buffer, value.span);
    }
}

/* Every put comes through here. Unrolled, the first loop has the table's entries as constants. */
void weir_write_descriptor(weir_buffer *buffer, const weir_descriptor *descriptor) {
    uint32_t mask = 0;
#pragma GCC unroll 32
    for (size_t i = 0; i < WEIR_DESCRIPTOR_FIELD_COUNT; i++) {
        mask |= (uint32_t)!is_default(descriptor, &weir_descriptor_fields[i]) << i;
    }
    weir_write_number(buffer, mask);
    for (; mask != 0; mask &= mask - 1) {
        write_value(buffer, weir_descriptor_get(descriptor, lowest_field(mask)));
    }
}

static void read_field(weir_reader *reader, const weir_descriptor_field *field, char *place) {
    if (field->kind == WEIR_VALUE_INTEGER) {
        int32_t number = (int32_t)weir_read_number(reader);
        memcpy(place, &number, sizeof number);
    } else if (field->kind == WEIR_VALUE_TEXT) {
        weir_read_text(reader, place, field->size);
    } else {
        weir_span bytes = weir_read_span(reader);
        if (bytes.length == field->size) {
            memcpy(place, bytes.data, bytes.length);
        } else {
            reader->damaged = true;
        }
    }
}

void weir_read_descriptor(weir_reader *reader, weir_descriptor *descriptor) {
    *descriptor = weir_default_descriptor;
    uint64_t present = (uint64_t)weir_read_number(reader);
    if (present >> WEIR_DESCRIPTOR_FIELD_COUNT != 0) {
        reader->damaged = true;
        return;
    }
    for (uint32_t mask = (uint32_t)present; mask != 0; mask &= mask - 1) {
        const weir_descriptor_field *field = lowest_field(mask);
        read_field(reader, field, (char *)descriptor + field->offset);
    }
}
