/* A file or standard input, read as one message or as one for each line. */
#ifndef WEIR_APP_MESSAGE_SOURCE_H
#define WEIR_APP_MESSAGE_SOURCE_H

#include <weir/buffer.h>

typedef struct message_source {
    const char *name;
    int descriptor;
    bool by_lines;
    size_t limit; /* of one message's text */
    weir_buffer pending;
    size_t taken;    /* bytes of `pending` already given out */
    size_t searched; /* bytes after those that hold no line end */
    int line;        /* of the latest text given out */
    bool at_end;
} message_source;

typedef enum source_result {
    SOURCE_TEXT,
    SOURCE_WOULD_WAIT,
    SOURCE_END,
    SOURCE_FAILED,
} source_result;

/* "-" is standard input. */
bool source_open(message_source *source, const char *path, bool by_lines, size_t limit,
                 weir_error *error);
void source_close(message_source *source);

/* The text lasts until the next call. Lines come without their LF or CRLF; empty ones and a byte
 * order mark are passed over. */
source_result source_next(message_source *source, bool may_wait, weir_span *text,
                          weir_error *error);

/* Ends the life of the last text early, which frees its memory if it was large. */
void source_drop_text(message_source *source);

#endif
