#include <weir/blob.h>

#include <stdatomic.h>
#include <stdlib.h>

struct weir_blob {
    atomic_size_t references;
    size_t length;
    char data[];
};

weir_blob *weir_blob_new(size_t length, char **data, weir_error *error) {
    weir_blob *blob = weir_allocated(malloc(sizeof *blob + length), error);
    if (blob) {
        atomic_init(&blob->references, 1);
        blob->length = length;
        *data = blob->data;
    }
    return blob;
}

weir_blob *weir_blob_copy(weir_span bytes, weir_error *error) {
    char *data = NULL;
    weir_blob *blob = weir_blob_new(bytes.length, &data, error);
    if (blob && bytes.length > 0) {
        memcpy(data, bytes.data, bytes.length);
    }
    return blob;
}

weir_span weir_blob_span(const weir_blob *blob) {
    return blob ? (weir_span){blob->data, blob->length} : WEIR_SPAN("");
}

weir_blob *weir_blob_retain(weir_blob *blob) {
    if (blob) {
        atomic_fetch_add_explicit(&blob->references, 1, memory_order_relaxed);
    }
    return blob;
}

void weir_blob_release(weir_blob *blob) {
    if (blob && atomic_fetch_sub_explicit(&blob->references, 1, memory_order_acq_rel) == 1) {
        free(blob);
    }
}
