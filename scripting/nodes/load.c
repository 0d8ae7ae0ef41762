/* From a *.node.lua file to a node type. */
#include "nodes/lua_node.h"

#include "compiler/bytecode.h"

#include <weir/charset.h>
#include <weir/host/workspace.h>

typedef struct node_file {
    script_sequel sequel;
    weir_language *language;
    compiler *owner;
    weir_reporter *reporter;
    weir_source source;
    int descriptor_line;
    int function_line;
    lua_node_type *defined;
    weir_error error;
} node_file;

static bool report(node_file *self) {
    weir_error_locate(&self->error, self->source.file, self->descriptor_line);
    self->reporter->report(self->reporter, &self->error);
    return false;
}

/* ---- The source of a message's run ---- */

static const phrase *find_descriptor(const syntax *parsed) {
    const phrase *found = NULL;
    for (size_t i = 0; i < parsed->count; i++) {
        const phrase *each = &parsed->phrases[i];
        if (each->type == PHRASE_RETURN && !each->parent) {
            if (found || !each->right || each->right->next) {
                return NULL;
            }
            found = each->right;
        }
    }
    return found && found->type == PHRASE_TABLE ? found : NULL;
}

static const phrase *find_function(const phrase *descriptor) {
    const phrase *found = NULL;
    for (const phrase *field = descriptor->right; field; field = field->next) {
        weir_span name;
        if (field->left && phrase_spelling(field->left, &name) &&
            (weir_span_is(name, "process") || weir_span_is(name, "receive"))) {
            found = field->right;
        }
    }
    return found;
}

/* Line ends stay, so that errors give the true lines. */
static void blank_out(const char *from, const char *to, weir_buffer *text) {
    for (char *c = text->data + (from - text->data); c < to; c++) {
        if (*c != '\n' && *c != '\r') {
            *c = ' ';
        }
    }
}

static const char *end_of(const phrase *whole) {
    return whole->last->text.data + whole->last->text.length;
}

/* Turns `return {..., process = f, ...}` into `return f`. The text is that of the source. */
static bool cut_to_function(node_file *self, weir_buffer *text) {
    syntax parsed;
    bool ok = bytecode_parse(&self->source, &parsed, &self->error);
    const phrase *descriptor = ok ? find_descriptor(&parsed) : NULL;
    const phrase *function = descriptor ? find_function(descriptor) : NULL;
    self->descriptor_line = descriptor ? descriptor->first->line : 0;
    if (function) {
        self->function_line = function->first->line;
        blank_out(descriptor->first->text.data, function->first->text.data, text);
        blank_out(end_of(function), end_of(descriptor), text);
    } else if (ok) {
        ok = weir_fail(&self->error, WEIR_ERROR_INVALID,
                       "a node's file must end by returning its table, written out with a process "
                       "or receive function: return {name = \"MyNode\", process = function(node) "
                       "... end}");
    }
    syntax_free(&parsed);
    return ok || report(self);
}

/* ---- The descriptor ---- */

static int read_descriptor(struct lua_State *L, const script_sequel *sequel) {
    const node_file *self = (const node_file *)sequel;
    lua_node_describe(L, self->defined, &self->owner->arena);
    return 0;
}

/* The file runs as any script does, within the default limits, on an empty message. */
static bool describe(node_file *self, const weir_expression *whole) {
    weir_error *error = &self->error;
    weir_expression program = *whole;
    program.chunks->line = self->descriptor_line;
    program.sequel = &self->sequel;

    weir_workspace *workspace = weir_workspace_new(weir_system_clock(), error);
    weir_scope scope = {.message = workspace ? weir_message_new(workspace, error) : NULL};
    weir_interpreter *interpreter =
        scope.message ? self->language->new_interpreter(self->language, error) : NULL;
    weir_value unused;
    bool ok = interpreter && interpreter->run(interpreter, &program, &scope, &unused, error);
    if (interpreter) {
        interpreter->free(interpreter);
    }
    weir_message_free(scope.message);
    if (workspace) {
        weir_workspace_free(workspace);
    }
    return ok || report(self);
}

static bool define(node_file *self, weir_buffer *text) {
    const weir_expression *whole =
        program_compile_exporting(self->owner, &self->source, self->reporter);
    if (!whole || !cut_to_function(self, text) || !describe(self, whole)) {
        return false;
    }
    const weir_expression *program = program_compile(self->owner, &self->source, self->reporter);
    if (program) {
        program->chunks->line = self->function_line;
    }
    self->defined->program = program;
    return program != NULL;
}

const weir_node_type *lua_node_load(weir_language *language, compiler *owner, const char *file,
                                    weir_reporter *reporter) {
    node_file self = {
        .sequel.run = read_descriptor,
        .language = language,
        .owner = owner,
        .reporter = reporter,
        .source = {.kind = WEIR_SOURCE_SCRIPT, .file = file, .line = 1},
        .defined = weir_arena_allocate_zeroed(&owner->arena, sizeof(lua_node_type)),
    };
    weir_buffer text = {0};
    bool ok =
        weir_allocated(self.defined, &self.error) && weir_read_text_file(file, &text, &self.error);
    self.source.text = weir_buffer_span(&text);
    ok = ok ? define(&self, &text) : report(&self);
    weir_buffer_free(&text);
    return ok ? &self.defined->type : NULL;
}
