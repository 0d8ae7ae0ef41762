/* How the nodes with state tell a flow about a message: in Local.<node type>.<name>. */
#ifndef WEIR_NODES_STATE_LOCAL_H
#define WEIR_NODES_STATE_LOCAL_H

#include "set_child.h"

static inline bool set_local(weir_message *message, const char *folder, const char *name,
                             weir_value value, weir_error *error) {
    weir_field field = weir_message_local(message);
    return weir_field_ensure(field, weir_span_of(folder), &field, error) &&
           set_child(field, weir_span_of(name), value, error);
}

#endif
