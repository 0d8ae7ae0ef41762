/* Opening, putting, context, reports and attributes. */
#include "fixture.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

START_TEST(an_open_is_checked) {
    fails(open_on(hconn, "MISSING", MQOO_OUTPUT), MQRC_UNKNOWN_OBJECT_NAME);
    fails(open_on(hconn, "Q", 0), MQRC_OPTIONS_ERROR);
    fails(open_on(hconn, "Q", MQOO_INPUT_SHARED | MQOO_INPUT_EXCLUSIVE), MQRC_OPTIONS_ERROR);
    fails(open_on(hconn, "Q", MQOO_INPUT_EXCLUSIVE), MQRC_OBJECT_IN_USE);
    MQHOBJ opened = 0;
    MQOD od = named("Q");
    set_field(od.ObjectQMgrName, "ELSEWHERE");
    fails(MQOPEN(hconn, &od, MQOO_OUTPUT, &opened, RESULT), MQRC_UNKNOWN_REMOTE_Q_MGR);
    od = named("Q");
    od.Version = MQOD_VERSION_4;
    od.SelectionString = (MQCHARV){.VSPtr = "a = 1", .VSLength = MQVS_NULL_TERMINATED};
    fails(MQOPEN(hconn, &od, MQOO_BROWSE, &opened, RESULT), MQRC_FUNCTION_NOT_SUPPORTED);
    od.Version = MQOD_VERSION_1;
    od.ObjectType = MQOT_NAMELIST;
    fails(MQOPEN(hconn, &od, MQOO_INQUIRE, &opened, RESULT), MQRC_OBJECT_TYPE_ERROR);
    od.Version = 0;
    fails(MQOPEN(hconn, &od, MQOO_OUTPUT, &opened, RESULT), MQRC_OD_ERROR);
}
END_TEST

START_TEST(a_handle_does_only_what_it_was_opened_for) {
    MQLONG selector = MQIA_INHIBIT_PUT;
    MQLONG value = 0;
    queue = open_queue("Q", MQOO_OUTPUT);
    fails(get(0), MQRC_NOT_OPEN_FOR_INPUT);
    fails(get(MQGMO_BROWSE_FIRST), MQRC_NOT_OPEN_FOR_BROWSE);
    fails(MQINQ(hconn, queue, 1, &selector, 1, &value, 0, NULL, RESULT), MQRC_NOT_OPEN_FOR_INQUIRE);
    fails(MQSET(hconn, queue, 1, &selector, 1, &value, 0, NULL, RESULT), MQRC_NOT_OPEN_FOR_SET);
    queue = open_queue("Q", MQOO_INQUIRE);
    fails(put_with(NULL, 0, "a"), MQRC_NOT_OPEN_FOR_OUTPUT);
}
END_TEST

START_TEST(a_put_is_checked) {
    MQMD md = text_descriptor();
    MQPMO pmo = {MQPMO_DEFAULT};
    fails(MQPUT(hconn, queue, &pmo, &pmo, 1, "a", RESULT), MQRC_MD_ERROR);
    fails(MQPUT(hconn, queue, &md, &md, 1, "a", RESULT), MQRC_PMO_ERROR);
    fails(MQPUT(hconn, queue, &md, &pmo, -1, "a", RESULT), MQRC_BUFFER_LENGTH_ERROR);
    fails(MQPUT(hconn, queue, &md, &pmo, 1, NULL, RESULT), MQRC_BUFFER_ERROR);
    fails(put_with(NULL, MQPMO_SYNCPOINT | MQPMO_NO_SYNCPOINT, "a"), MQRC_OPTIONS_ERROR);
    md.Expiry = 0;
    fails(put_with(&md, 0, "a"), MQRC_EXPIRY_ERROR);
    md = text_descriptor();
    md.MsgType = MQMT_REQUEST;
    fails(put_with(&md, 0, "a"), MQRC_MISSING_REPLY_TO_Q);
    md = (MQMD){MQMD_DEFAULT};
    fails(put_with(&md, MQPMO_LOGICAL_ORDER, "a"), MQRC_WRONG_MD_VERSION);
    md.Priority = 10;
    warns(put_with(&md, 0, "high"), MQRC_PRIORITY_EXCEEDS_MAXIMUM);
    succeeds(MQPUT(hconn, queue, &(MQMD){MQMD_DEFAULT}, &pmo, 0, NULL, RESULT));
    drains(0, "high ");
}
END_TEST

