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

static bool convert_to(weir_message *version, const char *name, weir_field *body) {
    weir_field target;
    if (!weir_field_target(weir_message_root(version), weir_span_of(name), &target, &error) ||
        (name[0] == 'X' && !weir_field_ensure(target, WEIR_SPAN("All"), &target, &error)) ||
        !weir_field_copy(target, *body, &error)) {
        return false;
    }
    *body = target;
    return true;
}

/* Takes the last part of the body through every domain, and Local through bytes. */
static bool split_and_convert(weir_message *version) {
    const char *name = weir_domain_name(weir_message_domain(version));
    const char *text = name[0] == 'X'   ? "Root.XML.r.a"
                       : name[0] == 'C' ? "Root.CSV.Row"
                                        : "Root.JSON";
    weir_arena arena = {0};
    weir_buffer packed = {0};
    const weir_path *path = weir_path_compile(weir_span_of(text), NULL, &arena, &error);
    weir_parts *parts =
        path ? weir_parts_open(weir_message_input(version), path, true, &error) : NULL;
    weir_part_place place = {.index = 1};
    bool ok = parts != NULL;
    while (ok && place.index != place.count) {
        ok = weir_parts_next(parts, version, &place, &error);
    }
    weir_field body;
    weir_field kept;
    ok = ok && weir_field_child(weir_message_root(version), weir_span_of(name), &body, &error) &&
         weir_field_append(weir_message_local(version), WEIR_SPAN("k"), &kept, &error) &&
         weir_field_copy(kept, body, &error) && weir_message_pack_local(version, &packed, &error) &&
         weir_message_unpack_local(version, weir_buffer_span(&packed), &error) &&
         convert_to(version, "JSON", &body) && convert_to(version, "XML", &body) &&
         convert_to(version, "CSV", &body);
    weir_parts_close(parts);
    weir_buffer_free(&packed);
    weir_arena_free(&arena);
    return ok;
}

static const struct {
    const char *domain;
    const char *start;
    const char *repeat;
    const char *end;
    bool (*edit)(weir_message *version);
} flows[] = {
    {"XML",
     "<?xml version='1.0' encoding='latin1'?><!DOCTYPE r [<!ENTITY e '\xE9'>]><r xmlns:o='urn:x'>",
     "\n<a k='&e;'>&amp;</a>", "</r>", edit_much},
    {"XML", "<r xmlns:o='urn:x'>", "<a o:k='1'>t<b>2</b></a>", "</r>", split_and_convert},
    {"JSON", "\xEF\xBB\xBF[", " {\"a b\": \"\\n\", \"c\": {\"@d\": 1} },", "{\"a b\": \"\\t\"}]",
     split_and_convert},
    {"CSV", "Title\n\na;b, c\n", "1;\"x\"\"y\"\n\n", "", split_and_convert},
};

static bool run_flow(size_t flow, const weir_envelope *in, weir_envelope *out) {
    const weir_domain *chosen = weir_domain_find(weir_span_of(flows[flow].domain), &error);
    weir_workspace *own = weir_workspace_new(&fake_clock, &error);
    weir_message *first = own ? weir_message_new(own, &error) : NULL;
    bool loaded = first && weir_message_load(first, in, chosen, &error);
    weir_message *fork = loaded ? weir_message_fork_with(first, prefixes, &error) : NULL;
    bool ok = fork && flows[flow].edit(fork) && weir_message_save(fork, out, &error);
    weir_message_free(fork);
    weir_message_free(first);
    weir_workspace_free(own);
    return ok;
}

START_TEST(each_failed_allocation_is_an_error_or_changes_nothing) {
    load_xml(formatted("%s%s%s", flows[_i].start, repeated(flows[_i].repeat, 200), flows[_i].end));
    weir_envelope in = saved();
    weir_envelope expected = {0};
    allocations = 0;
    assert_ok(run_flow(_i, &in, &expected));
    size_t needed = allocations;
    ck_assert_uint_gt(needed, 20);
    for (size_t nth = 1; nth <= needed; nth++) {
        weir_envelope out = {0};
        allocations = 0;
        failing = nth;
        bool ok = run_flow(_i, &in, &out);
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
    tcase_add_loop_test(tests, each_failed_allocation_is_an_error_or_changes_nothing, 0,
                        WEIR_COUNT(flows));
    tcase_add_test(tests, the_steady_state_allocates_nothing);
    tcase_add_test(tests, a_huge_message_is_not_kept);
}
