#include "rewriter/kinds.h"

#include "rewriter/builtins.h"

typedef struct inference {
    kind_set unknown; /* of a value that cannot be traced; has nodes once one is lost from sight */
    bool writes_tables;
    bool trusts_functions; /* no built-in function can have been replaced */
    bool changed;
} inference;

static void widen(inference *state, kind_set *kinds, kind_set more) {
    state->changed |= (more & ~*kinds) != 0;
    *kinds |= more;
}

static void lose_sight(inference *state, kind_set kinds) {
    widen(state, &state->unknown, kinds & KIND_NODE);
}

static kind_set kinds_of_all(const phrase *list) {
    kind_set kinds = 0;
    for (; list; list = list->next) {
        kinds |= list->kinds;
    }
    return kinds;
}

/* The variable that is the only way to reach a table or function, or NULL. */
static local_variable *sole_holder(const phrase *value) {
    return value && value->variable && !value->variable->shared ? value->variable : NULL;
}

static bool is_method(const phrase *call, const char *name) {
    return weir_span_is(call->mark->text, name);
}

bool phrase_is_path_method(const phrase *call) {
    static const char *const names[] = {"exists", "count", "each",     "node",
                                        "value",  "name",  "children", "append"};
    if (call->type != PHRASE_METHOD || !(call->left->kinds & KIND_NODE)) {
        return false;
    }
    for (size_t i = 0; i < WEIR_COUNT(names); i++) {
        if (is_method(call, names[i])) {
            return true;
        }
    }
    return false;
}

static bool is_path_iterator(const phrase *call) {
    return phrase_is_path_method(call) && (is_method(call, "each") || is_method(call, "children"));
}

/* Whether the phrase is a name under a local _ENV, which makes it a field of that table. */
static bool is_environment_field(const phrase *name) {
    return name->type == PHRASE_NAME && weir_span_is(name->variable->name, "_ENV");
}

static void store(inference *state, const phrase *target, kind_set kinds) {
    if (target->type != PHRASE_INDEX) {
        if (target->variable && !is_environment_field(target)) {
            widen(state, &target->variable->kinds, kinds);
        } else {
            lose_sight(state, kinds);
        }
    } else if (sole_holder(target->left)) {
        widen(state, &target->left->variable->contents, kinds);
    } else {
        state->writes_tables |= phrase_is_step(target) && (kinds & KIND_OBJECT);
        lose_sight(state, target->left->kinds & KIND_OBJECT ? kinds : 0);
    }
}

static void store_all(inference *state, const phrase *targets, const phrase *values) {
    kind_set beyond = KIND_NIL;
    for (; targets; targets = targets->next) {
        store(state, targets, values ? values->kinds : beyond);
        if (values) {
            beyond = phrase_is_open(values) ? state->unknown : KIND_NIL;
            values = values->next;
        }
    }
    lose_sight(state, kinds_of_all(values));
}

static kind_set infer_name(const inference *state, const phrase *name) {
    if (name->variable) {
        return is_environment_field(name) ? state->unknown : name->variable->kinds;
    }
    const builtin *provided = builtin_find(name->first->text);
    return provided && provided->kinds ? provided->kinds : state->unknown;
}

static kind_set infer_index(inference *state, const phrase *index) {
    if (sole_holder(index->left)) {
        return index->left->variable->contents | KIND_NIL;
    }
    if (phrase_is_global(index->left, "Config")) {
        return KIND_TEXT | KIND_NIL;
    }
    kind_set base = index->left->kinds;
    kind_set kinds = base & KIND_NODE ? KIND_FROM_PATH : 0;
    if (base & KIND_OBJECT) {
        lose_sight(state, index->right->kinds);
        kinds |= state->unknown;
    } else if (base & KIND_TEXT && !(base & KIND_NODE)) {
        kinds |= KIND_OBJECT; /* one of the string's methods */
    }
    return kinds;
}

static kind_set infer_table(inference *state, const phrase *table) {
    for (const phrase *field = table->right; field; field = field->next) {
        kind_set kinds = field->right->kinds;
        if (sole_holder(table)) {
            kinds |= phrase_is_open(field->right) && !field->left ? state->unknown : 0;
            widen(state, &table->variable->contents, kinds);
        } else {
            lose_sight(state, kinds | kinds_of_all(field->left));
        }
    }
    return KIND_OBJECT;
}

