#include "message/json/scan.h"

#define LONE_SURROGATE "a \\u escape is half of a surrogate pair"
#define MORE_AFTER_END "there is more after the end of the document"

/* ---- What YAJL lets through ---- */

/* Takes \uD800 to \uDBFF, or with `low` \uDC00 to \uDFFF, off the front. */
static bool skip_surrogate(weir_span *text, bool low) {
    if (text->length < 6 || memcmp(text->data, "\\u", 2) != 0 || (text->data[2] | 0x20) != 'd' ||
        text->data[3] == '\0' || !strchr(low ? "cdefCDEF" : "89abAB", text->data[3])) {
        return false;
    }
    *text = weir_span_after(*text, 6);
    return true;
}

static const char *find_lone_surrogate(weir_span text) {
    for (const char *escape;
         text.length > 1 && (escape = memchr(text.data, '\\', text.length - 1));) {
        text = span_between(escape, span_end(text));
        bool high = skip_surrogate(&text, false);
        if (high != skip_surrogate(&text, true)) {
            return escape;
        }
        text = weir_span_after(text, high ? 0 : 2);
    }
    return NULL;
}

bool weir_json_check_characters(weir_span text, weir_error *error) {
    size_t valid = weir_utf8_valid_length(text);
    if (valid < text.length) {
        return weir_fail(error, WEIR_ERROR_PARSE, "byte %zu is not UTF-8", valid + 1);
    }
    return !find_lone_surrogate(text) || weir_fail(error, WEIR_ERROR_PARSE, LONE_SURROGATE);
}

bool weir_json_take_escaped(json_run *run, weir_span *token) {
    run->end = run->piece + yajl_get_bytes_consumed(run->parser);
    *token = span_between(token->data, run->end);
    const char *lone = find_lone_surrogate(*token);
    return !lone || window_fail(run->window, lone, run->error, WEIR_ERROR_PARSE, LONE_SURROGATE);
}

bool weir_json_refuse_space(json_run *run, const char *position) {
    return window_fail(run->window, position, run->error, WEIR_ERROR_PARSE,
                       "a form feed or vertical tab is not white space in JSON");
}

/* ---- Running ---- */

static const char *skip_space(const json_run *run, const char *position) {
    while (position < span_end(run->window->text) && json_is_space(*position)) {
        position++;
    }
    return position;
}

/* What is most often wrong with JSON that was written by hand; NULL if it is none of these. */
static const char *explain(const json_run *run, const char *token, bool follows_comma) {
    const text_window *window = run->window;
    if (token == span_end(window->text)) {
        bool is_empty = window->offset == 0 && skip_space(run, window->text.data) == token;
        return is_empty ? "the document is empty" : "the document ends early";
    }
    weir_span rest = span_between(token, span_end(window->text));
    if (follows_comma && (*token == ']' || *token == '}')) {
        return "a comma cannot come before a closing bracket";
    }
    if (weir_span_skip(&rest, "NaN") || weir_span_skip(&rest, "Infinity")) {
        return "NaN and Infinity are not numbers in JSON";
    }
    return *token == '/'    ? "JSON has no comments"
           : *token == '\'' ? "a string must be in double quotes"
                            : NULL;
}

/* YAJL stands somewhere after the token that it refused, or else at the fault inside a string. */
static bool fail_syntax(json_run *run, bool is_at_end) {
    const char *end = span_end(run->window->text);
    const char *stop = is_at_end ? end : run->piece + yajl_get_bytes_consumed(run->parser);
    const char *token = skip_space(run, run->end);
    weir_span cause = weir_span_trim(weir_span_of((char *)yajl_get_error(run->parser, 0, NULL, 0)));
    bool is_lexical = weir_span_skip(&cause, "lexical error: ");
    weir_span_skip(&cause, "parse error: ");
    if (weir_span_is(cause, "trailing garbage")) {
        return window_fail(run->window, token, run->error, WEIR_ERROR_PARSE, MORE_AFTER_END);
    }
    bool has_mark =
        token < end && (*token == ',' || *token == ':') && skip_space(run, token + 1) <= stop;
    bool follows_comma = has_mark && *token == ',';
    token = has_mark ? skip_space(run, token + 1) : token;
    token = weir_span_is(cause, "premature EOF") ? end : token;
    const char *explanation = explain(run, token, follows_comma);
    cause.length -= span_end(cause)[-1] == '.';
    cause = explanation ? weir_span_of(explanation) : cause;
    return window_fail(run->window, is_lexical && token < end && *token == '"' ? stop : token,
                       run->error, WEIR_ERROR_PARSE, "%.*s", WEIR_SPAN_ARGS(cause));
}

static bool check_status(json_run *run, yajl_status status, bool is_at_end) {
    return status == yajl_status_ok || (status == yajl_status_error && fail_syntax(run, is_at_end));
}

/* YAJL overlooks a token after the document that never ends. */
static bool finish(json_run *run) {
    if (!check_status(run, yajl_complete_parse(run->parser), true)) {
        return false;
    }
    const char *rest = skip_space(run, run->end);
    return rest == span_end(run->window->text) ||
           window_fail(run->window, rest, run->error, WEIR_ERROR_PARSE, MORE_AFTER_END);
}

static bool feed(json_run *run, size_t from) {
    const text_window *window = run->window;
    if (!run->parser) {
        yajl_alloc_funcs memory = weir_json_allocator(&run->memory);
        run->parser = yajl_alloc(run->callbacks, &memory, run);
        yajl_config(run->parser, yajl_dont_validate_strings, 1); /* the window did, and better */
    }
    run->piece = window_at(window, from);
    run->end = window_at(window, run->end_offset);
    size_t length = (size_t)(span_end(window->text) - run->piece);
    yajl_status status = yajl_parse(run->parser, (const unsigned char *)run->piece, length);
    run->end_offset = window_offset_of(window, run->end);
    return check_status(run, status, false) && (!window->is_last || finish(run));
}

bool weir_json_feed(json_run *run, size_t from, weir_error *error) {
    jmp_buf out_of_memory;
    run->error = error;
    run->memory = (weir_json_memory){run->arena, &out_of_memory};
    bool ok;
    if (setjmp(out_of_memory) == 0) {
        ok = feed(run, from);
    } else {
        ok = weir_fail_memory(error);
    }
    run->memory.exhausted = NULL;
    return ok;
}
