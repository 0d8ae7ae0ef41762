/* What the store keeps, across clean stops and crashes. */
#include "fixture.h"
#include "queue/store/store.h"

#include <stdio.h>
#include <stdlib.h>

static int64_t rows_in(const char *table) {
    char sql[64];
    snprintf(sql, sizeof sql, "SELECT count(*) FROM %s", table);
    assert_ok(weir_session_sync(first.session, &error));
    return query_store(sql);
}

/* Gets from A and puts that many copies on B, in one unit, as a flow does. */
static void move(int copies) {
    weir_envelope envelope;
    size_t count = 0;
    assert_ok(weir_queue_get(first.a, &(weir_get_options){.options = IN_UNIT}, &envelope, 1, &count,
                             &error));
    ck_assert_uint_eq(count, 1);
    for (int i = 0; i < copies; i++) {
        assert_ok(weir_queue_put(first.b, &(weir_put_options){.options = IN_UNIT}, &envelope, 1,
                                 &count, &error));
    }
    weir_envelope_release(&envelope);
    commit(&first);
}

START_TEST(a_crash_keeps_committed_persistent_messages_only) {
    put(first.a, AT_ONCE, "kept", "Properties.p=v CorrelId=c");
    put(first.a, AT_ONCE, "held", "");
    put(first.a, AT_ONCE, "urgent", "Priority=3");
    put(first.a, AT_ONCE, "volatile", "Persistence=0");
    put(second.a, IN_UNIT, "uncommitted", "");
    get(first.a, IN_UNIT);
    back_out(&first);
    get(first.a, IN_UNIT);
    crash();
    ck_assert_str_eq(get(first.a, WEIR_MQGMO_BROWSE_FIRST), "urgent");
    ck_assert_int_eq(last.backout_count, 1);
    ck_assert_str_eq(browse_all(first.a), "urgent kept held");
    ck_assert_str_eq(get_with(first.a, &(weir_get_options){.correl_id = id_of("c")}), "kept");
}
END_TEST

START_TEST(a_non_persistent_message_survives_clean_stops_but_no_later_crash) {
    put(first.a, AT_ONCE, "volatile", "Persistence=0");
    put(first.a, AT_ONCE, "durable", "");
    ck_assert_int_eq(rows_in("messages"), 1);
    restart();
    restart();
    ck_assert_str_eq(browse_all(first.a), "volatile durable");
    crash();
    ck_assert_str_eq(browse_all(first.a), "durable");
    ck_assert_int_eq(rows_in("bodies"), 1);
}
END_TEST

START_TEST(expiry_runs_on_while_stopped) {
    put(first.a, AT_ONCE, "short", "Expiry=10");
    put(first.a, AT_ONCE, "long", "Expiry=100");
    stop_cleanly();
    fake_clock_step_wall(4000);
    start_again();
    ck_assert_str_eq(get(first.a, WEIR_MQGMO_BROWSE_FIRST), "long");
    ck_assert_int_eq(last.expiry, 60);
    ck_assert_int_eq(rows_in("messages"), 1);
}
END_TEST

START_TEST(an_unchanged_body_is_written_once_and_goes_with_its_last_message) {
    put(first.a, AT_ONCE, "body", "");
    restart();
    int64_t body_id = query_store("SELECT id FROM bodies");
    move(3);
    ck_assert_int_eq(rows_in("messages"), 3);
    ck_assert_int_eq(query_store("SELECT sum(id) FROM bodies"), body_id);
    get(first.b, AT_ONCE);
    crash();
    ck_assert_str_eq(get(first.b, AT_ONCE), "body");
    restart();
    ck_assert_str_eq(get(first.b, AT_ONCE), "body");
    ck_assert_int_eq(rows_in("bodies"), 0);
}
END_TEST

static const char *large_body(int number) {
    static char body[100 * 1024];
    memset(body, 'a' + number % 26, sizeof body - 1);
    body[snprintf(body, sizeof body, "%d", number)] = ' ';
    return body;
}

