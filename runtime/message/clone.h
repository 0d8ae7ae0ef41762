/* The deep copy of one node's content onto another. */
#ifndef WEIR_MESSAGE_CLONE_H
#define WEIR_MESSAGE_CLONE_H

#include "message/field.h"

/* Each builds the copy aside, by the rules of the target's domain, and only then replaces the
 * target's value, attributes and children. Both fields are elements or tops. */
bool weir_clone_content(weir_field target, weir_field source, weir_error *error);
bool weir_clone_descriptor(weir_field target, const weir_descriptor *descriptor, weir_error *error);

#endif
