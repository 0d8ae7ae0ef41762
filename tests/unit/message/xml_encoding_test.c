/* XML in other encodings than UTF-8. */
#include "message/fixture.h"

static weir_span encoded(const char *text, int32_t ccsid) {
    weir_buffer bytes = {0};
    weir_charset charset = {ccsid, weir_default_descriptor.encoding};
    assert_ok(weir_charset_encode(charset, weir_span_of(text), &bytes, &error));
    weir_span kept = weir_blob_span(blob(weir_buffer_span(&bytes)));
    weir_buffer_free(&bytes);
    return kept;
}

static const struct {
    const char *prolog;
    int32_t actual;
    int32_t label;
} encodings[] = {
    {"<?xml version='1.0' encoding='ISO-8859-1'?>", 819, 0},
    {"<?xml version='1.0' encoding = \"windows-1252\"?>", 1252, 1208},
    {"\xEF\xBB\xBF<?xml version='1.0' encoding='UTF-16'?>", 1202, 0},
    {"\xEF\xBB\xBF", 1201, 0},
    {"<?xml version='1.0' encoding='UTF-16BE'?>", 1201, 0},
    {"<?xml version='1.0' encoding='utf-16'?>", 1208, 0},
    {"<?xml version='1.0' encoding='UTF-8'?>", 37, 37},
    {"<?xml version='1.0' encoding='UTF-8'?>", 819, 819},
    {"", 500, 500},
    {"<?xml version='1.0' encoding='IBM500'?>", 500, 0},
    {"<?xml version='1.0' encoding='IBM500'?>", 1208, 1208},
    {"<?xml version='1.0' encoding='ISO-8859-1'?>", 1208, 1208},
    {"", 1200, 1200},
    {"\xEF\xBB\xBF", 1201, 1200},
    {"\xEF\xBB\xBF", 1208, 819},
};

START_TEST(an_edited_body_keeps_its_encoding) {
    const char *prolog = encodings[_i].prolog;
    int32_t actual = encodings[_i].actual;
    load_bytes("XML", encoded(formatted("%s<r><é>ü</é></r>", prolog), actual), encodings[_i].label);
    assert_text("Root.XML.r.é", "ü");
    set("Root.XML.r.b", "ß");
    ck_assert(weir_span_equal(saved_body(),
                              encoded(formatted("%s<r><é>ü</é><b>ß</b></r>", prolog), actual)));
    ck_assert_int_eq(saved().descriptor.coded_char_set_id, encodings[_i].label);
}
END_TEST

START_TEST(ebcdic_nl_is_a_line_feed) {
    static const int32_t ccsids[] = {37, 500, 1047};
    const char *text = "<?xml version='1.0'?>\xC2\x85<r\xC2\x85><a>1\xC2\x85</a></r>\xC2\x85";
    weir_span bytes = encoded(text, ccsids[_i]);
    ck_assert_int_eq(bytes.data[bytes.length - 1], 0x15);
    load_bytes("XML", bytes, ccsids[_i]);
    assert_text("Root.XML.r.a", "1\n");
}
END_TEST

START_TEST(characters_that_the_encoding_lacks_become_references) {
    load_bytes("XML", WEIR_SPAN("<r><!--\xE9'-->\xE9</r>"), 819);
    set("Root.XML.r.@k", "€");
    set("Root.XML.r.a", "é😀");
    copy("Root.XML.r.b", parse_xml("<c><![CDATA[<€>]]></c>"));
    assert_body("<r k=\"&#8364;\"><!--\xE9'-->\xE9<a>\xE9&#128512;</a>"
                "<b><c><![CDATA[<]]>&#8364;<![CDATA[>]]></c></b></r>");
    set("Root.XML.r.Ω", "");
    weir_envelope envelope;
    assert_fails(weir_message_save(message, &envelope, &error), "name or comment");
}
END_TEST

START_TEST(a_new_ccsid_converts_the_body) {
    load_bytes("XML", encoded("<?xml version='1.0' encoding='IBM037'?><r>é</r>", 37), 37);
    enter_fork();
    set("Root.MQMD.CodedCharSetId", "1208");
    assert_body("<?xml version='1.0' encoding='UTF-8'?><r>é</r>");
    set("Root.MQMD.CodedCharSetId", "819");
    assert_body("<?xml version='1.0'?><r>\xE9</r>");
}
END_TEST

START_TEST(a_replaced_body_is_in_the_messages_ccsid) {
    load_bytes("BLOB", WEIR_SPAN(""), 37);
    target("Root.XML");
    set("Root.XML.r", "é");
    ck_assert(weir_span_equal(saved_body(), encoded("<r>é</r>", 37)));
    copy("Root.XML", parse_xml("\xEF\xBB\xBF<s/>"));
    ck_assert(weir_span_equal(saved_body(), encoded("<s/>", 37)));
}
END_TEST

START_TEST(a_declaration_never_outlasts_its_encoding) {
    load_bytes("XML", WEIR_SPAN("<?xml version='1.0' encoding='latin1'?><r>\xE9</r>"), 0);
    const char *as_utf8 = "<?xml version='1.0' encoding='UTF-8'?><r>é</r>";
    ck_assert_str_eq(serialized(at("Root.XML")), as_utf8);
    copy("Local.Saved", at("Root.XML"));
    assert_ok(weir_field_set(at("Root.XML"), (weir_value){0}, &error));
    set("Root.XML.r", "é");
    assert_body("<r>é</r>");
    copy("Root.XML", at("Local.Saved"));
    assert_body(as_utf8);
    load_bytes("XML", WEIR_SPAN("<?xml version='1.0' encoding='latin1'?><r>\xE9</r>"), 0);
    weir_field plain = parse_xml("<?xml version='1.0' encoding='UTF-8'?><r>é</r>");
    copy("Local.Plain", plain);
    assert_ok(weir_field_copy(at("Root.XML"), at("Local.Plain"), &error));
    load_bytes("XML", saved_body(), 0);
    assert_text("Root.XML.r", "é");
}
END_TEST

START_TEST(bytes_that_cannot_be_decoded_are_errors) {
    load_xml("<?xml version='1.0' encoding='no-such'?><r/>");
    assert_fails(try_find("Root.XML"), "'no-such' is not a known encoding");
    load_xml("<?xml version='1.0' encoding='latin1//IGNORE'?><r/>");
    assert_fails(try_find("Root.XML"), "not a known encoding");
    load_xml("<?xml version='1.0' encoding='US-ASCII'?>\n<r>\xE9</r>");
    assert_fails(try_find("Root.XML"), "XML line 2, column 4: a byte is not valid in US-ASCII");
    load_bytes("XML", encoded("<?xml version='1.0'?><r/>", 37), 0);
    assert_fails(try_find("Root.XML"), "in EBCDIC");
    load_bytes("XML", WEIR_SPAN("<r/>"), 99999);
    assert_fails(try_find("Root.XML"), "CCSID 99999");
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_loop_test(tests, an_edited_body_keeps_its_encoding, 0, WEIR_COUNT(encodings));
    tcase_add_loop_test(tests, ebcdic_nl_is_a_line_feed, 0, 3);
    tcase_add_test(tests, characters_that_the_encoding_lacks_become_references);
    tcase_add_test(tests, a_new_ccsid_converts_the_body);
    tcase_add_test(tests, a_replaced_body_is_in_the_messages_ccsid);
    tcase_add_test(tests, a_declaration_never_outlasts_its_encoding);
    tcase_add_test(tests, bytes_that_cannot_be_decoded_are_errors);
}
