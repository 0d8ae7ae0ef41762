/* What libxml2 and libxslt have to say while a thread works with them, gathered into one error.
 * While a thread gathers, they print nothing, and load nothing but local files. */
#ifndef WEIR_NODES_XML_FAULTS_H
#define WEIR_NODES_XML_FAULTS_H

#include <libxml/parser.h>
#include <weir/node.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError *xml_report;
#else
typedef xmlError *xml_report;
#endif

typedef struct xml_faults {
    weir_setup *setup; /* if set, it is told of each file that is loaded */
    weir_buffer text;
    size_t count;
    bool lacks_file; /* one could not be loaded, which the libraries often pass over */
    bool is_placed;  /* the text starts with a file and line */
    bool is_closed;  /* all that follows is a consequence */
    char place[WEIR_ERROR_TEXT_SIZE / 2]; /* the last that was given */
    bool place_is_new;
} xml_faults;

/* Starts gathering on this thread, which must not be gathering already. */
void xml_faults_begin(xml_faults *faults);

/* Ends it. If not `ok`, or if a file was lacking, fails with what was gathered. */
bool xml_faults_end(xml_faults *faults, bool ok, const char *code, weir_error *error);

/* NULL if this thread is not gathering. */
xml_faults *xml_faults_current(void);

/* Tells the setup, if there is one, of a file that the node reads. */
void xml_faults_note_file(const xml_faults *faults, const char *url);

/* Says where the next fault is, or where those before it were if that is not yet known. */
void xml_faults_place(xml_faults *faults, const char *url, long line);

void xml_faults_add(xml_faults *faults, weir_span reason);

/* Puts a cause in the place of its consequences, keeping the last place that was given. */
void xml_faults_replace(xml_faults *faults, weir_span reason);

void xml_faults_add_lacking(xml_faults *faults, const char *url, const char *why);

#endif
