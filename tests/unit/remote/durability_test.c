/* Nothing reaches a client before it is on disk. This program's fsync and fdatasync stand in for
 * the C library's, so that SQLite's syncs can be made slow, counted, and failed. */
#include "support/test.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <weir/host/embedded.h>
#include <weir/host/remote.h>

static atomic_int syncs_finished;
static atomic_bool syncs_are_slow;
static atomic_bool syncs_fail;

WEIR_API int fdatasync(int fildes) {
    if (syncs_fail) {
        errno = EIO;
        return -1;
    }
    poll(NULL, 0, syncs_are_slow ? 100 : 0);
    int result = (int)syscall(SYS_fdatasync, fildes);
    syncs_finished++;
    return result;
}

WEIR_API int fsync(int fd) {
    return fdatasync(fd);
}

static char folder[256];
static char path[PATH_MAX];
static int ends[2];
static atomic_int failures_announced;
static weir_queue_manager *manager;
static weir_server *server;
static weir_session *inside;
static weir_session *outside;
static weir_queue *queue_inside;
static weir_queue *queue_outside;

static void note_failure(weir_waiter *waiter) {
    (void)waiter;
    failures_announced++;
}

static int dial(weir_dialer *dialer, int attempt, weir_error *dial_error) {
    (void)dialer;
    weir_error_set(dial_error, WEIR_ERROR_SYSTEM, "there is no other server");
    return attempt == 0 ? ends[0] : -1;
}

static weir_queue *open_queue(weir_session *session) {
    weir_open_options options = {
        .name = WEIR_DEAD_LETTER_QUEUE,
        .options = WEIR_MQOO_INPUT_SHARED | WEIR_MQOO_BROWSE | WEIR_MQOO_OUTPUT,
    };
    weir_queue *queue = weir_queue_open(session, &options, &error);
    assert_ok(queue != NULL);
    return queue;
}

static void set_up(void) {
    static weir_waiter on_failure = {.wake = note_failure};
    static weir_waiter unwatched = {.wake = weir_ignore_wake};
    static weir_dialer dialer = {.dial = dial};
    const char *scratch = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/weir-test-XXXXXX", scratch ? scratch : P_tmpdir);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/store.db", folder);
    weir_embedded_options store = {path, NULL, weir_system_clock(), weir_standard_log(),
                                   &on_failure};
    assert_ok((manager = weir_embedded_open(&store, &error)) != NULL);

    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    weir_server_options serving = {-1, manager, weir_standard_log(), NULL, &unwatched, ends[1]};
    assert_ok((server = weir_server_start(&serving, &error)) != NULL);
    assert_ok((outside = weir_client_connect(&dialer, &error)) != NULL);
    assert_ok((inside = manager->connect(manager, &unwatched, &error)) != NULL);
    queue_outside = open_queue(outside);
    queue_inside = open_queue(inside);
    syncs_are_slow = true;
    syncs_finished = 0;
}

static void tear_down(void) {
    syncs_are_slow = false;
    bool had_failed = atomic_exchange(&syncs_fail, false);
    weir_queue_close(queue_inside);
    weir_queue_close(queue_outside);
    weir_session_disconnect(inside);
    weir_session_disconnect(outside);
    weir_server_stop(server);
    ck_assert_int_eq(weir_embedded_close(manager, &error), !had_failed);
    ck_assert_int_eq(unlink(path), 0);
    ck_assert_int_eq(rmdir(folder), 0);
}

static bool put_described(weir_queue *queue, int32_t options, weir_descriptor descriptor) {
    weir_envelope envelope = {.descriptor = descriptor};
    size_t done = 0;
    return weir_queue_put(queue, &(weir_put_options){.options = options}, &envelope, 1, &done,
                          &error);
}

static bool put(weir_queue *queue, int32_t options) {
    return put_described(queue, options, weir_default_descriptor);
}

static size_t get(weir_queue *queue, int32_t options) {
    weir_envelope envelope = {0};
    size_t count = 0;
    assert_ok(weir_queue_get(queue, &(weir_get_options){.options = options}, &envelope, 1, &count,
                             &error));
    weir_envelope_release(&envelope);
    return count;
}

