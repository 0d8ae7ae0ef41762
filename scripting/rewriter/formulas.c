#include "rewriter/formulas.h"

#include "rewriter/kinds.h"
#include "tree/formulas.h"

enum {
    MOST_PHRASES = 48 /* bounds the search, in a sum of any length */
};

typedef struct tally {
    int phrases;
    int terms;
} tally;

static bool is_operator(const phrase *part) {
    static const char *const symbols[] = {"+", "-", "*", "/", NULL};
    return part->type == PHRASE_BINARY && token_is_among(part->mark, symbols);
}

static bool is_inert(const phrase *part, bool is_term, tally *seen) {
    if (++seen->phrases > MOST_PHRASES || part->kinds & KIND_OBJECT) {
        return false;
    }
    if (is_operator(part)) {
        return is_inert(part->left, is_term, seen) && is_inert(part->right, is_term, seen);
    }
    if (part->type == PHRASE_GROUP) {
        return is_inert(part->left, is_term, seen);
    }
    seen->terms += is_term;
    if (phrase_is_step(part)) {
        return is_inert(part->left, false, seen) && is_inert(part->right, false, seen);
    }
    return part->type == PHRASE_NAME || part->type == PHRASE_NUMBER ||
           part->type == PHRASE_STRING || part->type == PHRASE_LABEL;
}

static bool has_path(const phrase *part) {
    return part && (phrase_is_step(part) || formula_has_inner_path(part));
}

bool formula_has_inner_path(const phrase *part) {
    return part->type != PHRASE_INDEX && (has_path(part->left) || has_path(part->right));
}

bool formula_fits(const phrase *operation) {
    tally seen = {0};
    return is_operator(operation) && operation->first->line == operation->last->line &&
           is_inert(operation, true, &seen) && seen.terms <= MOST_FORMULA_TERMS &&
           formula_has_inner_path(operation);
}
