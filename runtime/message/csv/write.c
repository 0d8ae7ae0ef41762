/* Writing CSV. The columns are those of the header that some row still has, and then any new ones
 * in the order in which they first appear. What still has its source is copied from it. */
#include "message/csv/layout.h"

#include <ctype.h>
#include <xxhash.h>

enum {
    NAME_BUCKETS = 512
};

/* A column's index plus one, or 0 for none. */
typedef uint16_t column_link;
_Static_assert(CSV_MAX_COLUMNS < UINT16_MAX, "a link must reach every column");

typedef struct column {
    csv_column heading; /* a new one has no source */
    bool is_used;
    column_link next_in_bucket;
    node_id row; /* the last row that had a cell in it */
    node_id cell;
} column;

typedef struct writer {
    const weir_message *message;
    const csv_layout *layout;
    node_id first_row;
    node_id last_row;
    weir_buffer columns;
    column_link buckets[NAME_BUCKETS];
    size_t used_count;
    bool has_same_columns;
    bool owes_pad; /* to the next cell, unless that has quotes */
    weir_buffer *output;
    weir_error *error;
} writer;

static const csv_layout new_layout = {.separator = ',', .line_end = {"\r\n", 2}};

static size_t column_count(const writer *self) {
    return self->columns.length / sizeof(column);
}

static column *column_at(const writer *self, size_t index) {
    return (column *)(void *)self->columns.data + index;
}

static node_id next_row(const writer *self, node_id row) {
    return row == self->last_row ? 0 : tree_view(self->message, row)->next;
}

/* ---- Choosing the columns ---- */

static size_t bucket_of(weir_span name) {
    return XXH3_64bits(name.data, name.length) % NAME_BUCKETS;
}

static bool add_column(writer *self, csv_column heading) {
    column_link *bucket = &self->buckets[bucket_of(heading.name)];
    weir_buffer_append(&self->columns, &(column){.heading = heading, .next_in_bucket = *bucket},
                       sizeof(column));
    *bucket = (column_link)column_count(self);
    return weir_buffer_check(&self->columns, self->error);
}

static bool has_room_for(const column *candidate, weir_span name, node_id row) {
    return candidate->row != row && weir_span_equal(candidate->heading.name, name);
}

/* The first with room from `start` on, which is nearly always that one; or else the first of all;
 * or else the count. A bucket runs from its last column to its first. */
static size_t find_column(const writer *self, weir_span name, node_id row, size_t start) {
    size_t count = column_count(self);
    if (start < count && has_room_for(column_at(self, start), name, row)) {
        return start;
    }
    size_t found = count;
    for (size_t link = self->buckets[bucket_of(name)]; link;) {
        size_t index = link - 1;
        if (index < start && found > start && found < count) {
            break;
        }
        found = has_room_for(column_at(self, index), name, row) ? index : found;
        link = column_at(self, index)->next_in_bucket;
    }
    return found;
}

/* Gives each of a row's cells a column, which is added if need be. */
static bool place_cells(writer *self, node_id row) {
    size_t next = 0;
    for (node_id id = tree_view(self->message, row)->first; id;) {
        const tree_node *cell = tree_view(self->message, id);
        size_t index = find_column(self, node_name(cell), row, next);
        if (index == CSV_MAX_COLUMNS) {
            return weir_fail(self->error, WEIR_ERROR_LIMIT, "CSV cannot have more than %d columns",
                             CSV_MAX_COLUMNS);
        }
        if (index == column_count(self) &&
            !add_column(self, (csv_column){.name = node_name(cell)})) {
            return false;
        }
        column *placed = column_at(self, index);
        placed->is_used = true;
        placed->row = row;
        placed->cell = id;
        next = index + 1;
        id = cell->next;
    }
    return true;
}

