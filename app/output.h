/* Writing results to standard output, and knowing how much of them got there. */
#ifndef WEIR_APP_OUTPUT_H
#define WEIR_APP_OUTPUT_H

#include <weir/buffer.h>

/* `*written` says how many bytes went, also on failure. */
bool output_write(weir_span bytes, size_t *written, weir_error *error);

/* If standard output is a file, waits until it is on disk. */
bool output_sync(weir_error *error);

/* Writes the buffer and frees it. */
bool output_finish(weir_buffer *text, weir_error *error);

#endif
