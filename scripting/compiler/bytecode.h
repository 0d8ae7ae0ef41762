/* Lua's own compiler, before and after the rewriter. */
#ifndef WEIR_SCRIPTING_BYTECODE_H
#define WEIR_SCRIPTING_BYTECODE_H

#include "rewriter/syntax.h"

/* The source with a text, a file and a line, as the other functions need it. */
weir_source bytecode_normalize(const weir_source *source);

/* Lets Lua check a source, and parses it. The caller frees the syntax even on failure. */
bool bytecode_parse(const weir_source *source, syntax *parsed, weir_error *error);

/* Rewrites a parsed source and appends its bytecode. */
bool bytecode_make(const weir_source *source, syntax *parsed, bool is_module, weir_buffer *bytecode,
                   weir_error *error);

#endif
