/* Reading a project's XML file into elements that know their lines. */
#include "loader.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <weir/host/xml.h>

enum {
    LARGEST_FILE = 16 * 1024 * 1024,
    DEEPEST_NESTING = 16,
    PARTS_PER_ATTRIBUTE = 5, /* SAX2: local name, prefix, URI, start and end of the value */
};

typedef struct open_element {
    weir_element *element;
    weir_element **next_child;
    weir_buffer text;
} open_element;

typedef struct reader {
    project_loader *loader;
    const char *path;
    document *loaded;
    xmlParserCtxt *parser;
    open_element open[DEEPEST_NESTING];
    int depth;
    bool stopped;
} reader;

/* Later XML errors mostly follow from the first, so that is the only one reported. */
static void stop(reader *self, int line, const char *text) {
    if (!self->stopped) {
        weir_report(&self->loader->problems.errors, self->path, line, "%s", text);
    }
    self->stopped = true;
}

static void *keep(reader *self, void *allocated) {
    if (!allocated) {
        stop(self, 0, "out of memory");
    }
    return allocated;
}

static void *allocate(reader *self, size_t size) {
    return keep(self, weir_arena_allocate_zeroed(&self->loader->arena, size));
}

static const char *copy(reader *self, weir_span text) {
    const char *copied = keep(self, weir_arena_copy(&self->loader->arena, text));
    return copied ? copied : "";
}

static const char *copy_name(reader *self, const xmlChar *name) {
    return copy(self, weir_span_of((const char *)name));
}

/* The start tag just read, less its final '>'. The parser knows only the line that it ends on,
 * and people spread attributes over many. */
static weir_span current_tag(const reader *self) {
    const char *base = (const char *)self->parser->input->base;
    const char *end = (const char *)self->parser->input->cur;
    const char *start = memrchr(base, '<', (size_t)(end - base));
    return start ? (weir_span){start, (size_t)(end - start)} : (weir_span){end, 0};
}

/* The line of a place in that tag, given all of the tag from there on. */
static int line_at(const reader *self, weir_span rest_of_tag) {
    int line = xmlSAX2GetLineNumber(self->parser);
    for (size_t i = 0; i < rest_of_tag.length; i++) {
        line -= rest_of_tag.data[i] == '\n';
    }
    return line;
}

static int attribute_line(const reader *self, const char *name) {
    weir_span rest = current_tag(self);
    weir_span before;
    while (weir_span_split(rest, '=', &before, &rest)) {
        weir_span words = weir_span_trim(before);
        size_t length = strlen(name);
        if (words.length >= length &&
            weir_span_is(weir_span_after(words, words.length - length), name) &&
            (words.length == length || words.data[words.length - length - 1] <= ' ')) {
            break;
        }
        const char *tag_end = rest.data + rest.length;
        weir_span value = weir_span_trim(rest);
        const char *close =
            value.length > 0 ? memchr(value.data + 1, value.data[0], value.length - 1) : NULL;
        rest = close ? (weir_span){close + 1, (size_t)(tag_end - close - 1)} : WEIR_SPAN("");
    }
    return line_at(self, rest);
}

/* Attributes in a namespace, such as xsi:noNamespaceSchemaLocation, are for editors. */
static void add_attributes(reader *self, weir_element *element, int count, const xmlChar **parts) {
    weir_attribute **link = &element->attributes;
    for (; count > 0; count--, parts += PARTS_PER_ATTRIBUTE) {
        if (parts[1] || !(*link = allocate(self, sizeof **link))) {
            continue;
        }
        weir_attribute *attribute = *link;
        attribute->name = copy_name(self, parts[0]);
        attribute->written =
            copy(self, (weir_span){(const char *)parts[3], (size_t)(parts[4] - parts[3])});
        attribute->line = attribute_line(self, attribute->name);
        link = &attribute->next;
    }
}

static void add_namespaces(reader *self, int count, const xmlChar **pairs) {
    for (; count > 0; count--, pairs += 2) {
        weir_namespace *added = NULL;
        if (pairs[0] && pairs[1] && self->depth > 0) {
            stop(self, xmlSAX2GetLineNumber(self->parser),
                 "declare prefixes on the file's root element");
        } else if (pairs[0] && pairs[1] && (added = allocate(self, sizeof *added))) {
            *added = (weir_namespace){copy_name(self, pairs[0]), copy_name(self, pairs[1]),
                                      self->loaded->namespaces};
            self->loaded->namespaces = added;
        }
    }
}

static void start_element(void *context, const xmlChar *name, const xmlChar *prefix,
                          const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
                          int attribute_count, int defaulted_count, const xmlChar **attributes) {
    reader *self = context;
    (void)prefix;
    (void)uri;
    (void)defaulted_count;
    if (self->depth == DEEPEST_NESTING) {
        stop(self, xmlSAX2GetLineNumber(self->parser), "elements are nested too deeply");
    }
    weir_element *element = self->stopped ? NULL : allocate(self, sizeof *element);
    if (!element) {
        return;
    }
    element->name = copy_name(self, name);
    element->file = self->path;
    element->line = line_at(self, current_tag(self));
    element->text_line = xmlSAX2GetLineNumber(self->parser);
    add_namespaces(self, namespace_count, namespaces);
    add_attributes(self, element, attribute_count, attributes);

    if (self->depth == 0) {
        self->loaded->root = element;
    } else {
        open_element *parent = &self->open[self->depth - 1];
        *parent->next_child = element;
        parent->next_child = &element->next;
    }
    self->open[self->depth++] =
        (open_element){.element = element, .next_child = &element->children};
}

