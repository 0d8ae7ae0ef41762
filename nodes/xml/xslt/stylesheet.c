#include "xml/xslt/stylesheet.h"

#include "xml/faults.h"
#include "xml/memory.h"
#include "xml/xslt/named_files.h"

#include <libexslt/exslt.h>
#include <libxslt/documents.h>
#include <libxslt/imports.h>
#include <libxslt/transform.h>
#include <libxslt/variables.h>
#include <libxslt/xsltutils.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <weir/text.h>

enum {
    MOST_DEPTH = 3000,
    FREE_INSTRUCTIONS = 5000000,
    INSTRUCTIONS_PER_BYTE = 50,
    FREE_XPATH_STEPS = 50000000,
    XPATH_STEPS_PER_BYTE = 1000,
    FREE_MEMORY = 256 << 20,
    MEMORY_PER_BYTE = 100,
};

typedef struct transformation {
    xsltTransformContextPtr engine;
    const weir_context *context;
    const char *code; /* of its error, if it fails */
    bool is_out_of_memory;
} transformation;

/* libxslt has one loader for the process. These tell it what this thread is doing. */
static _Thread_local const stylesheet *working_on;
static xsltDocLoaderFunc plain_loader;

static xmlDocPtr load(const xmlChar *url, xmlDictPtr names, int options, void *context,
                      xsltLoadType type) {
    if (working_on && type == XSLT_LOAD_DOCUMENT && !xmlHashLookup(working_on->readable, url)) {
        xml_faults_add_lacking(xml_faults_current(), (const char *)url,
                               ": document() reads only files that the stylesheet names in quotes");
        return NULL;
    }
    xmlDocPtr document = plain_loader(url, names, options, context, type);
    if (working_on && document && type != XSLT_LOAD_DOCUMENT) {
        add_named_files(xmlDocGetRootElement(document), working_on->readable);
    }
    return document;
}

/* libxslt prints "KIND error: file URL line N element NAME", and then the reason by itself. */
static void add_printed(xml_faults *faults, char *text) {
    static const char before_url[] = " error: file ";
    static const char before_line[] = " line ";
    text[strcspn(text, "\n")] = '\0';
    char *url = strstr(text, before_url);
    char *line = url ? strstr(url, before_line) : NULL;
    if (line) {
        *line = '\0';
        xml_faults_place(faults, url + strlen(before_url),
                         strtol(line + strlen(before_line), NULL, 10));
    } else if (!strstr(text, "runtime error") && !strstr(text, "compilation error")) {
        xml_faults_add(faults, weir_span_of(text));
    }
}

static void WEIR_PRINTF(2, 3) on_print(void *context, const char *format, ...) {
    char text[WEIR_ERROR_LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)context;
    if (working_on) {
        add_printed(xml_faults_current(), text);
    }
}

/* EXSLT's dynamic functions are left out: they would run a message's text as XPath. */
static void set_up_library(void) {
    xsltInit();
    exsltCommonRegister();
    exsltDateRegister();
    exsltFuncRegister();
    exsltMathRegister();
    exsltSetsRegister();
    exsltStrRegister();
    xsltSetGenericErrorFunc(NULL, on_print);
    plain_loader = xsltDocDefaultLoader;
    xsltSetLoaderFunc(load);
}

static xsltSecurityPrefsPtr new_rights(void) {
    static const xsltSecurityOption forbidden[] = {
        XSLT_SECPREF_WRITE_FILE,
        XSLT_SECPREF_CREATE_DIRECTORY,
        XSLT_SECPREF_WRITE_NETWORK,
    };
    xsltSecurityPrefsPtr rights = xsltNewSecurityPrefs();
    for (size_t i = 0; i < WEIR_COUNT(forbidden); i++) {
        xsltSetSecurityPrefs(rights, forbidden[i], xsltSecurityForbid);
    }
    return rights;
}

static void note_readable(void *unused, void *faults, const xmlChar *url) {
    (void)unused;
    xml_faults_note_file(faults, (const char *)url);
}

bool stylesheet_compile(stylesheet *sheet, const char *path, weir_setup *setup, weir_error *error) {
    xml_faults faults;
    xml_faults_begin(&faults);
    faults.setup = setup;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up_library);
    sheet->rights = new_rights();
    sheet->readable = xmlHashCreate(0);
    working_on = sheet;
    sheet->compiled = xsltParseStylesheetFile(BAD_CAST path);
    working_on = NULL;
    xmlHashScan(sheet->readable, note_readable, &faults);
    /* A warning counts too: libxslt gives no more for a misspelt instruction, and skips it. */
    return xml_faults_end(&faults, sheet->compiled && faults.count == 0, WEIR_ERROR_INVALID, error);
}

void stylesheet_free(stylesheet *sheet) {
    xsltFreeStylesheet(sheet->compiled);
    xsltFreeSecurityPrefs(sheet->rights);
    xmlHashFree(sheet->readable, NULL);
}

bool stylesheet_check_parameter(const stylesheet *sheet, const char *name, weir_error *error) {
    weir_suggestion nearest = {.wanted = weir_span_of(name)};
    for (xsltStylesheetPtr part = sheet->compiled; part; part = xsltNextImport(part)) {
        for (const xsltStackElem *each = part->variables; each; each = each->next) {
            if (!each->comp || each->comp->type != XSLT_FUNC_PARAM || each->nameURI) {
                continue;
            }
            if (xmlStrEqual(each->name, BAD_CAST name)) {
                return true;
            }
            weir_suggest(&nearest, (const char *)each->name);
        }
    }
    return weir_fail(error, WEIR_ERROR_INVALID, "the stylesheet has no parameter '%s'%s", name,
                     nearest.hint);
}

