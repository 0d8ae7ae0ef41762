/* The store of a Lua state's memory. */
#include "support/test.h"

#include "machine/blocks.h"

#include <malloc.h>
#include <string.h>

START_TEST(a_block_keeps_its_bytes_between_any_two_sizes) {
    block_store store = {0};
    char bytes[300];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (char)i;
    }
    bool is_sound = true;
    for (size_t from = 1; from < sizeof bytes; from++) {
        for (size_t to = 1; to < sizeof bytes; to++) {
            char *block = memcpy(blocks_take(&store, from), bytes, from);
            block = blocks_resize(&store, block, from, to);
            is_sound &=
                malloc_usable_size(block) >= to && memcmp(block, bytes, from < to ? from : to) == 0;
            blocks_give_back(&store, memset(block, 0, to), to);
        }
    }
    ck_assert(is_sound);
    blocks_free_spares(&store);
}
END_TEST

START_TEST(spares_are_used_again_and_bounded) {
    static void *blocks[20000];
    block_store store = {0};
    for (size_t i = 0; i < WEIR_COUNT(blocks); i++) {
        blocks[i] = blocks_take(&store, 200);
    }
    for (size_t i = 0; i < WEIR_COUNT(blocks); i++) {
        blocks_give_back(&store, blocks[i], 200);
    }
    size_t kept = store.spare_size;
    ck_assert_uint_lt(kept, 1024 * 1024 + 200);
    void *again = blocks_take(&store, 190);
    ck_assert_uint_eq(store.spare_size, kept - 200);
    blocks_give_back(&store, again, 190);
    blocks_free_spares(&store);
    ck_assert_uint_eq(store.spare_size, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_block_keeps_its_bytes_between_any_two_sizes);
    tcase_add_test(tests, spares_are_used_again_and_bounded);
}
