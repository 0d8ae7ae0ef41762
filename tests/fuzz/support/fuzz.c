#include "support/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

weir_error error;
weir_arena scratch;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    error = (weir_error){0};
    fuzz((weir_span){(const char *)data, size});
    weir_arena_free(&scratch);
    return 0;
}

size_t take_choice(weir_span *input, size_t count) {
    if (input->length == 0) {
        return 0;
    }
    unsigned char choice = (unsigned char)(input->data[0] - '0');
    *input = weir_span_after(*input, 1);
    return choice % count;
}

weir_span take_part(weir_span *input) {
    weir_span part;
    if (!weir_span_split(*input, '~', &part, input)) {
        *input = WEIR_SPAN("");
    }
    return part;
}

weir_span keep(weir_buffer *buffer) {
    weir_span kept = {weir_arena_copy(&scratch, weir_buffer_span(buffer)), buffer->length};
    require(kept.data && !buffer->failed);
    weir_buffer_free(buffer);
    return kept;
}

void fail_at(const char *file, int line, const char *claim) {
    fprintf(stderr, "%s:%d: not true: %s\nlast error: %s: %s\n", file, line, claim, error.code,
            error.text);
    abort();
}

static void show(const char *label, weir_span bytes) {
    weir_buffer shown = {0};
    weir_append_printable(&shown, bytes);
    fprintf(stderr, "%s: %s\n", label, weir_buffer_text(&shown));
    weir_buffer_free(&shown);
}

void require_same_at(const char *file, int line, weir_span actual, weir_span expected) {
    if (!weir_span_equal(actual, expected)) {
        show("  actual", actual);
        show("expected", expected);
        fail_at(file, line, "the two are the same");
    }
}

void require_cause_at(const char *file, int line) {
    if (error.code[0] == '\0' || weir_error_is(&error, WEIR_ERROR_SYSTEM) ||
        error.text[0] == '\0' || !weir_is_utf8(weir_span_of(error.text))) {
        fail_at(file, line, "the error names a cause");
    }
    error = (weir_error){0};
}
