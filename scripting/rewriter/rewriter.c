#include "rewriter/rewriter.h"

#include "numbers/decimal.h"
#include "rewriter/edits.h"
#include "rewriter/formulas.h"
#include "rewriter/kinds.h"
#include "tree/formulas.h"

#include <weir/text.h>

#define CALL(helper) HELPER_PREFIX helper "("

enum {
    LONGEST_EXCERPT = 120
};

typedef struct rewriter {
    edit_list edits;
    const phrase *result; /* the whole source, if that is an expression that gives a value */
    bool is_test;
    bool keeps_order;
} rewriter;

weir_span rewriter_excerpt(const phrase *whole) {
    const char *start = whole->first->text.data;
    size_t length = (size_t)(whole->last->text.data - start) + whole->last->text.length;
    weir_span excerpt = {start, length < LONGEST_EXCERPT ? length : LONGEST_EXCERPT};
    excerpt.length = weir_utf8_valid_length(excerpt);
    return excerpt;
}

static void wrap(rewriter *self, const phrase *inner, const char *opening, const char *closing) {
    edits_before(&self->edits, inner->first, opening);
    edits_after(&self->edits, inner->last, closing);
}

/* Ends the latest edit with the phrase's source in quotes, for errors, and then `closing`. */
static void extend_with_source(rewriter *self, const phrase *quoted, const char *closing) {
    edits_extend(&self->edits, WEIR_SPAN("\""));
    edits_extend_escaped(&self->edits, rewriter_excerpt(quoted));
    edits_extend(&self->edits, WEIR_SPAN("\""));
    edits_extend(&self->edits, weir_span_of(closing));
}

/* ---- Paths ---- */

/* Turns .name or [key] into one more argument. */
static void step_to_argument(rewriter *self, phrase *step) {
    step->is_settled = true;
    edits_replace(&self->edits, step->mark, ", ");
    if (step->right->type == PHRASE_LABEL) {
        wrap(self, step->right, "\"", "\"");
        return;
    }
    edits_replace(&self->edits, step->last, "");
    if (phrase_is_open(step->right)) {
        wrap(self, step->right, "(", ")");
    }
}

/* Turns a chain of steps into a call. A key that makes a call of its own could change what the
 * steps before it lead to, so those are taken first. */
static void chain_to_call(rewriter *self, phrase *chain, const char *call) {
    wrap(self, chain, call, ")");
    for (phrase *step = chain; phrase_is_step(step); step = step->left) {
        step_to_argument(self, step);
        if (step->right->calls && phrase_is_step(step->left)) {
            wrap(self, step->left, CALL("walk"), ")");
        }
    }
}

/* Keeps the steps before the last from giving values. */
static void adapt_container(rewriter *self, const phrase *index) {
    if (phrase_is_step(index->left)) {
        chain_to_call(self, index->left, CALL("walk"));
    }
}

/* Turns an index into two arguments: what is indexed, and the key. */
static void index_to_arguments(rewriter *self, phrase *index) {
    step_to_argument(self, index);
    adapt_container(self, index);
}

static void adapt_key(rewriter *self, const phrase *key) {
    if (key->kinds & KIND_DECIMAL) {
        wrap(self, key, CALL("key"), ")");
    }
}

static void adapt_index(rewriter *self, phrase *index) {
    if (index->is_condition && (phrase_is_step(index) || phrase_is_global(index->left, "Config"))) {
        wrap(self, index, self->is_test ? CALL("test") : CALL("truth"), ", ");
        extend_with_source(self, index, ")");
        index_to_arguments(self, index);
        return;
    }
    if (index == self->result && phrase_is_step(index)) {
        wrap(self, index, CALL("result"), ")");
        index_to_arguments(self, index);
        return;
    }
    adapt_container(self, index);
    adapt_key(self, index->right);
}

static void adapt_assignment(rewriter *self, const phrase *assignment) {
    phrase *target = assignment->left;
    phrase *source = assignment->right;
    if (source && !target->next && !source->next && phrase_is_step(target) &&
        phrase_is_step(source)) {
        wrap(self, assignment, CALL("copy"), ")");
        edits_replace(&self->edits, assignment->mark, ",");
        index_to_arguments(self, target);
        index_to_arguments(self, source);
    }
}

/* ---- Operators ---- */

static const phrase *ungrouped(const phrase *value) {
    while (value->type == PHRASE_GROUP) {
        value = value->left;
    }
    return value;
}

/* Whether it is a quoted text that spells neither a number nor a boolean. */
static bool is_word(const phrase *value) {
    weir_span text;
    if (!phrase_spelling(ungrouped(value), &text)) {
        return false;
    }
    text = weir_span_trim(text);
    return !decimal_is_numeral(text) && !weir_span_is(text, "true") && !weir_span_is(text, "false");
}