static kind_set infer_function(inference *state, const phrase *function) {
    if (!sole_holder(function)) {
        for (const phrase *parameter = function->left; parameter; parameter = parameter->next) {
            store(state, parameter, state->unknown);
        }
    }
    return KIND_OBJECT;
}

static void infer_return(inference *state, const phrase *statement) {
    const phrase *untraced = statement->right;
    if (sole_holder(statement->parent)) {
        widen(state, &statement->parent->variable->contents, untraced->kinds);
        untraced = untraced->next;
    }
    lose_sight(state, kinds_of_all(untraced));
}

static kind_set argument_kinds(const inference *state, const phrase *call) {
    const phrase *last = call->right;
    while (last && last->next) {
        last = last->next;
    }
    /* The later results of a call cannot be traced. */
    return kinds_of_all(call->right) | (last && phrase_is_open(last) ? state->unknown : 0);
}

/* The result of a call to one of Weir's own functions, or 0 if it is not known. */
static kind_set builtin_result(const inference *state, const phrase *call) {
    const phrase *callee = call->left;
    const phrase *name = callee->type == PHRASE_INDEX ? callee->left : callee;
    weir_span member;
    if (name->type != PHRASE_NAME || name->variable) {
        return 0;
    }
    if (phrase_member(name, &member)) {
        return builtin_member_result(name->first->text, member, argument_kinds(state, call));
    }
    const builtin *provided = builtin_find(name->first->text);
    return provided && name == callee && state->trusts_functions ? provided->result : 0;
}

static kind_set infer_call(inference *state, const phrase *call) {
    const local_variable *holder = sole_holder(call->left);
    if (holder) {
        store_all(state, holder->initial->left, call->right);
        return holder->contents | KIND_NIL;
    }
    kind_set result = builtin_result(state, call);
    if (result) {
        return result;
    }
    lose_sight(state, kinds_of_all(call->right));
    return state->unknown;
}

static kind_set infer_path_method(inference *state, const phrase *call) {
    if (is_path_iterator(call)) {
        bool is_traced =
            call->parent && call->parent->type == PHRASE_ITERATION && call->parent->right == call;
        lose_sight(state, is_traced ? 0 : KIND_NODE);
        return KIND_OBJECT;
    }
    if (is_method(call, "count")) {
        return KIND_NUMBER;
    }
    state->writes_tables |= (kinds_of_all(call->right) & KIND_OBJECT) != 0;
    return is_method(call, "exists") ? KIND_BOOLEAN : KIND_FROM_PATH;
}

static kind_set infer_method(inference *state, const phrase *call) {
    kind_set kinds = 0;
    if (phrase_is_path_method(call)) {
        kinds = infer_path_method(state, call);
    } else if (call->left->kinds & KIND_TEXT) {
        kinds = builtin_member_result(WEIR_SPAN("string"), call->mark->text, 0);
    }
    if (call->left->kinds & KIND_OBJECT) {
        lose_sight(state, kinds_of_all(call->right));
        kinds |= state->unknown;
    }
    return kinds;
}

static void infer_iteration(inference *state, const phrase *loop) {
    const phrase *source = loop->right;
    const phrase *name = loop->left;
    kind_set others = state->unknown;
    lose_sight(state, kinds_of_all(source));
    if (is_path_iterator(source)) {
        others = source->left->kinds & KIND_OBJECT ? others : KIND_NIL;
        store(state, name, KIND_FROM_PATH | KIND_NULL);
        if (name->next) {
            store(state, name->next, KIND_NODE);
        }
    } else if (source->type == PHRASE_CALL && phrase_is_global(source->left, "ipairs") &&
               state->trusts_functions) {
        store(state, name, KIND_NUMBER);
        name = name->next;
    }
    for (; name; name = name->next) {
        store(state, name, others);
    }
}

