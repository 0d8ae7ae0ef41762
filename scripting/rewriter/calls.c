/* The half of the inference that knows what built-in functions do with their arguments. Any that
 * it does not know is foreign, and loses them. */
#include "rewriter/builtins.h"
#include "rewriter/inference.h"

typedef struct call_site {
    inference *state;
    origins *made;
    const phrase *call;
    value_list arguments; /* a method's receiver comes first */
    value_list results;
} call_site;

static const table_key position = {.value = {.kinds = KIND_NUMBER}};

static bool is_among(weir_span name, const char *const *names) {
    while (*names && !weir_span_is(name, *names)) {
        names++;
    }
    return *names != NULL;
}

/* The phrase of an argument, from 0, or NULL. */
static const phrase *written_argument(const call_site *site, size_t number) {
    const phrase *argument = site->call->right;
    for (size_t i = site->call->type == PHRASE_METHOD; argument && i < number; i++) {
        argument = argument->next;
    }
    return argument;
}

static bool give_list(call_site *site, value_list results) {
    list_add_all(&site->results, 0, &results);
    return true;
}

static bool give(call_site *site, kind_set first, kind_set others) {
    return give_list(site, list_of(values_of(first), values_of(others | KIND_NIL)));
}

/* For a call that gives an iterator, which is followed only if a loop takes it at once. */
static bool yield(call_site *site, value_list values) {
    const phrase *loop = site->call->parent;
    if (!loop || loop->type != PHRASE_ITERATION || loop->right != site->call || site->call->next) {
        return false;
    }
    inference_assign(site->state, loop->left, &values);
    return true;
}

/* ---- Libraries. Each of these returns whether it knows the call. ---- */

static bool call_math(call_site *site, weir_span function) {
    static const char *const exact[] = {"abs", "fmod", "modf", NULL};
    kind_set arguments = list_from(&site->arguments, 0).kinds;
    if (weir_span_is(function, "min") || weir_span_is(function, "max")) {
        return !(arguments & KIND_OBJECT) && give(site, arguments | KIND_NUMBER, 0);
    }
    if (is_among(function, exact) && (arguments & (KIND_TEXT | KIND_DECIMAL))) {
        return give(site, KIND_NUMBER | KIND_DECIMAL, KIND_NUMBER | KIND_DECIMAL);
    }
    if (weir_span_is(function, "type") || weir_span_is(function, "ult")) {
        return give(site, KIND_TEXT | KIND_BOOLEAN | KIND_NIL, 0);
    }
    return give(site, KIND_NUMBER | KIND_NIL, KIND_NUMBER);
}

/* Only () captures a number. */
static value_list captures_of(const phrase *pattern) {
    weir_span text;
    bool has_only_texts =
        pattern && phrase_spelling(pattern, &text) && !memmem(text.data, text.length, "()", 2);
    value_set capture = values_of(KIND_TEXT | KIND_NIL | (has_only_texts ? 0 : KIND_NUMBER));
    return list_of(capture, capture);
}

static bool call_string(call_site *site, weir_span function) {
    static const char *const numeric[] = {"byte", "len", "packsize", NULL};
    value_list captures = captures_of(written_argument(site, 1));
    if (weir_span_is(function, "gmatch")) {
        return yield(site, captures);
    }
    if (weir_span_is(function, "match")) {
        return give_list(site, captures);
    }
    if (weir_span_is(function, "find")) {
        list_add(&site->results, 1, values_of(KIND_NUMBER));
        list_add_all(&site->results, 2, &captures);
        return give(site, KIND_NUMBER | KIND_NIL, 0);
    }
    if (weir_span_is(function, "gsub")) {
        origins_call(site->made, site->arguments.at[2], &captures);
        return give(site, KIND_TEXT, KIND_NUMBER);
    }
    if (weir_span_is(function, "unpack")) {
        return give(site, KIND_TEXT | KIND_NUMBER, KIND_TEXT | KIND_NUMBER);
    }
    return is_among(function, numeric) ? give(site, KIND_NUMBER | KIND_NIL, KIND_NUMBER)
                                       : give(site, KIND_TEXT, 0);
}

static bool call_table(call_site *site, weir_span function) {
    value_set list = site->arguments.at[0];
    value_set item = origins_read(site->made, list, position);
    if (weir_span_is(function, "insert")) {
        value_set added = list_from(&site->arguments, written_argument(site, 2) ? 2 : 1);
        origins_write(site->made, list, position, added);
        return give(site, KIND_NIL, 0);
    }
    if (weir_span_is(function, "sort")) {
        value_list pair = list_of(item, item);
        origins_call(site->made, site->arguments.at[1], &pair);
        if (origins_is_foreign(site->made, item)) {
            origins_lose(site->made, item); /* to the __lt of another */
        }
        return give(site, KIND_NIL, 0);
    }
    if (weir_span_is(function, "remove") || weir_span_is(function, "unpack")) {
        return give_list(site, list_of(item, item));
    }
    return weir_span_is(function, "concat") && give(site, KIND_TEXT, 0);
}

