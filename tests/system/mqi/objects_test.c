/* Aliases, models, and attributes. */
#include "fixture.h"

static void inquire(MQHOBJ object, MQLONG selector, MQLONG *number, MQCHAR48 text) {
    MQINQ(hconn, object, 1, &selector, 1, number, text ? 48 : 0, text, RESULT);
}

static void set(MQHOBJ object, MQLONG selector, MQLONG number) {
    MQSET(hconn, object, 1, &selector, 1, &number, 0, NULL, RESULT);
}

START_TEST(an_alias_resolves_to_its_target) {
    mqsc("DEFINE QALIAS(A) TARGET(Q)");
    MQOD od = named("A");
    od.Version = MQOD_VERSION_3;
    MQHOBJ alias = 0;
    succeeds(MQOPEN(hconn, &od, MQOO_OUTPUT | MQOO_INQUIRE, &alias, RESULT));
    assert_field(od.ResolvedQName, "Q");
    assert_field(od.ResolvedQMgrName, "QM1");
    succeeds(put_on(hconn, alias, NULL, 0, "a"));
    drains(0, "a");
    MQLONG number = 0;
    MQCHAR48 text;
    succeeds(inquire(alias, MQCA_BASE_Q_NAME, &number, text));
    assert_field(text, "Q");
    warns(inquire(alias, MQIA_CURRENT_Q_DEPTH, &number, NULL), MQRC_SELECTOR_NOT_FOR_TYPE);
    ck_assert_int_eq(number, MQIAV_NOT_APPLICABLE);
}
END_TEST

START_TEST(a_temporary_queue_ends_with_its_maker) {
    MQOD od = named("SYSTEM.DEFAULT.MODEL.QUEUE");
    set_field(od.DynamicQName, "REPLY.*");
    MQHOBJ made = 0;
    succeeds(MQOPEN(hconn, &od, EVERYTHING, &made, RESULT));
    ck_assert_mem_eq(od.ObjectName, "REPLY.", 6);
    succeeds(set(made, MQIA_INHIBIT_PUT, MQQA_PUT_ALLOWED));
    MQLONG kind = 0;
    succeeds(inquire(made, MQIA_DEFINITION_TYPE, &kind, NULL));
    ck_assert_int_eq(kind, MQQDT_TEMPORARY_DYNAMIC);
    MQHOBJ writer = 0;
    succeeds(MQOPEN(hconn, &od, MQOO_OUTPUT, &writer, RESULT));
    succeeds(put_on(hconn, writer, NULL, 0, "reply"));
    gives(get_on(hconn, made, 0), "reply");
    succeeds(MQCLOSE(hconn, &made, MQCO_NONE, RESULT));
    fails(put_on(hconn, writer, NULL, 0, "late"), MQRC_Q_DELETED);
    fails(MQOPEN(hconn, &od, MQOO_OUTPUT, &made, RESULT), MQRC_UNKNOWN_OBJECT_NAME);
}
END_TEST

START_TEST(a_permanent_dynamic_queue_is_deleted_on_request) {
    fails(MQCLOSE(hconn, &queue, MQCO_DELETE, RESULT), MQRC_OPTION_NOT_VALID_FOR_TYPE);
    mqsc("DEFINE QMODEL(M) DEFTYPE(PERMDYN)");
    queue = open_queue("M", EVERYTHING);
    put("a");
    fails(MQCLOSE(hconn, &queue, MQCO_DELETE, RESULT), MQRC_Q_NOT_EMPTY);
    ck_assert_int_eq(depth(), 1);
    succeeds(MQCLOSE(hconn, &queue, MQCO_DELETE_PURGE, RESULT));
}
END_TEST

