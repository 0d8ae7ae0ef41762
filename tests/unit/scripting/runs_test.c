/* Results, errors, and runs within runs. */
#include "fixture.h"

#include "machine/machine.h"

static const weir_expression *downstream;
static int propagations;

/* Runs `downstream` on a fork, as the engine would; the terminal "full" fails instead. */
static bool run_downstream(const weir_scope *scope, weir_span terminal, weir_error *failure) {
    propagations++;
    weir_buffer_format(&world.log, "%.*s;", WEIR_SPAN_ARGS(terminal));
    if (weir_span_is(terminal, "full")) {
        *failure = (weir_error){
            .code = "Queue", .text = "is full", .reason = 2053, .passing = true, .node = "put"};
        return false;
    }
    weir_scope inner = *scope;
    weir_value result;
    inner.message = weir_message_fork(scope->message, failure);
    bool ok = inner.message &&
              world.interpreter->run(world.interpreter, downstream, &inner, &result, failure);
    weir_message_free(inner.message);
    return ok;
}

static void wire_to(const char *script) {
    propagations = 0;
    world.scope.propagate = run_downstream;
    assert_ok(downstream = compile(WEIR_SOURCE_SCRIPT, script));
}

static const struct {
    const char *lua;
    weir_value_kind kind;
} results[] = {
    {"nil", WEIR_VALUE_NONE},      {"null", WEIR_VALUE_NULL},
    {"false", WEIR_VALUE_BOOLEAN}, {"1", WEIR_VALUE_INTEGER},
    {"1.5", WEIR_VALUE_NUMBER},    {"'1' + 1", WEIR_VALUE_NUMBER},
    {"'é'", WEIR_VALUE_TEXT},      {"'\\255'", WEIR_VALUE_BYTES},
    {"Root.XML", WEIR_VALUE_TEXT}, {"Root.MQMD.Priority:node()", WEIR_VALUE_INTEGER},
};

START_TEST(a_result_has_its_kind) {
    weir_value result;
    const weir_expression *expression = compile(WEIR_SOURCE_VALUE, results[_i].lua);
    assert_ok(world.interpreter->run(world.interpreter, expression, &world.scope, &result, &error));
    ck_assert_int_eq(result.kind, results[_i].kind);
}
END_TEST

START_TEST(a_script_is_false_only_if_it_returns_false) {
    ck_assert_pstr_eq(run(WEIR_SOURCE_SCRIPT, "return false"), "false");
    ck_assert_pstr_eq(run(WEIR_SOURCE_SCRIPT, "return nil"), "true");
    ck_assert_pstr_eq(run(WEIR_SOURCE_SCRIPT, ""), "true");
}
END_TEST

static const struct {
    const char *lua;
    const char *code;
    const char *text;
    int line;
} failures[] = {
    {"\n\nerror('no')", "Script", "no", 12},
    {"\nerror('no', 0)", "Script", "no", 11},
    {"\nerror()", "Script", "error() was given nil, not a text", 11},
    {"error({Code = 'Credit', Text = 'over'})", "Credit", "over", 10},
    {"local t\nreturn t.x", "Script", "attempt to index a nil value (local 't')", 11},
    {"local _, e = pcall(function()\nerror('inner') end)\nerror(e)", "Script", "inner", 11},
    {"\nInputRoot.X = 1", "Path", "InputRoot is read-only; write to Root", 11},
    {"local _, e = pcall(function() InputRoot.X = 1 end)\nerror(e)", "Path",
     "InputRoot is read-only; write to Root", 10},
    {"pcall(function() InputRoot.X = 1 end)\nerror('mine')", "Script", "mine", 11},
    {"local function f() return 1 + f() end\nf()", "Limit", "stack overflow", 10},
};

START_TEST(an_error_has_its_code_text_and_place) {
    ck_assert_ptr_null(run(WEIR_SOURCE_SCRIPT, failures[_i].lua));
    ck_assert_str_eq(error.text, failures[_i].text);
    ck_assert_str_eq(error.code, failures[_i].code);
    ck_assert_str_eq(error.file, "flow.xml");
    ck_assert_int_eq(error.line, failures[_i].line);
}
END_TEST

