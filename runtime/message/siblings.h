/* Finding children and attributes by name, in a time that does not grow with the parent's width.
 * Each search gives 0 for none. */
#ifndef WEIR_MESSAGE_SIBLINGS_H
#define WEIR_MESSAGE_SIBLINGS_H

#include "message/selector.h"
#include "message/version.h"

/* The match at a position from 1. */
node_id weir_siblings_at(weir_message *message, const tree_node *parent,
                         const name_selector *selector, size_t position);

/* The last match among the elements. */
node_id weir_siblings_last(weir_message *message, const tree_node *parent,
                           const name_selector *selector);

size_t weir_siblings_count(weir_message *message, const tree_node *parent,
                           const name_selector *selector);

/* The first match from a node on, which may be 0 or have been removed. */
node_id weir_siblings_from(const weir_message *message, node_id id, const name_selector *selector);

/* To be called after an element or attribute is linked in, and before one is unlinked. */
void weir_siblings_added(weir_message *message, tree_node *parent, node_id id);
void weir_siblings_removing(weir_message *message, tree_node *parent, node_id id);

#endif
