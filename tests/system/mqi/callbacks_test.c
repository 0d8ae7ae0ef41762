/* MQCB and MQCTL. */
#include "fixture.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

static pthread_mutex_t diary_lock = PTHREAD_MUTEX_INITIALIZER;
static char diary[1024];
static MQCBD cbd;

static void control(MQLONG operation) {
    MQCTL(hconn, operation, &(MQCTLO){MQCTLO_DEFAULT}, RESULT);
}

static void manage(MQLONG operation, MQHOBJ source) {
    MQCB(hconn, operation, &cbd, source, &got.md, &got.gmo, RESULT);
}

/* Some messages tell the consumer what to do. */
static void obey(const char *order, MQHOBJ source) {
    if (strcmp(order, "stop") == 0) {
        succeeds(control(MQOP_STOP));
    } else if (strcmp(order, "suspend") == 0) {
        succeeds(control(MQOP_SUSPEND));
    } else if (strcmp(order, "commit") == 0) {
        succeeds(MQCMIT(hconn, RESULT));
    } else if (strcmp(order, "close") == 0) {
        succeeds(MQCLOSE(hconn, &source, MQCO_NONE, RESULT));
    } else if (strcmp(order, "disconnect") == 0) {
        fails(MQDISC(&hconn, RESULT), MQRC_CALL_IN_PROGRESS);
    }
}

/* Writes a word for each call: its area, its kind, any message, and any reason. */
static void consumer(MQHCONN connection, void *md, void *gmo, void *data, MQCBC *context) {
    static const char *const kinds[] = {"",           "START", "STOP", "REGISTER",
                                        "DEREGISTER", "EVENT", "",     "KEPT-"};
    (void)md, (void)gmo;
    ck_assert_int_eq(connection, hconn);
    char text[64];
    snprintf(text, sizeof text, "%.*s", context->BufferLength, data ? (char *)data : "");
    obey(text, context->Hobj);
    pthread_mutex_lock(&diary_lock);
    size_t used = strlen(diary);
    snprintf(diary + used, sizeof diary - used, "%s%s%s%.0d ", (char *)context->CallbackArea,
             kinds[context->CallType], text, context->Reason);
    pthread_mutex_unlock(&diary_lock);
}

static void prepare_consumer(MQLONG get_options, MQLONG callback_options) {
    MQCB_FUNCTION *function = consumer;
    prepare_get(get_options);
    cbd = (MQCBD){MQCBD_DEFAULT};
    memcpy(&cbd.CallbackFunction, &function, sizeof function);
    cbd.CallbackArea = "";
    cbd.Options = callback_options;
}

static void consume(MQLONG get_options, MQLONG callback_options) {
    prepare_consumer(get_options, callback_options);
    succeeds(manage(MQOP_REGISTER, queue));
}

/* Waits until the diary starts like this. */
static void await(const char *expected) {
    bool matches = false;
    for (long deadline = now() + 20000; !matches && now() < deadline; pause_for(1)) {
        pthread_mutex_lock(&diary_lock);
        matches = strncmp(diary, expected, strlen(expected)) == 0;
        pthread_mutex_unlock(&diary_lock);
    }
    ck_assert_msg(matches, "the calls were '%s', not '%s'", diary, expected);
}

static void put_from_elsewhere(const char *name, const char *text) {
    MQHCONN other = connect_shared(MQCNO_HANDLE_SHARE_BLOCK);
    succeeds(put_on(other, open_on(other, name, MQOO_OUTPUT), NULL, 0, text));
    succeeds(MQDISC(&other, RESULT));
}

START_TEST(a_consumer_hears_of_its_whole_life) {
    succeeds(MQCONN("", &hconn, RESULT));
    queue = open_queue("Q", EVERYTHING);
    put("a disconnect");
    consume(MQGMO_WAIT,
            MQCBDO_REGISTER_CALL | MQCBDO_START_CALL | MQCBDO_STOP_CALL | MQCBDO_DEREGISTER_CALL);
    succeeds(control(MQOP_START));
    await("REGISTER START a disconnect ");
    fails(MQCMIT(hconn, RESULT), MQRC_HCONN_ASYNC_ACTIVE);
    put_from_elsewhere("Q", "b");
    await("REGISTER START a disconnect b ");
    succeeds(MQDISC(&hconn, RESULT));
    ck_assert_str_eq(diary, "REGISTER START a disconnect b STOP DEREGISTER ");
}
END_TEST

START_TEST(a_suspended_connection_is_the_programs_again) {
    fails(control(MQOP_SUSPEND), MQRC_OPERATION_NOT_ALLOWED);
    consume(0, 0);
    succeeds(control(MQOP_START));
    for (int i = 0; i < 200; i++) {
        succeeds(control(MQOP_SUSPEND));
        succeeds(MQCMIT(hconn, RESULT));
        succeeds(control(MQOP_RESUME));
    }
    succeeds(control(MQOP_SUSPEND));
    fails(control(MQOP_START), MQRC_OPERATION_NOT_ALLOWED);
    put("a suspend b");
    ck_assert_str_eq(diary, "");
    succeeds(control(MQOP_RESUME));
    await("a suspend ");
    ck_assert_int_eq(depth(), 1);
    succeeds(control(MQOP_STOP));
    succeeds(control(MQOP_START));
    await("a suspend b ");
}
END_TEST

