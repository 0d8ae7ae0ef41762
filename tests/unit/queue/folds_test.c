/* A deep queue is packed in memory, which must change nothing that a client sees. */
#include "fixture.h"

#include <stdio.h>

enum {
    DEPTH = 1500, /* several folds, and past a signpost */
    MIDDLE = 1100,
};

static const char *body_of(int number) {
    static char body[16];
    snprintf(body, sizeof body, "%d", number);
    return body;
}

/* A restart leaves no content in memory, and so folds all that it can. */
static void fill_and_fold(const char *(*settings_of)(int)) {
    for (int i = 0; i < DEPTH; i++) {
        put(first.a, IN_UNIT, body_of(i), settings_of(i));
    }
    commit(&first);
    restart();
}

static const char *with_own_ids(int number) {
    static char settings[96];
    snprintf(settings, sizeof settings, "MsgId=m%d CorrelId=%d-with-a-long-ending", number,
             number * 7919 % 10007);
    return settings;
}

static const char *with_mixed_lives(int number) {
    static const char *const settings[] = {"Expiry=10", "Persistence=0", "Expiry=100"};
    return settings[number % 3];
}

static const char *with_late_priority(int number) {
    return number < MIDDLE ? "" : "Priority=5";
}

START_TEST(ids_are_found_inside_folds) {
    fill_and_fold(with_own_ids);
    for (int i = DEPTH; i-- > 0;) {
        char correl_id[2 * sizeof(weir_id)];
        char msg_id[sizeof(weir_id) + 1];
        snprintf(correl_id, sizeof correl_id, "%d-with-a-long-ending", i * 7919 % 10007);
        snprintf(msg_id, sizeof msg_id, "m%d", i);
        weir_get_options by_id = {
            .options = IN_UNIT, .msg_id = id_of(msg_id), .correl_id = id_of(correl_id)};
        ck_assert_str_eq(get_with(first.a, &by_id), body_of(i));
    }
}
END_TEST

START_TEST(each_folded_message_keeps_its_own_expiry_and_persistence) {
    fill_and_fold(with_mixed_lives);
    restart();
    fake_clock_advance(4000);
    ck_assert_int_eq(depth_of("A"), DEPTH / 3 * 2);
    for (int i = 1; i < DEPTH; i += 3) {
        ck_assert_str_eq(get(first.a, IN_UNIT), body_of(i));
        ck_assert_int_eq(last.expiry, WEIR_MQEI_UNLIMITED);
        ck_assert_str_eq(get(first.a, IN_UNIT), body_of(i + 1));
        ck_assert_int_eq(last.expiry, 60);
    }
}
END_TEST

START_TEST(folds_keep_priorities_apart_and_take_later_puts_behind_them) {
    fill_and_fold(with_late_priority);
    put(first.a, AT_ONCE, "last urgent", "Priority=5");
    for (int i = MIDDLE; i < DEPTH; i++) {
        ck_assert_str_eq(get(first.a, IN_UNIT), body_of(i));
    }
    ck_assert_str_eq(get(first.a, IN_UNIT), "last urgent");
    ck_assert_str_eq(get(first.a, IN_UNIT), "0");
}
END_TEST

/* Putting more than the cache holds drops the content of what was browsed, which folds it again. */
START_TEST(a_browse_keeps_its_place_while_the_queue_folds_around_it) {
    static char large[1024 * 1024];
    memset(large, 'x', sizeof large - 1);
    fill_and_fold(with_own_ids);
    for (int i = 0; i < DEPTH; i++) {
        ck_assert_str_eq(get(first.a, WEIR_MQGMO_BROWSE_NEXT), body_of(i));
        for (int puts = 0; i % 400 == 399 && puts < 10; puts++) {
            put(second.b, AT_ONCE, large, "");
            assert_ok(weir_session_sync(second.session, &error));
        }
    }
    ck_assert_str_eq(get(first.a, WEIR_MQGMO_BROWSE_NEXT), "(none)");
    for (int i = 0; i < DEPTH; i++) {
        ck_assert_str_eq(get(second.a, IN_UNIT), body_of(i));
    }
}
END_TEST

void add_tests(TCase *tests) {
    use_queue_fixture(tests);
    tcase_add_test(tests, ids_are_found_inside_folds);
    tcase_add_test(tests, each_folded_message_keeps_its_own_expiry_and_persistence);
    tcase_add_test(tests, folds_keep_priorities_apart_and_take_later_puts_behind_them);
    tcase_add_test(tests, a_browse_keeps_its_place_while_the_queue_folds_around_it);
}
