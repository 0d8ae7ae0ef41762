/* Queue definitions as the store and the socket carry them. Attributes go by name, so a definition
 * written before an attribute existed gets that attribute's default. */
#ifndef WEIR_QUEUE_DEFINITION_H
#define WEIR_QUEUE_DEFINITION_H

#include "base/binary.h"

#include <weir/queue.h>

bool weir_definition_check(const weir_queue_definition *definition, weir_error *error);
void weir_write_definition(weir_buffer *buffer, const weir_queue_definition *definition);
void weir_read_definition(weir_reader *reader, weir_queue_definition *definition);

#endif
