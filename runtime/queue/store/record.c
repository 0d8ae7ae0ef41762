#include "queue/store/record.h"

#include "envelope/descriptor_codec.h"

#include <endian.h>
#include <xxhash.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h> /* the same sums, with the widest vectors that the processor has */
#endif

enum {
    CHECKSUM_SIZE = sizeof(uint64_t)
};

uint64_t weir_checksum(weir_span bytes) {
    return XXH3_64bits(bytes.data, bytes.length);
}

void weir_record_write(weir_buffer *buffer, const weir_record *record) {
    size_t start = buffer->length;
    uint64_t checksum = 0;
    weir_buffer_append(buffer, &checksum, CHECKSUM_SIZE);
    weir_write_number(buffer, record->arrived_at);
    weir_write_number(buffer, record->expires_at);
    weir_write_number(buffer, record->hidden_until);
    weir_write_number(buffer, (int64_t)record->body_checksum);
    weir_write_descriptor(buffer, &record->descriptor);
    weir_write_span(buffer, record->properties);
    if (!buffer->failed) {
        weir_span covered = weir_span_after(weir_buffer_span(buffer), start + CHECKSUM_SIZE);
        checksum = htole64(weir_checksum(covered));
        memcpy(buffer->data + start, &checksum, CHECKSUM_SIZE);
    }
}

bool weir_record_is_intact(weir_span bytes) {
    uint64_t checksum;
    if (bytes.length < CHECKSUM_SIZE) {
        return false;
    }
    memcpy(&checksum, bytes.data, CHECKSUM_SIZE);
    return le64toh(checksum) == weir_checksum(weir_span_after(bytes, CHECKSUM_SIZE));
}

static inline void read_head(weir_reader *reader, weir_record *record) {
    record->arrived_at = weir_read_number(reader);
    record->expires_at = weir_read_number(reader);
    record->hidden_until = weir_read_number(reader);
    record->body_checksum = (uint64_t)weir_read_number(reader);
}

bool weir_record_read(weir_span bytes, weir_record *record) {
    if (bytes.length < CHECKSUM_SIZE) {
        return false;
    }
    weir_reader reader = {.rest = weir_span_after(bytes, CHECKSUM_SIZE)};
    read_head(&reader, record);
    weir_read_descriptor(&reader, &record->descriptor);
    record->properties = weir_read_span(&reader);
    return !reader.damaged;
}

bool weir_record_vouches_for(weir_span bytes, uint64_t body_checksum) {
    if (!weir_record_is_intact(bytes)) {
        return false;
    }
    weir_reader reader = {.rest = weir_span_after(bytes, CHECKSUM_SIZE)};
    weir_record record;
    read_head(&reader, &record);
    return !reader.damaged && record.body_checksum == body_checksum;
}
