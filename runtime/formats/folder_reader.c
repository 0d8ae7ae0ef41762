#include "formats/folder_reader.h"

#include "formats/folder_syntax.h"

#include <libxml/parser.h>
#include <weir/host/xml.h>
#include <weir/text.h>

enum {
    /* HUGE lifts libxml2's limits on names and texts. There can be no entities to expand. */
    OPTIONS = XML_PARSE_NOENT | XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_IGNORE_ENC,
    MOST_ATTRIBUTES = 64,
    ATTRIBUTE_POINTERS = 5, /* libxml2's name, prefix, namespace, value and end of value */

    /* A dead letter may have more than a queue allows, and the queue manager knows which it is. */
    MOST_PROPERTY_BYTES = 2 * WEIR_MAX_PROPERTIES_SIZE,
};

#if LIBXML_VERSION >= 21200
typedef const xmlError *reported_error;
#else
typedef xmlError *reported_error;
#endif

/* What the attributes say of the latest element to start. */
typedef struct open_element {
    const folder_type *type;
    bool is_null;
    bool is_hex_text;
    bool has_children;
} open_element;

typedef struct folder_reader {
    xmlParserCtxtPtr parser;
    weir_buffer *properties;
    weir_buffer name;              /* of the open elements, each with a dot after it */
    size_t starts[DEEPEST_FOLDER]; /* where each begins in `name` */
    size_t depth;
    open_element element;
    weir_buffer text;
    weir_buffer scratch;
    bool failed;
    weir_error *error;
} folder_reader;

static weir_span span_of(const xmlChar *text) {
    return weir_span_of(text ? (const char *)text : "");
}

static void refuse(folder_reader *self, const char *format, ...) WEIR_PRINTF(2, 3);

static void refuse(folder_reader *self, const char *format, ...) {
    if (self->failed) {
        return;
    }
    char text[WEIR_ERROR_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    weir_error_set_reason(self->error, WEIR_MQRC_RFH_ERROR, "in a folder of the MQRFH2, %s", text);
    self->failed = true;
}

static weir_span current_name(const folder_reader *self) {
    weir_span name = weir_buffer_span(&self->name);
    name.length -= name.length > 0;
    return name;
}

static void add_property(folder_reader *self, weir_value value, int32_t type) {
    weir_message_property property = {.name = current_name(self), .value = value, .type = type};
    weir_properties_append(self->properties, &property);
    if (self->properties->length > MOST_PROPERTY_BYTES) {
        refuse(self, "the properties are longer than 4 MiB");
    }
}

static void append_name(folder_reader *self, weir_span prefix, weir_span local) {
    weir_buffer *name = &self->name;
    weir_span digits = local;
    weir_buffer_append_span(name, prefix);
    weir_buffer_append_text(name, prefix.length > 0 ? ":" : "");
    size_t start = name->length;
    if (!weir_span_skip(&digits, HEX_NAME_PREFIX) || !weir_hex_decode(name, digits)) {
        name->length = start;
        weir_buffer_append_span(name, local);
    }
    weir_buffer_append_byte(name, '.');
}

static bool only_describes(weir_span attribute) {
    return weir_span_is(attribute, "content") || weir_span_is(attribute, "support") ||
           weir_span_is(attribute, "context") || weir_span_is(attribute, "copy");
}

static void read_attribute(folder_reader *self, const xmlChar **parts) {
    weir_span name = span_of(parts[0]);
    weir_span value = {(const char *)parts[3], (size_t)(parts[4] - parts[3])};
    if (weir_span_is(name, "dt")) {
        self->element.type = weir_folder_type_named(value);
        if (!self->element.type) {
            refuse(self, "'%.*s%s' has the unknown type '%.*s%s'",
                   WEIR_EXCERPT_ARGS(current_name(self)), WEIR_EXCERPT_ARGS(value));
        }
    } else if (weir_span_is(name, "nil")) {
        self->element.is_null = weir_span_is(value, "true") || weir_span_is(value, "1");
    } else if (weir_span_is(name, HEX_TEXT_ATTRIBUTE)) {
        self->element.is_hex_text = true;
    } else if (!only_describes(name)) {
        size_t length = self->name.length;
        weir_buffer_append_byte(&self->name, '@');
        append_name(self, span_of(parts[1]), name);
        add_property(self, weir_text_value(value), WEIR_MQTYPE_STRING);
        self->name.length = length;
    }
}

static void drop_layout(folder_reader *self) {
    weir_span text = weir_span_trim(weir_buffer_span(&self->text));
    if (text.length > 0) {
        refuse(self, "the text '%.*s%s' is not the value of a property", WEIR_EXCERPT_ARGS(text));
    }
}

static void on_start(void *context, const xmlChar *local, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes) {
    (void)uri, (void)namespace_count, (void)namespaces, (void)defaulted_count;
    folder_reader *self = context;
    drop_layout(self);
    if (self->depth == DEEPEST_FOLDER) {
        refuse(self, "elements nest more than %d deep", DEEPEST_FOLDER);
    }
    if (self->failed) {
        return;
    }
    self->text.length = 0;
    self->element = (open_element){.type = weir_folder_type_named(WEIR_SPAN("string"))};
    self->starts[self->depth++] = self->name.length;
    if (self->depth > 1 || prefix || !weir_span_is(span_of(local), USER_FOLDER)) {
        append_name(self, span_of(prefix), span_of(local));
    }
    for (size_t i = 0; i < (size_t)attribute_count; i++) {
        read_attribute(self, attributes + i * ATTRIBUTE_POINTERS);
    }
}

static void add_element(folder_reader *self) {
    const open_element *element = &self->element;
    weir_span text = weir_buffer_span(&self->text);
    weir_value value = {.kind = WEIR_VALUE_NULL};
    if (!element->is_null && !weir_folder_value(text, element->type, &self->scratch, &value)) {
        refuse(self, "'%.*s%s' is of type %s, which cannot be '%.*s%s'",
               WEIR_EXCERPT_ARGS(current_name(self)), element->type->name, WEIR_EXCERPT_ARGS(text));
        return;
    }
    if (element->is_hex_text && value.kind == WEIR_VALUE_BYTES) {
        value.kind = WEIR_VALUE_TEXT;
    }
    add_property(self, value, element->type->type);
}

static void on_end(void *context, const xmlChar *local, const xmlChar *prefix, const xmlChar *uri) {
    (void)local, (void)prefix, (void)uri;
    folder_reader *self = context;
    if (self->failed) {
        return;
    }
    if (self->element.has_children || self->depth == 1) {
        drop_layout(self);
    } else {
        add_element(self);
    }
    self->name.length = self->starts[--self->depth];
    self->text.length = 0;
    self->element.has_children = true;
}

static void on_text(void *context, const xmlChar *text, int length) {
    folder_reader *self = context;
    weir_buffer_append(&self->text, text, (size_t)length);
}

/* Less than fatal is a prefix that is not declared, as xsi seldom is. */
static void on_error(void *context, reported_error report) {
    if (report->level == XML_ERR_FATAL) {
        weir_span line;
        weir_span rest;
        weir_span_split(span_of((const xmlChar *)report->message), '\n', &line, &rest);
        refuse(context, "the XML is not well formed: %.*s", WEIR_SPAN_ARGS(line));
    }
}

static size_t length_through(weir_span text, const char *end) {
    const char *found = memmem(text.data, text.length, end, strlen(end));
    return found ? (size_t)(found - text.data) + strlen(end) : text.length;
}

/* libxml2 compares each attribute of a tag with all before it, so they are counted first. */
static size_t measure_markup(folder_reader *self, weir_span text) {
    weir_span inside = text;
    if (weir_span_skip(&inside, "<![CDATA[")) {
        return length_through(text, "]]>");
    }
    if (weir_span_skip(&inside, "<!") || weir_span_skip(&inside, "<?")) {
        refuse(self, "there can be no DOCTYPE, comment or processing instruction");
    }
    size_t length = 0;
    for (int attributes = 0; length < text.length && text.data[length] != '>';) {
        char c = text.data[length++];
        if (c == '"' || c == '\'') {
            length += length_through(weir_span_after(text, length), (char[]){c, '\0'});
            if (++attributes > MOST_ATTRIBUTES) {
                refuse(self, "an element has more than %d attributes", MOST_ATTRIBUTES);
            }
        }
    }
    return length;
}

/* Copies a folder for the parser, which would take a bare CR in a value for a line end. */
static void prepare(folder_reader *self, weir_span folder, weir_buffer *xml) {
    while (folder.length > 0 && !self->failed) {
        size_t length = folder.data[0] == '<' ? measure_markup(self, folder) : 1;
        if (folder.data[0] == '\r') {
            weir_buffer_append_text(xml, "&#13;");
        } else {
            weir_buffer_append(xml, folder.data, length);
        }
        folder = weir_span_after(folder, length);
    }
}

static bool start_parser(folder_reader *self) {
    if (self->parser) {
        return xmlCtxtResetPush(self->parser, NULL, 0, NULL, NULL) == 0;
    }
    if (!weir_xml_prepare_thread()) {
        return false;
    }
    xmlSAXHandler handlers = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_text,
        .serror = on_error,
    };
    self->parser = xmlCreatePushParserCtxt(&handlers, self, NULL, 0, NULL);
    return self->parser && xmlCtxtUseOptions(self->parser, OPTIONS) == 0;
}

