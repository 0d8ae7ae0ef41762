#include <weir/host/json.h>

static void *allocate(void *context, size_t size) {
    weir_json_memory *memory = context;
    size_t *block = weir_arena_allocate(memory->arena, sizeof size + size);
    if (!block) {
        longjmp(*memory->exhausted, 1);
    }
    *block = size;
    return block + 1;
}

static void *reallocate(void *context, void *old, size_t size) {
    void *block = allocate(context, size);
    size_t old_size = old ? ((const size_t *)old)[-1] : 0;
    return old ? memcpy(block, old, old_size < size ? old_size : size) : block;
}

static void release(void *context, void *block) {
    (void)context;
    (void)block;
}

yajl_alloc_funcs weir_json_allocator(weir_json_memory *memory) {
    return (yajl_alloc_funcs){allocate, reallocate, release, memory};
}
