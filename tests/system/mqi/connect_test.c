/* Connections: handles, threads, forks, and the ends of clients and servers. */
#include "fixture.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

START_TEST(a_thread_has_one_unshared_connection) {
    MQHCONN first = 0;
    MQHCONN second = 0;
    fails(MQCONN("QM2", &first, RESULT), MQRC_Q_MGR_NAME_ERROR);
    ck_assert_int_eq(first, MQHC_UNUSABLE_HCONN);
    succeeds(MQCONN("QM1   ", &first, RESULT));
    warns(MQCONN("", &second, RESULT), MQRC_ALREADY_CONNECTED);
    ck_assert_int_eq(first, second);
    succeeds(MQDISC(&first, RESULT));
    ck_assert_int_eq(first, MQHC_UNUSABLE_HCONN);
    fails(MQCMIT(second, RESULT), MQRC_HCONN_ERROR);
    succeeds(MQCONN("*ANY", &first, RESULT));
    ck_assert_int_ne(first, second);
}
END_TEST

START_TEST(connect_options_are_checked) {
    MQHCONN other = 0;
    MQCNO cno = {MQCNO_DEFAULT};
    cno.Options = MQCNO_HANDLE_SHARE_BLOCK | MQCNO_HANDLE_SHARE_NO_BLOCK;
    fails(MQCONNX("", &cno, &other, RESULT), MQRC_OPTIONS_ERROR);
    cno.Version = MQCNO_CURRENT_VERSION + 1;
    fails(MQCONNX("", &cno, &other, RESULT), MQRC_CNO_ERROR);
    fails(MQCONNX("", NULL, &other, RESULT), MQRC_CNO_ERROR);
    setenv("WEIR_DATA", "nowhere", 1);
    fails(MQCONN("", &other, RESULT), MQRC_Q_MGR_NOT_AVAILABLE);
    ck_assert_int_ne(access("nowhere", F_OK), 0);
}
END_TEST

START_TEST(handles_that_are_stale_foreign_or_garbage_are_refused) {
    MQHCONN other = connect_shared(MQCNO_HANDLE_SHARE_BLOCK);
    MQHOBJ closed = open_queue("Q", MQOO_OUTPUT);
    MQHOBJ stale = closed;
    succeeds(MQCLOSE(hconn, &closed, MQCO_NONE, RESULT));
    ck_assert_int_eq(closed, MQHO_UNUSABLE_HOBJ);
    MQLONG wrong[] = {stale, closed, 0, 0x7fffffff, -77};
    for (int i = 0; i < COUNT(wrong); i++) {
        fails(put_on(hconn, wrong[i], NULL, 0, "a"), MQRC_HOBJ_ERROR);
        fails(get_on(hconn, wrong[i], 0), MQRC_HOBJ_ERROR);
        fails(MQCLOSE(hconn, &wrong[i], 0, RESULT), MQRC_HOBJ_ERROR);
        fails(MQBACK(wrong[i], RESULT), MQRC_HCONN_ERROR);
        fails(MQDISC(&wrong[i], RESULT), MQRC_HCONN_ERROR);
    }
    fails(put_on(other, queue, NULL, 0, "a"), MQRC_HOBJ_ERROR);
    fails(MQDISC(NULL, RESULT), MQRC_HCONN_ERROR);
}
END_TEST

static MQHCONN subject;
static MQHOBJ subject_queue;

static void cannot_use_subject(void) {
    fails(MQCMIT(subject, RESULT), MQRC_HCONN_ERROR);
}

START_TEST(an_unshared_connection_is_for_its_own_thread) {
    succeeds(MQCONN("", &subject, RESULT));
    later(cannot_use_subject);
    finish_later();
    succeeds(MQCMIT(subject, RESULT));
}
END_TEST

static void wait_on_subject(void) {
    do {
        get_on(subject, subject_queue, MQGMO_WAIT);
    } while (last_reason == MQRC_CALL_IN_PROGRESS);
    ck_assert_str_eq(got.text, "release");
}

START_TEST(a_connection_that_does_not_block_says_that_it_is_busy) {
    subject = connect_shared(MQCNO_HANDLE_SHARE_NO_BLOCK);
    subject_queue = open_on(subject, "Q", MQOO_INPUT_SHARED);
    later(wait_on_subject);
    do {
        pause_for(5);
        MQCMIT(subject, RESULT);
    } while (last_completion == MQCC_OK);
    ck_assert_int_eq(last_reason, MQRC_CALL_IN_PROGRESS);
    put("release");
    finish_later();
    succeeds(MQCMIT(subject, RESULT));
}
END_TEST

enum {
    THREADS = 6,
    EACH = 100,
};

static _Atomic int deliveries[THREADS * EACH];

/* Odd threads share the fixture's connection, and even ones have their own. */
static void *exchange(void *argument) {
    int number = *(const int *)argument;
    MQHCONN connection = hconn;
    if (number % 2 == 0) {
        succeeds(MQCONN("", &connection, RESULT));
    }
    MQHOBJ own = open_on(connection, "Q", EVERYTHING);
    for (int i = 0; i < EACH; i++) {
        char text[16];
        snprintf(text, sizeof text, "%d", number * EACH + i);
        succeeds(put_on(connection, own, NULL, 0, text));
        succeeds(get_on(connection, own, 0));
        deliveries[strtol(got.text, NULL, 10)]++;
    }
    return NULL;
}

