#include "library/pattern.h"

#include "machine/budget.h"

#include <ctype.h>
#include <limits.h>

enum {
    DEEPEST_MATCH = 200
};

/* One character's worth of pattern: a literal, a dot, a %class or a [set]. */
typedef struct atom {
    const char *start;
    const char *end;
} atom;

static const char *match_from(matcher *self, const char *at, const char *pattern);

static const char *end_of(weir_span text) {
    return text.data + text.length;
}

/* ---- Single characters ---- */

/* For each character, a bit for each letter that names a class with it. */
static uint32_t classes_of[UCHAR_MAX + 1];
static uint32_t all_classes;

static uint32_t bit_of(int letter) {
    return UINT32_C(1) << (letter - 'a');
}

static int is_zero(int character) {
    return character == 0;
}

static void fill_classes(void) {
    static const struct {
        char letter;
        int (*has)(int character);
    } classes[] = {
        {'a', isalpha}, {'c', iscntrl},  {'d', isdigit}, {'g', isgraph},
        {'l', islower}, {'p', ispunct},  {'s', isspace}, {'u', isupper},
        {'w', isalnum}, {'x', isxdigit}, {'z', is_zero},
    };
    for (size_t i = 0; i < WEIR_COUNT(classes); i++) {
        uint32_t bit = bit_of(classes[i].letter);
        all_classes |= bit;
        for (int character = 0; character <= UCHAR_MAX; character++) {
            classes_of[character] |= classes[i].has(character) ? bit : 0;
        }
    }
}

void pattern_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_classes);
}

static inline bool is_in_class(int character, int name) {
    int letter = name | ('a' ^ 'A');
    uint32_t bit = letter >= 'a' && letter <= 'z' ? bit_of(letter) & all_classes : 0;
    return bit ? ((classes_of[character] & bit) != 0) == (name == letter) : character == name;
}

static bool is_in_set(int character, atom set) {
    const unsigned char *item = (const unsigned char *)set.start + 1;
    const unsigned char *close = (const unsigned char *)set.end - 1;
    bool is_complement = *item == '^';
    bool found = false;
    for (item += is_complement; item < close && !found;) {
        if (item[0] == '%') {
            found = is_in_class(character, item[1]);
            item += 2;
        } else if (item[1] == '-' && item + 2 < close) {
            found = item[0] <= character && character <= item[2];
            item += 3;
        } else {
            found = *item++ == character;
        }
    }
    return found != is_complement;
}

static const char *skip_set(const matcher *self, const char *open) {
    const char *end = end_of(self->pattern);
    const char *first = open + 1 + (open + 1 < end && open[1] == '^');
    for (const char *at = first; at < end; at += *at == '%' && at + 1 < end ? 2 : 1) {
        if (*at == ']' && at > first) {
            return at + 1;
        }
    }
    script_fail(self->L, "malformed pattern (missing ']')");
}

static atom read_atom(const matcher *self, const char *pattern) {
    if (*pattern == '[') {
        return (atom){pattern, skip_set(self, pattern)};
    }
    if (*pattern == '%' && pattern + 1 == end_of(self->pattern)) {
        script_fail(self->L, "malformed pattern (ends with '%%')");
    }
    return (atom){pattern, pattern + (*pattern == '%' ? 2 : 1)};
}

static inline bool atom_matches(const matcher *self, atom wanted, const char *at) {
    if (at == end_of(self->subject)) {
        return false;
    }
    switch (wanted.start[0]) {
    case '.':
        return true;
    case '%':
        return is_in_class((unsigned char)*at, (unsigned char)wanted.start[1]);
    case '[':
        budget_check_time(self->L); /* a set can be as long as the subject */
        return is_in_set((unsigned char)*at, wanted);
    default:
        return wanted.start[0] == *at;
    }
}

/* ---- Items that can be tried in several ways. Each matches all the rest of the pattern. ---- */

static const char *match_longest(matcher *self, const char *at, atom wanted, size_t fewest,
                                 size_t most) {
    size_t count = 0;
    while (count < most && atom_matches(self, wanted, at + count)) {
        count++;
    }
    const char *end = NULL;
    for (count++; !end && count > fewest; count--) {
        end = match_from(self, at + count - 1, wanted.end + 1);
    }
    return end;
}

static const char *match_shortest(matcher *self, const char *at, atom wanted) {
    const char *end;
    while (!(end = match_from(self, at, wanted.end + 1)) && atom_matches(self, wanted, at)) {
        at++;
    }
    return end;
}

static const char *match_repeated(matcher *self, const char *at, atom wanted) {
    char quantifier = *wanted.end;
    if (quantifier == '-') {
        return match_shortest(self, at, wanted);
    }
    return match_longest(self, at, wanted, quantifier == '+', quantifier == '?' ? 1 : SIZE_MAX);
}

