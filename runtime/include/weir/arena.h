/* Memory that is freed all at once; all zeros is an empty arena. One thread at a time. */
#ifndef WEIR_ARENA_H
#define WEIR_ARENA_H

#include <weir/span.h>

typedef struct weir_arena {
    struct weir_arena_chunk *chunks;
    char *next;
    size_t room;
    size_t size; /* bytes held in all chunks */
} weir_arena;

/* Each gives NULL when memory runs out. Blocks are aligned for pointers and 64-bit numbers. */
WEIR_API void *weir_arena_allocate(weir_arena *arena, size_t size);
WEIR_API void *weir_arena_allocate_zeroed(weir_arena *arena, size_t size);

/* A terminated copy. */
WEIR_API char *weir_arena_copy(weir_arena *arena, weir_span text);

/* Ends every block, keeping one chunk of modest size for the next use. */
WEIR_API void weir_arena_reset(weir_arena *arena);

WEIR_API void weir_arena_free(weir_arena *arena);

#endif
