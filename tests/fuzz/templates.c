/* Templates. The input is three parts, which are tried as one template and as the parts of one.
 *
 * A refusal says what is wrong, and on a line that the text has. What is accepted loses no text.
 * Any text can be written as a literal or as a string in an expression, and stays where it is. */
#include "support/fuzz.h"

#include "engine/template.h"

#include <weir/expression.h>

/* In this language an expression is its source. */
static const weir_expression *keep_source(weir_language *language, const weir_source *source,
                                          weir_reporter *reporter) {
    (void)language;
    (void)reporter;
    weir_source *kept = weir_arena_allocate(&scratch, sizeof *kept);
    *kept = *source;
    return (const weir_expression *)kept;
}

static const weir_source *source_at(const weir_template *pattern, size_t position) {
    return (const weir_source *)weir_template_expression(pattern, position);
}

static void keep_report(weir_reporter *reporter, const weir_error *reported) {
    (void)reporter;
    error = *reported;
}

static const weir_template *compile(weir_span text) {
    weir_language language = {.compile = keep_source};
    weir_binder binder = {.arena = &scratch, .language = &language};
    weir_source source = {.text = text, .file = "flow.xml", .line = 1};
    return template_compile(&binder, &source, &(weir_reporter){.report = keep_report});
}

static int line_after(weir_span text) {
    int line = 1;
    for (size_t i = 0; i < text.length; i++) {
        line += text.data[i] == '\n';
    }
    return line;
}

/* A closing brace may be single or doubled. */
static void skip_literal(weir_span *rest, const char *literal) {
    for (; *literal != '\0'; literal++) {
        char single[] = {*literal, '\0'};
        require((*literal == '}' && weir_span_skip(rest, "}}")) ||
                weir_span_skip(rest, *literal == '{' ? "{{" : single));
    }
}

static void check_nothing_is_lost(weir_span text) {
    const weir_template *pattern = compile(text);
    if (!pattern) {
        require(error.line >= 1 && error.line <= line_after(text));
        require_cause();
        return;
    }
    weir_span rest = text;
    skip_literal(&rest, weir_template_literal(pattern, 0));
    for (size_t i = 0; source_at(pattern, i); i++) {
        const weir_source *code = source_at(pattern, i);
        require(code->line == line_after((weir_span){text.data, text.length - rest.length}));
        require(weir_span_skip(&rest, "{"));
        require(weir_span_skip(&rest, weir_arena_copy(&scratch, code->text)));
        require(weir_span_skip(&rest, "}"));
        skip_literal(&rest, weir_template_literal(pattern, i + 1));
    }
    require(rest.length == 0);
    require((weir_template_constant(pattern) != NULL) == (source_at(pattern, 0) == NULL));
}

static void append_literal(weir_buffer *text, weir_span literal) {
    for (size_t i = 0; i < literal.length; i++) {
        weir_buffer_append_byte(text, literal.data[i]);
        if (literal.data[i] == '{' || literal.data[i] == '}') {
            weir_buffer_append_byte(text, literal.data[i]);
        }
    }
}

static weir_span call_with_string(weir_span string, char quote) {
    weir_buffer code = {0};
    weir_buffer_format(&code, "f{%c", quote);
    for (size_t i = 0; i < string.length; i++) {
        bool is_special = string.data[i] == quote || string.data[i] == '\\';
        weir_buffer_append_text(&code, is_special ? "\\" : "");
        weir_buffer_append_byte(&code, string.data[i]);
    }
    weir_buffer_format(&code, "%c}", quote);
    return keep(&code);
}

static void check_text_stays_put(weir_span input, char quote) {
    weir_span before = take_part(&input);
    weir_span code = call_with_string(take_part(&input), quote);
    weir_buffer text = {0};
    append_literal(&text, before);
    weir_buffer_format(&text, "{%s}", code.data);
    append_literal(&text, input);

    const weir_template *pattern = compile(keep(&text));
    require(pattern && source_at(pattern, 0) && !source_at(pattern, 1));
    require_same(weir_span_of(weir_template_literal(pattern, 0)), before);
    require_same(source_at(pattern, 0)->text, code);
    require_same(weir_span_of(weir_template_literal(pattern, 1)), input);
}

void fuzz(weir_span input) {
    input.length = strnlen(input.data, input.length); /* a flow file cannot hold a zero byte */
    check_nothing_is_lost(input);
    check_text_stays_put(input, '"');
    check_text_stays_put(input, '\'');
}
