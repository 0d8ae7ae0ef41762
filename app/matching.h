/* --match Field=value, as get, browse and requeue take it. */
#ifndef WEIR_APP_MATCHING_H
#define WEIR_APP_MATCHING_H

#include <weir/queue.h>

/* Checks the matches, which may be NULL, and makes them the conditions to open a queue with. Ids
 * go into the get's options as well, where the queue manager has an index for them. */
bool matching_apply(const char *const *matches, weir_open_options *open, weir_get_options *get,
                    weir_error *error);

#endif
