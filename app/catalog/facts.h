/* What every form of the catalog says of a type beyond the letter of its descriptor. */
#ifndef WEIR_APP_CATALOG_FACTS_H
#define WEIR_APP_CATALOG_FACTS_H

#include <weir/node.h>

/* Runs over one of a descriptor's lists, which may be NULL. */
#define EACH_NAMED(each, list) \
    for (__typeof__ (&*(list))(each) = (list); (each) && (each)->name; (each)++)

/* A plugin may leave out any help. */
static inline const char *help_text(const char *help) {
    return help ? help : "";
}

/* The input or output at a position from 0, counting those that Weir adds. NULL past the last. */
const weir_terminal *type_input_at(const weir_node_type *type, size_t index);
const weir_terminal *type_output_at(const weir_node_type *type, size_t index);

const char *property_kind(const weir_property *property);

/* One of the words that the property can be, by position from 0. NULL past the last. */
const char *property_choice_at(const weir_property *property, size_t index);

static inline bool property_has_range(const weir_property *property) {
    return property->type == WEIR_PROPERTY_INTEGER || property->type == WEIR_PROPERTY_SIZE;
}

/* Such as "integer, 1 to 256; default 1". Literal values stand between two `quote`. */
void property_summarize(const weir_property *property, const char *quote, weir_buffer *summary);

#endif
