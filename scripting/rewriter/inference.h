/* What the two halves of the inference share. */
#ifndef WEIR_SCRIPTING_INFERENCE_H
#define WEIR_SCRIPTING_INFERENCE_H

#include "rewriter/kinds.h"
#include "rewriter/origins.h"

typedef struct inference {
    origins made;
    bool trusts_functions; /* no built-in function can have been replaced */
} inference;

/* What a list of expressions gives. */
value_list inference_list(const phrase *expressions);

/* Assigns to a list of names and fields. */
void inference_assign(inference *state, const phrase *targets, const value_list *values);

/* The results. A built-in iterator that a loop calls gives none, and sets the loop's variables. */
value_list inference_call(inference *state, const phrase *call);
value_list inference_method(inference *state, const phrase *call);

/* The name of the global that the phrase stands for, even through locals; else empty. */
weir_span inference_global(const phrase *name);

#endif
