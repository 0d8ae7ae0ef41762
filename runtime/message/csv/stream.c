/* Giving each row with its header, as the text goes by. */
#include "message/csv/layout.h"
#include "message/split.h"

typedef struct scanner {
    csv_reader reader;
    weir_arena arena;
    csv_layout layout; /* what it has from the text does not outlast the window */
    weir_buffer heading;
} scanner;

static csv_outcome read_heading(scanner *self, part_stream *stream, weir_span *rest,
                                weir_error *error) {
    csv_outcome outcome = weir_csv_read_layout(&self->reader, &stream->window, &self->arena,
                                               &self->layout, rest, error);
    if (outcome != CSV_RECORD) {
        return outcome;
    }
    stream->needs_tree = !step_takes_next(stream->steps);
    weir_csv_write_hint(&self->layout, &self->heading);
    weir_buffer_append_span(&self->heading, self->layout.header);
    return weir_buffer_check(&self->heading, error) ? CSV_RECORD : CSV_FAILED;
}

static void add_part(const scanner *self, part_stream *stream) {
    weir_buffer_append_span(&stream->parts, weir_buffer_span(&self->heading));
    weir_buffer_append_span(&stream->parts, self->reader.source);
    if (self->reader.line_end.length == 0) {
        weir_buffer_append_span(&stream->parts, self->layout.line_end);
    }
    stream_end_part(stream);
}

static bool scan(void *state, part_stream *stream, weir_error *error) {
    scanner *self = state;
    const text_window *window = &stream->window;
    weir_span rest = span_between(window_at(window, stream->keep_from), span_end(window->text));
    csv_outcome outcome =
        self->heading.length > 0 ? CSV_RECORD : read_heading(self, stream, &rest, error);
    while (outcome == CSV_RECORD && !stream->needs_tree) {
        outcome = weir_csv_read_row(&self->reader, window, &self->layout, &rest, error);
        stream->keep_from = window_offset_of(window, rest.data);
        if (outcome == CSV_RECORD && step_takes_next(&stream->steps[1])) {
            add_part(self, stream);
        }
    }
    return outcome != CSV_FAILED;
}

static void release(void *state) {
    scanner *self = state;
    weir_csv_reader_free(&self->reader);
    weir_arena_free(&self->arena);
    weir_buffer_free(&self->heading);
}

const part_scanner weir_csv_scanner = {
    .state_size = sizeof(scanner),
    .scan = scan,
    .release = release,
};
