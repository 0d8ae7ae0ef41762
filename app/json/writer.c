#include "json/writer.h"

#include <setjmp.h>
#include <stdlib.h>
#include <weir/host/project.h>

static void append(void *text, const char *bytes, size_t length) {
    weir_buffer_append(text, bytes, length);
}

/* A generator that prints through a callback allocates only as it is made: itself, and then a
 * buffer. YAJL does not check the second, so a failure jumps out of it. */
typedef struct making {
    jmp_buf exhausted;
    void *volatile generator;
} making;

static void *allocate(void *context, size_t size) {
    making *self = context;
    void *block = malloc(size);
    if (!block) {
        longjmp(self->exhausted, 1);
    }
    self->generator = self->generator ? self->generator : block;
    return block;
}

static void *reallocate(void *context, void *block, size_t size) {
    (void)context;
    return realloc(block, size);
}

static void release(void *context, void *block) {
    (void)context;
    free(block);
}

static yajl_gen make_generator(void) {
    making self = {.generator = NULL};
    if (setjmp(self.exhausted) != 0) {
        free(self.generator);
        return NULL;
    }
    return yajl_gen_alloc(&(yajl_alloc_funcs){allocate, reallocate, release, &self});
}

yajl_gen json_writer_new(weir_buffer *text) {
    yajl_gen json = make_generator();
    if (json) {
        yajl_gen_config(json, yajl_gen_print_callback, append, text);
    } else {
        text->failed = true;
    }
    return json;
}

void json_text(yajl_gen json, weir_span text) {
    yajl_gen_string(json, (const unsigned char *)text.data, text.length);
}

void json_key(yajl_gen json, const char *name) {
    json_text(json, weir_span_of(name));
}

void json_text_member(yajl_gen json, const char *name, const char *text) {
    json_key(json, name);
    json_text(json, weir_span_of(text));
}

void json_integer_member(yajl_gen json, const char *name, int64_t number) {
    json_key(json, name);
    yajl_gen_integer(json, number);
}

void json_boolean_member(yajl_gen json, const char *name, bool value) {
    json_key(json, name);
    yajl_gen_bool(json, value);
}

void json_write_problem(yajl_gen json, const weir_problem *problem) {
    yajl_gen_map_open(json);
    json_text_member(json, "file", problem->file);
    json_integer_member(json, "line", problem->line);
    json_text_member(json, "severity", weir_severity_name(problem->severity));
    json_text_member(json, "code", problem->code);
    json_text_member(json, "text", problem->text);
    yajl_gen_map_close(json);
}

void json_end_line(yajl_gen json) {
    yajl_gen_reset(json, "\n");
}
