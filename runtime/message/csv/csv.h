/* The CSV domain: a top holds rows, and a row holds cells that are named after their columns. */
#ifndef WEIR_MESSAGE_CSV_H
#define WEIR_MESSAGE_CSV_H

#include "message/field.h"

#define CSV_ROW_NAME "Row"

/* The first is what a new document uses. */
#define CSV_SEPARATORS ",;\t|"

enum {
    CSV_MAX_COLUMNS = 16384
};

static inline bool csv_is_row(const tree_node *node) {
    return node->domain == DOMAIN_CSV && node->depth == 1;
}

static inline bool csv_is_cell(const tree_node *node) {
    return node->domain == DOMAIN_CSV && node->depth == 2;
}

/* Adds the rows that a field converts to, after one of the top's or, given 0, after all. */
bool weir_csv_insert_rows(weir_field top, node_id after, weir_field source, weir_error *error);

/* The domain's hooks of these names. */
bool weir_csv_parse(message_heap *heap, node_id top, weir_error *error);
bool weir_csv_write(weir_field top, const weir_charset *charset, weir_buffer *bytes,
                    weir_error *error);
bool weir_csv_write_part(weir_field row, weir_buffer *bytes, weir_error *error);
bool weir_csv_convert(struct cloner *copy, node_id source);
extern const struct part_scanner weir_csv_scanner;

#endif
