#include "message/heap.h"

#include <stdlib.h>

enum {
    FIRST_PAGE_CAPACITY = 16,
    MOST_PAGES = UINT32_MAX / NODES_PER_PAGE,
    MOST_SPARE_PAGES = 1024,
    LARGEST_KEPT_ARENA = 64 * 1024,
    LONGEST_VALUE = 1024 * 1024 * 1024,
};

typedef struct held_blob {
    weir_blob *blob;
    struct held_blob *next;
} held_blob;

const tree_node weir_blank_node = {0};

void weir_pool_free(node_pool *pool) {
    for (uint32_t page = pool->spare; page; page = pool->pages[page].next) {
        free(pool->pages[page].nodes);
    }
    free(pool->pages);
    *pool = (node_pool){0};
}

static bool add_vacant_page(node_pool *pool) {
    uint32_t page = pool->count > 0 ? pool->count : 1;
    if (page >= pool->capacity) {
        uint32_t capacity = pool->capacity > 0 ? pool->capacity * 2 : FIRST_PAGE_CAPACITY;
        node_page *pages =
            capacity <= MOST_PAGES ? realloc(pool->pages, capacity * sizeof *pages) : NULL;
        if (!pages) {
            return false;
        }
        pool->pages = pages;
        pool->capacity = capacity;
    }
    pool->pages[page] = (node_page){0};
    pool->count = page + 1;
    pool->vacant = page;
    return true;
}

static bool add_spare_page(node_pool *pool) {
    if (!pool->vacant && !add_vacant_page(pool)) {
        return false;
    }
    node_page *page = &pool->pages[pool->vacant];
    page->nodes = malloc(NODES_PER_PAGE * sizeof *page->nodes);
    if (!page->nodes) {
        return false;
    }
    pool->spare = pool->vacant;
    pool->spare_count = 1;
    pool->vacant = page->next;
    page->next = 0;
    return true;
}

bool weir_heap_add_page(message_heap *heap, weir_error *error) {
    node_pool *pool = heap->pool;
    if (!pool->spare && !add_spare_page(pool)) {
        return weir_fail_memory(error);
    }
    uint32_t number = pool->spare;
    node_page *page = &pool->pages[number];
    pool->spare = page->next;
    pool->spare_count--;
    pool->in_use++;
    page->owner = heap->owner;
    page->next = heap->pages;
    heap->pages = number;
    heap->next_node = number * NODES_PER_PAGE;
    heap->next_place = page->nodes;
    return true;
}

static void return_page(node_pool *pool, uint32_t number) {
    node_page *page = &pool->pages[number];
    if (pool->spare_count < MOST_SPARE_PAGES) {
        page->next = pool->spare;
        pool->spare = number;
        pool->spare_count++;
    } else {
        free(page->nodes);
        *page = (node_page){.next = pool->vacant};
        pool->vacant = number;
    }
    if (--pool->in_use == 0 && pool->count > 16 * MOST_SPARE_PAGES) {
        weir_pool_free(pool); /* the table itself has grown large */
    }
}

void *weir_heap_allocate(message_heap *heap, size_t size, weir_error *error) {
    heap->size += size;
    return weir_allocated(weir_arena_allocate(&heap->arena, size), error);
}

bool weir_heap_keep(message_heap *heap, weir_span *bytes, weir_error *error) {
    if (bytes->length == 0) {
        *bytes = WEIR_SPAN("");
        return true;
    }
    if (bytes->length > LONGEST_VALUE) {
        return weir_fail(error, WEIR_ERROR_LIMIT, "a value cannot be longer than 1 GiB");
    }
    char *copy = weir_heap_allocate(heap, bytes->length, error);
    if (copy) {
        bytes->data = memcpy(copy, bytes->data, bytes->length);
    }
    return copy != NULL;
}

bool weir_heap_keep_value(message_heap *heap, weir_value *value, weir_error *error) {
    return !value_has_span(*value) || weir_heap_keep(heap, &value->span, error);
}

bool weir_heap_keep_binding(message_heap *heap, const name_binding **binding, weir_error *error) {
    if (!*binding) {
        return true;
    }
    name_binding *copy = weir_heap_allocate(heap, sizeof *copy, error);
    if (!copy) {
        return false;
    }
    *copy = **binding;
    *binding = copy;
    return weir_heap_keep(heap, &copy->prefix, error) && weir_heap_keep(heap, &copy->uri, error);
}

bool weir_heap_keep_attribute_name(message_heap *heap, weir_span *local_name, weir_error *error) {
    char *name = weir_heap_allocate(heap, local_name->length + 1, error);
    if (!name) {
        return false;
    }
    name[0] = '@';
    memcpy(name + 1, local_name->data, local_name->length);
    *local_name = (weir_span){name, local_name->length + 1};
    return true;
}

bool weir_heap_hold(message_heap *heap, weir_blob *blob, weir_error *error) {
    if (!blob) {
        return true;
    }
    held_blob *held = weir_heap_allocate(heap, sizeof *held, error);
    if (held) {
        *held = (held_blob){.blob = weir_blob_retain(blob), .next = heap->blobs};
        heap->blobs = held;
    }
    return held != NULL;
}

void weir_heap_reset(message_heap *heap) {
    for (; heap->blobs; heap->blobs = heap->blobs->next) {
        weir_blob_release(heap->blobs->blob);
    }
    while (heap->pages) {
        uint32_t page = heap->pages;
        heap->pages = heap->pool->pages[page].next;
        return_page(heap->pool, page);
    }
    if (heap->arena.size > LARGEST_KEPT_ARENA) {
        weir_arena_free(&heap->arena);
    } else if (heap->arena.room != heap->arena.size) {
        weir_arena_reset(&heap->arena);
    }
    heap->next_node = 0;
    heap->size = 0;
}