static const char *open_capture(matcher *self, const char *at, const char *pattern) {
    if (self->capture_count == MOST_CAPTURES) {
        script_fail(self->L, "too many captures");
    }
    bool is_position = pattern + 1 < end_of(self->pattern) && pattern[1] == ')';
    self->captures[self->capture_count++] = (capture){at, is_position ? at : NULL, is_position};
    const char *end = match_from(self, at, pattern + 1 + is_position);
    self->capture_count -= end == NULL;
    return end;
}

static const char *close_capture(matcher *self, const char *at, const char *pattern) {
    int open = self->capture_count - 1;
    while (open >= 0 && self->captures[open].end) {
        open--;
    }
    if (open < 0) {
        script_fail(self->L, "invalid pattern capture");
    }
    self->captures[open].end = at;
    const char *end = match_from(self, at, pattern + 1);
    self->captures[open].end = end ? at : NULL;
    return end;
}

/* ---- Items with one way to match. Each gives where it ends, and moves the pattern on. ---- */

static const char *match_balanced(const matcher *self, const char *at, const char **pattern) {
    if (end_of(self->pattern) - *pattern < 4) {
        script_fail(self->L, "malformed pattern (missing arguments to '%%b')");
    }
    char open = (*pattern)[2];
    char close = (*pattern)[3];
    *pattern += 4;
    if (at == end_of(self->subject) || *at != open) {
        return NULL;
    }
    for (size_t unclosed = 1; ++at < end_of(self->subject);) {
        if (*at != close) {
            unclosed += *at == open;
        } else if (--unclosed == 0) {
            return at + 1;
        }
    }
    return NULL;
}

static const char *match_frontier(const matcher *self, const char *at, const char **pattern) {
    const char *open = *pattern + 2;
    if (open == end_of(self->pattern) || *open != '[') {
        script_fail(self->L, "missing '[' after '%%f' in pattern");
    }
    atom set = read_atom(self, open);
    *pattern = set.end;
    int before = at == self->subject.data ? 0 : (unsigned char)at[-1];
    int after = at == end_of(self->subject) ? 0 : (unsigned char)*at;
    return !is_in_set(before, set) && is_in_set(after, set) ? at : NULL;
}

static const char *match_again(const matcher *self, const char *at, const char **pattern) {
    int number = (*pattern)[1] - '0';
    *pattern += 2;
    if (number < 1 || number > self->capture_count || !self->captures[number - 1].end) {
        script_fail(self->L, "invalid capture index %%%d in pattern", number);
    }
    const capture *earlier = &self->captures[number - 1];
    size_t length = (size_t)(earlier->end - earlier->start);
    bool fits = !earlier->is_position && length <= (size_t)(end_of(self->subject) - at);
    return fits && memcmp(at, earlier->start, length) == 0 ? at + length : NULL;
}

/* ---- Sequences ---- */

static bool is_quantifier(char character) {
    return character == '*' || character == '+' || character == '-' || character == '?';
}

static const char *match_items(matcher *self, const char *at, const char *pattern) {
    const char *end = end_of(self->pattern);
    while (at && pattern < end) {
        int escaped = *pattern == '%' && pattern + 1 < end ? (unsigned char)pattern[1] : 0;
        if (*pattern == '(' || *pattern == ')') {
            return (*pattern == '(' ? open_capture : close_capture)(self, at, pattern);
        }
        if (*pattern == '$' && pattern + 1 == end) {
            return at == end_of(self->subject) ? at : NULL;
        }
        if (escaped == 'b' || escaped == 'f') {
            budget_check_time(self->L);
            at = (escaped == 'b' ? match_balanced : match_frontier)(self, at, &pattern);
        } else if (escaped >= '0' && escaped <= '9') {
            budget_check_time(self->L);
            at = match_again(self, at, &pattern);
        } else {
            atom wanted = read_atom(self, pattern);
            bool is_repeated = wanted.end < end && is_quantifier(*wanted.end);
            bool matches = atom_matches(self, wanted, at);
            if (is_repeated && matches) {
                return match_repeated(self, at, wanted);
            }
            bool is_optional = is_repeated && *wanted.end != '+';
            at = matches || is_optional ? at + matches : NULL;
            pattern = wanted.end + is_repeated;
        }
    }
    return at;
}

static inline const char *match_from(matcher *self, const char *at, const char *pattern) {
    budget_check_time(self->L);
    if (++self->depth > DEEPEST_MATCH) {
        script_fail(self->L, "pattern too complex");
    }
    const char *end = pattern == end_of(self->pattern) ? at : match_items(self, at, pattern);
    self->depth--;
    return end;
}

const char *pattern_match(matcher *self, const char *start) {
    self->depth = 0;
    self->capture_count = 0;
    return match_from(self, start, self->pattern.data);
}
