/* Each separator is tried on the first rows. The best is one under which they all have as many
 * cells as the header, where the header is the first row with more than one cell filled. */
#include "message/csv/dialect.h"

#include "message/csv/csv.h"

#include <ctype.h>
#include <strings.h>

enum {
    MOST_TITLES = 10,
    SAMPLE_ROWS = 20,
};

/* What the start of the text looks like with one separator. */
typedef struct trial {
    char separator;
    const char *header; /* NULL if no row has several cells */
    size_t width;
    size_t titles;
    size_t rows;
    bool fits;
    bool is_title_apart; /* by a blank row, or by being padded to the table's width */
    bool has_names;      /* the header looks like one: no number, and no space after a separator */
    bool has_digits;     /* and the rows do not */
} trial;

typedef struct inspection {
    csv_reader *reader;
    const text_window *window;
    weir_span text; /* after any sep= line */
    weir_error *error;
    csv_outcome outcome; /* CSV_RECORD, unless the inspection could not be finished */
} inspection;

/* A fault in the text is the separator's, until that has been chosen. */
static csv_outcome read_sample(inspection *self, char separator, weir_span *rest) {
    weir_error error;
    csv_outcome outcome =
        weir_csv_read(self->reader, separator, self->window->is_last, rest, &error);
    if (outcome == CSV_FAILED && weir_error_is(&error, WEIR_ERROR_SYSTEM)) {
        *self->error = error;
        self->outcome = CSV_FAILED;
    } else if (outcome == CSV_NEEDS_MORE && self->outcome == CSV_RECORD) {
        self->outcome = CSV_NEEDS_MORE;
    }
    return outcome;
}

static bool has_any(weir_span text, int (*is_wanted)(int)) {
    for (size_t i = 0; i < text.length; i++) {
        if (is_wanted((unsigned char)text.data[i])) {
            return true;
        }
    }
    return false;
}

static int is_letter(int c) {
    return isalpha(c) || c >= 0x80;
}

static bool has_names(const csv_reader *reader) {
    for (size_t i = 0; i < reader->count; i++) {
        weir_span cell = csv_cell_at(reader, i)->source;
        if (cell.length > 0 && (!has_any(cell, is_letter) || cell.data[0] == ' ')) {
            return false;
        }
    }
    return true;
}

/* Without a row of several filled cells, a first row that ends in separators is the header. */
static void find_header(inspection *self, weir_span *rest, trial *result) {
    const csv_reader *reader = self->reader;
    const char *title_end = NULL;
    size_t first_count = 0;
    for (; result->titles <= MOST_TITLES; result->titles++) {
        if (read_sample(self, result->separator, rest) != CSV_RECORD) {
            break;
        }
        if (reader->filled > 1) {
            result->header = reader->source.data;
            result->is_title_apart |= title_end && title_end != reader->source.data;
            return;
        }
        first_count = title_end ? first_count : reader->count;
        result->is_title_apart = reader->count > 1;
        title_end = rest->data;
    }
    *rest = self->text;
    result->titles = 0;
    if (first_count > 1 && read_sample(self, result->separator, rest) == CSV_RECORD) {
        result->header = reader->source.data;
    }
}

static trial try_separator(inspection *self, char separator, bool has_rivals) {
    const csv_reader *reader = self->reader;
    weir_span rest = self->text;
    trial result = {.separator = separator};
    find_header(self, &rest, &result);
    result.fits = result.header != NULL;
    if (!result.header || (result.titles == 0 && !has_rivals)) {
        return result;
    }
    size_t count = reader->count;
    result.width = reader->width;
    result.has_names = has_names(reader);
    for (csv_outcome outcome; result.fits && result.rows < SAMPLE_ROWS &&
                              (outcome = read_sample(self, separator, &rest)) != CSV_END;
         result.rows++) {
        result.fits =
            outcome == CSV_RECORD && reader->count >= result.width && reader->width <= count;
        result.has_digits |= result.fits && has_any(reader->source, isdigit);
    }
    return result;
}

static bool is_sure_of_header(const trial *tried) {
    return tried->titles == 0 || (tried->is_title_apart && tried->has_names) ||
           (tried->has_names && tried->has_digits && tried->fits);
}

