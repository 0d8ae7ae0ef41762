/* Parts, which are the same from the tree and from the text. */
#include "message/fixture.h"
#include "message/text.h"

/* The parts with a '~' after each; or what stands in for none; or the error. */
static const char *split(const char *text, bool streams) {
    const weir_path *path = weir_path_compile(weir_span_of(text), prefixes, &scratch, &error);
    weir_parts *parts = path ? weir_parts_open(message, path, streams, &error) : NULL;
    weir_buffer all = {0};
    weir_part_place place = {.index = 1};
    size_t count = 0;
    bool ok = parts != NULL;
    while (ok && place.index != place.count) {
        weir_envelope part = {0};
        weir_message *fork = weir_message_fork(message, &error);
        ok = weir_parts_next(parts, fork, &place, &error);
        if (ok && place.index > 0) {
            ok = place.index == ++count && weir_message_save(fork, &part, &error);
            weir_buffer_append_span(&all, weir_blob_span(part.body));
            weir_buffer_append_byte(&all, '~');
        }
        weir_envelope_release(&part);
        weir_message_free(fork);
    }
    if (ok && count == 0) {
        weir_buffer_append_text(&all, weir_parts_found_empty_list(parts) ? "(empty)" : "(missed)");
    }
    const char *kept =
        weir_arena_copy(&scratch, ok ? weir_buffer_span(&all) : weir_span_of(error.text));
    weir_buffer_free(&all);
    weir_parts_close(parts);
    return kept;
}

#define GROUPS \
    "{\"g\":[{\"i\":[1, {\"i\":[2]},[3],null]},{\"x\":{\"i\":9},\"i\":\"4\"},{\"i\":null},5]}"

static const char *const examples[][4] = {
    {"XML", "<r><a k='>'>1</a >x<b><a/></b><a/></r>", "Root.XML.r.a", "<a k='>'>1</a >~<a/>~"},
    {"XML", "<r><g><a>1</a><a>2</a></g><g><a>3</a></g></r>", "Root.XML.r.g.a",
     "<a>1</a>~<a>2</a>~<a>3</a>~"},
    {"XML", "<r><g><a>1</a><a>2</a></g><g><a>3</a></g></r>", "Root.XML.r.g.a[1]",
     "<a>1</a>~<a>3</a>~"},
    {"XML",
     "<r xmlns='urn:o' xmlns:q='u&amp;' xmlns:t='urn:t'><g xmlns:t='urn:g'><a/><a xmlns:q='v'/><a xmlns=''/></g></r>",
     "Root.XML.r.g.o:a",
     "<a xmlns:t=\"urn:g\" xmlns=\"urn:o\" xmlns:q=\"u&amp;\"/>~<a xmlns:t=\"urn:g\" xmlns=\"urn:o\" xmlns:q='v'/>~"},
    {"XML", "<!DOCTYPE r [<!ENTITY e '<a>1</a>'>]><r>&e;</r>", "Root.XML.r.a", "<a>1</a>~"},
    {"XML", "<?xml version='1.0' encoding='latin1'?><r>\xE9</r>", "Root.XML.r", "<r>é</r>~"},
    {"XML", "<r> </r>", "Root.XML.r.a", "(empty)"},
    {"XML", "<r><b/></r>", "Root.XML.r.a", "(missed)"},
    {"XML", "", "Root.XML.r.a", "XML line 1, column 1: the document is empty"},
    {"XML", "<r><a/>", "Root.XML.r.a", "XML line 1, column 8: the document ends inside 'r'"},
    {"XML", "<r/>", "Root.JSON", "the body is Root.XML, not Root.JSON"},
    {"JSON", GROUPS, "Root.JSON.g.i", "1~{\"i\":[2]}~[3]~null~\"4\"~"},
    {"JSON", GROUPS, "Root.JSON.g[1].i[3]", "[3]~"},
    {"JSON", GROUPS, "Root.JSON.g.j", "(missed)"},
    {"JSON", " [ 1 ,\"\\n\" ] ", "Root.JSON", "1~\"\\n\"~"},
    {"JSON", "12", "Root.JSON", "12~"},
    {"JSON", "{\"x\":1,\"a\":[]}", "Root.JSON.a.b", "(empty)"},
    {"JSON", "{\"x\":1,\"a\":null}", "Root.JSON.a", "(empty)"},
    {"JSON", "{\"a\":1}", "Root.JSON.a.b", "(missed)"},
    {"CSV", "Title\n\na;b\n1;\"x\ny\"\n\n2;=z", "Root.CSV.Row", "a;b\n1;\"x\ny\"\n~a;b\n2;=z\n~"},
    {"CSV", "a;b, c\n1;2\n3;4,5\n", "Root.CSV.Row[2]", "sep=;\na;b, c\n3;4,5\n~"},
    {"CSV", "a,b\n", "Root.CSV.Row", "(empty)"},
};

