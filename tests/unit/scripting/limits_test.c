/* Time and memory limits. A script that escaped one would run into the test's own timeout. */
#include "fixture.h"

#include "machine/machine.h"

#include <unistd.h>

enum {
    MEBIBYTE = 1024 * 1024
};

static void assert_recovered(void) {
    ck_assert_str_eq(error.code, WEIR_ERROR_LIMIT);
    ck_assert_uint_lt(((machine *)world.interpreter)->memory, 2 * MEBIBYTE);
    world.scope.time_limit = WEIR_DEFAULT_SCRIPT_TIME;
    assert_script((example){"local n = 0 for i = 1, 1000 do n = n + O.Qty end return n", "5000"});
}

static bool do_nothing(const weir_scope *scope, weir_span terminal, weir_error *failure) {
    (void)scope;
    (void)terminal;
    (void)failure;
    return true;
}

#define HUGE_LIST "local t = setmetatable({}, {__len = function() return 1 << 60 end}) "

static const char *const slow[] = {
    "while true do end",
    "::again:: goto again",
    "local function f() return f() end f()",
    "while true do pcall(function() while true do end end) end",
    "local function f() while true do end end while true do xpcall(f, f) end",
    "xpcall(error, function() while true do end end)",
    "local x <close> = setmetatable({}, {__close = function() while true do end end}) while true do end",
    "error(setmetatable({}, {__tostring = function() while true do end end}))",
    "local function f(n) if n > 0 then f(n - 1) end end while true do f(9000) local t = {('x'):rep(99999)} end",
    "while true do propagate() end",
    "(('a'):rep(60)):find(('a*'):rep(30) .. 'b')",
    "(('a'):rep(60)):gsub(('.-'):rep(30) .. 'b', '')",
    "for _ in (('('):rep(3000000)):gmatch('%b()') do end",
    "(('a'):rep(3000000)):match('[' .. ('b'):rep(3000000) .. 'a]*c')",
    "table.move({}, 1, 1 << 60, 2)",
    (HUGE_LIST "table.insert(t, 1, 1)"),
    (HUGE_LIST "table.remove(t, 1)"),
    "table.sort(setmetatable({}, {__len = function() return 1 << 30 end, __index = rawlen, __newindex = rawequal}))",
    "table.concat(setmetatable({}, {__index = function() return '' end}), '', 1, 1 << 60)",
    "local t = {} for i = 1, 60 do t = {a = t, b = t} end Local.T = t",
};

START_TEST(nothing_outlasts_the_time_limit) {
    world.scope.time_limit = 30;
    world.scope.propagate = do_nothing;
    assert_outcome(slow[_i], run(WEIR_SOURCE_SCRIPT, slow[_i]), "!time limit of 30ms");
    ck_assert_int_eq(error.line, 10);
    assert_recovered();
}
END_TEST

static const char *const greedy[] = {
    "local t = {} while true do t[#t + 1] = {} end",
    "local s = 'x' while true do s = s .. s end",
    "return ('x'):rep(1 << 30)",
    "while true do pcall(string.rep, 'x', 1 << 30) end",
    "local t = {} while true do xpcall(function() t[#t + 1] = {k = #t .. ''} Local.T = {} end, print) end",
    "local function f() return 1 + f() end f()",
    "while true do Root.XML.Order.Tag:append('x') end",
    "while true do pcall(function() Environment.Row:append(Root.XML.Order) end) end",
    "Local.A.x = 1 while true do Local.A.x:append(Local.A) end",
    "while true do weir.parse('<a><b/></a>', 'XML') end",
    "local s = ('x'):rep(1500000) Local.A = s Local.B = s",
};

START_TEST(nothing_outgrows_the_memory_limit) {
    world.scope.memory_limit = 4 * MEBIBYTE;
    assert_outcome(greedy[_i], run(WEIR_SOURCE_SCRIPT, greedy[_i]), "!memory limit of 4MiB");
    assert_recovered();
}
END_TEST

START_TEST(garbage_does_not_count) {
    world.scope.memory_limit = MEBIBYTE;
    assert_script(
        (example){"for i = 1, 100000 do local t = {i, O.Amt * i} end return 'done'", "done"});
}
END_TEST

static bool take_long(const weir_scope *scope, weir_span terminal, weir_error *failure) {
    usleep(600 * 1000);
    return do_nothing(scope, terminal, failure);
}

START_TEST(time_downstream_does_not_count) {
    world.scope.time_limit = 400;
    world.scope.propagate = take_long;
    assert_script((example){"propagate() for i = 1, 1000 do end return 'done'", "done"});
}
END_TEST

START_TEST(a_short_limit_holds_after_a_long_one) {
    world.scope.time_limit = 3600 * 1000;
    assert_ok(run(WEIR_SOURCE_SCRIPT, ""));
    world.scope.time_limit = WEIR_FOREVER;
    assert_ok(run(WEIR_SOURCE_SCRIPT, ""));
    world.scope.time_limit = 1;
    assert_fails(run(WEIR_SOURCE_SCRIPT, "\nwhile true do end"), "time limit");
    ck_assert_int_eq(error.line, 11);
}
END_TEST

START_TEST(the_watchdog_sleeps_for_good_when_idle) {
    const watchdog *timer = ((machine *)world.interpreter)->watch.owner;
    world.scope.time_limit = 200;
    assert_ok(run(WEIR_SOURCE_SCRIPT, ""));
    while (timer->alarm != WEIR_FOREVER) {
        usleep(1000);
    }
    usleep(50 * 1000);
    ck_assert(timer->alarm == WEIR_FOREVER);
}
END_TEST

/* Gives the expression back if each run of it met the limit. */
static void *overrun_repeatedly(void *expression) {
    weir_error failure;
    weir_value result;
    weir_interpreter *own = world.language->new_interpreter(world.language, &failure);
    weir_workspace *workspace = weir_workspace_new(weir_system_clock(), &failure);
    weir_scope scope = {.message = weir_message_new(workspace, &failure), .time_limit = 2};
    bool limited = true;
    for (int i = 0; i < 10 && limited; i++) {
        limited = !own->run(own, expression, &scope, &result, &failure) &&
                  weir_error_is(&failure, WEIR_ERROR_LIMIT);
    }
    weir_message_free(scope.message);
    weir_workspace_free(workspace);
    own->free(own);
    return limited ? expression : NULL;
}

START_TEST(each_thread_has_its_own_limit) {
    const weir_expression *loop = compile(WEIR_SOURCE_SCRIPT, "while true do local t = {} end");
    pthread_t threads[3];
    for (size_t i = 0; i < WEIR_COUNT(threads); i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, overrun_repeatedly, (void *)loop), 0);
    }
    assert_script((example){"for i = 1, 3000000 do end return 'done'", "done"});
    for (size_t i = 0; i < WEIR_COUNT(threads); i++) {
        void *limited;
        ck_assert_int_eq(pthread_join(threads[i], &limited), 0);
        ck_assert_ptr_nonnull(limited);
    }
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, nothing_outlasts_the_time_limit, slow);
    add_examples(tests, nothing_outgrows_the_memory_limit, greedy);
    tcase_add_test(tests, garbage_does_not_count);
    tcase_add_test(tests, time_downstream_does_not_count);
    tcase_add_test(tests, a_short_limit_holds_after_a_long_one);
    tcase_add_test(tests, the_watchdog_sleeps_for_good_when_idle);
    tcase_add_test(tests, each_thread_has_its_own_limit);
}
