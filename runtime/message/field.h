/* What the files behind the public field functions share. Root and the MQMD are not nodes: their
 * fields have ids beyond those of nodes. */
#ifndef WEIR_MESSAGE_FIELD_H
#define WEIR_MESSAGE_FIELD_H

#include "message/selector.h"
#include "message/tree.h"

#define FIELD_ROOT (UINT64_C(1) << 32)
#define FIELD_MQMD (FIELD_ROOT + 1)
#define FIELD_IN_MQMD (FIELD_ROOT + 2) /* plus the position in weir_descriptor_fields */

static inline bool field_is_node(weir_field field) {
    return field.message && field.id < FIELD_ROOT;
}

static inline const tree_node *field_node(weir_field field) {
    return tree_view(field.message, (node_id)field.id);
}

/* Another field of the same version; missing for 0. */
static inline weir_field field_beside(weir_field field, uint64_t id) {
    return (weir_field){id ? field.message : NULL, id};
}

/* A name with the prefixes of the field's version. */
static inline written_name field_written(weir_field field, weir_span name) {
    return (written_name){name, field.message ? version_namespaces(field.message) : NULL};
}

/* Whether the name is WEIR_ITEMS. */
static inline bool names_items(weir_span name) {
    return name.data == NULL;
}

/* The public functions of like names, for names with prefixes of their own. Position 0 is the
 * first of that name, even if it is an array. */
bool weir_field_find_written(weir_field parent, written_name name, size_t position,
                             weir_field *child, weir_error *error);
bool weir_field_ensure_written(weir_field parent, written_name name, size_t position,
                               weir_field *child, weir_error *error);
bool weir_field_append_written(weir_field parent, written_name name, weir_field *child,
                               weir_error *error);

/* A new child after its last namesake, whether or not that is an array. */
bool weir_field_add(weir_field parent, written_name name, weir_field *child, weir_error *error);

/* A new child of a node, after all of the others. */
bool weir_field_add_last(weir_field parent, weir_span name, weir_field *child, weir_error *error);

/* Puts the field's path before the error's text, and returns false. */
bool weir_field_blame(weir_field field, weir_error *error);

#define weir_fail_at(field, error, code, ...) \
    (weir_error_set((error), (code), __VA_ARGS__), weir_field_blame((field), (error)), false)

/* Fails if the field is missing. */
bool weir_field_check_present(weir_field field, weir_error *error);

/* Whether the parent may have the node as a new child, by its domain's rules and the limits. */
bool weir_field_admit_child(weir_field parent, const tree_node *child, weir_error *error);

/* The source's value for a target that takes nothing else; a structure is an error. */
bool weir_field_sole_value(weir_field target, weir_field source, weir_value *value,
                           weir_error *error);

#endif
