#include "compiler/program.h"

#include "compiler/bytecode.h"
#include "compiler/facts.h"
#include "compiler/modules.h"
#include "compiler/names.h"
#include "rewriter/kinds.h"
#include "rewriter/rewriter.h"

#include <stdlib.h>
#include <utlist.h>

/* A source while its program is being compiled. */
typedef struct unit {
    struct unit *next;
    weir_span module; /* no data for the program's own source */
    weir_source source;
    weir_buffer path;
    weir_buffer text;
    syntax parsed;
} unit;

typedef struct compilation {
    compiler *owner;
    weir_reporter *reporter;
    unit *units;
    bool exports;
    bool failed;
    bool incomplete; /* a source could not be read, so what it assigns is not known */
    weir_error error;
} compilation;

static void report(compilation *job, const char *file, int line) {
    weir_error_locate(&job->error, file, line);
    job->reporter->report(job->reporter, &job->error);
    job->failed = true;
}

static void report_lost_source(compilation *job, const char *file, int line) {
    report(job, file, line);
    job->incomplete = true;
}

/* ---- Reading the sources ---- */

static unit *add_unit(compilation *job, weir_span module) {
    unit *added = weir_allocated(calloc(1, sizeof *added), &job->error);
    if (added) {
        added->module = module;
        LL_APPEND(job->units, added);
    }
    return added;
}

static bool read_module(compilation *job, weir_span name) {
    for (const unit *each = job->units->next; each; each = each->next) {
        if (weir_span_equal(each->module, name)) {
            return true;
        }
    }
    unit *added = add_unit(job, name);
    bool is_read =
        added && module_read(job->owner->directory, name, &added->path, &added->text, &job->error);
    if (added) {
        weir_usage_add_file(*job->owner->usage, weir_buffer_text(&added->path));
    }
    if (!is_read) {
        weir_error_prefix(&job->error, "cannot require '%.*s'", WEIR_SPAN_ARGS(name));
        return false;
    }
    added->source = (weir_source){
        .kind = WEIR_SOURCE_SCRIPT,
        .text = weir_buffer_span(&added->text),
        .file = weir_buffer_text(&added->path),
        .line = 1,
    };
    return bytecode_parse(&added->source, &added->parsed, &job->error);
}

static void read_required(compilation *job, const unit *requirer) {
    for (size_t i = 0; i < requirer->parsed.count; i++) {
        const phrase *call = &requirer->parsed.phrases[i];
        weir_span name;
        if (call->type == PHRASE_CALL && phrase_is_global(call->left, "require") && call->right &&
            phrase_spelling(call->right, &name) && !read_module(job, name)) {
            report_lost_source(job, requirer->source.file, call->first->line);
        }
    }
}

static void read_sources(compilation *job, const weir_source *source) {
    unit *first = add_unit(job, (weir_span){0});
    if (!first || !bytecode_parse(source, &first->parsed, &job->error)) {
        report_lost_source(job, source->file, source->line);
        return;
    }
    first->source = *source;
    for (const unit *each = first; each; each = each->next) {
        read_required(job, each);
    }
}

/* ---- Checking names ---- */

static void check_names(compilation *job) {
    weir_buffer assigned = {0};
    for (const unit *each = job->units; each; each = each->next) {
        names_gather_assigned(&each->parsed, &assigned);
    }
    if (!weir_buffer_check(&assigned, &job->error)) {
        report(job, job->units->source.file, job->units->source.line);
    }
    for (const unit *each = job->units; each && !assigned.failed; each = each->next) {
        for (size_t i = 0; i < each->parsed.count; i++) {
            const phrase *name = &each->parsed.phrases[i];
            if (!names_check(name, weir_buffer_span(&assigned), &each->parsed, &job->error)) {
                report(job, each->source.file, name->first->line);
            }
        }
    }
    weir_buffer_free(&assigned);
}

static void note_usage(const compilation *job, weir_usage *usage) {
    for (const unit *each = job->units; usage && each; each = each->next) {
        for (size_t i = 0; i < each->parsed.count; i++) {
            usage->variables |= phrase_is_global(&each->parsed.phrases[i], "Config");
            usage->resources |= phrase_is_global(&each->parsed.phrases[i], "sql");
        }
    }
}

/* ---- Keeping the result ---- */