START_TEST(a_put_gives_back_ids_and_context_but_not_defaults) {
    MQMD md = text_descriptor();
    set_field(md.ReplyToQ, "REPLIES");
    set_field(md.UserIdentifier, "impostor");
    succeeds(put_with(&md, MQPMO_NEW_CORREL_ID, "a"));
    ck_assert_mem_ne(md.MsgId, MQMI_NONE, sizeof md.MsgId);
    ck_assert_mem_ne(md.CorrelId, MQCI_NONE, sizeof md.CorrelId);
    ck_assert_int_eq(md.Priority, MQPRI_PRIORITY_AS_Q_DEF);
    ck_assert_int_eq(md.Persistence, MQPER_PERSISTENCE_AS_Q_DEF);
    gives(get(0), "a");
    ck_assert_mem_eq(got.md.MsgId, md.MsgId, sizeof md.MsgId);
    ck_assert_mem_eq(got.md.PutDate, md.PutDate, sizeof md.PutDate);
    ck_assert_int_eq(got.md.PutDate[0], '2');
    ck_assert_int_eq(got.md.Persistence, MQPER_PERSISTENT);
    ck_assert_int_eq(got.md.CodedCharSetId, 1208);
    ck_assert_int_eq(got.md.PutApplType, MQAT_UNIX);
    assert_field(got.md.Format, "MQSTR");
    assert_field(got.md.ReplyToQ, "REPLIES");
    assert_field(got.md.ReplyToQMgr, "QM1");
    assert_field(got.md.PutApplName, "put_test");
    assert_field(got.md.UserIdentifier, getpwuid(geteuid())->pw_name);
    assert_field(got.gmo.ResolvedQName, "Q");
}
END_TEST

