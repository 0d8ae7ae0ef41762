/* Message handles, properties and the MQRFH2. */
#include "fixture.h"

#include <stdio.h>

static MQHMSG handle;

static struct {
    MQIMPO impo;
    MQLONG type;
    MQLONG length;
    char name[32];
    char value[32];
} found;

static MQHMSG new_handle(MQHCONN owner) {
    MQHMSG made = 0;
    succeeds(MQCRTMH(owner, &(MQCMHO){MQCMHO_DEFAULT}, &made, RESULT));
    return made;
}

#define VARYING(text) (&(MQCHARV){.VSPtr = (char *)(text), .VSLength = MQVS_NULL_TERMINATED})

static void set(const char *name, MQLONG type, MQLONG length, const void *value) {
    MQSETMP(hconn, handle, &(MQSMPO){MQSMPO_DEFAULT}, VARYING(name), &(MQPD){MQPD_DEFAULT}, type,
            length, (void *)value, RESULT);
}

static void set_text(const char *name, const char *text) {
    set(name, MQTYPE_STRING, MQVL_NULL_TERMINATED, text);
}

static void inquire_as(const char *name, MQLONG options, MQLONG type) {
    memset(&found, 0, sizeof found);
    found.impo = (MQIMPO){MQIMPO_DEFAULT};
    found.impo.Options = options;
    found.impo.ReturnedName = (MQCHARV){.VSPtr = found.name, .VSBufSize = sizeof found.name - 1};
    found.type = type;
    MQINQMP(hconn, handle, &found.impo, VARYING(name), &(MQPD){MQPD_DEFAULT}, &found.type,
            sizeof found.value - 1, found.value, &found.length, RESULT);
}

static void convert(const char *name, MQLONG type) {
    inquire_as(name, MQIMPO_CONVERT_TYPE, type);
}

/* Each match as name=value and a semicolon. */
static const char *listed(const char *pattern) {
    static char list[512];
    int length = 0;
    list[0] = '\0';
    for (convert(pattern, MQTYPE_STRING); last_completion == MQCC_OK;
         inquire_as(pattern, MQIMPO_INQ_NEXT | MQIMPO_CONVERT_TYPE, MQTYPE_STRING)) {
        length += snprintf(list + length, sizeof list - length, "%s=%s;", found.name, found.value);
    }
    ck_assert_int_eq(last_reason, MQRC_PROPERTY_NOT_AVAILABLE);
    return list;
}

static void put_handles(MQHMSG original, MQHMSG newer) {
    MQMD md = text_descriptor();
    MQPMO pmo = {MQPMO_DEFAULT};
    pmo.Version = MQPMO_VERSION_3;
    pmo.OriginalMsgHandle = original;
    pmo.NewMsgHandle = newer;
    MQPUT(hconn, queue, &md, &pmo, 4, "body", RESULT);
}

static void get_into_handle(MQLONG options) {
    prepare_get(options);
    got.gmo.MsgHandle = handle;
    get_again();
}

START_TEST(every_type_survives_the_queue) {
    const struct {
        const char *name;
        MQLONG type;
        MQLONG length;
        const void *value;
    } samples[] = {
        {"nothing", MQTYPE_NULL, 0, ""},
        {"flag", MQTYPE_BOOLEAN, 4, &(MQBOOL){1}},
        {"bytes", MQTYPE_BYTE_STRING, 3, "a\0\xff"},
        {"tiny", MQTYPE_INT8, 1, &(MQINT8){-128}},
        {"small", MQTYPE_INT16, 2, &(MQINT16){-300}},
        {"plain", MQTYPE_INT32, 4, &(MQINT32){70000}},
        {"large", MQTYPE_INT64, 8, &(MQINT64){-5000000000}},
        {"rough", MQTYPE_FLOAT32, 4, &(MQFLOAT32){0.1F}},
        {"fine", MQTYPE_FLOAT64, 8, &(MQFLOAT64){0.1 + 0.2}},
        {"text", MQTYPE_STRING, 4, "<\xc3\xa9>"},
        {"empty", MQTYPE_STRING, 0, ""},
    };
    handle = new_handle(hconn);
    for (int i = 0; i < COUNT(samples); i++) {
        succeeds(set(samples[i].name, samples[i].type, samples[i].length, samples[i].value));
    }
    succeeds(put_handles(MQHM_NONE, handle));
    if (_i) { /* and by way of an MQRFH2 */
        succeeds(get(MQGMO_PROPERTIES_FORCE_MQRFH2));
        assert_field(got.md.Format, "MQHRF2");
        succeeds(
            MQPUT(hconn, queue, &got.md, &(MQPMO){MQPMO_DEFAULT}, got.length, got.text, RESULT));
    }
    handle = new_handle(hconn);
    gives(get_into_handle(MQGMO_PROPERTIES_IN_HANDLE), "body");
    assert_field(got.md.Format, "MQSTR");
    for (int i = 0; i < COUNT(samples); i++) {
        succeeds(inquire_as(samples[i].name, 0, MQTYPE_AS_SET));
        ck_assert_int_eq(found.type, samples[i].type);
        ck_assert_int_eq(found.length, samples[i].length);
        ck_assert_mem_eq(found.value, samples[i].value, found.length);
    }
}
END_TEST

