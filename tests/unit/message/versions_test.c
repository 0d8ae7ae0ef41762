/* Forks, what they share, and what saving costs. */
#include "message/fixture.h"

START_TEST(an_unedited_body_leaves_as_the_blob_that_came_in) {
    weir_envelope envelope = {weir_default_descriptor, NULL, blob(WEIR_SPAN("<r ><a>1</a></r >"))};
    assert_ok(weir_message_load(message, &envelope, domain("XML"), &error));
    enter_fork();
    assert_text("Root.XML.r.a", "1");
    set("Root.MQMD.Priority", "3");
    set("Local.a", "1");
    assert_fails(try_set("Root.XML.r.a", "\x01"), "XML cannot hold");
    ck_assert_ptr_eq(saved().body, envelope.body);
}
END_TEST

START_TEST(an_edited_body_is_written_once_for_all_outputs) {
    load_xml("<r/>");
    set("Root.MQMD.Format", "MQSTR");
    set("Root.XML.r.a", "1");
    enter_fork();
    weir_blob *first = saved().body;
    leave_fork();
    enter_fork();
    ck_assert_ptr_eq(saved().body, first);
    ck_assert_str_eq(saved().descriptor.format, "MQSTR");
    set("Root.XML.r.a", "2");
    assert_body("<r><a>2</a></r>");
    leave_fork();
    ck_assert_ptr_eq(saved().body, first);
    set("Root.XML.r.a", "3");
    assert_body("<r><a>3</a></r>");
}
END_TEST

START_TEST(a_fork_edits_only_itself_and_environment) {
    load_xml("<r><a>1</a></r>");
    set("Local.x", "1");
    enter_fork();
    set("Root.XML.r.a", "2");
    set("Local.x", "2");
    set("Root.MQMD.Priority", "2");
    set("Root.Properties.x", "2");
    set("Environment.x", "2");
    ck_assert_str_eq(text_of(input("Root.XML.r.a")), "1");
    ck_assert(input("Root.XML.r.a").id == at("Root.XML.r.a").id);
    leave_fork();
    assert_text("Root.XML.r.a", "1");
    assert_text("Local.x", "1");
    assert_text("Root.MQMD.Priority", "-1");
    assert_missing("Root.Properties.x");
    assert_text("Environment.x", "2");
}
END_TEST

START_TEST(forks_that_live_side_by_side_are_apart) {
    load_xml("<r>0</r>");
    weir_message *parent = message;
    enter_fork();
    weir_message *left = message;
    set("Root.XML.r", "left");
    message = parent;
    enter_fork();
    weir_message *right = message;
    assert_body("<r>0</r>");
    set("Root.XML.r", "right");
    message = left;
    enter_fork();
    assert_body("<r>left</r>");
    leave_fork();
    leave_fork();
    message = right;
    assert_body("<r>right</r>");
}
END_TEST

START_TEST(the_input_refuses_edits_but_not_to_environment) {
    load_xml("<r xmlns='urn:o'><a/></r>");
    enter_fork();
    weir_value one = weir_integer_value(1);
    weir_field field;
    assert_fails(weir_field_set(input("Root.XML.r"), one, &error), "read-only");
    assert_fails(weir_field_set(input("Root.MQMD.Priority"), one, &error), "read-only");
    assert_fails(weir_field_remove(input("Root.XML.r.a"), &error), "read-only");
    assert_fails(weir_field_remove(input("Root.XML"), &error), "read-only");
    assert_fails(weir_field_target(input("Root"), WEIR_SPAN("BLOB"), &field, &error), "read-only");
    assert_fails(weir_field_ensure(input("Local"), WEIR_SPAN("a"), &field, &error), "read-only");
    assert_fails(weir_field_copy(input("Root"), at("Root"), &error), "read-only");
    assert_ok(weir_field_ensure(input("Environment"), WEIR_SPAN("a"), &field, &error));
}
END_TEST

START_TEST(a_parent_takes_its_forks_prefixes_while_it_lives) {
    load_xml("<r xmlns='urn:q'/>");
    weir_field body = at("Root.XML");
    weir_namespace declared = {"q", "urn:q", NULL};
    weir_message *fork = weir_message_fork_with(message, &declared, &error);
    weir_field root;
    assert_ok(weir_field_child(body, WEIR_SPAN("q:r"), &root, &error));
    ck_assert(weir_field_exists(root));
    weir_message_free(fork);
    assert_fails(weir_field_child(body, WEIR_SPAN("q:r"), &root, &error), "does not declare");
}
END_TEST

START_TEST(one_parse_serves_every_branch) {
    load_xml("<r>text &amp; more</r>");
    enter_fork();
    weir_span first = weir_field_value(at("Root.XML.r")).span;
    leave_fork();
    enter_fork();
    ck_assert_ptr_eq(weir_field_value(at("Root.XML.r")).span.data, first.data);
    assert_span(first, "text & more");
}
END_TEST

START_TEST(a_malformed_body_fails_alike_each_time_and_can_be_replaced) {
    load_xml("<r><a></r>");
    enter_fork();
    ck_assert(!try_find("Root.XML"));
    weir_error first = error;
    leave_fork();
    assert_fails(try_find("Root.XML.r"), first.text);
    assert_body("<r><a></r>");
    set("Root.BLOB", "plain");
    assert_body("plain");
    load_xml("<r><a></r>");
    assert_ok(weir_field_remove_child(at("Root"), WEIR_SPAN("XML"), &error));
    ck_assert_ptr_null(saved().body);
}
END_TEST

START_TEST(environment_keeps_what_a_fork_made) {
    enter_fork();
    copy("Environment.Kept", parse_xml("<p:r xmlns:p='urn:p' k='v'>a<!--c--><b>&lt;</b></p:r>"));
    leave_fork();
    enter_fork();
    set("Local.filler", repeated("x", 3000));
    copy("Root.XML", at("Environment.Kept"));
    assert_body("<p:r xmlns:p='urn:p' k='v'>a<!--c--><b>&lt;</b></p:r>");
}
END_TEST

START_TEST(edited_size_counts_edits_and_not_the_parse) {
    load_xml(formatted("<r>%s</r>", repeated("<a>1</a>", 10000)));
    assert_text("Root.XML.r.a", "1");
    ck_assert_uint_eq(weir_message_edited_size(message), 0);
    enter_fork();
    set("Root.XML.r.a", "2");
    ck_assert_uint_lt(weir_message_edited_size(message), 1000);
    set("Environment.big", repeated("x", 50000));
    ck_assert_uint_gt(weir_message_edited_size(message), 50000);
    leave_fork();
    ck_assert_uint_gt(weir_message_edited_size(message), 50000);
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_test(tests, an_unedited_body_leaves_as_the_blob_that_came_in);
    tcase_add_test(tests, an_edited_body_is_written_once_for_all_outputs);
    tcase_add_test(tests, a_fork_edits_only_itself_and_environment);
    tcase_add_test(tests, forks_that_live_side_by_side_are_apart);
    tcase_add_test(tests, the_input_refuses_edits_but_not_to_environment);
    tcase_add_test(tests, a_parent_takes_its_forks_prefixes_while_it_lives);
    tcase_add_test(tests, one_parse_serves_every_branch);
    tcase_add_test(tests, a_malformed_body_fails_alike_each_time_and_can_be_replaced);
    tcase_add_test(tests, environment_keeps_what_a_fork_made);
    tcase_add_test(tests, edited_size_counts_edits_and_not_the_parse);
}