static bool parse(folder_reader *self, const weir_buffer *xml) {
    if (xml->failed || !start_parser(self)) {
        return weir_fail_memory(self->error);
    }
    if (xmlParseChunk(self->parser, xml->data, (int)xml->length, 1) != 0 &&
        !self->parser->wellFormed) {
        refuse(self, "the XML is not well formed");
    }
    return !self->failed;
}

/* A folder ends at a zero byte, if it has one. */
static bool read_folder(folder_reader *self, weir_span bytes, weir_charset charset) {
    weir_buffer decoded = {0};
    weir_buffer xml = {0};
    if (weir_charset_is_utf8(charset)) {
        bytes.length = strnlen(bytes.data, bytes.length);
    }
    if (!weir_charset_decode(charset, bytes, &decoded, self->error)) {
        refuse(self, "%s", self->error->text);
    }
    weir_span text = weir_span_of(weir_buffer_text(&decoded));
    weir_span_skip(&text, "\xEF\xBB\xBF");
    text = weir_span_trim(text);
    prepare(self, text, &xml);
    bool ok = !self->failed && (text.length == 0 || parse(self, &xml));
    weir_buffer_free(&decoded);
    weir_buffer_free(&xml);
    return ok;
}

bool weir_folders_read(rfh2_header header, weir_buffer *properties, weir_error *error) {
    folder_reader self = {.properties = properties, .error = error};
    bool ok = true;
    for (weir_span folder; ok && weir_rfh2_next_folder(&header, &folder);) {
        ok = read_folder(&self, folder, header.folder_charset);
    }
    if (self.name.failed || self.text.failed || self.scratch.failed || properties->failed) {
        ok = weir_fail_memory(error);
    }
    xmlFreeParserCtxt(self.parser);
    weir_buffer_free(&self.name);
    weir_buffer_free(&self.text);
    weir_buffer_free(&self.scratch);
    return ok;
}
