/* A whole message as a record on a state queue. The record has the message's own body, so that is
 * not written again, and all the rest in one property. */
#ifndef WEIR_ENGINE_KEPT_H
#define WEIR_ENGINE_KEPT_H

#include <weir/state.h>

/* Gives the record its properties and body. Release it whatever the result. */
bool kept_pack(const weir_context *context, weir_message *message, weir_span label,
               weir_envelope *record, weir_error *error);

bool is_kept_message(const weir_envelope *record);

/* `age` is how long the record has been on its queue. */
bool kept_unpack(const weir_envelope *record, int64_t age, weir_kept *kept, weir_error *error);

/* The message as a dead letter, with properties that say how it goes in to its node again. */
bool kept_to_letter(const weir_kept *kept, weir_envelope *letter, weir_error *error);

/* The reverse, for any message that is put on a state queue from outside. */
bool kept_from_letter(const weir_envelope *letter, weir_kept *kept, weir_error *error);

#endif
