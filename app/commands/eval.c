/* weir eval: tries Lua on a message from a file. */
#include "command_line.h"
#include "message_source.h"
#include "output.h"

#include <weir/host/lua.h>
#include <weir/host/project.h>
#include <weir/host/workspace.h>

#define SOURCE_NAME "expression"

static struct {
    const char *domain;
    const char *variables;
    int show_lua;
} given;

typedef struct evaluation {
    weir_variables *variables;
    weir_language *language;
    weir_interpreter *interpreter;
    weir_workspace *workspace;
    weir_message *input;
    weir_message *message;
    weir_buffer code;
    weir_source source;
    bool is_statements;
} evaluation;

static void print_problem(weir_reporter *reporter, const weir_error *error) {
    (void)reporter;
    fail_with(error);
}

static void print_log(const weir_scope *scope, weir_log_level level, weir_span text) {
    (void)scope;
    weir_standard_log()->write(weir_standard_log(),
                               &(weir_log_entry){.level = level, .text = text});
}

static bool is_valid_lua(weir_source_kind kind, const char *text) {
    weir_source source = {kind, weir_span_of(text), SOURCE_NAME, 1};
    weir_buffer ignored_lua = {0};
    weir_error ignored;
    bool valid = weir_lua_show(&source, &ignored_lua, &ignored);
    weir_buffer_free(&ignored_lua);
    return valid;
}

/* Statements are run as a function, so that they can return a value too. */
static bool prepare_source(evaluation *self, const char *text, weir_error *error) {
    self->is_statements =
        !is_valid_lua(WEIR_SOURCE_VALUE, text) && is_valid_lua(WEIR_SOURCE_SCRIPT, text);
    bool wraps = self->is_statements && !given.show_lua;
    weir_buffer_format(&self->code, wraps ? "(function() %s\nend)()" : "%s", text);
    self->source = (weir_source){
        .kind = self->is_statements && !wraps ? WEIR_SOURCE_SCRIPT : WEIR_SOURCE_VALUE,
        .text = weir_buffer_span(&self->code),
        .file = SOURCE_NAME,
        .line = 1,
    };
    return weir_buffer_check(&self->code, error);
}

/* --domain, or else the domain that the file's extension names, or else XML. */
static const weir_domain *choose_domain(const char *path, weir_error *error) {
    if (given.domain) {
        return weir_domain_find(weir_span_of(given.domain), error);
    }
    const char *dot = strrchr(path, '.');
    const weir_domain *named = dot ? weir_domain_find(weir_span_of(dot + 1), error) : NULL;
    return named ? named : weir_domain_find(WEIR_SPAN("XML"), error);
}

static bool load_file(weir_message *message, const char *path, weir_error *error) {
    const weir_domain *domain = choose_domain(path, error);
    message_source source;
    if (!domain || !source_open(&source, path, false, WEIR_MAX_BODY_SIZE, error)) {
        return false;
    }
    weir_envelope envelope = {.descriptor = weir_default_descriptor};
    weir_span bytes;
    bool ok = source_next(&source, true, &bytes, error) == SOURCE_TEXT &&
              (envelope.body = weir_blob_copy(bytes, error)) &&
              weir_message_load(message, &envelope, domain, error);
    weir_envelope_release(&envelope);
    source_close(&source);
    return ok;
}

static bool set_up(evaluation *self, const char *path, weir_error *error) {
    weir_lua_options options = {.directory = ".", .clock = weir_system_clock()};
    return (options.variables = self->variables = weir_variables_load(given.variables, error)) &&
           (self->language = weir_lua_new(&options, error)) &&
           (self->interpreter = self->language->new_interpreter(self->language, error)) &&
           (self->workspace = weir_workspace_new(options.clock, error)) &&
           (self->input = weir_message_new(self->workspace, error)) &&
           (!path || load_file(self->input, path, error)) &&
           (self->message = weir_message_fork(self->input, error));
}

static void tear_down(evaluation *self) {
    if (self->message) {
        weir_message_free(self->message);
    }
    if (self->input) {
        weir_message_free(self->input);
    }
    if (self->workspace) {
        weir_workspace_free(self->workspace);
    }
    if (self->interpreter) {
        self->interpreter->free(self->interpreter);
    }
    if (self->language) {
        self->language->free(self->language);
    }
    weir_variables_free(self->variables);
    weir_buffer_free(&self->code);
}

static bool print_line(weir_buffer *text, weir_error *error) {
    if (text->length == 0 || text->data[text->length - 1] != '\n') {
        weir_buffer_append_byte(text, '\n');
    }
    return output_finish(text, error);
}

static bool run_and_print(evaluation *self, const weir_expression *expression, weir_error *error) {
    weir_scope scope = {
        .message = self->message,
        .time_limit = WEIR_DEFAULT_SCRIPT_TIME,
        .memory_limit = WEIR_DEFAULT_SCRIPT_MEMORY,
        .log = print_log,
    };
    weir_value result;
    weir_envelope edited = {0};
    if (!self->interpreter->run(self->interpreter, expression, &scope, &result, error)) {
        return false;
    }
    weir_buffer text = {0};
    if (result.kind == WEIR_VALUE_NULL) {
        weir_buffer_append_text(&text, "null");
    } else if (!self->is_statements || result.kind != WEIR_VALUE_NONE) {
        weir_escape_display(&text, result, error);
    } else if (weir_message_save(self->message, &edited, error)) {
        weir_buffer_append_span(&text, weir_blob_span(edited.body));
        weir_envelope_release(&edited);
    } else {
        return false;
    }
    return print_line(&text, error);
}

static exit_status evaluate(evaluation *self, const invocation *call) {
    weir_error error;
    if (!prepare_source(self, call->operands[0], &error)) {
        return fail_with(&error);
    }
    if (given.show_lua) {
        weir_buffer lua = {0};
        bool shown = weir_lua_show(&self->source, &lua, &error) && print_line(&lua, &error);
        weir_buffer_free(&lua);
        return shown ? EXIT_DONE : fail_with(&error);
    }
    if (!set_up(self, call->operand_count > 1 ? call->operands[1] : NULL, &error)) {
        return fail_with(&error);
    }
    weir_reporter reporter = {.report = print_problem};
    const weir_expression *expression =
        self->language->compile(self->language, &self->source, &reporter);
    if (!expression) {
        return EXIT_FAILED;
    }
    return run_and_print(self, expression, &error) ? EXIT_DONE : fail_with(&error);
}

static exit_status run(const invocation *call) {
    evaluation self = {0};
    exit_status status = evaluate(&self, call);
    tear_down(&self);
    return status;
}

static const struct poptOption options[] = {
    {"domain", 0, POPT_ARG_STRING, &given.domain, 0, "how to parse the file (default: XML)",
     "NAME"},
    {"vars", 0, POPT_ARG_STRING, &given.variables, 0, "read NAME=value lines for Config", "FILE"},
    {"show-lua", 0, POPT_ARG_NONE, &given.show_lua, 0, "print the Lua that Weir would run", NULL},
    POPT_TABLEEND,
};

const command eval_command = {
    .name = "eval",
    .operands = "EXPR [FILE]",
    .summary = "Print what Lua gives for a message, or the body after its edits",
    .example = "weir eval 'Root.XML.Order.Total * 1.19' order.xml",
    .fewest_operands = 1,
    .most_operands = 2,
    .options = options,
    .run = run,
};
