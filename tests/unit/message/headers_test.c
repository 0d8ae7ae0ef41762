/* Root.MQMD and Root.Properties. */
#include "message/fixture.h"

static weir_blob *load_properties(void) {
    weir_buffer encoded = {0};
    weir_properties_append(
        &encoded,
        &(weir_message_property){WEIR_SPAN("small"), weir_integer_value(3), WEIR_MQTYPE_INT8});
    weir_properties_append(&encoded, &(weir_message_property){.name = WEIR_SPAN("@o:a.b"),
                                                              .value = weir_boolean_value(true)});
    weir_envelope envelope = {.descriptor = weir_default_descriptor,
                              .properties = blob(weir_buffer_span(&encoded))};
    weir_buffer_free(&encoded);
    assert_ok(weir_message_load(message, &envelope, NULL, &error));
    return envelope.properties;
}

static int32_t saved_type(const char *name) {
    weir_span rest = weir_blob_span(saved().properties);
    for (weir_message_property property; weir_properties_next(&rest, &property);) {
        if (weir_span_is(property.name, name)) {
            return property.type;
        }
    }
    return 0;
}

START_TEST(mqmd_fields_are_typed_and_checked) {
    set("Root.MQMD.Priority", "7");
    set("Root.MQMD.ReplyToQ", "REPLIES");
    ck_assert_int_eq(weir_field_value(at("Root.MQMD.Priority")).integer, 7);
    ck_assert_str_eq(saved().descriptor.reply_to_q, "REPLIES");
    assert_fails(try_set("Root.MQMD.Priority", "high"), "MQMD.Priority");
    assert_fails(try_set("Root.MQMD.CorelId", "x"), "did you mean 'CorrelId'");
    assert_fails(try_set("Root.MQMD.Format.x", "x"), "fixed");
    drop("Root.MQMD.ReplyToQ");
    assert_text("Root.MQMD.ReplyToQ", "");
    assert_contains(child_names(at("Root.MQMD")), "Report MsgType Expiry");
}
END_TEST

START_TEST(an_id_that_was_read_outlasts_an_edit) {
    set("Root.MQMD.MsgId", "one");
    weir_value before = weir_field_value(at("Root.MQMD.MsgId"));
    set("Root.MQMD.MsgId", "two");
    assert_ok(weir_field_set(at("Root.MQMD.CorrelId"), before, &error));
    ck_assert_mem_eq(saved().descriptor.correl_id.bytes, "one", 4);
}
END_TEST

START_TEST(expiry_counts_down_through_other_edits) {
    set("Root.MQMD.Expiry", "100");
    fake_clock_advance(2500);
    enter_fork();
    set("Root.MQMD.Priority", "1");
    fake_clock_advance(500);
    assert_text("Root.MQMD.Expiry", "70");
    copy("Root.MQMD", input("Root.MQMD"));
    ck_assert_int_eq(saved().descriptor.expiry, 70);
    assert_fails(try_set("Root.MQMD.Expiry", "0"), "refused");
    fake_clock_advance(60000);
    assert_text("Root.MQMD.Expiry", "1");
}
END_TEST

START_TEST(a_descriptor_goes_to_a_free_tree_and_back) {
    weir_descriptor fetched = weir_default_descriptor;
    fetched.priority = 4;
    fetched.expiry = 50;
    memset(fetched.msg_id.bytes, 0xFF, WEIR_ID_SIZE);
    assert_ok(weir_field_set_descriptor(target("Local.MQGet.MQMD"), &fetched, &error));
    copy("Root.MQMD", at("Local.MQGet.MQMD"));
    weir_descriptor result = saved().descriptor;
    ck_assert_int_eq(result.priority, 4);
    ck_assert_int_eq(result.expiry, 50);
    ck_assert(weir_id_equal(&result.msg_id, &fetched.msg_id));

    copy("Environment.Kept", at("Root.MQMD"));
    assert_text("Environment.Kept.Priority", "4");
    set("Environment.Kept.Priority", "9");
    set("Environment.Kept.Wrong", "1");
    assert_fails(weir_field_copy(at("Root.MQMD"), at("Environment.Kept"), &error), "'Wrong'");
    assert_text("Root.MQMD.Priority", "4");
}
END_TEST

