/* Whether an entry is one that a get wants. Everything here needs the manager's lock. */
#ifndef WEIR_EMBEDDED_SELECTION_H
#define WEIR_EMBEDDED_SELECTION_H

#include "queue/embedded/local_queue.h"

/* Gets with equal criteria on one handle want the same entries. */
search_criteria criteria_of(const queue_handle *handle, const weir_get_options *options);

/* Whether the get takes every available message, with no id, condition or completeness to meet. */
bool takes_any_message(const queue_handle *handle, const weir_get_options *options);

/* Whether a get with those options, which leaves that state, has begun something that a reader who
 * resumes groups must be able to finish. */
bool keeps_progress(const queue_handle *handle, const weir_get_options *options,
                    const group_state *state);

/* The match options: those for a place in a group, and all of them. `group_id` may be NULL. */
bool matches_place(const weir_get_options *options, const weir_id *group_id,
                   group_position position);
bool matches(const weir_get_options *options, const queue_entry *entry);

bool has_its_segments(const queue_handle *handle, int32_t options, group_member *member);

/* Whether it will do for a get that is not inside a group, apart from the handle's conditions. */
bool suits(const queue_handle *handle, const weir_get_options *options, const queue_entry *entry);

/* An entry that is not loaded may still meet them. */
bool may_meet_conditions(const queue_handle *handle, const queue_entry *entry);

/* Loads the entry without releasing the lock, for a search that could not remember the answer. One
 * that cannot be read passes, so that the caller's own load reports it. */
bool meets_conditions_now(const queue_handle *handle, queue_entry *entry);

#endif
