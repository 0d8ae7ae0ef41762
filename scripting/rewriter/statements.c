/* The half of the parser that reads statements and whole sources. */
#include "rewriter/parser.h"

#include <stdlib.h>

enum {
    MOST_PHRASES_PER_TOKEN = 3 /* as for the string in {f"x"}: itself, a call and a field */
};

static bool at_block_end(const parser *reader) {
    static const char *const enders[] = {"end", "else", "elseif", "until", NULL};
    return reader->at->type == TOKEN_END || token_is_among(reader->at, enders);
}

/* From `do`, `then` or `else` up to the word that ends the block. */
static void parse_block(parser *reader, phrase *declarations) {
    local_variable *outside = reader->scope;
    parser_declare(reader, declarations);
    reader->at++;
    parse_statements(reader);
    reader->scope = outside;
}

static void parse_do(parser *reader, phrase *declarations) {
    parse_block(reader, declarations);
    parser_accept(reader, "end");
}

static void parse_condition(parser *reader) {
    phrase *condition = parse_expression(reader);
    parser_add(reader, PHRASE_CONDITION, condition->first, condition, NULL);
}

static void parse_if(parser *reader) {
    do {
        parse_condition(reader);
        parse_block(reader, NULL);
    } while (parser_accept(reader, "elseif"));
    if (token_is(reader->at, "else")) {
        parse_block(reader, NULL);
    }
    parser_accept(reader, "end");
}

static void parse_while(parser *reader) {
    parse_condition(reader);
    parse_do(reader, NULL);
}

static void parse_repeat(parser *reader) {
    local_variable *outside = reader->scope;
    parse_statements(reader);
    parser_accept(reader, "until");
    parse_condition(reader);
    reader->scope = outside;
}

static void parse_for(parser *reader) {
    const token *first = reader->at;
    phrase *declarations = parse_declarations(reader);
    phrase_type type = token_is(reader->at++, "=") ? PHRASE_RANGE : PHRASE_ITERATION;
    parser_add(reader, type, first, declarations, parse_expressions(reader));
    parse_do(reader, declarations);
}

static phrase *add_assignment(parser *reader, const token *first, phrase *targets, phrase *values) {
    phrase *value = values;
    for (phrase *target = targets; target; target = target->next) {
        target->is_target = true;
        if (value && target->type == PHRASE_DECLARATION) {
            target->variable->initial = value;
        }
        value = value ? value->next : NULL;
    }
    return parser_add(reader, PHRASE_ASSIGNMENT, first, targets, values);
}

/* Lua allows only plain names after `function`, so they are left as they are. */
static void parse_definition(parser *reader) {
    const token *first = reader->at - 1;
    phrase *target = parse_name(reader);
    bool is_method = false;
    while (!token_is(reader->at, "(")) {
        is_method = token_is(reader->at, ":");
        target = parse_dotted(reader, target);
        target->is_settled = true;
    }
    add_assignment(reader, first, target, parse_function(reader, first, is_method));
}

static void parse_local(parser *reader) {
    const token *first = reader->at;
    bool is_function = parser_accept(reader, "function");
    phrase *declarations = parse_declarations(reader);
    phrase *values = NULL;
    if (is_function) {
        parser_declare(reader, declarations);
        values = parse_function(reader, first, false);
    } else {
        values = parser_accept(reader, "=") ? parse_expressions(reader) : NULL;
        parser_declare(reader, declarations);
    }
    add_assignment(reader, first, declarations, values);
}

static void parse_return(parser *reader) {
    const token *first = reader->at - 1;
    if (!at_block_end(reader) && !token_is(reader->at, ";")) {
        phrase *values = parse_expressions(reader);
        parser_add(reader, PHRASE_RETURN, first, NULL, values)->parent = reader->function;
    }
}

static void parse_assignment_or_call(parser *reader) {
    const token *first = reader->at;
    phrase *targets = parse_suffixed(reader);
    for (phrase *last = targets; parser_accept(reader, ","); last = last->next) {
        last->next = parse_suffixed(reader);
    }
    const token *equals = reader->at;
    if (parser_accept(reader, "=")) {
        add_assignment(reader, first, targets, parse_expressions(reader))->mark = equals;
    }
    if (token_is(first, "(")) {
        parser_add(reader, PHRASE_OPENING, first, NULL, NULL);
    }
}

static void parse_statement(parser *reader) {
    static const struct {
        const char *keyword;
        void (*parse)(parser *reader);
    } statements[] = {
        {"if", parse_if},       {"while", parse_while},   {"repeat", parse_repeat},
        {"for", parse_for},     {"return", parse_return}, {"function", parse_definition},
        {"local", parse_local},
    };
    for (size_t i = 0; i < WEIR_COUNT(statements); i++) {
        if (parser_accept(reader, statements[i].keyword)) {
            statements[i].parse(reader);
            return;
        }
    }
    if (token_is(reader->at, "do")) {
        parse_do(reader, NULL);
    } else if (parser_accept(reader, "::")) {
        reader->at += 2;
    } else if (parser_accept(reader, "goto")) {
        reader->at++;
    } else if (!parser_accept(reader, ";") && !parser_accept(reader, "break")) {
        parse_assignment_or_call(reader);
    }
}

void parse_statements(parser *reader) {
    while (!at_block_end(reader)) {
        parse_statement(reader);
    }
}

/* Lua lets through whatever may follow `return`, which is more than one expression. */
static bool parse_lone_expression(parser *reader, weir_source_kind kind, weir_error *error) {
    if (reader->at->type == TOKEN_END || token_is(reader->at, ";")) {
        return weir_fail(error, WEIR_ERROR_SCRIPT, "the expression is empty");
    }
    if (kind == WEIR_SOURCE_TEST) {
        parse_condition(reader);
    } else {
        parse_expression(reader);
    }
    return reader->at->type == TOKEN_END ||
           weir_fail(error, WEIR_ERROR_SCRIPT, "unexpected '%.*s' after the expression",
                     WEIR_SPAN_ARGS(reader->at->text));
}

bool syntax_parse(const weir_source *source, syntax *parsed, weir_error *error) {
    *parsed = (syntax){0};
    tokens_scan(source->text, source->line, &parsed->tokens);
    size_t token_count = parsed->tokens.length / sizeof(token);
    parsed->phrases = calloc(token_count * MOST_PHRASES_PER_TOKEN + 1, sizeof(phrase));
    parsed->variables = calloc(token_count + 1, sizeof(local_variable));
    if (parsed->tokens.failed || !parsed->phrases || !parsed->variables) {
        return weir_fail_memory(error);
    }
    parser reader = {.result = parsed, .at = (const token *)(const void *)parsed->tokens.data};
    if (source->kind == WEIR_SOURCE_SCRIPT) {
        parse_statements(&reader);
    } else if (!parse_lone_expression(&reader, source->kind, error)) {
        weir_error_locate(error, source->file, reader.at->line);
        return false;
    }
    return true;
}

void syntax_free(syntax *parsed) {
    weir_buffer_free(&parsed->tokens);
    free(parsed->phrases);
    free(parsed->variables);
    *parsed = (syntax){0};
}
