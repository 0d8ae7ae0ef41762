/* What an edited XML body keeps, and the edits that XML refuses. */
#include "message/fixture.h"

/* What comes before and after the edited text. */
static const char *const documents[][2] = {
    {"<?xml version='1.0' standalone='yes' ?>\r\n<!-- a -->\r\n<r>\r\n\t<e>", "</e>\r\n</r>\r\n"},
    {"\xEF\xBB\xBF<?style sheet?><!DOCTYPE r PUBLIC 'a' 'b'><r><e>", "</e></r><!--z--><?z?> "},
    {"<r><a/><b></b><c /><d\n></d\n><e>", "</e></r>"},
    {"<r>one &amp; &#x41;<![CDATA[<two>]]><!--3--><?four ?><e>", "</e>five&#13;</r>"},
    {"<r b='\"'  xmlns:z = \"urn:z\"\n a=\"&#9;&#10;&#13;\" xmlns='urn:d'><z:e z:k=''>",
     "</z:e></r>"},
    {"<r xmlns='urn:d'><e xmlns=''>", "</e><f xmlns='urn:d'/></r>"},
};

START_TEST(only_the_edit_changes) {
    load_xml(formatted("%sold%s", documents[_i][0], documents[_i][1]));
    set("Root.XML.r.e", "new");
    assert_body(formatted("%snew%s", documents[_i][0], documents[_i][1]));
}
END_TEST

START_TEST(a_leaf_keeps_its_spelling_when_an_attribute_changes) {
    load_xml("<r><a><![CDATA[x]]><!--y--></a><b></b><c/></r>");
    set("Root.XML.r.a.@k", "1");
    set("Root.XML.r.b.@k", "1");
    set("Root.XML.r.c.@k", "1");
    assert_body("<r><a k=\"1\"><![CDATA[x]]><!--y--></a><b k=\"1\"></b><c k=\"1\"/></r>");
}
END_TEST

START_TEST(text_stays_text) {
    const char *text = "<a b=\"c\">&amp;]]>\t\r\n";
    load_xml("<r/>");
    set("Root.XML.r", text);
    set("Root.XML.r.@k", text);
    assert_body("<r k=\"&lt;a b=&quot;c&quot;&gt;&amp;amp;]]&gt;&#9;&#13;&#10;\">"
                "&lt;a b=\"c\"&gt;&amp;amp;]]&gt;\t&#13;\n</r>");
    load_bytes("XML", saved_body(), 0);
    assert_text("Root.XML.r", text);
    assert_text("Root.XML.r.@k", text);
}
END_TEST

START_TEST(texts_that_meet_at_a_removal_stay_well_formed) {
    load_xml("<r>]]<a/>>]<b/>]<c/>>\r<d/>\n<e/></r>");
    drop("Root.XML.r.a");
    drop("Root.XML.r.b");
    drop("Root.XML.r.c");
    drop("Root.XML.r.d");
    load_bytes("XML", saved_body(), 0);
    drop("Root.XML.r.e");
    assert_text("Root.XML.r", "]]>]]>\n\n");
}
END_TEST

START_TEST(line_ends_that_meet_at_a_removal_are_all_kept) {
    load_xml("<r>x\r\r<a/>\n</r>");
    drop("Root.XML.r.a");
    load_bytes("XML", saved_body(), 0);
    assert_text("Root.XML.r", "x\n\n\n");
}
END_TEST

START_TEST(bytes_are_written_as_hexadecimal_and_numbers_read_as_text) {
    load_xml("<r/>");
    assert_ok(weir_field_set(target("Root.XML.r.a"), weir_bytes_value(WEIR_SPAN("\0<")), &error));
    assert_ok(weir_field_set(target("Root.XML.r.b"), weir_integer_value(12), &error));
    assert_bytes(weir_field_value(at("Root.XML.r.a")).span, "\0<");
    ck_assert_int_eq(weir_field_value(at("Root.XML.r.b")).kind, WEIR_VALUE_TEXT);
    assert_body("<r><a>003c</a><b>12</b></r>");
}
END_TEST