START_TEST(attributes_come_in_the_order_asked) {
    mqsc("ALTER QLOCAL(Q) BOTHRESH(7) BOQNAME(BAD) MAXDEPTH(50)");
    put("a b");
    MQLONG selectors[] = {MQIA_MAX_Q_DEPTH, MQCA_BACKOUT_REQ_Q_NAME, MQIA_BACKOUT_THRESHOLD,
                          MQCA_Q_NAME, MQIA_CURRENT_Q_DEPTH};
    MQLONG numbers[3];
    MQCHAR48 names[2];
    succeeds(MQINQ(hconn, queue, 5, selectors, 3, numbers, 96, (MQCHAR *)names, RESULT));
    ck_assert(numbers[0] == 50 && numbers[1] == 7 && numbers[2] == 2);
    assert_field(names[0], "BAD");
    assert_field(names[1], "Q");
    warns(MQINQ(hconn, queue, 5, selectors, 2, numbers, 96, (MQCHAR *)names, RESULT),
          MQRC_INT_ATTR_COUNT_TOO_SMALL);
    warns(MQINQ(hconn, queue, 5, selectors, 3, numbers, 50, (MQCHAR *)names, RESULT),
          MQRC_CHAR_ATTRS_TOO_SHORT);
    fails(inquire(queue, 1999, numbers, NULL), MQRC_SELECTOR_ERROR);
}
END_TEST

START_TEST(the_queue_manager_has_attributes) {
    MQOD od = named("");
    od.ObjectType = MQOT_Q_MGR;
    MQHOBJ manager = 0;
    fails(MQOPEN(hconn, &od, MQOO_OUTPUT, &manager, RESULT), MQRC_OPTION_NOT_VALID_FOR_TYPE);
    succeeds(MQOPEN(hconn, &od, MQOO_INQUIRE, &manager, RESULT));
    MQLONG number = 0;
    MQCHAR48 text;
    succeeds(inquire(manager, MQCA_Q_MGR_NAME, &number, text));
    assert_field(text, "QM1");
    fails(get_on(hconn, manager, 0), MQRC_NOT_OPEN_FOR_INPUT);
    succeeds(MQCLOSE(hconn, &manager, MQCO_NONE, RESULT));
}
END_TEST

START_TEST(puts_and_gets_can_be_inhibited) {
    put("a");
    succeeds(set(queue, MQIA_INHIBIT_PUT, MQQA_PUT_INHIBITED));
    succeeds(set(queue, MQIA_INHIBIT_GET, MQQA_GET_INHIBITED));
    fails(put_with(NULL, 0, "b"), MQRC_PUT_INHIBITED);
    fails(get(MQGMO_BROWSE_FIRST), MQRC_GET_INHIBITED);
    fails(set(queue, MQIA_INHIBIT_GET, 2), MQRC_INHIBIT_VALUE_ERROR);
    fails(set(queue, MQIA_MAX_Q_DEPTH, 1), MQRC_SELECTOR_ERROR);
    succeeds(set(queue, MQIA_INHIBIT_GET, MQQA_GET_ALLOWED));
    drains(0, "a");
}
END_TEST

static void inhibit_gets(void) {
    mqsc("ALTER QLOCAL(Q) GET(DISABLED)");
}

START_TEST(inhibiting_gets_ends_a_wait) {
    later(inhibit_gets);
    fails(get(MQGMO_WAIT), MQRC_GET_INHIBITED);
    finish_later();
}
END_TEST

START_TEST(depth_and_length_are_limited) {
    mqsc("ALTER QLOCAL(Q) MAXDEPTH(1) MAXMSGL(3)");
    fails(put_with(NULL, 0, "four"), MQRC_MSG_TOO_BIG_FOR_Q);
    put("one");
    fails(put_with(NULL, 0, "two"), MQRC_Q_FULL);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, an_alias_resolves_to_its_target);
    tcase_add_test(tests, a_temporary_queue_ends_with_its_maker);
    tcase_add_test(tests, a_permanent_dynamic_queue_is_deleted_on_request);
    tcase_add_test(tests, attributes_come_in_the_order_asked);
    tcase_add_test(tests, the_queue_manager_has_attributes);
    tcase_add_test(tests, puts_and_gets_can_be_inhibited);
    tcase_add_test(tests, inhibiting_gets_ends_a_wait);
    tcase_add_test(tests, depth_and_length_are_limited);
}
