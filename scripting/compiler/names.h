/* Finds the names that could only fail at run time. */
#ifndef WEIR_SCRIPTING_NAMES_H
#define WEIR_SCRIPTING_NAMES_H

#include "rewriter/syntax.h"

/* Appends the names of the globals that the source assigns, each with a terminator. */
void names_gather_assigned(const syntax *parsed, weir_buffer *assigned);

/* Fails if the phrase is a name that cannot be used so, given all that a program assigns. */
bool names_check(const phrase *name, weir_span assigned, const syntax *parsed, weir_error *error);

/* Whether the source cannot run on the globals that all runs share. */
bool names_need_own_globals(const syntax *parsed);

#endif
