/* The half of the inference that reads phrases other than calls, and repeats until all is known. */
#include "rewriter/builtins.h"
#include "rewriter/inference.h"

/* The source's own globals are the fields of the first table. */
static const value_set own_globals = {.kinds = KIND_OWN, .tables = 1};

value_list inference_list(const phrase *expressions) {
    value_list list = {0};
    value_list rest = list_of_one(values_of(KIND_NIL));
    size_t count = 0;
    for (const phrase *each = expressions; each; each = each->next) {
        if (!each->next && phrase_is_open(each)) {
            rest = each->values;
        } else {
            list_add(&list, count++, phrase_value(each));
        }
    }
    list_add_all(&list, count, &rest);
    return list;
}

static table_key key_of(const phrase *key) {
    weir_span name;
    return (table_key){phrase_value(key), phrase_spelling(key, &name) ? name : (weir_span){0}};
}

/* ---- Names and fields ---- */

static bool is_local(const phrase *name) {
    return name->variable && !phrase_is_environment_field(name);
}

static table_key global_key(const phrase *name) {
    return (table_key){values_of(KIND_TEXT), name->first->text};
}

static value_set globals_for(const phrase *name) {
    return name->variable || builtin_find(name->first->text) ? values_of(KIND_OBJECT) : own_globals;
}

static void assign(origins *made, const phrase *target, value_set value) {
    if (target->type == PHRASE_INDEX) {
        origins_write(made, phrase_value(target->left), key_of(target->right), value);
    } else if (!is_local(target)) {
        origins_write(made, globals_for(target), global_key(target), value);
    } else if (weir_span_is(target->variable->name, "_ENV")) {
        origins_lose(made, value);
    } else {
        origins_widen(made, &target->variable->value, value);
    }
}

void inference_assign(inference *state, const phrase *targets, const value_list *values) {
    for (size_t i = 0; targets; targets = targets->next, i++) {
        assign(&state->made, targets, values->at[list_place(i)]);
    }
}

static value_set infer_name(origins *made, const phrase *name) {
    if (is_local(name)) {
        return name->variable->value;
    }
    const builtin *provided = name->variable ? NULL : builtin_find(name->first->text);
    return provided && provided->kinds ? values_of(provided->kinds)
                                       : origins_read(made, globals_for(name), global_key(name));
}

static bool is_math_constant(weir_span name) {
    return weir_span_is(name, "huge") || weir_span_is(name, "pi") ||
           weir_span_is(name, "maxinteger") || weir_span_is(name, "mininteger");
}

static value_set infer_index(origins *made, const phrase *index) {
    weir_span global = inference_global(index->left);
    table_key key = key_of(index->right);
    if (weir_span_is(global, "Config")) {
        return values_of(KIND_TEXT | KIND_NIL);
    }
    if (weir_span_is(global, "math") && key.name.data && is_math_constant(key.name)) {
        return values_of(KIND_NUMBER);
    }
    return origins_read(made, phrase_value(index->left), key);
}

/* ---- Tables and functions ---- */

static value_set infer_table(origins *made, const phrase *table) {
    value_set made_here = {.kinds = KIND_OWN, .tables = (origin_set)1 << table->origin};
    for (const phrase *field = table->right; field; field = field->next) {
        if (field->left) {
            origins_write(made, made_here, key_of(field->left), phrase_value(field->right));
        } else {
            value_set items =
                field->next ? phrase_value(field->right) : list_from(&field->right->values, 0);
            origins_write(made, made_here, (table_key){.value = values_of(KIND_NUMBER)}, items);
        }
    }
    return made_here;
}

static value_set infer_function(inference *state, const phrase *function) {
    const value_list *arguments = &state->made.functions[function->origin].arguments;
    inference_assign(state, function->left, arguments);
    if (function->is_variadic) {
        size_t count = 0;
        for (const phrase *parameter = function->left; parameter; parameter = parameter->next) {
            count++;
        }
        origins_lose(&state->made, list_from(arguments, count));
    }
    return (value_set){.kinds = KIND_OWN, .functions = (origin_set)1 << function->origin};
}

/* ---- Operators ---- */

/* A table's own arithmetic is taken to give anything but text, and its __len a number. */
static value_set infer_operation(origins *made, const phrase *operation) {
    static const char *const tests[] = {"not", "==", "~=", "<", "<=", ">", ">=", NULL};
    const token *symbol = operation->mark;
    value_set left = phrase_value(operation->left);
    value_set right = operation->right ? phrase_value(operation->right) : values_of(0);
    if (token_is(symbol, "and")) {
        return values_join(values_of(left.kinds & (KIND_NIL | KIND_BOOLEAN)), right);
    }
    if (token_is(symbol, "or")) {
        left.kinds &= ~(kind_set)KIND_NIL;
        return values_join(left, right);
    }
    kind_set from_metamethod = 0;
    if (origins_is_foreign(made, left)) {
        origins_lose(made, right);
        from_metamethod = made->unknown.kinds;
    }
    if (origins_is_foreign(made, right)) {
        origins_lose(made, left);
        from_metamethod = made->unknown.kinds;
    }
    if (token_is_among(symbol, tests)) {
        return values_of(KIND_BOOLEAN);
    }
    if (token_is(symbol, "#")) {
        return values_of(KIND_NUMBER);
    }
    if (token_is(symbol, "..")) {
        return values_of(KIND_TEXT | from_metamethod);
    }
    kind_set exact = (left.kinds | right.kinds) & (KIND_TEXT | KIND_DECIMAL) ? KIND_DECIMAL : 0;
    return values_of(KIND_NUMBER | exact | (from_metamethod & ~(kind_set)KIND_TEXT));
}

