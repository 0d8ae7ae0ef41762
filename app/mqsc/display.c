/* DISPLAY, of queues and their status. */
#include "mqsc/attributes.h"
#include "mqsc/foreign.h"

#include <ctype.h>
#include <stdio.h>

enum {
    LESS = 1,
    EQUAL = 2,
    GREATER = 4,
};

typedef struct comparison {
    const char *name;
    int accepts;
    bool is_generic;
} comparison;

static const comparison comparisons[] = {
    {"EQ", EQUAL, false},        {"NE", LESS | GREATER, false}, {"LT", LESS, false},
    {"LE", LESS | EQUAL, false}, {"GT", GREATER, false},        {"GE", GREATER | EQUAL, false},
    {"LK", EQUAL, true},         {"NL", LESS | GREATER, true},
};

typedef struct where_clause {
    const mqsc_attribute *attribute; /* NULL if there is no WHERE */
    const comparison *test;
    char text[MQSC_VALUE_SIZE];
    int64_t number;
} where_clause;

typedef struct queue_query {
    bool is_status;
    int64_t type;
    char pattern[MQSC_VALUE_SIZE];
    where_clause where;
    uint64_t chosen; /* a bit for each attribute */
} queue_query;

static uint64_t bit_of(const mqsc_attribute *attribute) {
    return UINT64_C(1) << (attribute - mqsc_attributes);
}

static int objects_of(const queue_query *query, int64_t type) {
    return query->is_status ? MQSC_OF_STATUS : type == WEIR_MQQT_ALL ? MQSC_OF_QUEUES : 1 << type;
}

static const char *object_name(const queue_query *query) {
    return query->is_status ? "QSTATUS" : mqsc_type_name(query->type);
}

static bool is_generic(const char *pattern) {
    size_t length = strlen(pattern);
    return length > 0 && pattern[length - 1] == '*';
}

static bool fits_pattern(const char *text, const char *pattern) {
    return is_generic(pattern) ? strncmp(text, pattern, strlen(pattern) - 1) == 0
                               : strcmp(text, pattern) == 0;
}

static bool is_text(const mqsc_attribute *attribute) {
    return attribute->form == MQSC_TEXT || attribute->form == MQSC_QUEUE_NAME;
}

static const mqsc_attribute *find_attribute(const queue_query *query, const char *keyword,
                                            weir_error *error) {
    const mqsc_attribute *attribute = mqsc_attribute_find(keyword);
    int objects = objects_of(query, query->type);
    if (attribute && (attribute->shown_for & objects)) {
        return attribute;
    }
    mqsc_attribute_refuse(keyword, objects, object_name(query), error);
    return NULL;
}

static void take_keyword(weir_span *text, char keyword[MQSC_KEYWORD_SIZE]) {
    size_t length = 0;
    for (; length < text->length && length + 1 < MQSC_KEYWORD_SIZE &&
           isalpha((unsigned char)text->data[length]);
         length++) {
        keyword[length] = (char)toupper((unsigned char)text->data[length]);
    }
    keyword[length] = '\0';
    *text = weir_span_trim(weir_span_after(*text, length));
}

static bool read_where(const mqsc_word *word, queue_query *query, weir_error *error) {
    where_clause *where = &query->where;
    mqsc_word operand = *word;
    char test[MQSC_KEYWORD_SIZE];
    take_keyword(&operand.value, operand.keyword);
    take_keyword(&operand.value, test);
    for (size_t i = 0; i < WEIR_COUNT(comparisons); i++) {
        where->test = strcmp(test, comparisons[i].name) == 0 ? &comparisons[i] : where->test;
    }
    if (!where->test || operand.value.length == 0) {
        return mqsc_fail_syntax(error, "WHERE takes an attribute, one of EQ NE LT LE GT GE LK NL, "
                                       "and a value, as in WHERE(CURDEPTH GT 0)");
    }
    where->attribute = find_attribute(query, operand.keyword, error);
    if (!where->attribute || !mqsc_word_value(&operand, where->text, error)) {
        return false;
    }
    return is_text(where->attribute) ||
           mqsc_attribute_parse(where->attribute, where->text, &where->number, error);
}

static bool meets(const weir_queue_status *queue, const where_clause *where) {
    int order = 0;
    if (is_text(where->attribute)) {
        char value[MQSC_VALUE_SIZE];
        mqsc_attribute_show(where->attribute, queue, value);
        order = where->test->is_generic ? !fits_pattern(value, where->text)
                                        : strcmp(value, where->text);
    } else {
        int64_t number = mqsc_attribute_number(where->attribute, queue);
        order = (number > where->number) - (number < where->number);
    }
    return where->test->accepts & (order < 0 ? LESS : order > 0 ? GREATER : EQUAL);
}

