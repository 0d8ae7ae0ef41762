/* Splits Lua that is known to be well formed into tokens. */
#ifndef WEIR_SCRIPTING_TOKENS_H
#define WEIR_SCRIPTING_TOKENS_H

#include <weir/buffer.h>

typedef enum token_type {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SYMBOL, /* a keyword or punctuation */
} token_type;

typedef struct token {
    token_type type;
    int line;
    weir_span text;
} token;

/* Appends an array of tokens that ends with TOKEN_END. They point into the source. */
void tokens_scan(weir_span source, int first_line, weir_buffer *tokens);

static inline bool token_is(const token *candidate, const char *symbol) {
    return candidate->type == TOKEN_SYMBOL && candidate->text.data[0] == symbol[0] &&
           weir_span_is(candidate->text, symbol);
}

/* Whether the token is in a list that ends with NULL. */
bool token_is_among(const token *candidate, const char *const *symbols);

/* The text that a name, or a quoted string with no escapes, stands for. */
bool token_spelling(const token *literal, weir_span *text);

#endif