/* ---- Statements ---- */

static void infer_iteration(inference *state, const phrase *loop, const value_list *sources) {
    value_set control = values_join(sources->at[2], loop->left->variable->value);
    value_list arguments = list_of_one(sources->at[1]);
    arguments.at[1] = control;
    value_list results = origins_call(&state->made, sources->at[0], &arguments);
    inference_assign(state, loop->left, &results);
}

static void infer_statement(inference *state, const phrase *statement) {
    origins *made = &state->made;
    value_list values = inference_list(statement->right);
    if (statement->type == PHRASE_ASSIGNMENT) {
        inference_assign(state, statement->left, &values);
    } else if (statement->type == PHRASE_ITERATION) {
        infer_iteration(state, statement, &values);
    } else if (statement->type == PHRASE_RANGE) {
        assign(made, statement->left, values_of(KIND_NUMBER));
    } else if (statement->parent) {
        origins_widen_list(made, &made->functions[statement->parent->origin].results, &values);
    } else {
        origins_lose(made, list_from(&values, 0));
    }
}

/* ---- The passes ---- */

static value_set infer_one(inference *state, const phrase *each) {
    switch (each->type) {
    case PHRASE_NIL:
        return values_of(KIND_NIL);
    case PHRASE_BOOLEAN:
        return values_of(KIND_BOOLEAN);
    case PHRASE_NUMBER:
        return values_of(KIND_NUMBER);
    case PHRASE_STRING:
    case PHRASE_LABEL:
        return values_of(KIND_TEXT);
    case PHRASE_NAME:
        return infer_name(&state->made, each);
    case PHRASE_FUNCTION:
        return infer_function(state, each);
    case PHRASE_TABLE:
        return infer_table(&state->made, each);
    case PHRASE_INDEX:
        return infer_index(&state->made, each);
    case PHRASE_GROUP:
        return phrase_value(each->left);
    case PHRASE_UNARY:
    case PHRASE_BINARY:
        return infer_operation(&state->made, each);
    case PHRASE_ASSIGNMENT:
    case PHRASE_RANGE:
    case PHRASE_ITERATION:
    case PHRASE_RETURN:
        infer_statement(state, each);
        return values_of(0);
    default:
        return values_of(0);
    }
}

static void infer(inference *state, phrase *each) {
    if (each->type == PHRASE_VARARG) {
        each->values = list_of(state->made.unknown, state->made.unknown);
    } else if (phrase_is_open(each)) {
        value_list results =
            (each->type == PHRASE_CALL ? inference_call : inference_method)(state, each);
        list_add_all(&each->values, 0, &results);
    } else {
        list_add(&each->values, 0, infer_one(state, each));
    }
    each->kinds = phrase_value(each).kinds;
    each->is_lost = (phrase_value(each).tables & state->made.lost.tables) != 0;
}

/* From here on, code that is out of sight can reach the globals, and can have nodes. */
static void open_up(inference *state) {
    origins_lose(&state->made, values_join(own_globals, values_of(KIND_NODE)));
    state->made.writes_tables = true;
}

static bool is_opaque(const phrase *name, const builtin *provided) {
    weir_span member;
    if (phrase_is_global(name, "weir")) {
        return !phrase_member(name, &member) || weir_span_is(member, "parse");
    }
    return provided->is_opaque;
}

static void survey_name(inference *state, const phrase *name) {
    if (is_local(name)) {
        name->variable->is_reassigned |= name->is_target;
        return;
    }
    const builtin *provided = builtin_find(name->first->text);
    if (provided && (is_opaque(name, provided) || name->variable)) {
        open_up(state);
    }
}

static int next_origin(int *count) {
    return *count < MOST_ORIGINS - 1 ? (*count)++ : *count;
}

static void survey(inference *state, syntax *parsed) {
    int tables = 1;
    int functions = 0;
    for (size_t i = 0; i < parsed->count; i++) {
        phrase *each = &parsed->phrases[i];
        if (each->type == PHRASE_NAME) {
            survey_name(state, each);
        } else if (each->type == PHRASE_TABLE) {
            each->origin = next_origin(&tables);
        } else if (each->type == PHRASE_FUNCTION) {
            each->origin = next_origin(&functions);
        }
    }
}

bool kinds_may_replace_builtins(const syntax *parsed) {
    for (size_t i = 0; i < parsed->count; i++) {
        const phrase *name = &parsed->phrases[i];
        if (name->type == PHRASE_NAME && !is_local(name) && builtin_find(name->first->text) &&
            (name->is_target || phrase_is_global(name, "_G") || phrase_is_global(name, "_ENV"))) {
            return true;
        }
    }
    return false;
}

bool kinds_infer(syntax *parsed, bool is_module) {
    inference state = {
        .made.unknown.kinds = KIND_ANY & ~KIND_NODE,
        .trusts_functions =
            !parsed->shares_replaced_builtins && !kinds_may_replace_builtins(parsed),
    };
    if (is_module) {
        open_up(&state);
    }
    survey(&state, parsed);
    do {
        state.made.changed = false;
        for (size_t i = 0; i < parsed->count; i++) {
            infer(&state, &parsed->phrases[i]);
        }
        origins_settle(&state.made);
    } while (state.made.changed);
    return state.made.writes_tables;
}