static bool read_type(mqsc_run *run, const mqsc_word *word, queue_query *query, weir_error *error) {
    static const int64_t types[] = {WEIR_MQQT_LOCAL, WEIR_MQQT_MODEL, WEIR_MQQT_ALIAS};
    if (!word->has_value || mqsc_word_has_value(word, query->is_status ? "QUEUE" : "ALL")) {
        return true;
    }
    for (size_t i = 0; i < WEIR_COUNT(types) && !query->is_status; i++) {
        if (mqsc_word_has_value(word, mqsc_type_name(types[i]))) {
            query->type = types[i];
            return true;
        }
    }
    if (mqsc_word_has_value(word, "HANDLE") || mqsc_word_has_value(word, "QREMOTE") ||
        mqsc_word_has_value(word, "QCLUSTER")) {
        mqsc_fall_short(run, "DISPLAY with TYPE(%.*s)", WEIR_SPAN_ARGS(word->value));
        return true;
    }
    return mqsc_fail_syntax(error, "a %s has no TYPE(%.*s)", object_name(query),
                            WEIR_SPAN_ARGS(word->value));
}

static bool read_parameter(mqsc_run *run, const mqsc_word *word, queue_query *query,
                           weir_error *error) {
    if (mqsc_word_is(word, "WHERE")) {
        return read_where(word, query, error);
    }
    if (mqsc_word_is(word, "TYPE")) {
        return read_type(run, word, query, error);
    }
    if (word->has_value) {
        return mqsc_fail_syntax(error, "DISPLAY takes %s with no value; WHERE selects queues",
                                word->keyword);
    }
    if (mqsc_word_is(word, "ALL")) {
        query->chosen = UINT64_MAX;
        return true;
    }
    if (mqsc_is_foreign(word->keyword)) {
        mqsc_note(run, "Weir has no %s to show", word->keyword);
        return true;
    }
    const mqsc_attribute *attribute = find_attribute(query, word->keyword, error);
    query->chosen |= attribute ? bit_of(attribute) : 0;
    return attribute != NULL;
}

static bool read_query(mqsc_run *run, queue_query *query, weir_error *error) {
    const mqsc_statement *statement = &run->statement;
    if (!mqsc_word_value(&statement->words[MQSC_OBJECT], query->pattern, error)) {
        return false;
    }
    for (size_t i = MQSC_FIRST_PARAMETER; i < statement->count; i++) {
        if (!read_parameter(run, &statement->words[i], query, error)) {
            return false;
        }
    }
    if (query->chosen == 0 && (query->is_status || !is_generic(query->pattern))) {
        query->chosen = UINT64_MAX;
    }
    query->chosen |= query->where.attribute ? bit_of(query->where.attribute) : 0;
    return true;
}

static bool is_wanted(const queue_query *query, const weir_queue_status *queue) {
    int64_t type = queue->definition.type;
    const where_clause *where = &query->where;
    return (query->type == WEIR_MQQT_ALL || query->type == type) &&
           fits_pattern(queue->definition.name, query->pattern) &&
           (!where->attribute ||
            ((where->attribute->shown_for & objects_of(query, type)) && meets(queue, where)));
}

static void print_queue(const queue_query *query, const weir_queue_status *queue) {
    int64_t type = queue->definition.type;
    int column = 0;
    puts(query->is_status ? "AMQ8450I: Queue status." : "AMQ8409I: Queue attributes.");
    mqsc_print_attribute("QUEUE", queue->definition.name, &column);
    mqsc_print_attribute("TYPE", query->is_status ? "QUEUE" : mqsc_type_name(type), &column);
    for (const mqsc_attribute *each = mqsc_attributes; each->name; each++) {
        if ((query->chosen & bit_of(each)) && (each->shown_for & objects_of(query, type))) {
            char value[MQSC_VALUE_SIZE];
            bool is_switch = each->form == MQSC_SWITCH;
            mqsc_attribute_show(each, queue, value);
            mqsc_print_attribute(is_switch ? value : each->name, is_switch ? NULL : value, &column);
        }
    }
    mqsc_end_attributes(column);
}

static bool display(mqsc_run *run, queue_query *query, weir_error *error) {
    if (!read_query(run, query, error)) {
        return false;
    }
    if (run->fell_short) {
        return true;
    }
    weir_buffer found = {0};
    const char *name = is_generic(query->pattern) ? NULL : query->pattern;
    bool ok = (!name || weir_queue_name_check(weir_span_of(name), error)) &&
              weir_session_inquire(run->session, name, &found, error);
    const weir_queue_status *queues = (const weir_queue_status *)found.data;
    size_t shown = 0;
    for (size_t i = 0; ok && i < found.length / sizeof *queues; i++) {
        if (is_wanted(query, &queues[i])) {
            print_queue(query, &queues[i]);
            shown++;
        }
    }
    weir_buffer_free(&found);
    if (ok && shown == 0) {
        ok = weir_fail_reason(error, WEIR_MQRC_UNKNOWN_OBJECT_NAME, "no %s matches %s%s",
                              mqsc_type_name(query->type), query->pattern,
                              query->where.attribute ? " and the WHERE" : "");
    }
    if (!ok && error->reason == WEIR_MQRC_UNKNOWN_OBJECT_NAME) {
        weir_error_prefix(error, "AMQ8147E");
    }
    return ok;
}

bool mqsc_display(mqsc_run *run, int64_t type, weir_error *error) {
    return display(run, &(queue_query){.type = type}, error);
}

bool mqsc_display_status(mqsc_run *run, int64_t type, weir_error *error) {
    return display(run, &(queue_query){.type = type, .is_status = true}, error);
}
