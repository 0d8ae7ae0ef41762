#ifndef WEIR_ENGINE_TEMPLATE_H
#define WEIR_ENGINE_TEMPLATE_H

#include <weir/host/flow.h>

/* Compiles text with {expressions}. NULL after reporting every error. */
const weir_template *template_compile(const weir_binder *binder, const weir_source *source,
                                      weir_reporter *reporter);

/* A template with no expressions, which borrows the text. NULL if memory ran out. */
weir_template *template_of_text(weir_arena *arena, const char *text);

#endif
