/* The nodes that every tree is made of.
 *
 * An element has three lists: its children, its attributes, and the gaps that hold whatever lies
 * between its children. A parsed node remembers its source until it, or anything below it, is
 * edited, so what was not edited is written as it was spelled. */
#ifndef WEIR_MESSAGE_NODE_H
#define WEIR_MESSAGE_NODE_H

#include <weir/value.h>

enum {
    WEIR_MAX_TREE_DEPTH = 10000,
    WEIR_MAX_PARSED_NODES = 20000000,
    WEIR_MAX_NAME_LENGTH = UINT16_MAX,
};

/* What an item of an array is called where it must have a name. */
#define WEIR_ITEM_NAME "Item"

/* What the text of an element is called where it must be a child. */
#define WEIR_TEXT_NAME "#text"

/* A node's number in its workspace, the same in every version. 0 is none. */
typedef uint32_t node_id;

/* The store keeps the numbers of kinds and flags; see pack.c. */
typedef enum node_kind {
    NODE_TOP, /* of a body, Properties, Local or Environment */
    NODE_ELEMENT,
    NODE_GAP, /* text, with any comments, CDATA and instructions in its source */
    /* These are in the list of attributes. */
    NODE_ATTRIBUTE,
    NODE_DECLARATION, /* of `binding` */
    NODE_ORIGIN,      /* the name of the element that a field of a free tree is a copy of */
} node_kind;

enum node_flag {
    NODE_SHARED = 1 << 0,  /* in Environment: edited in place, whichever version asks */
    NODE_IN_ROOT = 1 << 1, /* a top that is or was a child of Root */
    NODE_REMOVED = 1 << 2,
    NODE_PAIRED = 1 << 3,  /* has an end tag even when it is empty */
    NODE_BARE = 1 << 4,    /* was created by a name without a prefix */
    NODE_ARRAY = 1 << 6,   /* its children are items, which have no names */
    NODE_ENCODED = 1 << 7, /* a top whose prolog still goes with its part's encoding */
    /* One bit has a meaning for each kind. */
    NODE_IMPLIED = 1 << 5,  /* a declaration that is written only where it is not in scope */
    NODE_PROLOG = 1 << 5,   /* a gap that is written only outside a document's root */
    NODE_APPENDED = 1 << 5, /* an element that is one whole appended value, even if an array */
};

typedef struct name_binding {
    weir_span prefix;
    weir_span uri;
} name_binding;

/* What lay around a JSON value or a CSV row, where that was not the least that its format needs. */
typedef struct node_spelling {
    weir_span before;  /* since the last sibling: any comma and name, or blank rows */
    weir_span closing; /* the space before its closing bracket */
} node_spelling;

typedef struct tree_node {
    const char *name; /* without its prefix; an attribute's starts with '@' */
    uint16_t name_length;
    uint8_t kind;
    uint8_t flags;
    node_id next;
    node_id revision; /* the newest copy that a fork has edited; in a copy, the one before */
    node_id first;
    node_id last;
    node_id previous;
    node_id parent;
    node_id attributes;
    /* Gaps form rings, each known by its last, so two are joined in constant time. */
    node_id lead;        /* the gaps before this element */
    node_id tail;        /* the gaps after its last child; without children, they spell its value */
    uint32_t stamp;      /* names this state of the children and attributes; see sibling_index.h */
    uint32_t era;        /* how often the children were all dropped */
    uint32_t parent_era; /* differs from the parent's era once this node was dropped */
    uint16_t depth;
    uint8_t domain;
    uint8_t value_kind;
    union {
        uint32_t value_length;
        uint32_t item_count; /* of an array */
    };
    union {
        uint32_t source_length;
        int32_t property_type; /* where there is no source */
    };
    union {
        const char *text;
        int64_t integer;
    };
    union {
        struct message_part *part;     /* of a top, if it has one */
        const node_spelling *spelling; /* of an element, if it has one */
    };
    const char *source;
    const name_binding *binding; /* NULL for no namespace */
} tree_node;

/* All zeros. Copying it is several times faster than the loop that GCC clears a node with. */
extern const tree_node weir_blank_node;

static inline weir_span node_name(const tree_node *node) {
    return (weir_span){node->name, node->name_length};
}

static inline weir_span node_local_name(const tree_node *node) {
    return weir_span_after(node_name(node), node->kind == NODE_ATTRIBUTE ? 1 : 0);
}

static inline weir_span node_uri(const tree_node *node) {
    return node->binding ? node->binding->uri : WEIR_SPAN("");
}

static inline weir_span node_source(const tree_node *node) {
    return (weir_span){node->source, node->source_length};
}

static inline bool node_is_array(const tree_node *node) {
    return (node->flags & NODE_ARRAY) != 0;
}

static inline bool value_has_span(weir_value value) {
    return value.kind >= WEIR_VALUE_NUMBER;
}

static inline bool value_is_empty(weir_value value) {
    return value_has_span(value) ? value.span.length == 0 : value.kind <= WEIR_VALUE_NULL;
}

static inline bool value_is_blank(weir_value value) {
    return value_is_empty(value) ||
           (value.kind == WEIR_VALUE_TEXT && weir_span_trim(value.span).length == 0);
}

/* A weir_value that is built and at once copied stalls the processor, since the copy loads in one
 * piece what was stored in two. So what runs for every node keeps to these three functions. */
static inline bool node_has_span(const tree_node *node) {
    return node->value_kind >= WEIR_VALUE_NUMBER;
}

static inline bool node_value_is_empty(const tree_node *node) {
    return node_has_span(node) ? node->value_length == 0 : node->value_kind <= WEIR_VALUE_NULL;
}

/* The node borrows the bytes. */
static inline void node_set_span(tree_node *node, weir_value_kind kind, weir_span span) {
    node->value_kind = (uint8_t)kind;
    node->text = span.data;
    node->value_length = (uint32_t)span.length;
}

static inline weir_value node_value(const tree_node *node) {
    weir_value_kind kind = (weir_value_kind)node->value_kind;
    if (node_has_span(node)) {
        return (weir_value){.kind = kind, .span = {node->text, node->value_length}};
    }
    if (kind == WEIR_VALUE_BOOLEAN) {
        return (weir_value){.kind = kind, .boolean = node->integer != 0};
    }
    return (weir_value){.kind = kind, .integer = kind == WEIR_VALUE_INTEGER ? node->integer : 0};
}

/* The node borrows the value's bytes. */
static inline void node_set_value(tree_node *node, weir_value value) {
    node->value_kind = (uint8_t)value.kind;
    if (value_has_span(value)) {
        node_set_span(node, value.kind, value.span);
    } else if (value.kind == WEIR_VALUE_INTEGER) {
        node->integer = value.integer;
    } else if (value.kind == WEIR_VALUE_BOOLEAN) {
        node->integer = value.boolean;
    }
}

static inline void node_share_value(tree_node *node, const tree_node *from) {
    node->value_kind = from->value_kind;
    node->value_length = from->value_length;
    node->integer = from->integer;
}

/* The node must have no children. */
static inline void node_make_array(tree_node *node) {
    node->flags |= NODE_ARRAY;
    node->value_kind = WEIR_VALUE_NONE;
    node->item_count = 0;
}

static inline void node_set_name(tree_node *node, weir_span name) {
    node->name = name.data;
    node->name_length = (uint16_t)name.length;
}

static inline void node_set_source(tree_node *node, weir_span source) {
    node->source = source.data;
    node->source_length = (uint32_t)source.length;
}

#endif
