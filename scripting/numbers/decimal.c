/* Intel's library does the arithmetic, except where 64-bit integers give the same result. */
#include "numbers/decimal.h"

#include <bid_conf.h>
#include <bid_functions.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

__extension__ typedef unsigned __int128 wide;

enum {
    EXPONENT_SHIFT = 49,
    EXPONENT_MASK = 0x3fff,
    EXPONENT_BIAS = 6176,
    LARGEST_EXPONENT = 6111,
    SMALL_DIGITS = 18,
    WORD_DIGITS = 19, /* always fit in 64 bits without a sign */
    FLOAT_DIGITS = 15,
};

#define SIGN_BIT (UINT64_C(1) << 63)
#define SPECIAL_BITS (UINT64_C(3) << 61) /* both are set in an infinity or a NaN */
#define INFINITY_BITS (UINT64_C(0x78) << 56)
#define NAN_BITS (UINT64_C(0x7c) << 56)
#define COEFFICIENT_BITS ((UINT64_C(1) << EXPONENT_SHIFT) - 1)
#define EXPONENT_CEILING INT64_C(10000000000) /* beyond what any run of zeros could offset */

/* coefficient * 10^exponent */
typedef struct small_decimal {
    int64_t coefficient;
    int exponent;
} small_decimal;

static BID_UINT128 to_library(decimal number) {
    BID_UINT128 converted;
    converted.w[BID_LOW_128W] = number.low;
    converted.w[BID_HIGH_128W] = number.high;
    return converted;
}

static decimal from_library(BID_UINT128 number) {
    return (decimal){.low = number.w[BID_LOW_128W], .high = number.w[BID_HIGH_128W]};
}

static int exponent_of(decimal number) {
    return (int)(number.high >> EXPONENT_SHIFT & EXPONENT_MASK) - EXPONENT_BIAS;
}

static wide coefficient_of(decimal number) {
    return (wide)(number.high & COEFFICIENT_BITS) << 64 | number.low;
}

static bool exponent_fits(int64_t exponent) {
    return exponent >= -EXPONENT_BIAS && exponent <= LARGEST_EXPONENT;
}

static decimal pack(bool negative, wide coefficient, int exponent) {
    uint64_t high = (uint64_t)(exponent + EXPONENT_BIAS) << EXPONENT_SHIFT;
    high |= (uint64_t)(coefficient >> 64) | (negative ? SIGN_BIT : 0);
    return (decimal){.low = (uint64_t)coefficient, .high = high};
}

static decimal pack_small(int64_t coefficient, int exponent) {
    uint64_t magnitude = coefficient < 0 ? -(uint64_t)coefficient : (uint64_t)coefficient;
    return pack(coefficient < 0, magnitude, exponent);
}

static bool unpack_small(decimal number, small_decimal *small) {
    if (!decimal_is_finite(number) || coefficient_of(number) > INT64_MAX) {
        return false;
    }
    small->coefficient = number.high & SIGN_BIT ? -(int64_t)number.low : (int64_t)number.low;
    small->exponent = exponent_of(number);
    return true;
}

static bool lower_exponent(small_decimal *small, int exponent) {
    if (small->exponent - exponent > SMALL_DIGITS) {
        return false;
    }
    for (; small->exponent > exponent; small->exponent--) {
        if (__builtin_mul_overflow(small->coefficient, 10, &small->coefficient)) {
            return false;
        }
    }
    return true;
}

/* Gives both the same exponent, if both are then small. */
static bool align(decimal a, decimal b, small_decimal *x, small_decimal *y) {
    return unpack_small(a, x) && unpack_small(b, y) && lower_exponent(x, y->exponent) &&
           lower_exponent(y, x->exponent);
}

/* ---- Text ---- */

static bool take(weir_span *text, char wanted) {
    bool found = text->length > 0 && text->data[0] == wanted;
    *text = weir_span_after(*text, found);
    return found;
}

static bool take_minus(weir_span *text) {
    return !take(text, '+') && take(text, '-');
}

/* Also writes them after the digits of `value`, which wraps round if they are many. */
static inline weir_span take_digits(weir_span *text, uint64_t *value) {
    weir_span digits = {text->data, 0};
    for (unsigned digit; digits.length < text->length &&
                         (digit = (unsigned)(digits.data[digits.length] - '0')) <= 9;
         digits.length++) {
        *value = *value * 10 + digit;
    }
    *text = weir_span_after(*text, digits.length);
    return digits;
}

/* Whether the text is an exponent and nothing else. */
static bool read_exponent(weir_span text, int64_t *exponent) {
    if (!take(&text, 'e') && !take(&text, 'E')) {
        return false;
    }
    bool negative = take_minus(&text);
    uint64_t wrapped = 0;
    weir_span digits = take_digits(&text, &wrapped);
    int64_t size = 0;
    for (size_t i = 0; i < digits.length && size < EXPONENT_CEILING; i++) {
        size = size * 10 + (digits.data[i] - '0');
    }
    *exponent = negative ? -size : size;
    return digits.length > 0 && text.length == 0;
}

