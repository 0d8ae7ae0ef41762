/* Text from one character set to another, as a queue manager converts it. */
#ifndef WEIR_FORMATS_TRANSCODE_H
#define WEIR_FORMATS_TRANSCODE_H

#include <weir/charset.h>

/* Appends the text. A byte order mark at its start is obeyed and dropped, NL becomes a line feed on
 * leaving EBCDIC, and a character that the target lacks becomes SUB. Fails with 2111, 2112, 2115,
 * 2116 or 2150, or for want of memory. */
bool weir_transcode(weir_charset from, weir_charset to, weir_span text, bool is_cut,
                    weir_buffer *output, weir_error *error);

/* Whether the Encoding gives integers one of the two byte orders. */
bool weir_encoding_is_known(int32_t encoding);

#endif
