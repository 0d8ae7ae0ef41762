#include "message/xml/sax.h"

#include "message/xml/xml.h"

#include <libxml/SAX2.h>
#include <weir/host/xml.h>

enum {
    /* HUGE lifts libxml2's limits of 10 MB and 256 levels, in whose place Weir has its own. */
    OPTIONS = XML_PARSE_NOENT | XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_IGNORE_ENC,
    SHORTEST_ATTRIBUTE = 5,
    MOST_KEPT_NAMES = 4096,
    MOST_KEPT_BYTES = 1024 * 1024,
};

#if LIBXML_VERSION >= 21200
typedef const xmlError *reported_error;
#else
typedef xmlError *reported_error;
#endif

void weir_sax_fail(sax_run *run, const char *code, const char *format, ...) {
    if (run->stopped) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    weir_error_set_list(run->error, code, format, arguments);
    va_end(arguments);
    weir_error_prefix(run->error, "XML line %d, column %d", xmlSAX2GetLineNumber(run->parser),
                      xmlSAX2GetColumnNumber(run->parser));
    sax_check(run, false);
    /* The state of a fatal error, which ends the parse wherever it stands. xmlStopParser() would
     * free the input under the callers of an error's report and of an entity. */
    run->parser->wellFormed = 0;
    run->parser->disableSAX = 1;
    run->parser->errNo = XML_ERR_USER_STOP;
}

static void on_error(void *context, reported_error report) {
    sax_run *run = context;
    /* Namespace names are only ever compared, and real ones hold spaces and backslashes. */
    if (run->stopped || report->level < XML_ERR_ERROR || report->code == XML_WAR_NS_URI) {
        return;
    }
    /* The push parser calls every early end "extra content" or "empty". */
    bool ends = report->code == XML_ERR_DOCUMENT_END || report->code == XML_ERR_DOCUMENT_EMPTY;
    if (report->code == XML_ERR_NO_MEMORY) {
        sax_check(run, weir_fail_memory(run->error));
    } else if (ends && !run->started) {
        weir_sax_fail(run, WEIR_ERROR_PARSE, "expected '<' and the root element");
    } else if (ends && run->depth > 0) {
        weir_sax_fail(run, WEIR_ERROR_PARSE, "the document ends inside '%.*s'",
                      WEIR_SPAN_ARGS(sax_span(run->parser->name)));
    } else {
        weir_span line;
        weir_span rest;
        weir_span_split(sax_span((const xmlChar *)report->message), '\n', &line, &rest);
        weir_sax_fail(run, WEIR_ERROR_PARSE, "%.*s", WEIR_SPAN_ARGS(line));
    }
}

void weir_sax_count_names(sax_run *run) {
    if (xmlDictSize(run->parser->dict) > XML_MAX_NAMES + MOST_KEPT_NAMES) {
        weir_sax_fail(run, WEIR_ERROR_LIMIT, "there are more than %d different names",
                      XML_MAX_NAMES);
    }
}

void weir_sax_skip_instruction(void *run, const xmlChar *target, const xmlChar *data) {
    (void)target;
    (void)data;
    weir_sax_count_names(run);
}

bool weir_sax_enter(sax_run *run, int attribute_count) {
    run->started = true;
    if (++run->depth > WEIR_MAX_TREE_DEPTH) {
        weir_sax_fail(run, WEIR_ERROR_LIMIT, "elements nest more than %d deep",
                      WEIR_MAX_TREE_DEPTH);
    } else if (attribute_count > XML_MAX_ATTRIBUTES) {
        weir_sax_fail(run, WEIR_ERROR_LIMIT, "an element has more than %d attributes",
                      XML_MAX_ATTRIBUTES);
    }
    weir_sax_count_names(run);
    return !run->stopped;
}

bool weir_sax_leave(sax_run *run) {
    run->depth--;
    return !run->stopped;
}