static void end_element(void *context, const xmlChar *name, const xmlChar *prefix,
                        const xmlChar *uri) {
    reader *self = context;
    (void)name;
    (void)prefix;
    (void)uri;
    if (self->stopped) {
        return;
    }
    open_element *ended = &self->open[--self->depth];
    if (keep(self, ended->text.failed ? NULL : ended)) {
        ended->element->text = weir_span_of(copy(self, weir_buffer_span(&ended->text)));
    }
    weir_buffer_free(&ended->text);
}

static void add_text(void *context, const xmlChar *text, int length) {
    reader *self = context;
    if (self->depth > 0) {
        weir_buffer_append(&self->open[self->depth - 1].text, text, (size_t)length);
    }
}

/* Its line ends are kept, so that the lines of a script around it stay right. */
static void skip_comment(void *context, const xmlChar *text) {
    for (; *text != '\0'; text++) {
        if (*text == '\n') {
            add_text(context, text, 1);
        }
    }
}

static void refuse_doctype(void *context, const xmlChar *name, const xmlChar *public_id,
                           const xmlChar *system_id) {
    reader *self = context;
    (void)name;
    (void)public_id;
    (void)system_id;
    stop(self, xmlSAX2GetLineNumber(self->parser), "a project's file cannot have a DOCTYPE");
    xmlStopParser(self->parser);
}

/* libxml2 2.12 made the error const. */
#if LIBXML_VERSION >= 21200
typedef const xmlError parser_error;
#else
typedef xmlError parser_error;
#endif

static void note_error(void *context, parser_error *error) {
    if (error->level == XML_ERR_WARNING) {
        return;
    }
    weir_span message = weir_span_of(error->message ? error->message : "");
    weir_span_split(message, '\n', &message, &(weir_span){0});
    weir_error shown;
    if (error->code == XML_ERR_LT_IN_ATTRIBUTE) {
        weir_error_set(&shown, WEIR_ERROR_PARSE,
                       "an attribute cannot hold a bare '<': write &lt;, or give the test as the "
                       "element's text, inside <![CDATA[ ]]>");
    } else {
        bool may_be_script = error->code == XML_ERR_NAME_REQUIRED;
        weir_error_set(&shown, WEIR_ERROR_PARSE, "not well-formed XML: %.*s%s",
                       WEIR_SPAN_ARGS(message),
                       may_be_script ? "; put text that has '<' or '&' inside <![CDATA[ ]]>" : "");
    }
    stop(context, error->line, shown.text);
}

static void parse(reader *self, weir_span bytes) {
    static const xmlSAXHandler handlers = {
        .initialized = XML_SAX2_MAGIC,
        .internalSubset = refuse_doctype,
        .startElementNs = start_element,
        .endElementNs = end_element,
        .characters = add_text,
        .ignorableWhitespace = add_text,
        .cdataBlock = add_text,
        .comment = skip_comment,
        .serror = note_error,
    };
    if (bytes.length == 0) {
        stop(self, 1, "the file is empty");
        return;
    }
    xmlParserCtxtPtr parser =
        weir_xml_prepare_thread() ? xmlCreateMemoryParserCtxt(bytes.data, (int)bytes.length) : NULL;
    if (!(self->parser = keep(self, parser))) {
        return;
    }
    xmlCtxtUseOptions(self->parser, XML_PARSE_NONET | XML_PARSE_NOENT);
    *self->parser->sax = handlers;
    self->parser->userData = self;
    if (xmlParseDocument(self->parser) != 0 || !self->loaded->root) {
        stop(self, xmlSAX2GetLineNumber(self->parser), "not well-formed XML");
    }
    xmlFreeParserCtxt(self->parser);
    while (self->depth > 0) {
        weir_buffer_free(&self->open[--self->depth].text);
    }
}

bool document_load(project_loader *loader, const char *path, const char *root_name,
                   document *loaded) {
    *loaded = (document){0};
    reader self = {.loader = loader, .path = path, .loaded = loaded};
    weir_buffer bytes = {0};
    weir_error error;
    weir_usage_add_file(&loader->usage, path);
    if (weir_buffer_read_file(&bytes, path, LARGEST_FILE, &error)) {
        parse(&self, weir_buffer_span(&bytes));
    } else {
        stop(&self, 0, error.text);
    }
    weir_buffer_free(&bytes);
    if (self.stopped || !loaded->root) {
        return false;
    }
    if (strcmp(loaded->root->name, root_name) != 0) {
        weir_report(&loader->problems.errors, path, loaded->root->line,
                    "the root element must be <%s>, not <%s>", root_name, loaded->root->name);
        return false;
    }
    return true;
}

weir_binder document_binder(project_loader *loader, const document *file) {
    return (weir_binder){
        .arena = &loader->arena,
        .language = loader->options.language,
        .namespaces = file->namespaces,
        .variables = loader->options.variables,
        .resources = loader->resources,
        .errors = &loader->problems.errors,
        .warnings = &loader->problems.warnings,
        .usage = &loader->usage,
        .home = loader->options.home,
        .claims = &loader->claims,
        .queue_uses = &loader->queue_uses,
    };
}

const char *document_stem(project_loader *loader, const document *file) {
    const char *slash = strrchr(file->root->file, '/');
    weir_span name = weir_span_of(slash ? slash + 1 : file->root->file);
    weir_span_split(name, '.', &name, &(weir_span){0});
    const char *kept = weir_arena_copy(&loader->arena, name);
    return kept ? kept : "";
}
