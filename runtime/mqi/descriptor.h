/* Between the MQMD, with its extension, and Weir's descriptor. Only the fields of the MQMD's own
 * version are touched. */
#ifndef WEIR_MQI_DESCRIPTOR_H
#define WEIR_MQI_DESCRIPTOR_H

#include "mqi/status.h"

#include <weir/envelope.h>

/* Sets of fields. */
enum {
    MQI_GENERAL = 1,
    MQI_IDS = 2,
    MQI_IDENTITY = 4, /* the context that says who */
    MQI_ORIGIN = 8,   /* and that which says where and when */
    MQI_POSITION = 16,
    MQI_SEGMENTING = 32,
    MQI_CONTEXT = MQI_IDENTITY | MQI_ORIGIN,
    MQI_ALL_FIELDS = 63,
};

void mqi_read_descriptor(weir_descriptor *descriptor, const MQMD *md, int sets);
void mqi_write_descriptor(MQMD *md, const weir_descriptor *descriptor, int sets);
void mqi_copy_fields(weir_descriptor *target, const weir_descriptor *source, int sets);

/* If the data starts with an MQMDE that stands in for the descriptor's later fields, moves it
 * there. */
mqi_status mqi_absorb_extension(weir_descriptor *descriptor, weir_span *data);

/* The reverse: gives the MQMDE to put before the data, and makes the descriptor describe it. */
MQMDE mqi_emit_extension(weir_descriptor *descriptor);

#endif
