/* The half of the parser that reads expressions and resolves names. */
#include "rewriter/parser.h"

enum {
    UNARY_PRIORITY = 12
};

static const struct binary_operator {
    const char *symbol;
    int left;
    int right;
} binary_operators[] = {
    {"or", 1, 1},  {"and", 2, 2}, {"<", 3, 3},    {">", 3, 3},   {"<=", 3, 3},  {">=", 3, 3},
    {"~=", 3, 3},  {"==", 3, 3},  {"|", 4, 4},    {"~", 5, 5},   {"&", 6, 6},   {"<<", 7, 7},
    {">>", 7, 7},  {"..", 9, 8},  {"+", 10, 10},  {"-", 10, 10}, {"*", 11, 11}, {"/", 11, 11},
    {"%", 11, 11}, {"^", 14, 13}, {"//", 11, 11},
};

static void adopt(phrase *parent, phrase *parts) {
    for (phrase *part = parts; part; part = part->next) {
        part->parent = parent;
        parent->calls |= part->calls;
    }
}

phrase *parser_add(parser *reader, phrase_type type, const token *first, phrase *left,
                   phrase *right) {
    phrase *added = &reader->result->phrases[reader->result->count++];
    *added = (phrase){
        .type = type,
        .first = first,
        .last = reader->at - 1,
        .left = left,
        .right = right,
        .calls = type == PHRASE_CALL || type == PHRASE_METHOD,
    };
    adopt(added, left);
    adopt(added, right);
    return added;
}

static phrase *add_marked(parser *reader, phrase_type type, const token *mark, phrase *left,
                          phrase *right) {
    phrase *added = parser_add(reader, type, left->first, left, right);
    added->mark = mark;
    return added;
}

static phrase *parse_token(parser *reader, phrase_type type) {
    const token *only = reader->at++;
    return parser_add(reader, type, only, NULL, NULL);
}

static phrase *with_variable(parser *reader, phrase *declaration, weir_span name) {
    declaration->variable = &reader->result->variables[reader->result->variable_count++];
    declaration->variable->name = name;
    return declaration;
}

void parser_declare(parser *reader, phrase *declarations) {
    for (phrase *each = declarations; each; each = each->next) {
        each->variable->outer = reader->scope;
        reader->scope = each->variable;
    }
}

phrase *parse_declarations(parser *reader) {
    phrase *first = NULL;
    for (phrase **link = &first; reader->at->type == TOKEN_NAME; link = &(*link)->next) {
        weir_span name = reader->at->text;
        *link = with_variable(reader, parse_token(reader, PHRASE_DECLARATION), name);
        if (parser_accept(reader, "<")) {
            reader->at += 2; /* const> or close> */
        }
        if (!parser_accept(reader, ",")) {
            break;
        }
    }
    return first;
}

static local_variable *find_variable(const parser *reader, weir_span name) {
    local_variable *found = reader->scope;
    while (found && !weir_span_equal(found->name, name)) {
        found = found->outer;
    }
    return found;
}

/* Under a local _ENV a free name is a field of that table, so it counts as a use of it. */
phrase *parse_name(parser *reader) {
    phrase *name = parse_token(reader, PHRASE_NAME);
    name->variable = find_variable(reader, name->first->text);
    if (!name->variable) {
        name->variable = find_variable(reader, WEIR_SPAN("_ENV"));
    }
    return name;
}

phrase *parse_function(parser *reader, const token *first, bool is_method) {
    parser outside = *reader;
    phrase *self = NULL;
    if (is_method) {
        self = parser_add(reader, PHRASE_DECLARATION, first, NULL, NULL);
        with_variable(reader, self, WEIR_SPAN("self"));
    }
    parser_accept(reader, "(");
    phrase *parameters = parse_declarations(reader);
    bool is_variadic = parser_accept(reader, "...");
    parser_accept(reader, ")");
    if (self) {
        self->next = parameters;
        parameters = self;
    }
    parser_declare(reader, parameters);

    phrase *function = parser_add(reader, PHRASE_FUNCTION, first, parameters, NULL);
    function->is_variadic = is_variadic;
    reader->function = function;
    parse_statements(reader);
    function->last = reader->at++;
    reader->scope = outside.scope;
    reader->function = outside.function;
    return function;
}

static phrase *parse_field(parser *reader) {
    const token *first = reader->at;
    phrase *key = NULL;
    if (parser_accept(reader, "[")) {
        key = parse_expression(reader);
        parser_accept(reader, "]");
    } else if (first->type == TOKEN_NAME && token_is(first + 1, "=")) {
        key = parse_token(reader, PHRASE_LABEL);
    }
    const token *equals = key ? reader->at++ : NULL;
    phrase *field = parser_add(reader, PHRASE_FIELD, first, key, parse_expression(reader));
    field->mark = equals;
    return field;
}

