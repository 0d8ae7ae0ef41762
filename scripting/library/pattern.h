/* Lua's patterns, matched under the time limit. Lua's own matcher cannot be interrupted, and a
 * short pattern can keep it busy for years. */
#ifndef WEIR_SCRIPTING_PATTERN_H
#define WEIR_SCRIPTING_PATTERN_H

#include "machine/boxes.h"

enum {
    MOST_CAPTURES = 32
};

typedef struct capture {
    const char *start;
    const char *end; /* NULL while it is open */
    bool is_position;
} capture;

typedef struct matcher {
    lua_State *L;
    weir_span subject;
    weir_span pattern; /* without any leading ^ */
    int depth;
    int capture_count;
    capture captures[MOST_CAPTURES];
} matcher;

/* Before the first match. */
void pattern_prepare(void);

/* The end of a match that starts exactly there, or NULL. A malformed pattern raises an error. */
const char *pattern_match(matcher *self, const char *start);

#endif
