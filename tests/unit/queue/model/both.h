/* Each of these does one thing to the real queue manager and to the model, and fails the test if
 * they disagree. */
#ifndef WEIR_TEST_BOTH_H
#define WEIR_TEST_BOTH_H

#include "model.h"

enum {
    MOST_AT_ONCE = 4
};

/* Where the test has got to, for the text of a failure. */
extern char situation[64];

void both_start(void);
void both_stop(void);

/* Closes the handle, and opens another in its place. */
void both_reopen(int handle, int queue, int colour, bool resumes_groups, bool ignores_later_puts);

/* The message needs only its descriptor, length and colour. */
void both_put(int handle, int32_t options, model_message message);

/* Returns how many messages came. Options at one address are taken to be the same get, for which
 * the session should have been woken, until the watch is forgotten. */
size_t both_get(int handle, const weir_get_options *options, size_t capacity);
void both_forget_watch(int handle);

void both_commit(int session, size_t since);
void both_rollback(int session, size_t since, bool counted);
void both_advance(int64_t milliseconds);
void both_alter(int queue, model_queue attributes);
void both_restart(bool clean);
void both_sync(void);
void both_compare_depths(void);

#endif
