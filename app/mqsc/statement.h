/* One MQSC command as its words, such as DEFINE, QLOCAL(A) and DESCR('It''s mine'). */
#ifndef WEIR_APP_MQSC_STATEMENT_H
#define WEIR_APP_MQSC_STATEMENT_H

#include <weir/buffer.h>

enum {
    MQSC_MOST_WORDS = 256,
    MQSC_KEYWORD_SIZE = 32,
    MQSC_VALUE_SIZE = 256,
};

typedef struct mqsc_word {
    char keyword[MQSC_KEYWORD_SIZE]; /* in upper case */
    weir_span value;                 /* as it is written between the brackets */
    bool has_value;
} mqsc_word;

typedef struct mqsc_statement {
    mqsc_word words[MQSC_MOST_WORDS]; /* the verb, the object, and the parameters */
    size_t count;
} mqsc_statement;

enum {
    MQSC_VERB,
    MQSC_OBJECT,
    MQSC_FIRST_PARAMETER,
};

#define mqsc_fail_syntax(error, ...) weir_fail((error), WEIR_ERROR_PARSE, "AMQ8405I: " __VA_ARGS__)

/* The words point into the text. */
bool mqsc_statement_parse(weir_span text, mqsc_statement *statement, weir_error *error);

static inline bool mqsc_word_is(const mqsc_word *word, const char *keyword) {
    return keyword && strcmp(word->keyword, keyword) == 0;
}

/* The parameter with that keyword, or NULL. */
const mqsc_word *mqsc_statement_find(const mqsc_statement *statement, const char *keyword);

/* The word's one value: as it is if it was in quotes, less trailing blanks, and otherwise in upper
 * case. */
bool mqsc_word_value(const mqsc_word *word, char value[MQSC_VALUE_SIZE], weir_error *error);

/* Whether the word has that value, in any letter case. */
bool mqsc_word_has_value(const mqsc_word *word, const char *value);

#endif
