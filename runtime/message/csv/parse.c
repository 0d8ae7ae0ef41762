/* Building the tree from a document's rows. */
#include "message/csv/layout.h"

typedef struct builder {
    message_heap *heap;
    placed_node top;
    csv_reader *reader;
    text_window window;
    csv_layout *layout;
    size_t node_count;
    weir_error *error;
} builder;

static bool add_cells(builder *self, placed_node row) {
    const csv_layout *layout = self->layout;
    for (size_t i = 0; i < layout->width; i++) {
        csv_cell cell = *csv_cell_at(self->reader, i);
        if (layout->is_padded && i > 0 && csv_has_pad(cell.source)) {
            cell = (csv_cell){weir_span_after(cell.source, 1), cell.length - 1};
        }
        if (layout->columns[i].is_unnamed && (i > 0 || cell.length == 0)) {
            continue;
        }
        weir_span text = weir_csv_value(&cell, &self->heap->arena);
        if (!text.data) {
            return weir_fail_memory(self->error);
        }
        placed_node field = tree_add_child(self->heap, row, layout->columns[i].name, self->error);
        if (!field.id) {
            return false;
        }
        node_set_span(field.node, WEIR_VALUE_TEXT, text);
        node_set_source(field.node, cell.source);
    }
    return true;
}

static bool add_row(builder *self, weir_span blank_rows) {
    self->node_count += 1 + self->layout->width;
    if (self->node_count > WEIR_MAX_PARSED_NODES) {
        return window_fail(&self->window, self->reader->source.data, self->error, WEIR_ERROR_LIMIT,
                           "there are more than %d rows and cells", WEIR_MAX_PARSED_NODES);
    }
    placed_node row = tree_add_child(self->heap, self->top, WEIR_SPAN(CSV_ROW_NAME), self->error);
    if (!row.id) {
        return false;
    }
    node_set_value(row.node, weir_csv_domain.blank);
    node_set_source(row.node, self->reader->source);
    if (blank_rows.length > 0) {
        node_spelling *spelling = weir_heap_allocate(self->heap, sizeof *spelling, self->error);
        if (!spelling) {
            return false;
        }
        *spelling = (node_spelling){.before = blank_rows};
        row.node->spelling = spelling;
    }
    return add_cells(self, row);
}

static bool build(builder *self) {
    csv_reader *reader = self->reader;
    weir_span rest;
    csv_outcome outcome = weir_csv_read_layout(reader, &self->window, &self->heap->arena,
                                               self->layout, &rest, self->error);
    while (outcome == CSV_RECORD) {
        self->layout->trailer = rest;
        self->layout->ends_open = reader->line_end.length == 0;
        outcome = weir_csv_read_row(reader, &self->window, self->layout, &rest, self->error);
        if (outcome == CSV_RECORD &&
            !add_row(self, span_between(self->layout->trailer.data, reader->source.data))) {
            return false;
        }
    }
    return outcome == CSV_END;
}

bool weir_csv_parse(message_heap *heap, node_id top, weir_error *error) {
    message_part *part = pool_node(heap->pool, top)->part;
    builder self = {.heap = heap, .top = pool_place(heap->pool, top), .error = error};
    self.reader = weir_domain_state(heap->owner->workspace, DOMAIN_CSV, sizeof *self.reader, error);
    self.layout = self.reader ? weir_heap_allocate(heap, sizeof *self.layout, error) : NULL;
    if (!self.layout || !weir_window_whole(&self.window, part, error)) {
        return false;
    }
    part->layout = self.layout;
    bool ok = build(&self);
    if (csv_get_buffer_size(&self.reader->parser) > TEXT_PIECE_SIZE) {
        weir_csv_reader_free(self.reader);
    }
    return ok;
}