START_TEST(properties_are_listed_replaced_and_deleted) {
    handle = new_handle(hconn);
    succeeds(set_text("a", "1"));
    succeeds(set_text("jms.Dst", "queue:///Q"));
    succeeds(set_text("usr.b", "2"));
    succeeds(set_text("usr.a", "one"));
    ck_assert_str_eq(listed("%"), "a=one;jms.Dst=queue:///Q;b=2;");
    ck_assert_str_eq(listed("usr.%"), "a=one;b=2;");
    ck_assert_str_eq(listed("jms.%"), "jms.Dst=queue:///Q;");
    MQDMPO dmpo = {MQDMPO_DEFAULT};
    succeeds(MQDLTMP(hconn, handle, &dmpo, VARYING("a"), RESULT));
    warns(MQDLTMP(hconn, handle, &dmpo, VARYING("a"), RESULT), MQRC_PROPERTY_NOT_AVAILABLE);
    dmpo.Options = MQDMPO_DEL_PROP_UNDER_CURSOR;
    succeeds(MQDLTMP(hconn, handle, &dmpo, VARYING("%"), RESULT));
    succeeds(inquire_as("%", MQIMPO_INQ_NEXT, MQTYPE_AS_SET));
    ck_assert_str_eq(found.name, "b");
    ck_assert_str_eq(listed("%"), "b=2;");
}
END_TEST

START_TEST(types_convert_where_nothing_is_lost) {
    handle = new_handle(hconn);
    succeeds(set_text("text", "300"));
    succeeds(set("number", MQTYPE_INT16, 2, &(MQINT16){-2}));
    succeeds(set("ratio", MQTYPE_FLOAT32, 4, &(MQFLOAT32){0.1F}));
    ck_assert_str_eq(listed("%"), "text=300;number=-2;ratio=0.1;");
    succeeds(convert("text", MQTYPE_INT16));
    ck_assert_mem_eq(found.value, &(MQINT16){300}, 2);
    succeeds(convert("text", MQTYPE_FLOAT64));
    ck_assert_mem_eq(found.value, &(MQFLOAT64){300}, 8);
    succeeds(convert("number", MQTYPE_INT64));
    ck_assert_mem_eq(found.value, &(MQINT64){-2}, 8);
    fails(convert("text", MQTYPE_INT8), MQRC_PROP_NUMBER_FORMAT_ERROR);
    fails(convert("number", MQTYPE_INT8), MQRC_PROP_CONV_NOT_SUPPORTED);
    fails(convert("ratio", MQTYPE_INT64), MQRC_PROP_CONV_NOT_SUPPORTED);
}
END_TEST

START_TEST(text_converts_between_character_sets) {
    handle = new_handle(hconn);
    MQSMPO smpo = {MQSMPO_DEFAULT};
    smpo.ValueCCSID = 819;
    succeeds(MQSETMP(hconn, handle, &smpo, VARYING("a"), NULL, MQTYPE_STRING, 1, "\xe9", RESULT));
    ck_assert_str_eq(listed("a"), "a=\xc3\xa9;");
    found.impo.Options = MQIMPO_CONVERT_VALUE;
    found.impo.RequestedCCSID = 37;
    succeeds(MQINQMP(hconn, handle, &found.impo, VARYING("a"), NULL, &found.type, 1, found.value,
                     &found.length, RESULT));
    ck_assert(found.value[0] == 0x51 && found.impo.ReturnedCCSID == 37);
}
END_TEST

START_TEST(what_does_not_fit_says_how_long_it_is) {
    const char *forty = "abcdefghijabcdefghijabcdefghijabcdefghij";
    handle = new_handle(hconn);
    succeeds(set_text("wide", forty));
    succeeds(set_text(forty, "a"));
    fails(inquire_as("wide", 0, MQTYPE_AS_SET), MQRC_PROPERTY_VALUE_TOO_BIG);
    ck_assert_int_eq(found.length, 40);
    succeeds(inquire_as("%", MQIMPO_INQ_PROP_UNDER_CURSOR | MQIMPO_QUERY_LENGTH, MQTYPE_AS_SET));
    ck_assert_int_eq(found.length, 40);
    fails(inquire_as("%", MQIMPO_INQ_NEXT, MQTYPE_AS_SET), MQRC_PROPERTY_NAME_TOO_BIG);
    ck_assert_int_eq(found.impo.ReturnedName.VSLength, 40);
}
END_TEST

