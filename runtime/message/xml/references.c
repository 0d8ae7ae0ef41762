/* Character references for what a document's encoding lacks. The text is well-formed, so telling
 * its regions apart takes no more than their delimiters. */
#include "message/xml/encoding.h"
#include "message/xml/syntax.h"

enum {
    REMEMBERED = 1024
};

typedef struct escaper {
    const text_encoding *encoding;
    weir_buffer *output;
    weir_buffer trial;
    struct {
        uint32_t character;
        bool is_lacking;
    } known[REMEMBERED];
} escaper;

static bool lacks(escaper *self, uint32_t character, weir_span spelled) {
    if (character < 0x80) {
        return false;
    }
    size_t slot = character % REMEMBERED;
    if (self->known[slot].character != character) {
        weir_error error;
        weir_buffer_clear(&self->trial);
        self->known[slot].character = character;
        self->known[slot].is_lacking =
            !weir_xml_convert(self->encoding, spelled, &self->trial, &error);
        self->output->failed |=
            self->known[slot].is_lacking && weir_error_is(&error, WEIR_ERROR_SYSTEM);
    }
    return self->known[slot].is_lacking;
}

static void escape(escaper *self, weir_span text, bool in_cdata) {
    while (text.length > 0) {
        weir_span spelled = text;
        uint32_t character = weir_take_character(&text);
        spelled.length -= text.length;
        if (lacks(self, character, spelled)) {
            weir_buffer_format(self->output, in_cdata ? "]]>&#%u;<![CDATA[" : "&#%u;", character);
        } else {
            weir_buffer_append_span(self->output, spelled);
        }
    }
}

static weir_span take(weir_span *text, size_t length) {
    weir_span taken = {text->data, length};
    *text = weir_span_after(*text, length);
    return taken;
}

/* In a tag, only quoted values can hold references. */
static void escape_tag(escaper *self, weir_span *text) {
    do {
        char c = take(text, 1).data[0];
        weir_buffer_append_byte(self->output, c);
        if (c == '>') {
            return;
        }
        if (c == '"' || c == '\'') {
            escape(self, weir_xml_take_through(text, c == '"' ? "\"" : "'"), false);
        }
    } while (text->length > 0 && text->data[0] != '<');
}

static bool starts_with(weir_span text, const char *start) {
    return weir_span_skip(&text, start);
}

void weir_xml_use_references(const text_encoding *to, weir_span text, weir_buffer *output) {
    escaper self = {.encoding = to, .output = output};
    while (text.length > 0) {
        const char *markup = memchr(text.data, '<', text.length);
        if (markup != text.data) {
            escape(&self, take(&text, markup ? (size_t)(markup - text.data) : text.length), false);
        } else if (starts_with(text, "<!--")) {
            weir_buffer_append_span(output, weir_xml_take_through(&text, "-->"));
        } else if (starts_with(text, "<?")) {
            weir_buffer_append_span(output, weir_xml_take_through(&text, "?>"));
        } else if (starts_with(text, "<![CDATA[")) {
            escape(&self, weir_xml_take_through(&text, "]]>"), true);
        } else {
            escape_tag(&self, &text);
        }
    }
    weir_buffer_free(&self.trial);
}
