/* Building the tree from YAJL's events. Names and values without escapes point into the text. */
#include "message/json/scan.h"

typedef struct builder {
    json_run run;
    message_heap *heap;
    placed_node top;
    placed_node open; /* the array or object that is being read; none outside the top's value */
    size_t node_count;
    const char *since;  /* the end of the last value or opening bracket */
    weir_span name;     /* of the next value; empty in an array */
    size_t name_length; /* what the name and its colon take if they are spelled plainly */
    json_layout *layout;
} builder;

/* Makes text from YAJL last: it is the token's inside, unless that has escapes. */
static inline bool keep_text(builder *self, weir_span token, weir_span *text) {
    return text->data == token.data + 1 || weir_heap_keep(self->heap, text, self->run.error);
}

/* The node's spelling, which is new if it had none; or NULL. */
static node_spelling *spelling_of(builder *self, tree_node *node) {
    if (node->kind == NODE_TOP) {
        return &self->layout->spelling;
    }
    if (node->spelling) {
        return (node_spelling *)node->spelling;
    }
    node_spelling *spelling = weir_heap_allocate(self->heap, sizeof *spelling, self->run.error);
    if (spelling) {
        *spelling = (node_spelling){0};
    }
    node->spelling = spelling;
    return spelling;
}

static bool spell_before(builder *self, tree_node *node, weir_span before) {
    node_spelling *spelling = spelling_of(self, node);
    if (spelling) {
        spelling->before = before;
    }
    return spelling != NULL;
}

/* The node for a value that starts with the token, or none. The caller gives it the value. */
static placed_node add_value(builder *self, weir_span token) {
    weir_span before = span_between(self->since, token.data);
    self->since = span_end(token);
    if (!self->open.id) {
        self->layout->spelling.before = before;
        return self->top;
    }
    if (++self->node_count > WEIR_MAX_PARSED_NODES) {
        (void)window_fail(self->run.window, token.data, self->run.error, WEIR_ERROR_LIMIT,
                          "there are more than %d values", WEIR_MAX_PARSED_NODES);
        return (placed_node){0};
    }
    placed_node added = tree_add_child(self->heap, self->open, self->name, self->run.error);
    if (!added.id) {
        return added;
    }
    node_set_source(added.node, token);
    bool is_plain = before.length == (added.node->previous != 0) + self->name_length;
    self->name = WEIR_SPAN("");
    self->name_length = 0;
    return is_plain || spell_before(self, added.node, before) ? added : (placed_node){0};
}

static int add_literal(builder *self, size_t length, weir_value_kind kind, bool truth) {
    weir_span token;
    tree_node *node = json_take(&self->run, length, &token) ? add_value(self, token).node : NULL;
    if (node) {
        node->value_kind = (uint8_t)kind;
        node->integer = truth;
    }
    return node != NULL;
}

static int on_null(void *self) {
    return add_literal(self, strlen("null"), WEIR_VALUE_NULL, false);
}

static int on_boolean(void *self, int value) {
    return add_literal(self, strlen(value ? "true" : "false"), WEIR_VALUE_BOOLEAN, value != 0);
}

static inline bool add_span(builder *self, weir_span token, weir_value_kind kind, weir_span span) {
    tree_node *node = add_value(self, token).node;
    if (node) {
        node_set_span(node, kind, span);
    }
    return node != NULL;
}

static int on_number(void *context, const char *text, size_t length) {
    (void)text;
    builder *self = context;
    weir_span token;
    return json_take(&self->run, length, &token) && add_span(self, token, WEIR_VALUE_NUMBER, token);
}

static int on_string(void *context, const unsigned char *data, size_t length) {
    builder *self = context;
    weir_span text = {(const char *)data, length};
    weir_span token;
    return json_take_string(&self->run, text, &token) && keep_text(self, token, &text) &&
           add_span(self, token, WEIR_VALUE_TEXT, text);
}

static int on_name(void *context, const unsigned char *data, size_t length) {
    builder *self = context;
    weir_span token;
    self->name = (weir_span){(const char *)data, length};
    self->name_length = length + strlen("\"\":");
    if (!json_take_string(&self->run, self->name, &token)) {
        return false;
    }
    if (length >= WEIR_MAX_NAME_LENGTH) {
        return window_fail(self->run.window, token.data, self->run.error, WEIR_ERROR_LIMIT,
                           "a name must be shorter than %d bytes", WEIR_MAX_NAME_LENGTH);
    }
    return keep_text(self, token, &self->name);
}

static int on_object(void *context) {
    builder *self = context;
    weir_span token;
    if (!json_take_opening(&self->run, &token)) {
        return false;
    }
    self->open = add_value(self, token);
    return self->open.id != 0;
}

static int on_array(void *context) {
    builder *self = context;
    if (!on_object(self)) {
        return false;
    }
    node_make_array(self->open.node);
    return true;
}

static int on_end(void *context) {
    builder *self = context;
    tree_node *node = self->open.node;
    weir_span token;
    if (!json_take_closing(&self->run, &token)) {
        return false;
    }
    if (token.data != self->since) {
        node_spelling *spelling = spelling_of(self, node);
        if (!spelling) {
            return false;
        }
        spelling->closing = span_between(self->since, token.data);
    }
    self->since = span_end(token);
    self->open = node->parent ? pool_place(self->heap->pool, node->parent) : (placed_node){0};
    if (node->source) {
        node_set_source(node, span_between(node->source, self->since));
    }
    return true;
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_name,
    .yajl_end_map = on_end,
    .yajl_start_array = on_array,
    .yajl_end_array = on_end,
};

bool weir_json_parse(message_heap *heap, node_id top, weir_error *error) {
    message_part *part = pool_node(heap->pool, top)->part;
    weir_arena *arena =
        weir_domain_state(heap->owner->workspace, DOMAIN_JSON, sizeof *arena, error);
    json_layout *layout = arena ? weir_heap_allocate(heap, sizeof *layout, error) : NULL;
    text_window window;
    if (!layout || !weir_window_whole(&window, part, error)) {
        return false;
    }
    *layout = (json_layout){0};
    builder self = {
        .run = {.window = &window, .callbacks = &callbacks, .arena = arena},
        .heap = heap,
        .top = pool_place(heap->pool, top),
        .since = window.text.data,
        .name = WEIR_SPAN(""),
        .layout = layout,
    };
    bool ok = weir_json_feed(&self.run, 0, error);
    layout->after = span_between(self.since, span_end(window.text));
    part->layout = layout;
    weir_arena_reset(arena);
    return ok;
}
