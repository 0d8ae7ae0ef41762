/* Aliases, models and the queues that they make, and removing queues. */
#include "fixture.h"

static weir_queue_definition alias_of(const char *target) {
    weir_queue_definition alias = queue_named("ALIAS");
    alias.type = WEIR_MQQT_ALIAS;
    weir_span_copy(weir_span_of(target), alias.target, sizeof alias.target);
    return alias;
}

static weir_queue *try_make(const char *model, const char *name) {
    weir_open_options options = {.name = model, .dynamic_name = name, .options = ALL_ACCESS};
    return weir_queue_open(first.session, &options, &error);
}

static bool close_with(weir_queue *queue, int32_t options) {
    int warning = 0;
    return weir_queue_close_with(queue, options, &warning, &error);
}

static bool remove_from(const char *name, weir_removal what) {
    return weir_session_remove(first.session, name, what, &error);
}

START_TEST(an_alias_gives_its_own_defaults_and_adds_its_inhibits) {
    weir_queue_definition alias = alias_of("A");
    alias.default_priority = 6;
    alias.inhibit_get = true;
    define(&alias);
    crash();
    weir_queue *queue = try_open(&first, "ALIAS", ALL_ACCESS);
    ck_assert_str_eq(weir_queue_name(queue), "ALIAS");
    ck_assert_str_eq(weir_queue_resolved_name(queue), "A");
    put(queue, AT_ONCE, "through", "");
    assert_fails(try_get(queue, AT_ONCE), "2016");
    ck_assert_str_eq(get(first.a, AT_ONCE), "through");
    ck_assert_int_eq(last.priority, 6);

    weir_queue_definition target = queue_named("A");
    target.inhibit_put = true;
    define(&target);
    assert_fails(try_put(queue, AT_ONCE, "x", ""), "2051");
    alias = alias_of("B");
    assert_fails(weir_session_define(first.session, &alias, true, &error), "2042");
    weir_queue_close(queue);
}
END_TEST

START_TEST(an_alias_must_lead_to_a_local_queue) {
    static const char *const targets[] = {"MISSING", "ALIAS", WEIR_DEFAULT_MODEL_QUEUE};
    weir_queue_definition alias = alias_of(targets[_i]);
    define(&alias);
    assert_fails(try_open(&first, "ALIAS", ALL_ACCESS), _i == 0 ? "2082" : "2001");
    weir_queue_definition local = queue_named("ALIAS");
    assert_fails(weir_session_define(first.session, &local, true, &error), "2100");
}
END_TEST

START_TEST(a_dynamic_name_is_checked_and_filled_in) {
    const char *model = WEIR_DEFAULT_MODEL_QUEUE;
    assert_fails(try_make(model, ""), "2011");
    assert_fails(try_make(model, "A*B"), "2011");
    assert_fails(try_make(model, "A B"), "2011");
    assert_fails(try_make(model, "123456789012345678901234567890123*"), "2011");
    assert_fails(try_make(model, "A"), "2100");
    weir_queue *one = try_make(model, "12345678901234567890123456789012*");
    weir_queue *two = try_make(model, "12345678901234567890123456789012*");
    ck_assert_uint_eq(strlen(weir_queue_name(one)), WEIR_QUEUE_NAME_LENGTH);
    ck_assert_str_ne(weir_queue_name(one), weir_queue_name(two));
    weir_queue_close(one);
    weir_queue_close(two);
}
END_TEST

START_TEST(a_temporary_queue_goes_with_its_maker_whatever_others_are_doing) {
    weir_queue *maker = try_make(WEIR_DEFAULT_MODEL_QUEUE, "MADE");
    weir_queue *other = try_open(&second, "MADE", ALL_ACCESS);
    assert_fails(try_put(other, AT_ONCE, "x", "Persistence=1"), "2048");
    assert_fails(close_with(other, WEIR_MQCO_DELETE), "2045");
    put(other, AT_ONCE, "held", "");
    put(other, AT_ONCE, "waiting", "Expiry=10");
    get(other, IN_UNIT);
    put(other, IN_UNIT, "uncommitted", "");
    weir_queue_close(maker);
    assert_fails(try_get(other, AT_ONCE), "2052");
    assert_fails(try_put(other, AT_ONCE, "x", ""), "2052");
    weir_queue_close(other);
    (_i == 0 ? commit : back_out)(&second);
    assert_fails(try_open(&first, "MADE", ALL_ACCESS), "2085");
}
END_TEST

