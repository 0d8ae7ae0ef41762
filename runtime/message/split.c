/* Taking a message apart, by walking its tree or by scanning its text. */
#include "message/split.h"

#include "message/csv/csv.h"
#include "message/path.h"

#include <stdlib.h>

struct weir_parts {
    weir_message *message;
    const weir_path *path;
    const weir_domain *domain; /* of the parts */
    size_t index;              /* of the last part given */

    weir_buffer fields; /* the parts as weir_field, if they were found in the tree */
    part_stream stream;
    void *scanner_state; /* NULL unless streaming */
    weir_blob *bytes;
    size_t taken; /* of the parts that the stream holds */
    split_step steps[];
};

static bool is_in_body(const weir_path *path) {
    return path->tree == weir_message_root && path->steps && path->under_root.kind == ROOT_BODY;
}

static size_t count_steps(const weir_path *path) {
    size_t count = 0;
    for (const path_step *step = path->steps; step; step = step->next) {
        count++;
    }
    return count;
}

/* NULL if nothing is wrong. */
static const char *find_objection(const weir_path *path, bool streams) {
    const weir_domain *domain = is_in_body(path) ? path->under_root.domain : &weir_free_domain;
    size_t count = count_steps(path);
    if (count == 0 || domain->is_opaque || (path->tree == weir_message_root && !is_in_body(path)) ||
        (domain->id == DOMAIN_XML && count == 1)) {
        return "name the elements, array or rows, such as Root.XML.Batch.Order, Root.JSON.orders "
               "or Root.CSV.Row";
    }
    if (domain->id == DOMAIN_CSV &&
        (count != 2 || !weir_span_is(path->steps->next->name, CSV_ROW_NAME))) {
        return "the parts of CSV are Root.CSV.Row";
    }
    for (const path_step *step = path->steps; step; step = step->next) {
        if (names_items(step->name)) {
            return "a step can have only one position";
        }
        if (domain->has_markup && step->name.length > 0 && step->name.data[0] == '@') {
            return "an attribute cannot be a message";
        }
    }
    return streams && !is_in_body(path) ? "only the body can be streamed" : NULL;
}

bool weir_path_check_splittable(const weir_path *path, bool streams, weir_error *error) {
    const char *objection = find_objection(path, streams);
    return !objection ||
           weir_fail(error, WEIR_ERROR_PATH, "%s cannot be split: %s", path->text, objection);
}

/* ---- In the tree ---- */

static size_t field_count(const weir_buffer *fields) {
    return fields->length / sizeof(weir_field);
}

static weir_field field_at(const weir_buffer *fields, size_t index) {
    return ((const weir_field *)(const void *)fields->data)[index];
}

/* Offers the step a field that has its name: an array's items, nothing for null, or else itself. */
static void offer(split_step *step, weir_field field, weir_buffer *taken) {
    const tree_node *node = field_node(field);
    if (!node_is_array(node) && (node->first || node->value_kind != WEIR_VALUE_NULL)) {
        weir_buffer_append(taken, &field, step_takes_next(step) ? sizeof field : 0);
        return;
    }
    step->found |= !node->first;
    for (node_id id = node->first; id; id = tree_view(field.message, id)->next) {
        weir_field item = field_beside(field, id);
        weir_buffer_append(taken, &item, step_takes_next(step) ? sizeof item : 0);
    }
}

static void take_children(split_step *step, weir_field parent, weir_buffer *taken) {
    const tree_node *node = field_node(parent);
    step->seen = 0;
    step->passed |=
        !node->first && !value_is_empty(node_value(node)) && node_domain(node)->has_arrays;
    for (node_id id = node->first; id; id = tree_view(parent.message, id)->next) {
        if (!node_is_array(node) &&
            selector_matches(&step->selector, tree_view(parent.message, id))) {
            offer(step, field_beside(parent, id), taken);
        } else {
            step->passed = true;
        }
    }
}

static bool find_in_tree(weir_parts *self, weir_error *error) {
    weir_field top = self->path->tree(self->message);
    if (!is_in_body(self->path)) {
        take_children(self->steps, top, &self->fields);
    } else if (!weir_field_child(top, self->path->steps->name, &top, error)) {
        return false;
    } else if (weir_field_exists(top)) {
        offer(self->steps, top, &self->fields);
    }
    for (size_t i = 1; i < self->stream.step_count && !self->fields.failed; i++) {
        weir_buffer parents = self->fields;
        self->fields = (weir_buffer){0};
        for (size_t at = 0; at < field_count(&parents); at++) {
            take_children(&self->steps[i], field_at(&parents, at), &self->fields);
        }
        weir_buffer_free(&parents);
    }
    return weir_buffer_check(&self->fields, error);
}

static bool next_in_tree(weir_parts *self, weir_span *text, weir_part_place *place,
                         weir_error *error) {
    place->count = field_count(&self->fields);
    if (self->index == place->count) {
        return true;
    }
    weir_field field = field_at(&self->fields, self->index);
    weir_buffer *bytes = &self->stream.parts;
    bytes->length = 0;
    place->index = ++self->index;
    bool ok = is_in_body(self->path) ? self->domain->write_part(field, bytes, error)
                                     : weir_field_serialize(field, self->domain, bytes, error);
    *text = weir_buffer_span(bytes);
    return ok;
}

/* ---- In the text ---- */

static size_t waiting_count(const weir_parts *self) {
    return self->stream.ends.length / sizeof(size_t) - self->taken;
}

/* Where a part that the stream holds starts, which is where the one before it ends. */
static size_t start_of(const part_stream *stream, size_t index) {
    return index > 0 ? ((const size_t *)(const void *)stream->ends.data)[index - 1] : 0;
}

