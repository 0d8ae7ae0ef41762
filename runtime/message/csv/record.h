/* Reading CSV a record at a time. libcsv checks the quotes and finds the cells; from their lengths
 * the reader knows where each was spelled. */
#ifndef WEIR_MESSAGE_CSV_RECORD_H
#define WEIR_MESSAGE_CSV_RECORD_H

#include "message/text.h"

#include <csv.h>

typedef struct csv_cell {
    weir_span source; /* with any quotes */
    size_t length;    /* of its value */
} csv_cell;

typedef enum csv_outcome {
    CSV_RECORD,
    CSV_END,
    CSV_NEEDS_MORE, /* the window ends inside the record */
    CSV_FAILED,
} csv_outcome;

/* All zeros is a reader that was not yet used. */
typedef struct csv_reader {
    /* The last record. */
    weir_span source; /* with its line end, if it has one */
    weir_span line_end;
    size_t count;
    size_t filled; /* the cells that have quotes, or more than white space */
    size_t width;  /* the count, without the empty cells at the end */
    weir_buffer cells;
    const char *fault; /* where it was wrong, if it was */

    struct csv_parser parser;
    const char *next_cell;
    bool has_ended;
} csv_reader;

/* Takes the next record that is not blank off `*rest`, which runs to the end of the window. Blank
 * ones are taken off whatever the outcome. An error does not yet say where its fault is. */
csv_outcome weir_csv_read(csv_reader *reader, char separator, bool is_last, weir_span *rest,
                          weir_error *error);

void weir_csv_reader_free(csv_reader *reader);

static inline const csv_cell *csv_cell_at(const csv_reader *reader, size_t index) {
    return (const csv_cell *)(const void *)reader->cells.data + index;
}

static inline bool csv_is_quoted(weir_span source) {
    return source.length > 0 && source.data[0] == '"';
}

static inline bool csv_has_pad(weir_span source) {
    return source.length > 0 && source.data[0] == ' ';
}

static inline bool csv_is_filled(const csv_cell *cell) {
    return cell->source.length > 0 &&
           (cell->source.data[0] > ' ' || weir_span_trim(cell->source).length > 0);
}

/* The value, which points into the text unless it has quotes of its own. NULL if memory runs out.
 */
weir_span weir_csv_value(const csv_cell *cell, weir_arena *arena);

#endif
