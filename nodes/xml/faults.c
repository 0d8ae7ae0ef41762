#include "xml/faults.h"

#include "xml/memory.h"

#include <libxml/parserInternals.h>
#include <libxml/uri.h>
#include <pthread.h>
#include <stdio.h>

enum {
    MOST_REASONS = 3
};

static _Thread_local xml_faults *current;

/* libxml2 has one loader for the process. This is the one for threads that are not gathering. */
static xmlExternalEntityLoader other_loader;

xml_faults *xml_faults_current(void) {
    return current;
}

void xml_faults_place(xml_faults *faults, const char *url, long line) {
    char place[sizeof faults->place];
    char *path = url && line > 0 ? xmlURIUnescapeString(url, 0, NULL) : NULL;
    if (path) {
        snprintf(place, sizeof place, "%s:%ld: ", path, line);
        faults->place_is_new |= strcmp(place, faults->place) != 0;
        memcpy(faults->place, place, sizeof place);
    }
    xmlFree(path);
    if (faults->place_is_new && !faults->is_placed) {
        weir_buffer placed = {0};
        weir_buffer_append_text(&placed, faults->place);
        weir_buffer_append_span(&placed, weir_buffer_span(&faults->text));
        weir_buffer_free(&faults->text);
        faults->text = placed;
        faults->is_placed = true;
        faults->place_is_new = false;
    }
}

void xml_faults_add(xml_faults *faults, weir_span reason) {
    reason = weir_span_trim(reason);
    if (reason.length == 0 || faults->is_closed) {
        return;
    }
    reason.length -= reason.data[reason.length - 1] == '.';
    weir_buffer_format(&faults->text, "%s%s%.*s", faults->count > 0 ? "; " : "",
                       faults->place_is_new ? faults->place : "", WEIR_SPAN_ARGS(reason));
    faults->place_is_new = false;
    faults->is_closed = ++faults->count == MOST_REASONS;
}

void xml_faults_replace(xml_faults *faults, weir_span reason) {
    weir_buffer_clear(&faults->text);
    faults->count = 0;
    faults->is_closed = false;
    faults->place_is_new = true;
    xml_faults_add(faults, reason);
}

void xml_faults_add_lacking(xml_faults *faults, const char *url, const char *why) {
    char reason[WEIR_ERROR_TEXT_SIZE];
    char *path = xmlURIUnescapeString(url, 0, NULL);
    snprintf(reason, sizeof reason, "cannot read '%s'%s", path ? path : url, why);
    xmlFree(path);
    xml_faults_add(faults, weir_span_of(reason));
    faults->lacks_file = true;
    faults->is_closed = true;
}

static void on_report(void *context, xml_report report) {
    xml_faults *faults = context;
    bool is_error = report->level >= XML_ERR_ERROR && report->domain != XML_FROM_IO;
    if (is_error || faults->lacks_file) {
        xml_faults_place(faults, report->file, report->line);
    }
    if (is_error && report->message) {
        xml_faults_add(faults, weir_span_of(report->message));
    }
}

/* libxml2 prints a few things, such as the name of an unknown function, past its reports. */
static void WEIR_PRINTF(2, 3) on_print(void *context, const char *format, ...) {
    char text[WEIR_ERROR_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    xml_faults_add(context, weir_span_of(text));
}

void xml_faults_note_file(const xml_faults *faults, const char *url) {
    char *path = faults->setup ? xmlURIUnescapeString(url, 0, NULL) : NULL;
    if (path) {
        weir_setup_uses_file(faults->setup, path);
    }
    xmlFree(path);
}

/* It consults no catalog, so a project means the same on every machine. */
static xmlParserInputPtr load(const char *url, const char *id, xmlParserCtxtPtr parser) {
    if (!current) {
        return other_loader(url, id, parser);
    }
    if (!url) {
        return NULL;
    }
    if (strstr(url, "://") && strncmp(url, "file://", strlen("file://")) != 0) {
        xml_faults_add_lacking(current, url,
                               ": nothing is fetched from a network; name a local copy");
        return NULL;
    }
    xml_faults_note_file(current, url);
    xmlParserInputPtr input = xmlNewInputFromFile(parser, url);
    if (!input) {
        xml_faults_add_lacking(current, url, "");
    }
    return input;
}

static void install_hooks(void) {
    xmlInitParser();
    xml_memory_install();
    /* Otherwise files are read through zlib and liblzma, whose failures libxml2 passes over. */
    xmlRegisterInputCallbacks(xmlFileMatch, xmlFileOpen, xmlFileRead, xmlFileClose);
    other_loader = xmlGetExternalEntityLoader();
    xmlSetExternalEntityLoader(load);
}

void xml_faults_begin(xml_faults *faults) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_hooks);
    *faults = (xml_faults){0};
    current = faults;
    xmlSetStructuredErrorFunc(faults, on_report);
    xmlSetGenericErrorFunc(faults, on_print);
}

bool xml_faults_end(xml_faults *faults, bool ok, const char *code, weir_error *error) {
    current = NULL;
    xmlSetStructuredErrorFunc(NULL, NULL);
    xmlSetGenericErrorFunc(NULL, NULL);
    ok = ok && !faults->lacks_file;
    if (!ok && weir_buffer_check(&faults->text, error)) {
        weir_error_set(error, code, "%s%s", weir_buffer_text(&faults->text),
                       faults->count > 0 ? "" : "it failed, and the library gave no reason");
    }
    weir_buffer_free(&faults->text);
    return ok;
}
