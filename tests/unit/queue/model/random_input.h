/* Seeded messages and options, drawn from few enough values that they often meet. */
#ifndef WEIR_TEST_RANDOM_INPUT_H
#define WEIR_TEST_RANDOM_INPUT_H

#include "model.h"

/* The seed also decides how many groups there are, and whether bodies outgrow the cache. */
void random_seed(int seed);

int random_below(int limit);
bool one_in(int chances);

model_message random_message(void);

/* Flags for a put in logical order, which mostly fit where the handle is. */
int32_t random_flags(const model_sequence *putting);

/* Every item of a group or of a message in segments, in order or not. Returns how many. */
enum {
    MOST_ITEMS = 128
};
size_t random_group(model_message items[MOST_ITEMS]);

weir_get_options random_get_options(void);

#endif
