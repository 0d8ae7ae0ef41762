#include "command_line.h"

#include "log.h"

#include <errno.h>
#include <stdlib.h>
#include <weir/text.h>

#define DEFAULT_DATA ".weir"

static struct {
    char *data;
    int help;
} given;

const struct poptOption common_options[] = {
    {"data", 0, POPT_ARG_STRING, &given.data, 0,
     "the store (default: $WEIR_DATA, or " DEFAULT_DATA ")", "DIR"},
    {"help", 'h', POPT_ARG_NONE, &given.help, 0, "show this help", NULL},
    POPT_TABLEEND,
};

const char *environment_value(const char *name) {
    const char *value = getenv(name);
    return value && value[0] != '\0' ? value : NULL;
}

static const char *default_data(void) {
    const char *from_environment = environment_value("WEIR_DATA");
    return from_environment ? from_environment : DEFAULT_DATA;
}

void print_error(const char *text) {
    weir_buffer line = {0};
    weir_append_printable(&line, weir_span_of(text));
    fprintf(stderr, "weir: %s\n", line.failed ? text : weir_buffer_text(&line));
    weir_buffer_free(&line);
}

exit_status fail_with(const weir_error *error) {
    char line[WEIR_ERROR_LINE_SIZE];
    weir_error_describe(error, line);
    if (is_serving()) {
        weir_log_format(program_log(), WEIR_LOG_ERROR, "cannot go on: %s", line);
    } else {
        print_error(line);
    }
    return EXIT_FAILED;
}

exit_status fail_usage(const invocation *call, const char *format, ...) {
    char text[WEIR_ERROR_LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_error(text);
    fprintf(stderr, "Try 'weir %s --help'.\n", call->command->name);
    return EXIT_USAGE;
}

int find_choice(const char *value, const char *const *choices) {
    for (int i = 0; choices[i]; i++) {
        if (!value || weir_span_is_ignoring_case(weir_span_of(value), choices[i])) {
            return i;
        }
    }
    return -1;
}

size_t count_strings(const char *const *list) {
    size_t count = 0;
    while (list && list[count]) {
        count++;
    }
    return count;
}

static exit_status print_help(poptContext parser, const command *chosen) {
    char usage[128];
    snprintf(usage, sizeof usage, "%s%s%s [OPTION...]", chosen->name,
             chosen->operands[0] != '\0' ? " " : "", chosen->operands);
    poptSetOtherOptionHelp(parser, usage);
    printf("%s.\n\n", chosen->summary);
    poptPrintHelp(parser, stdout, 0);
    printf("\nExample:\n  %s\n", chosen->example);
    return EXIT_DONE;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as tables include each other
static const struct poptOption *skip_options(const struct poptOption *table, size_t *count) {
    for (; table && (table->longName || table->arg); table++) {
        if (!table->longName) {
            const struct poptOption *included = skip_options(table->arg, count);
            if (included) {
                return included;
            }
        } else if ((*count)-- == 0) {
            return table;
        }
    }
    return NULL;
}

const struct poptOption *option_at(const struct poptOption *table, size_t position) {
    return skip_options(table, &position);
}

static void suggest_options(weir_suggestion *nearest, const struct poptOption *table) {
    const struct poptOption *option = NULL;
    for (size_t i = 0; (option = option_at(table, i)); i++) {
        char spelled[64];
        snprintf(spelled, sizeof spelled, "--%s", option->longName);
        weir_suggest(nearest, spelled);
    }
}

static exit_status refuse_option(const invocation *call, poptContext parser, int problem) {
    const char *option = poptBadOption(parser, POPT_BADOPTION_NOALIAS);
    weir_suggestion nearest = {0};
    weir_span_split(weir_span_of(option), '=', &nearest.wanted, &(weir_span){0});
    suggest_options(&nearest, call->command->options);
    return fail_usage(call, "%s: %s%s", option, poptStrerror(problem),
                      problem == POPT_ERROR_BADOPT ? nearest.hint : "");
}

static exit_status run_with_operands(invocation *call) {
    const command *chosen = call->command;
    if (call->operand_count < chosen->fewest_operands) {
        return fail_usage(call, "%s needs %s", chosen->name, chosen->operands);
    }
    if (call->operand_count > chosen->most_operands) {
        return fail_usage(call, "unexpected argument '%s'", call->operands[chosen->most_operands]);
    }
    return chosen->run(call);
}

static exit_status fail_for_memory(void) {
    weir_error error;
    (void)weir_fail_memory(&error);
    return fail_with(&error);
}

exit_status command_invoke(const command *chosen, int count, const char **arguments) {
    const struct poptOption options[] = {
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)chosen->options, 0, NULL, NULL},
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)common_options, 0, NULL, NULL},
        POPT_TABLEEND,
    };
    errno = 0;
    poptContext parser = poptGetContext("weir", count, arguments, options, POPT_CONTEXT_NO_EXEC);
    int result = poptGetNextOpt(parser);
    /* popt drops the options and operands that it has no memory for, and does not say so. */
    bool is_whole = errno != ENOMEM;
    invocation call = {
        .command = chosen,
        .operands = poptGetArgs(parser),
        .data = given.data ? given.data : default_data(),
        .default_server = given.data ? NULL : environment_value("WEIR_SERVER"),
    };
    call.operand_count = (int)count_strings(call.operands);

    exit_status status = !is_whole     ? fail_for_memory()
                         : result < -1 ? refuse_option(&call, parser, result)
                         : given.help  ? print_help(parser, chosen)
                                       : run_with_operands(&call);
    poptFreeContext(parser);
    free(given.data);
    return status;
}
