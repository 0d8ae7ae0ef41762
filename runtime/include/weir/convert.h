/* Converting a message's body to another character set, as MQGMO_CONVERT does. */
#ifndef WEIR_CONVERT_H
#define WEIR_CONVERT_H

#include <weir/envelope.h>

/* Converts a body of Format MQSTR, with any MQRFH2 headers before it, and labels it to match. A
 * character that the target lacks becomes its substitute. A CCSID or Encoding of 0 in the target
 * is the queue manager's. If the body `is_cut` short, half a character at its end is dropped.
 *
 * If it fails the envelope is unchanged, and the error has the reason that IBM gives as a warning:
 * 2110, 2111, 2112, 2115, 2116, 2119 or 2150. */
WEIR_API bool weir_envelope_convert(weir_envelope *envelope, weir_charset target, bool is_cut,
                                    weir_error *error);

#endif
