#include <weir/arena.h>

#include <stdint.h>
#include <stdlib.h>

enum {
    ALIGNMENT = 8,
    SMALLEST_CHUNK = 4 * 1024,
    LARGEST_CHUNK = 1024 * 1024, /* unless one block needs more */
};

typedef struct weir_arena_chunk {
    struct weir_arena_chunk *older;
    size_t size;
    char data[];
} chunk;

/* Chunks double, so an arena that is reset settles on one that holds a whole use. */
static bool add_chunk(weir_arena *arena, size_t needed) {
    size_t size = arena->size * 2;
    size = size < SMALLEST_CHUNK ? SMALLEST_CHUNK : size;
    size = size > LARGEST_CHUNK ? LARGEST_CHUNK : size;
    size = size < needed ? needed : size;
    chunk *added = malloc(sizeof *added + size);
    if (!added) {
        return false;
    }
    added->older = arena->chunks;
    added->size = size;
    arena->chunks = added;
    arena->next = added->data;
    arena->room = size;
    arena->size += size;
    return true;
}

void *weir_arena_allocate(weir_arena *arena, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if ((size > arena->room || !arena->next) && !add_chunk(arena, size)) {
        return NULL;
    }
    void *block = arena->next;
    arena->next += size;
    arena->room -= size;
    return block;
}

void *weir_arena_allocate_zeroed(weir_arena *arena, size_t size) {
    void *block = weir_arena_allocate(arena, size);
    return block ? memset(block, 0, size) : NULL;
}

char *weir_arena_copy(weir_arena *arena, weir_span text) {
    char *copy = weir_arena_allocate(arena, text.length + 1);
    if (copy) {
        weir_span_copy(text, copy, text.length + 1);
    }
    return copy;
}

static void free_chunks(chunk *newest) {
    while (newest) {
        chunk *older = newest->older;
        free(newest);
        newest = older;
    }
}

void weir_arena_reset(weir_arena *arena) {
    chunk *kept = arena->chunks;
    if (!kept || kept->size > LARGEST_CHUNK) {
        weir_arena_free(arena);
        return;
    }
    free_chunks(kept->older);
    kept->older = NULL;
    *arena =
        (weir_arena){.chunks = kept, .next = kept->data, .room = kept->size, .size = kept->size};
}

void weir_arena_free(weir_arena *arena) {
    free_chunks(arena->chunks);
    *arena = (weir_arena){0};
}
