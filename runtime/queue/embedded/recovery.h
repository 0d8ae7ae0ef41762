/* From the store into memory at start, and the other way at a clean stop. Neither needs the lock,
 * since no other thread is running. */
#ifndef WEIR_EMBEDDED_RECOVERY_H
#define WEIR_EMBEDDED_RECOVERY_H

#include "queue/embedded/manager.h"

bool recover(embedded_manager *manager, weir_error *error);

/* Writes what is only in memory, for the next start. */
bool preserve(embedded_manager *manager, weir_error *error);

#endif