static void *allocate(compilation *job, size_t size) {
    return weir_allocated(weir_arena_allocate_zeroed(&job->owner->arena, size), &job->error);
}

static bool keep(compilation *job, weir_span text, const char **copy) {
    *copy = weir_allocated(weir_arena_copy(&job->owner->arena, text), &job->error);
    return *copy != NULL;
}

static bool keep_value_use(compilation *job, const phrase *access, chunk *kept) {
    bool is_access = access->type == PHRASE_INDEX || access->type == PHRASE_METHOD;
    const local_variable *held =
        is_access && access->left->type == PHRASE_NAME ? access->left->variable : NULL;
    if (!held || !held->initial || !phrase_is_step(held->initial)) {
        return true;
    }
    value_use *use = allocate(job, sizeof *use);
    if (!use) {
        return false;
    }
    use->line = access->mark->line;
    LL_PREPEND(kept->value_uses, use);
    weir_span key = access->mark->text;
    bool is_constant = access->type == PHRASE_METHOD || phrase_spelling(access->right, &key);
    return (!is_constant || keep(job, key, &use->key)) && keep(job, held->name, &use->variable) &&
           keep(job, rewriter_excerpt(held->initial), &use->path);
}

static bool keep_facts(compilation *job, const unit *from, const chunk *kept,
                       weir_code_facts *facts) {
    if (kept->module) {
        facts_add_module(facts, &from->parsed);
        return true;
    }
    return facts_add_source(facts, &from->parsed, kept->file, &job->owner->arena, &job->error);
}

static bool keep_chunk(compilation *job, unit *from, weir_expression *program) {
    chunk *kept = allocate(job, sizeof *kept);
    if (!kept) {
        return false;
    }
    kept->number = job->owner->chunk_count++;
    kept->line = from->source.line;
    LL_APPEND(program->chunks, kept);
    program->needs_own_globals |= names_need_own_globals(&from->parsed);

    bool is_module = from->module.data != NULL;
    weir_buffer bytecode = {0};
    bool ok = bytecode_make(&from->source, &from->parsed, is_module || job->exports, &bytecode,
                            &job->error) &&
              keep(job, weir_buffer_span(&bytecode), &kept->bytecode.data) &&
              keep(job, weir_span_of(from->source.file), &kept->file) &&
              (!is_module || keep(job, from->module, &kept->module)) &&
              keep_facts(job, from, kept, &program->facts);
    kept->bytecode.length = bytecode.length;
    weir_buffer_free(&bytecode);
    for (size_t i = 0; ok && i < from->parsed.count; i++) {
        ok = keep_value_use(job, &from->parsed.phrases[i], kept);
    }
    return ok;
}

static const weir_expression *keep_program(compilation *job, weir_source_kind kind) {
    bool replaces_builtins = false;
    for (const unit *each = job->units; each; each = each->next) {
        replaces_builtins |= kinds_may_replace_builtins(&each->parsed);
    }
    weir_expression *program = allocate(job, sizeof *program);
    for (unit *each = job->units; each; each = each->next) {
        each->parsed.shares_replaced_builtins = replaces_builtins;
        if (!program || !keep_chunk(job, each, program)) {
            report(job, each->source.file, each->source.line);
            return NULL;
        }
    }
    if (program) {
        program->kind = kind;
    }
    return program;
}

static const weir_expression *compile(compiler *self, const weir_source *source, bool exports,
                                      weir_reporter *reporter) {
    compilation job = {.owner = self, .reporter = reporter, .exports = exports};
    weir_source whole = bytecode_normalize(source);
    read_sources(&job, &whole);
    if (!job.incomplete) {
        check_names(&job);
        note_usage(&job, *self->usage);
    }
    const weir_expression *program = job.failed ? NULL : keep_program(&job, source->kind);
    while (job.units) {
        unit *done = job.units;
        job.units = done->next;
        syntax_free(&done->parsed);
        weir_buffer_free(&done->path);
        weir_buffer_free(&done->text);
        free(done);
    }
    return program;
}

const weir_expression *program_compile(compiler *self, const weir_source *source,
                                       weir_reporter *reporter) {
    return compile(self, source, false, reporter);
}

const weir_expression *program_compile_exporting(compiler *self, const weir_source *source,
                                                 weir_reporter *reporter) {
    return compile(self, source, true, reporter);
}
