/* Root.MQMD: the typed descriptor, seen as fields. */
#ifndef WEIR_MESSAGE_MQMD_H
#define WEIR_MESSAGE_MQMD_H

#include "message/field.h"

/* The field must be one of the MQMD's own. */
static inline const weir_descriptor_field *mqmd_field(weir_field field) {
    return &weir_descriptor_fields[field.id - FIELD_IN_MQMD];
}

bool weir_mqmd_child(weir_message *message, weir_span name, weir_field *child, weir_error *error);
weir_value weir_mqmd_value(weir_field field);
bool weir_mqmd_set(weir_field field, weir_value value, weir_error *error);

/* Replaces the whole MQMD with the source's children. The fields it lacks get their defaults. */
bool weir_mqmd_copy(weir_message *message, weir_field source, weir_error *error);

#endif
