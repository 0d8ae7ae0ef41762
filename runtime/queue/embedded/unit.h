/* A session's unit of work: the list of its puts and gets, committed or undone from any point. */
#ifndef WEIR_EMBEDDED_UNIT_H
#define WEIR_EMBEDDED_UNIT_H

#include "queue/embedded/manager.h"

/* Makes sure that unit_record() will succeed. Needs no lock. */
bool unit_reserve(embedded_session *session, size_t put_size, weir_error *error);

/* Whether a recent operation had this very body. Needs no lock. */
bool unit_knows_body(const embedded_session *session, const weir_blob *body);

/* Sums the body only if the unit does not know it. Needs no lock. */
uint64_t unit_checksum_of(const embedded_session *session, const weir_blob *body);

/* Notes the get of a held or cancelled entry, or the put of an uncommitted one. */
void unit_record(embedded_session *session, queue_entry *entry, size_t put_size,
                 group_position progress);

/* Changes one of a handle's group states, until a rollback to `since` or before. */
bool unit_change_state(queue_handle *handle, weir_savepoint since, group_state *state,
                       const group_state *next, weir_error *error);
void unit_forget_handle(embedded_session *session, const queue_handle *handle);

/* A commit first waits for the batch to have room; unit_apply() is the rest of it. */
bool unit_commit(embedded_session *session, weir_savepoint since, weir_error *error);
void unit_apply(embedded_session *session, weir_savepoint since);
void unit_rollback(embedded_session *session, weir_savepoint since, weir_backout backout);
void unit_free(embedded_session *session);

#endif
