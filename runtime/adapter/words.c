#include "adapter/words.h"

#include <ctype.h>

static bool at_word_end(weir_span rest) {
    return rest.length == 0 || isspace((unsigned char)rest.data[0]);
}

bool weir_words_at_end(weir_span *rest) {
    while (rest->length > 0 && at_word_end(*rest)) {
        *rest = weir_span_after(*rest, 1);
    }
    return rest->length == 0;
}

bool weir_words_at_command(weir_span *rest) {
    return !weir_words_at_end(rest) && rest->length > 1 && rest->data[0] == '-' &&
           isalpha((unsigned char)rest->data[1]);
}

/* After the opening quote. Two quotes stand for one. */
static bool take_quoted(weir_span *rest, weir_buffer *word, weir_error *error) {
    for (;;) {
        weir_span part;
        if (!weir_span_split(*rest, '"', &part, rest)) {
            return weir_fail(error, WEIR_ERROR_INVALID, "a double quote is not closed");
        }
        weir_buffer_append_span(word, part);
        if (!weir_span_skip(rest, "\"")) {
            break;
        }
        weir_buffer_append_byte(word, '"');
    }
    return at_word_end(*rest) ||
           weir_fail(error, WEIR_ERROR_INVALID,
                     "text follows a closing quote; a quote within a value is written \"\"");
}

static bool take_bare(weir_span *rest, weir_buffer *word, weir_error *error) {
    while (!at_word_end(*rest)) {
        char c = rest->data[0];
        *rest = weir_span_after(*rest, 1);
        if (c == '"' && !weir_span_skip(rest, "\"")) {
            return weir_fail(error, WEIR_ERROR_INVALID,
                             "a quote within a value is written \"\", as in \"Group \"\"A\"\"\"");
        }
        weir_buffer_append_byte(word, c);
    }
    return true;
}

bool weir_words_take(weir_span *rest, weir_buffer *word, weir_error *error) {
    word->length = 0;
    weir_words_at_end(rest);
    bool is_quoted = weir_span_skip(rest, "\"");
    return (is_quoted ? take_quoted : take_bare)(rest, word, error) &&
           weir_buffer_check(word, error);
}
