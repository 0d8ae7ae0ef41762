/* One run of YAJL over a window's text. YAJL says what each token means; the run follows where it
 * was spelled, and refuses what YAJL should have. */
#ifndef WEIR_MESSAGE_JSON_SCAN_H
#define WEIR_MESSAGE_JSON_SCAN_H

#include "message/json/json.h"
#include "message/text.h"

#include <weir/host/json.h>
#include <yajl/yajl_parse.h>

/* The callbacks get a pointer to this, so it comes first in their own state. Set the first three
 * members and zero the rest. */
typedef struct json_run {
    const text_window *window;
    const yajl_callbacks *callbacks;
    weir_arena *arena; /* holds the parser, which ends with it */
    weir_error *error;
    yajl_handle parser;
    const char *piece; /* the text that YAJL was last given */
    const char *end;   /* of the last token */
    size_t end_offset; /* the same between pieces */
    size_t depth;
    weir_json_memory memory;
} json_run;

/* Parses the window's text from an offset in the document on. */
bool weir_json_feed(json_run *run, size_t from, weir_error *error);

/* The slow halves of the functions below. */
bool weir_json_refuse_space(json_run *run, const char *position);
bool weir_json_take_escaped(json_run *run, weir_span *token);

/* Each callback first takes its token with one of these, which return false to end the run. */

static inline bool json_take(json_run *run, size_t length, weir_span *token) {
    static const bool is_between_tokens[UINT8_MAX + 1] = {
        [','] = true, [':'] = true, [' '] = true, ['\n'] = true, ['\t'] = true, ['\r'] = true};
    const char *start = run->end;
    while (is_between_tokens[(unsigned char)*start]) {
        start++;
    }
    *token = (weir_span){start, length};
    run->end = start + length;
    return *start > ' ' || weir_json_refuse_space(run, start);
}

/* A string without escapes is handed over in place. */
static inline bool json_take_string(json_run *run, weir_span text, weir_span *token) {
    return json_take(run, text.length + 2, token) &&
           (text.data == token->data + 1 || weir_json_take_escaped(run, token));
}

static inline bool json_take_opening(json_run *run, weir_span *token) {
    return json_take(run, 1, token) &&
           (++run->depth <= WEIR_MAX_TREE_DEPTH ||
            window_fail(run->window, token->data, run->error, WEIR_ERROR_LIMIT,
                        "arrays and objects nest more than %d deep", WEIR_MAX_TREE_DEPTH));
}

static inline bool json_take_closing(json_run *run, weir_span *token) {
    run->depth--;
    return json_take(run, 1, token);
}

#endif