static bool choose_columns(writer *self) {
    const csv_layout *layout = self->layout;
    for (size_t i = 0; i < layout->count; i++) {
        if (!add_column(self, layout->columns[i])) {
            return false;
        }
    }
    bool uses_all = !self->first_row;
    size_t row_count = 0;
    for (node_id row = self->first_row; row; row = next_row(self, row)) {
        bool is_as_read = tree_view(self->message, row)->source && layout->count > 0;
        uses_all |= is_as_read;
        if (!is_as_read && !place_cells(self, row)) {
            return false;
        }
        if (++row_count * column_count(self) > weir_csv_domain.largest) {
            return weir_fail(self->error, WEIR_ERROR_LIMIT, "CSV cannot have more than %zu cells",
                             weir_csv_domain.largest);
        }
    }
    for (size_t i = 0; i < column_count(self); i++) {
        column *each = column_at(self, i);
        each->is_used |= uses_all || each->heading.is_unnamed;
        each->row = 0;
        self->used_count += each->is_used;
    }
    self->has_same_columns =
        self->used_count == layout->count && column_count(self) == layout->count;
    return self->used_count > 0 || !self->first_row ||
           weir_fail(self->error, WEIR_ERROR_PATH, "the rows of Root.CSV have no cells");
}

/* ---- Cells ---- */

/* A sign, and then digits with the marks that any locale puts among them. */
static bool is_signed_number(weir_span text) {
    bool has_digit = false;
    for (size_t i = 1; i < text.length; i++) {
        char c = text.data[i];
        bool is_exponent = (c | 0x20) == 'e' && has_digit && i + 1 < text.length;
        bool signs_exponent = (c == '+' || c == '-') && (text.data[i - 1] | 0x20) == 'e';
        bool ends_percentage = c == '%' && i + 1 == text.length;
        has_digit |= isdigit((unsigned char)c) != 0;
        if (!isdigit((unsigned char)c) && c != '.' && c != ',' && !is_exponent && !signs_exponent &&
            !ends_percentage) {
            return false;
        }
    }
    return has_digit;
}

static bool would_be_formula(weir_span text) {
    if (text.length > 0 && (text.data[0] == '\t' || text.data[0] == '\r')) {
        return true;
    }
    text = weir_span_trim(text);
    bool is_signed = text.length > 1 && (text.data[0] == '+' || text.data[0] == '-');
    return is_signed ? !is_signed_number(text)
                     : text.length > 0 && (text.data[0] == '=' || text.data[0] == '@');
}

/* In a header or a single column, any separator could be taken for the document's. */
static bool needs_quotes(const writer *self, weir_span text, bool is_new_name) {
    bool fears_all = is_new_name || self->used_count == 1;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c == self->layout->separator || c == '"' || c == '\n' || c == '\r' ||
            (fears_all && c && strchr(CSV_SEPARATORS, c))) {
            return true;
        }
    }
    return false;
}

static void write_text(writer *self, weir_span text, bool is_guarded, bool is_quoted) {
    weir_buffer *output = self->output;
    weir_buffer_append(output, " ", self->owes_pad && !is_quoted && !csv_is_quoted(text));
    weir_buffer_append(output, "\"", is_quoted);
    weir_buffer_append(output, "'", is_guarded);
    weir_span run = text;
    while (is_quoted && weir_span_split(text, '"', &run, &text)) {
        weir_buffer_append_span(output, run);
        weir_buffer_append_text(output, "\"\"");
    }
    weir_buffer_append_span(output, run);
    weir_buffer_append(output, "\"", is_quoted);
}

/* The source may be from a document with another separator. */
static void write_source(writer *self, weir_span source, bool insists_on_quotes) {
    bool adds_quotes =
        !csv_is_quoted(source) && (insists_on_quotes || needs_quotes(self, source, false));
    write_text(self, source, false, adds_quotes);
}

static void write_cell(writer *self, const tree_node *cell, bool insists_on_quotes) {
    weir_value value = node_value(cell);
    if (cell->source) {
        write_source(self, node_source(cell), insists_on_quotes);
    } else if (value.kind == WEIR_VALUE_BYTES && value.span.length > 0) {
        weir_value_format(self->output, value);
    } else {
        write_text(self, value.span, would_be_formula(value.span),
                   insists_on_quotes || needs_quotes(self, value.span, false));
    }
}

/* ---- Rows ---- */

/* Ends the line, unless what was copied has. */
static void write_line(writer *self, weir_span source) {
    weir_buffer_append_span(self->output, source);
    if (source.length == 0 || (span_end(source)[-1] != '\n' && span_end(source)[-1] != '\r')) {
        weir_buffer_append_span(self->output, self->layout->line_end);
    }
}

