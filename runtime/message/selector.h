/* What a name such as "Qty", "p:Qty" or "@id" asks for among the children of a field. */
#ifndef WEIR_MESSAGE_SELECTOR_H
#define WEIR_MESSAGE_SELECTOR_H

#include "message/domain.h"

/* A name as a flow wrote it, with the prefixes that the flow declares. */
typedef struct written_name {
    weir_span text;
    const weir_namespace *namespaces;
} written_name;

typedef struct name_selector {
    weir_span local;
    bool is_attribute;
    bool is_qualified; /* it matches only in the namespace of `binding` */
    name_binding binding;
} name_selector;

/* The prefix "xml", which is declared everywhere. */
extern const name_binding weir_xml_binding;

/* An undeclared prefix is an error, except in a free tree, where it is part of the name. */
bool weir_selector_parse(const weir_domain *domain, written_name name, name_selector *selector,
                         weir_error *error);

static inline bool selector_matches(const name_selector *selector, const tree_node *node) {
    size_t mark = selector->is_attribute;
    if (node->name_length != selector->local.length + mark ||
        node->kind != (mark ? NODE_ATTRIBUTE : NODE_ELEMENT)) {
        return false;
    }
    return weir_span_equal(weir_span_after(node_name(node), mark), selector->local) &&
           (!selector->is_qualified || weir_span_equal(node_uri(node), selector->binding.uri));
}

#endif