static size_t count_attributes(weir_span tag) {
    size_t count = 0;
    char quote = '\0';
    for (size_t i = 0; i < tag.length && (quote || tag.data[i] != '>'); i++) {
        char c = tag.data[i];
        if (quote) {
            quote = (char)(c == quote ? '\0' : quote);
        } else if (c == '"' || c == '\'') {
            quote = c;
            count++;
        }
    }
    return count;
}

/* libxml2 compares each attribute with all before it, and reports none until it has, so a tag with
 * far too many must be found first. Any such tag covers a whole block without a '<' in it. */
static bool has_oversized_tag(weir_span text) {
    const size_t block = XML_MAX_ATTRIBUTES * SHORTEST_ATTRIBUTE / 2;
    for (size_t at = 0; at + block <= text.length;) {
        const char *next = memchr(text.data + at, '<', text.length - at);
        size_t end = next ? (size_t)(next - text.data) : text.length;
        const char *start = end - at >= block ? memrchr(text.data, '<', at) : NULL;
        if (start && start[1] != '!' && start[1] != '?' &&
            count_attributes((weir_span){start, (size_t)(text.data + end - start)}) >
                XML_MAX_ATTRIBUTES) {
            return true;
        }
        at = end - at >= block ? end : at + block;
    }
    return false;
}

static xmlParserCtxtPtr new_parser(sax_run *run, const xmlSAXHandler *handlers) {
    if (!weir_xml_prepare_thread()) {
        return NULL;
    }
    xmlSAXHandler all = *handlers;
    all.initialized = XML_SAX2_MAGIC;
    all.serror = on_error;
    xmlParserCtxtPtr parser = xmlCreatePushParserCtxt(&all, run, NULL, 0, NULL);
    if (parser) {
        xmlCtxtUseOptions(parser, OPTIONS);
    }
    return parser;
}

void weir_sax_free(xmlParserCtxtPtr *parser) {
    if (*parser) {
        xmlFreeDoc((*parser)->myDoc); /* it makes one for the entities of a DOCTYPE */
        xmlFreeParserCtxt(*parser);
        *parser = NULL;
    }
}

/* A parser holds the last text and every name it has met, and a reset does not undo a stop. */
static bool is_fit_for_reuse(const sax_run *run) {
    return !run->stopped && run->text.length <= MOST_KEPT_BYTES &&
           xmlDictSize(run->parser->dict) <= MOST_KEPT_NAMES &&
           xmlDictGetUsage(run->parser->dict) <= MOST_KEPT_BYTES;
}

bool weir_sax_start(sax_run *run, const xmlSAXHandler *handlers, xmlParserCtxtPtr *parser) {
    run->parser = *parser = *parser ? *parser : new_parser(run, handlers);
    if (run->parser) {
        run->parser->userData = run;
    }
    if (!run->parser || xmlCtxtResetPush(run->parser, NULL, 0, NULL, NULL) != 0) {
        weir_sax_free(parser);
        return weir_fail_memory(run->error);
    }
    return true;
}

bool weir_sax_feed(sax_run *run, size_t from, bool is_last) {
    if (has_oversized_tag(run->text)) {
        return sax_check(run, weir_fail(run->error, WEIR_ERROR_LIMIT,
                                        "an XML element has more than %d attributes",
                                        XML_MAX_ATTRIBUTES));
    }
    xmlParseChunk(run->parser, run->text.data + from, (int)(run->text.length - from), is_last);
    bool is_unfinished = is_last && (!run->started || run->depth > 0);
    if (!run->stopped && (!run->parser->wellFormed || is_unfinished)) {
        /* It gives up without a report only when it cannot take the text in. */
        sax_check(run, weir_fail_memory(run->error));
    }
    return !run->failed;
}

bool weir_sax_parse(sax_run *run, const xmlSAXHandler *handlers, xmlParserCtxtPtr *parser) {
    if (!weir_sax_start(run, handlers, parser)) {
        return false;
    }
    bool ok = weir_sax_feed(run, 0, true);
    if (!is_fit_for_reuse(run)) {
        weir_sax_free(parser);
    }
    return ok;
}
