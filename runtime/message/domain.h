/* What a format does for the tree: it reads bytes into nodes, writes nodes as bytes, and refuses
 * the edits that it could not write. Properties and the free trees follow the same interface,
 * though no body can have them. */
#ifndef WEIR_MESSAGE_DOMAIN_H
#define WEIR_MESSAGE_DOMAIN_H

#include "message/heap.h"
#include <weir/text.h>

typedef enum domain_id {
    DOMAIN_FREE,
    DOMAIN_PROPERTIES,
    DOMAIN_XML,
    DOMAIN_BLOB,
    DOMAIN_COUNT,
    FIRST_BODY_DOMAIN = DOMAIN_XML,
} domain_id;

struct weir_domain {
    domain_id id;
    const char *name;
    const char *alias;
    size_t largest; /* of what it may write, in bytes */

    bool has_markup;  /* it holds attributes, namespaces and gaps, so '@' and ':' mean something */
    bool is_text;     /* its bytes are converted when the message's character set changes */
    bool is_opaque;   /* a document is one value, and has no structure to give or take */
    weir_value blank; /* the value of a new field */

    /* Fills in a top that is new in the heap, from the top's part. */
    bool (*parse)(message_heap *heap, node_id top, weir_error *error);

    /* Prepares the top of a new, empty document. Optional. */
    bool (*start)(message_heap *heap, node_id top, weir_error *error);

    /* Appends a whole document, for a message in that character set or, given NULL, as UTF-8. */
    bool (*write)(weir_field top, const weir_charset *charset, weir_buffer *bytes,
                  weir_error *error);

    /* Whether a new element or attribute may go under the parent. Optional. */
    bool (*admit_child)(weir_field parent, const tree_node *child, weir_error *error);

    /* Whether a field may have the value, which it may respell in the workspace's `spelling`.
     * Optional. */
    bool (*admit_value)(weir_message *message, weir_value *value, weir_error *error);

    /* Frees what the domain keeps in the workspace's `domain_states`. Optional. */
    void (*free_state)(void *state);
};

extern const weir_domain weir_free_domain;
extern const weir_domain weir_properties_domain;
extern const weir_domain weir_xml_domain;
extern const weir_domain weir_blob_domain;
extern const weir_domain *const weir_domains[DOMAIN_COUNT];

static inline const weir_domain *node_domain(const tree_node *node) {
    return weir_domains[node->domain];
}

/* The body domain of exactly that name or alias, or NULL. */
const weir_domain *weir_domain_named(weir_span name);

void weir_suggest_domains(weir_suggestion *suggestion);

#endif
