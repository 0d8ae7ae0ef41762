/* Fails each allocation in turn, from making a language to the end of a run. */
#include "fixture.h"

static long allowed = -1; /* allocations until the first that fails; negative: none will */
static int failures_left; /* Lua tries again after collecting, so one failure is not enough */

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);

static bool may_allocate(void) {
    if (allowed != 0) {
        allowed -= allowed > 0;
        return true;
    }
    return failures_left-- <= 0;
}

void *__wrap_malloc(size_t size) {
    return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *block, size_t size) {
    return may_allocate() ? __real_realloc(block, size) : NULL;
}

static void keep_error(weir_reporter *reporter, const weir_error *reported) {
    (void)reporter;
    error = *reported;
}

static bool run_from_nothing(void) {
    static const char script[] =
        "local O = Root.XML.Order\n"
        "total = require('tax')(O.Amt)\n"
        "Local.Out = {sum = total, [O.Tag] = {1, 2}, line = weir.parse('<a/>', 'XML')}\n"
        "pcall(error, ('%.2f'):format(total):gsub('%d', '%0%0'))\n"
        "for tag in O.Tag:each() do Local.Out.tag:append(weir.hex(tag)) end\n"
        "return tostring(Local.Out) == '<Out><sum>39.98</sum><a>1</a><a>2</a><line><a/></line>'"
        " .. '<tag>61</tag><tag>62</tag></Out>'";
    weir_lua_options options = {.directory = world.directory};
    weir_source source = {WEIR_SOURCE_SCRIPT, weir_span_of(script), "flow.xml", 1};
    weir_reporter reporter = {keep_error};
    weir_value result = {0};

    weir_language *language = weir_lua_new(&options, &error);
    const weir_expression *compiled =
        language ? language->compile(language, &source, &reporter) : NULL;
    weir_interpreter *interpreter = compiled ? language->new_interpreter(language, &error) : NULL;
    bool ok = interpreter && interpreter->run(interpreter, compiled, &world.scope, &result, &error);
    if (interpreter) {
        interpreter->free(interpreter);
    }
    if (language) {
        language->free(language);
    }
    allowed = -1;
    ck_assert(!ok || result.boolean);
    return ok;
}

START_TEST(a_failed_allocation_is_an_error_or_harmless) {
    write_project_file("tax.lua", "return function(amount) return amount * 2 end");
    int refusals = 0;
    for (long turn = 0; turn == 0 || failures_left < 2; turn++) {
        load_xml(ORDER);
        failures_left = 2;
        allowed = turn;
        if (!run_from_nothing()) {
            assert_contains(error.text, "memory");
            ck_assert_str_eq(error.code, WEIR_ERROR_SYSTEM);
            refusals++;
        }
    }
    ck_assert_int_gt(refusals, 100);
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    tcase_add_test(tests, a_failed_allocation_is_an_error_or_harmless);
}
