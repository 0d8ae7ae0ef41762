#include "json/parse.h"

#include <weir/host/json.h>
#include <weir/text.h>

typedef struct parsing {
    weir_span text;
    const yajl_callbacks *callbacks;
    void *context;
    const char *refusal;
    weir_arena arena;
} parsing;

static bool run(parsing *self, jmp_buf *exhausted, weir_error *error) {
    weir_json_memory memory = {&self->arena, exhausted};
    yajl_alloc_funcs allocator = weir_json_allocator(&memory);
    yajl_handle parser = yajl_alloc(self->callbacks, &allocator, self->context);
    yajl_status status =
        yajl_parse(parser, (const unsigned char *)self->text.data, self->text.length);
    if (status == yajl_status_ok) {
        status = yajl_complete_parse(parser);
    }
    if (status == yajl_status_error) {
        weir_span cause = weir_span_trim(weir_span_of((char *)yajl_get_error(parser, 0, NULL, 0)));
        weir_error_set(error, WEIR_ERROR_PARSE, "%s: %.*s", self->refusal, WEIR_SPAN_ARGS(cause));
    }
    return status == yajl_status_ok;
}

static bool run_guarded(parsing *self, weir_error *error) {
    jmp_buf exhausted;
    if (setjmp(exhausted) != 0) {
        return weir_fail_memory(error);
    }
    return run(self, &exhausted, error);
}

bool json_parse(weir_span text, const yajl_callbacks *callbacks, void *context, const char *refusal,
                weir_error *error) {
    parsing self = {.text = text, .callbacks = callbacks, .context = context, .refusal = refusal};
    bool ok = weir_json_check_characters(text, error) && run_guarded(&self, error);
    weir_arena_free(&self.arena);
    return ok;
}