/* What a protected function gives is lost among the errors that it may raise. */
static bool call_protected(call_site *site) {
    value_list passed = {0};
    for (size_t i = 0; i < LIST_LENGTH; i++) {
        passed.at[i] = site->arguments.at[list_place(i + 1)];
    }
    value_list results = origins_call(site->made, site->arguments.at[0], &passed);
    origins_lose(site->made, list_from(&results, 0));
    return give(site, KIND_BOOLEAN, site->made->unknown.kinds);
}

static bool call_basic(call_site *site, weir_span function) {
    value_set first = site->arguments.at[0];
    weir_span text;
    if (weir_span_is(function, "ipairs")) {
        value_set item = origins_read(site->made, first, position);
        return yield(site, list_of(position.value, values_join(item, values_of(KIND_NIL))));
    }
    if (weir_span_is(function, "pairs")) {
        return yield(site, origins_entry(site->made, first));
    }
    if (weir_span_is(function, "next")) {
        return give_list(site, origins_entry(site->made, first));
    }
    if (weir_span_is(function, "setmetatable")) {
        origins_set_metatable(site->made, first, site->arguments.at[1]);
        return give_list(site, list_of_one(first));
    }
    if (weir_span_is(function, "assert")) {
        origins_lose(site->made, site->arguments.at[1]);
        return give_list(site, site->arguments);
    }
    if (weir_span_is(function, "select")) {
        const phrase *which = site->call->right;
        return which && phrase_spelling(which, &text) && weir_span_is(text, "#") &&
               give(site, KIND_NUMBER, 0);
    }
    if (weir_span_is(function, "tonumber")) {
        return give(site, KIND_NUMBER | KIND_NIL | (first.kinds & KIND_DECIMAL), 0);
    }
    if (weir_span_is(function, "pcall")) {
        return call_protected(site);
    }
    const builtin *provided = builtin_find(function);
    return provided && provided->result && give(site, provided->result, 0);
}

/* ---- Calls ---- */

/* Looks through locals that keep their first value. */
static const phrase *original_of(const phrase *value) {
    while (value->type == PHRASE_NAME && value->variable && value->variable->initial &&
           !value->variable->is_reassigned && !phrase_is_environment_field(value)) {
        value = value->variable->initial;
    }
    return value;
}

weir_span inference_global(const phrase *name) {
    name = original_of(name);
    return name->type == PHRASE_NAME && !name->variable ? name->first->text : WEIR_SPAN("");
}

static bool call_builtin(call_site *site) {
    const phrase *callee = original_of(site->call->left);
    weir_span member;
    if (callee->type != PHRASE_INDEX || !phrase_spelling(callee->right, &member)) {
        return site->state->trusts_functions && call_basic(site, inference_global(callee));
    }
    weir_span library = inference_global(callee->left);
    return (weir_span_is(library, "math") && call_math(site, member)) ||
           (weir_span_is(library, "string") && call_string(site, member)) ||
           (weir_span_is(library, "table") && call_table(site, member));
}

static void call_value(call_site *site, value_set callee) {
    give_list(site, origins_call(site->made, callee, &site->arguments));
}

value_list inference_call(inference *state, const phrase *call) {
    call_site site = {state, &state->made, call, .arguments = inference_list(call->right)};
    if (!call_builtin(&site)) {
        call_value(&site, phrase_value(call->left));
    }
    return site.results;
}

/* ---- Methods ---- */

bool phrase_is_path_method(const phrase *call) {
    static const char *const names[] = {"exists", "count",    "each",   "node", "value",
                                        "name",   "children", "append", NULL};
    return call->type == PHRASE_METHOD && (call->left->kinds & KIND_NODE) &&
           is_among(call->mark->text, names);
}

static bool call_path(call_site *site, weir_span method) {
    if (weir_span_is(method, "each") || weir_span_is(method, "children")) {
        value_list visited = list_of_one(values_of(KIND_FROM_PATH | KIND_NULL));
        visited.at[1] = values_of(KIND_NODE);
        return yield(site, visited);
    }
    if (weir_span_is(method, "count")) {
        return give(site, KIND_NUMBER, 0);
    }
    origins_write_to_tree(site->made, site->arguments.at[1]);
    return give(site, weir_span_is(method, "exists") ? KIND_BOOLEAN : KIND_FROM_PATH, 0);
}

value_list inference_method(inference *state, const phrase *call) {
    call_site site = {.state = state, .made = &state->made, .call = call};
    weir_span name = call->mark->text;
    value_set receiver = phrase_value(call->left);
    value_list written = inference_list(call->right);
    list_add_all(&site.arguments, 1, &written);

    bool is_path = phrase_is_path_method(call);
    site.arguments.at[0] = values_of(is_path ? KIND_NODE : KIND_TEXT);
    if (is_path ? !call_path(&site, name)
                : receiver.kinds & KIND_TEXT && !call_string(&site, name)) {
        call_value(&site, values_of(KIND_OBJECT));
    }

    receiver.kinds &= KIND_OBJECT;
    site.arguments.at[0] = receiver;
    call_value(&site, origins_read(site.made, receiver, (table_key){values_of(KIND_TEXT), name}));
    return site.results;
}
