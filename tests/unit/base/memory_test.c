#include "support/test.h"

#include <stdint.h>
#include <weir/arena.h>
#include <weir/blob.h>
#include <weir/buffer.h>

START_TEST(a_buffer_grows_to_fit_formatted_text) {
    weir_buffer buffer = {0};
    weir_buffer_format(&buffer, "%s", "start");
    weir_buffer_format(&buffer, "%1000d", 7);
    ck_assert_uint_eq(strlen(weir_buffer_text(&buffer)), 1005);
    ck_assert_int_eq(buffer.data[1004], '7');
    weir_buffer_free(&buffer);
}
END_TEST

START_TEST(a_buffer_remembers_that_it_failed) {
    weir_buffer buffer = {0};
    weir_buffer_append_text(&buffer, "kept");
    ck_assert_ptr_null(weir_buffer_reserve(&buffer, SIZE_MAX / 2));
    weir_buffer_append_text(&buffer, "dropped");
    assert_span(weir_buffer_span(&buffer), "kept");
    assert_fails(weir_buffer_check(&buffer, &error), "out of memory");
    weir_buffer_clear(&buffer);
    assert_ok(weir_buffer_check(&buffer, &error));
    weir_buffer_free(&buffer);
}
END_TEST

START_TEST(a_buffer_is_used_on_after_room_is_refused) {
    weir_buffer buffer = {0};
    assert_fails(weir_buffer_make_room(&buffer, SIZE_MAX / 2, &error) != NULL, "out of memory");
    weir_buffer_append_text(&buffer, "kept");
    assert_ok(weir_buffer_check(&buffer, &error));
    assert_span(weir_buffer_span(&buffer), "kept");
    weir_buffer_free(&buffer);
}
END_TEST

START_TEST(an_arena_aligns_blocks_and_lets_go_of_a_large_use) {
    weir_arena arena = {0};
    const char *first = weir_arena_copy(&arena, WEIR_SPAN("odd"));
    for (size_t size = 1; size < 3000; size += 7) {
        void *block = weir_arena_allocate_zeroed(&arena, size);
        ck_assert_uint_eq((uintptr_t)block % sizeof(int64_t), 0);
    }
    ck_assert_str_eq(first, "odd");
    ck_assert_ptr_nonnull(weir_arena_allocate(&arena, 50 << 20));
    weir_arena_reset(&arena);
    ck_assert_uint_le(arena.size, 1 << 20);
    weir_arena_free(&arena);
}
END_TEST

START_TEST(a_blob_lives_until_its_last_release) {
    weir_blob *blob = weir_blob_copy(WEIR_SPAN("body"), &error);
    weir_blob *second = weir_blob_retain(blob);
    weir_blob_release(blob);
    assert_span(weir_blob_span(second), "body");
    weir_blob_release(second);
    assert_span(weir_blob_span(NULL), "");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_buffer_grows_to_fit_formatted_text);
    tcase_add_test(tests, a_buffer_remembers_that_it_failed);
    tcase_add_test(tests, a_buffer_is_used_on_after_room_is_refused);
    tcase_add_test(tests, an_arena_aligns_blocks_and_lets_go_of_a_large_use);
    tcase_add_test(tests, a_blob_lives_until_its_last_release);
}