/* Whether `a` may equal a value of another type that `b` gives. */
static bool may_convert(const phrase *a, const phrase *b) {
    kind_set matches = 0;
    if (a->kinds & KIND_TEXT && !is_word(a)) {
        matches |= KIND_NUMBER | KIND_DECIMAL | KIND_BOOLEAN;
    }
    if (a->kinds & KIND_DECIMAL) {
        matches |= KIND_NUMBER;
    }
    if (a->kinds & KIND_NIL && a->type != PHRASE_NIL) {
        matches |= KIND_NULL;
    }
    return (b->kinds & matches) != 0;
}

static void adapt_equality(rewriter *self, const phrase *test) {
    if (may_convert(test->left, test->right) || may_convert(test->right, test->left)) {
        wrap(self, test, token_is(test->mark, "==") ? CALL("eq") : CALL("ne"), ")");
        edits_replace(&self->edits, test->mark, ",");
    }
}

static const char *order_helper(const token *symbol) {
    if (symbol->text.data[0] == '<') {
        return symbol->text.length == 1 ? CALL("lt") : CALL("le");
    }
    return symbol->text.length == 1 ? CALL("gt") : CALL("ge");
}

/* Metamethods order text against numbers. A helper is needed for two texts, and to name a path. */
static void adapt_order(rewriter *self, const phrase *test) {
    const phrase *left = ungrouped(test->left);
    const phrase *right = ungrouped(test->right);
    bool two_texts = (left->kinds & right->kinds & KIND_TEXT) && !is_word(left) && !is_word(right);
    if (two_texts || phrase_is_step(left) || phrase_is_step(right)) {
        bool has_literal = left->type == PHRASE_STRING || right->type == PHRASE_STRING;
        wrap(self, test, order_helper(test->mark), ", ");
        extend_with_source(self, test, has_literal ? ", true)" : ")");
        edits_replace(&self->edits, test->mark, ",");
    }
}

/* Names a missing path in arithmetic, unless a table's metamethod might have a use for the nil. */
static void adapt_operand(rewriter *self, const phrase *operand, const phrase *other) {
    if (phrase_is_step(operand) && !(operand->kinds & other->kinds & KIND_OBJECT)) {
        wrap(self, operand, "(", " or " CALL("absent"));
        extend_with_source(self, operand, "))");
    }
}

/* Lengthens the latest edit with the formula. */
static void spell_formula(rewriter *self, const phrase *part) {
    if (!formula_has_inner_path(part)) {
        char term = phrase_is_step(part) ? FORMULA_PATH : FORMULA_VALUE;
        edits_extend(&self->edits, (weir_span){&term, 1});
        return;
    }
    spell_formula(self, part->left);
    if (part->right) {
        spell_formula(self, part->right);
        edits_extend(&self->edits, part->mark->text);
    }
}

static void terms_to_arguments(rewriter *self, phrase *part) {
    if (phrase_is_step(part)) {
        edits_after(&self->edits, part->last, ", ");
        extend_with_source(self, part, "");
        index_to_arguments(self, part);
    } else if (formula_has_inner_path(part) && part->type == PHRASE_GROUP) {
        edits_replace(&self->edits, part->first, "");
        edits_replace(&self->edits, part->last, "");
        terms_to_arguments(self, part->left);
    } else if (formula_has_inner_path(part)) {
        part->is_settled = true;
        edits_replace(&self->edits, part->mark, ",");
        terms_to_arguments(self, part->left);
        terms_to_arguments(self, part->right);
    }
}

static void formula_to_call(rewriter *self, phrase *whole) {
    wrap(self, whole, CALL("calculate"), ", \"");
    spell_formula(self, whole);
    edits_extend(&self->edits, WEIR_SPAN("\")"));
    terms_to_arguments(self, whole);
}

/* On the left of `or` a path is a condition only if the whole is: elsewhere it has a default. */
static void adapt_binary(rewriter *self, phrase *operation) {
    static const char *const orders[] = {"<", "<=", ">", ">=", NULL};
    const token *symbol = operation->mark;
    if (token_is(symbol, "and") || token_is(symbol, "or")) {
        operation->left->is_condition = operation->is_condition || token_is(symbol, "and");
        operation->right->is_condition = operation->is_condition;
    } else if (token_is(symbol, "==") || token_is(symbol, "~=")) {
        adapt_equality(self, operation);
    } else if (token_is_among(symbol, orders)) {
        adapt_order(self, operation);
    } else if (formula_fits(operation)) {
        formula_to_call(self, operation);
    } else {
        adapt_operand(self, operation->left, operation->right);
        adapt_operand(self, operation->right, operation->left);
    }
}