START_TEST(properties_that_are_only_read_keep_their_blob) {
    weir_blob *loaded = load_properties();
    assert_text("Root.Properties['@o:a.b']", "true");
    ck_assert_str_eq(child_names(at("Root.Properties")), "small @o:a.b");
    ck_assert_ptr_eq(saved().properties, loaded);
}
END_TEST

START_TEST(untouched_properties_keep_their_types) {
    load_properties();
    set("Root.Properties.added", "x");
    copy("Root.Properties.twin", at("Root.Properties.small"));
    ck_assert_int_eq(saved_type("small"), WEIR_MQTYPE_INT8);
    ck_assert_int_eq(saved_type("twin"), WEIR_MQTYPE_INT8);
    ck_assert_int_eq(saved_type("added"), WEIR_MQTYPE_STRING);
    copy("Local.Kept", at("Root.Properties"));
    drop("Root.Properties");
    ck_assert_ptr_null(saved().properties);
    copy("Root.Properties", at("Local.Kept"));
    ck_assert_int_eq(saved_type("small"), WEIR_MQTYPE_INT8);
    assert_ok(weir_field_set(at("Root.Properties.small"), weir_integer_value(1000), &error));
    ck_assert_int_eq(saved_type("small"), WEIR_MQTYPE_INT64);
}
END_TEST

START_TEST(removing_the_last_property_leaves_no_blob) {
    set("Root.Properties.a", "1");
    drop("Root.Properties.a");
    ck_assert_ptr_null(saved().properties);
}
END_TEST

START_TEST(properties_are_flat) {
    load_xml("<r><Amt Ccy='EUR'>5</Amt></r>");
    copy("Root.Properties.amount", at("Root.XML.r.Amt"));
    assert_text("Root.Properties.amount", "5");
    assert_fails(try_set("Root.Properties.weir.cause", "x"), "[\"weir.cause\"]");
    assert_fails(weir_field_copy(target("Root.Properties.r"), at("Root.XML.r"), &error),
                 "has children");
    weir_field twin;
    assert_fails(weir_field_append(at("Root.Properties"), WEIR_SPAN("amount"), &twin, &error),
                 "second property");
    assert_fails(try_set("Root.Properties.amount", "\xFF"), "not UTF-8");
}
END_TEST

START_TEST(damaged_and_oversized_properties_are_errors) {
    weir_envelope envelope = {weir_default_descriptor, blob(WEIR_SPAN("\x7F")), NULL};
    assert_ok(weir_message_load(message, &envelope, NULL, &error));
    assert_fails(try_find("Root.Properties.a"), "damaged");
    assert_ok(weir_field_remove_child(at("Root"), WEIR_SPAN("Properties"), &error));
    set("Root.Properties.big", repeated("x", WEIR_MAX_PROPERTIES_SIZE));
    assert_fails(weir_message_save(message, &envelope, &error), "more than the limit");
}
END_TEST

void add_tests(TCase *tests) {
    use_message_fixture(tests);
    tcase_add_test(tests, mqmd_fields_are_typed_and_checked);
    tcase_add_test(tests, an_id_that_was_read_outlasts_an_edit);
    tcase_add_test(tests, expiry_counts_down_through_other_edits);
    tcase_add_test(tests, a_descriptor_goes_to_a_free_tree_and_back);
    tcase_add_test(tests, properties_that_are_only_read_keep_their_blob);
    tcase_add_test(tests, untouched_properties_keep_their_types);
    tcase_add_test(tests, removing_the_last_property_leaves_no_blob);
    tcase_add_test(tests, properties_are_flat);
    tcase_add_test(tests, damaged_and_oversized_properties_are_errors);
}
