/* Paths as errors show them. */
#include "message/field.h"

#include <ctype.h>

/* An error's text is short, and the cause must still fit after the path. */
enum {
    STEPS_AT_EACH_END = 8,
    LONGEST_SHOWN_NAME = 64,
};

static bool is_plain(weir_span name) {
    for (size_t i = 0; i < name.length; i++) {
        unsigned char c = (unsigned char)name.data[i];
        if (c < 0x80 && !isalnum(c) && c != '_' && c != '-' && (c != '@' || i > 0)) {
            return false;
        }
    }
    return name.length > 0;
}

static size_t position_among_namesakes(weir_field field) {
    if (!field_is_node(field)) {
        return 1;
    }
    const tree_node *node = field_node(field);
    weir_span name = node_name(node);
    size_t position = 1;
    while (node->previous) {
        node = tree_view(field.message, node->previous);
        position += weir_span_equal(node_name(node), name);
    }
    return position;
}

static void describe_step(weir_field field, bool is_first, weir_buffer *path) {
    if (weir_field_is_array(weir_field_parent(field))) {
        weir_buffer_format(path, "[%zu]", position_among_namesakes(field));
        return;
    }
    weir_span name = weir_field_name(field);
    bool is_long = name.length > LONGEST_SHOWN_NAME;
    bool plain = is_plain(name) && !is_long;
    name.length = is_long ? LONGEST_SHOWN_NAME : name.length;
    weir_buffer_append_text(path, is_first ? "" : plain ? "." : "[\"");
    weir_append_printable(path, name);
    weir_buffer_append_text(path, is_first || plain ? "" : is_long ? "...\"]" : "\"]");
    size_t position = position_among_namesakes(field);
    if (position > 1) {
        weir_buffer_format(path, "[%zu]", position);
    }
}

static weir_field ancestor(weir_field field, size_t generations) {
    for (; generations > 0; generations--) {
        field = weir_field_parent(field);
    }
    return field;
}

void weir_field_describe(weir_field field, weir_buffer *path) {
    size_t count = 0;
    for (weir_field at = field; weir_field_exists(at); at = weir_field_parent(at)) {
        count++;
    }
    for (size_t step = 0; step < count; step++) {
        if (step == STEPS_AT_EACH_END && count - step > STEPS_AT_EACH_END) {
            weir_buffer_append_text(path, "..");
            step = count - STEPS_AT_EACH_END;
        }
        describe_step(ancestor(field, count - 1 - step), step == 0, path);
    }
}

bool weir_field_blame(weir_field field, weir_error *error) {
    weir_buffer path = {0};
    weir_field_describe(field, &path);
    if (!path.failed) {
        weir_error_prefix(error, "%s", weir_buffer_text(&path));
    }
    weir_buffer_free(&path);
    return false;
}