START_TEST(a_put_is_acknowledged_after_its_sync) {
    assert_ok(put(queue_outside, WEIR_MQPMO_NO_SYNCPOINT));
    ck_assert_int_gt(syncs_finished, 0);
}
END_TEST

START_TEST(a_commit_is_acknowledged_after_its_sync) {
    assert_ok(put(queue_outside, WEIR_MQPMO_SYNCPOINT));
    ck_assert_int_eq(syncs_finished, 0);
    assert_ok(weir_session_commit(outside, WEIR_WHOLE_UNIT, &error));
    ck_assert_int_gt(syncs_finished, 0);
}
END_TEST

START_TEST(a_client_sees_a_flows_put_after_its_sync) {
    assert_ok(put(queue_inside, WEIR_MQPMO_NO_SYNCPOINT));
    ck_assert_uint_eq(get(queue_outside, _i == 0 ? WEIR_MQGMO_BROWSE_FIRST : WEIR_MQGMO_SYNCPOINT),
                      1);
    ck_assert_int_gt(syncs_finished, 0);
}
END_TEST

START_TEST(a_reservation_of_what_is_on_disk_waits_for_no_later_commit) {
    assert_ok(put(queue_outside, WEIR_MQPMO_NO_SYNCPOINT));
    syncs_finished = 0;
    weir_embedded_join_changes(manager, true); /* nothing is written meanwhile */
    assert_ok(put(queue_inside, WEIR_MQPMO_NO_SYNCPOINT));
    ck_assert_uint_eq(get(queue_outside, WEIR_MQGMO_SYNCPOINT), 1);
    ck_assert_int_eq(syncs_finished, 0);
    weir_embedded_join_changes(manager, false);
    assert_ok(weir_session_commit(outside, WEIR_WHOLE_UNIT, &error));
    ck_assert_int_gt(syncs_finished, 0);
}
END_TEST

/* The message is on disk. What is not is another's backout of it, its removal, or its absence. */
START_TEST(any_other_get_is_answered_after_a_sync) {
    assert_ok(put(queue_outside, WEIR_MQPMO_NO_SYNCPOINT));
    syncs_finished = 0;
    if (_i == 0) {
        ck_assert_uint_eq(get(queue_inside, WEIR_MQGMO_SYNCPOINT), 1);
        weir_session_rollback(inside, WEIR_WHOLE_UNIT, WEIR_BACKOUT_COUNTED);
        ck_assert_uint_eq(get(queue_outside, WEIR_MQGMO_SYNCPOINT), 1);
    } else if (_i == 1) {
        ck_assert_uint_eq(get(queue_outside, WEIR_MQGMO_NO_SYNCPOINT), 1);
    } else {
        ck_assert_uint_eq(get(queue_inside, WEIR_MQGMO_NO_SYNCPOINT), 1);
        ck_assert_uint_eq(get(queue_outside, WEIR_MQGMO_SYNCPOINT), 0);
    }
    ck_assert_int_gt(syncs_finished, 0);
}
END_TEST

START_TEST(a_non_persistent_message_is_seen_after_the_rest_of_its_commit_is_synced) {
    weir_descriptor passing = weir_default_descriptor;
    passing.persistence = WEIR_MQPER_NOT_PERSISTENT;
    assert_ok(put_described(queue_inside, WEIR_MQPMO_SYNCPOINT, passing));
    assert_ok(put(queue_inside, WEIR_MQPMO_SYNCPOINT));
    assert_ok(weir_session_commit(inside, WEIR_WHOLE_UNIT, &error));
    ck_assert_uint_eq(get(queue_outside, WEIR_MQGMO_SYNCPOINT), 1);
    ck_assert_int_gt(syncs_finished, 0);
}
END_TEST

START_TEST(a_group_is_seen_to_be_whole_after_its_last_message_is_synced) {
    weir_descriptor member = weir_default_descriptor;
    member.group_id = (weir_id){{1}};
    member.msg_flags = WEIR_MQMF_MSG_IN_GROUP;
    assert_ok(put_described(queue_outside, WEIR_MQPMO_NO_SYNCPOINT, member));
    syncs_finished = 0;
    member.msg_seq_number = 2;
    member.msg_flags = WEIR_MQMF_LAST_MSG_IN_GROUP;
    assert_ok(put_described(queue_inside, WEIR_MQPMO_NO_SYNCPOINT, member));
    ck_assert_uint_eq(get(queue_outside, WEIR_MQGMO_SYNCPOINT | WEIR_MQGMO_ALL_MSGS_AVAILABLE), 1);
    ck_assert_int_gt(syncs_finished, 0);
}
END_TEST

