/* Descriptors as the store and the socket carry them: a mask of the fields that differ from the
 * default, then those fields in order. */
#ifndef WEIR_DESCRIPTOR_CODEC_H
#define WEIR_DESCRIPTOR_CODEC_H

#include "base/binary.h"

#include <weir/envelope.h>

void weir_write_descriptor(weir_buffer *buffer, const weir_descriptor *descriptor);
void weir_read_descriptor(weir_reader *reader, weir_descriptor *descriptor);

#endif
