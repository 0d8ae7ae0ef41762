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

/* The half of selector_parse() for a name with a colon. */
bool weir_selector_qualify(const weir_domain *domain, written_name name, name_selector *selector,
                           weir_error *error);

/* An undeclared prefix is an error, except in a free tree, where it is part of the name. */
static inline bool selector_parse(const weir_domain *domain, const written_name *name,
                                  name_selector *selector, weir_error *error) {
    weir_span text = name->text.length > 0 ? name->text : WEIR_SPAN("");
    bool has_markup = domain->has_markup && text.length > 0;
    bool is_attribute = has_markup && text.data[0] == '@';
    *selector =
        (name_selector){.local = weir_span_after(text, is_attribute), .is_attribute = is_attribute};
    return !has_markup || !memchr(text.data, ':', text.length) ||
           weir_selector_qualify(domain, *name, selector, error);
}

static inline bool selector_matches(const name_selector *selector, const tree_node *node) {
    size_t mark = selector->is_attribute;
    if (node->name_length != selector->local.length + mark ||
        node->kind != (mark ? NODE_ATTRIBUTE : NODE_ELEMENT)) {
        return false;
    }
    /* Names of one length most often differ at their ends, which saves a call. */
    size_t length = selector->local.length;
    if (length > 0 && node->name[mark + length - 1] != selector->local.data[length - 1]) {
        return false;
    }
    return weir_span_equal(weir_span_after(node_name(node), mark), selector->local) &&
           (!selector->is_qualified || weir_span_equal(node_uri(node), selector->binding.uri));
}

#endif
