#include "fixture.h"

#include "support/fake_clock.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

fixture world;

static weir_buffer outcome_text;
static weir_buffer source_text;

static const char *find_variable(const weir_variables *variables, const char *name) {
    (void)variables;
    if (strcmp(name, "DEBUG") == 0) {
        return "false";
    }
    return strcmp(name, "LIMIT") == 0 ? "100" : NULL;
}

static void write_log(const weir_scope *scope, weir_log_level level, weir_span text) {
    (void)scope;
    weir_buffer_format(&world.log, "%d %.*s\n", level, WEIR_SPAN_ARGS(text));
}

static void keep_report(weir_reporter *reporter, const weir_error *reported) {
    (void)reporter;
    char line[WEIR_ERROR_LINE_SIZE];
    weir_buffer_format(&world.reports, "%s\n", weir_error_describe(reported, line));
    error = *reported;
}

static void end_message(void) {
    weir_message_free(world.scope.message);
    weir_message_free(world.input);
}

void load_body(const char *domain, const char *text) {
    static const weir_namespace prefixes = {.prefix = "o", .uri = "urn:o"};
    end_message();
    weir_envelope envelope = {.descriptor = weir_default_descriptor};
    assert_ok(weir_id_parse(WEIR_SPAN("id-1"), &envelope.descriptor.msg_id, &error));
    assert_ok(envelope.body = weir_blob_copy(weir_span_of(text), &error));
    assert_ok(world.input = weir_message_new(world.workspace, &error));
    assert_ok(weir_message_load(world.input, &envelope,
                                weir_domain_find(weir_span_of(domain), &error), &error));
    assert_ok(world.scope.message = weir_message_fork_with(world.input, &prefixes, &error));
    weir_envelope_release(&envelope);
}

void load_xml(const char *xml) {
    load_body("XML", xml);
}

static void set_up(void) {
    static const weir_variables variables = {.find = find_variable};
    world = (fixture){
        .directory = "/tmp/weir-lua-XXXXXX",
        .scope = {.time_limit = WEIR_DEFAULT_SCRIPT_TIME * 4,
                  .memory_limit = WEIR_DEFAULT_SCRIPT_MEMORY,
                  .log = write_log},
    };
    ck_assert_ptr_nonnull(mkdtemp(world.directory));
    weir_lua_options options = {world.directory, &variables, &fake_clock};
    assert_ok(world.language = weir_lua_new(&options, &error));
    assert_ok(world.interpreter = world.language->new_interpreter(world.language, &error));
    assert_ok(world.workspace = weir_workspace_new(&fake_clock, &error));
    load_xml(ORDER);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

static void tear_down(void) {
    end_message();
    weir_workspace_free(world.workspace);
    world.interpreter->free(world.interpreter);
    world.language->free(world.language);
    weir_buffer_free(&world.log);
    weir_buffer_free(&world.reports);
    weir_buffer_free(&outcome_text);
    weir_buffer_free(&source_text);
    ck_assert_int_eq(nftw(world.directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

void use_fixture(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
}

void write_project_file(const char *name, const char *text) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", world.directory, name);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

const weir_expression *compile(weir_source_kind kind, const char *text) {
    weir_reporter reporter = {.report = keep_report};
    weir_source source = {.kind = kind, .text = weir_span_of(text), .file = "flow.xml", .line = 10};
    weir_buffer_clear(&world.reports);
    return world.language->compile(world.language, &source, &reporter);
}

const char *run_compiled(const weir_expression *expression) {
    weir_value result;
    if (!expression ||
        !world.interpreter->run(world.interpreter, expression, &world.scope, &result, &error)) {
        return NULL;
    }
    weir_buffer_clear(&outcome_text);
    weir_value_format(&outcome_text, result);
    return result.kind == WEIR_VALUE_NONE ? "nil" : weir_buffer_text(&outcome_text);
}

const char *run(weir_source_kind kind, const char *text) {
    return run_compiled(compile(kind, text));
}

const char *body(void) {
    weir_envelope envelope;
    assert_ok(weir_message_save(world.scope.message, &envelope, &error));
    weir_buffer_clear(&outcome_text);
    weir_buffer_append_span(&outcome_text, weir_blob_span(envelope.body));
    weir_envelope_release(&envelope);
    return weir_buffer_text(&outcome_text);
}

void assert_outcome(const char *lua, const char *outcome, const char *expected) {
    if (expected[0] == '!') {
        ck_assert_msg(!outcome, "%s gave '%s', and should have failed", lua, outcome);
        ck_assert_msg(strstr(error.text, expected + 1), "%s failed with '%s', which lacks '%s'",
                      lua, error.text, expected + 1);
    } else {
        ck_assert_msg(outcome, "%s failed: %s", lua, error.text);
        ck_assert_msg(strcmp(outcome, expected) == 0, "%s gave '%s', not '%s'", lua, outcome,
                      expected);
    }
}

static void assert_wrapped(const char *before, example checked, const char *after) {
    weir_buffer_clear(&source_text);
    weir_buffer_format(&source_text, "%s%s%s", before, checked.lua, after);
    assert_outcome(checked.lua, run(WEIR_SOURCE_VALUE, weir_buffer_text(&source_text)),
                   checked.expected);
}

void assert_value(example checked) {
    assert_wrapped("(function() " WITH_ORDER "return ", checked, " end)()");
    assert_wrapped("(function(O) return ", checked, " end)(select(1, Root.XML.Order))");
}

void assert_edit(const char *before, example checked) {
    weir_buffer_clear(&source_text);
    weir_buffer_format(&source_text, "(function() %s %s end)()", before, checked.lua);
    const char *outcome = run(WEIR_SOURCE_VALUE, weir_buffer_text(&source_text));
    bool returns = strstr(checked.lua, "return ") != NULL;
    assert_outcome(checked.lua, outcome && !returns ? body() : outcome, checked.expected);
}

void assert_script(example checked) {
    assert_wrapped("(function() " WITH_ORDER, checked, " end)()");
}
