/* Adapts Lua so that paths, comparisons and keys mean what docs/lua.md says. Where Lua's own
 * operation could give another answer, it becomes a call to a helper; lines stay where they are.
 *
 *   O.a.b.c            walk(O, "a", "b").c
 *   O.a.b:count()      path(O, "a", "b"):count()
 *   O.a = P.b          copy(O, "a", P, "b")
 *   if O.a then        if truth(O, "a", "O.a") then          and `test` in a test
 *   {O.a}              result(O, "a")                        as a whole expression
 *   O.a * 2            calculate(O, "a", "O.a", 2, "pv*")
 *   O.a * f()          (O.a or absent("O.a")) * f()
 *   a == b, a < b      eq(a, b), lt(a, b, "a < b")           and ne, le, gt, ge
 *   t[k]               t[key(k)]
 *   for i = 1, n       for i = 1, bound(n)
 *   {b = 1, a = 2}     ordered({b = 1, a = 2}, "b\0a\0")
 *   {[k] = 1, a = 2}   fields()(k, 1)("a", 2)()
 */
#ifndef WEIR_SCRIPTING_REWRITER_H
#define WEIR_SCRIPTING_REWRITER_H

#include "rewriter/syntax.h"

/* Starts the name of every helper, and so of no variable. */
#define HELPER_PREFIX "_weir_"

/* Appends what the source becomes. */
bool rewriter_apply(const weir_source *source, syntax *parsed, bool is_module, weir_buffer *result,
                    weir_error *error);

/* The source of a phrase, cut short if it is long. */
weir_span rewriter_excerpt(const phrase *whole);

#endif
