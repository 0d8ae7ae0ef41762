/* The phrases of a well-formed source: its expressions, and the statements that move or test
 * values. They lie in one array with every phrase after its parts, so that a pass over them is a
 * loop in one direction or the other. Only a function comes before its body. */
#ifndef WEIR_SCRIPTING_SYNTAX_H
#define WEIR_SCRIPTING_SYNTAX_H

#include "rewriter/tokens.h"
#include "rewriter/value_sets.h"

#include <weir/host/language.h>

/* `left` and `right` are parts, or the first of a list of parts that `next` links. */
typedef enum phrase_type {
    PHRASE_NIL,
    PHRASE_BOOLEAN,
    PHRASE_NUMBER,
    PHRASE_STRING,
    PHRASE_VARARG,
    PHRASE_LABEL,       /* a name that is a key */
    PHRASE_NAME,        /* a use of `variable`, or of a global if that is NULL */
    PHRASE_DECLARATION, /* of `variable` */
    PHRASE_FUNCTION,    /* left: parameters */
    PHRASE_TABLE,       /* right: fields */
    PHRASE_FIELD,       /* [left] = right, or right alone; mark: = */
    PHRASE_INDEX,       /* left[right]; mark: the dot or opening bracket */
    PHRASE_CALL,        /* left(right...) */
    PHRASE_METHOD,      /* left:mark(right...) */
    PHRASE_GROUP,       /* (left) */
    PHRASE_UNARY,       /* mark left */
    PHRASE_BINARY,      /* left mark right */
    PHRASE_ASSIGNMENT,  /* left... = right...; mark: = or NULL */
    PHRASE_CONDITION,   /* if, while or until left; also the whole of a test */
    PHRASE_RANGE,       /* for left = right... */
    PHRASE_ITERATION,   /* for left... in right... */
    PHRASE_RETURN,      /* return right..., from the function `parent` if there is one */
    PHRASE_OPENING,     /* the parenthesis that starts a statement */
} phrase_type;

typedef struct phrase phrase;

typedef struct local_variable {
    weir_span name;
    struct local_variable *outer; /* the one declared before it that is still in scope */
    const phrase *initial;        /* its first value, or NULL */
    bool is_reassigned;
    value_set value;
} local_variable;

struct phrase {
    phrase_type type;
    const token *first;
    const token *last;
    const token *mark;
    phrase *parent;
    phrase *left;
    phrase *right;
    phrase *next;
    local_variable *variable;
    value_list values; /* only an open phrase has more than the first */
    kind_set kinds;    /* of the first */
    int origin;        /* the number of a table or function */
    bool is_variadic;
    bool is_lost;      /* its table may reach a tree, or code that is out of sight */
    bool calls;        /* evaluating it makes a call */
    bool is_target;    /* it is assigned to */
    bool is_condition; /* only its truth is used */
    bool is_settled;   /* it needs no more rewriting */
};

typedef struct syntax {
    weir_buffer tokens;
    phrase *phrases;
    size_t count;
    local_variable *variables;
    size_t variable_count;
    bool shares_replaced_builtins; /* some source of its program may replace one */
} syntax;

/* The source must have passed Lua's own parser, an expression with "return" before it. The caller
 * frees the syntax even on failure. */
bool syntax_parse(const weir_source *source, syntax *parsed, weir_error *error);
void syntax_free(syntax *parsed);

static inline bool phrase_is_global(const phrase *name, const char *global) {
    return name->type == PHRASE_NAME && !name->variable && weir_span_is(name->first->text, global);
}

/* Whether the phrase is a name under a local _ENV, which makes it a field of that table. */
static inline bool phrase_is_environment_field(const phrase *name) {
    return name->type == PHRASE_NAME && name->variable &&
           weir_span_is(name->variable->name, "_ENV");
}

static inline value_set phrase_value(const phrase *expression) {
    return expression->values.at[0];
}

/* The text of a key or string that is plain to see. */
static inline bool phrase_spelling(const phrase *literal, weir_span *text) {
    return (literal->type == PHRASE_LABEL || literal->type == PHRASE_STRING) &&
           token_spelling(literal->first, text);
}

/* Whether it gives any number of values at the end of a list. */
static inline bool phrase_is_open(const phrase *value) {
    return value->type == PHRASE_CALL || value->type == PHRASE_METHOD ||
           value->type == PHRASE_VARARG;
}

/* The constant key that the phrase is indexed with, as `math` is in math.floor. */
static inline bool phrase_member(const phrase *base, weir_span *key) {
    const phrase *index = base->parent;
    return index && index->type == PHRASE_INDEX && index->left == base &&
           phrase_spelling(index->right, key);
}

#endif
