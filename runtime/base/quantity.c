/* Numbers, booleans, durations, sizes and words as people write them in settings. */
#include <ctype.h>
#include <weir/clock.h>
#include <weir/text.h>

typedef struct unit {
    const char *name;
    int64_t factor;
} unit;

/* Far enough below INT64_MAX that adding a quantity to a clock reading cannot overflow. */
static const int64_t largest_quantity = INT64_C(1) << 52;

/* Takes the digits off the front, adding them to `*value`. Returns how many, or -1 on overflow. */
static int take_digits(weir_span *text, int sign, int64_t *value) {
    int count = 0;
    for (; text->length > 0 && text->data[0] >= '0' && text->data[0] <= '9'; count++) {
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, sign * (text->data[0] - '0'), value)) {
            return -1;
        }
        *text = weir_span_after(*text, 1);
    }
    return count;
}

static bool skip_digits(weir_span *text) {
    size_t count = 0;
    while (count < text->length && isdigit((unsigned char)text->data[count])) {
        count++;
    }
    *text = weir_span_after(*text, count);
    return count > 0;
}

bool weir_is_numeral(weir_span text) {
    weir_span_skip(&text, "-");
    if ((!weir_span_skip(&text, "0") && !skip_digits(&text)) ||
        (weir_span_skip(&text, ".") && !skip_digits(&text))) {
        return false;
    }
    if (!weir_span_skip(&text, "e") && !weir_span_skip(&text, "E")) {
        return text.length == 0;
    }
    if (!weir_span_skip(&text, "+")) {
        weir_span_skip(&text, "-");
    }
    return skip_digits(&text) && text.length == 0;
}

bool weir_parse_integer(weir_span text, int64_t *value, weir_error *error) {
    weir_span rest = weir_span_trim(text);
    int sign = weir_span_skip(&rest, "-") ? -1 : 1;
    *value = 0;
    int digits = take_digits(&rest, sign, value);
    if (digits < 0) {
        return weir_fail(error, WEIR_ERROR_INVALID, "'%.*s%s' is too large",
                         WEIR_EXCERPT_ARGS(text));
    }
    if (digits == 0 || rest.length > 0) {
        return weir_fail(error, WEIR_ERROR_INVALID, "'%.*s%s' is not a whole number",
                         WEIR_EXCERPT_ARGS(text));
    }
    return true;
}

bool weir_parse_boolean(weir_span text, bool *value, weir_error *error) {
    weir_span word = weir_span_trim(text);
    *value = weir_span_is_ignoring_case(word, "true") || weir_span_is_ignoring_case(word, "yes");
    if (*value || weir_span_is_ignoring_case(word, "false") ||
        weir_span_is_ignoring_case(word, "no")) {
        return true;
    }
    return weir_fail(error, WEIR_ERROR_INVALID, "'%.*s%s' is neither true nor false",
                     WEIR_EXCERPT_ARGS(text));
}

/* A number, which may have a fraction, and one of the units. Zero needs no unit. */
static bool parse_quantity(weir_span text, const unit *units, int64_t *value) {
    weir_span rest = weir_span_trim(text);
    int64_t number = 0;
    int whole_digits = take_digits(&rest, 1, &number);
    int fraction_digits = weir_span_skip(&rest, ".") ? take_digits(&rest, 1, &number) : 0;
    if (whole_digits <= 0 || fraction_digits < 0) {
        return false;
    }
    rest = weir_span_trim(rest);
    while (units->name && !weir_span_is_ignoring_case(rest, units->name)) {
        units++;
    }
    if (!units->name && (number != 0 || rest.length > 0)) {
        return false;
    }
    if (__builtin_mul_overflow(number, units->factor, value)) {
        return false;
    }
    for (; fraction_digits > 0; fraction_digits--) {
        *value /= 10;
    }
    return *value <= largest_quantity;
}

bool weir_parse_duration(weir_span text, int64_t *milliseconds, weir_error *error) {
    static const unit units[] = {
        {"ms", 1}, {"s", 1000}, {"m", 60000}, {"min", 60000}, {"h", 3600000}, {"d", 86400000}, {0},
    };
    if (weir_span_is_ignoring_case(weir_span_trim(text), "unlimited")) {
        *milliseconds = WEIR_FOREVER;
        return true;
    }
    return parse_quantity(text, units, milliseconds) ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     "'%.*s%s' is not a duration with a unit, such as 250ms, 10s, 5m, 2h or 1d",
                     WEIR_EXCERPT_ARGS(text));
}

bool weir_parse_size(weir_span text, int64_t *bytes, weir_error *error) {
    static const unit units[] = {
        {"B", 1},     {"KiB", 1 << 10}, {"MiB", 1 << 20},   {"GiB", 1 << 30},
        {"KB", 1000}, {"MB", 1000000},  {"GB", 1000000000}, {0},
    };
    return parse_quantity(text, units, bytes) ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     "'%.*s%s' is not a size with a unit, such as 512B, 64KiB or 4MiB",
                     WEIR_EXCERPT_ARGS(text));
}

bool weir_is_ascii_word(weir_span text) {
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] < '!' || text.data[i] > '~') {
            return false;
        }
    }
    return text.length > 0;
}