START_TEST(a_path_gives_its_parts) {
    load_bytes(examples[_i][0], weir_span_of(examples[_i][1]), 0);
    ck_assert_str_eq(split(examples[_i][2], true), examples[_i][3]);
    ck_assert_str_eq(split(examples[_i][2], false), examples[_i][3]);
}
END_TEST

START_TEST(edits_and_other_trees_are_split) {
    load_xml("<r xmlns:p='urn:p'><a><p:b/></a></r>");
    set("Root.XML.r.a.p:c", "1");
    assert_contains(split("Root.XML.r.a", true), "<a xmlns:p=\"urn:p\"><p:b/><p:c>1</p:c></a>~");
    load_bytes("JSON", WEIR_SPAN("[{\"a\":1},2]"), 0);
    copy("Local.List", at("Root.JSON"));
    ck_assert_str_eq(split("Local.List", false), "{\"a\":1}~2~");
    load_xml("<r/>");
    ck_assert_str_eq(split("Local.List", false), "<List><a>1</a></List>~<List>2</List>~");
}
END_TEST

static const char *const refused[] = {
    "Root",           "Root.XML",      "Root.BLOB",         "Root.MQMD",  "Root.CSV",
    "Root.CSV.Row.a", "Root.XML.r.@a", "Root.JSON.m[1][2]", "Local.List",
};

START_TEST(a_path_that_cannot_lead_to_parts_is_refused) {
    assert_contains(split(refused[_i], true), "cannot be split");
}
END_TEST

static const struct {
    const char *domain;
    const char *path;
    const char *start;
    const char *repeat;
    const char *end;
    const char *fault;
} long_documents[] = {
    {"XML", "Root.XML.r.a", "<r xmlns='urn:o'><b>%s</b>",
     "<a k='é'>€&amp;<![CDATA[<a>]]></a>\r\n<!--<a>--><a/>é", "</r>", "</b>"},
    {"JSON", "Root.JSON.a", "{\"b\":\"%s\",\"a\":[",
     "{\"é\":\"\\uD83D\\uDE00€\"},\r\n-12.5e3,\"😀\",true,", "0]}", "]"},
    {"CSV", "Root.CSV.Row", "a;b\r\n0;%s\r\n", "é;\"€\r\n\"\"😀\"\r\n\r\n1;2\r\n", "3;4", "5\r\n"},
};

/* Longer and longer padding puts the end of a piece at each byte of what repeats. */
static void load_long(size_t index, size_t padding, const char *end, int32_t ccsid) {
    weir_span before;
    weir_span after;
    weir_span_split(weir_span_of(long_documents[index].start), '%', &before, &after);
    const char *repeat = long_documents[index].repeat;
    const char *text =
        formatted("%.*s%s%s%s%s", WEIR_SPAN_ARGS(before), repeated("x", padding), after.data + 1,
                  repeated(repeat, TEXT_PIECE_SIZE / strlen(repeat) + 9), end);
    weir_buffer bytes = {0};
    assert_ok(
        weir_charset_encode((weir_charset){.ccsid = ccsid}, weir_span_of(text), &bytes, &error));
    load_bytes(long_documents[index].domain, weir_buffer_span(&bytes), 0);
    weir_buffer_free(&bytes);
}

START_TEST(a_piece_may_end_anywhere) {
    size_t index = _i / 2;
    const char *path = long_documents[index].path;
    int32_t ccsid = _i % 2 ? WEIR_CCSID_UTF16LE : WEIR_CCSID_UTF8;
    for (size_t padding = 0; padding <= 60; padding++) {
        enter_fork();
        load_long(index, padding == 60 ? 5 * TEXT_PIECE_SIZE : padding, long_documents[index].end,
                  ccsid);
        const char *streamed = split(path, true);
        ck_assert_uint_gt(strlen(streamed), TEXT_PIECE_SIZE / 2);
        ck_assert(strcmp(streamed, split(path, false)) == 0);
        load_long(index, padding, long_documents[index].fault, ccsid);
        streamed = split(path, true);
        assert_contains(streamed, " line ");
        ck_assert_str_eq(streamed, split(path, false));
        leave_fork();
        weir_arena_reset(&scratch);
    }
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_loop_test(tests, a_path_gives_its_parts, 0, WEIR_COUNT(examples));
    tcase_add_test(tests, edits_and_other_trees_are_split);
    tcase_add_loop_test(tests, a_path_that_cannot_lead_to_parts_is_refused, 0, WEIR_COUNT(refused));
    tcase_add_loop_test(tests, a_piece_may_end_anywhere, 0, 2 * WEIR_COUNT(long_documents));
}
