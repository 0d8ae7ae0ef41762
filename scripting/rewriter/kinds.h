/* Works out what kinds of value each expression can give, so that the rewriter can leave alone
 * whatever Lua already does right. The order of statements is ignored: a variable can hold
 * anything that is ever assigned to it. */
#ifndef WEIR_SCRIPTING_KINDS_H
#define WEIR_SCRIPTING_KINDS_H

#include "rewriter/syntax.h"

/* Whether it assigns to a built-in function, or can through _G or _ENV. */
bool kinds_may_replace_builtins(const syntax *parsed);

/* Fills in the kinds of every phrase and variable. A module can be handed anything by its callers.
 * Returns whether a table may be written to a tree, so that its fields' order matters. */
bool kinds_infer(syntax *parsed, bool is_module);

/* Whether the phrase is an index that may be a step of a path. */
static inline bool phrase_is_step(const phrase *index) {
    return index->type == PHRASE_INDEX && (index->left->kinds & KIND_NODE) != 0;
}

/* Whether the phrase may call one of the methods that paths have. */
bool phrase_is_path_method(const phrase *call);

#endif
