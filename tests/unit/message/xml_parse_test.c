/* What XML is read as, and what is refused. */
#include "message/fixture.h"

#include <stdlib.h>
#include <unistd.h>

static void assert_refused(const char *text, const char *code, const char *cause) {
    load_xml(text);
    assert_fails(try_find("Root.XML"), cause);
    ck_assert_str_eq(error.code, code);
    load_xml("<fine xmlns='urn:o'>1</fine>");
    assert_text("Root.XML.o:fine", "1");
}

static const struct {
    const char *document;
    const char *text;
} readings[] = {
    {"<r> a </r>", " a "},
    {"<r>&lt;&#65;&#x20AC;&amp;amp;</r>", "<A€&amp;"},
    {"<r>a\r\nb\rc&#13;</r>", "a\nb\nc\r"},
    {"<r>a<!-- b -->c<?d e?>f</r>", "acf"},
    {"<r>a<![CDATA[<&\r\n>]]><![CDATA[]]>b</r>", "a<&\n>b"},
    {"<r><!-- only --></r>", ""},
    {"<r xmlns='not a uri'>x</r>", "x"},
    {"<?xml version='1.1'?><r>x</r>", "x"},
    {"<!DOCTYPE r SYSTEM 'absent.dtd'><r>x</r>", "x"},
    {"<!DOCTYPE r [<!ENTITY a 'A'><!ENTITY b '&a;&amp;&a;'>]><r>&b;&b;</r>", "A&AA&A"},
    {"<!DOCTYPE r [<!ENTITY % unused 'x'><!ENTITY e SYSTEM 'unused'>]><r>x</r>", "x"},
};

START_TEST(text_is_read_as_xml_defines_it) {
    load_xml(readings[_i].document);
    assert_text("Root.XML.r", readings[_i].text);
}
END_TEST

/* In each, the characters before a tag begin as the markup before that tag does. */
static const char *const lookalikes[] = {
    "<!--<x-->&lt;!--",   "<?p <x?>&lt;?p ",   "<![CDATA[<x]]>",
    "&amp;amp;<!--<x-->", "é<!--<x-->&lt;!--",
};

START_TEST(a_tag_is_told_from_text_that_looks_like_one) {
    const char *gap = lookalikes[_i];
    load_xml(formatted("<r>%s<a>%s</a><b/>%s</r>", gap, gap, gap));
    ck_assert_str_eq(serialized(at("Root.XML.r.a")), formatted("<a>%s</a>", gap));
    set("Root.XML.r.a.@k", "1");
    assert_body(formatted("<r>%s<a k=\"1\">%s</a><b/>%s</r>", gap, gap, gap));
}
END_TEST

START_TEST(a_prefix_means_its_innermost_declaration) {
    load_xml(
        "<r xmlns:q='urn:o'><q:a xmlns:q='urn:p' q:k='1'>2</q:a><q:a xml:lang='en'>3</q:a></r>");
    assert_text("Root.XML.r.p:a.@p:k", "1");
    assert_text("Root.XML.r.p:a", "2");
    assert_text("Root.XML.r.o:a", "3");
    assert_text("Root.XML.r.o:a.@xml:lang", "en");
}
END_TEST

START_TEST(attribute_values_are_normalised) {
    load_xml("<r a='1\n2&#10;&amp;=\"' xmlnsx='3' xmlns:xml='http://www.w3.org/XML/1998/namespace'"
             " b=\">\"/>");
    assert_text("Root.XML.r.@a", "1 2\n&=\"");
    assert_text("Root.XML.r.@xmlnsx", "3");
    assert_text("Root.XML.r.@b", ">");
}
END_TEST

