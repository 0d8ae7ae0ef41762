/* A stored message without its body: a checksum, then the fields below in order. */
#ifndef WEIR_STORE_RECORD_H
#define WEIR_STORE_RECORD_H

#include <weir/envelope.h>

typedef struct weir_record {
    int64_t arrived_at;   /* wall time of the put on this queue, whatever its PutTime says */
    int64_t expires_at;   /* wall time, or 0 for never */
    int64_t hidden_until; /* wall time, 0 for not at all, or WEIR_FOREVER */
    uint64_t body_checksum;
    weir_descriptor descriptor;
    weir_span properties;
} weir_record;

uint64_t weir_checksum(weir_span bytes);

void weir_record_write(weir_buffer *buffer, const weir_record *record);

bool weir_record_is_intact(weir_span bytes);

/* False if the bytes do not decode. The properties point into them. */
bool weir_record_read(weir_span bytes, weir_record *record);

/* Whether it is intact, and is of a body with that checksum. */
bool weir_record_vouches_for(weir_span bytes, uint64_t body_checksum);

#endif