/* A copy of the first version's bytes, followed by bytes that must stay as they are. */
#define GUARDED(type, name)       \
    type name = {type##_DEFAULT}; \
    memset((char *)&(name) + type##_LENGTH_1, 0x55, sizeof(type) - type##_LENGTH_1)
#define assert_guard(type, name)                              \
    for (size_t i = type##_LENGTH_1; i < sizeof(type); i++) { \
        ck_assert_int_eq(((const char *)&(name))[i], 0x55);   \
    }

START_TEST(only_the_declared_version_is_touched) {
    GUARDED(MQOD, od);
    GUARDED(MQMD, md);
    GUARDED(MQPMO, pmo);
    GUARDED(MQGMO, gmo);
    GUARDED(MQSTS, sts);
    set_field(od.ObjectName, "Q");
    succeeds(MQPUT1(hconn, &od, &md, &pmo, 1, "a", RESULT));
    succeeds(MQGET(hconn, queue, &md, &gmo, 1, got.text, &got.length, RESULT));
    succeeds(MQSTAT(hconn, MQSTAT_TYPE_ASYNC_ERROR, &sts, RESULT));
    assert_guard(MQOD, od);
    assert_guard(MQMD, md);
    assert_guard(MQPMO, pmo);
    assert_guard(MQGMO, gmo);
    assert_guard(MQSTS, sts);
}
END_TEST

START_TEST(put1_joins_the_unit_of_work) {
    MQOD od = named("Q");
    MQMD md = text_descriptor();
    MQPMO pmo = {MQPMO_DEFAULT};
    pmo.Options = MQPMO_SYNCPOINT;
    succeeds(MQPUT1(hconn, &od, &md, &pmo, 1, "a", RESULT));
    finds_nothing(get(0));
    succeeds(MQCMIT(hconn, RESULT));
    drains(0, "a");
    od = named("SYSTEM.DEFAULT.MODEL.QUEUE");
    fails(MQPUT1(hconn, &od, &md, &pmo, 1, "a", RESULT), MQRC_Q_TYPE_ERROR);
    pmo.Options = MQPMO_LOGICAL_ORDER;
    fails(MQPUT1(hconn, &od, &md, &pmo, 1, "a", RESULT), MQRC_OPTIONS_ERROR);
}
END_TEST

START_TEST(context_is_set_or_left_out_on_request) {
    MQMD md = text_descriptor();
    set_field(md.UserIdentifier, "payroll");
    set_field(md.PutApplName, "batch");
    set_field(md.PutDate, "19991231");
    set_field(md.PutTime, "23595999");
    MQMD copy = md;
    fails(put_with(&md, MQPMO_SET_ALL_CONTEXT, "a"), MQRC_NOT_OPEN_FOR_SET_ALL);
    fails(put_with(&md, MQPMO_SET_IDENTITY_CONTEXT, "a"), MQRC_NOT_OPEN_FOR_SET_IDENT);
    queue = open_queue("Q", EVERYTHING | MQOO_SET_ALL_CONTEXT);
    succeeds(put_with(&md, MQPMO_SET_ALL_CONTEXT, "all"));
    succeeds(put_with(&copy, MQPMO_SET_IDENTITY_CONTEXT, "identity"));
    succeeds(put_with(&md, MQPMO_NO_CONTEXT, "none"));
    gives(get(0), "all");
    assert_field(got.md.PutApplName, "batch");
    assert_field(got.md.PutDate, "19991231");
    gives(get(0), "identity");
    assert_field(got.md.UserIdentifier, "payroll");
    assert_field(got.md.PutApplName, "put_test");
    gives(get(0), "none");
    assert_field(got.md.UserIdentifier, "");
    ck_assert_int_eq(got.md.PutApplType, MQAT_NO_CONTEXT);
}
END_TEST

START_TEST(context_passes_from_the_last_message_removed) {
    queue = open_queue("Q", EVERYTHING | MQOO_SET_ALL_CONTEXT | MQOO_SAVE_ALL_CONTEXT);
    MQMD md = text_descriptor();
    set_field(md.UserIdentifier, "payroll");
    set_field(md.PutApplName, "batch");
    succeeds(put_with(&md, MQPMO_SET_ALL_CONTEXT, "first"));
    MQPMO pmo = {MQPMO_DEFAULT};
    pmo.Options = MQPMO_PASS_ALL_CONTEXT;
    md = text_descriptor();
    fails(MQPUT(hconn, queue, &md, &pmo, 1, "b", RESULT), MQRC_CONTEXT_HANDLE_ERROR);
    pmo.Context = queue;
    gives(get(MQGMO_BROWSE_FIRST), "first");
    fails(MQPUT(hconn, queue, &md, &pmo, 1, "b", RESULT), MQRC_CONTEXT_NOT_AVAILABLE);
    gives(get(0), "first");
    succeeds(MQPUT(hconn, queue, &md, &pmo, 1, "b", RESULT));
    gives(get(0), "b");
    assert_field(got.md.PutApplName, "batch");
    pmo.Options = MQPMO_PASS_IDENTITY_CONTEXT;
    succeeds(MQPUT(hconn, queue, &md, &pmo, 1, "c", RESULT));
    gives(get(0), "c");
    assert_field(got.md.UserIdentifier, "payroll");
    assert_field(got.md.PutApplName, "put_test");
}
END_TEST

START_TEST(asynchronous_puts_report_later) {
    mqsc("ALTER QLOCAL(Q) MAXDEPTH(1)");
    succeeds(put_with(NULL, MQPMO_ASYNC_RESPONSE | MQPMO_SYNCPOINT, "fits"));
    succeeds(put_with(NULL, MQPMO_ASYNC_RESPONSE | MQPMO_SYNCPOINT, "overflows"));
    fails(MQCMIT(hconn, RESULT), MQRC_BACKED_OUT);
    drains(0, "");
    MQSTS sts = {MQSTS_DEFAULT};
    succeeds(MQSTAT(hconn, MQSTAT_TYPE_ASYNC_ERROR, &sts, RESULT));
    ck_assert(sts.PutSuccessCount == 1 && sts.PutFailureCount == 1);
    ck_assert(sts.CompCode == MQCC_FAILED && sts.Reason == MQRC_Q_FULL);
    assert_field(sts.ObjectName, "Q");
    succeeds(MQSTAT(hconn, MQSTAT_TYPE_ASYNC_ERROR, &sts, RESULT));
    ck_assert(sts.PutFailureCount == 0 && sts.Reason == MQRC_NONE);
    fails(MQSTAT(hconn, 9, &sts, RESULT), MQRC_STAT_TYPE_ERROR);
}
END_TEST

START_TEST(a_large_message_comes_back_whole) {
    enum {
        SIZE = 20 * 1024 * 1024
    };
    static char sent[SIZE];
    static char received[SIZE];
    for (int i = 0; i < SIZE; i++) {
        sent[i] = (char)(i % 251);
    }
    succeeds(
        MQPUT(hconn, queue, &(MQMD){MQMD_DEFAULT}, &(MQPMO){MQPMO_DEFAULT}, SIZE, sent, RESULT));
    prepare_get(0);
    succeeds(MQGET(hconn, queue, &got.md, &got.gmo, SIZE, received, &got.length, RESULT));
    ck_assert(got.length == SIZE && memcmp(sent, received, SIZE) == 0);
}
END_TEST

START_TEST(reports_tell_of_arrival_delivery_and_expiry) {
    mqsc("DEFINE QLOCAL(REPORTS)");
    MQHOBJ reports = open_queue("REPORTS", MQOO_INPUT_SHARED);
    MQMD md = text_descriptor();
    set_field(md.ReplyToQ, "REPORTS");
    md.Report = MQRO_COA | MQRO_COD_WITH_DATA;
    succeeds(put_with(&md, 0, "tracked"));
    gives(get_on(hconn, reports, 0), "");
    ck_assert(got.md.MsgType == MQMT_REPORT && got.md.Feedback == MQFB_COA);
    ck_assert_mem_eq(got.md.CorrelId, md.MsgId, sizeof md.MsgId);
    drains(0, "tracked");
    gives(get_on(hconn, reports, 0), "tracked");
    ck_assert_int_eq(got.md.Feedback, MQFB_COD);
    md.Report = MQRO_EXPIRATION_WITH_FULL_DATA;
    md.Expiry = 1;
    succeeds(put_with(&md, 0, "brief"));
    gives(get_on(hconn, reports, MQGMO_WAIT), "brief");
    ck_assert_int_eq(got.md.Feedback, MQFB_EXPIRATION);
    drains(0, "");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_open_is_checked);
    tcase_add_test(tests, a_handle_does_only_what_it_was_opened_for);
    tcase_add_test(tests, a_put_is_checked);
    tcase_add_test(tests, a_put_gives_back_ids_and_context_but_not_defaults);
    tcase_add_test(tests, only_the_declared_version_is_touched);
    tcase_add_test(tests, put1_joins_the_unit_of_work);
    tcase_add_test(tests, context_is_set_or_left_out_on_request);
    tcase_add_test(tests, context_passes_from_the_last_message_removed);
    tcase_add_test(tests, asynchronous_puts_report_later);
    tcase_add_test(tests, a_large_message_comes_back_whole);
    tcase_add_test(tests, reports_tell_of_arrival_delivery_and_expiry);
}
