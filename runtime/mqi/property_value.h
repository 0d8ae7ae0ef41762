/* Between a property's value and the bytes of its MQTYPE, in the machine's byte order. */
#ifndef WEIR_MQI_PROPERTY_VALUE_H
#define WEIR_MQI_PROPERTY_VALUE_H

#include "mqi/status.h"

#include <weir/envelope.h>

/* Reads a value of the property's type. It may point into `data` or `storage`. */
mqi_status mqi_read_value(weir_message_property *property, const MQSMPO *smpo, MQLONG length,
                          const void *data, weir_buffer *storage);

/* Changes the property's type, where JMS would allow it. The value may point into `storage`. */
mqi_status mqi_convert_type(weir_message_property *property, MQLONG type, weir_buffer *storage);

/* Appends the value's bytes, and says in the MQIMPO how they are encoded. */
mqi_status mqi_write_value(const weir_message_property *property, MQIMPO *impo, weir_buffer *bytes);

#endif
