/* Finding a document's separator, and its header under any title. */
#ifndef WEIR_MESSAGE_CSV_DIALECT_H
#define WEIR_MESSAGE_CSV_DIALECT_H

#include "message/csv/record.h"

typedef struct csv_dialect {
    char separator;
    bool is_stated;    /* by a sep= line */
    const char *start; /* the header is the first record from here on */
} csv_dialect;

/* The window is at the start of the document. Success is CSV_RECORD. */
csv_outcome weir_csv_find_dialect(csv_reader *reader, const text_window *window,
                                  csv_dialect *dialect, weir_error *error);

#endif
