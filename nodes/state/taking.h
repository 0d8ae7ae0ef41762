/* Taking all of a key's messages, before doing anything with them that could fail. */
#ifndef WEIR_NODES_STATE_TAKING_H
#define WEIR_NODES_STATE_TAKING_H

#include <weir/state.h>

typedef struct kept_list {
    weir_kept *items;
    size_t count;
} kept_list;

/* Also forgets the key. Release the list whatever the result. */
bool take_all(weir_state *state, kept_list *taken, weir_error *error);
void kept_list_release(kept_list *taken);

/* As weir_message_parse(), for a message's body. `*document` is missing if it has none. */
bool parse_kept(weir_message *message, const weir_kept *kept, weir_field *document,
                weir_error *error);

/* Fails if the message's body does not parse, so that it fails alone, and not with its fellows. */
bool check_body(weir_message *message, weir_error *error);

#endif
