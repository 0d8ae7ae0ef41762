/* Finding the elements that a path leads to, as the text goes by. */
#include "message/split.h"
#include "message/xml/encoding.h"
#include "message/xml/sax.h"
#include "message/xml/scope.h"
#include "message/xml/xml.h"

#include <stdlib.h>

typedef struct scanner {
    sax_run run;
    part_stream *stream;
    size_t matched;        /* the depth of the innermost open element that is on the path */
    weir_buffer scope;     /* what those elements declare; it owns the bindings */
    weir_buffer inherited; /* the scope of the part that is open */
    weir_buffer declarations;
} scanner;

static bool is_in_part(const scanner *self) {
    return self->matched + 1 == self->stream->step_count;
}

/* Outside a part, nothing before the parser's position is needed again. */
static void move_on(scanner *self) {
    if (!is_in_part(self) && !self->run.stopped) {
        self->stream->keep_from = window_offset_of(&self->stream->window, sax_position(&self->run));
    }
}

static bool declare(scanner *self, weir_span prefix, weir_span uri) {
    name_binding *binding = malloc(sizeof *binding + prefix.length + uri.length);
    if (!binding || !weir_buffer_reserve(&self->scope, sizeof(scope_entry))) {
        free(binding);
        return weir_fail_memory(self->run.error);
    }
    char *text = (char *)(binding + 1);
    binding->prefix = (weir_span){memcpy(text, prefix.data, prefix.length), prefix.length};
    binding->uri = (weir_span){memcpy(text + prefix.length, uri.data, uri.length), uri.length};
    scope_declare(&self->scope, binding, self->run.depth);
    return true;
}

static void leave_scope(scanner *self, size_t depth) {
    size_t count = scope_count(&self->scope);
    scope_leave(&self->scope, depth);
    for (size_t i = scope_count(&self->scope); i < count; i++) {
        free((void *)scope_entries(&self->scope)[i].binding);
    }
}

static bool takes(split_step *step, weir_span name, weir_span uri) {
    const name_selector *selector = &step->selector;
    bool matches = weir_span_equal(name, selector->local) &&
                   (!selector->is_qualified || weir_span_equal(uri, selector->binding.uri));
    step->passed |= !matches;
    return matches && step_takes_next(step);
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes) {
    (void)prefix;
    (void)defaulted_count;
    (void)attributes;
    scanner *self = context;
    part_stream *stream = self->stream;
    if (!weir_sax_enter(&self->run, namespace_count + attribute_count) || is_in_part(self)) {
        return;
    }
    move_on(self);
    size_t depth = self->run.depth;
    if (depth != self->matched + 1 ||
        !takes(&stream->steps[depth], sax_span(name), sax_span(uri))) {
        return;
    }
    self->matched = depth;
    for (size_t i = 0; i < (size_t)namespace_count && !self->run.stopped; i++) {
        sax_check(&self->run,
                  declare(self, sax_span(namespaces[2 * i]), sax_span(namespaces[2 * i + 1])));
    }
    if (!is_in_part(self)) {
        stream->steps[depth + 1].seen = 0;
        return;
    }
    /* No '<' can be inside a tag. */
    weir_span before = span_between(self->run.text.data, sax_position(&self->run));
    stream->keep_from = window_offset_of(&stream->window, memrchr(before.data, '<', before.length));
}

/* The part's own declarations are in its text, and only hide those of its ancestors. */
static void gather_declarations(scanner *self) {
    const scope_entry *entries = scope_entries(&self->scope);
    self->inherited.length = 0;
    self->declarations.length = 0;
    for (size_t end = scope_count(&self->scope); end > 0;) {
        size_t depth = entries[end - 1].depth;
        size_t start = end;
        while (start > 0 && entries[start - 1].depth == depth) {
            start--;
        }
        for (size_t i = start; i < end; i++) {
            if (depth == self->matched) {
                scope_declare(&self->inherited, entries[i].binding, 0);
            } else {
                weir_xml_inherit(&self->inherited, entries[i].binding, &self->declarations);
            }
        }
        end = start;
    }
    self->declarations.failed |= self->inherited.failed;
}

static void add_part(scanner *self) {
    part_stream *stream = self->stream;
    size_t start = stream->parts.length;
    const char *tag = window_at(&stream->window, stream->keep_from);
    weir_buffer_append_span(&stream->parts, span_between(tag, sax_position(&self->run)));
    gather_declarations(self);
    weir_xml_insert_declarations(&stream->parts, start, &self->declarations);
    stream_end_part(stream);
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri) {
    (void)name;
    (void)prefix;
    (void)uri;
    scanner *self = context;
    if (weir_sax_leave(&self->run) && self->run.depth < self->matched) {
        if (is_in_part(self)) {
            add_part(self);
        }
        leave_scope(self, self->matched--);
    }
    move_on(self);
}

static void on_characters(void *context, const xmlChar *text, int length) {
    (void)text;
    (void)length;
    move_on(context);
}

/* Entities can make an element of any text, so their document is expanded whole. */
static void on_doctype(void *context, const xmlChar *name, const xmlChar *public_id,
                       const xmlChar *system_id) {
    (void)name;
    (void)public_id;
    (void)system_id;
    scanner *self = context;
    if (sax_at_subset(&self->run)) {
        self->stream->needs_tree = true;
        self->run.stopped = true;
        xmlStopParser(self->run.parser);
    }
}

static bool scan(void *state, part_stream *stream, weir_error *error) {
    static const xmlSAXHandler handlers = {
        .internalSubset = on_doctype,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_characters,
        .ignorableWhitespace = on_characters,
        .cdataBlock = on_characters,
        .processingInstruction = weir_sax_skip_instruction,
    };
    scanner *self = state;
    const text_window *window = &stream->window;
    self->run.text = window->text;
    self->run.offset = window->offset;
    self->run.error = error;
    if (!self->stream) {
        self->stream = stream;
        stream->needs_tree = !step_takes_next(stream->steps) || window->text.length == 0;
        if (!weir_sax_start(&self->run, &handlers, &self->run.parser)) {
            return false;
        }
    }
    return stream->needs_tree ||
           weir_sax_feed(&self->run, stream->scanned - window->offset, window->is_last);
}

static void release(void *state) {
    scanner *self = state;
    weir_sax_free(&self->run.parser);
    leave_scope(self, 0);
    weir_buffer_free(&self->scope);
    weir_buffer_free(&self->inherited);
    weir_buffer_free(&self->declarations);
}

const part_scanner weir_xml_scanner = {
    .state_size = sizeof(scanner),
    .choose_encoding = weir_xml_choose_encoding,
    .scan = scan,
    .release = release,
};
