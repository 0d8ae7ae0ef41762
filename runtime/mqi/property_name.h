/* The names of properties. One of the usr folder is kept without that prefix. */
#ifndef WEIR_MQI_PROPERTY_NAME_H
#define WEIR_MQI_PROPERTY_NAME_H

#include "mqi/status.h"

#include <weir/span.h>

/* Gives a name, or a pattern that ends with %, as it is kept. It points into the caller's text. */
mqi_status mqi_read_property_name(MQCHARV *varying, weir_span *name);

/* Whether a property may be given this name. If `is_strict`, it must be identifiers and dots. */
bool mqi_is_property_name(weir_span name, bool is_strict);

bool mqi_property_name_matches(weir_span name, weir_span pattern);

#endif
