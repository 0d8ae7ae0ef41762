/* Arithmetic on paths is done in one call if it lies on one line. That must not show. */
#include "fixture.h"

#include <stdlib.h>

#define SURROUNDINGS \
    WITH_ORDER "Local.N = 7 Local.J = decimal('1.50') Local.F = false local text, n = '2.5', 2 "

static const char *const terms[] = {
    "O.Qty", "O.Amt",  "O.Zip[1]", "O['@id']", "Local.N", "Local.J", "Local.F", "O.Tag",
    "O.E",   "O.Line", "O.No.Sku", "text",     "n",       "0",       "0.1",     "'9e6144'",
};

static const char *const operators[] = {"+", "-", "*", "/"};

static void describe(const char *const parts[5], bool nests_right, const char *gap,
                     weir_buffer *outcome) {
    weir_buffer lua = {0};
    weir_buffer_format(&lua,
                       nests_right ? SURROUNDINGS "local x = %s%s%s(%s%s%s %s) %s"
                                   : SURROUNDINGS "local x = (%s%s%s %s)%s%s %s %s",
                       parts[0], gap, parts[1], parts[2], gap, parts[3], parts[4],
                       "Local.Out = math.type(x) .. ' ' .. x");
    if (run(WEIR_SOURCE_SCRIPT, weir_buffer_text(&lua))) {
        weir_buffer_append_text(outcome, run(WEIR_SOURCE_VALUE, "Local.Out"));
    } else {
        weir_buffer_append_text(outcome, error.text);
    }
    weir_buffer_free(&lua);
}

START_TEST(a_formula_gives_what_its_steps_would) {
    unsigned seed = (unsigned)_i;
    for (int turn = 0; turn < 100; turn++) {
        const char *parts[5] = {terms[_i]};
        for (size_t i = 1; i < WEIR_COUNT(parts); i++) {
            size_t drawn = (size_t)rand_r(&seed);
            parts[i] =
                i % 2 ? operators[drawn % WEIR_COUNT(operators)] : terms[drawn % WEIR_COUNT(terms)];
        }
        weir_buffer whole = {0};
        weir_buffer stepwise = {0};
        describe(parts, turn % 2, " ", &whole);
        describe(parts, turn % 2, "\n", &stepwise);
        ck_assert_str_eq(weir_buffer_text(&whole), weir_buffer_text(&stepwise));
        weir_buffer_free(&whole);
        weir_buffer_free(&stepwise);
    }
}
END_TEST

START_TEST(a_formula_is_one_call) {
    weir_source source = {.kind = WEIR_SOURCE_VALUE, .text = WEIR_SPAN("(1+Root.a)*(2-3)")};
    weir_buffer lua = {0};
    assert_ok(weir_lua_show(&source, &lua, &error));
    ck_assert_str_eq(weir_buffer_text(&lua),
                     "_weir_calculate(1,Root, \"a\", \"Root.a\",(2-3), \"vp+v*\")");
    weir_buffer_free(&lua);
}
END_TEST

static const example scripts[] = {
    {"local q = O.Qty return O.Qty + q + O.Qty + q + O.Qty + q + O.Qty + q + O.Qty + q", "50"},
    {"return O.Qty - (O.Qty - (O.Qty - (O.Qty - (O.Qty - (O.Qty - (O.Qty - O.Amt))))))", "-14.99"},
    {"return O.Zip[O.Qty - 4] * 2", "240"},
    {"Local.N = math.maxinteger return Local.N + 1 == math.mininteger", "true"},
    {"local function bump() O.Qty = 6 return 1 end return O.Qty + bump() + O.Qty", "12"},
    {"local amount = O.Amt return amount['@Rate'] * 2", "!set it to O.Amt:node()"},
    {"local line = O.No return line.Qty * 2", "!attempt to index a nil value"},
    {"local total return total + O.Qty", "!cannot use nil as a number"},
};

START_TEST(a_script_gives_its_value) {
    assert_script(scripts[_i]);
}
END_TEST

void add_tests(TCase *tests) {
    use_fixture(tests);
    add_examples(tests, a_formula_gives_what_its_steps_would, terms);
    tcase_add_test(tests, a_formula_is_one_call);
    add_examples(tests, a_script_gives_its_value, scripts);
}
