/* What is found at load: syntax, names and modules. */
#include "fixture.h"

#include "rewriter/builtins.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const example refused[] = {
    {"return root.XML", "flow.xml:10: unknown name 'root'; did you mean 'Root'?\n"},
    {"local total = 1\r\n\r\nreturn totl",
     "flow.xml:12: unknown name 'totl'; did you mean 'total'?\n"},
    {"do local x = 1 end return x",
     "flow.xml:10: unknown name 'x': the local of that name is not in scope here\n"},
    {"qqq()\n--[[\n]] www = [[\n]] .. zzzzzz",
     "flow.xml:10: unknown name 'qqq'\nflow.xml:13: unknown name 'zzzzzz'\n"},
    {"\nif then", "flow.xml:11: unexpected symbol near 'then'\n"},
    {"end return function()", "flow.xml:10: <eof> expected near 'end'\n"},
    {"io.open('x')", "flow.xml:10: 'io' is not available to scripts\n"},
    {"math = {}",
     "flow.xml:10: 'math' is built in and cannot be assigned; use a local or another name\n"},
    {"local _weir_eq", "flow.xml:10: names that start with _weir_ are reserved\n"},
    {"return MQ.MQMT_REQEST",
     "flow.xml:10: unknown MQ constant 'MQMT_REQEST'; did you mean 'MQMT_REQUEST'?\n"},
};

START_TEST(every_fault_is_reported_with_its_line) {
    ck_assert_ptr_null(compile(WEIR_SOURCE_SCRIPT, refused[_i].lua));
    ck_assert_str_eq(weir_buffer_text(&world.reports), refused[_i].expected);
}
END_TEST

static const example expressions[] = {
    {"1 -- a comment", "1"},   {"", "!empty"},         {"1, 2", "!unexpected ','"},
    {"1;", "!unexpected ';'"}, {"x = 1", "!near '='"}, {"{}", "!gives a table"},
};

START_TEST(an_expression_is_exactly_one) {
    const example *checked = &expressions[_i];
    assert_outcome(checked->lua, run(WEIR_SOURCE_VALUE, checked->lua), checked->expected);
}
END_TEST

START_TEST(every_name_that_loads_has_a_value) {
    static const weir_error caught = {.code = "Any"};
    world.scope.caught = &caught;
    for (const builtin *each = builtins; each->name; each++) {
        char test[64];
        snprintf(test, sizeof test, "%s ~= nil", each->name);
        assert_outcome(test, run(WEIR_SOURCE_TEST, test), "true");
    }
}
END_TEST

START_TEST(a_long_file_name_is_kept_whole) {
    static const char file[] =
        "/a/folder/whose/path/is/longer/than/the/sixty/bytes/that/Lua/keeps/f.lua";
    weir_source source = {WEIR_SOURCE_SCRIPT, WEIR_SPAN("\nerror('no')"), file, 3};
    assert_fails(run_compiled(world.language->compile(world.language, &source, NULL)), "no");
    ck_assert_str_eq(error.text, "no");
    ck_assert_str_eq(error.file, file);
    ck_assert_int_eq(error.line, 4);

    weir_buffer lua = {0};
    source.text = WEIR_SPAN("\n\n)");
    assert_fails(weir_lua_show(&source, &lua, &error), "unexpected symbol");
    ck_assert_str_eq(error.text, "unexpected symbol near ')'");
    ck_assert_int_eq(error.line, 5);
}
END_TEST

START_TEST(a_rewritten_path_keeps_its_lines) {
    weir_source source = {.kind = WEIR_SOURCE_SCRIPT, .text = WEIR_SPAN("return Root.a.b\n.c")};
    weir_buffer lua = {0};
    assert_ok(weir_lua_show(&source, &lua, &error));
    ck_assert_str_eq(weir_buffer_text(&lua), "return _weir_walk(Root, \"a\", \"b\")\n.c");
    weir_buffer_free(&lua);
}
END_TEST