START_TEST(threads_get_each_message_once) {
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        pthread_create(&threads[i], NULL, exchange, &numbers[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    for (int i = 0; i < COUNT(deliveries); i++) {
        ck_assert_int_eq(deliveries[i], 1);
    }
}
END_TEST

static void leave_work_uncommitted(void) {
    succeeds(MQCONN("", &subject, RESULT));
    subject_queue = open_on(subject, "Q", EVERYTHING);
    gives(get_on(subject, subject_queue, MQGMO_SYNCPOINT), "taken");
    succeeds(put_on(subject, subject_queue, NULL, MQPMO_SYNCPOINT, "made"));
}

static void assert_backed_out(void) {
    gives(get(MQGMO_WAIT), "taken");
    ck_assert_int_eq(got.md.BackoutCount, 1);
    finds_nothing(get(0));
}

START_TEST(disconnecting_commits) {
    put("taken");
    leave_work_uncommitted();
    succeeds(MQDISC(&subject, RESULT));
    drains(0, "made");
}
END_TEST

START_TEST(a_thread_that_ends_is_backed_out) {
    put("taken");
    later(leave_work_uncommitted);
    finish_later();
    assert_backed_out();
}
END_TEST

START_TEST(a_killed_client_is_backed_out_though_its_own_child_lives) {
    put("taken");
    int lifeline[2];
    ck_assert_int_eq(pipe(lifeline), 0);
    pid_t client = fork();
    if (client == 0) {
        close(lifeline[1]);
        fails(MQCMIT(hconn, RESULT), MQRC_HCONN_ERROR);
        leave_work_uncommitted();
        if (fork() == 0) {
            char byte = 0;
            _exit((int)read(lifeline[0], &byte, 1));
        }
        raise(SIGKILL);
    }
    int status = 0;
    waitpid(client, &status, 0);
    ck_assert_int_eq(status, SIGKILL);
    assert_backed_out();
    close(lifeline[1]);
}
END_TEST

static void stop_server(void) {
    end_server(SIGTERM);
}

START_TEST(a_stop_ends_a_wait) {
    later(stop_server);
    fails(get(MQGMO_WAIT | (_i ? MQGMO_FAIL_IF_QUIESCING : 0)),
          _i ? MQRC_Q_MGR_QUIESCING : MQRC_Q_MGR_STOPPING);
    finish_later();
}
END_TEST

START_TEST(a_commit_fails_once_the_server_has_gone) {
    succeeds(put_with(NULL, MQPMO_SYNCPOINT, "lost"));
    end_server(SIGKILL);
    start_server();
    if (_i) {
        fails(put_with(NULL, MQPMO_SYNCPOINT, "late"), MQRC_CONNECTION_BROKEN);
    }
    fails(MQCMIT(hconn, RESULT), MQRC_CONNECTION_BROKEN);
    fails(MQCMIT(hconn, RESULT), MQRC_CONNECTION_BROKEN);
    fails(MQDISC(&hconn, RESULT), MQRC_CONNECTION_BROKEN);
    ck_assert_int_eq(hconn, MQHC_UNUSABLE_HCONN);
    hconn = connect_shared(MQCNO_HANDLE_SHARE_BLOCK);
    queue = open_queue("Q", EVERYTHING);
    drains(0, "");
}
END_TEST

START_TEST(a_thread_can_connect_again_after_a_crash) {
    succeeds(MQCONN("", &hconn, RESULT));
    queue = open_queue("Q", EVERYTHING);
    put("kept");
    end_server(SIGKILL);
    start_server();
    succeeds(MQCONN("", &hconn, RESULT));
    queue = open_queue("Q", EVERYTHING);
    drains(0, "kept");
}
END_TEST

START_TEST(some_verbs_only_link) {
    MQHOBJ subscription = 0;
    MQLONG length = 0;
    fails(MQBEGIN(hconn, NULL, RESULT), MQRC_FUNCTION_NOT_SUPPORTED);
    fails(MQSUB(hconn, NULL, &queue, &subscription, RESULT), MQRC_FUNCTION_NOT_SUPPORTED);
    fails(MQSUBRQ(hconn, 0, 0, NULL, RESULT), MQRC_FUNCTION_NOT_SUPPORTED);
    fails(MQBUFMH(hconn, 0, NULL, NULL, 0, NULL, &length, RESULT), MQRC_FUNCTION_NOT_SUPPORTED);
    fails(MQMHBUF(hconn, 0, NULL, NULL, NULL, 0, NULL, &length, RESULT),
          MQRC_FUNCTION_NOT_SUPPORTED);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_thread_has_one_unshared_connection);
    tcase_add_test(tests, connect_options_are_checked);
    tcase_add_test(tests, handles_that_are_stale_foreign_or_garbage_are_refused);
    tcase_add_test(tests, an_unshared_connection_is_for_its_own_thread);
    tcase_add_test(tests, a_connection_that_does_not_block_says_that_it_is_busy);
    tcase_add_test(tests, threads_get_each_message_once);
    tcase_add_test(tests, disconnecting_commits);
    tcase_add_test(tests, a_thread_that_ends_is_backed_out);
    tcase_add_test(tests, a_killed_client_is_backed_out_though_its_own_child_lives);
    tcase_add_loop_test(tests, a_stop_ends_a_wait, 0, 2);
    tcase_add_loop_test(tests, a_commit_fails_once_the_server_has_gone, 0, 2);
    tcase_add_test(tests, a_thread_can_connect_again_after_a_crash);
    tcase_add_test(tests, some_verbs_only_link);
}