START_TEST(new_names_join_the_documents_namespaces) {
    load_xml("<d:r xmlns:d='urn:o'><a/></d:r>");
    append("Root.XML.r.a");
    append("Root.XML.r.b");
    append("Root.XML.r.o:c.@o:k");
    append("Root.XML.r.p:e.f");
    set("Root.XML.r.@xml:lang", "en");
    assert_body("<d:r xmlns:d='urn:o' xml:lang=\"en\"><a/><a/><d:b/><d:c d:k=\"\"/>"
                "<p:e xmlns:p=\"urn:p\"><p:f/></p:e></d:r>");
}
END_TEST

START_TEST(a_new_attribute_never_rebinds_a_prefix_in_use) {
    load_xml("<r xmlns:p='urn:other'><a><p:b/></a></r>");
    set("Root.XML.r.a.@p:k", "1");
    assert_body("<r xmlns:p='urn:other'><a xmlns:ns1=\"urn:p\" ns1:k=\"1\"><p:b/></a></r>");
}
END_TEST

START_TEST(entities_and_defaults_are_written_out) {
    const char *doctype = "<!DOCTYPE r [<!ENTITY e '<b>x</b>&amp;'><!ATTLIST r k CDATA 'd'>]>\n";
    load_xml(formatted("%s<r>&e;<!--c--><?p d?><![CDATA[<]]>&e;<a/></r>\n", doctype));
    assert_text("Root.XML.r.b[2]", "x");
    set("Root.XML.r.a", "1");
    assert_body(formatted("%s<r k=\"d\"><b>x</b>&amp;<!--c--><?p d?><![CDATA[<]]><b>x</b>&amp;"
                          "<a>1</a></r>\n",
                          doctype));
}
END_TEST

static const struct {
    const char *path;
    const char *text;
    const char *cause;
} refusals[] = {
    {"Root.XML.r.a", "ok\x0B", "Root.XML.r.a: XML cannot hold the character U+000B, at byte 3"},
    {"Root.XML.r.a", "\xEF\xBF\xBF", "U+FFFF"},
    {"Root.XML.r.a", "caf\xE9", "Root.XML.r.a: XML cannot hold this text: byte 4"},
    {"Root.XML.r.1st", "", "Root.XML.r: '1st' is not a valid XML name"},
    {"Root.XML.r.a b", "", "not a valid XML name"},
    {"Root.XML.r.", "", "not a valid XML name"},
    {"Root.XML.r.@", "", "not a valid XML name"},
    {"Root.XML.r.o:a:b", "", "not a valid XML name"},
    {"Root.XML.r.@xmlns", "urn:x", "declare a prefix in the flow"},
    {"Root.XML.other", "", "second root"},
    {"Root.XML.@k", "", "must be on an element"},
};

START_TEST(what_xml_cannot_hold_is_refused_at_the_edit) {
    load_xml("<r><a>1</a></r>");
    assert_fails(try_set(refusals[_i].path, refusals[_i].text), refusals[_i].cause);
    assert_body("<r><a>1</a></r>");
}
END_TEST

START_TEST(a_body_needs_a_root) {
    load_xml("<?xml version='1.0'?><r/>");
    drop("Root.XML.r");
    weir_envelope envelope;
    assert_fails(weir_message_save(message, &envelope, &error), "Root.XML: the document has no");
    set("Root.XML.s", "1");
    assert_body("<?xml version='1.0'?><s>1</s>");
    assert_fails(try_set("Root.XML", "<r/>"), "parse the text first");
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_loop_test(tests, only_the_edit_changes, 0, WEIR_COUNT(documents));
    tcase_add_test(tests, a_leaf_keeps_its_spelling_when_an_attribute_changes);
    tcase_add_test(tests, text_stays_text);
    tcase_add_test(tests, texts_that_meet_at_a_removal_stay_well_formed);
    tcase_add_test(tests, line_ends_that_meet_at_a_removal_are_all_kept);
    tcase_add_test(tests, bytes_are_written_as_hexadecimal_and_numbers_read_as_text);
    tcase_add_test(tests, new_names_join_the_documents_namespaces);
    tcase_add_test(tests, a_new_attribute_never_rebinds_a_prefix_in_use);
    tcase_add_test(tests, entities_and_defaults_are_written_out);
    tcase_add_loop_test(tests, what_xml_cannot_hold_is_refused_at_the_edit, 0,
                        WEIR_COUNT(refusals));
    tcase_add_test(tests, a_body_needs_a_root);
}
