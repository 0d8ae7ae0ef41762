#include "message/csv/record.h"

#include "message/csv/csv.h"

enum {
    GROWTH = 16 * 1024 /* libcsv's buffer grows by steps, and never doubles */
};

/* libcsv would otherwise trim spaces and tabs. */
static int is_never_space(unsigned char c) {
    (void)c;
    return 0;
}

static size_t count_quotes(const char *text, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += text[i] == '"';
    }
    return count;
}

static void on_cell(void *value, size_t length, void *context) {
    csv_reader *self = context;
    csv_cell cell = {{self->next_cell, length}, length};
    if (self->next_cell < span_end(self->source) && *self->next_cell == '"') {
        cell.source.length += 2 + count_quotes(value, length);
    }
    self->next_cell = span_end(cell.source) + 1;
    if (++self->count <= CSV_MAX_COLUMNS) {
        weir_buffer_append(&self->cells, &cell, sizeof cell);
    }
    if (csv_is_filled(&cell)) {
        self->filled++;
        self->width = self->count;
    }
}

static void on_record(int terminator, void *context) {
    (void)terminator;
    ((csv_reader *)context)->has_ended = true;
}

static void start_record(csv_reader *self, char separator, weir_span rest) {
    if (!self->parser.options) {
        csv_init(&self->parser, CSV_STRICT | CSV_REPALL_NL);
        csv_set_space_func(&self->parser, is_never_space);
        csv_set_blk_size(&self->parser, GROWTH);
    }
    csv_fini(&self->parser, NULL, NULL, NULL); /* forgets a record that was left unfinished */
    csv_set_delim(&self->parser, (unsigned char)separator);
    weir_buffer_clear(&self->cells);
    self->source = rest;
    self->next_cell = rest.data;
    self->count = self->filled = self->width = 0;
    self->has_ended = false;
}

/* Up to and with the first CR or LF. */
static size_t line_length(weir_span text) {
    size_t length = 0;
    while (length < text.length && text.data[length] != '\n' && text.data[length] != '\r') {
        length++;
    }
    return length + (length < text.length);
}

/* libcsv cannot be stopped from a callback, so it is given one line at a time. */
static bool parse_lines(csv_reader *self, weir_span *rest, weir_error *error) {
    while (!self->has_ended && rest->length > 0) {
        size_t length = line_length(*rest);
        size_t parsed = csv_parse(&self->parser, rest->data, length, on_cell, on_record, self);
        *rest = weir_span_after(*rest, parsed);
        if (parsed == length) {
            continue;
        }
        self->fault = rest->data;
        if (csv_error(&self->parser) != CSV_EPARSE) {
            return weir_fail_memory(error);
        }
        return weir_fail(error, WEIR_ERROR_PARSE,
                         *self->next_cell == '"'
                             ? "there is more after a cell's closing quote; a quote inside a cell "
                               "must be doubled"
                             : "a cell with a quote in it must start with one");
    }
    return true;
}

static csv_outcome read_record(csv_reader *self, bool is_last, weir_span rest, weir_error *error) {
    if (!parse_lines(self, &rest, error)) {
        return CSV_FAILED;
    }
    if (rest.length == 0 && !is_last) {
        return CSV_NEEDS_MORE;
    }
    self->line_end = (weir_span){rest.data - self->has_ended, self->has_ended};
    if (!self->has_ended) {
        csv_parse(&self->parser, "\n", 1, on_cell, on_record, self);
    } else if (self->line_end.data[0] == '\r' && weir_span_skip(&rest, "\n")) {
        self->line_end.length++;
    }
    self->fault = self->has_ended ? self->source.data : self->next_cell;
    self->source = span_between(self->source.data, rest.data);
    if (self->cells.failed || csv_error(&self->parser) != CSV_SUCCESS) {
        weir_error_set(error, WEIR_ERROR_SYSTEM, "out of memory");
    } else if (!self->has_ended) {
        weir_error_set(error, WEIR_ERROR_PARSE, "this quote is never closed");
    } else if (self->count > CSV_MAX_COLUMNS) {
        weir_error_set(error, WEIR_ERROR_LIMIT, "a row has more than %d cells", CSV_MAX_COLUMNS);
    } else {
        return CSV_RECORD;
    }
    return CSV_FAILED;
}

csv_outcome weir_csv_read(csv_reader *reader, char separator, bool is_last, weir_span *rest,
                          weir_error *error) {
    while (rest->length > 0) {
        start_record(reader, separator, *rest);
        csv_outcome outcome = read_record(reader, is_last, *rest, error);
        if (outcome != CSV_RECORD) {
            return outcome;
        }
        *rest = weir_span_after(*rest, reader->source.length);
        if (reader->filled > 0) {
            return CSV_RECORD;
        }
    }
    return is_last ? CSV_END : CSV_NEEDS_MORE;
}

void weir_csv_reader_free(csv_reader *reader) {
    if (reader->parser.options) {
        csv_free(&reader->parser);
    }
    weir_buffer_free(&reader->cells);
    *reader = (csv_reader){0};
}

weir_span weir_csv_value(const csv_cell *cell, weir_arena *arena) {
    const char *inside = cell->source.data + csv_is_quoted(cell->source);
    if (cell->source.length <= cell->length + 2) {
        return (weir_span){inside, cell->length};
    }
    char *value = weir_arena_allocate(arena, cell->length);
    for (size_t i = 0; value && i < cell->length; i++) {
        value[i] = *inside;
        inside += *inside == '"' ? 2 : 1;
    }
    return (weir_span){value, cell->length};
}
