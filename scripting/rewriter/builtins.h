/* What is known at load about the globals that Weir provides. */
#ifndef WEIR_SCRIPTING_BUILTINS_H
#define WEIR_SCRIPTING_BUILTINS_H

#include "rewriter/syntax.h"

typedef struct builtin {
    const char *name;
    kind_set kinds;
    bool is_fixed;   /* a script may not assign to it */
    bool is_per_run; /* it lives in a table of globals made for the run */
    bool is_opaque;  /* through it, code that is out of sight can get and give anything */
    kind_set result; /* for a function that keeps none of its arguments; else 0 */
} builtin;

/* Ends with a NULL name. */
extern const builtin builtins[];

const builtin *builtin_find(weir_span name);

#endif