static void write_header(writer *self) {
    if (self->has_same_columns) {
        write_line(self, self->layout->header);
        return;
    }
    for (size_t i = 0, written = 0; i < column_count(self); i++) {
        const csv_column *heading = &column_at(self, i)->heading;
        if (!column_at(self, i)->is_used) {
            continue;
        }
        weir_buffer_append(self->output, &self->layout->separator, written > 0);
        self->owes_pad = written++ > 0 && self->layout->is_padded && !heading->source.data;
        if (heading->source.data) {
            write_source(self, heading->source, false);
        } else {
            write_text(self, heading->name, would_be_formula(heading->name),
                       needs_quotes(self, heading->name, true));
        }
    }
    write_line(self, WEIR_SPAN(""));
}

static bool is_blank(const writer *self, const tree_node *row) {
    for (node_id id = row->first; id; id = tree_view(self->message, id)->next) {
        weir_value value = node_value(tree_view(self->message, id));
        if ((value.kind == WEIR_VALUE_TEXT ? weir_span_trim(value.span) : value.span).length > 0) {
            return false;
        }
    }
    return true;
}

/* A row with nothing in it starts with quotes, or it would be read as a blank one. */
static bool write_row(writer *self, node_id id) {
    static const tree_node no_cell = {.value_kind = WEIR_VALUE_TEXT, .text = ""};
    const tree_node *row = tree_view(self->message, id);
    if (row->source && self->has_same_columns) {
        write_line(self, node_source(row));
        return true;
    }
    if (!place_cells(self, id)) {
        return false;
    }
    for (size_t i = 0, written = 0; i < column_count(self); i++) {
        const column *each = column_at(self, i);
        if (each->is_used) {
            weir_buffer_append(self->output, &self->layout->separator, written > 0);
            self->owes_pad = self->layout->is_padded && written > 0;
            write_cell(self, each->row == id ? tree_view(self->message, each->cell) : &no_cell,
                       written == 0 && is_blank(self, row));
            written++;
        }
    }
    write_line(self, WEIR_SPAN(""));
    return true;
}

static bool write_table(writer *self, bool keeps_blank_rows) {
    bool ok = choose_columns(self);
    if (ok && self->used_count > 0) {
        write_header(self);
    }
    for (node_id id = self->first_row; ok && id; id = next_row(self, id)) {
        const node_spelling *spelling = tree_view(self->message, id)->spelling;
        if (spelling && keeps_blank_rows) {
            weir_buffer_append_span(self->output, spelling->before);
        }
        ok = write_row(self, id);
    }
    weir_buffer_free(&self->columns);
    return ok && weir_buffer_check(self->output, self->error);
}

static writer start_writer(weir_field top, weir_buffer *bytes, weir_error *error) {
    const tree_node *node = field_node(top);
    const csv_layout *layout = part_layout(node);
    return (writer){
        .message = top.message,
        .layout = layout ? layout : &new_layout,
        .first_row = node->first,
        .last_row = node->last,
        .output = bytes,
        .error = error,
    };
}

/* Takes the last line end off again. */
static void leave_open(weir_buffer *bytes) {
    bytes->length -= bytes->data[bytes->length - 1] == '\n';
    bytes->length -= bytes->data[bytes->length - 1] == '\r';
}

bool weir_csv_write(weir_field top, const weir_charset *charset, weir_buffer *bytes,
                    weir_error *error) {
    writer self = start_writer(top, bytes, error);
    size_t start = bytes->length;
    weir_buffer_append_span(bytes, self.layout->preamble);
    if (!write_table(&self, true)) {
        return false;
    }
    if (self.layout->ends_open) {
        leave_open(bytes);
    }
    weir_buffer_append_span(bytes, self.layout->trailer);
    return weir_text_encode(field_node(top), charset, NULL, bytes, start, error);
}

bool weir_csv_write_part(weir_field row, weir_buffer *bytes, weir_error *error) {
    writer self = start_writer(weir_field_parent(row), bytes, error);
    self.first_row = self.last_row = (node_id)row.id;
    weir_csv_write_hint(self.layout, bytes);
    return write_table(&self, false);
}
