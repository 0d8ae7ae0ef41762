#include "machine/blocks.h"

#include <stdlib.h>
#include <string.h>

/* The classes hold 8, 24, 40... bytes, which is what malloc() rounds to. */
enum {
    SMALLEST_BLOCK = 8,
    CLASS_STEP = 16,
    LARGEST_BLOCK = SMALLEST_BLOCK + (BLOCK_CLASSES - 1) * CLASS_STEP,
    MOST_SPARE_SIZE = 1024 * 1024,
};

typedef struct spare_block {
    struct spare_block *next;
} spare_block;

static size_t class_of(size_t size) {
    return (size + CLASS_STEP - 1 - SMALLEST_BLOCK) / CLASS_STEP;
}

static size_t capacity_of(size_t size_class) {
    return SMALLEST_BLOCK + size_class * CLASS_STEP;
}

void *blocks_take(block_store *self, size_t size) {
    if (size > LARGEST_BLOCK) {
        return malloc(size);
    }
    size_t size_class = class_of(size);
    spare_block *spare = self->spares[size_class];
    if (!spare) {
        return malloc(capacity_of(size_class));
    }
    self->spares[size_class] = spare->next;
    self->spare_size -= capacity_of(size_class);
    return spare;
}

void blocks_give_back(block_store *self, void *block, size_t size) {
    if (size > LARGEST_BLOCK || self->spare_size >= MOST_SPARE_SIZE) {
        free(block);
        return;
    }
    size_t size_class = class_of(size);
    spare_block *spare = block;
    spare->next = self->spares[size_class];
    self->spares[size_class] = spare;
    self->spare_size += capacity_of(size_class);
}

void *blocks_resize(block_store *self, void *block, size_t old_size, size_t new_size) {
    if (old_size > LARGEST_BLOCK && new_size > LARGEST_BLOCK) {
        return realloc(block, new_size);
    }
    void *moved = blocks_take(self, new_size);
    if (moved) {
        memcpy(moved, block, old_size < new_size ? old_size : new_size);
        blocks_give_back(self, block, old_size);
    }
    return moved;
}

void blocks_free_spares(block_store *self) {
    for (size_t i = 0; i < BLOCK_CLASSES; i++) {
        for (spare_block *spare; (spare = self->spares[i]) != NULL;) {
            self->spares[i] = spare->next;
            free(spare);
        }
    }
    self->spare_size = 0;
}
