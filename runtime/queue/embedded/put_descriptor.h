/* The rules for the descriptor of a message that is being put. */
#ifndef WEIR_EMBEDDED_PUT_DESCRIPTOR_H
#define WEIR_EMBEDDED_PUT_DESCRIPTOR_H

#include "queue/embedded/manager.h"

/* Needs no lock. */
bool descriptor_check(const weir_descriptor *descriptor, weir_error *error);

/* Fills in what was left to the queue and the queue manager, apart from the group fields. The queue
 * may be NULL if nothing was left to it. */
void descriptor_complete(embedded_manager *manager, const local_queue *queue, int32_t options,
                         weir_descriptor *descriptor);

/* Makes the flags imply what they should, before the message is placed in its group. */
void descriptor_imply_flags(weir_descriptor *descriptor);

/* Checks the group fields against the flags, and resets or generates those that are not given. */
bool descriptor_complete_group(embedded_manager *manager, size_t length,
                               weir_descriptor *descriptor, weir_error *error);

void generate_unique(embedded_manager *manager, unsigned char bytes[sizeof(uint64_t)]);

#endif