static void adapt_range(rewriter *self, const phrase *loop) {
    for (const phrase *bound = loop->right; bound; bound = bound->next) {
        if (bound->kinds & (KIND_TEXT | KIND_DECIMAL)) {
            wrap(self, bound, CALL("bound"), ")");
        }
    }
}

/* ---- Table constructors ---- */

static void record_constant_keys(rewriter *self, const phrase *table) {
    wrap(self, table, CALL("ordered"), ", \"");
    for (const phrase *field = table->right; field; field = field->next) {
        weir_span name;
        if (field->left && phrase_spelling(field->left, &name)) {
            edits_extend_escaped(&self->edits, name);
            edits_extend_escaped(&self->edits, WEIR_SPAN("\0"));
        }
    }
    edits_extend(&self->edits, WEIR_SPAN("\")"));
}

static void field_to_call(rewriter *self, phrase *field) {
    field->is_settled = true;
    if (field->left && field->left->type == PHRASE_LABEL) {
        wrap(self, field, "(", ")");
        wrap(self, field->left, "\"", "\"");
        edits_replace(&self->edits, field->mark, ",");
    } else if (field->left) {
        wrap(self, field, "(", ")");
        edits_replace(&self->edits, field->first, "");
        edits_replace(&self->edits, field->mark - 1, "");
        edits_replace(&self->edits, field->mark, ",");
    }
    if (field->last + 1 != field->parent->last) {
        edits_replace(&self->edits, field->last + 1, "");
    }
}

static void record_computed_keys(rewriter *self, const phrase *table) {
    edits_replace(&self->edits, table->first, CALL("fields") ")");
    edits_replace(&self->edits, table->last, "()");
    for (phrase *field = table->right; field; field = field->next) {
        field_to_call(self, field);
    }
}

static void adapt_table(rewriter *self, const phrase *table) {
    bool has_item = false;
    bool has_constant = false;
    bool has_computed = false;
    for (const phrase *field = table->right; field; field = field->next) {
        weir_span name;
        if (!field->left) {
            has_item = true;
        } else if (phrase_spelling(field->left, &name)) {
            has_constant = true;
        } else {
            has_computed |= (field->left->kinds & KIND_TEXT) != 0;
        }
    }
    has_computed &= !has_item;
    if (!self->keeps_order || !table->is_lost || (!has_constant && !has_computed)) {
        return;
    }
    if (table->parent && table->parent->last == table->last && phrase_is_open(table->parent)) {
        wrap(self, table, "(", ")"); /* it was the bare argument of a call */
    }
    (has_computed ? record_computed_keys : record_constant_keys)(self, table);
}

/* ---- The pass, from each whole to its parts ---- */

static void adapt(rewriter *self, phrase *each) {
    switch (each->type) {
    case PHRASE_OPENING:
        /* The statement before may now end in a call, which this would continue. */
        edits_before(&self->edits, each->first, ";");
        break;
    case PHRASE_CONDITION:
        each->left->is_condition = true;
        break;
    case PHRASE_GROUP:
        each->left->is_condition = each->is_condition;
        break;
    case PHRASE_UNARY:
        each->left->is_condition = token_is(each->mark, "not");
        break;
    case PHRASE_BINARY:
        adapt_binary(self, each);
        break;
    case PHRASE_INDEX:
        adapt_index(self, each);
        break;
    case PHRASE_METHOD:
        if (phrase_is_path_method(each)) {
            chain_to_call(self, each->left, CALL("path"));
        }
        break;
    case PHRASE_ASSIGNMENT:
        adapt_assignment(self, each);
        break;
    case PHRASE_RANGE:
        adapt_range(self, each);
        break;
    case PHRASE_TABLE:
        adapt_table(self, each);
        break;
    case PHRASE_FIELD:
        if (each->left) {
            adapt_key(self, each->left);
        }
        break;
    default:
        break;
    }
}

bool rewriter_apply(const weir_source *source, syntax *parsed, bool is_module, weir_buffer *result,
                    weir_error *error) {
    rewriter self = {
        .result = source->kind == WEIR_SOURCE_VALUE ? &parsed->phrases[parsed->count - 1] : NULL,
        .is_test = source->kind == WEIR_SOURCE_TEST,
        .keeps_order = kinds_infer(parsed, is_module),
    };
    for (size_t i = parsed->count; i-- > 0;) {
        if (!parsed->phrases[i].is_settled) {
            adapt(&self, &parsed->phrases[i]);
        }
    }
    return edits_apply(&self.edits, source->text, result, error);
}
