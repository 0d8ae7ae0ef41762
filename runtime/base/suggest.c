/* The nearest valid name, by edit distance. */
#include <weir/text.h>

#include <ctype.h>
#include <stdio.h>

enum {
    LONGEST_NAME = 64
};

static bool alike(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, substitutions and swaps of neighbours. Letter case is free. */
static size_t edit_distance(weir_span a, weir_span b) {
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = smaller(best, cost[i - 1][j - 1] + !alike(a.data[i - 1], b.data[j - 1]));
            if (i > 1 && j > 1 && alike(a.data[i - 1], b.data[j - 2]) &&
                alike(a.data[i - 2], b.data[j - 1])) {
                best = smaller(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = best;
        }
    }
    return cost[a.length][b.length];
}

void weir_suggest(weir_suggestion *suggestion, const char *candidate) {
    weir_span wanted = suggestion->wanted;
    weir_span name = weir_span_of(candidate);
    if (wanted.length > LONGEST_NAME || name.length > LONGEST_NAME) {
        return;
    }
    size_t distance = edit_distance(wanted, name);
    size_t longer = wanted.length > name.length ? wanted.length : name.length;
    bool plausible = distance <= longer / 2;
    if (plausible && (suggestion->hint[0] == '\0' || distance < suggestion->distance)) {
        suggestion->distance = distance;
        snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%s'?", candidate);
    }
}
