#include "mqsc/statement.h"

#include <ctype.h>
#include <strings.h>

static bool is_separator(char c) {
    return c == ',' || isspace((unsigned char)c);
}

static void skip_separators(weir_span *text) {
    while (text->length > 0 && is_separator(text->data[0])) {
        *text = weir_span_after(*text, 1);
    }
}

/* After the opening bracket. */
static bool take_value(weir_span *text, mqsc_word *word, weir_error *error) {
    bool in_quotes = false;
    int depth = 1;
    for (size_t i = 0; i < text->length; i++) {
        in_quotes ^= text->data[i] == '\'';
        depth += in_quotes ? 0 : (text->data[i] == '(') - (text->data[i] == ')');
        if (depth == 0) {
            word->value = weir_span_trim((weir_span){text->data, i});
            *text = weir_span_after(*text, i + 1);
            return true;
        }
    }
    return mqsc_fail_syntax(error, "the %s after %s is not closed", in_quotes ? "quote" : "bracket",
                            word->keyword);
}

static bool take_word(weir_span *text, mqsc_word *word, weir_error *error) {
    *word = (mqsc_word){.value = WEIR_SPAN("")};
    size_t length = 0;
    while (length < text->length && length + 1 < sizeof word->keyword &&
           isalnum((unsigned char)text->data[length])) {
        word->keyword[length] = (char)toupper((unsigned char)text->data[length]);
        length++;
    }
    if (length == 0 || length + 1 == sizeof word->keyword) {
        return mqsc_fail_syntax(error, "expected a keyword at '%.*s'", WEIR_SPAN_ARGS(*text));
    }
    *text = weir_span_after(*text, length);
    skip_separators(text);
    word->has_value = weir_span_skip(text, "(");
    return !word->has_value || take_value(text, word, error);
}

bool mqsc_statement_parse(weir_span text, mqsc_statement *statement, weir_error *error) {
    statement->words[MQSC_OBJECT] = (mqsc_word){.value = WEIR_SPAN("")};
    statement->count = 0;
    do {
        if (statement->count == MQSC_MOST_WORDS) {
            return mqsc_fail_syntax(error, "a command can have %d keywords", MQSC_MOST_WORDS);
        }
        if (!take_word(&text, &statement->words[statement->count++], error)) {
            return false;
        }
        skip_separators(&text);
    } while (text.length > 0);
    return true;
}

const mqsc_word *mqsc_statement_find(const mqsc_statement *statement, const char *keyword) {
    for (size_t i = MQSC_FIRST_PARAMETER; i < statement->count; i++) {
        if (mqsc_word_is(&statement->words[i], keyword)) {
            return &statement->words[i];
        }
    }
    return NULL;
}

bool mqsc_word_value(const mqsc_word *word, char value[MQSC_VALUE_SIZE], weir_error *error) {
    weir_span rest = word->value;
    if (!word->has_value) {
        return mqsc_fail_syntax(error, "%s needs a value in brackets", word->keyword);
    }
    if (rest.length >= MQSC_VALUE_SIZE) {
        return mqsc_fail_syntax(error, "the value of %s is too long", word->keyword);
    }
    bool is_quoted = weir_span_skip(&rest, "'");
    size_t length = 0;
    while (rest.length > 0) {
        char c = rest.data[0];
        rest = weir_span_after(rest, 1);
        if (is_quoted && c == '\'' && rest.length == 0) {
            break;
        }
        if (c == '\'' ? !is_quoted || !weir_span_skip(&rest, "'") : !is_quoted && is_separator(c)) {
            return mqsc_fail_syntax(error,
                                    "%s takes one value; text with blanks goes in single quotes, "
                                    "and a quote within it is written ''",
                                    word->keyword);
        }
        value[length++] = (char)(is_quoted ? c : toupper((unsigned char)c));
    }
    while (length > 0 && value[length - 1] == ' ') {
        length--;
    }
    value[length] = '\0';
    return true;
}

bool mqsc_word_has_value(const mqsc_word *word, const char *value) {
    char actual[MQSC_VALUE_SIZE];
    weir_error ignored;
    return mqsc_word_value(word, actual, &ignored) && strcasecmp(actual, value) == 0;
}
