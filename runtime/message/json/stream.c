/* Finding the values that a path leads to, as the text goes by. */
#include "message/json/scan.h"
#include "message/split.h"

typedef struct scanner {
    json_run run;
    weir_arena arena;
    part_stream *stream;
    size_t level;    /* the step that is looking for members, or going through items */
    bool is_other;   /* the next member does not have that step's name */
    size_t passing;  /* how many brackets are open that hold nothing more to look for */
    bool is_in_part; /* and the outermost of them started a part */
    size_t part_start;
} scanner;

static void add_part(scanner *self, const char *start) {
    weir_buffer_append_span(&self->stream->parts, span_between(start, self->run.end));
    stream_end_part(self->stream);
}

/* Whether the step takes a value that starts with this character. */
static bool takes(scanner *self, split_step *step, char first) {
    if (step->in_array) {
        return step_takes_next(step);
    }
    step->passed |= self->is_other;
    step->found |= !self->is_other && first == 'n';
    return !self->is_other && first != 'n' && step_takes_next(step);
}

static bool on_value(scanner *self, weir_span token) {
    char first = token.data[0];
    bool opens = first == '[' || first == '{';
    split_step *step = &self->stream->steps[self->level];
    if (self->passing == 0 && first == '[' && !step->in_array && !self->is_other) {
        step->in_array = true;
    } else if (self->passing > 0 || !takes(self, step, first)) {
        self->passing += opens;
    } else if (self->level + 1 < self->stream->step_count) {
        step[1].seen = 0;
        step[1].passed |= first != '{' && first != 'n';
        self->level += first == '{';
        self->passing += first == '[';
    } else if (opens) {
        self->passing = 1;
        self->is_in_part = true;
        self->part_start = window_offset_of(self->run.window, token.data);
    } else {
        add_part(self, token.data);
    }
    return true;
}

static int on_literal(scanner *self, size_t length) {
    weir_span token;
    return json_take(&self->run, length, &token) && on_value(self, token);
}

static int on_null(void *self) {
    return on_literal(self, strlen("null"));
}

static int on_boolean(void *self, int value) {
    return on_literal(self, strlen(value ? "true" : "false"));
}

static int on_number(void *self, const char *text, size_t length) {
    (void)text;
    return on_literal(self, length);
}

static int on_string(void *context, const unsigned char *text, size_t length) {
    scanner *self = context;
    weir_span token;
    return json_take_string(&self->run, (weir_span){(const char *)text, length}, &token) &&
           on_value(self, token);
}

static int on_name(void *context, const unsigned char *text, size_t length) {
    scanner *self = context;
    weir_span name = {(const char *)text, length};
    weir_span token;
    if (self->passing == 0) {
        self->is_other = !weir_span_equal(name, self->stream->steps[self->level].selector.local);
    }
    return json_take_string(&self->run, name, &token);
}

static int on_start(void *context) {
    scanner *self = context;
    weir_span token;
    return json_take_opening(&self->run, &token) && on_value(self, token);
}

static int on_end(void *context) {
    scanner *self = context;
    split_step *step = &self->stream->steps[self->level];
    weir_span token;
    if (!json_take_closing(&self->run, &token)) {
        return false;
    }
    if (self->passing > 0) {
        if (--self->passing == 0 && self->is_in_part) {
            self->is_in_part = false;
            add_part(self, window_at(self->run.window, self->part_start));
        }
    } else if (step->in_array) {
        step->in_array = false;
        step->found |= step->seen == 0;
    } else {
        self->level--;
    }
    return true;
}

static bool scan(void *state, part_stream *stream, weir_error *error) {
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_start,
        .yajl_map_key = on_name,
        .yajl_end_map = on_end,
        .yajl_start_array = on_start,
        .yajl_end_array = on_end,
    };
    scanner *self = state;
    self->stream = stream;
    self->run.window = &stream->window;
    self->run.callbacks = &callbacks;
    self->run.arena = &self->arena;
    bool ok = weir_json_feed(&self->run, stream->scanned, error);
    stream->keep_from = self->is_in_part ? self->part_start : self->run.end_offset;
    return ok;
}

static void release(void *state) {
    weir_arena_free(&((scanner *)state)->arena);
}

const part_scanner weir_json_scanner = {
    .state_size = sizeof(scanner),
    .scan = scan,
    .release = release,
};
