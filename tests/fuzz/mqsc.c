/* MQSC. The input is a script, which is run on a queue manager in memory.
 *
 * A command that fails names its cause, and changes nothing. Nor does DISPLAY. A command has the
 * same text when it is continued over many lines. Each attribute, set to what DISPLAY shows of it,
 * stays as it was. */
#include "support/queues.h"

#include "mqsc/attributes.h"
#include "mqsc/run.h"
#include "mqsc/script.h"

/* ---- In place of reply.c ---- */

void mqsc_note(const mqsc_run *run, const char *format, ...) {
    (void)run;
    (void)format;
}

void mqsc_fall_short(mqsc_run *run, const char *format, ...) {
    (void)format;
    run->fell_short = true;
}

static void check_failure(const weir_error *failure) {
    error = *failure;
    require_cause();
}

void mqsc_report_failure(mqsc_run *run, const weir_error *error) {
    check_failure(error);
    run->failed++;
}

void mqsc_print_attribute(const char *name, const char *value, int *column) {
    require(name[0] != '\0' && (!value || weir_is_utf8(weir_span_of(value))));
    ++*column;
}

void mqsc_end_attributes(int column) {
    require(column > 0);
}

/* ---- What must hold ---- */

static void check_continuation(weir_span command) {
    mqsc_script script = {0};
    weir_span joined = {0};
    for (size_t start = 0, end = 1; end <= command.length; end++) {
        if (end < command.length && (command.data[end] < 'A' || command.data[end] > 'Z')) {
            continue;
        }
        weir_buffer line = {0};
        weir_buffer_append(&line, command.data + start, end - start);
        weir_buffer_append_text(&line, end < command.length ? "+" : "");
        require(mqsc_script_add_line(&script, keep(&line), &error));
        require(mqsc_script_next(&script, &joined) == (end == command.length));
        start = end;
    }
    require_same(joined, command);
    mqsc_script_free(&script);
}

static mqsc_word spell_attribute(const mqsc_attribute *attribute, const weir_queue_status *queue) {
    char value[MQSC_VALUE_SIZE];
    mqsc_attribute_show(attribute, queue, value);
    weir_buffer text = {0};
    if (attribute->form == MQSC_SWITCH) {
        weir_buffer_append_text(&text, value);
    } else {
        weir_buffer_format(&text, "%s('", attribute->name);
        for (const char *c = value; *c != '\0'; c++) {
            weir_buffer_append_text(&text, *c == '\'' ? "'" : "");
            weir_buffer_append_byte(&text, *c);
        }
        weir_buffer_append_text(&text, "')");
    }
    static mqsc_statement statement;
    require(mqsc_statement_parse(keep(&text), &statement, &error) && statement.count == 1);
    return statement.words[0];
}

static void check_attributes(weir_session *session) {
    weir_buffer found = {0};
    if (!weir_session_inquire(session, "Q", &found, &error)) {
        require(error.reason == WEIR_MQRC_UNKNOWN_OBJECT_NAME);
        return;
    }
    const weir_queue_status *queue = (const weir_queue_status *)found.data;
    for (const mqsc_attribute *each = mqsc_attributes; each->name; each++) {
        if (each->set_for & 1 << queue->definition.type) {
            weir_queue_status other = {.definition = weir_default_queue};
            mqsc_word shown = spell_attribute(each, queue);
            require(mqsc_attribute_set(each, &shown, &other, &error));
            mqsc_word again = spell_attribute(each, &other);
            require_same(weir_span_of(again.keyword), weir_span_of(shown.keyword));
            require_same(again.value, shown.value);
        }
    }
    weir_buffer_free(&found);
}

static void run_command(mqsc_run *run, const queues *store, weir_span command) {
    weir_span before = survey_queues(store);
    size_t failed = run->failed;
    require(mqsc_execute(run, command, &error));
    if (run->failed > failed || strncmp(run->statement.words[MQSC_VERB].keyword, "DIS", 3) == 0) {
        require_same(survey_queues(store), before);
    } else if (!run->ended) {
        check_continuation(command);
    }
}

void fuzz(weir_span input) {
    static mqsc_run run;
    queues store = open_queues();
    run = (mqsc_run){.session = store.session};
    mqsc_script script = {0};
    input.length = strnlen(input.data, input.length); /* mqsc_script_load() refuses zero bytes */
    for (bool has_more = true; has_more && !run.ended;) {
        weir_span line;
        has_more = weir_span_split(input, '\n', &line, &input);
        require(mqsc_script_add_line(&script, line, &error));
        for (weir_span command; !run.ended && mqsc_script_next(&script, &command);) {
            run_command(&run, &store, command);
        }
    }
    check_attributes(store.session);
    mqsc_script_free(&script);
    close_queues(&store);
}
