/* Arrays: fields whose children are items. */
#ifndef WEIR_MESSAGE_ARRAYS_H
#define WEIR_MESSAGE_ARRAYS_H

#include "message/field.h"

/* Whether a position after the field's name chooses among its items, and not its namesakes. */
bool weir_array_has_positions(weir_field field);

/* The item at a position from 1, where a field that is no array is its own only item. Position 0
 * is the field itself. */
weir_field weir_array_item(weir_field field, size_t position);

/* Refuses a position straight after a CSV document, which looks as if it chose a row. */
bool weir_array_check_position(weir_field field, size_t position, weir_error *error);

/* weir_field_append_item(), for a name with prefixes of its own. */
bool weir_array_append(weir_field parent, written_name name, weir_field *child, weir_error *error);

#endif