static void take_message(transformation *run, xmlNodePtr instruction, weir_span text) {
    xmlChar *terminate = xmlGetNoNsProp(instruction, BAD_CAST "terminate");
    if (xmlStrEqual(terminate, BAD_CAST "yes")) {
        xml_faults *faults = xml_faults_current();
        xml_faults_place(faults, (const char *)instruction->doc->URL, xmlGetLineNo(instruction));
        xml_faults_add(faults, text.length > 0 ? text : WEIR_SPAN("terminated by xsl:message"));
        faults->is_closed = true;
        run->code = WEIR_ERROR_THROWN;
    } else if (text.length > 0) {
        weir_context_log(run->context, WEIR_LOG_INFO, text);
    }
    xmlFree(terminate);
}

/* Messages and errors both come here. An error changes the engine's state first. */
static void WEIR_PRINTF(2, 3) on_run_print(void *context, const char *format, ...) {
    transformation *run = context;
    xsltTransformContextPtr engine = run->engine;
    char text[WEIR_ERROR_LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    xml_faults *faults = xml_faults_current();
    if (engine->state == XSLT_STATE_OK && IS_XSLT_ELEM(engine->inst) &&
        IS_XSLT_NAME(engine->inst, "message")) {
        take_message(run, engine->inst, weir_span_trim(weir_span_of(text)));
        return;
    }
    size_t before = faults->count;
    if (engine->depth >= MOST_DEPTH || engine->varsNr >= engine->maxTemplateVars ||
        engine->opCount >= engine->opLimit) {
        run->code = WEIR_ERROR_LIMIT;
    }
    add_printed(faults, text);
    faults->is_closed |= faults->count > before && engine->state != XSLT_STATE_OK;
}

static bool pass_parameters(xsltTransformContextPtr engine, weir_span rest) {
    weir_span name;
    weir_span value;
    while (rest.length > 0) {
        weir_span_split(rest, '\0', &name, &rest);
        weir_span_split(rest, '\0', &value, &rest);
        if (xsltQuoteOneUserParam(engine, BAD_CAST name.data, BAD_CAST value.data) != 0) {
            return false;
        }
    }
    return true;
}

static size_t memory_limit(const stylesheet_input *input) {
    return FREE_MEMORY + MEMORY_PER_BYTE * input->size;
}

/* The run stops at its next instruction or XPath step, as it has none left. */
static void stop_for_memory(void *context) {
    transformation *run = context;
    run->is_out_of_memory = true;
    run->engine->opCount = run->engine->opLimit;
    run->engine->xpathCtxt->opCount = run->engine->xpathCtxt->opLimit;
}

static xmlDocPtr transform(const stylesheet *sheet, const stylesheet_input *input,
                           transformation *run) {
    xsltTransformContextPtr engine = run->engine;
    engine->maxTemplateDepth = MOST_DEPTH;
    engine->opLimit = FREE_INSTRUCTIONS + INSTRUCTIONS_PER_BYTE * input->size;
    engine->xpathCtxt->opLimit = FREE_XPATH_STEPS + XPATH_STEPS_PER_BYTE * input->size;
    xsltSetCtxtSecurityPrefs(sheet->rights, engine);
    xsltSetTransformErrorFunc(engine, run, on_run_print);
    if (!pass_parameters(engine, input->parameters)) {
        return NULL;
    }
    xml_budget budget = {
        .bytes_left = (ptrdiff_t)memory_limit(input),
        .on_overdraft = stop_for_memory,
        .context = run,
    };
    xml_memory_charge(&budget);
    xmlDocPtr result =
        xsltApplyStylesheetUser(sheet->compiled, input->document, NULL, NULL, NULL, engine);
    xml_memory_charge(NULL);
    return result;
}

/* libxml2 counts over all the expressions of a run, and stops counting at the limit. */
static bool is_out_of_xpath_steps(const xsltTransformContext *engine) {
    return engine->xpathCtxt->opCount >= engine->xpathCtxt->opLimit;
}

xmlDocPtr stylesheet_apply(const stylesheet *sheet, const stylesheet_input *input,
                           weir_error *error) {
    xml_faults faults;
    xml_faults_begin(&faults);
    working_on = sheet;
    transformation run = {
        .engine = xsltNewTransformContext(sheet->compiled, input->document),
        .context = input->context,
        .code = WEIR_ERROR_SCRIPT,
    };
    xmlDocPtr result = run.engine ? transform(sheet, input, &run) : NULL;
    bool ok = result && run.engine->state == XSLT_STATE_OK && faults.count == 0;
    if (run.is_out_of_memory) {
        char reason[WEIR_ERROR_TEXT_SIZE];
        snprintf(reason, sizeof reason, "the stylesheet took more than %zu MiB of memory",
                 memory_limit(input) >> 20);
        xml_faults_replace(&faults, weir_span_of(reason));
        run.code = WEIR_ERROR_LIMIT;
        ok = false;
    } else if (!ok && run.engine && is_out_of_xpath_steps(run.engine)) {
        run.code = WEIR_ERROR_LIMIT;
        weir_buffer_format(&faults.text, "; its XPath expressions took more than %lu steps",
                           run.engine->xpathCtxt->opLimit);
    }
    xsltFreeTransformContext(run.engine);
    working_on = NULL;
    if (!xml_faults_end(&faults, ok, run.code, error)) {
        xmlFreeDoc(result);
        return NULL;
    }
    return result;
}
