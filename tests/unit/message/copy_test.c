/* Copies between trees, and what becomes of namespaces. */
#include "message/fixture.h"

static const char order[] = "<Order xmlns='urn:o' xmlns:x='urn:x' id='7'>"
                            "<Line x:no='1'><x:Sku>A</x:Sku> <Qty>2</Qty></Line></Order>";

START_TEST(a_copy_is_deep_and_keeps_the_targets_name) {
    load_xml("<r><a k='v'><b>1</b></a><c old='1'>old</c></r>");
    copy("Root.XML.r.c", at("Root.XML.r.a"));
    set("Root.XML.r.c.b", "2");
    assert_body("<r><a k='v'><b>1</b></a><c k='v'><b>2</b></c></r>");
    copy("Root.XML.r.c", at("Root.XML.r.a.@k"));
    assert_body("<r><a k='v'><b>1</b></a><c>v</c></r>");
}
END_TEST

START_TEST(source_and_target_may_contain_each_other) {
    load_xml("<r><a><b>1</b></a></r>");
    copy("Root.XML.r.a.b", at("Root.XML.r"));
    assert_body("<r><a><b><a><b>1</b></a></b></a></r>");
    copy("Root.XML.r", at("Root.XML.r.a.b.a"));
    copy("Root.XML.r", at("Root.XML.r"));
    assert_body("<r><b>1</b></r>");
}
END_TEST

START_TEST(missing_namespaces_are_declared) {
    weir_field document = parse_xml(order);
    weir_field root;
    weir_field line;
    assert_ok(weir_field_first_child(document, &root, &error));
    assert_ok(weir_field_first_child(root, &line, &error));
    load_xml("<r xmlns:x='urn:other'/>");
    copy("Root.XML.r.Copy", line);
    assert_body("<r xmlns:x='urn:other'><Copy xmlns:ns1=\"urn:x\" ns1:no=\"1\">"
                "<x:Sku xmlns:x=\"urn:x\">A</x:Sku> <Qty xmlns=\"urn:o\">2</Qty></Copy></r>");
}
END_TEST

START_TEST(a_name_in_no_namespace_stays_in_none) {
    load_xml("<r xmlns='urn:o'/>");
    copy("Root.XML.r.Data", parse_xml("<?xml version='1.0'?>\n<!DOCTYPE a><a><b/></a>\n"));
    assert_body("<r xmlns='urn:o'><Data><a xmlns=\"\"><b/></a></Data></r>");
}
END_TEST

START_TEST(a_copied_declaration_gives_way_to_the_targets_name) {
    load_xml(order);
    weir_field source = at("Root.XML.Order");
    target("Root.XML");
    copy("Root.XML.Other", source);
    assert_body("<Other xmlns:x='urn:x' id='7'><Line xmlns=\"urn:o\" x:no='1'>"
                "<x:Sku>A</x:Sku> <Qty>2</Qty></Line></Other>");
}
END_TEST

START_TEST(a_free_tree_gives_an_element_back_intact) {
    load_xml(order);
    copy("Local.Saved", at("Root.XML.Order"));
    assert_text("Local.Saved.o:Line.@no", "1");
    target("Root.XML");
    copy("Root.XML.Order", at("Local.Saved"));
    assert_body(order);
}
END_TEST

START_TEST(plain_fields_take_the_namespace_of_a_namesake_target) {
    load_xml("<r xmlns='urn:o'/>");
    set("Local.Note", "n");
    copy("Root.XML.r.Note", at("Local.Note"));
    assert_body("<r xmlns='urn:o'><Note>n</Note></r>");
}
END_TEST

START_TEST(the_prefix_in_a_schema_type_stays_declared) {
    load_xml("<r xmlns:i='http://www.w3.org/2001/XMLSchema-instance' xmlns:t='urn:t'>"
             "<a i:type='t:Big'/></r>");
    ck_assert_str_eq(serialized(at("Root.XML.r.a")),
                     "<a xmlns:t=\"urn:t\" xmlns:i=\"http://www.w3.org/2001/XMLSchema-instance\""
                     " i:type='t:Big'/>");
    set("Root.XML.r.a", "1");
    assert_contains(serialized(at("Root.XML")), "><a i:type='t:Big'>1</a></r>");
}
END_TEST

