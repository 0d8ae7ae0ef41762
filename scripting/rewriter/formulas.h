/* Finds the arithmetic on paths that can be done in one call; see tree/formulas.h. */
#ifndef WEIR_SCRIPTING_REWRITER_FORMULAS_H
#define WEIR_SCRIPTING_REWRITER_FORMULAS_H

#include "rewriter/syntax.h"

/* Whether it is + - * or / with a path among its few terms, and nothing in it can run code. Then
 * it does not matter when each term is read. It must also lie on one line, for its errors. */
bool formula_fits(const phrase *operation);

/* For a part of one that fits: whether it is an operator or brackets, and not a term. */
bool formula_has_inner_path(const phrase *part);

#endif