/* Higher is better. At 0, the text is better read as one column. */
static size_t rank(const trial *tried) {
    if (!tried->header || (!is_sure_of_header(tried) && (!tried->fits || tried->rows == 0))) {
        return 0;
    }
    size_t grade = is_sure_of_header(tried) ? 2U + 2U * tried->fits + (tried->titles == 0) : 1U;
    /* Tabs are hardly ever in a cell, as the other separators are. */
    bool is_tab = tried->separator == '\t' && tried->fits;
    return grade * (CSV_MAX_COLUMNS + 2) + (is_tab ? CSV_MAX_COLUMNS + 1 : tried->width);
}

/* Leaves the candidates that occur near the start. */
static void list_candidates(weir_span text, char candidates[sizeof CSV_SEPARATORS]) {
    size_t length = text.length < TEXT_PIECE_SIZE ? text.length : TEXT_PIECE_SIZE;
    for (const char *separator = CSV_SEPARATORS; *separator; separator++) {
        if (memchr(text.data, *separator, length)) {
            *candidates++ = *separator;
        }
    }
    *candidates = '\0';
}

static bool choose(inspection *self, const char *candidates, trial *best) {
    char rival = '\0';
    for (const char *separator = candidates; *separator; separator++) {
        trial tried = try_separator(self, *separator, candidates[1] != '\0');
        if (rank(&tried) > rank(best)) {
            *best = tried;
            rival = '\0';
        } else if (rank(&tried) > 0 && rank(&tried) == rank(best)) {
            rival = *separator;
        }
    }
    if (self->outcome != CSV_RECORD) {
        return false;
    }
    self->outcome = CSV_FAILED;
    if (rival) {
        return window_fail(self->window, best->header, self->error, WEIR_ERROR_PARSE,
                           "the separator could be '%c' or '%c'; say which in a first line such as "
                           "sep=%c",
                           best->separator, rival, rival);
    }
    if (best->header && !is_sure_of_header(best)) {
        return window_fail(self->window, best->header, self->error, WEIR_ERROR_PARSE,
                           "this has more cells than the line above, so it is either the header "
                           "under a title or a row with '%c' in its cell; remove the title, or "
                           "quote the cell",
                           best->separator);
    }
    return true;
}

/* Excel's own way to name the separator. Gives it, or '\0'. */
static char take_hint(weir_span *text) {
    weir_span rest = *text;
    bool is_quoted = weir_span_skip(&rest, "\"");
    if (rest.length < strlen("sep=,") || strncasecmp(rest.data, "sep=", strlen("sep=")) != 0) {
        return '\0';
    }
    char separator = rest.data[strlen("sep=")];
    rest = weir_span_after(rest, strlen("sep=,"));
    if (separator == '"' || (separator != '\t' && !ispunct((unsigned char)separator)) ||
        (is_quoted && !weir_span_skip(&rest, "\""))) {
        return '\0';
    }
    while (rest.length > 0 && rest.data[0] == separator) {
        rest = weir_span_after(rest, 1);
    }
    bool has_return = weir_span_skip(&rest, "\r");
    if (!weir_span_skip(&rest, "\n") && !has_return) {
        return '\0';
    }
    *text = rest;
    return separator;
}

csv_outcome weir_csv_find_dialect(csv_reader *reader, const text_window *window,
                                  csv_dialect *dialect, weir_error *error) {
    inspection self = {reader, window, window->text, error, CSV_RECORD};
    char candidates[sizeof CSV_SEPARATORS] = {take_hint(&self.text)};
    bool is_stated = candidates[0] != '\0';
    trial best = {.separator = (char)(is_stated ? candidates[0] : CSV_SEPARATORS[0])};
    if (!window->is_last && self.text.length < TEXT_PIECE_SIZE) {
        return CSV_NEEDS_MORE;
    }
    if (!is_stated) {
        list_candidates(self.text, candidates);
    }
    if (!choose(&self, candidates, &best)) {
        return self.outcome;
    }
    *dialect = (csv_dialect){best.separator, is_stated, best.header ? best.header : self.text.data};
    return CSV_RECORD;
}