static weir_queue *left_open;

static void close_it(void) {
    weir_queue_close(left_open);
}

START_TEST(a_temporary_queue_does_not_survive_a_crash) {
    left_open = try_make(WEIR_DEFAULT_MODEL_QUEUE, "MADE");
    put(left_open, AT_ONCE, "gone", "");
    crash_with(close_it);
    assert_fails(try_open(&first, "MADE", ALL_ACCESS), "2085");
}
END_TEST

START_TEST(a_permanent_dynamic_queue_stays_until_a_close_deletes_it) {
    weir_queue_definition model = queue_named("MODEL");
    model.type = WEIR_MQQT_MODEL;
    model.definition_type = WEIR_MQQDT_PERMANENT_DYNAMIC;
    model.max_depth = 7;
    define(&model);
    weir_queue *queue = try_make("MODEL", "MADE");
    put(queue, AT_ONCE, "kept", "");
    weir_queue_close(queue);
    crash();
    ck_assert_int_eq(status_of("MADE").definition.max_depth, 7);
    queue = try_open(&first, "MADE", ALL_ACCESS);
    assert_fails(close_with(queue, WEIR_MQCO_DELETE), "2055");
    ck_assert_str_eq(browse_all(queue), "kept");
    assert_fails(close_with(first.a, WEIR_MQCO_DELETE_PURGE), "2045");
    assert_ok(close_with(queue, WEIR_MQCO_DELETE_PURGE));
    crash();
    assert_fails(try_open(&first, "MADE", ALL_ACCESS), "2085");
    ck_assert_int_eq(query_store("SELECT count(*) FROM bodies"), 0);
}
END_TEST

START_TEST(a_queue_is_cleared_or_removed_only_when_no_one_is_using_it) {
    weir_queue_definition definition = queue_named("C");
    define(&definition);
    weir_queue *queue = try_open(&second, "C", ALL_ACCESS);
    put(queue, IN_UNIT, "one", "");
    assert_fails(remove_from("C", WEIR_REMOVE_MESSAGES), "2042");
    weir_queue_close(queue);
    assert_fails(remove_from("C", WEIR_REMOVE_QUEUE_AND_MESSAGES), "2042");
    commit(&second);
    assert_fails(remove_from("C", WEIR_REMOVE_EMPTY_QUEUE), "2055");
    assert_ok(remove_from("C", WEIR_REMOVE_MESSAGES));
    crash();
    ck_assert_int_eq(depth_of("C"), 0);
    assert_ok(remove_from("C", WEIR_REMOVE_EMPTY_QUEUE));
    crash();
    assert_fails(remove_from("C", WEIR_REMOVE_EMPTY_QUEUE), "2085");
}
END_TEST

START_TEST(a_first_in_first_out_queue_ignores_priority) {
    weir_queue_definition definition = queue_named("A");
    definition.delivery_sequence = WEIR_MQMDS_FIFO;
    define(&definition);
    put(first.a, AT_ONCE, "low", "");
    put(first.a, AT_ONCE, "high", "Priority=9");
    crash();
    ck_assert_str_eq(browse_all(first.a), "low high");
    ck_assert_int_eq(last.priority, 9);
}
END_TEST

void add_tests(TCase *tests) {
    use_queue_fixture(tests);
    tcase_add_test(tests, an_alias_gives_its_own_defaults_and_adds_its_inhibits);
    tcase_add_loop_test(tests, an_alias_must_lead_to_a_local_queue, 0, 3);
    tcase_add_test(tests, a_dynamic_name_is_checked_and_filled_in);
    tcase_add_loop_test(tests, a_temporary_queue_goes_with_its_maker_whatever_others_are_doing, 0,
                        2);
    tcase_add_test(tests, a_temporary_queue_does_not_survive_a_crash);
    tcase_add_test(tests, a_permanent_dynamic_queue_stays_until_a_close_deletes_it);
    tcase_add_test(tests, a_queue_is_cleared_or_removed_only_when_no_one_is_using_it);
    tcase_add_test(tests, a_first_in_first_out_queue_ignores_priority);
}
