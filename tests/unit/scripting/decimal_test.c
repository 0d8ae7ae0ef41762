/* Weir's own reading, writing and short cuts, against the decimal library on seeded numerals. */
#include "support/test.h"

#include "numbers/decimal.h"

#include <bid_conf.h>
#include <bid_functions.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROUNDS = 50000
};

static int draw(int below) {
    static unsigned short state[3] = {1, 2, 3};
    return (int)(nrand48(state) % below);
}

/* Long enough to pass both 64 bits and 34 digits, and rich in what carries and ties. */
static void draw_numeral(char text[64]) {
    int digits = 1 + draw(draw(2) ? 20 : 40);
    int point = draw(digits * 2);
    const char *alphabet = draw(2) ? "0123456789" : "0000599999";
    *text++ = "+-"[draw(2)];
    for (int i = 0; i < digits; i++) {
        if (i == point) {
            *text++ = '.';
        }
        *text++ = alphabet[draw(10)];
    }
    sprintf(text, "e%d", draw(4) ? 0 : draw(100) - 50);
}

/* The same digits and exponent. A zero's sign is never shown, and does not matter. */
static bool is_same(decimal ours, BID_UINT128 theirs) {
    uint64_t ignored = decimal_is_zero(ours) ? UINT64_C(1) << 63 : 0;
    return ours.low == theirs.w[BID_LOW_128W] &&
           ((ours.high ^ theirs.w[BID_HIGH_128W]) & ~ignored) == 0;
}

static bool agrees_with_library(char *first, char *second) {
    _IDEC_flags flags = 0;
    BID_UINT128 x = bid128_from_string(first, BID_ROUNDING_TO_NEAREST, &flags);
    BID_UINT128 y = bid128_from_string(second, BID_ROUNDING_TO_NEAREST, &flags);
    decimal a;
    decimal b;
    decimal reread;
    char text[DECIMAL_TEXT_SIZE];
    return decimal_parse(weir_span_of(first), &a) && decimal_parse(weir_span_of(second), &b) &&
           is_same(a, x) &&
           is_same(decimal_add(a, b), bid128_add(x, y, BID_ROUNDING_TO_NEAREST, &flags)) &&
           is_same(decimal_subtract(a, b), bid128_sub(x, y, BID_ROUNDING_TO_NEAREST, &flags)) &&
           is_same(decimal_multiply(a, b), bid128_mul(x, y, BID_ROUNDING_TO_NEAREST, &flags)) &&
           decimal_compare(a, b) ==
               bid128_quiet_greater(x, y, &flags) - bid128_quiet_less(x, y, &flags) &&
           decimal_parse(decimal_format(a, text), &reread) &&
           decimal_compare(a, reread) == DECIMAL_EQUAL;
}

START_TEST(short_cuts_agree_with_the_library) {
    char first[64];
    char second[64];
    for (int i = 0; i < ROUNDS; i++) {
        draw_numeral(first);
        draw_numeral(second);
        if (!agrees_with_library(first, second)) {
            ck_abort_msg("%s and %s", first, second);
        }
    }
}
END_TEST

START_TEST(a_float_is_taken_at_fifteen_digits) {
    for (int i = 0; i < ROUNDS; i++) {
        char text[64];
        decimal printed;
        draw_numeral(text);
        double real = strtod(text, NULL);
        sprintf(text, "%.15g", real);
        if (!decimal_parse(weir_span_of(text), &printed) ||
            decimal_compare(decimal_from_float(real), printed) != DECIMAL_EQUAL) {
            ck_abort_msg("%s", text);
        }
    }
}
END_TEST

static const char *const spellings[][2] = {
    {"+.5", "0.5"},       {"5.", "5"},        {"-0.00", "0.00"},
    {"0e5", "0"},         {"1.50E3", "1500"}, {"12e-5", "0.00012"},
    {"1.2e40", "1.2e40"}, {"1e-40", "1e-40"}, {"1e-99999999999999999999", "0e-6176"},
};

START_TEST(a_numeral_is_written_plainly) {
    decimal number;
    char text[DECIMAL_TEXT_SIZE];
    ck_assert(decimal_parse(weir_span_of(spellings[_i][0]), &number));
    assert_span(decimal_format(number, text), spellings[_i][1]);
}
END_TEST

static const char *const others[] = {"",   " ",   ".",     "-",   "+-1", "1e",
                                     "e1", "1 2", "1.2.3", "0x1", "inf", "nan"};

START_TEST(other_text_is_no_numeral) {
    ck_assert(!decimal_is_numeral(weir_span_of(others[_i])));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, short_cuts_agree_with_the_library);
    tcase_add_test(tests, a_float_is_taken_at_fifteen_digits);
    tcase_add_loop_test(tests, a_numeral_is_written_plainly, 0, WEIR_COUNT(spellings));
    tcase_add_loop_test(tests, other_text_is_no_numeral, 0, WEIR_COUNT(others));
}
