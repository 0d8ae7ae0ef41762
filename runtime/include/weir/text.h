/* Bytes, numbers and quantities as text. */
#ifndef WEIR_TEXT_H
#define WEIR_TEXT_H

#include <stdint.h>
#include <weir/buffer.h>

/* The length of the longest prefix that is valid UTF-8. */
WEIR_API size_t weir_utf8_valid_length(weir_span bytes);

static inline bool weir_is_utf8(weir_span bytes) {
    return weir_utf8_valid_length(bytes) == bytes.length;
}

/* Whether it is visible ASCII characters, and at least one, as a bearer token must be. */
WEIR_API bool weir_is_ascii_word(weir_span text);

/* Appends text that is safe on one line of a log or terminal: control characters and bytes that
 * are not UTF-8 become \n, \t or \xNN. */
WEIR_API void weir_append_printable(weir_buffer *buffer, weir_span bytes);

/* Hexadecimal is written in lower case. The decoders return false on anything malformed. */
WEIR_API void weir_hex_encode(weir_buffer *buffer, weir_span bytes);
WEIR_API bool weir_hex_decode(weir_buffer *buffer, weir_span text);
WEIR_API void weir_base64_encode(weir_buffer *buffer, weir_span bytes);
WEIR_API bool weir_base64_decode(weir_buffer *buffer, weir_span text);

/* As JSON spells a number, so NaN and Infinity are not. */
WEIR_API bool weir_is_numeral(weir_span text);

WEIR_API bool weir_parse_integer(weir_span text, int64_t *value, weir_error *error);

/* true, false, yes or no, in any letter case. */
WEIR_API bool weir_parse_boolean(weir_span text, bool *value, weir_error *error);

/* A number and ms, s, m, h or d; or "unlimited", which gives WEIR_FOREVER. */
WEIR_API bool weir_parse_duration(weir_span text, int64_t *milliseconds, weir_error *error);

/* A number and B, KiB, MiB, GiB, KB, MB or GB. */
WEIR_API bool weir_parse_size(weir_span text, int64_t *bytes, weir_error *error);

/* Whether it is localhost or a numeric loopback address. Other names are not looked up, as whoever
 * owns a name can change where it leads. An authority is a host as in a URL, perhaps with a port.
 */
WEIR_API bool weir_host_is_loopback(weir_span host);
WEIR_API bool weir_authority_is_loopback(weir_span authority);

/* Finds the valid name nearest to a wrong one. Set `wanted`, offer every candidate to
 * weir_suggest(), and end the error's text with `hint`: "; did you mean 'x'?", or nothing. */
typedef struct weir_suggestion {
    weir_span wanted;
    size_t distance;
    char hint[128];
} weir_suggestion;

WEIR_API void weir_suggest(weir_suggestion *suggestion, const char *candidate);

#endif