static const struct {
    const char *document;
    const char *cause;
} malformed[] = {
    {"", "XML line 1, column 1: the document is empty"},
    {"plain text", "expected '<'"},
    {"{\"a\":1}", "expected '<'"},
    {"<r>\n  <a></b>\n</r>", "XML line 2, column 10: Opening and ending tag mismatch"},
    {"<r><a>text", "ends inside 'a'"},
    {"<r><a b='1'", "XML line 1"},
    {"<r><a/ ></r>", "XML line 1"},
    {"<r/><r/>", "Extra content"},
    {"<r/>junk", "Extra content"},
    {"<r a='1' a='2'/>", "redefined"},
    {"<r><q:a/></r>", "prefix q on a is not defined"},
    {"<r q:a='1'/>", "prefix q"},
    {"<r xmlns:a='u' xmlns:b='u' a:k='1' b:k='2'/>", "redefined"},
    {"<r xmlns:a=''/>", "Empty XML namespace"},
    {"<r>&nbsp;</r>", "'nbsp' not defined"},
    {"<!DOCTYPE r SYSTEM 'absent.dtd'><r>&nbsp;</r>", "'nbsp' not defined"},
    {"<r>caf\xE9 au lait</r>", "UTF-8"},
    {"<r>\x01</r>", "XML line 1"},
    {"\n<?xml version='1.0'?><r/>", "XML line 2"},
    {"<!DOCTYPE r [<!ENTITY a '&a;'>]><r>&a;</r>", "loop"},
    {"<!DOCTYPE r [<!ENTITY a '<b>'>]><r>&a;</r>", "XML line 1"},
    {"<!DOCTYPE r [<!ENTITY % a '<!ENTITY b \"c\">'>%a;]><r/>", "parameter entity 'a'"},
};

START_TEST(malformed_documents_say_where_and_why) {
    assert_refused(malformed[_i].document, WEIR_ERROR_PARSE, malformed[_i].cause);
}
END_TEST

START_TEST(every_truncation_is_refused) {
    const char *whole = "<?xml version='1.0'?><!--c--><p:r xmlns:p='u' a='&lt;'>t&amp;<e/>"
                        "<![CDATA[c]]><?i d?><f b=\"1\">é</f></p:r>";
    for (int length = 0; whole[length] != '\0'; length++) {
        assert_refused(formatted("%.*s", length, whole), WEIR_ERROR_PARSE, "XML line 1");
    }
}
END_TEST

START_TEST(a_zero_byte_does_not_end_the_document) {
    load_bytes("XML", WEIR_SPAN("<r/>\0<more/>"), 0);
    assert_fails(try_find("Root.XML"), "XML line 1");
}
END_TEST

START_TEST(no_file_is_ever_read) {
    char path[] = "/tmp/weir-entity-XXXXXX";
    int file = mkstemp(path);
    const char declaration[] = "<!ENTITY leak 'secret'>";
    ck_assert_int_gt(write(file, declaration, strlen(declaration)), 0);
    close(file);
    assert_refused(formatted("<!DOCTYPE r [<!ENTITY e SYSTEM '%s'>]><r>&e;</r>", path),
                   WEIR_ERROR_PARSE, "'e' is external");
    assert_refused(formatted("<!DOCTYPE r SYSTEM '%s' []><r>&leak;</r>", path), WEIR_ERROR_PARSE,
                   "'leak' not defined");
    assert_refused(formatted("<!DOCTYPE r [<!ENTITY %% e SYSTEM '%s'>%%e;]><r>&leak;</r>", path),
                   WEIR_ERROR_PARSE, "parameter entity");
    unlink(path);
}
END_TEST

START_TEST(entity_expansion_is_bounded) {
    const char *entities = "<!ENTITY e0 'ha'>";
    for (int level = 1; level <= 12; level++) {
        entities = formatted("%s<!ENTITY e%d '%s'>", entities, level,
                             repeated(formatted("&e%d;", level - 1), 10));
    }
    assert_refused(formatted("<!DOCTYPE r [%s]><r>&e12;</r>", entities), WEIR_ERROR_LIMIT,
                   "entities expand");
    assert_refused(formatted("<!DOCTYPE r [%s]><r a='&e12;'/>", entities), WEIR_ERROR_LIMIT,
                   "entities expand");
    assert_refused(formatted("<!DOCTYPE r [<!ATTLIST a k CDATA '%s'>]><r>%s</r>",
                             repeated("x", 10000), repeated("<a/>", 10000)),
                   WEIR_ERROR_LIMIT, "entities expand");
}
END_TEST