START_TEST(names_values_and_handles_are_checked) {
    handle = new_handle(hconn);
    const char *wrong[] = {"a b", "a%", "a..b", ".a", "9", "<a>", "\xff", "Root.MQMD.Priority"};
    for (int i = 0; i < COUNT(wrong); i++) {
        fails(set_text(wrong[i], "x"), MQRC_PROPERTY_NAME_ERROR);
    }
    fails(set_text("", "x"), MQRC_PROPERTY_NAME_LENGTH_ERR);
    fails(set_text("a", "\xff"), MQRC_SOURCE_CCSID_ERROR);
    fails(set("a", 3, 1, "x"), MQRC_PROPERTY_TYPE_ERROR);
    fails(set("a", MQTYPE_INT32, 1, "x"), MQRC_BUFFER_LENGTH_ERROR);
    MQHMSG deleted = handle;
    succeeds(MQDLTMH(hconn, &deleted, &(MQDMHO){MQDMHO_DEFAULT}, RESULT));
    ck_assert_int_eq(deleted, MQHM_UNUSABLE_HMSG);
    fails(set_text("a", "x"), MQRC_HMSG_ERROR);
    fails(put_handles(handle, MQHM_NONE), MQRC_HMSG_ERROR);
    fails(get_into_handle(0), MQRC_HMSG_ERROR);
    handle = new_handle(connect_shared(MQCNO_HANDLE_SHARE_BLOCK));
    fails(set_text("a", "x"), MQRC_HMSG_ERROR);
}
END_TEST

START_TEST(a_new_handle_overrides_the_original_and_a_get_replaces_all) {
    MQHMSG original = handle = new_handle(MQHC_UNASSOCIATED_HCONN);
    succeeds(set_text("kept", "old"));
    succeeds(set_text("changed", "old"));
    handle = new_handle(hconn);
    succeeds(set_text("changed", "new"));
    succeeds(put_handles(original, handle));
    put("bare");
    gives(get_into_handle(MQGMO_PROPERTIES_AS_Q_DEF), "body");
    ck_assert_str_eq(listed("%"), "kept=old;changed=new;");
    gives(get_into_handle(MQGMO_PROPERTIES_AS_Q_DEF), "bare");
    ck_assert_str_eq(listed("%"), "");
}
END_TEST

START_TEST(without_a_handle_the_options_and_the_queue_decide) {
    handle = new_handle(hconn);
    succeeds(set_text("shop.id", "7"));
    succeeds(put_handles(MQHM_NONE, handle));
    gives(get(MQGMO_BROWSE_FIRST | MQGMO_PROPERTIES_COMPATIBILITY), "body");
    gives(get(MQGMO_BROWSE_FIRST), "body");
    mqsc("ALTER QLOCAL(Q) PROPCTL(ALL)");
    gives(get(MQGMO_BROWSE_FIRST | MQGMO_NO_PROPERTIES), "body");
    succeeds(get(0));
    assert_field(got.md.Format, "MQHRF2");

    succeeds(set_text("mcd.Msd", "jms_text"));
    succeeds(put_handles(MQHM_NONE, handle));
    succeeds(get(MQGMO_PROPERTIES_COMPATIBILITY));
    MQRFH2 header;
    memcpy(&header, got.text, sizeof header);
    assert_field(header.Format, "MQSTR");
    ck_assert_str_eq(got.text + header.StrucLength, "body");
    ck_assert_ptr_nonnull(memmem(got.text, got.length, "<Msd>jms_text</Msd>", 19));
    fails(MQPUT(hconn, queue, &got.md, &(MQPMO){MQPMO_DEFAULT}, 40, got.text, RESULT),
          MQRC_RFH_ERROR);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_type_survives_the_queue, 0, 2);
    tcase_add_test(tests, properties_are_listed_replaced_and_deleted);
    tcase_add_test(tests, types_convert_where_nothing_is_lost);
    tcase_add_test(tests, text_converts_between_character_sets);
    tcase_add_test(tests, what_does_not_fit_says_how_long_it_is);
    tcase_add_test(tests, names_values_and_handles_are_checked);
    tcase_add_test(tests, a_new_handle_overrides_the_original_and_a_get_replaces_all);
    tcase_add_test(tests, without_a_handle_the_options_and_the_queue_decide);
}