START_TEST(a_backlog_larger_than_memory_allows_comes_back_whole) {
    enum {
        COUNT = 500
    };
    for (int i = 0; i < COUNT; i++) {
        put(first.a, AT_ONCE, large_body(i), _i == 0 ? "Persistence=1" : "Persistence=0");
    }
    ck_assert_int_gt(rows_in("messages"), COUNT / 4);
    for (int i = 0; i < COUNT; i++) {
        move(1);
    }
    for (int i = 0; i < COUNT; i++) {
        ck_assert(strcmp(get(first.b, AT_ONCE), large_body(i)) == 0);
    }
    ck_assert_int_eq(rows_in("bodies"), 0);
}
END_TEST

START_TEST(a_damaged_message_is_kept_but_never_delivered) {
    static const char *const damage[] = {
        "UPDATE bodies SET data = x'00' WHERE id = 2",
        "DELETE FROM bodies WHERE id = 2",
        "UPDATE messages SET record = substr(record, 1, 30) WHERE id = 2",
    };
    put(first.a, AT_ONCE, "one", "");
    put(first.a, AT_ONCE, "two", "");
    put(first.a, AT_ONCE, "three", "");
    stop_cleanly();
    query_store(damage[_i]);
    start_again();
    ck_assert_str_eq(get(first.a, AT_ONCE), "one");
    ck_assert_str_eq(get(first.a, AT_ONCE), "three");
    assert_contains(logged, "is damaged");
    ck_assert_int_eq(rows_in("messages"), 1);
}
END_TEST

static void make_shallow(weir_queue_definition *queue) {
    queue->max_depth = 0;
}

/* The queue manager would tidy up at once, so the removals are written behind its back. */
START_TEST(scattered_removals_hold_before_their_rows_are_deleted) {
    enum {
        MESSAGES = 4000,
        STRIDE = 40,
        LEFT = MESSAGES - MESSAGES / STRIDE
    };
    for (int i = 0; i < MESSAGES; i++) {
        put(first.a, IN_UNIT, "body", "");
    }
    commit(&first);
    stop_cleanly();

    weir_batch batch = {0};
    for (int id = MESSAGES; id > 0; id -= STRIDE) {
        weir_batch_remove_message(&batch, id);
        weir_batch_remove_body(&batch, id);
    }
    weir_store *store = NULL;
    assert_ok((store = weir_store_open(store_path(), &error)) != NULL);
    assert_ok(weir_store_write(store, &batch, &error));
    ck_assert(weir_store_is_untidy(store));
    if (_i == 0) {
        weir_batch_clear(&batch);
        assert_ok(weir_store_write(store, &batch, &error));
        ck_assert_int_eq(query_store("SELECT count(*) FROM messages"), LEFT);
    }
    weir_batch_free(&batch);
    weir_store_close(store);

    start_again();
    ck_assert_int_eq(depth_of("A"), LEFT);
    ck_assert_int_eq(rows_in("bodies"), LEFT);
    ck_assert_int_eq(rows_in("removals"), 0);
}
END_TEST

START_TEST(definitions_are_durable) {
    redefine("B", make_shallow);
    crash();
    assert_fails(try_put(first.b, AT_ONCE, "x", ""), "B is full");
}
END_TEST

START_TEST(a_newer_store_is_refused) {
    stop_cleanly();
    query_store("PRAGMA user_version = 2");
    weir_embedded_options options = {.path = store_path(), .clock = &fake_clock};
    assert_fails(weir_embedded_open(&options, &error), "from a newer Weir");
}
END_TEST

void add_tests(TCase *tests) {
    use_queue_fixture(tests);
    tcase_add_test(tests, a_crash_keeps_committed_persistent_messages_only);
    tcase_add_test(tests, a_non_persistent_message_survives_clean_stops_but_no_later_crash);
    tcase_add_test(tests, expiry_runs_on_while_stopped);
    tcase_add_test(tests, an_unchanged_body_is_written_once_and_goes_with_its_last_message);
    tcase_add_loop_test(tests, a_backlog_larger_than_memory_allows_comes_back_whole, 0, 2);
    tcase_add_loop_test(tests, a_damaged_message_is_kept_but_never_delivered, 0, 3);
    tcase_add_loop_test(tests, scattered_removals_hold_before_their_rows_are_deleted, 0, 2);
    tcase_add_test(tests, definitions_are_durable);
    tcase_add_test(tests, a_newer_store_is_refused);
}
