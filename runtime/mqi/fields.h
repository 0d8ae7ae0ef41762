/* Reading and writing the fields of a caller's structures. */
#ifndef WEIR_MQI_FIELDS_H
#define WEIR_MQI_FIELDS_H

#include "mqi/status.h"

#include <weir/span.h>

/* Whether there is a structure, with this StrucId and a Version from 1 to `latest`. */
bool mqi_structure_is(const void *structure, const char *id, MQLONG latest);

#define MQI_IS(type, structure) mqi_structure_is(structure, type##_STRUC_ID, type##_CURRENT_VERSION)

/* A fixed field ends at a zero byte or its trailing blanks. `text` has room for `size` + 1. */
void mqi_read_text(char *text, const MQCHAR *field, size_t size);
void mqi_write_text(MQCHAR *field, size_t size, const char *text);

#define MQI_READ_TEXT(text, field) mqi_read_text(text, field, sizeof(field))
#define MQI_WRITE_TEXT(field, text) mqi_write_text(field, sizeof(field), text)

/* Where the text of an MQCHARV within `structure` is, or NULL. */
char *mqi_varying_address(const MQCHARV *varying, void *structure);

/* False if its length or address is not usable. */
bool mqi_read_varying(const MQCHARV *varying, void *structure, weir_span *text);

mqi_status mqi_check_buffer(MQLONG length, const void *buffer);

/* Copies as much as fits, and says how much that was. */
size_t mqi_fill(void *buffer, size_t capacity, weir_span bytes);

static inline bool mqi_several_bits(MQLONG bits) {
    return (bits & (bits - 1)) != 0;
}

#endif