/* Takes digits with perhaps a point among them, rounds them half to even, and brings the exponent
 * of the last into range. */
static decimal read_long(bool negative, weir_span digits, int64_t exponent) {
    wide coefficient = 0;
    int significant = 0;
    int first_lost = -1;
    bool lost_more = false;
    for (size_t i = 0; i < digits.length; i++) {
        int digit = digits.data[i] - '0';
        if (digits.data[i] == '.') {
            continue;
        }
        if (significant < DECIMAL_DIGITS) {
            coefficient = coefficient * 10 + (unsigned)digit;
            significant += coefficient != 0;
            continue;
        }
        exponent++;
        lost_more |= first_lost >= 0 && digit != 0;
        first_lost = first_lost < 0 ? digit : first_lost;
    }
    decimal number = pack(negative, coefficient, 0);
    if (first_lost > 5 || (first_lost == 5 && (lost_more || (coefficient & 1) != 0))) {
        number = decimal_add(number, pack(negative, 1, 0));
    }
    _IDEC_flags flags = 0;
    return from_library(
        bid128_scalbln(to_library(number), exponent, BID_ROUNDING_TO_NEAREST, &flags));
}

bool decimal_parse(weir_span text, decimal *number) {
    if (text.length > 0 && (text.data[0] <= ' ' || text.data[text.length - 1] <= ' ')) {
        text = weir_span_trim(text);
    }
    bool negative = take_minus(&text);
    weir_span digits = text;
    uint64_t coefficient = 0;
    size_t whole = take_digits(&text, &coefficient).length;
    size_t places = take(&text, '.') ? take_digits(&text, &coefficient).length : 0;
    int64_t exponent = 0;
    if (whole + places == 0 || (text.length > 0 && !read_exponent(text, &exponent))) {
        return false;
    }
    exponent -= (int64_t)places;
    digits.length -= text.length;
    *number = whole + places <= WORD_DIGITS && exponent_fits(exponent)
                  ? pack(negative, coefficient, (int)exponent)
                  : read_long(negative, digits, exponent);
    return true;
}

/* Writes the digits so that they end at `end`, and returns their start. */
static char *write_digits(wide coefficient, char *end) {
    for (; coefficient > UINT64_MAX; coefficient /= 10) {
        *--end = (char)('0' + (int)(coefficient % 10));
    }
    uint64_t rest = (uint64_t)coefficient;
    do {
        *--end = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    return end;
}

static char *write_zeros(char *end, int count) {
    memset(end, '0', (size_t)count);
    return end + count;
}

weir_span decimal_format(decimal number, char text[DECIMAL_TEXT_SIZE]) {
    char room[DECIMAL_DIGITS + 1];
    const char *digits = write_digits(coefficient_of(number), room + sizeof room);
    int count = (int)(room + sizeof room - digits);
    int exponent = decimal_is_zero(number) && exponent_of(number) > 0 ? 0 : exponent_of(number);
    int whole = count + exponent;

    char *end = text;
    if (decimal_is_negative(number)) {
        *end++ = '-';
    }
    if (exponent > DECIMAL_DIGITS || whole < -DECIMAL_DIGITS) {
        end += snprintf(end, DECIMAL_TEXT_SIZE - 1, "%c%s%.*se%d", digits[0], count > 1 ? "." : "",
                        count - 1, digits + 1, whole - 1);
    } else if (exponent >= 0) {
        end = write_zeros(mempcpy(end, digits, (size_t)count), exponent);
    } else if (whole > 0) {
        end = mempcpy(end, digits, (size_t)whole);
        *end++ = '.';
        end = mempcpy(end, digits + whole, (size_t)-exponent);
    } else {
        end = write_zeros(mempcpy(end, "0.", 2), -whole);
        end = mempcpy(end, digits, (size_t)count);
    }
    *end = '\0';
    return (weir_span){text, (size_t)(end - text)};
}

/* ---- Lua's numbers ---- */

decimal decimal_from_integer(int64_t integer) {
    return pack_small(integer, 0);
}

/* A float written in a script is the nearest to a short numeral, which is quicker to search for
 * than to print. The division is exactly rounded, so a numeral that it confirms is the one. */
static bool find_short_numeral(double real, decimal *number) {
    double scale = 1;
    for (int places = 0; places < FLOAT_DIGITS && fabs(real) * scale < 1e15; places++) {
        double coefficient = rint(real * scale);
        if (coefficient / scale == real) {
            *number = pack_small((int64_t)coefficient, -places);
            return true;
        }
        scale *= 10;
    }
    return false;
}

decimal decimal_from_float(double real) {
    if (!isfinite(real)) {
        return (decimal){.high =
                             (isnan(real) ? NAN_BITS : INFINITY_BITS) | (real < 0 ? SIGN_BIT : 0)};
    }
    decimal number = {0};
    if (!find_short_numeral(real, &number)) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", FLOAT_DIGITS, real);
        decimal_parse(weir_span_of(text), &number);
    }
    return number;
}

