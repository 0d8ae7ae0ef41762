/* One run of libxml2's SAX2 push parser over UTF-8 text, within Weir's limits. No handler that
 * could load anything is ever set, so nothing outside the text is read. */
#ifndef WEIR_MESSAGE_XML_SAX_H
#define WEIR_MESSAGE_XML_SAX_H

#include <libxml/parser.h>
#include <stdint.h>
#include <weir/buffer.h>

/* The handlers get a pointer to this, so it comes first in their own state. */
typedef struct sax_run {
    weir_span text;
    size_t offset; /* of the text in the document, when that comes in pieces */
    weir_error *error;
    xmlParserCtxtPtr parser;
    size_t depth;
    bool started; /* the root's start tag was read */
    bool stopped; /* by an error or on purpose; the handlers must do no more */
    bool failed;
} sax_run;

/* libxml2 gives five pointers for each attribute. */
typedef struct sax_attribute {
    const xmlChar *local_name;
    const xmlChar *prefix;
    const xmlChar *uri;
    const xmlChar *value;
    const xmlChar *value_end;
} sax_attribute;

static inline sax_attribute sax_attribute_at(const xmlChar **attributes, size_t index) {
    const xmlChar **at = attributes + 5 * index;
    return (sax_attribute){at[0], at[1], at[2], at[3], at[4]};
}

static inline weir_span sax_attribute_value(sax_attribute attribute) {
    return (weir_span){(const char *)attribute.value,
                       (size_t)(attribute.value_end - attribute.value)};
}

/* NULL is empty. */
static inline weir_span sax_span(const xmlChar *text) {
    return text ? weir_span_of((const char *)text) : WEIR_SPAN("");
}

/* Parses all of the text. `*parser` is made if it is NULL, and is kept for another run with the
 * same handlers if it is fit for one. */
bool weir_sax_parse(sax_run *run, const xmlSAXHandler *handlers, xmlParserCtxtPtr *parser);

/* The same in pieces. Each time, the text is all that is still at hand, and is new from `from`. */
bool weir_sax_start(sax_run *run, const xmlSAXHandler *handlers, xmlParserCtxtPtr *parser);
bool weir_sax_feed(sax_run *run, size_t from, bool is_last);

void weir_sax_free(xmlParserCtxtPtr *parser);

/* How far the parser has read, as xmlByteConsumed() has it for text that needs no decoding. It
 * means nothing inside an entity. */
static inline const char *sax_position(const sax_run *run) {
    const xmlParserInput *input = run->parser->input;
    return run->text.data + (input->consumed + (size_t)(input->cur - input->base) - run->offset);
}

/* Whether libxml2 hands over characters from its own copy of the text at that position. */
static inline bool sax_is_text_at(const sax_run *run, const xmlChar *characters,
                                  const char *position) {
    const xmlParserInput *input = run->parser->input;
    size_t offset = (uintptr_t)characters - (uintptr_t)input->base;
    return offset < (size_t)(input->end - input->base) &&
           input->consumed + offset == run->offset + (size_t)(position - run->text.data);
}

/* In the handler of a DOCTYPE: whether declarations follow. */
static inline bool sax_at_subset(const sax_run *run) {
    const char *position = sax_position(run);
    return position < run->text.data + run->text.length && *position == '[';
}

/* Called for each instruction, since libxml2 slows down as it collects names. */
void weir_sax_count_names(sax_run *run);

/* The handler for a run that has no use for instructions. */
void weir_sax_skip_instruction(void *run, const xmlChar *target, const xmlChar *data);

/* Called first for each start tag and end tag. They return false if the handler must do nothing. */
bool weir_sax_enter(sax_run *run, int attribute_count);
bool weir_sax_leave(sax_run *run);

/* Ends the run with an error at the parser's line and column, unless it has already ended. */
void weir_sax_fail(sax_run *run, const char *code, const char *format, ...) WEIR_PRINTF(3, 4);

/* Ends the run with the error that is already set, unless `ok`. Returns `ok`. */
static inline bool sax_check(sax_run *run, bool ok) {
    run->failed |= !ok;
    run->stopped |= !ok;
    return ok;
}

#endif
