/* Messages for the targets that work on trees. Spans are in `scratch`. */
#ifndef WEIR_FUZZ_MESSAGES_H
#define WEIR_FUZZ_MESSAGES_H

#include "support/fuzz.h"

#include <weir/host/workspace.h>

/* The caller frees it. All share one workspace, as the messages of a worker do. */
weir_message *new_message(const char *domain, weir_span body, int32_t ccsid);

/* Parses the body. */
bool reach_body(weir_message *message, const char *domain, weir_field *body);

/* The body as a queue would carry it. */
bool save_body(weir_message *message, weir_span *body);

/* Every namespace, name and value at and below a field, in order, for comparing. A field that has
 * no value and one whose text is empty look alike, since XML and CSV cannot tell them apart. */
weir_span outline(weir_field field);

#endif