START_TEST(a_very_long_expression_loads) {
    weir_buffer sum = {0};
    for (int i = 0; i < 50000; i++) {
        weir_buffer_append_text(&sum, "1 + ");
    }
    weir_buffer_append_text(&sum, "Root.XML.Order.Qty");
    ck_assert_pstr_eq(run(WEIR_SOURCE_VALUE, weir_buffer_text(&sum)), "50005");
    weir_buffer_free(&sum);
}
END_TEST

/* ---- Modules ---- */

static const char *in_project(const char *name) {
    static char path[128];
    snprintf(path, sizeof path, "%s/%s", world.directory, name);
    return path;
}

START_TEST(a_module_is_rewritten_and_needs_no_disk) {
    ck_assert_int_eq(mkdir(in_project("lib"), 0700), 0);
    write_project_file("lib/money.lua",
                       "\xEF\xBB\xBFrequire 'rates'\r\n"
                       "return {name = ..., vat = function(o)\r\n"
                       "  return round(o.Amt * RATE, 2) .. o.Amt['@Ccy'] end}\r\n");
    write_project_file("rates.lua", "RATE = 0.19");
    const weir_expression *vat = compile(
        WEIR_SOURCE_VALUE, "require('lib.money').vat(Root.XML.Order) .. require('lib.money').name");
    ck_assert_int_eq(unlink(in_project("lib/money.lua")), 0);
    ck_assert_pstr_eq(run_compiled(vat), "3.80EURlib.money");
}
END_TEST

START_TEST(a_module_starts_afresh_in_each_run) {
    write_project_file("counter.lua", "local n = 0 return function() n = n + 1 return n end");
    const weir_expression *twice =
        compile(WEIR_SOURCE_VALUE, "require('counter')() + require('counter')()");
    ck_assert_pstr_eq(run_compiled(twice), "3");
    ck_assert_pstr_eq(run_compiled(twice), "3");
}
END_TEST

START_TEST(a_fault_in_a_module_is_placed_there) {
    write_project_file("names.lua", "\nreturn nobody");
    write_project_file("syntax.lua", "\n\nreturn )");
    write_project_file("raises.lua", "return function()\n  error('no')\nend");
    assert_fails(compile(WEIR_SOURCE_SCRIPT, "require 'names'"), "nobody");
    ck_assert_str_eq(error.file, in_project("names.lua"));
    ck_assert_int_eq(error.line, 2);
    assert_fails(compile(WEIR_SOURCE_SCRIPT, "require 'syntax'"), "unexpected symbol");
    ck_assert_int_eq(error.line, 3);
    assert_fails(run(WEIR_SOURCE_SCRIPT, "require('raises')()"), "no");
    ck_assert_str_eq(error.file, in_project("raises.lua"));
    ck_assert_int_eq(error.line, 2);
}
END_TEST

static const example requirers[] = {
    {"require 'absent'", "!absent.lua"},
    {"require '../outside'", "!from the project's folder down"},
    {"require '/etc/x'", "!from the project's folder down"},
    {"require ''", "!from the project's folder down"},
    {"require 'link'", "!outside the project"},
    {"require('lo' .. 'op')", "!was not loaded with the script"},
    {"require 'loop'", "!requires itself"},
};

START_TEST(require_finds_only_the_projects_files) {
    write_project_file("loop.lua", "require 'loop'");
    ck_assert_int_eq(symlink("..", in_project("link.lua")), 0);
    assert_outcome(requirers[_i].lua, run(WEIR_SOURCE_SCRIPT, requirers[_i].lua),
                   requirers[_i].expected);
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, every_fault_is_reported_with_its_line, refused);
    add_examples(tests, an_expression_is_exactly_one, expressions);
    tcase_add_test(tests, every_name_that_loads_has_a_value);
    tcase_add_test(tests, a_long_file_name_is_kept_whole);
    tcase_add_test(tests, a_rewritten_path_keeps_its_lines);
    tcase_add_test(tests, a_very_long_expression_loads);
    tcase_add_test(tests, a_module_is_rewritten_and_needs_no_disk);
    tcase_add_test(tests, a_module_starts_afresh_in_each_run);
    tcase_add_test(tests, a_fault_in_a_module_is_placed_there);
    add_examples(tests, require_finds_only_the_projects_files, requirers);
}
