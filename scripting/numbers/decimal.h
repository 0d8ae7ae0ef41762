/* Decimals of 34 digits that keep their trailing zeros: IEEE 754's decimal128. */
#ifndef WEIR_SCRIPTING_DECIMAL_H
#define WEIR_SCRIPTING_DECIMAL_H

#include <stdint.h>
#include <weir/span.h>

/* The binary integer encoding, without the library's need for 16-byte alignment. */
typedef struct decimal {
    uint64_t low;
    uint64_t high;
} decimal;

enum {
    DECIMAL_DIGITS = 34,
    DECIMAL_TEXT_SIZE = 112,
};

typedef enum decimal_order {
    DECIMAL_LESS = -1,
    DECIMAL_EQUAL,
    DECIMAL_GREATER,
    DECIMAL_UNORDERED,
} decimal_order;

typedef enum decimal_rounding {
    DECIMAL_HALF_AWAY,
    DECIMAL_FLOOR,
    DECIMAL_CEILING,
    DECIMAL_TOWARD_ZERO,
} decimal_rounding;

/* A numeral is a sign, digits with a point, and an exponent, such as -12, .5 or 1.50e3, with any
 * white space around it. Digits after the 34th are rounded off. */
bool decimal_parse(weir_span text, decimal *number);

static inline bool decimal_is_numeral(weir_span text) {
    decimal ignored;
    return decimal_parse(text, &ignored);
}

decimal decimal_from_integer(int64_t integer);

/* At 15 digits, without trailing zeros. */
decimal decimal_from_float(double real);

/* Fails unless the number is whole and fits. */
bool decimal_to_integer(decimal number, int64_t *integer);
double decimal_to_float(decimal number);

/* Writes a finite number, with an exponent only where it would need more than 34 zeros. */
weir_span decimal_format(decimal number, char text[DECIMAL_TEXT_SIZE]);

bool decimal_is_finite(decimal number);
bool decimal_is_zero(decimal number);
bool decimal_is_negative(decimal number);
decimal_order decimal_compare(decimal a, decimal b);

/* What cannot be calculated gives a result that is not finite. */
decimal decimal_negate(decimal number);
decimal decimal_add(decimal a, decimal b);
decimal decimal_subtract(decimal a, decimal b);
decimal decimal_multiply(decimal a, decimal b);
decimal decimal_divide(decimal a, decimal b);
decimal decimal_floor_divide(decimal a, decimal b);
decimal decimal_modulo(decimal a, decimal b);    /* has the sign of b */
decimal decimal_remainder(decimal a, decimal b); /* has the sign of a */

/* To exactly that many places, where 34 digits have room for them. */
decimal decimal_round(decimal number, int places, decimal_rounding rounding);

#endif
