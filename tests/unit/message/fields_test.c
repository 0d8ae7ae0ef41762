/* Reading and editing fields, in XML and in the free trees. */
#include "message/fixture.h"

static const char order[] = "<Order xmlns='urn:o' id='7'><Qty>5</Qty><Amt Ccy='EUR'>19.99</Amt>"
                            "<E/><Flag on='1'/><Tag>a</Tag><Line><Sku>X</Sku></Line><Tag>b</Tag>"
                            "</Order>";

START_TEST(values_follow_the_shape_of_the_element) {
    load_xml(order);
    assert_text("Root.XML.Order.Qty", "5");
    assert_text("Root.XMLNSC.Order.Amt", "19.99");
    assert_text("Root.XML.Order.Amt.@Ccy", "EUR");
    assert_text("Root.XML.Order.E", "");
    assert_text("Root.XML.Order.Flag", "(none)");
    assert_text("Root.XML.Order.Line", "(none)");
    assert_text("Root.XML.Order.Tag[2]", "b");
    assert_missing("Root.XML.Order.Tag[3]");
    assert_missing("Root.XML.Order.No.Such.Path");
    assert_missing("Root.XML.Order.@xmlns");
    assert_missing("Root.XML.Order.id");
}
END_TEST

START_TEST(fields_know_their_neighbours) {
    load_xml(order);
    ck_assert_str_eq(child_names(at("Root")), "MQMD Properties XML");
    ck_assert_str_eq(child_names(at("Root.XML.Order")), "Qty Amt E Flag Tag Line Tag");
    weir_field second = weir_field_next_named(at("Root.XML.Order.Tag"), WEIR_SPAN("Tag"));
    ck_assert_str_eq(described(second), "Root.XML.Order.Tag[2]");
    ck_assert(!weir_field_exists(weir_field_next_named(second, WEIR_SPAN("Tag"))));
    ck_assert_str_eq(described(weir_field_parent(second)), "Root.XML.Order");
    assert_span(weir_field_name(at("Root.XML.Order.@id")), "@id");
    ck_assert_str_eq(serialized(at("Root.XML.Order.@id")), "7");
    ck_assert_str_eq(described(at("Root.MQMD.MsgId")), "Root.MQMD.MsgId");
    ck_assert_str_eq(described(append("Local[\"a b\"]")), "Local[\"a b\"]");
    ck_assert(at("Root.MQMD.OriginalLength").id >> WEIR_FIELD_ID_BITS == 0);
}
END_TEST

START_TEST(a_missing_field_has_nothing) {
    weir_field child;
    assert_ok(weir_field_child(WEIR_NO_FIELD, WEIR_SPAN("a"), &child, &error));
    ck_assert(!weir_field_exists(child));
    ck_assert_str_eq(child_names(WEIR_NO_FIELD), "");
    ck_assert_str_eq(text_of(WEIR_NO_FIELD), "(none)");
    ck_assert_str_eq(serialized(WEIR_NO_FIELD), "");
    ck_assert(!weir_field_exists(weir_field_parent(WEIR_NO_FIELD)));
    ck_assert(!weir_field_exists(weir_field_next_sibling(WEIR_NO_FIELD)));
    assert_ok(weir_field_remove(WEIR_NO_FIELD, &error));
    assert_fails(weir_field_set(WEIR_NO_FIELD, weir_integer_value(1), &error), "missing");
    assert_fails(weir_field_ensure(WEIR_NO_FIELD, WEIR_SPAN("a"), &child, &error), "missing");
}
END_TEST

START_TEST(a_prefix_selects_one_namespace) {
    load_xml("<r xmlns:x='urn:p' x:k='1' k='2' xml:lang='en'><a>none</a><x:a>p</x:a></r>");
    assert_text("Root.XML.r.p:a", "p");
    assert_text("Root.XML.r.a[2]", "p");
    assert_missing("Root.XML.r.o:a");
    assert_text("Root.XML.r.@p:k", "1");
    assert_text("Root.XML.r.@xml:lang", "en");
    weir_field child;
    assert_fails(weir_field_child(at("Root.XML.r"), WEIR_SPAN("x:a"), &child, &error),
                 "Root.XML.r: the flow does not declare the prefix of 'x:a'");
}
END_TEST

START_TEST(names_under_root_are_checked) {
    weir_field child;
    assert_missing("Root.XML");
    assert_fails(weir_field_child(at("Root"), WEIR_SPAN("Propertys"), &child, &error),
                 "did you mean 'Properties'");
    load_xml(order);
    assert_fails(try_find("Root.BLOB"), "the body is Root.XML, not Root.BLOB");
    assert_fails(weir_field_append(at("Root"), WEIR_SPAN("XML"), &child, &error), "second body");
    ck_assert_str_eq(weir_domain_name(domain("xmlnsc")), "XML");
    assert_fails(weir_domain_find(WEIR_SPAN("Properties"), &error),
                 "the domains are XML, JSON, CSV, BLOB");
}
END_TEST

