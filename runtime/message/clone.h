/* The deep copy of one node's content onto another. */
#ifndef WEIR_MESSAGE_CLONE_H
#define WEIR_MESSAGE_CLONE_H

#include "message/field.h"

/* Each builds the copy aside, by the rules of the target's domain, and only then replaces the
 * target's value, attributes and children. Both fields are elements or tops. */
bool weir_clone_content(weir_field target, weir_field source, weir_error *error);
bool weir_clone_descriptor(weir_field target, const weir_descriptor *descriptor, weir_error *error);

/* The same onto a CSV top, where a cell that came from CSV stays as it was spelled. */
bool weir_clone_rows(weir_field target, weir_field source, weir_error *error);

/* ---- For the `convert` of a domain, which fills in the holder ---- */

typedef struct cloner {
    tree_editor editor;
    node_id target;
    node_id holder; /* stands in for the target until the copy is whole */
    const weir_domain *domain;
    weir_message *source;
    bool borrows;       /* the source's bytes outlive the target */
    bool same_domain;   /* so its values need no check */
    bool keeps_sources; /* a whole document is copied, so its elements are spelled as before */
    bool keeps_cells;
    const name_binding *last_binding;
    const name_binding *last_binding_kept;
} cloner;

static inline tree_node *cloned_node(const cloner *copy, node_id id) {
    return pool_node(copy->editor.heap->pool, id);
}

/* Gives the holder the source's own value, attributes and namespace. */
bool weir_clone_head(cloner *copy, const tree_node *from);

bool weir_clone_value(cloner *copy, const tree_node *from, tree_node *to);

/* Each gives the new node, or 0: one without links; and a last child, with the gaps before it and
 * its attributes but no children. */
node_id weir_clone_node(cloner *copy, const tree_node *from);
node_id weir_clone_element(cloner *copy, node_id parent, const tree_node *from);

/* A last child. Its name and value must last as long as the source does. */
node_id weir_clone_add(cloner *copy, node_id parent, weir_span name, weir_value value);

/* `parent` is the new node that the gaps lie in. A top holds none but a document's own. */
bool weir_clone_gaps(cloner *copy, const tree_node *parent, node_id ring, node_id *new_ring);

/* An element's value, or the text between its children unless that is all white space. */
bool weir_clone_own_text(cloner *copy, const tree_node *element, weir_value *value);

/* Copies a name to where it lasts as long as the target. */
bool weir_clone_keep_name(cloner *copy, const weir_buffer *buffer, weir_span *name);

/* The element that a node is a copy of, which is itself unless it notes another. */
const tree_node *weir_clone_origin(const weir_message *message, const tree_node *element);

#endif
