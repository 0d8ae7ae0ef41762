#include "rewriter/tokens.h"

#include <ctype.h>

typedef struct scanner {
    const char *at;
    const char *end;
    int line;
} scanner;

static const char *const keywords[] = {
    "and",      "break",  "do",   "else", "elseif", "end",   "false", "for",
    "function", "goto",   "if",   "in",   "local",  "nil",   "not",   "or",
    "repeat",   "return", "then", "true", "until",  "while",
};

static const char *const long_symbols[] = {
    "...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"};

static int peek(const scanner *scan, size_t ahead) {
    return ahead < (size_t)(scan->end - scan->at) ? (unsigned char)scan->at[ahead] : -1;
}

static bool is_line_end(int character) {
    return character == '\n' || character == '\r';
}

/* As in Lua, CR LF and LF CR each end one line. */
static void advance(scanner *scan) {
    int passed = peek(scan, 0);
    scan->at++;
    if (is_line_end(passed)) {
        scan->line++;
        if (is_line_end(peek(scan, 0)) && peek(scan, 0) != passed) {
            scan->at++;
        }
    }
}

/* The length of a bracket such as [==[ or ]==], or 0 if there is none here. */
static size_t long_bracket(const scanner *scan, int bracket) {
    if (peek(scan, 0) != bracket) {
        return 0;
    }
    size_t length = 1;
    while (peek(scan, length) == '=') {
        length++;
    }
    return peek(scan, length) == bracket ? length + 1 : 0;
}

static bool skip_long_text(scanner *scan) {
    size_t length = long_bracket(scan, '[');
    if (length == 0) {
        return false;
    }
    scan->at += length;
    while (long_bracket(scan, ']') != length) {
        advance(scan);
    }
    scan->at += length;
    return true;
}

static void skip_comment(scanner *scan) {
    scan->at += 2;
    if (skip_long_text(scan)) {
        return;
    }
    while (scan->at < scan->end && !is_line_end(peek(scan, 0))) {
        scan->at++;
    }
}

static void skip_blanks(scanner *scan) {
    for (;;) {
        if (isspace(peek(scan, 0))) {
            advance(scan);
        } else if (peek(scan, 0) == '-' && peek(scan, 1) == '-') {
            skip_comment(scan);
        } else {
            return;
        }
    }
}

static token_type scan_quoted(scanner *scan) {
    char quote = *scan->at++;
    while (*scan->at != quote) {
        if (*scan->at == '\\') {
            scan->at++;
        }
        advance(scan);
    }
    scan->at++;
    return TOKEN_STRING;
}

static token_type scan_number(scanner *scan) {
    int exponent = tolower(peek(scan, 1)) == 'x' && peek(scan, 0) == '0' ? 'p' : 'e';
    while (isalnum(peek(scan, 0)) || peek(scan, 0) == '.') {
        bool has_sign = peek(scan, 1) == '+' || peek(scan, 1) == '-';
        scan->at += tolower(peek(scan, 0)) == exponent && has_sign ? 2 : 1;
    }
    return TOKEN_NUMBER;
}

static token_type scan_word(scanner *scan) {
    weir_span word = {scan->at, 0};
    while (isalnum(peek(scan, word.length)) || peek(scan, word.length) == '_') {
        word.length++;
    }
    scan->at += word.length;
    for (size_t i = 0; i < WEIR_COUNT(keywords); i++) {
        if (weir_span_is(word, keywords[i])) {
            return TOKEN_SYMBOL;
        }
    }
    return TOKEN_NAME;
}

static token_type scan_punctuation(scanner *scan) {
    weir_span rest = {scan->at, (size_t)(scan->end - scan->at)};
    for (size_t i = 0; i < WEIR_COUNT(long_symbols); i++) {
        if (weir_span_skip(&rest, long_symbols[i])) {
            scan->at = rest.data;
            return TOKEN_SYMBOL;
        }
    }
    scan->at++;
    return TOKEN_SYMBOL;
}

static token_type scan_token(scanner *scan) {
    int first = peek(scan, 0);
    if (first < 0) {
        return TOKEN_END;
    }
    if (isdigit(first) || (first == '.' && isdigit(peek(scan, 1)))) {
        return scan_number(scan);
    }
    if (isalpha(first) || first == '_') {
        return scan_word(scan);
    }
    if (first == '"' || first == '\'') {
        return scan_quoted(scan);
    }
    return skip_long_text(scan) ? TOKEN_STRING : scan_punctuation(scan);
}

void tokens_scan(weir_span source, int first_line, weir_buffer *tokens) {
    scanner scan = {.at = source.data, .end = source.data + source.length, .line = first_line};
    token next;
    do {
        skip_blanks(&scan);
        next = (token){.line = scan.line, .text.data = scan.at};
        next.type = scan_token(&scan);
        next.text.length = (size_t)(scan.at - next.text.data);
        weir_buffer_append(tokens, &next, sizeof next);
    } while (next.type != TOKEN_END);
}

bool token_is_among(const token *candidate, const char *const *symbols) {
    while (*symbols && !token_is(candidate, *symbols)) {
        symbols++;
    }
    return *symbols != NULL;
}

bool token_spelling(const token *literal, weir_span *text) {
    *text = literal->text;
    if (literal->type == TOKEN_NAME) {
        return true;
    }
    if (literal->type != TOKEN_STRING || text->data[0] == '[' ||
        memchr(text->data, '\\', text->length)) {
        return false;
    }
    *text = (weir_span){text->data + 1, text->length - 2};
    return true;
}
