/* What the two halves of the parser share. Lua has already checked the source and bounded its
 * nesting, so nothing here can fail. */
#ifndef WEIR_SCRIPTING_PARSER_H
#define WEIR_SCRIPTING_PARSER_H

#include "rewriter/syntax.h"

typedef struct parser {
    syntax *result;
    const token *at;
    local_variable *scope; /* the innermost variable */
    phrase *function;      /* the one being read, or NULL */
} parser;

static inline bool parser_accept(parser *reader, const char *symbol) {
    bool found = token_is(reader->at, symbol);
    reader->at += found;
    return found;
}

/* Adds a phrase that runs from `first` to the last token read, and makes it its parts' parent. */
phrase *parser_add(parser *reader, phrase_type type, const token *first, phrase *left,
                   phrase *right);

/* Brings a list of declarations into scope. */
void parser_declare(parser *reader, phrase *declarations);

/* Names with commas between them, which are not yet in scope. */
phrase *parse_declarations(parser *reader);

phrase *parse_name(parser *reader);
phrase *parse_dotted(parser *reader, phrase *base);
phrase *parse_suffixed(parser *reader);
phrase *parse_expression(parser *reader);
phrase *parse_expressions(parser *reader);

/* From the parameters to `end`. A method also declares self. */
phrase *parse_function(parser *reader, const token *first, bool is_method);

/* Statements up to the word that ends the block. Their variables stay in scope. */
void parse_statements(parser *reader);

#endif
