/* The namespace declarations in force at one point of a document, kept in a buffer. */
#ifndef WEIR_MESSAGE_XML_SCOPE_H
#define WEIR_MESSAGE_XML_SCOPE_H

#include "message/selector.h"

typedef struct scope_entry {
    const name_binding *binding;
    size_t depth;         /* of the element that declares it */
    const void *interned; /* the prefix as libxml2 hands it over each time, if it read this one */
} scope_entry;

static inline const scope_entry *scope_entries(const weir_buffer *scope) {
    return (const scope_entry *)(const void *)scope->data;
}

/* The scope must not be empty. */
static inline const scope_entry *scope_end(const weir_buffer *scope) {
    return (const scope_entry *)(const void *)(scope->data + scope->length);
}

static inline size_t scope_count(const weir_buffer *scope) {
    return scope->length / sizeof(scope_entry);
}

static inline void scope_declare(weir_buffer *scope, const name_binding *binding, size_t depth) {
    weir_buffer_append(scope, &(scope_entry){binding, depth, NULL}, sizeof(scope_entry));
}

/* Ends the declarations of the element at that depth. */
static inline void scope_leave(weir_buffer *scope, size_t depth) {
    while (scope->length > 0 && scope_end(scope)[-1].depth >= depth) {
        scope->length -= sizeof(scope_entry);
    }
}

/* The innermost declaration of a prefix. Its binding is NULL if there is none. */
static inline scope_entry scope_find(const weir_buffer *scope, weir_span prefix) {
    for (size_t i = scope_count(scope); i > 0; i--) {
        if (weir_span_equal(scope_entries(scope)[i - 1].binding->prefix, prefix)) {
            return scope_entries(scope)[i - 1];
        }
    }
    bool is_xml = weir_span_equal(prefix, weir_xml_binding.prefix);
    return (scope_entry){.binding = is_xml ? &weir_xml_binding : NULL};
}

void weir_xml_write_declaration(weir_buffer *output, const name_binding *binding);

/* For an element that becomes a document, given its ancestors' declarations from the nearest on:
 * adds one to the scope and to the text, unless the scope has its prefix already. */
void weir_xml_inherit(weir_buffer *scope, const name_binding *binding, weir_buffer *declarations);

/* Puts that text after the name in the tag at `start`. */
void weir_xml_insert_declarations(weir_buffer *bytes, size_t start,
                                  const weir_buffer *declarations);

#endif
