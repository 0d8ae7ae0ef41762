#ifndef WEIR_APP_JSON_READ_ENVELOPE_H
#define WEIR_APP_JSON_READ_ENVELOPE_H

#include <weir/envelope.h>

/* Reads what `weir get --json` prints for one message, with any part left out, over what the
 * envelope already has. `*has_format` is set if MQMD.Format was among it. */
bool json_read_envelope(weir_span text, weir_envelope *envelope, bool *has_format,
                        weir_error *error);

#endif
