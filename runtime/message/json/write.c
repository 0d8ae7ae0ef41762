/* Writing JSON. Whatever still has its source is copied from it, and the rest is written compactly,
 * except that a new value is indented like the first beside it. */
#include "message/json/json.h"
#include "message/text.h"

static void write_escape(weir_buffer *output, uint32_t character) {
    if (character > 0xFFFF) {
        weir_buffer_format(output, "\\u%04x", 0xD800 + ((character - 0x10000) >> 10));
        character = 0xDC00 + (character & 0x3FF);
    }
    weir_buffer_format(output, "\\u%04x", character);
}

static void write_string(weir_buffer *output, weir_span text) {
    static const char short_escapes[] = {
        ['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
        ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't',
    };
    size_t start = 0;
    weir_buffer_append_byte(output, '"');
    for (size_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c >= ' ' && c != '"' && c != '\\') {
            continue;
        }
        weir_buffer_append(output, text.data + start, i - start);
        start = i + 1;
        if (short_escapes[c]) {
            weir_buffer_append(output, (char[]){'\\', short_escapes[c]}, 2);
        } else {
            write_escape(output, c);
        }
    }
    weir_buffer_append_span(output, weir_span_after(text, start));
    weir_buffer_append_byte(output, '"');
}

static void write_scalar(weir_buffer *output, weir_value value) {
    if (value.kind == WEIR_VALUE_TEXT) {
        write_string(output, value.span);
    } else if (value.kind == WEIR_VALUE_NULL) {
        weir_buffer_append_text(output, "null");
    } else if (value.kind == WEIR_VALUE_BYTES) {
        weir_buffer_append_byte(output, '"');
        weir_value_format(output, value);
        weir_buffer_append_byte(output, '"');
    } else {
        weir_value_format(output, value);
    }
}

static weir_span take_space(weir_span *text) {
    weir_span space = {text->data, 0};
    while (space.length < text->length && json_is_space(text->data[space.length])) {
        space.length++;
    }
    *text = weir_span_after(*text, space.length);
    return space;
}

/* What lay before a value, taken apart. */
typedef struct lead_in {
    bool has_comma;
    weir_span indent; /* after any comma; empty unless it starts a line */
    weir_span name;   /* with its colon and the space around that */
} lead_in;

static lead_in read_lead_in(weir_span before) {
    lead_in lead = {.indent = take_space(&before)};
    lead.has_comma = weir_span_skip(&before, ",");
    lead.indent = lead.has_comma ? take_space(&before) : lead.indent;
    lead.indent.length =
        memchr(lead.indent.data, '\n', lead.indent.length) ? lead.indent.length : 0;
    lead.name = before;
    return lead;
}

static bool has_lead_in(const tree_node *node) {
    return node->spelling && node->spelling->before.length > 0;
}

/* A value can become the first, but never stops being it: new ones always go after. */
static void write_lead_in(const weir_message *message, const tree_node *node, weir_buffer *output) {
    if (has_lead_in(node)) {
        lead_in lead = node->previous ? (lead_in){0} : read_lead_in(node->spelling->before);
        weir_buffer_append_span(output, lead.has_comma ? lead.indent : node->spelling->before);
        weir_buffer_append_span(output, lead.has_comma ? lead.name : WEIR_SPAN(""));
        return;
    }
    const tree_node *parent = tree_view(message, node->parent);
    weir_span indent = {0};
    if (node->previous) {
        const tree_node *first = tree_view(message, parent->first);
        bool is_indented = !node->source && has_lead_in(first);
        indent = is_indented ? read_lead_in(first->spelling->before).indent : indent;
        weir_buffer_append_byte(output, ',');
        weir_buffer_append_span(output, indent);
    }
    if (!node_is_array(parent)) {
        write_string(output, node_name(node));
        weir_buffer_append(output, ": ", indent.length > 0 ? 2 : 1);
    }
}

/* The space before a closing bracket goes with the content that it followed. */
static weir_span closing_space(const tree_node *node) {
    if (node->kind == NODE_TOP) {
        const json_layout *layout = part_layout(node);
        return layout ? layout->spelling.closing : WEIR_SPAN("");
    }
    return node->spelling && node->era == 0 ? node->spelling->closing : WEIR_SPAN("");
}

static void write_value(weir_field field, weir_buffer *output) {
    tree_walk walk = {.message = field.message, .top = (node_id)field.id};
    while (tree_walk_next(&walk)) {
        const tree_node *node = walk.node;
        if (walk.leaving) {
            weir_buffer_append_span(output, closing_space(node));
            weir_buffer_append_byte(output, node_is_array(node) ? ']' : '}');
            continue;
        }
        if (walk.id != walk.top) {
            write_lead_in(field.message, node, output);
        }
        walk.leaving = true;
        if (node->source && node->kind != NODE_TOP) {
            weir_buffer_append_span(output, node_source(node));
        } else if (!node->first && node->value_kind != WEIR_VALUE_NONE) {
            write_scalar(output, node_value(node));
        } else {
            weir_buffer_append_byte(output, node_is_array(node) ? '[' : '{');
            walk.leaving = false;
        }
    }
}

bool weir_json_write_part(weir_field element, weir_buffer *bytes, weir_error *error) {
    write_value(element, bytes);
    return weir_buffer_check(bytes, error);
}

bool weir_json_write(weir_field top, const weir_charset *charset, weir_buffer *bytes,
                     weir_error *error) {
    const json_layout *layout = part_layout(field_node(top));
    size_t start = bytes->length;
    weir_buffer_append_span(bytes, layout ? layout->spelling.before : WEIR_SPAN(""));
    write_value(top, bytes);
    weir_buffer_append_span(bytes, layout ? layout->after : WEIR_SPAN(""));
    return weir_text_encode(field_node(top), charset, write_escape, bytes, start, error);
}