START_TEST(a_new_field_follows_its_last_namesake) {
    load_xml("<r><a>1</a><b/><a>2</a><c/>end</r>");
    append("Root.XML.r.a");
    append("Root.XML.r.d.e");
    assert_body("<r><a>1</a><b/><a>2</a><a/><c/>end<d><e/></d></r>");
}
END_TEST

START_TEST(a_value_replaces_content_and_keeps_attributes) {
    load_xml("<r><a k='v'><b/>text<!-- c --></a></r>");
    set("Root.XML.r.a", "new");
    assert_body("<r><a k='v'>new</a></r>");
}
END_TEST

START_TEST(text_survives_children_coming_and_going) {
    load_xml("<r>one<a/>two<![CDATA[&]]><b/>three</r>");
    drop("Root.XML.r.a");
    drop("Root.XML.r.b");
    assert_text("Root.XML.r", "onetwo&three");
    append("Root.XML.r.c");
    assert_text("Root.XML.r", "(none)");
    assert_body("<r>onetwo<![CDATA[&]]>three<c/></r>");
}
END_TEST

START_TEST(a_removed_field_can_still_be_read_and_followed) {
    load_xml("<r><a>1</a><a>2</a><a>3</a></r>");
    weir_field first = at("Root.XML.r.a");
    drop("Root.XML.r.a");
    drop("Root.XML.r.a");
    assert_ok(weir_field_remove(first, &error));
    ck_assert_str_eq(text_of(first), "1");
    ck_assert_str_eq(text_of(weir_field_next_sibling(first)), "3");
    ck_assert_str_eq(text_of(weir_field_next_named(first, WEIR_SPAN("a"))), "3");
    assert_body("<r><a>3</a></r>");
}
END_TEST

START_TEST(a_replaced_field_no_longer_affects_the_tree) {
    load_xml("<r><a>1</a></r>");
    weir_field old = at("Root.XML.r.a");
    set("Root.XML.r", "");
    set("Root.XML.r.b", "2");
    assert_ok(weir_field_remove(old, &error));
    assert_ok(weir_field_set(old, weir_integer_value(9), &error));
    assert_body("<r><b>2</b></r>");
}
END_TEST

START_TEST(attributes_are_added_changed_and_removed) {
    load_xml("<r a = '1'\n   b='2' c='3'/>");
    set("Root.XML.r.@a", "x");
    set("Root.XML.r.@d", "4");
    drop("Root.XML.r.@c");
    assert_body("<r a=\"x\"\n   b='2' d=\"4\"/>");
    weir_field child;
    assert_fails(weir_field_append(at("Root.XML.r"), WEIR_SPAN("@b"), &child, &error),
                 "second attribute");
    assert_fails(try_set("Root.XML.r.@b.c", "x"), "an attribute cannot have children");
}
END_TEST

START_TEST(free_trees_keep_types_and_take_any_name) {
    assert_ok(weir_field_set(target("Local.n"), weir_integer_value(-7), &error));
    assert_ok(weir_field_set(target("Local.b"), weir_boolean_value(true), &error));
    set("Environment.12:30 on Monday", "\x01");
    ck_assert_int_eq(weir_field_value(at("Local.n")).kind, WEIR_VALUE_INTEGER);
    ck_assert(weir_field_value(at("Local.b")).boolean);
    assert_text("Environment['12:30 on Monday']", "\x01");
    ck_assert_str_eq(serialized(at("Local")), "<Local><n>-7</n><b>true</b></Local>");
    weir_buffer bytes = {0};
    assert_fails(weir_field_serialize(at("Environment"), NULL, &bytes, &error), "XML cannot hold");
    assert_fails(weir_field_remove(at("Local"), &error), "cannot be removed");
}
END_TEST

START_TEST(edits_cannot_nest_deeper_than_a_parse) {
    weir_field field = target("Root.XML");
    size_t depth = 0;
    while (weir_field_append(field, WEIR_SPAN("a"), &field, &error)) {
        depth++;
    }
    ck_assert_uint_eq(depth, 10000);
    assert_contains(error.text, "a...a.a.a.a.a.a.a.a: fields cannot nest more than 10000 deep");
    load_bytes("XML", saved_body(), 0);
    assert_ok(try_find("Root.XML.a"));
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_test(tests, values_follow_the_shape_of_the_element);
    tcase_add_test(tests, fields_know_their_neighbours);
    tcase_add_test(tests, a_missing_field_has_nothing);
    tcase_add_test(tests, a_prefix_selects_one_namespace);
    tcase_add_test(tests, names_under_root_are_checked);
    tcase_add_test(tests, a_new_field_follows_its_last_namesake);
    tcase_add_test(tests, a_value_replaces_content_and_keeps_attributes);
    tcase_add_test(tests, text_survives_children_coming_and_going);
    tcase_add_test(tests, a_removed_field_can_still_be_read_and_followed);
    tcase_add_test(tests, a_replaced_field_no_longer_affects_the_tree);
    tcase_add_test(tests, attributes_are_added_changed_and_removed);
    tcase_add_test(tests, free_trees_keep_types_and_take_any_name);
    tcase_add_test(tests, edits_cannot_nest_deeper_than_a_parse);
}