START_TEST(a_malformed_body_is_a_parse_error) {
    load_xml("<a><b></a>");
    ck_assert_ptr_null(run(WEIR_SOURCE_TEST, "\nRoot.XML.a.b == 1"));
    ck_assert_str_eq(error.code, WEIR_ERROR_PARSE);
    ck_assert_int_eq(error.line, 11);
    assert_outcome("pcall", run(WEIR_SOURCE_VALUE, "pcall(function() return Root.XML end)"),
                   "false");
}
END_TEST

START_TEST(a_script_goes_on_after_propagate) {
    wire_to("n = 99 local O = Root.XML.Order Environment.Seen:append(O.Qty) O.Line = nil");
    assert_script(
        (example){"local line = O.Line n = 0 for i = 1, 2 do n = n + 1 O.Qty = i "
                  "propagate(i == 1 and 'first' or 'out') line.Sku = line.Sku .. n end "
                  "propagate() return O.Line.Sku .. Environment.Seen .. Environment.Seen[2]",
                  "X1212"});
    ck_assert_str_eq(weir_buffer_text(&world.log), "first;out;out;");
}
END_TEST

static const char *const swallowers[] = {
    "propagate('full') propagate()",
    "pcall(propagate, 'full') propagate()",
    "return pcall(propagate, 'full')",
    "xpcall(propagate, function() propagate() end, 'full')",
    "local x <close> = setmetatable({}, {__close = function() propagate() end}) propagate('full')",
};

START_TEST(a_failed_propagate_ends_the_run_with_its_error) {
    wire_to("");
    assert_fails(run(WEIR_SOURCE_SCRIPT, swallowers[_i]), "is full");
    ck_assert(error.passing && error.reason == 2053 && weir_error_is(&error, "Queue"));
    ck_assert_str_eq(error.node, "put");
    ck_assert_str_eq(error.file, "");
    ck_assert_int_eq(propagations, 1);
    ck_assert_pstr_eq(run(WEIR_SOURCE_VALUE, "1"), "1");
}
END_TEST

START_TEST(a_script_can_nest_two_hundred_deep_in_itself) {
    wire_to("depth = (Local.Depth or 0) + 1 Local.Depth = depth\n"
            "if depth < 200 then pcall(propagate) end assert(depth == Local.Depth)");
    assert_ok(run_compiled(downstream));
    ck_assert_int_eq(propagations, 199);
}
END_TEST

static const char *const endless[] = {
    "propagate()",
    "local function f(n) ('x'):gsub('x', function() if n > 0 then f(n - 1) else propagate() end end) end f(60)",
};

START_TEST(endless_nesting_is_refused) {
    wire_to(endless[_i]);
    assert_fails(run_compiled(downstream), "nested too deeply");
    ck_assert_str_eq(error.code, WEIR_ERROR_LIMIT);
}
END_TEST

/* No script can keep a node, so this one is carried over through the shared globals. */
static bool keep_node(const weir_scope *scope, weir_span terminal, weir_error *failure) {
    (void)scope;
    (void)terminal;
    (void)failure;
    lua_State *L = ((machine *)world.interpreter)->threads[0];
    lua_Debug caller;
    lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_GLOBALS);
    ck_assert(lua_getstack(L, 1, &caller) && lua_getlocal(L, &caller, 2));
    lua_setfield(L, -2, "Local");
    return true;
}

START_TEST(a_node_does_not_outlive_its_message) {
    world.scope.propagate = keep_node;
    ck_assert_pstr_eq(run(WEIR_SOURCE_SCRIPT, WITH_ORDER "propagate() return Local.Qty == 5"),
                      "true");
    load_xml(ORDER);
    assert_fails(run(WEIR_SOURCE_VALUE, "Local.Qty"), "a message that has ended");
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, a_result_has_its_kind, results);
    tcase_add_test(tests, a_script_is_false_only_if_it_returns_false);
    add_examples(tests, an_error_has_its_code_text_and_place, failures);
    tcase_add_test(tests, a_malformed_body_is_a_parse_error);
    tcase_add_test(tests, a_script_goes_on_after_propagate);
    add_examples(tests, a_failed_propagate_ends_the_run_with_its_error, swallowers);
    tcase_add_test(tests, a_script_can_nest_two_hundred_deep_in_itself);
    add_examples(tests, endless_nesting_is_refused, endless);
    tcase_add_test(tests, a_node_does_not_outlive_its_message);
}