static const char *numbered(const char *before, const char *after, int count) {
    weir_buffer all = {0};
    for (int i = 0; i < count; i++) {
        weir_buffer_format(&all, "%s%d%s", before, i, after);
    }
    const char *text = formatted("%s", weir_buffer_text(&all));
    weir_buffer_free(&all);
    return text;
}

START_TEST(depth_attributes_and_names_are_bounded) {
    assert_refused(repeated("<a>", 10001), WEIR_ERROR_LIMIT, "nest more than 10000 deep");
    assert_refused(formatted("<r%s/>", numbered(" a", "=''", 500000)), WEIR_ERROR_LIMIT,
                   "more than 10000 attributes");
    assert_refused(formatted("<r>%s</r>", numbered("<a", "/>", 250000)), WEIR_ERROR_LIMIT,
                   "different names");
    assert_refused(formatted("<r>%s</r>", numbered("<?p", "?>", 250000)), WEIR_ERROR_LIMIT,
                   "different names");
    assert_refused(formatted("<!DOCTYPE r [%s]><r/>", numbered("<!ENTITY e", " ']>'>", 20000)),
                   WEIR_ERROR_LIMIT, "DOCTYPE is longer than 256 KiB");
    load_xml(formatted("<!DOCTYPE r [<!-- ' --><!ENTITY e 'x'>]><r>&e;%s</r>",
                       repeated("<a/>", 100000)));
    assert_ok(try_find("Root.XML"));
    assert_refused(formatted("<%s/>", repeated("n", 70000)), WEIR_ERROR_LIMIT, "too long");
    load_xml(formatted("<r%s/>", numbered(" a", "='v'", 10000)));
    assert_text("Root.XML.r.@a9999", "v");
}
END_TEST

START_TEST(texts_may_be_longer_than_libxml2s_default_limit) {
    const char *text = repeated(repeated("'=\"", 1000), 4000);
    load_xml(formatted("<r><a>%s</a><b><![CDATA[%s]]></b></r>", text, text));
    ck_assert(weir_span_is(weir_field_value(at("Root.XML.r.a")).span, text));
    ck_assert(weir_span_is(weir_field_value(at("Root.XML.r.b")).span, text));
}
END_TEST

START_TEST(names_outlive_the_parser_that_read_them) {
    weir_field first = parse_xml("<first xmlns='urn:o' k='v'/>");
    parse_xml(formatted("<r>%s</r>", numbered("<a", "/>", 10000)));
    parse_xml("<other/>");
    ck_assert_str_eq(serialized(first), "<first xmlns='urn:o' k='v'/>");
    weir_field root;
    assert_ok(weir_field_child(first, WEIR_SPAN("o:first"), &root, &error));
    ck_assert(weir_field_exists(root));
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_loop_test(tests, text_is_read_as_xml_defines_it, 0, WEIR_COUNT(readings));
    tcase_add_loop_test(tests, a_tag_is_told_from_text_that_looks_like_one, 0,
                        WEIR_COUNT(lookalikes));
    tcase_add_test(tests, a_prefix_means_its_innermost_declaration);
    tcase_add_test(tests, attribute_values_are_normalised);
    tcase_add_loop_test(tests, malformed_documents_say_where_and_why, 0, WEIR_COUNT(malformed));
    tcase_add_test(tests, every_truncation_is_refused);
    tcase_add_test(tests, a_zero_byte_does_not_end_the_document);
    tcase_add_test(tests, no_file_is_ever_read);
    tcase_add_test(tests, entity_expansion_is_bounded);
    tcase_add_test(tests, depth_attributes_and_names_are_bounded);
    tcase_add_test(tests, texts_may_be_longer_than_libxml2s_default_limit);
    tcase_add_test(tests, names_outlive_the_parser_that_read_them);
}