/* The first sync is so that the store knows how long one takes, and holds the second back. */
START_TEST(a_request_that_no_one_answers_is_acknowledged_after_its_sync) {
    assert_ok(put(queue_outside, WEIR_MQPMO_NO_SYNCPOINT));
    ck_assert_uint_eq(get(queue_inside, WEIR_MQGMO_SYNCPOINT), 1);
    size_t count = 0;
    weir_envelope request = {0};
    assert_ok(weir_queue_get(queue_inside, &(weir_get_options){.watch = true}, &request, 1, &count,
                             &error));
    syncs_finished = 0;
    request.descriptor = weir_default_descriptor;
    request.descriptor.msg_type = WEIR_MQMT_REQUEST;
    memcpy(request.descriptor.reply_to_q, "REPLIES", sizeof "REPLIES");
    assert_ok(weir_queue_put(queue_outside, &(weir_put_options){0}, &request, 1, &count, &error));
    ck_assert_int_gt(syncs_finished, 0);
}
END_TEST

START_TEST(commits_share_syncs) {
    for (int i = 0; i < 1000; i++) {
        assert_ok(put(queue_inside, WEIR_MQPMO_NO_SYNCPOINT));
    }
    assert_ok(weir_session_sync(inside, &error));
    ck_assert_int_gt(syncs_finished, 0);
    ck_assert_int_lt(syncs_finished, 100);
}
END_TEST

static atomic_int syncs_at_receipt;
static atomic_bool was_on_disk;

static void note_receipt(weir_receipt *receipt, bool is_on_disk) {
    (void)receipt;
    syncs_at_receipt = syncs_finished;
    was_on_disk = is_on_disk;
}

START_TEST(a_receipt_comes_after_the_sync_and_says_if_it_failed) {
    weir_receipt receipt = {.done = note_receipt};
    syncs_at_receipt = -1;
    syncs_fail = _i == 1;
    assert_ok(put(queue_inside, WEIR_MQPMO_NO_SYNCPOINT));
    weir_session_when_synced(inside, &receipt);
    weir_queue_close(queue_inside);
    weir_session_disconnect(inside);
    queue_inside = NULL;
    inside = NULL;
    ck_assert_int_ge(syncs_at_receipt, syncs_fail ? 0 : 1);
    ck_assert_int_eq(was_on_disk, !syncs_fail);
}
END_TEST

START_TEST(a_failed_sync_is_an_unknown_outcome_and_ends_all_work) {
    syncs_fail = true;
    assert_fails(put(queue_outside, WEIR_MQPMO_NO_SYNCPOINT), "outcome is unknown");
    ck_assert_int_eq(failures_announced, 1);
    assert_fails(put(queue_inside, WEIR_MQPMO_NO_SYNCPOINT), "cannot write the store");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_put_is_acknowledged_after_its_sync);
    tcase_add_test(tests, a_commit_is_acknowledged_after_its_sync);
    tcase_add_loop_test(tests, a_client_sees_a_flows_put_after_its_sync, 0, 2);
    tcase_add_test(tests, a_reservation_of_what_is_on_disk_waits_for_no_later_commit);
    tcase_add_loop_test(tests, any_other_get_is_answered_after_a_sync, 0, 3);
    tcase_add_test(tests, a_non_persistent_message_is_seen_after_the_rest_of_its_commit_is_synced);
    tcase_add_test(tests, a_group_is_seen_to_be_whole_after_its_last_message_is_synced);
    tcase_add_test(tests, a_request_that_no_one_answers_is_acknowledged_after_its_sync);
    tcase_add_test(tests, commits_share_syncs);
    tcase_add_loop_test(tests, a_receipt_comes_after_the_sync_and_says_if_it_failed, 0, 2);
    tcase_add_test(tests, a_failed_sync_is_an_unknown_outcome_and_ends_all_work);
}
