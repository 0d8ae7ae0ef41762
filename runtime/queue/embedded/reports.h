/* The reports that a queue manager makes: of arrival, of delivery and of expiry. */
#ifndef WEIR_EMBEDDED_REPORTS_H
#define WEIR_EMBEDDED_REPORTS_H

#include "queue/embedded/manager.h"

/* Adds the report with that feedback to the unit of work, if the message asks for it. */
bool report_send(embedded_session *session, int32_t feedback, const weir_envelope *original,
                 weir_error *error);

/* Commits the entry's expiry report. The caller then discards it, without releasing the lock. */
void report_expiry(embedded_manager *manager, queue_entry *entry);

#endif