/* A table's own arithmetic is taken to give anything but text, and its __len a number. */
static kind_set infer_operation(inference *state, const phrase *operation) {
    static const char *const tests[] = {"not", "==", "~=", "<", "<=", ">", ">=", NULL};
    const token *symbol = operation->mark;
    kind_set left = operation->left->kinds;
    kind_set right = operation->right ? operation->right->kinds : 0;
    if (token_is(symbol, "and")) {
        return (left & (KIND_NIL | KIND_BOOLEAN)) | right;
    }
    if (token_is(symbol, "or")) {
        return (left & ~(kind_set)KIND_NIL) | right;
    }
    lose_sight(state, (left & KIND_OBJECT ? right : 0) | (right & KIND_OBJECT ? left : 0));
    kind_set from_metamethod = (left | right) & KIND_OBJECT ? state->unknown : 0;
    if (token_is_among(symbol, tests)) {
        return KIND_BOOLEAN;
    }
    if (token_is(symbol, "#")) {
        return KIND_NUMBER;
    }
    if (token_is(symbol, "..")) {
        return KIND_TEXT | from_metamethod;
    }
    kind_set exact = (left | right) & (KIND_TEXT | KIND_DECIMAL) ? KIND_DECIMAL : 0;
    return KIND_NUMBER | exact | (from_metamethod & ~(kind_set)KIND_TEXT);
}

static kind_set infer(inference *state, const phrase *each) {
    switch (each->type) {
    case PHRASE_NIL:
        return KIND_NIL;
    case PHRASE_BOOLEAN:
        return KIND_BOOLEAN;
    case PHRASE_NUMBER:
        return KIND_NUMBER;
    case PHRASE_STRING:
    case PHRASE_LABEL:
        return KIND_TEXT;
    case PHRASE_VARARG:
        return state->unknown;
    case PHRASE_NAME:
        return infer_name(state, each);
    case PHRASE_FUNCTION:
        return infer_function(state, each);
    case PHRASE_TABLE:
        return infer_table(state, each);
    case PHRASE_INDEX:
        return infer_index(state, each);
    case PHRASE_CALL:
        return infer_call(state, each);
    case PHRASE_METHOD:
        return infer_method(state, each);
    case PHRASE_GROUP:
        return each->left->kinds;
    case PHRASE_UNARY:
    case PHRASE_BINARY:
        return infer_operation(state, each);
    case PHRASE_ASSIGNMENT:
        store_all(state, each->left, each->right);
        return 0;
    case PHRASE_RANGE:
        store(state, each->left, KIND_NUMBER);
        return 0;
    case PHRASE_ITERATION:
        infer_iteration(state, each);
        return 0;
    case PHRASE_RETURN:
        infer_return(state, each);
        return 0;
    default:
        return 0;
    }
}

/* Whether a use only calls the variable's function, or only indexes or measures its table. */
static bool is_private_use(const phrase *name) {
    const phrase *user = name->parent;
    const phrase *value = name->variable->initial;
    if (!value || !user || user->left != name || is_environment_field(name)) {
        return false;
    }
    if (value->type == PHRASE_FUNCTION) {
        return user->type == PHRASE_CALL;
    }
    return value->type == PHRASE_TABLE &&
           (user->type == PHRASE_INDEX ||
            (user->type == PHRASE_UNARY && token_is(user->mark, "#")));
}

static bool is_opaque(const phrase *name, const builtin *provided) {
    weir_span member;
    if (phrase_is_global(name, "weir")) {
        return !phrase_member(name, &member) || weir_span_is(member, "parse");
    }
    return provided->is_opaque;
}

static void survey_name(inference *state, const phrase *name) {
    if (name->variable) {
        name->variable->shared |= !is_private_use(name);
    }
    const builtin *provided = builtin_find(name->first->text);
    if (!provided || (name->variable && !is_environment_field(name))) {
        return;
    }
    if (name->is_target) {
        state->trusts_functions = false;
    }
    if (is_opaque(name, provided) || name->variable) {
        *state = (inference){.unknown = KIND_ANY, .writes_tables = true};
    }
}

bool kinds_infer(syntax *parsed, bool is_module) {
    inference state = {
        .unknown = is_module ? KIND_ANY : KIND_ANY & ~KIND_NODE,
        .writes_tables = is_module,
        .trusts_functions = !is_module,
    };
    for (size_t i = 0; i < parsed->count; i++) {
        if (parsed->phrases[i].type == PHRASE_NAME) {
            survey_name(&state, &parsed->phrases[i]);
        }
    }
    do {
        state.changed = false;
        for (size_t i = 0; i < parsed->count; i++) {
            parsed->phrases[i].kinds |= infer(&state, &parsed->phrases[i]);
        }
    } while (state.changed);
    return state.writes_tables;
}
