/* DEFINE, ALTER, DELETE and CLEAR, of queues. */
#include "mqsc/attributes.h"
#include "mqsc/foreign.h"

#include <stdio.h>

typedef char queue_name[MQSC_VALUE_SIZE];

static bool read_name(const mqsc_word *word, queue_name name, weir_error *error) {
    return mqsc_word_value(word, name, error) && weir_queue_name_check(weir_span_of(name), error);
}

/* The queues from which IBM's DEFINE takes what it is not given. */
static bool holds_defaults(const char *name) {
    return strcmp(name, "SYSTEM.DEFAULT.LOCAL.QUEUE") == 0 ||
           strcmp(name, "SYSTEM.DEFAULT.ALIAS.QUEUE") == 0;
}

/* Fails with 2085 if there is no queue of that name. */
static bool inquire(const mqsc_run *run, const char *name, weir_queue_status *queue,
                    weir_error *error) {
    weir_buffer found = {0};
    bool ok = weir_session_inquire(run->session, name, &found, error);
    if (ok) {
        memcpy(queue, found.data, sizeof *queue);
    } else if (error->reason == WEIR_MQRC_UNKNOWN_OBJECT_NAME) {
        weir_error_prefix(error, "AMQ8147E");
    }
    weir_buffer_free(&found);
    return ok;
}

static bool check_type(const weir_queue_status *queue, int64_t type, weir_error *error) {
    return queue->definition.type == type ||
           weir_fail(error, WEIR_ERROR_INVALID, "AMQ8151E: %s is a %s, not a %s",
                     queue->definition.name, mqsc_type_name(queue->definition.type),
                     mqsc_type_name(type));
}

static bool find_queue(const mqsc_run *run, const char *name, int64_t type,
                       weir_queue_status *queue, weir_error *error) {
    return inquire(run, name, queue, error) && check_type(queue, type, error);
}

static bool is_among(const mqsc_word *word, const char *const *keywords) {
    while (*keywords && !mqsc_word_is(word, *keywords)) {
        keywords++;
    }
    return *keywords != NULL;
}

/* A switch that has an opposite. With a value, as in PURGE(NO), it could be taken for either. */
static bool read_switch(const mqsc_statement *statement, const char *on, const char *off,
                        bool *is_on, weir_error *error) {
    const mqsc_word *word = mqsc_statement_find(statement, on);
    *is_on = word != NULL;
    if (word && word->has_value) {
        return mqsc_fail_syntax(error, "%s takes no value", on);
    }
    return !word || !mqsc_statement_find(statement, off) ||
           mqsc_fail_syntax(error, "%s cannot go with %s", on, off);
}

static bool set_attribute(const mqsc_statement *statement, const mqsc_word *word,
                          weir_queue_status *queue, weir_error *error) {
    int64_t type = queue->definition.type;
    const mqsc_attribute *attribute = mqsc_attribute_find(word->keyword);
    if (!attribute || !(attribute->set_for & 1 << type)) {
        return mqsc_attribute_refuse(word->keyword, 1 << type, mqsc_type_name(type), error);
    }
    if (mqsc_word_is(word, attribute->other_name) &&
        mqsc_statement_find(statement, attribute->name)) {
        return mqsc_fail_syntax(error, "%s cannot go with %s", attribute->name, word->keyword);
    }
    return mqsc_attribute_set(attribute, word, queue, error);
}

/* A temporary queue would refuse every message that left its persistence to the queue. */
static void settle_persistence(const mqsc_statement *statement, weir_queue_definition *definition) {
    if (definition->definition_type == WEIR_MQQDT_TEMPORARY_DYNAMIC &&
        !mqsc_statement_find(statement, "DEFPSIST")) {
        definition->default_persistence = WEIR_MQPER_NOT_PERSISTENT;
    }
}

/* `options` are the keywords of the command that are not attributes. */
static bool store(mqsc_run *run, const char *const *options, weir_queue_status *queue,
                  weir_error *error) {
    const mqsc_statement *statement = &run->statement;
    const mqsc_word *parameters = statement->words + MQSC_FIRST_PARAMETER;
    const mqsc_word *end = statement->words + statement->count;
    for (const mqsc_word *word = parameters; word < end; word++) {
        if (!is_among(word, options) && !mqsc_is_foreign(word->keyword) &&
            !set_attribute(statement, word, queue, error)) {
            return false;
        }
    }
    if (queue->definition.type == WEIR_MQQT_MODEL &&
        queue->definition.definition_type == WEIR_MQQDT_PREDEFINED) {
        return mqsc_fail_syntax(error, "DEFTYPE of a QMODEL can be TEMPDYN or PERMDYN");
    }
    settle_persistence(statement, &queue->definition);
    if (!weir_session_define(run->session, &queue->definition, true, error)) {
        return false;
    }
    for (const mqsc_word *word = parameters; word < end; word++) {
        mqsc_report_foreign(run, queue->definition.name, word);
    }
    return true;
}

/* Says so, if the command as a whole is for something that Weir lacks. */
static bool is_passed_over(mqsc_run *run, const char *name) {
    const mqsc_word *target_type = mqsc_statement_find(&run->statement, "TARGTYPE");
    if (holds_defaults(name)) {
        mqsc_fall_short(run, "%s: Weir's defaults are fixed; name a queue in LIKE instead", name);
    } else if (target_type && mqsc_word_has_value(target_type, "TOPIC")) {
        mqsc_fall_short(run, "TARGTYPE(TOPIC) of %s: Weir has no publish/subscribe", name);
    }
    return run->fell_short;
}

