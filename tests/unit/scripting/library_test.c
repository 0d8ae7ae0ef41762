/* The weir table, Config, MQ, Error, and the sandbox. */
#include "fixture.h"

static const example values[] = {
    {"weir.now()", "1767323045000"},
    {"weir.date()", "2026-01-02T03:04:05.000Z"},
    {"weir.date('%d.%m.%Y %H:%M%z %%', weir.now(), '-05:30')", "01.01.2026 21:34-05:30 %"},
    {"weir.date(nil, -1)", "1969-12-31T23:59:59.999Z"},
    {"weir.date('%Q')", "!no conversion '%Q'"},
    {"weir.date('%F', nil)", "!number expected"},
    {"weir.date('%F', 1 << 62)", "!years 0 to 9999"},
    {"weir.time('2026-01-02T04:04:05.1239+01:00')", "1767323045123"},
    {"weir.date('%F', weir.time('2024-02-28') + 24 * 3600 * 1000)", "2024-02-29"},
    {"weir.time('2026-02-29')", "!'2026-02-29' is not a date"},
    {"weir.time('2026-00-10')", "!is not a date"},
    {"weir.time('2026-01-02T03:04 pm')", "!is not a date"},
    {"weir.uuid():find('^%x+%-%x+%-4%x+%-[89ab]%x+%-%x+$') .. #weir.uuid()", "136"},
    {"weir.uuid() == weir.uuid()", "false"},
    {"weir.hex('\\0\\255') .. weir.unhex('4142')", "00ffAB"},
    {"weir.unhex('4')", "!not hexadecimal"},
    {"weir.base64('Weir') .. weir.unbase64('V2Vpcg==')", "V2Vpcg==Weir"},
    {"weir.unbase64('*')", "!not base64"},
    {"weir.parse('<a><b c=\"1\">2</b></a>', 'xml').a.b['@c']", "1"},
    {"weir.parse('<a/>', 'YAML')", "!YAML"},
    {"weir.serialize(O.Amt:node())", "<Amt xmlns=\"urn:o\" Ccy=\"EUR\">19.99</Amt>"},
    {"weir.serialize(O.Amt)", "!:node()"},

    {"Config.LIMIT > 99 and Config.DEBUG == false and Config.UNSET == nil", "true"},
    {"MQ.MQMT_REQUEST .. MQ.MQFMT_STRING .. MQ.MQFMT_NONE", "1MQSTR"},
    {"MQ['MQMT_' .. 'REQEST']", "!did you mean 'MQMT_REQUEST'"},
    {"pairs(MQ)", "!cannot be listed"},
    {"Error", "nil"},
    {"tostring(null)", "null"},
    {"propagate()", "!no terminals"},
    {"utf8.char(O.Qty + 60) .. utf8.len('é')", "A1"},
    {"#(''):rep(1 << 62)", "0"},
};

START_TEST(a_function_gives_its_value) {
    assert_value(values[_i]);
}
END_TEST

static const example sandboxed[] = {
    {"return os.time()", "!weir.now()"},
    {"return load('x')", "!not available"},
    {"return debug", "!not available"},
    {"return coroutine", "!not available"},
    {"return _G.io or _G.os or _G.load or _G.dofile or _G.loadfile or _G.debug or _G.package or "
     "_G.coroutine or _G.collectgarbage or string.dump or math.randomseed",
     "nil"},
    {"string.upper = nil", "!read-only"},
    {"function math.double() end", "!read-only"},
    {"Config.LIMIT = 1", "!read-only"},
    {"MQ.MQMT_REQUEST = 9", "!read-only"},
    {"rawset(string, 'upper', 1)", "!table expected"},
    {"table.insert(math, 1)", "!table expected"},
    {"setmetatable(weir, {})", "!table expected"},
    {"setmetatable(_G, nil)", "!protected metatable"},
    {"return getmetatable('') or getmetatable(O) or getmetatable(decimal(1)) or getmetatable(null) "
     "or getmetatable(math) or getmetatable(_G)",
     "false"},
    {"local _, state = pairs(math) return state", "nil"},
    {"for name in pairs(math) do if name == 'pi' then return type(math) end end", "table"},
    {"setmetatable({}, {__gc = print})", "!__gc is not available"},
};

START_TEST(the_sandbox_holds) {
    assert_script(sandboxed[_i]);
}
END_TEST

START_TEST(a_global_lasts_for_one_run) {
    const weir_expression *count =
        compile(WEIR_SOURCE_SCRIPT, "n = (n or 0) + 1 Local.N = n tostring = nil _G.type = nil");
    assert_ok(run_compiled(count));
    assert_ok(run_compiled(count));
    ck_assert_pstr_eq(run(WEIR_SOURCE_VALUE, "tostring(Local.N) .. type(1)"), "1number");
}
END_TEST

START_TEST(print_and_log_reach_the_log) {
    assert_ok(run(WEIR_SOURCE_SCRIPT, "print('a', 1, nil) weir.log('1.0' * 2) weir.warn('w')"));
    ck_assert_str_eq(weir_buffer_text(&world.log), "0 a 1 nil\n0 2.0\n1 w\n");
}
END_TEST

START_TEST(the_caught_error_can_be_read_written_and_raised) {
    static weir_error caught = {.code = "Queue",
                                .text = "full",
                                .reason = 2053,
                                .flow = "f",
                                .node = "n",
                                .file = "f.xml",
                                .line = 4,
                                .attempt = 2};
    world.scope.caught = &caught;
    assert_script(
        (example){"Local.E = Error return Local.E",
                  "<E><Code>Queue</Code><Text>full</Text><Reason>2053</Reason><Flow>f</Flow>"
                  "<Node>n</Node><File>f.xml</File><Line>4</Line><Attempt>2</Attempt>"
                  "<Cause>full</Cause></E>"});
    weir_span_copy(WEIR_SPAN("first"), caught.cause, sizeof caught.cause);
    assert_value((example){"Error.Cause", "first"});
    assert_script((example){"error(Error)", "!full"});
    ck_assert_str_eq(error.code, "Queue");
    ck_assert_int_eq(error.reason, 2053);
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, a_function_gives_its_value, values);
    add_examples(tests, the_sandbox_holds, sandboxed);
    tcase_add_test(tests, a_global_lasts_for_one_run);
    tcase_add_test(tests, print_and_log_reach_the_log);
    tcase_add_test(tests, the_caught_error_can_be_read_written_and_raised);
}