static phrase *parse_table(parser *reader) {
    const token *first = reader->at++;
    phrase *fields = NULL;
    for (phrase **link = &fields; !parser_accept(reader, "}"); link = &(*link)->next) {
        *link = parse_field(reader);
        if (!parser_accept(reader, ",")) {
            parser_accept(reader, ";");
        }
    }
    return parser_add(reader, PHRASE_TABLE, first, NULL, fields);
}

static phrase *parse_arguments(parser *reader) {
    if (reader->at->type == TOKEN_STRING) {
        return parse_token(reader, PHRASE_STRING);
    }
    if (!parser_accept(reader, "(")) {
        return parse_table(reader);
    }
    phrase *arguments = token_is(reader->at, ")") ? NULL : parse_expressions(reader);
    parser_accept(reader, ")");
    return arguments;
}

phrase *parse_dotted(parser *reader, phrase *base) {
    const token *dot = reader->at++;
    return add_marked(reader, PHRASE_INDEX, dot, base, parse_token(reader, PHRASE_LABEL));
}

/* NULL if no suffix follows. */
static phrase *parse_suffix(parser *reader, phrase *base) {
    const token *mark = reader->at;
    if (token_is(mark, ".")) {
        return parse_dotted(reader, base);
    }
    if (parser_accept(reader, "[")) {
        phrase *key = parse_expression(reader);
        parser_accept(reader, "]");
        return add_marked(reader, PHRASE_INDEX, mark, base, key);
    }
    if (parser_accept(reader, ":")) {
        const token *name = reader->at++;
        return add_marked(reader, PHRASE_METHOD, name, base, parse_arguments(reader));
    }
    if (mark->type == TOKEN_STRING || token_is(mark, "(") || token_is(mark, "{")) {
        return add_marked(reader, PHRASE_CALL, mark, base, parse_arguments(reader));
    }
    return NULL;
}

static phrase *parse_primary(parser *reader) {
    const token *first = reader->at;
    if (!parser_accept(reader, "(")) {
        return parse_name(reader);
    }
    phrase *inner = parse_expression(reader);
    parser_accept(reader, ")");
    return parser_add(reader, PHRASE_GROUP, first, inner, NULL);
}

phrase *parse_suffixed(parser *reader) {
    phrase *whole = parse_primary(reader);
    for (phrase *longer; (longer = parse_suffix(reader, whole)) != NULL;) {
        whole = longer;
    }
    return whole;
}

static phrase *parse_simple(parser *reader) {
    const token *first = reader->at;
    if (first->type == TOKEN_NUMBER) {
        return parse_token(reader, PHRASE_NUMBER);
    }
    if (first->type == TOKEN_STRING) {
        return parse_token(reader, PHRASE_STRING);
    }
    if (token_is(first, "nil")) {
        return parse_token(reader, PHRASE_NIL);
    }
    if (token_is(first, "true") || token_is(first, "false")) {
        return parse_token(reader, PHRASE_BOOLEAN);
    }
    if (token_is(first, "...")) {
        return parse_token(reader, PHRASE_VARARG);
    }
    if (parser_accept(reader, "function")) {
        return parse_function(reader, first, false);
    }
    return token_is(first, "{") ? parse_table(reader) : parse_suffixed(reader);
}

static const struct binary_operator *find_binary(const token *symbol, int above) {
    for (size_t i = 0; i < WEIR_COUNT(binary_operators); i++) {
        if (binary_operators[i].left > above && token_is(symbol, binary_operators[i].symbol)) {
            return &binary_operators[i];
        }
    }
    return NULL;
}

/* An expression whose operators all bind more tightly than `above`. */
static phrase *parse_operation(parser *reader, int above) {
    static const char *const unary_operators[] = {"not", "-", "#", "~", NULL};
    phrase *whole;
    if (token_is_among(reader->at, unary_operators)) {
        const token *mark = reader->at++;
        whole =
            parser_add(reader, PHRASE_UNARY, mark, parse_operation(reader, UNARY_PRIORITY), NULL);
        whole->mark = mark;
    } else {
        whole = parse_simple(reader);
    }
    for (const struct binary_operator *next; (next = find_binary(reader->at, above)) != NULL;) {
        const token *mark = reader->at++;
        whole =
            add_marked(reader, PHRASE_BINARY, mark, whole, parse_operation(reader, next->right));
    }
    return whole;
}

phrase *parse_expression(parser *reader) {
    return parse_operation(reader, 0);
}

phrase *parse_expressions(parser *reader) {
    phrase *first = parse_expression(reader);
    for (phrase *last = first; parser_accept(reader, ","); last = last->next) {
        last->next = parse_expression(reader);
    }
    return first;
}