START_TEST(callbacks_can_run_on_the_programs_thread_and_commit) {
    fails(control(MQOP_START_WAIT), MQRC_NO_CALLBACKS_ACTIVE);
    put("a commit b stop close");
    consume(MQGMO_SYNCPOINT, 0);
    succeeds(control(MQOP_START_WAIT));
    ck_assert_str_eq(diary, "a commit b stop ");
    warns(control(MQOP_START_WAIT), MQRC_CONNECTION_SUSPENDED);
    succeeds(MQBACK(hconn, RESULT));
    queue = open_queue("Q", EVERYTHING);
    drains(0, "b stop close");
}
END_TEST

START_TEST(consumers_take_turns_and_can_be_suspended_singly) {
    mqsc("DEFINE QLOCAL(R)");
    MQHOBJ second = open_queue("R", EVERYTHING);
    put("a b c");
    put_from_elsewhere("R", "x");
    consume(0, 0);
    cbd.CallbackArea = "R:";
    succeeds(manage(MQOP_REGISTER, second));
    succeeds(control(MQOP_START));
    await("a R:x b c ");
    put_from_elsewhere("R", "y");
    await("a R:x b c R:y ");
    succeeds(control(MQOP_SUSPEND));
    succeeds(manage(MQOP_SUSPEND, queue));
    put("held");
    succeeds(control(MQOP_RESUME));
    put_from_elsewhere("R", "stop");
    await("a R:x b c R:y R:stop ");
    succeeds(manage(MQOP_DEREGISTER, queue));
    fails(manage(MQOP_DEREGISTER, queue), MQRC_CALLBACK_NOT_REGISTERED);
    drains(0, "held");
}
END_TEST

START_TEST(a_consumer_can_browse) {
    put("a b stop");
    consume(MQGMO_BROWSE_FIRST, 0);
    succeeds(control(MQOP_START_WAIT));
    ck_assert_str_eq(diary, "KEPT-a KEPT-b KEPT-stop ");
    ck_assert_int_eq(depth(), 3);
}
END_TEST

START_TEST(a_message_that_is_too_long_suspends_its_consumer) {
    put("lengthy");
    prepare_consumer(0, 0);
    cbd.MaxMsgLength = 3;
    succeeds(manage(MQOP_REGISTER, queue));
    warns(control(MQOP_START_WAIT), MQRC_CONNECTION_SUSPENDED);
    ck_assert_str_eq(diary, "KEPT-len2080 ");
    drains(0, "lengthy");
}
END_TEST

START_TEST(each_empty_interval_is_reported) {
    prepare_consumer(MQGMO_WAIT, 0);
    got.gmo.WaitInterval = 50;
    succeeds(manage(MQOP_REGISTER, queue));
    long start = now();
    succeeds(control(MQOP_START));
    await("EVENT2033 EVENT2033 ");
    ck_assert_int_ge(now() - start, 98);
}
END_TEST

START_TEST(an_idle_consumer_sleeps) {
    consume(MQGMO_WAIT, 0);
    succeeds(control(MQOP_START));
    struct rusage before;
    struct rusage after;
    getrusage(RUSAGE_SELF, &before);
    pause_for(300);
    getrusage(RUSAGE_SELF, &after);
    ck_assert_int_lt(after.ru_nvcsw + after.ru_nivcsw - before.ru_nvcsw - before.ru_nivcsw, 25);
    succeeds(control(MQOP_STOP));
    ck_assert_str_eq(diary, "");
}
END_TEST

START_TEST(the_event_handler_hears_that_the_server_has_gone) {
    consume(MQGMO_WAIT | MQGMO_FAIL_IF_QUIESCING, MQCBDO_STOP_CALL);
    cbd.CallbackType = MQCBT_EVENT_HANDLER;
    cbd.CallbackArea = "handler:";
    cbd.Options = MQCBDO_NONE;
    succeeds(manage(MQOP_REGISTER, MQHO_NONE));
    succeeds(control(MQOP_START));
    end_server(_i ? SIGTERM : SIGKILL);
    await(_i ? "handler:EVENT2161 STOP " : "handler:EVENT2009 STOP ");
}
END_TEST

START_TEST(a_registration_is_checked) {
    prepare_consumer(0, 0);
    fails(manage(MQOP_REGISTER, 12345), MQRC_HOBJ_ERROR);
    fails(manage(MQOP_REGISTER, open_queue("Q", MQOO_OUTPUT)), MQRC_NOT_OPEN_FOR_INPUT);
    fails(manage(MQOP_START, queue), MQRC_OPERATION_ERROR);
    cbd.CallbackFunction = NULL;
    fails(manage(MQOP_REGISTER, queue), MQRC_CALLBACK_ROUTINE_ERROR);
    cbd.Version = 2;
    fails(manage(MQOP_REGISTER, queue), MQRC_CBD_ERROR);
    fails(MQCTL(hconn, MQOP_START, NULL, RESULT), MQRC_CTLO_ERROR);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_consumer_hears_of_its_whole_life);
    tcase_add_test(tests, a_suspended_connection_is_the_programs_again);
    tcase_add_test(tests, callbacks_can_run_on_the_programs_thread_and_commit);
    tcase_add_test(tests, consumers_take_turns_and_can_be_suspended_singly);
    tcase_add_test(tests, a_consumer_can_browse);
    tcase_add_test(tests, a_message_that_is_too_long_suspends_its_consumer);
    tcase_add_test(tests, each_empty_interval_is_reported);
    tcase_add_test(tests, an_idle_consumer_sleeps);
    tcase_add_loop_test(tests, the_event_handler_hears_that_the_server_has_gone, 0, 2);
    tcase_add_test(tests, a_registration_is_checked);
}