/* At most one is left. */
static void drop_taken(weir_parts *self) {
    part_stream *stream = &self->stream;
    bool has_one = waiting_count(self) > 0;
    size_t start = start_of(stream, self->taken);
    stream->parts.length -= start;
    if (start > 0) {
        memmove(stream->parts.data, stream->parts.data + start, stream->parts.length);
    }
    stream->ends.length = 0;
    self->taken = 0;
    if (has_one) {
        stream_end_part(stream);
    }
}

/* Scans until it is known whether the next part is the last. */
static bool look_ahead(weir_parts *self, weir_error *error) {
    part_stream *stream = &self->stream;
    while (waiting_count(self) < 2 && !stream->window.is_last && !stream->needs_tree) {
        drop_taken(self);
        stream->scanned = stream->window.offset + stream->window.text.length;
        if (!weir_window_advance(&stream->window, stream->keep_from, error) ||
            !self->domain->scanner->scan(self->scanner_state, stream, error) ||
            !weir_buffer_check(&stream->parts, error) || !weir_buffer_check(&stream->ends, error)) {
            return false;
        }
    }
    return true;
}

static bool next_in_text(weir_parts *self, weir_span *text, weir_part_place *place,
                         weir_error *error) {
    if (!look_ahead(self, error)) {
        return false;
    }
    if (waiting_count(self) > 0) {
        const char *parts = self->stream.parts.data;
        *text = span_between(parts + start_of(&self->stream, self->taken),
                             parts + start_of(&self->stream, self->taken + 1));
        self->taken++;
        place->index = ++self->index;
    }
    place->count = waiting_count(self) == 0 ? self->index : 0;
    return true;
}

static void stop_streaming(weir_parts *self) {
    if (self->scanner_state) {
        self->domain->scanner->release(self->scanner_state);
        free(self->scanner_state);
        self->scanner_state = NULL;
    }
}

static bool start_streaming(weir_parts *self, weir_error *error) {
    const message_part *body = self->message->body.part;
    const part_scanner *scanner = self->domain->scanner;
    weir_span bytes = weir_blob_span(self->bytes = weir_blob_retain(body->bytes));
    text_encoding encoding = weir_text_encoding(bytes, body->charset);
    if (scanner->choose_encoding &&
        !scanner->choose_encoding(bytes, body->charset, &encoding, error)) {
        return false;
    }
    weir_window_open(&self->stream.window, self->domain, bytes, &encoding);
    self->scanner_state = weir_allocated(calloc(1, scanner->state_size), error);
    if (!self->scanner_state || !look_ahead(self, error)) {
        return false;
    }
    if (!self->stream.needs_tree) {
        return true;
    }
    stop_streaming(self);
    self->steps->seen = 0;
    return find_in_tree(self, error);
}

/* ---- Either way ---- */

static bool read_steps(weir_parts *self, weir_error *error) {
    const weir_domain *domain = is_in_body(self->path) ? self->domain : &weir_free_domain;
    split_step *read = self->steps;
    for (const path_step *step = self->path->steps; step; step = step->next, read++) {
        read->position = step->position;
        written_name name = {step->name, self->path->namespaces};
        if (!selector_parse(domain, &name, &read->selector, error)) {
            return false;
        }
    }
    return true;
}

weir_parts *weir_parts_open(weir_message *message, const weir_path *path, bool streams,
                            weir_error *error) {
    size_t count = count_steps(path);
    weir_parts *self =
        weir_path_check_splittable(path, streams, error)
            ? weir_allocated(calloc(1, sizeof *self + count * sizeof(split_step)), error)
            : NULL;
    if (!self) {
        return NULL;
    }
    const weir_domain *body = weir_message_domain(message);
    self->message = message;
    self->path = path;
    self->domain = is_in_body(path)        ? path->under_root.domain
                   : body && body->is_text ? body
                                           : &weir_xml_domain;
    self->stream = (part_stream){.steps = self->steps, .step_count = count};
    /* A body that was edited has its tree already. */
    streams = streams && body == self->domain && weir_part_is_unedited(message, message->body.part);
    if (!read_steps(self, error) ||
        !(streams ? start_streaming(self, error) : find_in_tree(self, error))) {
        weir_parts_close(self);
        return NULL;
    }
    return self;
}

static bool load_body(weir_message *fork, const weir_domain *domain, weir_span text,
                      weir_error *error) {
    weir_blob *bytes =
        weir_version_check_editable(fork, error) ? weir_blob_copy(text, error) : NULL;
    message_part *part =
        bytes ? weir_part_new(&fork->heap, domain, bytes, (weir_charset){0}, error) : NULL;
    weir_blob_release(bytes);
    if (part) {
        weir_slot_assign(&fork->body, part);
    }
    return part != NULL;
}

bool weir_parts_next(weir_parts *parts, weir_message *fork, weir_part_place *place,
                     weir_error *error) {
    weir_span text = {0};
    *place = (weir_part_place){0};
    return (parts->scanner_state ? next_in_text : next_in_tree)(parts, &text, place, error) &&
           (place->index == 0 || load_body(fork, parts->domain, text, error));
}

bool weir_parts_found_empty_list(const weir_parts *parts) {
    for (size_t i = 0; i < parts->stream.step_count; i++) {
        if (!parts->steps[i].found) {
            return !parts->steps[i].passed;
        }
    }
    return true;
}

void weir_parts_close(weir_parts *parts) {
    if (!parts) {
        return;
    }
    stop_streaming(parts);
    weir_window_close(&parts->stream.window);
    weir_buffer_free(&parts->stream.parts);
    weir_buffer_free(&parts->stream.ends);
    weir_buffer_free(&parts->fields);
    weir_blob_release(parts->bytes);
    free(parts);
}