bool decimal_to_integer(decimal number, int64_t *integer) {
    _IDEC_flags flags = 0;
    *integer = bid128_to_int64_xint(to_library(number), &flags);
    return flags == 0;
}

/* Through text, because the library's converter brings megabytes of tables with it. */
double decimal_to_float(decimal number) {
    if (!decimal_is_finite(number)) {
        return decimal_is_negative(number) ? -HUGE_VAL : HUGE_VAL;
    }
    char text[DECIMAL_TEXT_SIZE];
    return strtod(decimal_format(number, text).data, NULL);
}

/* ---- Arithmetic ---- */

bool decimal_is_finite(decimal number) {
    return (number.high & SPECIAL_BITS) != SPECIAL_BITS;
}

bool decimal_is_zero(decimal number) {
    return decimal_is_finite(number) && coefficient_of(number) == 0;
}

bool decimal_is_negative(decimal number) {
    return (number.high & SIGN_BIT) != 0 && !decimal_is_zero(number);
}

decimal_order decimal_compare(decimal a, decimal b) {
    small_decimal x;
    small_decimal y;
    if (align(a, b, &x, &y)) {
        return (decimal_order)((x.coefficient > y.coefficient) - (x.coefficient < y.coefficient));
    }
    _IDEC_flags flags = 0;
    if (bid128_quiet_less(to_library(a), to_library(b), &flags)) {
        return DECIMAL_LESS;
    }
    if (bid128_quiet_greater(to_library(a), to_library(b), &flags)) {
        return DECIMAL_GREATER;
    }
    return bid128_quiet_equal(to_library(a), to_library(b), &flags) ? DECIMAL_EQUAL
                                                                    : DECIMAL_UNORDERED;
}

decimal decimal_negate(decimal number) {
    number.high ^= SIGN_BIT;
    return number;
}

decimal decimal_add(decimal a, decimal b) {
    small_decimal x;
    small_decimal y;
    int64_t sum;
    if (align(a, b, &x, &y) && !__builtin_add_overflow(x.coefficient, y.coefficient, &sum)) {
        return pack_small(sum, x.exponent);
    }
    _IDEC_flags flags = 0;
    return from_library(bid128_add(to_library(a), to_library(b), BID_ROUNDING_TO_NEAREST, &flags));
}

decimal decimal_subtract(decimal a, decimal b) {
    return decimal_add(a, decimal_negate(b));
}

decimal decimal_multiply(decimal a, decimal b) {
    small_decimal x;
    small_decimal y;
    int64_t product;
    if (unpack_small(a, &x) && unpack_small(b, &y) && exponent_fits(x.exponent + y.exponent) &&
        !__builtin_mul_overflow(x.coefficient, y.coefficient, &product)) {
        return pack_small(product, x.exponent + y.exponent);
    }
    _IDEC_flags flags = 0;
    return from_library(bid128_mul(to_library(a), to_library(b), BID_ROUNDING_TO_NEAREST, &flags));
}

decimal decimal_divide(decimal a, decimal b) {
    _IDEC_flags flags = 0;
    return from_library(bid128_div(to_library(a), to_library(b), BID_ROUNDING_TO_NEAREST, &flags));
}

decimal decimal_remainder(decimal a, decimal b) {
    _IDEC_flags flags = 0;
    return from_library(bid128_fmod(to_library(a), to_library(b), &flags));
}

decimal decimal_modulo(decimal a, decimal b) {
    decimal rest = decimal_remainder(a, b);
    bool differs = !decimal_is_zero(rest) && decimal_is_negative(rest) != decimal_is_negative(b);
    return differs ? decimal_add(rest, b) : rest;
}

/* Dividing downwards keeps a quotient just short of a whole number from being rounded up to it. */
decimal decimal_floor_divide(decimal a, decimal b) {
    _IDEC_flags flags = 0;
    BID_UINT128 quotient = bid128_div(to_library(a), to_library(b), BID_ROUNDING_DOWN, &flags);
    return flags & BID_OVERFLOW_EXCEPTION ? decimal_divide(a, b)
                                          : decimal_round(from_library(quotient), 0, DECIMAL_FLOOR);
}

decimal decimal_round(decimal number, int places, decimal_rounding rounding) {
    static const _IDEC_round modes[] = {
        [DECIMAL_HALF_AWAY] = BID_ROUNDING_TIES_AWAY,
        [DECIMAL_FLOOR] = BID_ROUNDING_DOWN,
        [DECIMAL_CEILING] = BID_ROUNDING_UP,
        [DECIMAL_TOWARD_ZERO] = BID_ROUNDING_TO_ZERO,
    };
    _IDEC_flags flags = 0;
    decimal rounded = from_library(bid128_quantize(
        to_library(number), to_library(pack(false, 1, -places)), modes[rounding], &flags));
    return decimal_is_finite(rounded) ? rounded : number;
}