START_TEST(a_refused_copy_changes_nothing) {
    load_xml("<r><a>1</a></r>");
    set("Local.Bad.fine", "1");
    set("Local.Bad.bell", "\a");
    assert_fails(weir_field_copy(at("Root.XML.r.a"), at("Local.Bad"), &error),
                 "Root.XML.r.a: copying 'bell'");
    set("Local.Two.a", "1");
    set("Local.Two.b", "1");
    assert_fails(weir_field_copy(at("Root.XML"), at("Local.Two"), &error), "second root");
    assert_fails(weir_field_copy(at("Root.XML"), at("Local.Two.a"), &error), "not text");
    assert_body("<r><a>1</a></r>");
}
END_TEST

START_TEST(a_whole_unedited_body_keeps_its_blob) {
    load_xml("<r ><a/></r >");
    weir_blob *loaded = saved().body;
    enter_fork();
    set("Root.XML.r.a", "1");
    copy("Root.XML", input("Root.XML"));
    ck_assert_ptr_eq(saved().body, loaded);
    set("Root.XML.r.b", "2");
    assert_body("<r><a/><b>2</b></r>");
}
END_TEST

START_TEST(root_is_restored_from_the_input_without_a_parse) {
    load_xml("<not xml");
    set("Root.Properties.a", "1");
    weir_blob *loaded = saved().body;
    enter_fork();
    set("Root.BLOB", "other");
    set("Root.Properties.a", "2");
    set("Root.MQMD.Priority", "2");
    copy("Root", input("Root"));
    ck_assert_ptr_eq(saved().body, loaded);
    assert_text("Root.Properties.a", "1");
    assert_text("Root.MQMD.Priority", "-1");
}
END_TEST

START_TEST(root_is_restored_over_edits_to_the_same_nodes) {
    load_xml("<r><a>0</a></r>");
    enter_fork();
    set("Root.XML.r.a", "1");
    copy("Root", input("Root"));
    assert_text("Root.XML.r.a", "0");
    set("Root.XML.r.a", "1");
    enter_fork();
    set("Root.XML.r.a", "2");
    copy("Root", input("Root"));
    assert_body("<r><a>1</a></r>");
}
END_TEST

START_TEST(root_goes_to_a_free_tree_and_back) {
    load_xml("<?xml version='1.0'?>\n<r>1</r>\n");
    set("Root.Properties.a", "1");
    set("Root.MQMD.Priority", "5");
    copy("Environment.Saved", at("Root"));
    copy("Root", WEIR_NO_FIELD);
    assert_missing("Root.XML");
    copy("Root", at("Environment.Saved"));
    set("Environment.Saved.Wrong", "1");
    assert_fails(weir_field_copy(at("Root"), at("Environment.Saved"), &error), "'Wrong'");
    assert_body("<?xml version='1.0'?>\n<r>1</r>\n");
    assert_text("Root.Properties.a", "1");
    assert_text("Root.MQMD.Priority", "5");
}
END_TEST

START_TEST(a_copy_outlives_another_message) {
    weir_message *kept = message;
    assert_ok(message = weir_message_new(workspace, &error));
    load_xml(order);
    set("Root.XML.Order.Line.Qty", "3");
    weir_field other = at("Root");
    message = kept;
    copy("Root", other);
    weir_message_free(other.message);
    assert_contains(serialized(at("Root.XML")), "<x:Sku>A</x:Sku> <Qty>3</Qty>");
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_test(tests, a_copy_is_deep_and_keeps_the_targets_name);
    tcase_add_test(tests, source_and_target_may_contain_each_other);
    tcase_add_test(tests, missing_namespaces_are_declared);
    tcase_add_test(tests, a_name_in_no_namespace_stays_in_none);
    tcase_add_test(tests, a_copied_declaration_gives_way_to_the_targets_name);
    tcase_add_test(tests, a_free_tree_gives_an_element_back_intact);
    tcase_add_test(tests, plain_fields_take_the_namespace_of_a_namesake_target);
    tcase_add_test(tests, the_prefix_in_a_schema_type_stays_declared);
    tcase_add_test(tests, a_refused_copy_changes_nothing);
    tcase_add_test(tests, a_whole_unedited_body_keeps_its_blob);
    tcase_add_test(tests, root_is_restored_from_the_input_without_a_parse);
    tcase_add_test(tests, root_is_restored_over_edits_to_the_same_nodes);
    tcase_add_test(tests, root_goes_to_a_free_tree_and_back);
    tcase_add_test(tests, a_copy_outlives_another_message);
}
