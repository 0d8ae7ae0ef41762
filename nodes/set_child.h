#ifndef WEIR_NODES_SET_CHILD_H
#define WEIR_NODES_SET_CHILD_H

#include <weir/message.h>

/* Creates the child if it is missing. */
static inline bool set_child(weir_field parent, weir_span name, weir_value value,
                             weir_error *error) {
    weir_field child;
    return weir_field_ensure(parent, name, &child, error) && weir_field_set(child, value, error);
}

#endif
