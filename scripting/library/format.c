/* string.format. Lua does the work, except for %f of a decimal or a numeral: that is written here,
 * exactly, and handed to Lua as text for a %s. */
#include "library/libraries.h"

#include <ctype.h>

enum {
    DEFAULT_PLACES = 6,
    MOST_SPECIFIER_DIGITS = 2,
};

typedef struct specifier {
    weir_span whole; /* from the % to the conversion */
    weir_span flags;
    int width;
    int places;
    char conversion;
} specifier;

static int read_count(const char **at) {
    int count = 0;
    for (int i = 0; i < MOST_SPECIFIER_DIGITS && isdigit((unsigned char)**at); i++) {
        count = count * 10 + *(*at)++ - '0';
    }
    return count;
}

/* The format is terminated. A malformed specifier is left for Lua to refuse. */
static specifier read_specifier(const char *percent) {
    specifier found = {.flags = {percent + 1, strspn(percent + 1, "-+ #0")},
                       .places = DEFAULT_PLACES};
    const char *at = found.flags.data + found.flags.length;
    found.width = read_count(&at);
    if (*at == '.') {
        at++;
        found.places = read_count(&at);
    }
    found.conversion = *at;
    found.whole = (weir_span){percent, (size_t)(at - percent) + (*at != '\0')};
    return found;
}

static bool has_flag(const specifier *wanted, char flag) {
    return memchr(wanted->flags.data, flag, wanted->flags.length) != NULL;
}

static void append_repeated(weir_buffer *text, char byte, int count) {
    for (; count > 0; count--) {
        weir_buffer_append_byte(text, byte);
    }
}

static const char *sign_for(const specifier *wanted, bool is_negative) {
    if (is_negative) {
        return "-";
    }
    if (has_flag(wanted, '+')) {
        return "+";
    }
    return has_flag(wanted, ' ') ? " " : "";
}

static void append_fixed(weir_buffer *text, const specifier *wanted, decimal number) {
    number = decimal_round(number, wanted->places, DECIMAL_HALF_AWAY);
    bool is_negative = decimal_is_negative(number);
    char room[DECIMAL_TEXT_SIZE];
    weir_span digits = weir_span_after(decimal_format(number, room), is_negative);
    const char *sign = sign_for(wanted, is_negative);

    /* Places beyond a decimal's 34 digits are zeros. What needs an exponent keeps it. */
    const char *point = strchr(digits.data, '.');
    bool is_plain = !strchr(digits.data, 'e');
    bool adds_point = is_plain && !point && (wanted->places > 0 || has_flag(wanted, '#'));
    int zeros = is_plain ? wanted->places - (point ? (int)strlen(point + 1) : 0) : 0;
    int padding = wanted->width - (int)(strlen(sign) + digits.length) - adds_point - zeros;
    bool pads_right = has_flag(wanted, '-');
    bool pads_with_zeros = !pads_right && has_flag(wanted, '0');

    append_repeated(text, ' ', pads_right || pads_with_zeros ? 0 : padding);
    weir_buffer_append_text(text, sign);
    append_repeated(text, '0', pads_with_zeros ? padding : 0);
    weir_buffer_append_span(text, digits);
    append_repeated(text, '.', adds_point);
    append_repeated(text, '0', zeros);
    append_repeated(text, ' ', pads_right ? padding : 0);
}

/* Readies an argument for Lua, and returns whether it now needs a %s. */
static bool adapt_argument(lua_State *L, const specifier *wanted, int argument) {
    int type = lua_type(L, argument);
    if (wanted->conversion == 'f' && (type == LUA_TSTRING || type == LUA_TUSERDATA)) {
        decimal number = number_check(L, argument);
        append_fixed(script_scratch(L), wanted, number);
        script_push_scratch(L);
        lua_replace(L, argument);
        return true;
    }
    if (wanted->conversion != 's' && type == LUA_TUSERDATA) {
        number_decimal_to_native(L, argument);
    }
    return false;
}

/* The format is copied only if a specifier in it changes. */
int library_format(lua_State *L) {
    weir_span rest = script_check_text(L, 1);
    const char *uncopied = rest.data;
    int count = lua_gettop(L);
    luaL_Buffer format;
    luaL_buffinit(L, &format);
    const char *percent;
    for (int argument = 2; argument <= count && (percent = memchr(rest.data, '%', rest.length));) {
        specifier wanted = read_specifier(percent);
        rest = weir_span_after(rest, (size_t)(percent - rest.data) + wanted.whole.length);
        if (wanted.conversion != '%' && adapt_argument(L, &wanted, argument++)) {
            luaL_addlstring(&format, uncopied, (size_t)(percent - uncopied));
            luaL_addstring(&format, "%s");
            uncopied = rest.data;
        }
    }
    if (luaL_bufflen(&format) > 0) {
        luaL_addlstring(&format, uncopied, (size_t)(rest.data - uncopied) + rest.length);
        luaL_pushresult(&format);
        lua_replace(L, 1);
    }
    lua_settop(L, count);
    return library_call_original(L);
}
