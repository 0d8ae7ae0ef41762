/* DISPLAY QMGR and ALTER QMGR. No attribute of Weir's queue manager can be changed from here. */
#include "mqsc/run.h"

#include <stdio.h>

typedef struct fixed_attribute {
    const char *name;
    const char *value;
} fixed_attribute;

static const fixed_attribute attributes[] = {
    {"CCSID", "1208"},    {"CHLAUTH", "DISABLED"},
    {"CONNAUTH", ""},     {"DEADQ", WEIR_DEAD_LETTER_QUEUE},
    {"DEFXMITQ", ""},     {"MAXMSGL", "104857600"},
    {"MAXPRTY", "9"},     {"MAXUMSGS", "1000000"},
    {"PLATFORM", "UNIX"}, {"PSMODE", "DISABLED"},
    {"REPOS", ""},        {"SYNCPT", "AVAILABLE"},
};

_Static_assert(WEIR_MAX_BODY_SIZE == 104857600, "MAXMSGL is spelled out above");

static const fixed_attribute *find(const mqsc_word *word) {
    for (size_t i = 0; i < WEIR_COUNT(attributes); i++) {
        if (mqsc_word_is(word, attributes[i].name)) {
            return &attributes[i];
        }
    }
    return NULL;
}

bool mqsc_display_manager(mqsc_run *run, int64_t type, weir_error *error) {
    (void)type, (void)error;
    const mqsc_statement *statement = &run->statement;
    for (size_t i = MQSC_FIRST_PARAMETER; i < statement->count; i++) {
        const mqsc_word *word = &statement->words[i];
        if (!find(word) && !mqsc_word_is(word, "ALL") && !mqsc_word_is(word, "QMNAME")) {
            mqsc_note(run, "Weir has no %s to show", word->keyword);
        }
    }
    bool shows_all =
        statement->count == MQSC_FIRST_PARAMETER || mqsc_statement_find(statement, "ALL");
    int column = 0;
    puts("AMQ8408I: Queue manager attributes.");
    mqsc_print_attribute("QMNAME", weir_session_manager_name(run->session), &column);
    for (size_t i = 0; i < WEIR_COUNT(attributes); i++) {
        if (shows_all || mqsc_statement_find(statement, attributes[i].name)) {
            mqsc_print_attribute(attributes[i].name, attributes[i].value, &column);
        }
    }
    mqsc_end_attributes(column);
    return true;
}

/* A dump sets over a hundred attributes that Weir lacks, so those share one line. */
bool mqsc_alter_manager(mqsc_run *run, int64_t type, weir_error *error) {
    (void)type;
    const mqsc_statement *statement = &run->statement;
    weir_buffer lacking = {0};
    for (size_t i = MQSC_FIRST_PARAMETER; i < statement->count; i++) {
        const mqsc_word *word = &statement->words[i];
        const fixed_attribute *fixed = find(word);
        if (!fixed && !mqsc_word_is(word, "FORCE")) {
            weir_buffer_format(&lacking, "%s%s", lacking.length > 0 ? ", " : "", word->keyword);
        } else if (fixed && !mqsc_word_has_value(word, fixed->value)) {
            mqsc_fall_short(run, "ALTER QMGR %s(%.*s): it stays '%s'", word->keyword,
                            WEIR_SPAN_ARGS(word->value), fixed->value);
        }
    }
    bool ok = weir_buffer_check(&lacking, error);
    if (ok && lacking.length > 0) {
        mqsc_fall_short(run, "ALTER QMGR: Weir has no %s", weir_buffer_text(&lacking));
    }
    if (ok && !run->fell_short) {
        puts("AMQ8005I: The queue manager has those attributes.");
    }
    weir_buffer_free(&lacking);
    return ok;
}