/* What the attributes are before the command sets any. */
static bool start_definition(const mqsc_run *run, int64_t type, weir_queue_status *queue,
                             weir_error *error) {
    const mqsc_word *like = mqsc_statement_find(&run->statement, "LIKE");
    queue_name name = "";
    if (like && !read_name(like, name, error)) {
        return false;
    }
    if (like && !holds_defaults(name)) {
        return find_queue(run, name, type, queue, error);
    }
    queue->definition = weir_default_queue;
    queue->definition.type = type;
    if (type == WEIR_MQQT_MODEL) {
        queue->definition.definition_type = WEIR_MQQDT_TEMPORARY_DYNAMIC;
    }
    return true;
}

bool mqsc_define(mqsc_run *run, int64_t type, weir_error *error) {
    static const char *const options[] = {"LIKE", "REPLACE", "NOREPLACE", NULL};
    queue_name name;
    bool may_replace = false;
    if (!read_name(&run->statement.words[MQSC_OBJECT], name, error) ||
        !read_switch(&run->statement, "REPLACE", "NOREPLACE", &may_replace, error)) {
        return false;
    }
    if (is_passed_over(run, name)) {
        return true;
    }
    weir_queue_status old = {.definition = weir_default_queue};
    bool exists = inquire(run, name, &old, error);
    if (exists ? !check_type(&old, type, error) : error->reason != WEIR_MQRC_UNKNOWN_OBJECT_NAME) {
        return false;
    }
    if (exists && !may_replace) {
        return weir_fail_reason(error, WEIR_MQRC_OBJECT_ALREADY_EXISTS,
                                "AMQ8150E: %s exists already; REPLACE would redefine it and keep "
                                "its messages",
                                name);
    }
    weir_queue_status queue = {0};
    if (!start_definition(run, type, &queue, error)) {
        return false;
    }
    weir_span_copy(weir_span_of(name), queue.definition.name, sizeof queue.definition.name);
    if (type == WEIR_MQQT_LOCAL) {
        queue.definition.definition_type = old.definition.definition_type;
    }
    if (!store(run, options, &queue, error)) {
        return false;
    }
    printf("AMQ8006I: %s %s(%s).\n", exists ? "Replaced" : "Created", mqsc_type_name(type), name);
    return true;
}

bool mqsc_alter(mqsc_run *run, int64_t type, weir_error *error) {
    static const char *const options[] = {"FORCE", "NOFORCE", NULL};
    queue_name name;
    if (!read_name(&run->statement.words[MQSC_OBJECT], name, error)) {
        return false;
    }
    if (is_passed_over(run, name)) {
        return true;
    }
    weir_queue_status queue;
    if (!find_queue(run, name, type, &queue, error) || !store(run, options, &queue, error)) {
        return false;
    }
    printf("AMQ8008I: Changed %s(%s).\n", mqsc_type_name(type), name);
    return true;
}

static bool check_options(const mqsc_statement *statement, const char *const *options,
                          weir_error *error) {
    for (size_t i = MQSC_FIRST_PARAMETER; i < statement->count; i++) {
        if (!is_among(&statement->words[i], options)) {
            return mqsc_fail_syntax(error, "%s does not take %s",
                                    statement->words[MQSC_VERB].keyword,
                                    statement->words[i].keyword);
        }
    }
    return true;
}

static bool remove_from(const mqsc_run *run, const char *name, int64_t type, weir_removal what,
                        weir_error *error) {
    weir_queue_status queue;
    if (!find_queue(run, name, type, &queue, error)) {
        return false;
    }
    if (weir_session_remove(run->session, name, what, error)) {
        return true;
    }
    if (error->reason == WEIR_MQRC_Q_NOT_EMPTY) {
        weir_error_prefix(error, "AMQ8143E: DELETE needs PURGE");
    } else if (error->reason == WEIR_MQRC_OBJECT_IN_USE) {
        weir_error_prefix(error, "AMQ8148E");
    }
    return false;
}

bool mqsc_delete(mqsc_run *run, int64_t type, weir_error *error) {
    static const char *const options[] = {"PURGE", "NOPURGE", "AUTHREC", "IGNSTATE", NULL};
    const mqsc_statement *statement = &run->statement;
    queue_name name;
    bool purges = false;
    if (!read_name(&statement->words[MQSC_OBJECT], name, error) ||
        !check_options(statement, options, error) ||
        !read_switch(statement, "PURGE", "NOPURGE", &purges, error)) {
        return false;
    }
    weir_removal what = purges ? WEIR_REMOVE_QUEUE_AND_MESSAGES : WEIR_REMOVE_EMPTY_QUEUE;
    bool removed = remove_from(run, name, type, what, error);
    const mqsc_word *ignores_state = mqsc_statement_find(statement, "IGNSTATE");
    if (!removed && !(error->reason == WEIR_MQRC_UNKNOWN_OBJECT_NAME && ignores_state &&
                      mqsc_word_has_value(ignores_state, "YES"))) {
        return false;
    }
    printf("AMQ8007I: %s %s(%s).\n", removed ? "Deleted" : "There was no", mqsc_type_name(type),
           name);
    return true;
}

bool mqsc_clear(mqsc_run *run, int64_t type, weir_error *error) {
    queue_name name;
    if (!read_name(&run->statement.words[MQSC_OBJECT], name, error) ||
        !check_options(&run->statement, (const char *const[]){NULL}, error) ||
        !remove_from(run, name, type, WEIR_REMOVE_MESSAGES, error)) {
        return false;
    }
    printf("AMQ8022I: Cleared %s(%s).\n", mqsc_type_name(type), name);
    return true;
}
