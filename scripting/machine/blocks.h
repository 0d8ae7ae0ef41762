/* The memory of one Lua state. Most of its values are small and soon garbage, so small blocks that
 * are freed are kept to be used again. A block's size is given back with it. */
#ifndef WEIR_SCRIPTING_BLOCKS_H
#define WEIR_SCRIPTING_BLOCKS_H

#include <stddef.h>

enum {
    BLOCK_CLASSES = 16
};

/* Starts as zeros. */
typedef struct block_store {
    struct spare_block *spares[BLOCK_CLASSES];
    size_t spare_size;
} block_store;

/* As malloc(), realloc() and free(). No size is 0. */
void *blocks_take(block_store *self, size_t size);
void *blocks_resize(block_store *self, void *block, size_t old_size, size_t new_size);
void blocks_give_back(block_store *self, void *block, size_t size);

void blocks_free_spares(block_store *self);

#endif
