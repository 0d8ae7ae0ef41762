/* Allocation: none in the steady state, and an error wherever one fails. The linker sends Weir's
 * own allocations through the wrappers below; libxml2's do not pass here. */
#include "message/fixture.h"
#include "message/version.h"

static size_t allocations;
static size_t failing; /* which allocation fails, from 1; 0 for none */

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size) {
    return ++allocations == failing ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return ++allocations == failing ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return ++allocations == failing ? NULL : __real_realloc(block, size);
}

static bool edit_much(weir_message *version) {
    weir_field root = weir_message_root(version);
    weir_field list;
    weir_field field;
    weir_field kept;
    bool ok = weir_field_child(root, WEIR_SPAN("XML"), &list, &error) &&
              weir_field_child(list, WEIR_SPAN("r"), &list, &error) &&
              weir_field_ensure(weir_message_environment(version), WEIR_SPAN("k"), &kept, &error) &&
              weir_field_copy(kept, root, &error);
    for (int i = 0; ok && i < 150; i++) {
        ok = weir_field_append(list, WEIR_SPAN("p:b"), &field, &error) &&
             weir_field_ensure(field, WEIR_SPAN("@o:k"), &field, &error) &&
             weir_field_set(field, weir_text_value(WEIR_SPAN("€")), &error) &&
             weir_field_remove_child(list, WEIR_SPAN("a"), &error);
    }
    return ok && weir_field_append(list, WEIR_SPAN("copy"), &field, &error) &&
           weir_field_copy(field, kept, &error) &&
           weir_field_child(root, WEIR_SPAN("Properties"), &field, &error) &&
           weir_field_ensure(field, WEIR_SPAN("n"), &field, &error) &&
           weir_field_set(field, weir_integer_value(1), &error);
}

static bool run_flow(const weir_envelope *in, const weir_domain *xml, weir_envelope *out) {
    weir_workspace *own = weir_workspace_new(&fake_clock, &error);
    weir_message *first = own ? weir_message_new(own, &error) : NULL;
    bool loaded = first && weir_message_load(first, in, xml, &error);
    weir_message *fork = loaded ? weir_message_fork_with(first, prefixes, &error) : NULL;
    bool ok = fork && edit_much(fork) && weir_message_save(fork, out, &error);
    weir_message_free(fork);
    weir_message_free(first);
    weir_workspace_free(own);
    return ok;
}

START_TEST(each_failed_allocation_is_an_error_or_changes_nothing) {
    load_xml(formatted("<?xml version='1.0' encoding='latin1'?><!DOCTYPE r [<!ENTITY e '\xE9'>]>"
                       "<r xmlns:o='urn:x'>%s</r>",
                       repeated("\n<a k='&e;'>&amp;</a>", 200)));
    weir_envelope in = saved();
    const weir_domain *xml = domain("XML");
    weir_envelope expected = {0};
    allocations = 0;
    assert_ok(run_flow(&in, xml, &expected));
    size_t needed = allocations;
    ck_assert_uint_gt(needed, 20);
    for (size_t nth = 1; nth <= needed; nth++) {
        weir_envelope out = {0};
        allocations = 0;
        failing = nth;
        bool ok = run_flow(&in, xml, &out);
        failing = 0;
        ck_assert_msg(ok ? weir_span_equal(weir_blob_span(out.body), weir_blob_span(expected.body))
                         : weir_error_is(&error, WEIR_ERROR_SYSTEM),
                      "allocation %zu: %s", nth, ok ? "wrong result" : error.text);
        weir_envelope_release(&out);
    }
    weir_envelope_release(&expected);
}
END_TEST

static size_t allocations_to_route(const weir_envelope *in, const weir_domain *xml) {
    allocations = 0;
    weir_message *first = weir_message_new(workspace, &error);
    bool ok = weir_message_load(first, in, xml, &error);
    weir_message *fork = weir_message_fork(first, &error);
    weir_field field;
    weir_envelope out = {0};
    ok = ok && weir_field_child(weir_message_root(fork), WEIR_SPAN("XML"), &field, &error) &&
         weir_field_ensure(weir_message_local(fork), WEIR_SPAN("a"), &field, &error) &&
         weir_message_save(fork, &out, &error);
    weir_envelope_release(&out);
    weir_message_free(fork);
    weir_message_free(first);
    size_t count = allocations;
    assert_ok(ok);
    return count;
}

START_TEST(the_steady_state_allocates_nothing) {
    load_xml("<r k='v'><a>&amp;</a></r>");
    weir_envelope in = saved();
    ck_assert_uint_gt(allocations_to_route(&in, domain("XML")), 0);
    ck_assert_uint_eq(allocations_to_route(&in, domain("XML")), 0);
}
END_TEST

START_TEST(a_huge_message_is_not_kept) {
    load_xml(formatted("<r>%s</r>", repeated("<a>&amp;</a>", 300000)));
    weir_envelope in = saved();
    allocations_to_route(&in, domain("XML"));
    ck_assert_uint_le(workspace->pool.spare_count, 1024);
    for (weir_message *spare = workspace->spare_messages; spare; spare = spare->sibling) {
        ck_assert_uint_le(spare->heap.arena.size, 64 * 1024);
    }
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_test(tests, each_failed_allocation_is_an_error_or_changes_nothing);
    tcase_add_test(tests, the_steady_state_allocates_nothing);
    tcase_add_test(tests, a_huge_message_is_not_kept);
}
