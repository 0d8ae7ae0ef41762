/* What a workspace and one version of a message hold.
 *
 * A fork ends before its parent is edited again, so it borrows all that its parent has, and nothing
 * counts references. To edit a borrowed node it makes a revision: a copy in its own heap, chained
 * to the original, which only it and its own forks see. */
#ifndef WEIR_MESSAGE_VERSION_H
#define WEIR_MESSAGE_VERSION_H

#include "message/part.h"
#include "message/transport.h"
#include <weir/host/workspace.h>

struct weir_workspace {
    const weir_clock *clock;
    node_pool pool;
    weir_message *spare_messages;
    size_t spare_message_count;
    struct sibling_index *indexes; /* by stamp, the most recently changed last */
    size_t indexed_count;          /* of the nodes that they were built from */
    weir_buffer output;            /* a part that is being saved */
    weir_buffer spelling;          /* a value that a domain has respelled */
    void *domain_states[DOMAIN_COUNT];
};

/* The node that a version edited last. It and its ancestors have no sources, so the next edit need
 * go up only until it meets one of them. */
typedef struct last_edit {
    node_id id; /* 0 for none */
    node_id top;
} last_edit;

struct weir_message {
    weir_workspace *workspace;
    weir_message *first; /* the version that the others descend from */
    weir_message *parent;
    weir_message *fork;    /* the newest that lives */
    weir_message *sibling; /* the parent's next older fork, or the next spare message */
    size_t depth;
    size_t branches; /* in `first`: the live forks that have an older sibling */
    const weir_namespace *namespaces;

    const weir_descriptor *descriptor; /* all but Expiry */
    weir_descriptor *own_descriptor;   /* the same, if this version made it */
    int64_t deadline;
    part_slot properties;
    part_slot body;
    node_id transports[TRANSPORT_COUNT]; /* each 0 if the message has none */
    node_id local;
    node_id environment;

    node_id joined_top; /* the opaque document whose value is `joined` */
    weir_span joined;
    bool exhausted; /* a read ran out of memory, so nothing made from it may be saved */

    last_edit last_edits[DOMAIN_COUNT];
    size_t index_edits; /* to be undone as it ends */
    struct revision_entry *revisions;
    message_heap heap;
    message_heap environment_heap; /* only that of `first` is used */
};

/* What a domain keeps between documents. It starts as zeros. */
void *weir_domain_state(weir_workspace *workspace, domain_id domain, size_t size,
                        weir_error *error);

/* The prefixes that names resolve through. */
static inline const weir_namespace *version_namespaces(const weir_message *message) {
    return message->fork ? message->fork->namespaces : message->namespaces;
}

/* Whether the version is the ancestor or descends from it. */
bool weir_version_descends(const weir_message *version, const weir_message *ancestor);

/* Fails while the version has a fork. */
bool weir_version_check_editable(const weir_message *message, weir_error *error);

/* Replaces the descriptor of a version that may be edited, but not its deadline. */
bool weir_version_keep_descriptor(weir_message *message, const weir_descriptor *descriptor,
                                  weir_error *error);

#endif
