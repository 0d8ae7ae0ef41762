/* Immutable bytes with a reference count, shared between threads. Bodies travel as blobs, so one
 * that is not edited is never copied. NULL is an empty blob to every function that reads one. */
#ifndef WEIR_BLOB_H
#define WEIR_BLOB_H

#include <weir/error.h>
#include <weir/span.h>

typedef struct weir_blob weir_blob;

WEIR_API weir_blob *weir_blob_copy(weir_span bytes, weir_error *error);

/* A blob whose bytes the caller writes through `*data` before sharing it. */
WEIR_API weir_blob *weir_blob_new(size_t length, char **data, weir_error *error);

WEIR_API weir_span weir_blob_span(const weir_blob *blob);
WEIR_API weir_blob *weir_blob_retain(weir_blob *blob);
WEIR_API void weir_blob_release(weir_blob *blob);

#endif
